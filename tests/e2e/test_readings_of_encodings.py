"""Faults in and around an encoded body hide nothing that a lenient reader would decode."""

import base64
import binascii
import email

import pytest

from support.program import CORPUS, ids, scan

MARKER = b"MARKER-7f3a9c"
PAGE = b"<p>" + MARKER + b"</p>" + b"." * 25
BASE64 = base64.b64encode(PAGE) + b"\r\n"
UU = binascii.b2a_uu(PAGE, backtick=True)[:-1] + b"\r\n"
TOP = b"To: a@example.com\r\nMIME-Version: 1.0\r\n"
MULTIPART = b"Content-Type: multipart/mixed; boundary=b\r\n"


def encoded(name):
    return b"Content-Transfer-Encoding: " + name + b"\r\n"


def uuencoded(before):
    return encoded(b"x-uuencode") + b"\r\n" + before + UU + b"`\r\nend\r\n"


SEEN_BY_PYTHON = {
    "text between = CR and LF": encoded(b"quoted-printable") + b"\r\nMARKER=\rjunk\n-7f3a9c",
    "stray line in uuencode": uuencoded(b"begin 644 a\r\na\r\n"),
    "dashes before base64": encoded(b"base64") + b"--\r\n" + BASE64,
    "dashes in base64": encoded(b"base64") + b"ab\x01: cd\r\n\r\n--" + BASE64,
    "blank before a colon": encoded(b"base64") + b"P :\r\n\r\n" + BASE64[1:],
    "multipart that decodes like its part":
        MULTIPART + encoded(b"uuencode") + b"\r\n--b\r\n" + uuencoded(b"begin 644 a\r\n")
        + b"--b--\r\n",
}
SEEN_BY_OTHERS = {
    "begin with a suffix": uuencoded(b"begin= 644 a\r\n"),
    "two begin lines": uuencoded(b"begin 644 a\r\n" * 2),
    "early end": uuencoded(b"begin 644 a\rend\n"),
    "length outside the alphabet": uuencoded(b"begin 644 a\r\n").replace(b"\nM", b"\n\x8d"),
    "stray line in an attachment to text": b"\r\nbegin 644 a\r\na\r\n" + UU,
    "form feed before a colon": b"Content-Transfer-Encoding\f: base64\r\n\r\n" + BASE64,
    "fold before a colon": b"Content-Transfer-Encoding\r\n : base64\r\n\r\n" + BASE64,
    "delimiter in a header":
        MULTIPART + b"\r\n--b\r\n" + encoded(b"base64") + b"--b\r\n\r\n" + BASE64 + b"--b--\r\n",
    "first delimiter in the top header":
        MULTIPART + b"--b\r\nContent-Type: text/plain\r\n" + encoded(b"quoted-printable")
        + b"\r\n--b\r\n=4DARKER-7f3a9c\r\n--b--\r\n",
}
CASES = SEEN_BY_PYTHON | SEEN_BY_OTHERS


@pytest.mark.parametrize("name", SEEN_BY_PYTHON)
def test_python_shows_the_marker(name):
    parts = email.message_from_bytes(TOP + CASES[name]).walk()
    assert any(MARKER in (part.get_payload(decode=True) or b"") for part in parts)


@pytest.mark.parametrize("name", CASES)
def test_the_marker_is_found(name):
    report = scan(TOP + CASES[name], "--rules", CORPUS / "marker.yaml")
    assert "local.marker" in ids(report["findings"]) and report["complete"]


@pytest.mark.parametrize("body", [
    encoded(b"quoted-printable") + b"\r\nHeading\r\n=======\r\nif a == b\r\n",
    b"\r\nbegin 2 days early,\r\nand wait for the\r\nend\r\n",
], ids=["unescaped equals signs", "prose"])
def test_careless_text_stays_clean(body):
    assert scan(TOP + body)["verdict"] == "clean"
