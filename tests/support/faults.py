"""Archives with several MIME faults at once, drawn at random. Each hides the marker in one part."""

import base64
import binascii
import random
from dataclasses import dataclass, field

from support.ambiguity import CRLF, CTE, MARKER, page, wrap


@dataclass
class Draft:
    """The pieces of an archive: a first part, the marked part, and a last part."""

    encoding: bytes = b"base64"
    content: bytes = page(MARKER)
    charset: bytes = b""
    prefix: bytes = b""
    top_before: list = field(default_factory=list)
    top_after: list = field(default_factory=list)
    parameters: bytes = b'; boundary="bound1"'
    boundary: bytes = b"bound1"
    colon: bytes = b":"
    name: bytes = b"%s"
    before: list = field(default_factory=list)
    after: list = field(default_factory=list)
    separator: bytes = CRLF
    opening: bytes = b"\r\n--%s\r\n"
    closing: bytes = b"\r\n--%s--\r\n"
    first_encoding: bytes = b"7bit"
    interruption: bytes = b""
    edits: list = field(default_factory=list)
    nest: bytes = b""
    attach: bool = False
    line_end: bytes = CRLF


def body(draft):
    if draft.encoding == b"base64":
        text = base64.b64encode(draft.content + b" " * (-len(draft.content) % 3))
        if "restart" in draft.edits:
            text = base64.b64encode(draft.content[:16]) + base64.b64encode(draft.content[16:])
        elif "stray-padding" in draft.edits:
            text = text[:21] + b"=" + text[21:]
        if "junk" in draft.edits:
            text = text[:29] + b"!*." + text[29:]
        return wrap(text + b"A" * ("extra" in draft.edits), 7 if "narrow" in draft.edits else 76)
    if draft.encoding == b"x-uuencode":
        lines = [binascii.b2a_uu(draft.content[at:at + 45], backtick=True).rstrip(b"\n")
                 for at in range(0, len(draft.content), 45)]
        return CRLF.join([b"begin 644 index.html", *lines, b"`", b"end"])
    escapes = [b"=%02X" % byte for byte in draft.content]
    soft = next((edit for edit in draft.edits if isinstance(edit, bytes)), b"=\r\n")
    text = soft.join(b"".join(escapes[at:at + 7]) for at in range(0, len(escapes), 7))
    if "lower" in draft.edits:
        text = text.lower()
    lead = b"text" + CRLF + draft.interruption % draft.boundary if draft.interruption else b""
    return lead + b"=" * ("double-equals" in draft.edits) + text


def render(draft):
    boundary = draft.boundary
    marked = CRLF.join([b"Content-Type: text/html" + draft.charset, *draft.before,
                        CTE[:-2] + draft.colon + b" " + draft.name % draft.encoding, *draft.after,
                        draft.separator + body(draft)])
    if draft.attach:
        marked = (b"Content-Type: message/rfc822\r\n" + CTE + b"base64\r\n\r\n"
                  + wrap(base64.b64encode(b"Subject: a\r\n" + marked)))
    if draft.nest:
        marked = draft.nest.replace(b"OUTER", boundary).replace(b"PART", marked)
    top = [b"From: <sender@example.com>", b"MIME-Version: 1.0", *draft.top_before,
           b"Content-Type: multipart/related" + draft.parameters, *draft.top_after]
    first = b"Content-Type: text/html\r\n" + CTE + draft.first_encoding + b"\r\n\r\n" + page(b"")
    data = (CRLF.join(top) + b"\r\n\r\n--" + boundary + CRLF + first
            + draft.opening.replace(b"%s", boundary) + marked
            + draft.closing.replace(b"%s", boundary))
    return draft.prefix + data.replace(CRLF, draft.line_end)


def sets(**values):
    return lambda draft: vars(draft).update(values)


def adds(name, value, **values):
    return lambda draft: (getattr(draft, name).append(value), vars(draft).update(values))


def nested(boundary, close=True):
    return sets(nest=b'Content-Type: multipart/alternative; boundary="%s"\r\n\r\n--%s\r\nPART%s'
                % (boundary, boundary, b"\r\n--%s--" % boundary if close else b""))


