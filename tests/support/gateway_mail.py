"""One inert mail for each row of a gateway's table of actions."""

import base64
import io
import zipfile

HEADERS = (b"From: sender@example.com\r\nTo: rcpt@example.com\r\nSubject: test\r\n"
           b"Date: Mon, 05 Jan 2026 10:00:00 +0000\r\nMessage-ID: <1@example.com>\r\n"
           b"MIME-Version: 1.0\r\n")

DANGEROUS_RULE = "xml.external-entity"
DANGEROUS_ARCHIVE = (
    b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="r"; type="text/html"\r\n\r\n'
    b"--r\r\nContent-Type: text/html\r\nContent-Location: https://example.com/\r\n\r\n"
    b'<p>Invoice</p><iframe src="a.xml"></iframe>\r\n'
    b"--r\r\nContent-Type: text/xml\r\nContent-Location: https://example.com/a.xml\r\n\r\n"
    b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e SYSTEM "http://entity.invalid/e">]><a>&e;</a>'
    b"\r\n--r--\r\n")


def word_rule(name, severity, word):
    return (f"- id: {name}\n  severity: {severity}\n  summary: A test word.\n  fact: content\n"
            f"  match: {{text: {{contains: {word}}}}}\n")


SUSPICIOUS_PACK = word_rule("local.odd_word", "medium", "odd-word-51c2")


def plain(text):
    return HEADERS + b"Content-Type: text/plain; charset=us-ascii\r\n\r\n" + text


def with_attachment(name, kind, data, text=b"See the attachment."):
    return (HEADERS + b'Content-Type: multipart/mixed; boundary="m"\r\n\r\n'
            b"--m\r\nContent-Type: text/plain\r\n\r\n" + text + b"\r\n"
            b"--m\r\nContent-Type: " + kind + b"\r\nContent-Transfer-Encoding: base64\r\n"
            b'Content-Disposition: attachment; filename="' + name + b'"\r\n\r\n'
            + base64.encodebytes(data).replace(b"\n", b"\r\n") + b"--m--\r\n")


def locked_zip():
    """A ZIP whose member is flagged as encrypted."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("notes.txt", bytes(range(200)))
    data = bytearray(stream.getvalue())
    data[6] |= 1
    data[data.rindex(b"PK\1\2") + 8] |= 1
    return bytes(data)


def nested(depth):
    body = b"Content-Type: text/plain\r\n\r\nThe innermost part."
    for level in range(depth):
        body = (b'Content-Type: multipart/mixed; boundary="n%03d"\r\n\r\n--n%03d\r\n%s\r\n'
                b"--n%03d--" % (level, level, body, level))
    return HEADERS + body + b"\r\n"


def sized(size):
    return plain(b"An ordinary line of text, which is repeated to fill the mail up.\r\n"
                 * (size // 66))


CLEAN = plain(b"Hello.\r\n.A line that begins with a dot.\r\n\r\n  Spaces and\ttabs.  \r\n")
DANGEROUS = with_attachment(b"invoice.mht", b"application/octet-stream", DANGEROUS_ARCHIVE)
SUSPICIOUS = plain(b"Here is odd-word-51c2.\r\n")
ENCRYPTED = with_attachment(b"notes.zip", b"application/zip", locked_zip())
TOO_DEEP = nested(40)
