"""Tiny, harmless MHTML files that each hold one MIME ambiguity.

Every case carries MARKER as visible text in a text/html part. The marker is never in the raw bytes
of a file, so a reader surfaces it only by taking the reading that the case describes.
"""

import base64
import binascii
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

MARKER = b"MARKER-7f3a9c"
CRLF = b"\r\n"
BOUNDARY = b"bound1"
OTHER = b"other2"

ENVELOPE = (b"From: <sender@example.com>", b"Subject: test", b"MIME-Version: 1.0")
RELATED = b'Content-Type: multipart/related; type="text/html"'
HTML = b"Content-Type: text/html"
LOCATION = b"Content-Location: http://example.com/index.html"
FRAME_URL = b"http://example.com/frame.html"
FRAME_LOCATION = b"Content-Location: " + FRAME_URL
CTE = b"Content-Transfer-Encoding: "
BASE64 = CTE + b"base64"
QP = CTE + b"quoted-printable"
SEVEN_BIT = CTE + b"7bit"


@dataclass(frozen=True)
class Case:
    """One file, and the reading under which its marker can be seen."""

    name: str
    visible_if: str
    data: bytes


# Building blocks ------------------------------------------------------------


def page(content: bytes) -> bytes:
    return b"<html><body><p>Some harmless text. " + content + b" The end.</p></body></html>"


MARKED_PAGE = page(MARKER)
PLAIN_PAGE = page(b"Nothing here.")
QP_MARKER = b"=4DARKER=2D7f3a9c"


def wrap(text: bytes, width: int = 76) -> bytes:
    return CRLF.join(text[i:i + width] for i in range(0, len(text), width))


def b64(data: bytes, width: int = 76) -> bytes:
    return wrap(base64.b64encode(data), width)


def entity(headers: Iterable[bytes], body: bytes) -> bytes:
    return b"".join(line + CRLF for line in headers) + CRLF + body


def html_part(encoding: bytes, body: bytes, location: bytes = LOCATION) -> bytes:
    return entity([HTML, encoding, location], body)


def multipart(*parts: bytes, boundary: bytes = BOUNDARY, close: bool = True) -> bytes:
    delimiter = b"--" + boundary
    body = b"".join(delimiter + CRLF + part + CRLF for part in parts)
    return body + (delimiter + b"--" + CRLF if close else b"")


def related(boundary: bytes = BOUNDARY) -> bytes:
    return RELATED + b'; boundary="' + boundary + b'"'


def message(body: bytes, *headers: bytes) -> bytes:
    return entity([*ENVELOPE, *(headers or [related()])], body)


def archive(*parts: bytes) -> bytes:
    return message(multipart(*parts))


def framing(url: bytes = FRAME_URL, encoding: bytes = SEVEN_BIT) -> bytes:
    """A root part that shows another part, so that a browser renders both."""
    return html_part(encoding, page(b'<iframe src="' + url + b'"></iframe>'))


def marked_with(*headers: bytes) -> bytes:
    """An archive of one base64 part that has exactly these header lines."""
    return archive(entity(headers, b64(MARKED_PAGE)))


MARKED = html_part(BASE64, b64(MARKED_PAGE))
PLAIN = html_part(BASE64, b64(PLAIN_PAGE))
MARKED_FRAME = html_part(BASE64, b64(MARKED_PAGE), FRAME_LOCATION)
PLAIN_FRAME = html_part(BASE64, b64(PLAIN_PAGE), FRAME_LOCATION)
CLEAN = archive(MARKED)
# Two complete bodies in a row.  Only the one cut by BOUNDARY has the marker.
RIVAL_BODIES = multipart(MARKED) + multipart(PLAIN, boundary=OTHER)


# The cases ------------------------------------------------------------------


def control() -> Iterator[Case]:
    yield Case("base64", "always", CLEAN)
    yield Case("quoted-printable", "always", archive(html_part(QP, page(QP_MARKER))))
    yield Case("frame", "always", archive(framing(), MARKED_FRAME))
    yield Case("negative", "never", archive(PLAIN))


def duplicate() -> Iterator[Case]:
    yield Case("cte-first", "the first of two encodings wins; another field follows",
               marked_with(HTML, BASE64, SEVEN_BIT, LOCATION))
    yield Case("cte-last", "the last of two encodings wins; another field follows",
               marked_with(HTML, SEVEN_BIT, BASE64, LOCATION))
    yield Case("cte-last-final", "the last of two encodings wins; it ends the header",
               marked_with(HTML, LOCATION, SEVEN_BIT, BASE64))
    yield Case("type-first", "the first of two Content-Types wins; the last ends the header",
               message(RIVAL_BODIES, related(), related(OTHER)))
    yield Case("type-last-final", "the last of two Content-Types wins; it ends the header",
               message(RIVAL_BODIES, related(OTHER), related()))
    yield Case("type-leaf-then-multipart", "multipart overrides an earlier text/plain",
               message(multipart(MARKED), b"Content-Type: text/plain", related()))
    yield Case("boundary-first", "the first of two boundary parameters wins",
               message(RIVAL_BODIES, related() + b'; boundary="other2"'))
    yield Case("boundary-last", "the last of two boundary parameters wins",
               message(RIVAL_BODIES, related(OTHER) + b'; boundary="bound1"'))


