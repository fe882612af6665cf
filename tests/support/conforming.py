"""Makes archives that conform to the RFCs, from a seed, with as much legal variety as it can."""

import base64
import datetime
import email.utils
import hashlib
import random
import string
from dataclasses import dataclass, field
from urllib.parse import quote

ENCODINGS = ["7bit", "8bit", "binary", "quoted-printable", "base64"]
CHARSETS = {"us-ascii": "plain", "utf-8": "naïve ☃", "iso-8859-1": "café", "koi8-r": "ёжик",
            "shift_jis": "日本語", "iso-2022-jp": "日本語"}
ADDRESSES = ["ann@example.com", "Ann Lee <ann@example.com>", '"Lee, A." <"a l"@[192.0.2.1]>',
             "ann@example.com (Ann (A) Lee)", "=?utf-8?Q?Zo=C3=AB?= <zoe@example.com>"]


@dataclass(eq=False)
class Entity:
    type: str
    params: list = field(default_factory=list)
    fields: list = field(default_factory=list)  # (name, raw value), apart from Content-Type
    encoding: str = "7bit"
    content: bytes = b""  # of a leaf, decoded
    raw: bytes = b""
    children: list = field(default_factory=list)
    boundary: str = ""
    closed: bool = True
    url: str = ""  # by which others refer to it
    targets: list = field(default_factory=list)

    def walk(self, path="1"):
        yield path, self
        for number, child in enumerate(self.children, 1):
            yield from child.walk(f"{path}.{number}")


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serial = 0

    def chance(self, share=0.3):
        return self.random.random() < share

    def name(self):
        self.serial += 1
        return f"n{self.serial}x{self.random.getrandbits(24):x}"

    def cased(self, text):
        return self.random.choice([str, str, str.upper, str.lower, str.swapcase])(text)

    def gap(self):
        return self.random.choice(["", "", " ", "\t", "\r\n ", " (a note) ", "(a (b\\)) c)\r\n\t"])

    def param(self, name, value):
        if len(value) > 3 and self.chance(0.15):
            cut = self.random.randrange(1, len(value))
            sections = [f"{name}*0*=''{quote(value[:cut], safe='')}", f'{name}*1="{value[cut:]}"']
            return ";\r\n ".join(self.random.sample(sections, 2))
        bare = all(c.isalnum() or c in "-_." for c in value) and self.chance(0.5)
        return f"{self.cased(name)}{self.gap()}={self.gap()}" + (value if bare else f'"{value}"')

    def quoted_printable(self, content, is_text):
        lines = []
        for line in content.split(b"\r\n") if is_text else [content]:
            lines.append("")
            for at, octet in enumerate(line, 1):
                literal = 32 <= octet < 127 and octet not in b"=-" and not self.chance(0.02)
                trailing_space = octet == 32 and at == len(line)
                piece = chr(octet) if literal and not trailing_space else f"={octet:02X}"
                if len(lines[-1] + piece) > 75 or self.chance(0.01):
                    lines[-1:] = [lines[-1] + "=", ""]
                lines[-1] += piece
        return "\r\n".join(lines).encode()

    def encode(self, leaf):
        is_text = leaf.type.startswith("text/")
        allowed = ENCODINGS[2:] if not is_text else ENCODINGS[0 if leaf.content.isascii() else 1:]
        leaf.encoding, leaf.raw = self.random.choice(allowed), leaf.content
        if leaf.encoding == "quoted-printable":
            leaf.raw = self.quoted_printable(leaf.content, is_text)
        elif leaf.encoding == "base64":
            text, width = base64.b64encode(leaf.content), self.random.randint(1, 76)
            leaf.raw = b"\r\n".join(text[at:at + width] for at in range(0, len(text), width))
        if self.chance(0.2):
            digest = base64.b64encode(hashlib.md5(leaf.content).digest())
            leaf.fields.append(("Content-MD5", digest.decode()))
        return leaf

    def text(self, subtype, lines):
        charset = self.random.choice(list(CHARSETS))
        content = "\r\n".join([*lines, f"/* {CHARSETS[charset]} */", ""]).encode(charset)
        return self.encode(Entity(f"text/{subtype}", [("charset", self.cased(charset))],
                                  content=content))

    def image(self):
        content = b"GIF89a" + self.random.randbytes(self.random.randrange(300))
        return self.encode(Entity("image/gif", content=content))

    def give_id(self, entity):
        key = f"{self.name()}{self.random.choice(['', '/x', '%y', '.z'])}@example.com"
        entity.fields.append(("Content-ID", f"{self.gap()}<{key}>{self.gap()}"))
        entity.url = self.cased("cid:") + quote(key, safe="@")
        return f"<{key}>"

    def give_location(self, entity):
        name = self.name() + self.random.choice(["", ".gif", "_(1)a", "?q=%2e", " b"])
        value = entity.url = f"http://example.com/d/{name}"
        if self.chance():
            entity.url = self.random.choice(["", "./", "/d/", "../d/"]) + name
        if self.chance():
            value = name
        if " " in value:
            value = f"=?us-ascii?B?{base64.b64encode(value.encode()).decode()}?="
        if self.chance():
            cut = self.random.randrange(1, len(value))
            value = f"{value[:cut]}\r\n {value[cut:]}"
        if self.chance():
            value = f"(saved copy) {value} (v2)"
        entity.fields.append(("Content-Location", value))

    def labelled(self, entity):
        self.random.choice([self.give_id, self.give_location])(entity)
        return entity

    def multipart(self, subtype, children):
        alphabet = string.ascii_letters + string.digits + "'()+_,-./:=? "
        filler = "".join(self.random.choices(alphabet, k=self.random.randrange(45)))
        widest = max((child.encoding for child in children if child.encoding in ENCODINGS[:3]),
                     key=ENCODINGS.index, default="7bit")
        boundary = f"{filler}={self.name()}"
        return Entity(f"multipart/{subtype}", [("boundary", boundary)], encoding=widest,
                      children=children, boundary=boundary)

    def resources(self, depth, outer):
        members = [self.labelled(self.image()) for _ in range(self.random.randint(2, 4))]
        if self.chance():
            sheet = self.text("css", [f'p {{ background: url("{members[0].url}") }}'])
            sheet.targets = [members[0]]
            members.append(self.labelled(sheet))
        if depth < 3 and self.chance():
            nested = self.related(depth + 1, outer + members)
            self.give_id(nested)
            members.append(nested)
        return members

    def related(self, depth=0, outer=()):
        members = self.resources(depth, list(outer))
        targets = members + self.random.sample(outer, min(len(outer), 1))
        start = self.text("html", [f'<img src="{target.url}#f">' for target in targets])
        start.targets = targets
        if self.chance():
            start = self.multipart("alternative", [self.text("plain", ["Hello"]), start])
        if self.chance():
            members[:2] = [self.multipart(self.random.choice(["mixed", "x-other"]), members[:2])]
        position = self.random.randrange(len(members)) if self.chance() else 0
        related = self.multipart("related", members[:position] + [start] + members[position:])
        related.params.append(("type", self.cased(start.type)))
        if position:
            related.params.append(("start", self.give_id(start)))
        return related

    def message(self, entity):
        zone = datetime.timezone(datetime.timedelta(minutes=self.random.randrange(-720, 720)))
        moment = datetime.datetime.fromtimestamp(self.random.getrandbits(32), zone)
        entity.fields += [("MIME-Version", f"1{self.gap()}.0{self.gap()}"),
                          ("Date", email.utils.format_datetime(moment) + self.gap()),
                          ("From", self.random.choice(ADDRESSES)),
                          ("To", f"Team: {self.random.choice(ADDRESSES[:4])};,\r\n b@example.com"),
                          ("Message-ID", f"{self.gap()}<{self.name()}@example.com>")]
        return entity

    def archive(self, depth=0):
        top = self.related()
        if depth < 2 and self.chance(0.2):
            inner = self.archive(depth + 1)
            attached = Entity("message/rfc822", encoding=inner.encoding, children=[inner])
            top = self.multipart("mixed", [top, attached])
        top.fields.append(("Content-Location", "http://example.com/d/all.mht"))
        return self.message(top)

    def header(self, entity):
        top_level, subtype = map(self.cased, entity.type.split("/"))
        params = "".join(f"{self.gap()};\r\n {self.param(*param)}"
                         for param in self.random.sample(entity.params, len(entity.params)))
        fields = [("Content-Type", f"{top_level}{self.gap()}/{self.gap()}{subtype}{params}"),
                  *entity.fields]
        if entity.encoding != "7bit" or self.chance():
            fields.append(("Content-Transfer-Encoding", self.gap() + self.cased(entity.encoding)))
        self.random.shuffle(fields)
        # A fold must be followed by more than white space.
        lines = [f"{self.cased(name)}:{self.random.choice(['', ' '])}{value}".rstrip()
                 for name, value in fields]
        return "".join(line + "\r\n" for line in lines).encode("latin-1")

    def serialise(self, entity):
        body = entity.raw
        if entity.boundary:
            dashes = b"--" + entity.boundary.encode()
            body = self.random.choice([b"", b"\r\n", b"A preamble.\r\n"])
            for child in entity.children:
                padding = self.random.choice([b"", b"", b" \t"])
                body += dashes + padding + b"\r\n" + self.serialise(child) + b"\r\n"
            if entity.closed:
                body += dashes + b"--" + self.random.choice([b"", b"\r\n", b"\r\nAn epilogue.\r\n"])
        elif entity.children:
            body = self.serialise(entity.children[0])
        return self.header(entity) + b"\r\n" + body


def archive(seed):
    generator = Generator(seed)
    return generator.serialise(generator.archive())
