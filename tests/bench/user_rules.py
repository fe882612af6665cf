"""Writes a large rule pack of the kind that a site gathers, to measure what its rules cost.

Many of the patterns are built from words that ordinary pages are full of, as real ones are, so a
filter that only looks for rare text does not get off lightly.
"""

import json
import random
import string
import sys
from pathlib import Path

WORDS = """account invoice payment verify password update secure login office document shared
mailbox storage expired delivery package bank transfer wallet support customer service review
notice message voice confirm identity access online portal refund order receipt""".split()
CALLS = """document.write eval unescape atob String.fromCharCode setTimeout window.open
location.replace createElement getElementById addEventListener XMLHttpRequest""".split()
ENDINGS = ["example", "invalid", "test"]

# The kind of fact, what a rule matches in it, and markup that it matches.
Trait = tuple[str, dict[str, object], str]


class Maker:
    """Each method gives a fact, a condition, and HTML that matches it."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def token(self, length: int, alphabet: str = string.ascii_lowercase) -> str:
        return "".join(self.random.choices(alphabet, k=length))

    def words(self, count: int) -> list[str]:
        return self.random.sample(WORDS, count)

    def host(self) -> str:
        return f"{'-'.join(self.words(2))}{self.token(3)}.{self.random.choice(ENDINGS)}"

    def phrase(self) -> Trait:
        text = " your ".join(self.words(2)) + " " + self.words(1)[0]
        return "content", {"text": {"contains": text}}, text

    def signature(self) -> Trait:
        texts = [self.token(self.random.randint(6, 24), string.ascii_letters + string.digits)
                 for _ in range(self.random.randint(1, 3))]
        return "content", {"text": {"contains": texts}}, texts[0]

    def loose_phrase(self) -> Trait:
        a, b, c, d = self.words(4)
        return ("content", {"text": {"regex": rf"(?i)\b(?:{a}|{b})\s+(?:the\s+)?{c}\s+{d}\b"}},
                f"{b} the {c} {d}")

    def call(self) -> Trait:
        call, name = self.random.choice(CALLS), self.token(self.random.randint(4, 8))
        pattern = call.replace(".", r"\.") + rf"\s*\(\s*['\"]{name}[0-9a-f]{{4,}}"
        return "content", {"text": {"regex": pattern}}, f"{call}('{name}00ff')"

    def kit_path(self) -> Trait:
        a, b = self.words(2)
        pattern = rf"/{a}/[a-z0-9]{{6,12}}/{b}\.php\?\w+="
        return "content", {"text": {"regex": pattern}}, f"/{a}/abc123/{b}.php?id="

    def nearby(self) -> Trait:
        word, name = self.words(1)[0], self.token(7)
        return ("content", {"text": {"regex": rf"(?is){word}.{{0,80}}{name}"}}, f"{word}: {name}")

    def domain(self) -> Trait:
        hosts = [self.host() for _ in range(self.random.randint(1, 5))]
        return "url", {"host": {"domain": hosts}}, f'<a href="https://www.{hosts[0]}/">x</a>'

    def url_pattern(self) -> Trait:
        word, name = self.words(1)[0], self.token(5)
        return ("url", {"url": {"regex": rf"^https?://[^/]+/{word}-{name}/\d+"}},
                f'<a href="https://example.com/{word}-{name}/1">x</a>')

    def element(self) -> Trait:
        name = f"{self.words(1)[0]}-{self.token(5)}"
        return "element", {"name": name}, f"<{name}>"

    def attribute(self) -> Trait:
        element = self.random.choice(["div", "input", "form", "a", "img", "span"])
        name = self.random.choice(["id", "class", "name"])
        value = "_".join(self.words(2)) + self.token(2)
        return ("attribute", {"element": element, "name": name, "value": {"contains": value}},
                f'<{element} {name}="{value}">')


def write_pack(path: Path, count: int = 1000, seed: int = 1) -> None:
    """Writes `count` rules, each with a hit and a miss test, to `path`."""
    maker = Maker(seed)
    shares = {maker.phrase: 15, maker.signature: 15, maker.loose_phrase: 10, maker.call: 10,
              maker.kit_path: 5, maker.nearby: 5, maker.domain: 15, maker.url_pattern: 10,
              maker.element: 5, maker.attribute: 10}
    makers = maker.random.choices(list(shares), list(shares.values()), k=count)
    with path.open("w") as pack:
        for number, make in enumerate(makers):
            fact, match, page = make()
            pack.write(f"- id: site.rule-{number}\n  severity: low\n"
                       f"  summary: A trait that this site has met before.\n"
                       f"  fact: {fact}\n  match: {json.dumps(match)}\n  tests:\n"
                       f"    hit: {{type: text/html, body: {json.dumps('<p>' + page)}}}\n"
                       f"    miss: {{type: text/html, body: <p>Nothing.}}\n")


if __name__ == "__main__":
    write_pack(Path(sys.argv[1]))