def boundary_value() -> Iterator[Case]:
    def declared(parameters: bytes, used: bytes = BOUNDARY) -> bytes:
        return message(multipart(MARKED, boundary=used), RELATED + parameters)

    both_forms = RELATED + b"; boundary*0=%s; boundary=%s"
    word = b"=?us-ascii?Q?bound1?="
    yield Case("rfc2231-continued", "RFC 2231 continuations are joined",
               declared(b'; boundary*0="bou"; boundary*1="nd1"'))
    yield Case("rfc2231-percent", "RFC 2231 percent escapes are decoded",
               declared(b"; boundary*=us-ascii''bo%75nd1"))
    yield Case("rfc2231-over-plain", "the RFC 2231 form wins over a later plain one",
               message(RIVAL_BODIES, both_forms % (BOUNDARY, OTHER)))
    yield Case("plain-over-rfc2231", "the plain form wins over an earlier RFC 2231 one",
               message(RIVAL_BODIES, both_forms % (OTHER, BOUNDARY)))
    yield Case("encoded-word-decoded", "an encoded word in the boundary is decoded",
               declared(b'; boundary="' + word + b'"'))
    yield Case("encoded-word-literal", "an encoded word in the boundary is kept",
               declared(b'; boundary="' + word + b'"', word))
    yield Case("comment-dropped", "a comment after a bare boundary is dropped",
               declared(b"; boundary=bound1(note)"))
    yield Case("comment-literal", "a comment after a bare boundary is kept",
               declared(b"; boundary=bound1(note)", b"bound1(note)"))
    yield Case("backslash-dropped", "a backslash in a quoted boundary escapes",
               declared(b'; boundary="bou\\nd1"'))
    yield Case("backslash-literal", "a backslash in a quoted boundary is kept",
               declared(b'; boundary="bou\\nd1"', b"bou\\nd1"))
    yield Case("trailing-space-trimmed", "a space that ends a quoted boundary is trimmed",
               declared(b'; boundary="bound1 "'))
    yield Case("fold-removed", "a fold in a quoted boundary loses its space",
               declared(b'; boundary="bou\r\n nd1"'))
    yield Case("unclosed-quote", "an unclosed quote is dropped",
               declared(b'; boundary="bound1'))
    yield Case("empty", "an empty boundary is accepted", declared(b'; boundary=""', b""))
    yield Case("absent", "an undeclared boundary is guessed from the body", declared(b""))


def encoding_name() -> Iterator[Case]:
    def named(name: bytes) -> bytes:
        return marked_with(HTML, CTE + name, LOCATION)

    chunks = (MARKED_PAGE[i:i + 45] for i in range(0, len(MARKED_PAGE), 45))
    uu_lines = [binascii.b2a_uu(chunk, backtick=True).rstrip(b"\n") for chunk in chunks]
    uuencoded = CRLF.join([b"begin 644 index.html", *uu_lines, b"`", b"end"])
    yield Case("comment", "a comment after the name is dropped", named(b"base64 (note)"))
    yield Case("quoted", "quotes round the name are dropped", named(b'"base64"'))
    yield Case("semicolon", "a semicolon after the name is dropped", named(b"base64;"))
    yield Case("folded-word", "a fold inside the name loses its space", named(b"base\r\n 64"))
    yield Case("x-uuencode", "x-uuencode is decoded",
               archive(html_part(CTE + b"x-uuencode", uuencoded)))


def container_encoding() -> Iterator[Case]:
    yield Case("multipart-base64-decoded", "base64 on a multipart is decoded before splitting",
               message(b64(multipart(MARKED)) + CRLF, related(), BASE64))
    yield Case("rfc822-base64", "base64 on message/rfc822 is decoded and the result parsed",
               archive(PLAIN, entity([b"Content-Type: message/rfc822", BASE64],
                                     b64(entity([*ENVELOPE, HTML, BASE64], b64(MARKED_PAGE))))))


