"""Writes the reference pages from what the program says about its facts, rules and checks.

Usage: reference.py PROGRAM FOLDER
"""

import itertools
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

Entry = dict[str, Any]
NOTICE = "<!-- Written by `make docs`. Change its source, not this file. -->"


def ask(program: str, key: str, *arguments: str) -> list[Entry]:
    output = subprocess.run([program, *arguments, "--format", "json"], check=True,
                            stdout=subprocess.PIPE).stdout
    return [entry[key] for entry in map(json.loads, output.splitlines()) if key in entry]


def prose(text: str) -> str:
    """One line, in which nothing outside backticks is taken for markup."""
    pieces = " ".join(text.split()).split("`")
    pieces[::2] = [re.sub(r"[\\<*\[]|&(?=#?\w+;)", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "`".join(pieces)


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def block(text: str) -> str:
    lines = text.replace("\r\n", "\n").rstrip("\n").split("\n")
    shown = ("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)
    return "````text\n" + "\n".join(line.rstrip() for line in shown) + "\n````"


def facts_page(facts: list[Entry], lists: list[Entry]) -> Iterator[str]:
    yield "# Facts"
    yield ("What [rules](../rule-language.md) can test. `mhtscan facts FILE` shows the facts of a "
           "file.")
    yield ", ".join(f"[{fact['name']}](#{fact['name']})" for fact in facts)
    for fact in facts:
        yield f"## {fact['name']}"
        yield prose(fact["summary"])
        yield "\n".join(["| Field | Type | Meaning |", "|---|---|---|"] + [
            row(f"`{field['name']}`", field["type"], prose(field["summary"]))
            for field in fact["fields"]])
    yield "## Data lists"
    yield ("A pack or the [policy](../policy.md) can add to these. `mhtscan rules lists NAME` "
           "shows the items.")
    yield "\n".join(["| List | Items | Holds |", "|---|---|---|"] + [
        row(f"`{entry['name']}`", str(len(entry["items"])), prose(entry["summary"] or ""))
        for entry in lists])


def labelled(entry: Entry, **labels: str) -> Iterator[str]:
    for key, label in labels.items():
        if entry[key]:
            yield f"**{label}:** {prose(entry[key])}"


def rule_section(rule: Entry) -> Iterator[str]:
    mail = ", one step higher in mail" if rule["raised_in_mail"] else ""
    refs = f" References: {', '.join(rule['refs'])}." if rule["refs"] else ""
    yield f"Usually **{rule['severity']}**{mail}.{refs}"
    yield " ".join(prose(rule[key]) for key in ("summary", "description") if rule[key])
    yield from labelled(rule, benign="Harmless look-alikes", advice="What to do")


def check_section(check: Entry) -> Iterator[str]:
    remark = f"; {check['profiles']}" if check["profiles"] else ""
    yield f"**{check['level']}**{remark}. {prose(check['source'])}."
    yield prose(check["summary"])
    if check["example"]:
        yield block(check["example"])
    yield from labelled(check, advice="What to do")


def catalogue(title: str, introduction: str, entries: list[Entry],
              section: Callable[[Entry], Iterator[str]]) -> Iterator[str]:
    def family(entry: Entry) -> str:
        return str(entry["id"].split(".")[0])

    families = {name: list(members) for name, members
                in itertools.groupby(sorted(entries, key=family), family)}
    yield f"# {title}"
    yield f"{introduction} `mhtscan explain ID` prints an entry."
    yield ", ".join(f"[{name}](#{name}) ({len(members)})" for name, members in families.items())
    for name, members in families.items():
        yield f"## {name}"
        for entry in members:
            yield f"### {entry['id']}"
            yield from section(entry)


def pages(program: str) -> dict[str, str]:
    contents = {
        "facts.md": facts_page(ask(program, "fact", "rules", "fields"),
                               ask(program, "list", "rules", "lists")),
        "rules.md": catalogue("Built-in rules", "The findings that `mhtscan scan` can report.",
                              ask(program, "rule", "explain", "*"), rule_section),
        "checks.md": catalogue("Conformance checks", "The deviations that mhtscan can report.",
                               ask(program, "check", "explain", "*"), check_section),
    }
    return {name: "\n\n".join([NOTICE, *blocks]) + "\n" for name, blocks in contents.items()}


def main() -> None:
    program, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in pages(program).items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
