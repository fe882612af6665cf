"""What the JSON, text, JUnit and HTML writers make of a report."""

import hashlib
import json
import os
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import jsonschema
import pytest

from support import corpus, schema, specimens
from support.program import batch, reports, run, scan, validate

FORMATS = ["json", "text", "sarif", "junit", "html"]
DANGEROUS = specimens.archive(
    b'<img src="https://cdn.example.org/a.png"><a href="b.txt">before HIGH-MARKER</a>',
    specimens.part(b"Notes", b"text/plain", b"Content-Location: https://example.com/b.txt"))


def output(command, form, data, *options):
    return run(command, "--format", form, *options, "-", stdin=data).stdout.decode()


def test_the_schema_is_valid_and_strict():
    jsonschema.Draft202012Validator.check_schema(schema.SCHEMA)
    report = schema.check(scan(specimens.archive()))
    for change in ({"extra": 1}, {"verdict": "fine"}, {"verdict": "incomplete"},
                   {"complete": False, "incomplete": ["limit"], "gaps": []}):
        assert not schema.VALIDATOR.is_valid({**report, **change})


def test_the_manual_names_each_member():
    named = set(re.findall(r"`(\w+)`", (schema.ROOT / "docs" / "report.md").read_text()))
    for definition in (schema.SCHEMA, *schema.SCHEMA["$defs"].values()):
        assert definition.get("properties", {}).keys() <= named


@pytest.mark.parametrize("command", ["scan", "validate"])
def test_reports_on_the_corpus_fit_the_schema(tmp_path, command):
    for report in batch(tmp_path, corpus.inputs(), command):
        schema.check(report)


def test_validate_leaves_out_what_only_a_scan_knows():
    report = schema.check(validate(DANGEROUS))
    assert not report.keys() & {"verdict", "severity", "findings", "indicators", "timings"}
    assert "sha256" not in json.dumps(report)


def test_hashes_and_timings_on_request():
    report = schema.check(scan(DANGEROUS, "--md5", "--sha1", "--timings"))
    assert report["timings"]["elapsed_ns"] > 0
    for name in ("md5", "sha1", "sha256"):
        assert report["input"][name] == hashlib.new(name, DANGEROUS).hexdigest()
        assert report["parts"][2][name] == hashlib.new(name, b"Notes").hexdigest()
    assert "md5" not in scan(DANGEROUS)["input"]


def test_a_report_on_an_unreadable_input_names_the_rules_too():
    unread, read = reports("scan", "/nonexistent", "-", stdin=b"text")
    assert unread["incomplete"] == ["unreadable"] and unread["scanner"] == read["scanner"]


def test_the_hash_of_an_empty_part_is_no_indicator():
    name = b'Content-Disposition: attachment; filename="a.pdf.exe"'
    report = scan(specimens.archive(b"<p>", specimens.part(b"", b"application/octet-stream", name)))
    assert report["verdict"] != "clean"
    assert hashlib.sha256().hexdigest() not in [each["value"] for each in report["indicators"]]


def test_the_reference_graph():
    report = validate(DANGEROUS)
    assert [part["referenced_by"] for part in report["parts"]] == [[], [], ["1.1"]]
    assert {(each["status"], each.get("target"), each["embedding"])
            for each in report["references"]} == {("external", None, True),
                                                  ("resolved", "1.2", False)}


def test_json_gives_back_each_byte_of_a_name(tmp_path):
    """At each place of names around the width of a vector."""
    names = [b"a" * before + bytes([byte]) + b"z" * after for byte in b'\x01\x1f "\\~\x7f\x80\xff'
             for before in (0, 7, 15, 16, 33) for after in (0, 15)]
    names += [specimens.HOSTILE.replace(b"/", b"").replace(b"\xff", b""), "Grüße 日本 😀".encode()]
    result = run("validate", "-0", "--files-from=-", stdin=b"\0".join(names), cwd=tmp_path)
    for name, line in zip(names, result.stdout.splitlines(), strict=True):
        given = json.loads(line.decode())["input"]
        assert given["path"] == name.decode(errors="replace")
        assert bytes.fromhex(given.get("path_hex", given["path"].encode().hex())) == name


@pytest.mark.parametrize("command", ["scan", "validate"])
@pytest.mark.parametrize("form", FORMATS)
def test_hostile_text_is_inert_and_the_output_repeats(tmp_path, command, form):
    path = specimens.save_hostile(tmp_path)
    options = specimens.pack(tmp_path) if command == "scan" else ["--notes"]
    first, second = (run(command, "-v", "-f", form, "--summary", *options, path, f"{path}-missing")
                     for _ in range(2))
    assert first.returncode == 1 and first.stdout == second.stdout
    text = (first.stdout + first.stderr).decode()
    assert "u202e" in text and not specimens.UNSAFE & set(text)
    if form == "json":
        assert [schema.check(json.loads(line)) for line in first.stdout.splitlines()]
    if form == "junit":
        assert len(ElementTree.fromstring(first.stdout)) == 2