def header_syntax() -> Iterator[Case]:
    yield Case("space-before-colon-cte", "space before the colon is allowed in a part",
               marked_with(HTML, BASE64.replace(b":", b" :"), LOCATION))
    yield Case("space-before-colon-type", "space before the colon is allowed at top level",
               message(multipart(MARKED), related().replace(b":", b" :")))
    yield Case("colonless-middle", "the header goes on after a line with no colon",
               marked_with(HTML, b"junk line", BASE64, LOCATION))
    yield Case("colonless-last", "a last header line with no colon is not body",
               marked_with(HTML, BASE64, LOCATION, b"xxxxx"))
    yield Case("no-blank-line", "the first line with no colon starts the body",
               archive(CRLF.join([HTML, LOCATION, BASE64, b64(MARKED_PAGE)])))


def line_ending() -> Iterator[Case]:
    yield Case("all-lf", "bare LF ends every line", CLEAN.replace(CRLF, b"\n"))
    yield Case("all-cr", "bare CR ends every line", CLEAN.replace(CRLF, b"\r"))
    yield Case("cr-starts-field", "one bare CR starts a new header field",
               marked_with(HTML, b"X-Note: a\r" + BASE64, LOCATION))
    yield Case("lf-lf-in-field", "two bare LFs do not end the header",
               marked_with(HTML, b"X-Note: a\n\nb", BASE64, LOCATION))
    yield Case("7bit-lines-joined", "line breaks are removed from a 7bit body",
               archive(html_part(SEVEN_BIT, page(MARKER[:7] + CRLF + MARKER[7:]))))


def nul() -> Iterator[Case]:
    yield Case("starts-header-line", "a line that starts with NUL does not end the header",
               marked_with(HTML, b"\0X-Note: a", BASE64, LOCATION))
    yield Case("ends-cte", "the encoding name stops at NUL",
               marked_with(HTML, BASE64 + b"\0x", LOCATION))
    yield Case("in-html-text", "NUL in HTML text is dropped",
               archive(html_part(BASE64, b64(page(MARKER[:7] + b"\0" + MARKER[7:])))))


def delimiter() -> Iterator[Case]:
    def second_cut_by(line: bytes, encoding: bytes = SEVEN_BIT) -> bytes:
        return archive(framing(encoding=encoding) + line + CRLF + MARKED_FRAME)

    def passed_over(line: bytes) -> bytes:
        text = CRLF + line + CRLF + CRLF + QP_MARKER
        return archive(html_part(QP, page(text)))

    yield Case("trailing-space", "a delimiter may end in spaces (as RFC 2046 says)",
               second_cut_by(b"\r\n--bound1  "))
    yield Case("trailing-space-is-body", "a delimiter that ends in spaces is body text",
               passed_over(b"--bound1  "))
    yield Case("trailing-text", "a delimiter may end in other text",
               second_cut_by(b"\r\n--bound1 junk"))
    yield Case("trailing-text-is-body", "a delimiter that ends in other text is body text",
               passed_over(b"--bound1 junk"))
    yield Case("mid-line-after-binary", "a delimiter may stand mid-line in a binary part",
               second_cut_by(b"--bound1", CTE + b"binary"))
    yield Case("close-trailing-text-is-body", "a close delimiter with more text is body text",
               passed_over(b"--bound1--junk"))
    yield Case("part-after-close", "parts after the close delimiter are read",
               message(multipart(framing()) + multipart(MARKED_FRAME)))
    yield Case("missing-close", "end of file closes the multipart",
               message(multipart(MARKED, close=False)))


def nesting() -> Iterator[Case]:
    def nested(*parts: bytes, boundary: bytes, close: bool = True) -> bytes:
        header = b'Content-Type: multipart/alternative; boundary="' + boundary + b'"'
        return entity([header], multipart(*parts, boundary=boundary, close=close))

    # Chromium rejects a file whose last part is a multipart, so none ends that way.
    yield Case("inner-extends-outer", "an inner boundary may start with the outer one",
               archive(nested(MARKED, boundary=b"bound1x"), PLAIN_FRAME))
    yield Case("outer-extends-inner", "an outer boundary may start with the inner one",
               archive(nested(framing(), boundary=b"bound"), MARKED_FRAME))
    yield Case("same-boundary", "a close delimiter shared by two levels ends only the inner",
               archive(nested(framing(), boundary=BOUNDARY), MARKED_FRAME))
    yield Case("inner-unclosed", "an outer delimiter ends an unclosed inner multipart",
               archive(nested(framing(), boundary=OTHER, close=False), MARKED_FRAME))
    yield Case("part-after-outer-close", "a close delimiter right after a nested one is missed",
               message(multipart(nested(framing(), boundary=OTHER)) + multipart(MARKED_FRAME)))


