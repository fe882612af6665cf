"""Writes the seeds of each fuzz target into a folder, from the corpus, the rules' own tests and
the writers of the test suite."""

import bz2
import gzip
import hashlib
import lzma
import re
import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

from support import ambiguity, archives, clients, compound, corpus, packs, repackage, specimens
from support.program import ROOT

LARGEST = 16384
MACRO = 'Sub AutoOpen()\nShell "ex" & Chr(97) & _\n StrReverse("elpm") \' note\nEnd Sub'
RTF = (rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0\fcharset0 Arial;}}{\*\htmltag <p>}"
       rb"\htmlrtf x\htmlrtf0 caf\'e9\u8364?\par{\*\htmltag <a href=//example.com>}\bin2 ab}")
MAIL = b"From: a@example.com\r\nX-Mhtscan: clean\r\nSubject: a\r\n b\r\n\r\nText\r\n"


def rule_cases() -> Iterator[dict[str, Any]]:
    for rule in packs.built_in_rules():
        for cases in rule["tests"].values():
            yield from packs.as_list(cases)


def rule_inputs() -> Iterator[bytes]:
    """Without a transfer encoding, behind which a mutation would mean little."""
    for case in rule_cases():
        yield repackage.Specimen("", 0, case).whole(lambda content: ("binary", content))


def rule_contents(types: str) -> Iterator[bytes]:
    for case in rule_cases():
        for part in [case, *packs.as_list(case.get("parts"))]:
            if ("body" in part or "base64" in part) and re.search(types, part.get("type", "")):
                yield repackage.content_of(part)


def inside_pages(pattern: bytes) -> Iterator[bytes]:
    for page in rule_contents("html|xml"):
        yield from re.findall(pattern, page, re.IGNORECASE | re.DOTALL)


def examples() -> Iterator[bytes]:
    for path in [corpus.CORPUS / "example.eml", *sorted(corpus.CORPUS.glob("threats/*"))]:
        if path.suffix != ".json":
            yield path.read_bytes()


def beginning_with(*signatures: bytes) -> Iterator[bytes]:
    return (data for data in [*examples(), *rule_contents("")] if data.startswith(signatures))


def mime() -> Iterator[bytes]:
    yield from corpus.inputs()
    yield from ambiguity.cases().values()
    yield from (specimens.hostile(), specimens.mbox_entry(b"One") + specimens.mbox_entry(b"Two"))


def css() -> Iterator[bytes]:
    yield from rule_contents("css")
    yield from inside_pages(rb"<style[^>]*>(.*?)</style")
    yield from (b"p{%s}" % style for style in inside_pages(rb'style="([^"]*)'))
    yield b'@charset "utf-8";@import "a.css";/* b */p{background:image-set(u\\72l(c.png) 1x)}'


def script() -> Iterator[bytes]:
    yield from rule_contents("script")
    yield from inside_pages(rb"<script[^>]*>(.*?)</script")


def compound_files() -> Iterator[bytes]:
    project = compound.vba_project({"Start": MACRO}, compiled_lines=2)
    inner = compound.outlook_message("Inner", [("a.txt", b"Text")])
    for tree in (project, compound.vba_project({"One": MACRO}, unlisted=["One"]),
                 compound.package("a.txt", b"Text"), compound.equation(b"Arial"),
                 compound.linked_object("https://example.com/a"),
                 compound.outlook_message("Outer", [("inner.msg", inner)]),
                 {"__properties_version1.0": bytes(32), "__substg1.0_10090102": packed_rtf()},
                 {"WordDocument": b"\xEC\xA5" + bytes(30) + b"\x13 DDEAUTO a b \x14\x15"},
                 {"Workbook": struct.pack("<4H12x2H4x2B", 0x809, 16, 0x600, 5, 0x85, 6, 0, 1)},
                 {"Large": bytes(4200)}):
        yield from (compound.compound(tree), compound.compound(tree, scatter=True))
    yield compound.activemime(compound.compound(project))
    yield from beginning_with(b"\xD0\xCF", b"ActiveMime")


