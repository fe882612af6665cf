"""Seeded archives and mails that look like ordinary ones."""

import base64
import quopri
import random
import zlib

NOUNS = ("archive browser content delivery example folder gateway header image journal kernel "
         "letter message network office page question reader server table update value").split()
WORDS = NOUNS + "the of and to in is for with that on as by café naïve".split()


def sentence(rng: random.Random) -> str:
    return " ".join(rng.choices(WORDS, k=rng.randint(4, 30))).capitalize() + "."


def page(rng: random.Random, size: int, images: int) -> bytes:
    blocks = ['<!DOCTYPE html><html><head><meta charset="utf-8"><title>Example</title>\n']
    if images:
        blocks += ['<link rel="stylesheet" href="site.css"><script src="site.js"></script>']
    blocks += [f'<img src="images/{number}.png" alt="{rng.choice(WORDS)}">\n'
               for number in range(images)]
    length = 0
    while length < size:
        one, two = rng.choices(NOUNS, k=2)
        blocks.append(f'<div class="{one} {two}-{rng.randrange(99)}" style="margin: 0 4px">\n'
                      f'<p>{sentence(rng)} <a href="https://{one}.example.com/{two}/'
                      f'{rng.randrange(20)}">{two}</a> <span>{sentence(rng)}</span></p></div>\n')
        length += len(blocks[-1])
    return "".join([*blocks, "</html>\n"]).encode()


def style_sheet(rng: random.Random, size: int) -> bytes:
    return "".join(f".{rng.choice(NOUNS)}-{number} > a:hover {{ color: #{number % 4096:03x}; "
                   f'font-family: "Open Sans", sans-serif; margin: 0 {number % 40}px; }}\n'
                   for number in range(size // 95)).encode()


def script(rng: random.Random, size: int) -> bytes:
    return "".join(f"function {rng.choice(NOUNS)}{number}(a,b){{var c=a.getAttribute("
                   f'"data-{rng.choice(NOUNS)}");return /^\\d+$/.test(c)?b/2:c.split(",")}}'
                   + "\n" * (number % 9 == 0) for number in range(size // 105)).encode()


def image(rng: random.Random, size: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", bytes(13)) + chunk(b"IDAT", rng.randbytes(size))
            + chunk(b"IEND", b""))


def part(kind: str, field: str, data: bytes) -> bytes:
    text = kind.startswith("text/")
    body = quopri.encodestring(data) if text else base64.encodebytes(data)
    head = (f"--=_boundary\nContent-Type: {kind}{'; charset=utf-8' * text}\n{field}"
            f"Content-Transfer-Encoding: {'quoted-printable' if text else 'base64'}\n\n")
    return (head.encode() + body + b"\n").replace(b"\n", b"\r\n")


def message(fields: str, subtype: str, parts: list[bytes]) -> bytes:
    head = (f"{fields}Date: Mon, 1 Jan 2024 00:00:00 +0000\nMIME-Version: 1.0\n"
            f'Content-Type: multipart/{subtype}; boundary="=_boundary"\n\n')
    return head.replace("\n", "\r\n").encode() + b"".join(parts) + b"--=_boundary--\r\n"


def archive(rng: random.Random, size: int, copies: int = 1) -> bytes:
    """About a fifth each of HTML, CSS and script, and the rest images, like real archives."""
    images = max(1, size // 60_000)
    resources = [("text/html", "index.html", page(rng, size // 5, images)),
                 ("text/css", "site.css", style_sheet(rng, size // 5)),
                 ("text/javascript", "site.js", script(rng, size // 5))]
    resources += [("image/png", f"images/{number}.png", image(rng, size * 3 // 10 // images))
                  for number in range(images)]
    parts = [part(kind, f"Content-Location: https://example.com/0/{name}\n", data)
             for kind, name, data in resources]
    return message("From: <Saved by the benchmark>\nSubject: Example\n",
                   'related; type="text/html"',
                   [each.replace(b"example.com/0/", b"example.com/%d/" % copy, 1)
                    for copy in range(copies) for each in parts])


def mail(rng: random.Random) -> bytes:
    fields = (f"Received: from a.example.com by b.example.com; Mon, 1 Jan 2024 00:00:01 +0000\n"
              f"From: Sender <sender@example.com>\nTo: Reader <reader@example.org>\n"
              f"Subject: {' '.join(rng.choices(NOUNS, k=5))}\n"
              f"Message-ID: <{rng.getrandbits(64):x}@example.com>\n")
    text = "\n".join(sentence(rng) for _ in range(rng.randint(2, 20)))
    parts = [part("text/plain", "", text.encode()),
             part("text/html", "", page(rng, rng.randint(500, 6000), 0))]
    if rng.random() < 0.2:
        parts.append(part("image/png", "Content-Disposition: attachment; filename=a.png\n",
                          image(rng, rng.randint(1000, 30_000))))
    return message(fields, "mixed", parts)