def base64_body() -> Iterator[Case]:
    def with_body(body: bytes) -> bytes:
        return archive(html_part(BASE64, body))

    text = base64.b64encode(MARKED_PAGE)
    whole_page = MARKED_PAGE + b" " * (-len(MARKED_PAGE) % 3)
    yield Case("padding-restarts", "decoding starts afresh after padding inside a line",
               with_body(wrap(b64(MARKED_PAGE[:16]) + base64.b64encode(MARKED_PAGE[16:]))))
    yield Case("padding-skipped", "a stray = inside a group of four is skipped",
               with_body(wrap(text[:21] + b"=" + text[21:])))
    yield Case("junk-characters", "characters outside the alphabet are skipped",
               with_body(wrap(text[:21] + b"!*." + text[21:])))
    yield Case("odd-line-length", "groups of four run across lines",
               with_body(wrap(text, 7)))
    yield Case("one-extra-character", "one left-over character does not void the part",
               with_body(b64(whole_page) + b"A"))


def quoted_printable() -> Iterator[Case]:
    def with_text(text: bytes) -> bytes:
        return archive(html_part(QP, page(text)))

    yield Case("lower-case-hex", "lower-case hex is decoded", with_text(b"=4dARKER=2d7f3a9c"))
    yield Case("soft-break-space", "spaces may follow the = of a soft break",
               with_text(b"MARKER-= \t\r\n7f3a9c"))
    yield Case("soft-break-lf", "= and a bare LF is a soft break",
               with_text(b"MARKER-=\n7f3a9c"))
    yield Case("soft-break-cr", "= and a bare CR is a soft break",
               with_text(b"MARKER-=\r7f3a9c"))
    yield Case("double-equals", "after a bad escape, the very next = is decoded",
               with_text(b"==4DARKER-7f3a9c"))


def leading_junk() -> Iterator[Case]:
    type_first = entity([related(), *ENVELOPE], multipart(MARKED))
    yield Case("bom", "a UTF-8 BOM before Content-Type is skipped", b"\xef\xbb\xbf" + type_first)
    yield Case("junk-line", "a first line with no colon is skipped", b"sssssssss\r\n" + CLEAN)
    yield Case("blank-line", "an empty first line is skipped", CRLF + CLEAN)
    yield Case("pdf-magic", "a first line that names another format is skipped",
               b"%PDF-1.4\r\n" + CLEAN)
    yield Case("no-mail-fields", "Content-Type alone is enough to count as MIME",
               entity([related()], multipart(MARKED)))


def charset() -> Iterator[Case]:
    def labelled(name: bytes, body: bytes) -> bytes:
        header = HTML + (b"; charset=" + name if name else b"")
        return archive(entity([header, BASE64, LOCATION], b64(body)))

    utf16 = MARKED_PAGE.decode("ascii").encode("utf-16-le")
    shifted = page(MARKER[:7] + b"\x1b(J" + MARKER[7:] + b"\x1b(B")
    meta = b'<html><head><meta charset="iso-2022-jp"></head>'
    yield Case("utf-16-label", "charset=utf-16le is applied, or NULs are dropped",
               labelled(b"utf-16le", utf16))
    yield Case("utf-16-bom", "a BOM overrides charset=us-ascii, or NULs are dropped",
               labelled(b"us-ascii", b"\xff\xfe" + utf16))
    yield Case("utf-7", "charset=utf-7 is applied",
               labelled(b"utf-7", page(b"+AE0AQQBS-KER-7f3a9c")))
    yield Case("iso-2022-jp-label", "charset=iso-2022-jp is applied",
               labelled(b"iso-2022-jp", shifted))
    yield Case("iso-2022-jp-meta", "a meta charset is applied when MIME names none",
               labelled(b"", shifted.replace(b"<html>", meta)))


def resolution() -> Iterator[Case]:
    def second_is_start(first: bytes, second: bytes) -> bytes:
        body = multipart(first, b"Content-ID: <two@example.com>\r\n" + second)
        return message(body, related() + b'; start="<two@example.com>"')

    yield Case("start-honoured", "start chooses the root, or every part is read",
               second_is_start(PLAIN, MARKED_FRAME))
    yield Case("start-ignored", "the first part is the root, or every part is read",
               second_is_start(MARKED, PLAIN_FRAME))
    yield Case("location-first", "the first part with a URL wins, or every part is read",
               archive(framing(), MARKED_FRAME, PLAIN_FRAME))
    yield Case("location-last", "the last part with a URL wins, or every part is read",
               archive(framing(), PLAIN_FRAME, MARKED_FRAME))


CLASSES: dict[str, Callable[[], Iterator[Case]]] = {
    "control": control,
    "duplicate": duplicate,
    "boundary": boundary_value,
    "cte": encoding_name,
    "container": container_encoding,
    "header": header_syntax,
    "eol": line_ending,
    "nul": nul,
    "delimiter": delimiter,
    "nesting": nesting,
    "base64": base64_body,
    "qp": quoted_printable,
    "prefix": leading_junk,
    "charset": charset,
    "resolution": resolution,
}


def cases() -> dict[str, bytes]:
    return {f"{family}/{case.name}": case.data
            for family, make in CLASSES.items() for case in make()}
