"""Writers are named, their habits are marked, and docs/writers.md is true of their files."""

import email.policy
import re
from email.message import EmailMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from pathlib import Path

import pytest

from support.checks import check_levels
from support.program import ROOT, ids, reports, scan, validate
from support.writers import documented_faults, shows, unusual_errors

FOLDERS = {
    "aspose-cells": "Aspose.Cells", "aspose-email": "Aspose.Email", "aspose-html": "Aspose.HTML",
    "blink": "Blink", "excel": "Microsoft Excel", "firefox-maf": "Mozilla Archive Format",
    "ie": "Internet Explorer", "onenote": "Microsoft OneNote", "psr": "Steps Recorder",
    "publisher": "Microsoft Publisher", "python-mhtmlconverter": "MHTMLconverter",
    "qutebrowser": "qutebrowser", "webkitgtk": "WebKit", "wiz": "WizNote", "word": "Microsoft Word",
}


@pytest.fixture(scope="module")
def by_writer(samples):
    """Each sample's bytes and report, under the writer that its folder is named after."""
    result = {}
    for report in reports("scan", samples / "mht"):
        path = Path(report["input"]["path"])
        writer = FOLDERS.get(re.sub(r"\d.*", "", path.parent.name))
        if writer:
            result.setdefault(writer, []).append((path.read_bytes(), report))
    return result


@pytest.mark.parametrize("writer", FOLDERS.values())
def test_samples_are_named_without_contradiction(by_writer, writer):
    for _, report in by_writer[writer]:
        assert report["input"]["writer"] == report["provenance"]["habitual_writer"] == writer
        assert not ids(report["findings"]) & {"provenance.writer-mismatch",
                                              "provenance.date-mismatch"}
        assert all(finding["severity"] in ("info", "low") for finding in report["findings"]
                   if finding["id"].startswith("hidden."))


@pytest.mark.parametrize("writer, check",
                         [row for row in documented_faults() if row[0] != "Python email"])
def test_documented_fault_is_in_a_sample(by_writer, writer, check):
    assert any(shows(data, report, check) for data, report in by_writer[writer])


def test_usual_deviations_exist():
    table = (ROOT / "scanner/conformance/writers.def").read_text()
    named = re.findall(r"\b[a-z0-9]+\.[a-z0-9-]+\b", table[table.index("#define"):
                                                           table.index("#undef")])
    assert named and set(named) <= set(check_levels())


def python_mail(encoding, careful=True):
    message = EmailMessage(email.policy.SMTP.clone(max_line_length=76 if careful else 78))
    message["From"] = "Zoë Lee <zoe@example.com>"
    message["To"] = '"Doe, Bob" <bob@example.com>, cy@example.com'
    message["Subject"] = "Menü für die nächste Woche, " * 5
    message["Date"] = "Mon, 04 Jan 2021 10:00:00 +0000"
    message["Message-ID"] = "<1@example.com>"
    message.set_content("Café\n" * 3, cte=encoding)
    message.add_alternative('<p>Café\n<img src="cid:logo@example.com">\n', subtype="html",
                            cte=encoding)
    page = message.get_payload()[1]
    page.add_related(b"GIF89a" + bytes(range(256)), "image", "gif", cid="<logo@example.com>")
    if careful:
        page.set_param("type", "text/html")
    message.add_attachment(b"\0\1\2", "application", "octet-stream", filename="menü " * 20 + ".bin")
    return message.as_bytes()


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64"])
def test_python_email_conforms(encoding):
    report = validate(python_mail(encoding))
    assert [entry for entry in report["deviations"] if entry["level"] == "error"] == []
    assert report["input"]["profile"] == "mail"
    assert report["input"]["writer"] == "Python email"
    assert [part["path"] for part in report["parts"] if part["root"]] == ["1.1.2.1"]
    assert [(edge["part"], edge["target"]) for edge in report["references"]] == [
        ("1.1.2.1", "1.1.2.2")]


def test_documented_faults_of_python_email():
    legacy = MIMEMultipart("related", type="text/html")
    legacy.attach(MIMEText("<p>Café\n<p>Tea\n", "html", "utf-8"))
    outputs = dict.fromkeys(["related.type-missing", "eword.line-too-long", "eword.too-long"],
                            python_mail("base64", careful=False))
    outputs["text.bare-newline"] = legacy.as_bytes(policy=email.policy.SMTP)
    assert set(outputs) == {row[1] for row in documented_faults() if row[0] == "Python email"}
    for check, data in outputs.items():
        report = validate(data)
        assert shows(data, report, check)
        assert unusual_errors(report) == set()


def archive(header, boundary, page=b"<p>Hello", fields=b""):
    return (b'%sContent-Type: multipart/related; boundary="%s"\r\n\r\n--%s\r\n'
            b"Content-Type: text/html\r\n%s\r\n%s\r\n--%s--\r\n"
            % (header, boundary, boundary, fields, page, boundary))


def test_habits_outweigh_a_false_claim():
    report = scan(archive(b"From: <Saved by Blink>\r\n", b"---=_qute-1"))
    assert report["input"]["writer"] == "qutebrowser"
    assert report["provenance"]["claimed_writer"] == "Blink"
    assert "provenance.writer-mismatch" in ids(report["findings"])


def test_only_habits_are_usual():
    report = validate(archive(b"From: <Saved by Blink>\r\nMIME-Version: 1.0\r\n",
                              b"----MultipartBoundary--a----",
                              fields=b"Content-Location: https://example.com/#top\r\n"))
    assert "location.fragment" in ids(report["deviations"])
    assert unusual_errors(report) == {"related.type-missing"}


@pytest.mark.parametrize("charset", ["ascii", "utf-16"])
def test_word_is_known_by_its_markup_and_dated_by_its_boundary(charset):
    page = '<html xmlns:w="urn:schemas-microsoft-com:office:word">'.encode(charset)
    report = validate(archive(b"", b"----=_NextPart_01D5EE93.4145E300", page))
    assert report["input"]["writer"] == "Microsoft Word"
    assert report["provenance"]["date"].startswith("2020-02-29 00:00 ")


def test_a_mail_program_is_taken_at_its_word():
    report = validate(archive(b"To: a@example.com\r\nX-Mailer: Post 2.0\r\n",
                              b"----=_NextPart_000_0000_01D03F0E.1D385EF0"))
    assert report["input"]["writer"] == "Post 2.0"
    assert not any(entry.get("usual") for entry in report["deviations"])
