"""Decoded parts of real files agree with other parsers, unless a reported deviation says why not.

Parts are compared by path and SHA-256. Run with -s to see the counts.
"""

import collections
import email
import hashlib
import json
import re
import subprocess

import pytest

from support.program import ROOT, reports, run


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def enclosing_paths(path):
    steps = path.split(".")
    return {".".join(steps[:end]) for end in range(1, len(steps) + 1)}


# Deviations that change a part's bytes in a known way: how to get ours from the other side's.
REPAIRS = {
    # RFC 2045 has decoders delete this white space.
    "qp.trailing-whitespace": lambda data: re.sub(rb"[ \t]+(?=\r?\n|\Z)", b"", data),
    # mime4j gives each hard line break of quoted-printable as CRLF; we convert nothing.
    "line.lf-only": lambda data: data.replace(b"\r\n", b"\n"),
}

# Deviations of a part itself, after which decoders give different bytes.
UNDECODABLE = {"cte.private", "base64.bad-char", "base64.truncated", "base64.data-after-padding"}

# Deviations of a part or of one around it, after which parsers split a message differently.
STRUCTURAL = {"boundary.adjacent", "boundary.length", "boundary.not-found",
              "boundary.trailing-space", "boundary.unclosed", "header.separator-missing"}


class Reading:
    """What mhtscan made of one file."""

    def __init__(self, file, scan, validation):
        data = file.read_bytes()
        self.hashes = {
            part["path"]: part.get("sha256") or sha256(data[part["offset"]:][:part["length"]])
            for part in scan["parts"] if part["origin"] in ("input", "mime")}
        self.deviations = validation["deviations"]

    def reported(self, paths):
        return {entry["id"] for entry in self.deviations if entry["part"] in paths}

    def compare(self, path, expected):
        """Gives "equal", the id of the deviation that explains the difference, or None."""
        ours = self.hashes.get(path)
        if ours == sha256(expected):
            return "equal"
        around = enclosing_paths(path)
        for check in sorted(self.reported(around) & REPAIRS.keys()):
            if ours == sha256(REPAIRS[check](expected)):
                return check
        if ours is None:  # a fault in a sibling can change how many parts there are
            around |= {other for other in self.hashes
                       if other.rpartition(".")[0] == path.rpartition(".")[0]}
        return min(self.reported({path}) & UNDECODABLE or self.reported(around) & STRUCTURAL,
                   default=None)


def read_all(files):
    runs = zip(files, reports("scan", *files), reports("validate", *files), strict=True)
    return {file: Reading(file, scan, validation) for file, scan, validation in runs}


@pytest.fixture(scope="module")
def readings(samples):
    return read_all(sorted(
        path for folder in ("mht", "mail") for path in (samples / folder).rglob("*")
        if path.suffix in (".mht", ".mhtml", ".eml")))


def check_all(readings, expectations, at_least):
    """`expectations` yields a file, a part's path and its bytes."""
    outcomes, unexplained = collections.Counter(), []
    for file, path, expected in expectations:
        outcome = readings[file].compare(path, expected)
        outcomes[outcome] += 1
        if not outcome:
            unexplained.append(f"{file} {path}")
    print(dict(outcomes.most_common()))
    assert unexplained == []
    assert outcomes["equal"] >= at_least


def gmime_hashes(files, folder):
    flags = subprocess.run(["pkg-config", "--cflags", "--libs", "gmime-3.0"], check=True,
                           capture_output=True, text=True).stdout.split()
    peer = folder / "gmime_leaves"
    subprocess.run(["cc", ROOT / "tests/peers/gmime_leaves.c",
                    *flags, "-o", peer], check=True)
    output = subprocess.run([peer, *files], check=True, capture_output=True, text=True).stdout
    return {(files[int(number)], path): digest
            for number, path, digest in map(str.split, output.splitlines())}


def python_leaves(entity, path="1"):
    if not entity.is_multipart():
        yield path, entity.get_payload(decode=True)
        return
    for number, child in enumerate(entity.get_payload(), 1):
        yield from python_leaves(child, f"{path}.{number}")


def test_agrees_with_gmime_and_python_where_they_agree(readings, tmp_path):
    gmime = gmime_hashes(list(readings), tmp_path)
    agreed = [(file, path, data) for file in readings
              for path, data in python_leaves(email.message_from_bytes(file.read_bytes()))
              if gmime.get((file, path)) == sha256(data)]
    print(f"{len(readings)} files; the two agree on {len(agreed)} of GMime's {len(gmime)} leaves")
    check_all(readings, agreed, at_least=len(gmime) * 0.8)


def test_agrees_with_mime4j(readings, samples):
    outputs = sorted((samples / "mail/mime4j").rglob("*_decoded_*"))

    def expectations():
        for output in outputs:
            name, steps = output.stem.split("_decoded_")
            yield output.with_name(f"{name}.eml"), steps.replace("_", "."), output.read_bytes()

    check_all(readings, expectations(), at_least=max(1, len(outputs) * 0.8))


def declared_charset(part):
    for header in part["headers"]:
        if header["name"] == "content_type" and isinstance(header["value"], dict):
            for attribute in header["value"]["ContentType"]["attributes"] or []:
                if attribute["name"] == "charset":
                    return attribute["value"]
    return "utf-8"


def stalwart_leaves(parts, index=0, path="1"):
    """Yields each leaf's path, charset, and bytes or text."""
    ((kind, content),) = parts[index]["body"].items()
    if kind == "Multipart":
        for number, child in enumerate(content, 1):
            yield from stalwart_leaves(parts, child, f"{path}.{number}")
    elif kind == "Message":
        yield from stalwart_leaves(content["parts"], 0, f"{path}.1")
    else:
        yield path, declared_charset(parts[index]), content


def bytes_behind(text, charset, file, path, reading):
    """Text may have several spellings in a charset, and Stalwart guesses at bytes that are not
    valid in it. So our bytes are the right ones if they decode to the text."""
    try:
        guess = text.encode(charset, "replace")
    except LookupError:
        charset, guess = "utf-8", text.encode()
    if reading.hashes.get(path) in (None, sha256(guess)):
        return guess
    ours = run("extract", file, "--part", path).stdout
    readable_as = {ours.decode(name, "replace") for name in (charset, "utf-8", "latin-1")}
    return ours if text in readable_as else guess


def test_agrees_with_stalwart(samples, tmp_path):
    outputs = {}
    for output in sorted((samples / "mail/stalwart").rglob("*.json")):
        # The expected outputs are those for each message without its CRs.
        file = tmp_path / f"{output.parent.name}-{output.stem}.eml"
        file.write_bytes(output.with_suffix(".eml").read_bytes().replace(b"\r", b""))
        outputs[file] = json.loads(output.read_bytes())
    readings = read_all(list(outputs))
    expectations = [
        (file, path, bytes(content) if isinstance(content, list)
         else bytes_behind(content, charset, file, path, readings[file]))
        for file, output in outputs.items()
        for path, charset, content in stalwart_leaves(output["parts"])]
    check_all(readings, expectations, at_least=max(1, len(expectations) * 0.8))
