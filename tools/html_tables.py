"""Prints the HTML tokenizer's tables as C: `html_tables.py entities|names NAMES_DEF`."""

import re
import sys
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path

SLOT_BITS = 10
WORD = 2**64


def entities() -> Iterator[str]:
    for name, text in sorted(html5.items()):
        value = "".join(f"\\x{byte:02x}" for byte in text.encode())
        yield f'{{"{name}", "{value}"}},'


def head(name: str) -> int:
    return int.from_bytes(name.encode()[:8], "little")


def slot(name: str, multiplier: int) -> int:
    return (head(name) + len(name)) * multiplier % WORD >> (64 - SLOT_BITS)


def perfect_multiplier(names: list[str]) -> int:
    multiplier = 1
    for _ in range(1_000_000):
        multiplier = (multiplier * 6364136223846793005 + 1442695040888963407) % WORD
        if len({slot(name, multiplier) for name in names}) == len(names):
            return multiplier
    sys.exit("no perfect hash: do two names of one length share their first eight bytes?")


def name_table(kind: str, definitions: str) -> Iterator[str]:
    upper = kind.upper()
    rows = re.findall(rf'^{upper}\((\w+), "(.*)"(?:, (.*))?\)$', definitions, re.MULTILINE)
    multiplier = perfect_multiplier([name for _, name, _ in rows])
    yield f"#define {upper}_MULTIPLIER {multiplier:#x}u"
    yield f"static const unsigned char {kind}_slots[1 << NAME_SLOT_BITS] = {{"
    for key, name, _ in rows:
        yield f"    [{slot(name, multiplier)}] = {upper}_{key},"
    yield "};"
    yield f"static const struct known_name {kind}_names[{upper}_COUNT] = {{"
    for key, name, traits in rows:
        yield f'    [{upper}_{key}] = {{{head(name):#x}u, "{name}", {len(name)}, {traits or 0}}},'
    yield "};"


def names(definitions: str) -> Iterator[str]:
    yield f"#define NAME_SLOT_BITS {SLOT_BITS}"
    for prefix in ("on", "xmlns"):
        yield f"#define HEAD_{prefix.upper()} {head(prefix):#x}u"
    yield from name_table("element", definitions)
    yield from name_table("attribute", definitions)


if __name__ == "__main__":
    table, path = sys.argv[1:]
    print("\n".join(entities() if table == "entities" else names(Path(path).read_text())))