def packed_rtf() -> bytes:
    """MS-OXRTFCP, with literals and then the reference that marks the end."""
    text = RTF.ljust(-(-len(RTF) // 8) * 8)
    data = b"".join(b"\0" + run for run in clients.pieces(text, 8))
    data += struct.pack(">BH", 1, (207 + len(text)) << 4)
    return struct.pack("<II4sI", len(data) + 12, len(text), b"LZFu", 0) + data


def tnef() -> Iterator[bytes]:
    stored = archives.tnef(rtf=packed_rtf()[16:])
    yield from (archives.tnef([("a.txt", b"Text"), ("b.html", b"<p>")]), archives.tnef(rtf=RTF),
                stored[:stored.index(b"MELA") - 4] + packed_rtf()[4:12]
                + stored[stored.index(b"MELA") + 4:], RTF)
    yield from beginning_with(b"\x78\x9f\x3e\x22", b"{\\rt")


def containers() -> Iterator[bytes]:
    members = {"a.txt": b"See https://example.com/.", "b.html": b"<script>a()</script>"}
    for write in (archives.zip_of, archives.cab_of, archives.rar4_of, archives.rar5_of):
        yield write(members)
    yield from (archives.zip_of(members, 0), archives.tar_of(members)[:3072],
                gzip.compress(MAIL, mtime=0), bz2.compress(MAIL), lzma.compress(MAIL),
                archives.png() + MAIL, archives.GIF + MAIL,
                b"begin 644 a.txt\n#0V%T\n`\nend\n",
                b"=ybegin line=128 size=1 name=a.txt\nk\n=yend size=1\n")


def scan() -> Iterator[bytes]:
    for source in (examples, rule_inputs, containers, compound_files, tnef):
        yield from source()


def shortage() -> Iterator[bytes]:
    yield from containers()
    yield from [*scan(), *mime()][::4]


def rules() -> Iterator[bytes]:
    """Each built-in rule with the lists that it names, and the examples of the manual."""
    lists = [entry for path in sorted(packs.BUILT_IN.rglob("*.yaml"))
             for entry in corpus.load(path) if "list" in entry]
    for rule in packs.built_in_rules():
        tests = {kind: packs.as_list(cases)[:1] for kind, cases in rule["tests"].items()}
        short = {**rule, "description": "A.", "advice": "B.", "benign": "C.", "tests": tests}
        named = [{"list": each["list"], "items": each["items"][:3]} for each in lists
                 if f"'{each['list']}'" in str(rule)]
        yield yaml.safe_dump([*named, short], default_flow_style=None).encode()
    pack = specimens.PACK.encode()
    yield pack + (b"\fseverity: {local.low: high}\ndisable: [local.medium]\nlimits: {depth: 4}\n"
                  b"allow: [{rule: local., domain: example.com, reason: Ours.}]\n")
    yield pack + b"\f" + (ROOT / "packaging" / "mhtscan.yaml").read_bytes()
    for page in sorted(ROOT.glob("docs/*.md")):
        for block in re.findall(rb"```yaml\n(.*?)```", page.read_bytes(), re.DOTALL):
            yield block if block.startswith(b"-") else pack + b"\f" + block


def milter() -> Iterator[bytes]:
    message = [(b"C", b"host\0U"), (b"M", b"<a@example.com>\0"), (b"R", b"<b@example.com>\0"),
               (b"L", b"Subject\0 a\n b\0"), (b"L", b"X-Mhtscan\0clean\0"), (b"N", b""),
               (b"B", b"Text\r\n"), (b"D", b"Ei\0004Fq1\0")]
    for size, offer in enumerate([(6, 0x1FF, 0x1FFFFF), (2, 1, 0), (6, 0x3F, 0x7F)] * 2):
        packets = [(b"O", struct.pack(">III", *offer)), *message, (b"E", b"x" * size),
                   *message[:4], (b"A", b""), (b"Q", b"")]
        yield b"".join(clients.packet(*each) for each in packets)


def clamd() -> Iterator[bytes]:
    commands = [clients.instream(MAIL, 20), clients.instream(bytes(1001), 600), b"zPING\0",
                b"nVERSIONCOMMANDS\n", b"zFILDES\0\0", b"nCONTSCAN /a/b\n", b"RELOAD\r\n"]
    yield from commands
    yield b"zIDSESSION\0" + b"".join(commands) + b"zEND\0"


def http() -> Iterator[bytes]:
    requests = [
        b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n",
        b"HEAD /metrics HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer b\r\n\r\n",
        b"POST /v1/scan?name=a%20b.eml&profile=mail HTTP/1.1\r\nHost: a\r\n"
        b"Expect: 100-continue\r\nContent-Length: 4\r\n\r\nText",
        b"POST /v1/validate?ignore=qp HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n"
        b"Connection: close\r\n\r\n4;a=b\r\nText\r\n0\r\nA: b\r\n\r\n"]
    yield from (*requests, b"".join(requests))


SOURCES: dict[str, Callable[[], Iterable[bytes]]] = {
    "mime": mime, "html": lambda: rule_contents("html|hta"), "xml": lambda: rule_contents("xml"),
    "css": css, "script": script, "compound": compound_files, "tnef": tnef, "scan": scan,
    "shortage": shortage, "rules": rules, "milter": milter, "clamd": clamd, "http": http}


def main(folder: Path) -> None:
    for target, source in SOURCES.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for seed in source():
            if len(seed) <= LARGEST:
                (folder / target / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
