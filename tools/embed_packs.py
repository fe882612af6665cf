"""Prints rule packs as C, each as its text and ready parsed: `embed_packs.py PACK...`.

rules/engine/built_in.c reads the parsed form. Parsing them at each start would take longer than
most scans do.
"""

import struct
import sys
from pathlib import Path

import yaml

SCALAR, LIST, MAP, BLANK = range(4)
# What only `mhtscan rules` and `mhtscan explain` read.
DOCUMENTATION = ("description", "benign", "tests")


def flatten(node: yaml.Node, depth: int = 0) -> bytes:
    content: bytes
    if isinstance(node, yaml.ScalarNode):
        kind, size = SCALAR if node.value or node.style else BLANK, len(node.value.encode())
        content = node.value.encode() + b"\0"
    elif isinstance(node, yaml.SequenceNode):
        kind, size = LIST, len(node.value)
        content = b"".join(flatten(item, depth + 1) for item in node.value)
    else:
        pairs = [pair for pair in node.value if depth != 1 or pair[0].value not in DOCUMENTATION]
        kind, size = MAP, len(pairs)
        content = b"".join(flatten(each, depth + 1) for pair in pairs for each in pair)
    return struct.pack("<BII", kind, node.start_mark.line + 1, size) + content


def span(octets: str, size: int) -> str:
    return f"{{(const unsigned char[]){{{octets}}}, {size}}}"


def main() -> None:
    for path in map(Path, sys.argv[1:]):
        with path.open("rb") as file:
            parsed = flatten(yaml.compose(file, Loader=yaml.CBaseLoader))
        text = span(f"\n#embed <{path}>\n", path.stat().st_size)
        print(f'{{"{path}", {text}, {span(",".join(map(str, parsed)), len(parsed))}}},')


if __name__ == "__main__":
    main()
