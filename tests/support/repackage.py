"""Other packagings of a rule's `hit`, in each of which a reader would show the same thing.

A way gives the name and bytes of an input, or None where it does not apply.
"""

import base64
import mimetypes
import re
from html.parser import HTMLParser
from urllib.parse import quote

from support.archives import mail, zip_of
from support.packs import as_list

BOUNDARY = b"=_repackaged"
MAIL_FIELDS = ["From: sender@example.org", "To: user@example.com",
               "Date: Mon, 1 Jan 2024 00:00:00 +0000"]
DOCUMENT_TYPES = ("text/html", "image/svg+xml", "application/xhtml+xml", "application/xml",
                  "text/xml")
ATTRIBUTE = re.compile(r"""([^\s=/<>"']+)(?:(\s*=\s*)("[^"]*"|'[^']*'|[^\s>]*))?""")


def as_base64(content):
    return "base64", base64.encodebytes(content).replace(b"\n", b"\r\n")


def content_of(case):
    if "base64" in case:
        return base64.b64decode(case["base64"])
    return case["body"].encode(case.get("charset", "utf-8"))


def entity(case, encode, spell):
    media_type = case.get("type", "application/octet-stream")
    if "charset" in case or ("body" in case and re.fullmatch("text/[^;]*", media_type)):
        media_type += "; charset=" + case.get("charset", "utf-8")
    encoding, body = encode(content_of(case))
    fields = [spell(f"Content-Type: {media_type.partition(';')[0]}")
              + "".join(media_type.partition(";")[1:]),
              spell(f"Content-Transfer-Encoding: {encoding}")]
    if "location" in case:
        fields.append(spell("Content-Location: ") + case["location"])
    if "content_id" in case:
        fields.append(spell("Content-ID: ") + f"<{case['content_id']}>")
    if "filename" in case:
        fields.append(spell("Content-Disposition: attachment; filename*=UTF-8''")
                      + quote(case["filename"], safe=""))
    return "\r\n".join([*fields, "", ""]).encode() + body


class Specimen:
    """One test of a rule, laid out as `mhtscan rules test` lays it out."""

    def __init__(self, rule, number, case):
        self.rule, self.number, self.case = rule, number, case
        self.input_name = case.get("input_name", "input")
        self.profile = case.get("profile", "auto")
        self.is_raw = "raw" in case or "raw_base64" in case
        self.type = case.get("type", "")
        self.text = None if "charset" in case else case.get("body")

    def __repr__(self):
        return f"{self.rule} hit {self.number + 1}"

    def whole(self, encode=as_base64, spell=str, **changes):
        case = {**self.case, **changes}
        if self.is_raw:
            return case["raw"].encode() if "raw" in case else base64.b64decode(case["raw_base64"])
        parts = [entity(each, encode, spell) for each in [case, *as_list(case.get("parts"))]]
        layout = f'related; type="{case.get("type", "application/octet-stream").split(";")[0]}"'
        if "filename" in case:
            layout = "mixed"
            parts.insert(0, b"Content-Type: text/plain\r\n\r\nSee the attachment.")
        fields = [*(MAIL_FIELDS if self.profile == "mail" else []), *as_list(case.get("headers")),
                  spell("MIME-Version: 1.0"),
                  spell(f"Content-Type: multipart/{layout}; boundary=") + f'"{BOUNDARY.decode()}"']
        body = b"".join(b"--%s\r\n%s\r\n" % (BOUNDARY, part) for part in parts)
        return "\r\n".join([*fields, "", ""]).encode() + body + b"--%s--\r\n" % BOUNDARY

    def changed(self, **changes):
        return None if self.is_raw else (self.input_name, self.whole(**changes))

    def name(self):
        return self.case.get("input_name", "saved.mht")


def with_tags(page, change):
    """The page with `change` applied to each start tag that Python's HTML parser finds."""
    line_starts = [0] + [match.end() for match in re.finditer("\n", page)]
    tags = []

    class Finder(HTMLParser):
        def handle_starttag(self, *_):
            line, column = self.getpos()
            tags.append((line_starts[line - 1] + column, self.get_starttag_text()))

    Finder().feed(page)
    for start, tag in reversed(tags):
        page = page[:start] + ATTRIBUTE.sub(change, tag) + page[start + len(tag):]
    return page