def test_text_of_a_scan(tmp_path):
    text = output("scan", "text", DANGEROUS, *specimens.pack(tmp_path))
    assert text.startswith("DANGEROUS   -\n")
    expected = [hashlib.sha256(DANGEROUS).hexdigest(), "high      local.high  (part 1.1, line ",
                "Evidence  HIGH-MARKER", "Advice    Take it out.", "Chromium opens this file",
                "Subject           Minutes", "├─ 1.1  text/html", "└─ 1.2  text/plain  5 B",
                "hxxps://cdn[.]example[.]org/a.png  (loaded in 1.1)"]
    places = [text.index(piece) for piece in expected]
    assert places == sorted(places) and "http" not in text


@pytest.mark.parametrize("form", ["text", "html"])
def test_urls_are_defanged_wherever_they_stand(tmp_path, form):
    url = b"HTTP://user@a.example.org:81/?next=ftp://b.example.org/&www.a.example&x://c.example"
    data = specimens.archive(b'HIGH-MARKER <a href="' + url + b'">d@example.org</a>',
                             fields=[b"Subject: " + url])
    text = output("scan", form, data, *specimens.pack(tmp_path))
    assert "hxxp://user[@]a[.]example[.]org:81/?next=fxp://b[.]example[.]org/" in text
    assert not re.search(r"(?i)(http|ftp|x)://|www\.|[abc]\.example", text)


