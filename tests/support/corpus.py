"""Loads the cases in corpus/checks, whose format corpus/README.md describes."""

import functools
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
OCTETS = {"cr": b"\r", "lf": b"\n", "crlf": b"\r\n", "sp": b" ", "tab": b"\t", "nul": b"\0",
          "esc": b"\x1b"}


@dataclass(frozen=True)
class Case:
    check: str
    hit: bool
    number: int
    data: bytes
    offset: int | None
    related: int | None
    profile: str = "archive"
    options: tuple = ()
    level: str | None = None
    count: int | None = None
    says: tuple = ()
    without: tuple = ()
    conforming: bool = False

    @property
    def name(self):
        return f"{self.check}-{'hit' if self.hit else 'miss'}-{self.number}"


def load(path):
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@functools.cache
def snippets():
    return load(CORPUS / "snippets.yaml")


def with_snippets(text):
    return re.sub(r"\{([a-z-]+)\}",
                  lambda m: with_snippets(snippets()[m[1]]) if m[1] in snippets() else m[0], text)


def octets(escape):
    if escape in OCTETS:
        return OCTETS[escape]
    if re.fullmatch(r"[0-9A-F]{2}( [0-9A-F]{2})*", escape):
        return bytes.fromhex(escape)
    if run := re.fullmatch(r"(.+)\*(\d+)", escape):
        return run[1].encode() * int(run[2])
    raise ValueError(f"unknown escape {{{escape}}}")


def expand(text):
    """The bytes that a case's text stands for, and the offset of each marker in them."""
    data, marks, line_break = bytearray(), {}, b"\r\n"
    pieces = re.split(r"\{([^{}\n]*)\}", with_snippets(text).replace("{join}\n", ""))
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            data += piece.encode().replace(b"\n", line_break)
        elif piece in ("^", "~"):
            marks[piece] = len(data)
        elif piece == "lf-only":
            line_break = b"\n"
        else:
            data += octets(piece)
    return bytes(data), marks


def make_case(check, kind, number, entry):
    keys = {"input": entry} if isinstance(entry, str) else dict(entry)
    data, marks = expand(keys.pop("input"))
    for key in keys.keys() & {"options", "says", "without"}:
        keys[key] = (keys[key],) if isinstance(keys[key], str) else tuple(keys[key])
    return Case(check, {"hit": True, "miss": False}[kind], number, data, marks.get("^"),
                marks.get("~"), **keys)


@functools.cache
def cases():
    return [make_case(check, kind, number, entry)
            for path in sorted((CORPUS / "checks").glob("*.yaml"))
            for check, kinds in load(path).items()
            for kind, entries in kinds.items()
            for number, entry in enumerate(entries, 1)]


def inputs():
    """The bytes of every case, without repeats."""
    return list(dict.fromkeys(case.data for case in cases()))


def write(folder, prefix=""):
    """Saves each case whose name starts with `prefix` as a file."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for case in cases():
        if case.name.startswith(prefix):
            Path(folder, f"{case.name}.mht").write_bytes(case.data)


if __name__ == "__main__":
    write(*sys.argv[1:])