QP = b"quoted-printable"
UTF16 = page(MARKER).decode().encode("utf-16-le")
SHIFTED = page(MARKER[:7] + b"\x1b(J" + MARKER[7:] + b"\x1b(B")
FAULTS = {
    "encoding before": adds("before", CTE + b"7bit"),
    "encoding after": adds("after", CTE + b"7bit"),
    "type before": adds("top_before", b"Content-Type: text/plain"),
    "rival type before": adds("top_before", b"Content-Type: multipart/mixed; boundary=other"),
    "rival type after": adds("top_after", b"Content-Type: multipart/mixed; boundary=other"),
    "boundary before": sets(parameters=b"; boundary=other; boundary=bound1", boundary=b"bound1"),
    "boundary after": sets(parameters=b"; boundary=bound1; boundary=other", boundary=b"bound1"),
    "continued": sets(parameters=b'; boundary*0="bou"; boundary*1="nd1"', boundary=b"bound1"),
    "starred rival": sets(parameters=b"; boundary*0=bound1; boundary=other", boundary=b"bound1"),
    "encoded word": sets(parameters=b'; boundary="=?us-ascii?Q?bound1?="', boundary=b"bound1"),
    "comment kept": sets(parameters=b"; boundary=bound1(note)", boundary=b"bound1(note)"),
    "backslash kept": sets(parameters=b'; boundary="bou\\nd1"', boundary=b"bou\\nd1"),
    "folded boundary": sets(parameters=b'; boundary="bou\r\n nd1"', boundary=b"bound1"),
    "unclosed quote": sets(parameters=b'; boundary="bound1', boundary=b"bound1"),
    "empty boundary": sets(parameters=b'; boundary=""', boundary=b""),
    "no boundary": sets(parameters=b""),
    "name with comment": sets(name=b"%s (note)"),
    "name quoted": sets(name=b'"%s"'),
    "name with semicolon": sets(name=b"%s;"),
    "name with NUL": sets(name=b"%s\0x"),
    "name folded": sets(name=b"\r\n\t%s"),
    "uuencode": sets(encoding=b"x-uuencode"),
    "space before colon": sets(colon=b" :"),
    "stray before": adds("before", b"junk line"),
    "stray after": adds("after", b"xxxxx"),
    "field after": adds("after", b"Content-Location: http://example.com/frame.html"),
    "no empty line": sets(separator=b""),
    "CR starts field": adds("before", b"X-Note: a\rX-Other: b"),
    "two LFs before": adds("before", b"X-Note: a\n\nb"),
    "two LFs after": adds("after", b"X-Note: a\n\nb"),
    "NUL starts line": adds("before", b"\0X-Note: a"),
    "all LF": sets(line_end=b"\n"),
    "all CR": sets(line_end=b"\r"),
    "padded delimiter": sets(opening=b"\r\n--%s  \r\n"),
    "delimiter with text": sets(opening=b"\r\n--%s junk\r\n"),
    "mid-line delimiter": sets(opening=b"--%s\r\n", first_encoding=b"binary"),
    "after close": sets(opening=b"\r\n--%s--\r\n--%s\r\n"),
    "no close": sets(closing=b"\r\n"),
    "padded line is text": sets(encoding=QP, interruption=b"--%s  \r\n\r\n"),
    "junk line is text": sets(encoding=QP, interruption=b"--%s junk\r\n\r\n"),
    "false header is text": sets(
        encoding=QP, interruption=b"--%s--junk\r\nContent-Type: text/plain\r\n\r\n"),
    "same boundary": nested(b"OUTER"),
    "longer boundary": nested(b"OUTERx"),
    "inner unclosed": nested(b"inner", close=False),
    "attached": sets(attach=True),
    "padding restarts": adds("edits", "restart"),
    "padding skipped": adds("edits", "stray-padding"),
    "base64 junk": adds("edits", "junk"),
    "narrow lines": adds("edits", "narrow"),
    "extra character": adds("edits", "extra"),
    "lower-case hex": adds("edits", "lower", encoding=QP),
    "soft break with blanks": adds("edits", b"= \t\r\n", encoding=QP),
    "soft break with LF": adds("edits", b"=\n", encoding=QP),
    "soft break with CR": adds("edits", b"=\r", encoding=QP),
    "double equals": adds("edits", "double-equals", encoding=QP),
    "byte order mark": sets(prefix=b"\xef\xbb\xbf"),
    "junk line": sets(prefix=b"sssssssss\r\n"),
    "empty line": sets(prefix=CRLF),
    "PDF magic": sets(prefix=b"%PDF-1.4\r\n"),
    "NUL in text": sets(content=page(MARKER[:7] + b"\0" + MARKER[7:]), charset=b""),
    "UTF-16 label": sets(content=UTF16, charset=b"; charset=utf-16le"),
    "UTF-16 mark": sets(content=b"\xff\xfe" + UTF16, charset=b"; charset=us-ascii"),
    "UTF-7": sets(content=page(b"+AE0AQQBS-KER-7f3a9c"), charset=b"; charset=utf-7"),
    "ISO-2022-JP": sets(content=SHIFTED, charset=b"; charset=iso-2022-jp"),
}


def mixtures(seed, count, most=4):
    """Pairs of the faults' names and the file that has them."""
    rng = random.Random(seed)
    for _ in range(count):
        names = rng.sample(sorted(FAULTS), rng.randint(1, most))
        draft = Draft()
        for name in names:
            FAULTS[name](draft)
        # With no empty line after it, no reader can tell a stray line from base64.
        if not draft.separator:
            draft.after = [line for line in draft.after if b":" in line and b"\n" not in line]
        # Where every line ends in LF or CR, two LFs end a header for every reader.
        if draft.line_end != CRLF:
            draft.before = [line for line in draft.before if b"\n" not in line]
            draft.after = [line for line in draft.after if b"\n" not in line]
        data = render(draft)
        assert MARKER not in data
        yield names, data