def test_a_clean_input_among_many_takes_one_line(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(specimens.archive())
    assert run("scan", "-f", "text", ".", cwd=tmp_path).stdout == (
        b"CLEAN       ./a\nCLEAN       ./b\n")
    assert run("scan", "-f", "text", "-v", tmp_path).stdout.count(b"\nParts\n") == 2
    assert run("validate", "-f", "text", tmp_path).stdout.count(b"\n") == 2


def test_a_terminal_gets_text_and_colour(tmp_path):
    path = tmp_path / "a.mht"
    path.write_bytes(specimens.archive())
    assert specimens.on_terminal("scan", path).startswith("\033[1;32mCLEAN")
    plain = run("scan", "-f", "text", path).stdout.decode()
    assert "\033" not in plain
    assert specimens.on_terminal("scan", path, NO_COLOR="1") == plain
    assert specimens.on_terminal("scan", path, TERM="dumb") == plain
    assert specimens.on_terminal("scan", path, "--color=never") == plain


def test_text_of_a_validation_reads_like_a_compiler():
    data = specimens.clashing()
    (error,) = [each for each in validate(data)["deviations"] if each["level"] == "error"]
    lines = output("validate", "text", data).splitlines()
    source = "Content-Location: https://example.com/a.txt"
    assert lines[0] == (f"-:{error['line']}:{error['column']}: error: {error['message']}"
                        " [location.duplicate]")
    assert lines[1:4] == [f"{error['line']:5} | {source}", "      | " + "^".rjust(error["column"]),
                          f"{error['related']['line']:5} | {source}"]
    assert error["source"] in lines[5] and lines[6].startswith("      = help: ")
    assert lines[-1].startswith("-: not conforming: 1 error")


def test_the_caret_follows_escapes_wide_characters_and_cuts():
    for lead, shown in [("\t日本", "X-Note: \\t日本"), ("y" * 500, "…" + "y" * 60)]:
        data = specimens.archive(fields=[b"X-Note: " + lead.encode() + b"\x01" + b"z" * 300])
        lines = output("validate", "text", data).splitlines()
        at = next(n for n, line in enumerate(lines) if line.endswith("[header.control-char]"))
        assert lines[at + 1].startswith(f"    1 | {shown}\\x01z") and lines[at + 1].endswith("z…")
        assert lines[at + 2].index("^") == 8 + len(shown) + 2 * ("日" in lead)


def test_errors_come_first_and_notes_only_on_request():
    data = specimens.clashing().replace(b"Subject: Minutes", "Subject: Grüße".encode())
    short, full = (output("validate", "text", data, *options) for options in ([], ["--notes"]))
    assert ": note: " not in short and re.search(r"notes: .*header\.utf8", short)
    assert full.index(": error: ") < full.index(": note: ")


@pytest.mark.parametrize("form, entry", [("text", "[cid.syntax]"), ("html", ">cid.syntax<")])
def test_a_fault_in_every_part_is_listed_only_a_few_times(form, entry):
    data = specimens.archive(b"<p>", *(specimens.part(b"x", b"text/plain", b"Content-ID: <%d>" % n)
                                       for n in range(30)))
    shown = output("validate", form, data)
    assert shown.count(entry) == 5 and "30 errors" in shown
    assert form == "html" or "-: 25 more of cid.syntax" in shown
    assert output("validate", form, data, "--verbose").count(entry) == 30


def test_a_diagnostic_in_an_mbox_has_the_line_of_the_file():
    mailbox = specimens.mbox_entry(b"Hi") + specimens.mbox_entry(b"Hi").replace(b"To:", b"To :")
    line = mailbox[:mailbox.index(b"To :")].count(b"\n") + 1
    assert f"-:{line}:3: error: " in output("validate", "text", mailbox)


def test_junit_has_a_test_for_each_input(tmp_path):
    (tmp_path / "good").write_bytes(specimens.archive())
    (tmp_path / "bad").write_bytes(specimens.clashing())
    result = run("validate", "-f", "junit", "good", "bad", "missing", cwd=tmp_path)
    suites = ElementTree.fromstring(result.stdout)
    keys = ("name", "tests", "failures", "errors")
    assert [[suite.get(key) for key in keys] for suite in suites] == [
        ["good", "1", "0", "0"], ["bad", "1", "1", "0"], ["missing", "1", "0", "1"]]
    (failure,), (error,) = suites.findall("*/*/failure"), suites.findall("*/*/error")
    assert failure.get("type") == "location.duplicate" and failure.text.startswith("bad:")
    assert error.get("type") == "unreadable" and "No such file" in error.get("message")


class Page(HTMLParser):
    """The elements of a page whose tags must balance."""

    def __init__(self, text):
        super().__init__()
        self.elements, self.unclosed = [], []
        self.feed(text)
        assert not self.unclosed

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self.unclosed += [tag] * (tag != "meta")

    def handle_endtag(self, tag):
        assert self.unclosed.pop() == tag

    def values(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]


def test_html_holds_nothing_that_runs_or_loads(tmp_path):
    path = specimens.save_hostile(tmp_path)
    page = Page(run("scan", "-f", "html", *specimens.pack(tmp_path), path, path).stdout.decode())
    assert not {tag for tag, _ in page.elements} & {"script", "img", "link", "iframe", "form"}
    assert {name for _, attributes in page.elements for name in attributes} <= {
        "class", "style", "title", "id", "href", "lang", "charset", "name", "content", "http-equiv"}
    assert page.values("href") == ["#" + target for target in page.values("id")]
    assert page.values("content")[0].startswith("default-src 'none';")


def test_the_byte_map_shows_where_things_are():
    data = specimens.archive(b"<p>Text</p>" * 99, epilogue=b"<p>After the end</p>" * 99)
    blocks = {attributes["class"]: [float(n) for n in re.findall(r"[\d.]+", attributes["style"])]
              for tag, attributes in Page(output("scan", "html", data)).elements
              if tag == "i" and "width" in attributes.get("style", "")}
    for name, part in zip(["page", "concealed"], scan(data)["parts"][1:], strict=True):
        shares = [100 * part[key] / len(data) for key in ("offset", "length")]
        assert blocks[name] == pytest.approx(shares, abs=0.02)


def test_html_of_a_large_batch_stays_small_and_keeps_the_worst(tmp_path):
    options = specimens.pack(tmp_path)
    for name in ("clean", "medium", "high"):
        (tmp_path / name).write_text(f"{name.upper()}-MARKER")
    listing = b"clean\nmedium\n" * 1500 + b"high\n"
    text = run("scan", "-f", "html", *options, "--files-from=-", stdin=listing, cwd=tmp_path,
               env={**os.environ, "TMPDIR": tmp_path}).stdout.decode()
    targets, links = re.findall(r' id="(.*?)"', text), re.findall(r'href="#(.*?)"', text)
    assert text.index("3,001 inputs") < text.index('class="banner')
    assert links[0] == "input-3001" and set(links) <= set(targets) and len(targets) == 1051
    assert "1,950 inputs are left out" in text and not list(tmp_path.glob("mhtscan-*"))


def test_real_files_in_each_format(samples):
    folder = samples / "containers"
    found = reports("scan", folder)
    for report in found:
        schema.check(report)
    assert len(ElementTree.fromstring(run("scan", "-f", "junit", folder).stdout)) == len(found)
    assert Page(run("scan", "-f", "html", folder).stdout.decode()).values("id")
