"""Inputs that may be a mailbox or one message."""

import base64

import pytest

from support import gateway_mail as mail
from support.clients import clamd_scan
from support.daemon import Daemon, wait_for
from support.program import reports

FROM = b"From a@example.com Mon Mar  2 10:00:00 2020\n"
CUT = b"\n" + FROM + b"To: b@example.com\n\n"
PAGE = b'<object classid="clsid:72C24DD5-D70A-438B-8A42-98424B88AFB8"></object>\n'
HTML = b"Content-Type: text/html\n"
MIXED = b"Content-Type: multipart/mixed; boundary=a\n"


def entry(fields, body):
    return FROM + b"To: b@example.com\nMIME-Version: 1.0\n" + fields + b"\n" + body + b"\n"


def multipart(boundary, end=b"--\n"):
    return entry(b"Content-Type: multipart/mixed; boundary=%s\n" % boundary,
                 b"--%s\n%s\n<p>Minutes</p>\n--%s%s" % (boundary, HTML, boundary, end))


SPANNING = {
    "page": entry(HTML, b"<p>a" + CUT + b"Text " + PAGE),
    "value": entry(HTML, b'<object title="' + CUT + b'" ' + PAGE[8:]),
    "quoted-printable": entry(HTML + b"Content-Transfer-Encoding: quoted-printable\n",
                              b"a" + CUT + PAGE.replace(b"=", b"=3D").replace(b"<", b"=3C")),
    "base64": entry(HTML + b"Content-Transfer-Encoding: base64\n",
                    b"PHA+" + CUT + b"A=\n" + base64.encodebytes(b" " + PAGE)),
    "header": entry(CUT[1:-1] + HTML + b"Content-Transfer-Encoding: base64\n",
                    CUT + b"A=\n" + base64.encodebytes(PAGE)),
    "named": entry(b"Content-Type: text/plain; name=a.html\n", b"a" + CUT + b"Text " + PAGE),
    "unclosed": entry(MIXED, b"--a\n" + HTML + b"\n<p>a" + CUT + b"Text " + PAGE),
    "far close": entry(MIXED, b"--a\n" + HTML + b"\n" + b"<p>a\n" * 99000 + CUT + b"Text " + PAGE
                       + b"--a--"),
    "reused boundary": entry(MIXED, b"--a\n" + MIXED + b"\n--a\n\na\n--a--\n" + CUT + b"--a\n"
                             + HTML + b"\n" + PAGE + b"--a--"),
}
ORDINARY = [
    multipart(b"a"), multipart(b"a"), multipart(b"b"), multipart(b"c", b"\n\nCut short"),
    entry(b"", b"Plain text"), entry(HTML, b"<p>Minutes</p>"),
    entry(HTML + b"Content-Transfer-Encoding: base64\n", base64.encodebytes(b"<p>Minutes</p>")),
    entry(HTML + b"Content-Transfer-Encoding: quoted-printable\n", b"<p id=3Da>Minutes</p>"),
    FROM + mail.with_attachment(b"a.txt", b"text/plain", b"Text. " * 99) + b"\n",
]
MAILBOXES = [b"".join(ORDINARY[at:] + ORDINARY[:at]) for at in range(len(ORDINARY))]


@pytest.fixture(scope="module")
def daemon(server_folder):
    with Daemon(server_folder) as running:
        yield running


def verdict_of(daemon, data):
    before = len(daemon.log("scan"))
    clamd_scan(daemon.clamd, data)
    return wait_for(lambda: daemon.log("scan")[before:], "the log line")[0]["verdict"]


@pytest.mark.parametrize("name", SPANNING)
def test_what_spans_a_false_separator_is_seen(tmp_path, daemon, name):
    (tmp_path / "inbox").write_bytes(SPANNING[name])
    for batch in reports("scan", tmp_path), reports("scan", "-", stdin=SPANNING[name]):
        assert batch[-1]["verdict"] == "dangerous"
    assert verdict_of(daemon, SPANNING[name]) == "dangerous"


@pytest.mark.parametrize("mailbox", MAILBOXES, ids=range(len(MAILBOXES)))
def test_an_ordinary_mailbox_is_as_clean_as_its_messages(mailbox):
    batch = reports("scan", "-", stdin=mailbox)
    assert [report["verdict"] for report in batch] == ["clean"] * len(ORDINARY)


def test_a_mailbox_may_be_larger_than_the_limit():
    batch = reports("scan", "--max-input", "1K", "-", stdin=ORDINARY[5] * 40)
    assert [report["verdict"] for report in batch] == ["clean"] * 40
