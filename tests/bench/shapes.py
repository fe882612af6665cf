"""Inert inputs of any size, each shaped to make one parser or analyser work hardest."""

import base64
import gzip
import itertools
import quopri
import zipfile
from collections.abc import Callable
from typing import Any

from support import archives, compound

Shape = Callable[[int], bytes]


def repeated(unit: str, size: int) -> bytes:
    """In `unit`, § stands for the number of the copy."""
    if "§" not in unit:
        return unit.encode("latin-1") * max(1, size // len(unit))
    count = max(1, size // (len(unit) + 4 * unit.count("§")))
    return "".join(unit.replace("§", f"{number:05x}") for number in range(count)).encode("latin-1")


def flood(*pieces: str) -> Shape:
    """Every second piece is repeated, and those share the size. A newline stands for CRLF, and
    \\v for a lone LF."""
    def shape(size: int) -> bytes:
        texts = (piece.replace("\n", "\r\n").replace("\v", "\n") for piece in pieces)
        return b"".join(repeated(text, size // (len(pieces) // 2)) if index % 2
                        else text.encode("latin-1") for index, text in enumerate(texts))
    return shape


def typed(media_type: str, start: str = "") -> Callable[..., Shape]:
    head = f"MIME-Version: 1.0\nContent-Type: {media_type}\n\n{start}"
    return lambda first, *pieces: flood(head + first, *pieces)


def in_each_part(start: str, unit: str, end: str, length: int = 100_000) -> Shape:
    """For floods that a limit would cut short in a single header."""
    return mixed("", f"--b\n{start}{unit * (length // len(unit))}{end}\n\ntext\n", "--b--\n")


def nested(wrap: Callable[[bytes, int], bytes], depth: int, core: Shape, growth: int = 1) -> Shape:
    def shape(size: int) -> bytes:
        data = core(size // growth)
        for level in range(depth):
            data = wrap(data, level)
        return data
    return shape


def entity(media_type: str, body: bytes, encoding: str = "8bit") -> bytes:
    if encoding == "base64":
        body = base64.encodebytes(body).replace(b"\n", b"\r\n")
    elif encoding == "quoted-printable":
        body = quopri.encodestring(body)
    return (f"MIME-Version: 1.0\r\nContent-Type: {media_type}\r\n"
            f"Content-Transfer-Encoding: {encoding}\r\n\r\n").encode() + body


def in_multipart(data: bytes, level: int) -> bytes:
    return entity(f"multipart/related; boundary=b{level}x",
                  b"--b%dx\r\n%s\r\n--b%dx--\r\n" % (level, data, level))


def in_message(encoding: str, media_type: str = "message/rfc822") -> Callable[[bytes, int], bytes]:
    return lambda data, _: entity(media_type, data, encoding)


def in_frame(data: bytes, media_type: bytes = b"text/html") -> bytes:
    return b'<html><iframe src="data:%s;base64,%s">' % (media_type, base64.b64encode(data))


def in_everything(data: bytes, level: int) -> bytes:
    stored = archives.zip_of({"a.mht": data}, zipfile.ZIP_STORED)
    return in_multipart(entity("text/html", in_frame(stored, b"application/zip")), level)


def many(make: Callable[[range], Any], item_size: int) -> Shape:
    return lambda size: bytes(make(range(max(1, size // item_size))))


def zipped(file: Shape) -> Shape:
    """A test's compound file holds at most 7 MB, so a large input is several."""
    return lambda size: bytes(archives.zip_of(
        {f"{number}.doc": file(min(size, 5_000_000)) for number in range(-(-size // 5_000_000))},
        zipfile.ZIP_STORED))


def macro(*pieces: str) -> Shape:
    return zipped(lambda size: bytes(compound.compound(
        compound.vba_project({"A": flood(*pieces)(size * 8 // 9).decode().replace("\r", "")}))))


def rtf(*pieces: str) -> Shape:
    """As the body of an Outlook message."""
    text = flood("{\\rtf1\\ansi\\fromhtml1 " + pieces[0], *pieces[1:])
    return lambda size: bytes(archives.tnef(rtf=text(size)))


def anagrams(size: int) -> bytes:
    """Keys that collide under any hash that sums its bytes, and under h * 33 + c."""
    keys = itertools.islice(itertools.product(("ar", "c0"), repeat=20), size // 70)
    return entity("text/html", "".join(f"<img src=//a.invalid/{''.join(key)}>\r\n"
                                       for key in keys).encode())


mixed = typed("multipart/mixed; boundary=b")
related = typed("multipart/related; boundary=b")
# A repeated boundary makes the structure disputed, so that the salvage reading goes everywhere.
disputed = typed("multipart/mixed; boundary=b; boundary=c")
text = typed("text/plain")
html = typed("text/html")
css = typed("text/css")
svg = typed("image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg">')
xml = typed("application/xml", '<?xml version="1.0"?>')
script = typed("text/javascript")
vbscript = typed("text/vbscript")
word = typed("text/html", '<html xmlns:w="urn:schemas-microsoft-com:office:word">')
prose = html("", "<p>Some words, and <a href=a.html>a link</a>.</p>\n")
packed_script = nested(lambda data, _: b"eval(atob('%s'))" % base64.b64encode(data), 8,
                       flood("", "eval('a');"), 10)
ROOT = "--b\nContent-Type: text/html\n\n"
LONG = "a" * 20_000
BASE64 = "Content-Transfer-Encoding: base64\n"

MIME: dict[str, Shape] = {
    "tiny parts": mixed("", "--b\n\nx\n"),
    "tiny parts in many messages": mixed(
        "", "--b\nContent-Type: message/rfc822\n\nContent-Type: multipart/mixed; boundary=c\n\n"
        + "--c\nContent-Transfer-Encoding:8bit\n\n" * 900 + "--c--\n"),
    "endless fold": flood("Subject: a", "\n b", "\n\ntext"),
    "folds in each part": in_each_part("Content-Type: text/plain", "\n ", ""),
    "many fields": flood("Subject: a\n", "X-§: b\n", "\ntext"),
    "fields in each part": in_each_part("", "a:\v", "b:", 3000),
    "repeated fields in each part": in_each_part("", "Content-Type:a/b\n", "b:", 17_000),
    "many parameters": in_each_part("Content-Type: text/plain", ";a=b", "", 1000),
    "parameter sections": in_each_part(
        "Content-Type: a/b" + "".join(f";name*{250 - n}*=%41" for n in range(250)), " ", "", 1),
    "nested comments": in_each_part("Content-Type: text/plain", "(", ""),
    "encoded words": in_each_part("Subject:", " =?utf-8?q?a?= =?koi8-r?b?YQ==?=", ""),
    "unclosed encoded words": in_each_part("Content-Description: ", "=?a?q?", ""),
    "addresses": mixed("", "--b\nContent-Type: message/rfc822\n\nFrom: "
                       + "".join(f"{n}§@a.invalid," for n in range(50)) + "\n\n"),
    "near-miss delimiters": mixed("--b\n\n", "--B\n --b\n--bb\n", "--b--\n"),
    "long boundary": typed(f"multipart/mixed; boundary={'-' * 20_000}b")(
        f"--{'-' * 20_000}b\nContent-Transfer-Encoding: binary\n\n", "-"),
    "dashes after a long type": flood(f"Content-Type: multipart/mixed; a={LONG}\n", "--:\n"),
    "lone CRs": mixed("--b\n\n", "\r--b\rContent-Type: a/b\r\r"),
    "dash lines after many fields": flood("X: 1\n" * 1000 + "Content-Type: a/b\n", "--:\n", "\nx"),
    "stray header lines": flood("Subject: a\n", "b\n", "\ntext"),
    "mbox separators": typed("application/mbox")(
        "", "From a@example.com Mon Jan  1 00:00:00 2024\nTo: b\n\nx\n\n"),
    "mbox near misses": flood("From a@example.com Mon Jan  1 00:00:00 2024\nTo: b\n", "\nFrom "),
    "bad base64": flood(BASE64 + "\n", "QQ==*"),
    "bad quoted-printable": flood("Content-Transfer-Encoding: quoted-printable\n\n", "= \t=x"),
    "quoted-printable that is calm by turns": flood(
        "Content-Transfer-Encoding: quoted-printable\n\n", ("a" * 70 + "=\n") * 6 + "=41=0D"),
    "deep multiparts": nested(in_multipart, 30, prose),
    "dashes in deep multiparts": nested(in_multipart, 30, text("", "--b\n")),
    "deep messages": nested(in_message("8bit"), 30, prose),
    "deep mislabelled messages": nested(in_message("8bit", "text/html"), 15, prose),
    "deep messages named as pages": nested(in_message("8bit", "message/rfc822; name=a.html"), 30,
                                           prose),
    "deep quoted-printable": nested(in_message("quoted-printable"), 30, prose, 9),
    "deep base64": nested(in_message("base64"), 8, prose, 12),
    "deep mixture": nested(in_everything, 5, prose, 4),
    "deep data: URLs": nested(lambda data, _: in_frame(data), 8, prose, 10),
    "endless nesting": flood("", "Content-Type: multipart/mixed; boundary=§\n\n--§\n"),
}

READINGS: dict[str, Shape] = {
    "repeated encoding fields": mixed(
        "--b\n" + (BASE64 + "Content-Transfer-Encoding: quoted-printable\nx\n") * 300 + "\n",
        "QUJD=41§\n"),
    "uuencode headers without bodies": disputed(
        "", "Content-Transfer-Encoding: uue\n--b\nM" + "A" * 60 + "\n--b\n"),
    "stray lines in uuencode": disputed("Content-Transfer-Encoding: uue\n\n", "begin\n§\n"),
    "names in a comment": in_each_part("Content-Type: a/b (", '; name=a.b,§.c; name*1="', ""),
    "Content- headers": disputed("", "Content-Type: a/b\n\n§\n"),
    "encoded Content- headers": disputed("", BASE64 + "\n§\n"),
    "Content- headers of many types": disputed("", "Content-Type: text/§\n\n<p>\n"),
    "Content- headers in a body": text("", "Content-Transfer-Encoding: quoted-printable\n\n=41\n"),
    "Content- headers after dashes": disputed("", "--§\n" + BASE64 + "\nQUJD\n--\n"),
    "one endless Content- header": disputed("", "Content-Type: text/§; charset=§; name=§\n"),
    "embedded header search": flood("\0", "content-type:multipart/a\n\n--\n"),
    "embedded header on one line": flood("\0", " content-type"),
    "embedded header after folds": flood("\0\na:\n", " \n", "", "--\nContent-Type: a\n"),
    "Chromium's binary search": related("--b\nContent-Transfer-Encoding: binary\n\n", "--"),
    "charset views": typed("text/html; charset=utf-7; charset=utf-16; charset=shift_jis")(
        "<meta charset=koi8-r>", "<p>\xe9+AGE-\x1b(B"),
    "NUL view": html("", "<\0p\0\0>\xe9"),
    "joined lines": related("--b\nContent-Type: text/html\nContent-Transfer-Encoding: 8bit\n\n",
                            "<\np\n>\n", "--b--\n"),
}

REFERENCES: dict[str, Shape] = {
    "equal references": related(ROOT, "<img src=a>", "\n--b--\n"),
    "distinct references": related(ROOT, "<img src=§>", "\n--b--\n"),
    "distinct hosts": html("", "<a href=//§.invalid>"),
    "addresses in text": text("", "a@§.invalid "),
    "URLs in text": text("", "http://§.invalid "),
    "colliding keys": anagrams,
    "long base, many references": html(f"<base href=http://a.invalid/{LONG}/>", "<img src=§>"),
    "long base, equal references": html(f"<base href=http://a.invalid/{LONG}/>", "<img src=a>"),
    "long base, equal listings": flood(
        "Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n"
        f"<base href=http://a.invalid/{LONG}/><a href=a>", "<p longdesc=a>"),
    "long location, many forms": flood(
        f"Content-Location: http://{LONG}/\nContent-Type: text/html\n\n",
        "<form action=//a.invalid><input type=password></form>"),
    "long host, many parts": flood(
        f"Content-Location: http://{LONG * 10}/\nContent-Type: multipart/related; boundary=b\n\n",
        ROOT + f"<img src=//a.invalid>{'x' * 1000}\n"),
    "long base, many parts": flood(
        f"Content-Location: http://a.invalid/{LONG}/\nContent-Type: multipart/related; boundary=b"
        "\n\n", f"--b\nContent-Location: §\n\n{'x' * 1000}\n"),
    "duplicate locations": related(
        ROOT, "<img src=a>", "\n", f"--b\nContent-Location: a\nContent-ID: <a>\n\n§{'x' * 1000}\n"),
    "references in many parts": related("", ROOT + "".join(f"<a href={n}>" for n in range(99))
                                        + "\n"),
    "dot segments": html("<img src=http://a.invalid/", "a/", "", "../", ">"),
    "many labels": html("<a href=http://", "xn--a.", "invalid>"),
    "combining marks in a host": html("<a href=http://a", "&#x301;&#x316;", ".invalid>"),
    "redirectors": html("<a href=", "https://www.google.com/url?q=", ">"),
    "near URLs in text": text("", "a.b@c:/\\\\www."),
    "data: URLs": html("", "<img src=data:,§>"),
    "srcset": html('<img srcset="', "§ 1x,", '">'),
}

MARKUP: dict[str, Shape] = {
    "unclosed tags": html("", "<a "),
    "unclosed elements": html("", "<div hidden><b><svg>"),
    "stray end tags": html("", "<div>", "", "</x§>"),
    "stray end tags in SVG": html("", "</b></div><svg>"),
    "misnested form": html("<form action=//a.invalid></form><input type=password>", "<b>", "",
                           "</i><div>"),
    "controls beside a form": html("<form action=//a.invalid></form><input type=password>",
                                   "<input>"),
    "unclosed comments": html("", "<!--"),
    "conditional comments": html("", "<!--[if IE]><p>", "<![endif]-->"),
    "unclosed raw text": html("", "<noscript><style><title>"),
    "doubtful raw text": html("<svg></b>", "<script><style><![CDATA[<xmp>"),
    "script escapes": html("<script>", "<!--<script></script"),
    "distinct attributes": html("<p", " a§=b", ">"),
    "event handlers": html("<p", " onclick=a(§)", ">"),
    "character references": html("", "&notin&#x0&aaaa"),
    "forms": html("", "<form action=//§.invalid><input type=password>"),
    "long form action": html(f"<form action=//a.invalid/{LONG}>", "<input type=password><button>"),
    "unclosed links": html("", "<a href=//a.invalid>www.b.invalid"),
    "srcdoc": html("", "<iframe srcdoc='<p>§'></iframe>"),
    "object parameters": html(f"<object classid={LONG}>", "<param name=url value=§>"),
    "Word fields": word("", "<span style='mso-element:field-begin'></span>DDE §"),
    "many findings": mixed("", ROOT + "<script src=//§.invalid></script><iframe src=file://§/a>"
                           "<object classid=§><form><input type=password>" + " " * 900 + "\n"),
    "CSS URLs": css("", "a{b:url(§)}"),
    "CSS unclosed": css("", "{(url(/*\\"),
    "CSS expressions": css("a{b:", "expression("),
    "CSS imports": css("", "@import '§';"),
    "XML depth": svg("", "<g>"),
    "XML attributes": svg("<g", ' a§=""', "/></svg>"),
    "XML namespaces": svg("<g", ' xmlns:a§="b"', ">", "<z:g/>"),
    "XML names": svg("", "<a§/>", "</svg>"),
    "entity declarations": xml("<!DOCTYPE a [", '<!ENTITY a§ "&b§;">', "]><a>", "&a§;", "</a>"),
    "entity expansion": xml(f'<!DOCTYPE a [<!ENTITY a "<b>{LONG}</b>">]><a>', "&a;", "</a>"),
    "default attributes": xml("<!DOCTYPE a [<!ATTLIST b" + repeated(' a§ CDATA ""', 8000).decode()
                              + ">]><a>", "<b/>"),
    "entities in a script": xml(f'<!DOCTYPE a [<!ENTITY a "{"a;" * 40}">]><script>', "&a;"),
    "attribute defaults": xml("<!DOCTYPE a [", '<!ATTLIST a b§ CDATA "c">', "]><a>", "<a/>"),
    "unclosed XML": xml("", "<![CDATA[<?a <!DOCTYPE "),
}

SCRIPTS: dict[str, Shape] = {
    "literal chain": script("eval(", "'a'+", "'')"),
    "growing variable": script("a='';", "a+='bc';", "eval(a)"),
    "doubling variable": script("a='bc';", "a=a+a;eval(a);"),
    "large variable, many uses": script("a='", "QUJD", "';", "eval(atob(a));"),
    "many variables": script("", "var a§='b';eval(a§);"),
    "method chain": script("eval('", "ab", "'", ".split('').reverse().join('')", ")"),
    "replacements": script("eval('", "a", "'.replace('", "a", "b','c'))"),
    "character codes": script("eval(String.fromCharCode(", "97,", "97))"),
    "nested calls": script("", "eval(atob(["),
    "nested unwrapping": lambda size: entity("text/javascript", packed_script(size)),
    "many doubling scripts": html("", f"<script>a='bc';{'a=a+a;' * 16}eval(a)</script>"),
    "written markup": script("", "document.write('<p id=§>');"),
    "encoded literals": script("", f"a='{'PGh0bWw+' * 30}§AAA';"),
    "regex or division": script("eval(a);", ")/[a=/["),
    "unclosed regex classes": script("eval(a);eval(", "[a}/'"),
    "lists in unclosed strings": script("eval(a);", "[\n'", "", "//"),
    "calls in a doubtful comment": script("eval(a);a<!--", "atob("),
    "nested templates": script("eval(a);", "`${"),
    "lists of short templates": script("eval(a);", "[`"),
    "comments among numbers": script("a=[", "300,/**/1//\n,"),
    "comments among literals": script("eval(a);", "a/**/=[/**/'a'/**/+/**/b];"),
    "VBScript chain": vbscript("Execute ", 'Chr(97)&"b"&', '""'),
}

CONTAINERS: dict[str, Shape] = {
    "ZIP members": many(lambda each: archives.zip_of({f"{n}.exe": b"a" for n in each},
                                                     zipfile.ZIP_STORED), 100),
    "ZIP long names": many(lambda each: archives.zip_of({f"{n}{'a. ' * 9000}": b"a" for n in each}),
                           54_000),
    "ZIP signatures": flood("GIF89a", "PK\3\4PK\1\2PK\5\6"),
    "archive signatures": flood("\1\2", "7z\xbc\xaf\x27\x1cMSCFRar!\x1a\7\0"),
    "overlapping ZIP headers": flood("", "PK\3\4--b\r\nbegin 644 a\n"),
    "gzip members": many(lambda each: gzip.compress(b"a") * len(each), 21),
    "compound streams": zipped(many(lambda each: compound.compound({f"{n}": b"a" for n in each}),
                                    200)),
    "Outlook attachments": zipped(many(lambda each: compound.compound(
        compound.outlook_message("", [("a", b"b") for _ in each])), 520)),
    "VBA modules": zipped(many(lambda each: compound.compound(
        compound.vba_project({f"A{n}": "Sub AutoOpen()" for n in each})), 330)),
    "VBA chain": macro("Sub AutoOpen()\nShell ", 'Chr(97) & "b" & _\n', '""'),
    "VBA calls": macro("", 'Sub A§()\nCreateObject("§").Run a\nEnd Sub\n'),
    "RTF groups": rtf("", "{\\*\\htmltag <p>"),
    "RTF escapes": rtf("", "\\'e9\\u233?\\ansicpg932 ", "}"),
    "RTF objects": rtf("", "{\\object{\\*\\objdata 0105000002000000}}", "}"),
    "TNEF attachments": many(lambda each: archives.tnef([("a", b"b")] * len(each)), 70),
    "uuencoded files": text("", "begin 644 a\n#86)C\n"),
}

SHAPES = MIME | READINGS | REFERENCES | MARKUP | SCRIPTS | CONTAINERS
