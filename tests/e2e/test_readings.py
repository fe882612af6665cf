"""Whatever any reader would show is scanned, and ordinary files cost one reading."""

import base64
import binascii
import os

import pytest

from support import ambiguity, faults
from support.ambiguity import CRLF, MARKED, MARKED_PAGE, PLAIN, archive, entity, html_part
from support.program import CORPUS, batch, ids, reports, scan, validate

MARKER_RULES = ("--rules", CORPUS / "marker.yaml")
MIXTURES = int(os.environ.get("MIXTURES", 1500))
CASES = ambiguity.cases()


def has_marker(report):
    return "local.marker" in ids(report["findings"])


def readings(report):
    return {part["reading"] for part in report["parts"]}


def test_each_single_fault_yields_the_marker(tmp_path):
    found = batch(tmp_path, list(CASES.values()), "scan", *MARKER_RULES)
    assert len(CASES) == 84
    assert [name for name, report in zip(CASES, found) if not has_marker(report)] == [
        "control/negative"]
    assert all(report["complete"] for report in found)


def test_up_to_four_faults_yield_the_marker(tmp_path):
    names, files = zip(*faults.mixtures(1, MIXTURES))
    found = batch(tmp_path, files, "scan", *MARKER_RULES)
    assert [each for each, report in zip(names, found) if not has_marker(report)] == []


def assert_forcing_adds_nothing(labels, usual, forced):
    def found(report):
        return {(finding["id"], finding["severity"]) for finding in report["findings"]}
    assert [(label, found(b) - found(a)) for label, a, b in zip(labels, usual, forced)
            if found(b) - found(a)] == []


def test_forcing_every_reading_finds_nothing_more(tmp_path):
    names, files = zip(*faults.mixtures(2, MIXTURES), *CASES.items())
    assert_forcing_adds_nothing(names, batch(tmp_path, files, "scan", *MARKER_RULES),
                                reports("scan", "--every-reading", *MARKER_RULES, tmp_path))


def test_forcing_every_reading_finds_nothing_more_in_real_files(samples):
    paths = [*samples.glob("mht/*/*"), *samples.glob("mail/**/*.eml")]
    assert_forcing_adds_nothing(paths, reports("scan", *paths),
                                reports("scan", "--every-reading", *paths))


@pytest.mark.parametrize("name", ["control/base64", "control/quoted-printable", "control/frame",
                                  "eol/all-lf", "qp/lower-case-hex", "base64/odd-line-length"])
@pytest.mark.parametrize("options", [(), ("--every-reading",)])
def test_readings_that_agree_add_no_part(name, options):
    assert readings(scan(CASES[name], *options)) == {"rfc"}


@pytest.mark.parametrize("name, reading", [
    ("control/base64", "rfc"), ("duplicate/cte-last-final", "chromium"),
    ("eol/7bit-lines-joined", "chromium"), ("duplicate/cte-last", "salvage"),
    ("boundary/absent", "salvage")])
def test_a_finding_names_its_reading(name, reading):
    findings = scan(CASES[name], *MARKER_RULES)["findings"]
    assert [each["reading"] for each in findings if each["id"] == "local.marker"] == [reading]


@pytest.mark.parametrize("place", ["leading-data", "epilogue"])
def test_a_disputed_part_that_hidden_bytes_quote_is_scanned_once(place):
    page = entity([b"X-Note : x", b"Content-Type: text/html", ambiguity.BASE64],
                  ambiguity.b64(MARKED_PAGE))
    file = b"<p>Not a message</p>\r\n\r\n" + page
    lines = [binascii.b2a_uu(file[at:at + 45]) for at in range(0, len(file), 45)]
    quoted = b"begin 644 a.bin\n" + b"".join(lines) + b"`\nend\n\n"
    report = scan(archive(page) + quoted if place == "epilogue" else quoted + archive(page))
    assert [part["origin"] for part in report["parts"]] == ["mime", "mime", place, "uuencode"]


def test_a_salvaged_part_has_its_place_in_the_input():
    data = CASES["boundary/absent"]
    (part,) = [part for part in scan(data)["parts"] if part["reading"] == "salvage"]
    assert base64.b64decode(data[part["offset"]:part["offset"] + part["length"]]) == MARKED_PAGE
    assert (part["declared_type"], part["size"]) == ("text/html", len(MARKED_PAGE))


def test_a_part_is_read_as_each_type_that_it_claims():
    part = entity([b"Content-Type: text/plain", b"Content-Type: text/html"],
                  b"Some words first. <img src=x onerror=go()>")
    assert "active.event-handler" in ids(scan(archive(PLAIN, part))["findings"])


def test_a_tag_that_chromium_joins_is_seen():
    report = scan(archive(html_part(ambiguity.SEVEN_BIT, b"<p><scr\r\nipt>go()</script>")))
    assert [each["reading"] for each in report["findings"] if each["id"] == "active.script"] == [
        "chromium"]


@pytest.mark.parametrize("kind, name", [
    (b"application/octet-stream", b"a.bin"), (b"image/png", b"a.png"), (b"text/plain", b"a.txt"),
    (b"application/msword", b"a.doc"), (b"message/rfc822", b"a.mht")])
def test_an_archive_is_opened_under_any_type_and_name(kind, name):
    attachment = entity([b"Content-Type: %s; name=%s" % (kind, name), ambiguity.BASE64],
                        ambiguity.b64(CASES["duplicate/cte-last"]))
    assert has_marker(scan(archive(PLAIN, attachment), *MARKER_RULES))


