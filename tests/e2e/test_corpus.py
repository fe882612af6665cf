"""The example files give their expected results, whole or cut off at any byte."""

import json
import re
import subprocess

import pytest

from support import schema
from support.program import BUILD, CORPUS, ids, reports, scan

EXPECTATIONS = sorted(CORPUS.rglob("*.expected.json"))
SANITIZED = BUILD / "sanitized" / "mhtscan"


def file_of(expectation):
    stem = expectation.name.removesuffix(".expected.json")
    (path,) = set(expectation.parent.glob(f"{stem}.*")) - {expectation}
    return path


def each_of(expectations):
    return pytest.mark.parametrize("expectation", expectations, ids=lambda path: file_of(path).name)


each_example = each_of(EXPECTATIONS)
each_text = each_of([each for each in EXPECTATIONS if file_of(each).suffix in (".mht", ".eml")])


@each_example
def test_an_example_gives_its_result(expectation):
    expected = json.loads(expectation.read_text())
    (report,) = reports("scan", file_of(expectation))
    schema.check(report)
    assert report["verdict"] == expected["verdict"]
    assert ids(report["findings"]) >= set(expected["findings"])
    assert {each["id"] for each in report["findings"]
            if each["severity"] not in ("info", "low")} <= set(expected["findings"])


@each_text
@pytest.mark.parametrize("change", [
    lambda data: b"\xef\xbb\xbf" + data, lambda data: data.replace(b"\r\n", b"\n"),
    lambda data: re.sub(rb"(?<!\r)\n", b"\r\n", data), lambda data: b"\r\n" + data + b"\r\n\r\n",
    lambda data: re.sub(rb"(?m)^Content-[\w-]+:", lambda name: name[0].upper(), data),
], ids=["bom", "lf", "crlf", "blank-lines", "upper-case"])
def test_the_way_a_file_was_saved_changes_no_finding(expectation, change):
    data = file_of(expectation).read_bytes()
    usual, changed = scan(data), scan(change(data))
    assert (changed["verdict"], ids(changed["findings"])) == (usual["verdict"],
                                                              ids(usual["findings"]))


@each_example
def test_a_file_cut_at_any_byte_gives_a_valid_report(expectation, tmp_path):
    if not SANITIZED.exists():
        pytest.skip("the sanitized program is not built; `make test` builds it")
    data = file_of(expectation).read_bytes()
    for size in range(len(data)):
        (tmp_path / f"{size:06}").write_bytes(data[:size])
    result = subprocess.run([SANITIZED, "scan", "--jobs", "1", tmp_path], capture_output=True)
    lines = result.stdout.decode().splitlines()
    assert len(lines) == len(data) and b"Sanitizer" not in result.stderr
    shapes = set()
    for size, line in enumerate(lines):
        report = json.loads(line)
        assert "internal" not in report.get("incomplete", []), (size, result.stderr)
        assert all(each["offset"] <= size for each in report["deviations"] + report["findings"])
        assert all(part["offset"] + part["length"] <= size for part in report["parts"])
        # The validator is slow, so reports that differ only in numbers and hashes share a check.
        shape = re.sub(r"\b[0-9a-f]{64}\b|(?<![-\d])0*[1-9]\d*", "", line)
        if shape not in shapes:
            shapes.add(shape)
            schema.check(report)


def test_real_archives_are_clean(samples):
    found = reports("scan", samples / "mht")
    assert len(found) == len(list(samples.glob("mht/*/*")))
    for report in found:
        schema.check(report)
    assert [(each["input"]["path"], each["verdict"]) for each in found
            if each["verdict"] != "clean" and "/fixtures/" not in each["input"]["path"]] == []