def unencoded(specimen, _):
    return specimen.changed(encode=lambda content: ("binary", content))


def soft_breaks(specimen, chance):
    def encode(content):
        pieces = (b"%c" % byte if 33 <= byte < 127 and byte != 61 and chance.random() < 0.9
                  else b"=%02X" % byte for byte in content)
        return "quoted-printable", b"".join(
            piece + b"=\r\n" * (at % 20 == 0 or chance.random() < 0.2)
            for at, piece in enumerate(pieces))

    return specimen.changed(encode=encode)


def can_change_charset(specimen):
    """It is text, and nothing in it or about it is a statement on its charset. Macro source
    only ever comes from unpacking, in UTF-8."""
    return (specimen.text and specimen.type != "text/x-vba"
            and re.fullmatch(r"text/[^;]*|.*[/+]xml|.*script", specimen.type)
            and not re.search(r"charset\s*=|<\?xml[^>]*encoding|\ufeff|\0", specimen.text))


def utf_16(specimen, chance):
    if can_change_charset(specimen):
        return specimen.changed(body="\ufeff" + specimen.text,
                                charset=chance.choice(["utf-16le", "utf-16be"]))


def legacy_charset(specimen, chance):
    if can_change_charset(specimen):
        charsets = ["gb18030"] + ["windows-1252", "koi8-r", "euc-kr"] * specimen.text.isascii()
        return specimen.changed(charset=chance.choice(charsets))


def letter_case(specimen, chance):
    def spell(text):
        return "".join(chance.choice([letter.upper(), letter.swapcase()]) for letter in text)

    if specimen.type != "text/html" or not specimen.text or "<xml" in specimen.text:
        return specimen.changed(spell=spell)
    body = with_tags(specimen.text, lambda match: spell(match[1]) + match[0][len(match[1]):])
    return specimen.changed(spell=spell, body=body)


def character_references(specimen, chance):
    def refer(match):
        escape = len(match[0]) == 1 and chance.random() < 0.4
        return chance.choice(["&#%d;", "&#x%x;"]) % ord(match[0]) if escape else match[0]

    def change(match):
        return match[1] + (match[2] or "") + re.sub(r"&#?\w+;?|[a-z:.]", refer, match[3] or "")

    # Inside noscript, what looks like an attribute's value can be markup.
    if specimen.type in DOCUMENT_TYPES and specimen.text and "<noscript" not in specimen.text:
        body = with_tags(specimen.text, change)
        return specimen.changed(body=body) if body != specimen.text else None


def data_url(specimen, chance):
    """Only for a document that owes nothing to its labels or its neighbours."""
    if specimen.type not in DOCUMENT_TYPES or not specimen.text or (
            {"filename", "location", "parts", "input_name", "headers"} & set(specimen.case)):
        return None
    payload = chance.choice([";base64," + base64.b64encode(specimen.text.encode()).decode(),
                             "," + quote(specimen.text)])
    return specimen.changed(type="text/html",
                            body=f'<iframe src="data:{specimen.type};charset=utf-8{payload}">')


def attached_to_mail(specimen, _):
    data = mail(specimen.whole(), specimen.name())
    return "input", data.replace(b"To: b@example.com", b"To: user@example.com")


def zipped(specimen, _):
    return "input.zip", zip_of({specimen.name(): specimen.whole()})


def part_zipped(specimen, _):
    """The part alone, in an attached ZIP, where its name has to stand for its type."""
    extension = mimetypes.guess_extension(specimen.type) if specimen.type else ".bin"
    name = specimen.case.get("filename", f"file{extension}")
    agrees = specimen.type in ("", "application/octet-stream", mimetypes.guess_type(name)[0])
    if specimen.is_raw or not agrees or (
            {"location", "parts", "input_name", "charset", "headers"} & set(specimen.case)):
        return None
    content = base64.b64encode(zip_of({name: content_of(specimen.case)}))
    return specimen.changed(type="application/zip", filename="files.zip", base64=content)


WAYS = [unencoded, soft_breaks, utf_16, legacy_charset, letter_case, character_references,
        data_url, attached_to_mail, zipped, part_zipped]