@pytest.mark.parametrize("magic", [b"%PDF-1.4\n%%EOF\n", b"GIF89a\1\0\1\0\0\0\0;", b"{\\rtf1}\n",
                                   b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\0\1\2\3" * 9999,
                                   b"PK\3\4" + bytes(40), b"<html><body></body></html>\n\n"],
                         ids=["pdf", "gif", "rtf", "png", "junk", "zip", "html"])
def test_an_archive_is_found_behind_another_format(magic):
    assert has_marker(scan(magic + archive(MARKED), *MARKER_RULES))


@pytest.mark.parametrize("origin, data", [
    ("leading-data", b"MARKER-7f3a9c\r\n\r\n" + archive(PLAIN)),
    ("preamble", ambiguity.message(b"MARKER-7f3a9c\r\n" + ambiguity.multipart(PLAIN))),
    ("epilogue", archive(PLAIN) + b"MARKER-7f3a9c\r\n")])
def test_hidden_regions_are_parts(origin, data):
    report = scan(data, *MARKER_RULES)
    (part,) = [part for part in report["parts"] if part["origin"] == origin]
    (finding,) = [each for each in report["findings"] if each["id"] == "local.marker"]
    assert (finding["part"], finding["offset"]) == (part["path"], data.index(b"MARKER"))


def test_an_attached_mailbox_is_split():
    mailbox = b"".join(b"From a@example.com Mon Jan  1 00:00:00 2024\r\n" + each + CRLF
                       for each in (archive(PLAIN), archive(MARKED)))
    report = scan(archive(PLAIN, entity([b"Content-Type: application/mbox"], mailbox.replace(
        b"bound1", b"inner"))), *MARKER_RULES)
    assert [each["part"] for each in report["findings"] if each["id"] == "local.marker"] == [
        "1.2.2.1"]
    assert "hidden.epilogue" not in ids(report["findings"])


@pytest.mark.parametrize("command", [scan, validate])
def test_the_report_says_what_chromium_shows(command):
    sheet = entity([b"Content-Type: text/css", ambiguity.SEVEN_BIT], b"p {}")
    assert command(archive(sheet, MARKED))["chromium"] == {"opens": True, "shows": "1.2"}
    for name, cause in [("eol/all-lf", "CRLF"), ("delimiter/missing-close", "close delimiter"),
                        ("base64/junk-characters", "base64"), ("boundary/absent", "boundary")]:
        view = command(CASES[name])["chromium"]
        assert not view["opens"] and cause in view["cause"]


@pytest.mark.parametrize("lines, opens", [
    ([b"X-Note: x", b" y"], True), ([b"no colon"], True), ([b":x"], False),
    ([b"no colon", b" x"], False), ([b"no colon", b" x", b"none again"], False),
    ([b"no colon", b" x", b"X-Note: y"], True)])
def test_chromium_puts_a_value_without_a_name_before_the_next(lines, opens):
    page = entity([*lines, b"Content-Type: text/html", ambiguity.SEVEN_BIT], b"<p>Text")
    assert validate(archive(page))["chromium"]["opens"] == opens


@pytest.mark.parametrize("kind, name", [(b"application/octet-stream", b"a.js?v=1"),
                                        (b"text/plain", b"notes.txt"), (b"image/gif", b"a.gif")])
def test_a_part_that_a_script_element_loads_is_read_as_script(kind, name):
    url = b"http://example.com/" + name
    script = entity([b"Content-Type: " + kind, b"Content-Location: " + url],
                    b'x = new ActiveXObject("WScript.Shell")')
    page = html_part(ambiguity.SEVEN_BIT, b'<script src="%s"></script>' % url)
    assert "active.script-host-api" in ids(scan(archive(page, script))["findings"])
    assert "active.script-host-api" not in ids(
        scan(archive(PLAIN, script.replace(name, b"notes.txt")))["findings"])


def test_a_separator_line_cannot_cut_a_part_of_a_single_message():
    separator = b"From a@example.com Mon Jan  1 00:00:00 2024\r\n"
    text = b"<p>\r\n\r\n" + separator + b"Subject: a\r\n\r\n" + ambiguity.QP_MARKER
    assert has_marker(scan(separator + archive(html_part(ambiguity.QP, text)), *MARKER_RULES))
    cut_off = separator + archive(PLAIN)[:-14] + CRLF + CRLF
    assert len(reports("scan", "-", stdin=cut_off + separator + archive(PLAIN))) == 2


@pytest.mark.parametrize("label", [b"application/octet-stream; name=a.doc", b"application/msword"])
def test_a_harmless_header_hides_no_archive_from_word(label):
    hidden = archive(html_part(ambiguity.SEVEN_BIT, b"<hta:application id=a>"))
    document = b"To: a@example.com\r\nContent-Type: text/plain\r\n\r\nSome words.\r\n" + hidden
    mail = (b"To: a@example.com\r\nContent-Type: multipart/mixed; boundary=outer\r\n\r\n--outer\r\n"
            b"Content-Type: %s\r\nContent-Transfer-Encoding: base64\r\n\r\n%s\r\n--outer--\r\n"
            % (label, base64.encodebytes(document).replace(b"\n", b"\r\n")))
    assert ids(scan(mail)["findings"]) >= ids(scan(hidden)["findings"]) > set()
