"""Writes the files that the build is profiled on. The mails vary as real ones do."""

import base64
import random
import sys
from pathlib import Path

from look_alikes import NOUNS, archive, mail, message, part, sentence

CORPUS = Path(__file__).parents[2] / "corpus"


def extra_field(rng: random.Random) -> str:
    one, two = rng.choices(NOUNS, k=2)
    text = sentence(rng)[:40]
    return rng.choice([
        f"Received: from {one}.example.com ({two} [192.0.2.{rng.randrange(255)}])\r\n\tby "
        f"{two}.example.org with ESMTP id 4F{rng.randrange(999)}\r\n\tfor <{one}@example.org>;"
        " Tue, 2 Jan 2024 09:10:11 -0500 (EST)",
        f"Return-Path: <{one}@{two}.example.com>",
        f'Cc: "{two}, {one}" <{one}.{two}@example.com>,\r\n {two}@example.org ({one})',
        f"Reply-To: =?iso-8859-1?Q?Caf=E9_{one}?= <{one}@example.com>",
        f"Comments: =?utf-8?B?{base64.b64encode(text.encode()).decode()}?=",
        f"References: <{one}@example.com> <{two}@example.org>",
        f"Sender: {one} at {two}",
        f"X-Mailer: {one} 1.0",
        f"X-{one}: {text}",
    ])


def extra_part(rng: random.Random) -> bytes:
    name = rng.choice(NOUNS)
    text = f"{sentence(rng)}\nhttps://www.example.com/{name} {name}@mail.example.org\n".encode()
    kind, field, data = rng.choice([
        ("application/pdf", f'attachment;\n filename="{name}.pdf"', b"%PDF-1.4\n" + text),
        ("application/octet-stream", f"attachment; filename=a {name}", rng.randbytes(900)),
        ("text/plain", f"inline; filename*=utf-8''%C3%A9{name}.txt", text),
        ("text/plain", f'attachment; filename="=?utf-8?Q?{name}?="', text),
        ("text/plain", f"inline\nContent-ID: <{name}@example.com>", text),
    ])
    return part(kind, f"Content-Disposition: {field}\n", data)


def varied_mail(rng: random.Random) -> bytes:
    text = mail(rng)
    header = text[:text.index(b"Date:")].decode().replace("\r", "")
    if rng.random() < 0.3:
        text = text[:text.index(b"Content-Type:")] + b"\r\n" + sentence(rng).encode() * 2
    elif rng.random() < 0.1:
        attached = b"--=_boundary\r\nContent-Type: message/rfc822\r\n\r\n"
        text = message(header, "mixed", [attached + text.replace(b"=_boundary", b"=_inner")])
    elif rng.random() < 0.6:
        preamble = b"This is a multi-part message in MIME format.\r\n"
        text = message(header, "mixed",
                       [preamble, *(extra_part(rng) for _ in range(rng.randint(1, 4)))])
    text = "".join(f"{extra_field(rng)}\r\n" for _ in range(rng.randrange(12))).encode() + text
    if rng.random() < 0.3:
        text = text.replace(b"charset=utf-8", rng.choice([b'charset="iso-8859-1"',
                                                          b"charset=us-ascii"]))
    return text.replace(b"\r\n", b"\n") if rng.random() < 0.4 else text


def main() -> None:
    rng = random.Random(7)
    inputs = [(".mht", archive(rng, int(rng.lognormvariate(12, 1)))) for _ in range(30)]
    inputs += [(".eml", varied_mail(rng)) for _ in range(3000)]
    inputs += [(path.suffix, path.read_bytes()) for path in sorted(CORPUS.rglob("*"))
               if path.suffix in (".mht", ".eml")] * 40
    folder = Path(sys.argv[1])
    folder.mkdir()
    for number, (suffix, content) in enumerate(inputs):
        (folder / f"{number}{suffix}").write_bytes(content)


if __name__ == "__main__":
    main()
