"""The HTML report in a real browser, with hostile text in every field."""

import base64
import re

import pytest

from support import specimens
from support.chromium import Chromium
from support.program import run

POLICY = re.compile(rb'<meta http-equiv="Content-Security-Policy"[^>]*>')


@pytest.fixture(scope="module")
def browser():
    with Chromium() as chromium:
        chromium.call("Log.enable")
        yield chromium


def show(browser, path, page):
    path.write_bytes(page)
    browser.open(path.as_uri())


def hostile_report(folder, command):
    path = specimens.save_hostile(folder)
    options = specimens.pack(folder) if command == "scan" else ()
    return run(command, "--format", "html", *options, path, f"{path}-missing").stdout


@pytest.mark.parametrize("command", ["scan", "validate"])
@pytest.mark.parametrize("policy", ["kept", "removed"])
def test_nothing_runs_and_nothing_is_requested(browser, tmp_path, command, policy):
    """Escaping alone must be enough, with the page's policy as a second line."""
    page = hostile_report(tmp_path, command)
    show(browser, tmp_path / "report.html", page if policy == "kept" else POLICY.sub(b"", page))
    assert browser.requests() == [(tmp_path / "report.html").as_uri()]
    assert not [event for event in browser.events if event["method"] == "Log.entryAdded"]
    assert browser.evaluate("typeof ran") == "undefined"
    assert browser.evaluate("document.querySelectorAll('script, img, [onerror]').length") == 0
    text = browser.evaluate("document.body.textContent")
    assert text.count("<script>ran=1") > 5 and "\\u202e" in text
    assert not specimens.UNSAFE & set(text)


@pytest.mark.parametrize("policy, runs", [("kept", False), ("removed", True)])
def test_the_policy_would_stop_a_script(browser, tmp_path, policy, runs):
    page = hostile_report(tmp_path, "scan").replace(b"<footer>", b"<script>ran=1</script><footer>")
    show(browser, tmp_path / "report.html", page if policy == "kept" else POLICY.sub(b"", page))
    assert browser.evaluate("typeof ran != 'undefined'") == runs


@pytest.mark.parametrize("width", [420, 1200])
def test_long_values_do_not_widen_the_page(browser, tmp_path, width):
    show(browser, tmp_path / "report.html", hostile_report(tmp_path, "scan"))
    browser.screenshot(width, 2000)
    assert browser.evaluate("""[...document.querySelectorAll('article, table, .card, dl')]
        .every(element => element.getBoundingClientRect().right <= innerWidth)""")


def test_in_print_each_input_starts_a_page(browser, tmp_path):
    (tmp_path / "a").write_bytes(specimens.archive())
    show(browser, tmp_path / "report.html", run("scan", "-f", "html", *[tmp_path / "a"] * 2).stdout)
    printed = base64.b64decode(browser.call("Page.printToPDF")["data"])
    assert len(re.findall(rb"/Type /Page\b", printed)) == 3
