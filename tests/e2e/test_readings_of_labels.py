"""A fault in a field hides no type, name or charset that a forgiving reader would take from it."""

import email
import email.policy

import pytest

from support.program import CORPUS, ids, scan

TOP = b"To: a@example.com\r\nMIME-Version: 1.0\r\n"
DISPOSITION = b"Content-Disposition: "

NAMED_BY_PYTHON = [
    b"attachment(; filename=a.cmd",
    b"attachment (; filename=a.cmd; a=)",
    b'attachment; filename\f="a.cmd"',
    b"attachment; filename=a.cmd,b.txt",
    b"attachment; filename=a.cmd b.txt",
    b"attachment; filename (a)*=utf-8''a.c%6Dd",
    b"attachment; filename*=utf-8''a.c%6Dd<",
    b'attachment; filename*0="a.c"; \vfilename*1="md"',
    b'attachment; filename="=?utf -8?b?YS5jbWQ=?="',
    b'attachment; filename="=?utf-8?b?YS5jbWQ=eHh4?="',
]
NAMED_BY_OTHERS = [
    b'attachment"; filename=a.cmd',
    b"attachment; filename**=utf-8''a.c%6Dd",
    b'attachment; filename*="a.c"; filename*1="md"',
    b'attachment; file=?utf-8?q?name?=="a.cmd"',
]


def message(field, body=b"rem"):
    return TOP + field + b"\r\n\r\n" + body + b"\r\n"


@pytest.mark.parametrize("value", NAMED_BY_PYTHON)
def test_python_takes_the_name(value):
    assert "a.cmd" in {
        email.message_from_bytes(message(DISPOSITION + value), policy=policy).get_filename()
        for policy in (email.policy.compat32, email.policy.default)}


@pytest.mark.parametrize("value", NAMED_BY_PYTHON + NAMED_BY_OTHERS)
def test_the_name_is_judged(value):
    assert "spoof.risky-extension" in ids(scan(message(DISPOSITION + value))["findings"])


@pytest.mark.parametrize("value", [b"\vtext/html", b"text/html:", b"text=?utf-8?q??=/html"])
def test_the_type_is_read(value):
    page = message(b"Content-Type: " + value, b"Text <script language=vbscript>a</script>")
    assert "active.vbscript" in ids(scan(page)["findings"])


@pytest.mark.parametrize("value", [
    b'text/plain"; charset=utf-7', b"text/plain; charset\f=utf-7",
    b'text/plain; charset="=?utf-8?q?utf-7?="', b"text/plain; charset*=''utf-%37%00"])
def test_the_charset_is_read(value):
    report = scan(message(b"Content-Type: " + value, b"+AE0-ARKER-7f3a9c"),
                  "--rules", CORPUS / "marker.yaml")
    assert "local.marker" in ids(report["findings"])


@pytest.mark.parametrize("label, body", [
    ("u7", b"+AE0-ARKER-7f3a9c"), ("hzgb", b"MARK~\nER-7f3a9c"),
    ("iso2022_jp_3", b"MARK\x1b(BER-7f3a9c"), ("ibm039", "MARKER-7f3a9c".encode("cp037"))])
def test_a_charset_that_only_others_know_is_read_as_a_relative(label, body):
    assert body.decode(label) == "MARKER-7f3a9c"
    report = scan(message(b"Content-Type: text/plain; charset=" + label.encode(), body),
                  "--rules", CORPUS / "marker.yaml")
    assert "local.marker" in ids(report["findings"])


@pytest.mark.parametrize("name", [
    b"Dr.Who and friends.txt", b"notes.old(1).txt", b'"notes.old; new.txt" (a comment)',
    b'"=?utf-8?q?www.example.com_notes=3B_1.txt?="', b"=?utf-8?q?www.example.com_notes.txt?=",
])
def test_a_careless_name_stays_clean(name):
    assert scan(message(DISPOSITION + b"attachment; filename=" + name))["verdict"] == "clean"
