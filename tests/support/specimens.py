"""Small inputs and a rule pack for tests of the command line, which then need no built-in rule."""

import base64
import os
import pty
import subprocess

from support.program import MHTSCAN

PACK = r"""
- id: local.high
  severity: high
  summary: The high marker appears.
  advice: Take it out.
  refs: [CWE-1]
  fact: content
  match: {text: {regex: '(?s)HIGH-MARKER.{0,200}'}}
  tests: {hit: [{type: text/plain, body: HIGH-MARKER}], miss: [{type: text/plain, body: x}]}
- id: local.medium
  severity: medium
  summary: The medium marker appears.
  fact: content
  match: {text: {regex: MEDIUM-MARKER}}
  tests: {hit: [{type: text/plain, body: MEDIUM-MARKER}], miss: [{type: text/plain, body: x}]}
- id: local.low
  severity: low
  summary: The low marker appears.
  fact: content
  match: {text: {regex: LOW-MARKER}}
  tests: {hit: [{type: text/plain, body: LOW-MARKER}], miss: [{type: text/plain, body: x}]}
"""

# Markup for each context, terminal codes, direction overrides, and what neither UTF-8 nor XML has.
HOSTILE = (b"\"'></title></pre></style><img src=//x.invalid/i onerror=ran=1><script>ran=1</script>"
           b"]]>&amp;[a](1){0}\x1b]0;t\x07\x1b[2J\x7f\xff"
           + "\u009b\u202e\u2066\u2028\uffff\U000e0041".encode())
UNSAFE = {chr(c) for c in [*range(10), *range(11, 32), *range(127, 160), 0x202E, 0x2066, 0x2028,
                           0xFFFF, 0xE0041]}


def pack(folder):
    """The options that load PACK."""
    path = folder / "pack.yaml"
    path.write_text(PACK)
    return "--rules", path


def part(body, content_type=b"text/plain", *fields):
    lines = [b"Content-Type: " + content_type, b"Content-Transfer-Encoding: base64", *fields]
    return b"\r\n".join(lines) + b"\r\n\r\n" + base64.encodebytes(body).replace(b"\n", b"\r\n")


def archive(page=b"<p>Minutes</p>", *parts, fields=(b"Subject: Minutes",), epilogue=b""):
    head = [*fields, b"MIME-Version: 1.0",
            b'Content-Type: multipart/related; type="text/html"; boundary="=_b"', b"", b""]
    root = part(page, b"text/html; charset=utf-8", b"Content-Location: https://example.com/")
    body = b"".join(b"--=_b\r\n" + each + b"\r\n" for each in (root, *parts))
    return b"\r\n".join(head) + body + b"--=_b--\r\n" + epilogue


def clashing():
    """An archive whose only error is that two parts have one location."""
    twin = part(b"same", b"text/plain", b"Content-Location: https://example.com/a.txt")
    return archive(b'<a href="a.txt">A</a>', twin, twin)


def mail(text, subject=b"Minutes"):
    return (b"From: a@example.com\nTo: b@example.com\nDate: Mon, 2 Mar 2020 10:00:00 +0000\n"
            b"Message-ID: <1@example.com>\nSubject: " + subject + b"\n\n" + text + b"\n")


def mbox_entry(text):
    return b"From a@example.com Mon Mar  2 10:00:00 2020\n" + mail(text) + b"\n"


def hostile():
    """An archive with HOSTILE in each field that a report quotes."""
    encoded = b"=?utf-8?b?" + base64.b64encode(HOSTILE) + b"?="
    escaped = b"".join(b"%%%02X" % byte for byte in HOSTILE)
    quoted = HOSTILE.replace(b'"', b"")
    page = (b'<meta name="generator" content="' + quoted + b'"><a href="https://x.invalid/' + quoted
            + b'">a</a><img src="' + quoted + b'">' + HOSTILE + b"HIGH-MARKER" + HOSTILE)
    names = (b"From", b"Date", b"Message-ID", b"X-Mailer", b"Snapshot-Content-Location", HOSTILE)
    return archive(
        page,
        part(b"HIGH-MARKER" + HOSTILE, b'text/plain; charset="' + quoted + b'"',
             b"Content-Disposition: attachment; filename*=utf-8''" + escaped),
        part(b"x", b"image/" + HOSTILE, b"Content-Location: " + HOSTILE),
        b"Content-ID: <" + HOSTILE + b">\r\nContent-Transfer-Encoding: " + HOSTILE + b"\r\n\r\nx",
        fields=[b"Subject: " + encoded, *(name + b": " + HOSTILE for name in names)],
        epilogue=HOSTILE)


def save_hostile(folder):
    """Saves hostile() under a name to match."""
    path = folder / os.fsdecode(HOSTILE.replace(b"/", b"") + b"\n.mht")
    path.write_bytes(hostile())
    return path


def on_terminal(*arguments, only_errors=False, feed=None, **environment):
    """What a terminal gets from a command. `feed` is called with the running process."""
    screen, terminal = pty.openpty()
    settings = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    with subprocess.Popen([MHTSCAN, *map(str, arguments)], stdin=subprocess.PIPE, stderr=terminal,
                          stdout=subprocess.DEVNULL if only_errors else terminal,
                          env=settings) as process:
        os.close(terminal)
        if feed:
            feed(process)
        process.stdin.close()
        shown = b""
        try:
            while chunk := os.read(screen, 1 << 16):
                shown += chunk
        except OSError:  # Linux reports the end of a terminal as an error.
            pass
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")
