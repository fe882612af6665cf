"""A fresh page snapshot from headless Chromium has only the faults that are known as Blink's."""

import functools
import http.server
import threading

import pytest

from support.chromium import Chromium
from support.program import ids, scan, validate
from support.writers import shows, unusual_errors

SITE = {
    "index.html": f"""<!DOCTYPE html><meta charset=utf-8><title>{"Привет, мир. " * 5}</title>
        <link rel=stylesheet href="site.css"><style>h1 {{ color: green }}</style>
        <h1 onclick="this.remove()">Café</h1><script>document.body.id = "ran"</script>
        <img src="a.svg?{"x" * 1000}"><img src="a.svg?a|b"><a href="https://example.com/">Out</a>
        <iframe src="frame.html"></iframe><iframe src="frame.html"></iframe>""",
    "site.css": "body { background: url(a.svg) }",
    "frame.html": "<!DOCTYPE html><p>A frame",
    "a.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
}


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    for name, text in SITE.items():
        (folder / name).write_text(text, encoding="utf-8")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    with server, Chromium() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser.open(f"http://127.0.0.1:{server.server_port}/index.html#top")
        data = browser.snapshot()
        server.shutdown()
    return data


def test_every_error_is_usual_for_blink(snapshot):
    report = validate(snapshot)
    assert report["input"]["writer"] == report["provenance"]["habitual_writer"] == "Blink"
    assert unusual_errors(report) == set()
    assert report["chromium"]["opens"]


@pytest.mark.parametrize("check", [
    "message.address-syntax", "eword.line-too-long", "line.too-long", "location.fragment",
    "location.unencoded-char", "location.duplicate", "ref.cid-via-location"])
def test_documented_fault(snapshot, check):
    assert shows(snapshot, validate(snapshot), check)


def test_every_part_is_reached(snapshot):
    report = validate(snapshot)
    assert "ref.unreferenced-part" not in ids(report["deviations"])
    assert [edge["uri"] for edge in report["references"] if edge["status"] == "external"] == [
        "https://example.com/"]


def test_only_an_edited_snapshot_contradicts_itself(snapshot):
    assert scan(snapshot)["findings"] == []
    edited = snapshot.replace(b"</html>", b"=\r\n<script>go()</script></html>", 1)
    assert "provenance.script-in-snapshot" in ids(scan(edited)["findings"])
