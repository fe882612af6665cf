"""SARIF output, against the rules that the SARIF 2.1.0 schema sets for the properties in use."""

import json
import re
from urllib.parse import unquote_to_bytes

import pytest

from support import corpus, specimens
from support.program import reports, run


def text(value):
    return isinstance(value, str) and value != ""


def from_(least):
    return lambda value: type(value) is int and value >= least


def one_of(*choices):
    return lambda value: value in choices


def array(item, unique=True):
    return lambda value: all(map(item, value)) and not (
        unique and len({json.dumps(each) for each in value}) < len(value))


def record(required, **optional):
    """SARIF's objects admit no other properties."""
    def check(value):
        assert required.keys() <= value.keys() <= required.keys() | optional.keys(), value
        for key, member in value.items():
            assert {**required, **optional}[key](member), (key, member)
        return True
    return check


def bag(value):
    return array(text)(value.get("tags", []))


def uri_reference(value):
    return re.fullmatch(r"(file://)?([\w/.~-]|%[0-9A-F]{2})+", value, re.A)


LEVEL = one_of("none", "note", "warning", "error")
# A single brace would be a placeholder, and a bare bracket could start a link.
MESSAGE = record({"text": lambda value: re.fullmatch(r"(?s)([^][{}\\]|\\[][\\]|{{|}})+", value)})
LOCATION = record(
    {"physicalLocation": record(
        {"artifactLocation": record({"uri": uri_reference})},
        region=record({"startLine": from_(1), "byteOffset": from_(0)}, startColumn=from_(1)))},
    logicalLocations=array(record({"fullyQualifiedName": text, "kind": text})), message=MESSAGE)
RULE = record({"id": text}, shortDescription=MESSAGE, fullDescription=MESSAGE, help=MESSAGE,
              defaultConfiguration=record({"level": LEVEL}), properties=bag)
RESULT = record({"message": MESSAGE}, ruleId=text, level=LEVEL, locations=array(LOCATION),
                relatedLocations=array(LOCATION), occurrenceCount=from_(1), properties=bag)
RUN = record(
    {"tool": record({"driver": record({"name": text}, semanticVersion=text, rules=array(RULE))})},
    columnKind=one_of("utf16CodeUnits", "unicodeCodePoints"), results=array(RESULT, unique=False),
    invocations=array(record({"executionSuccessful": one_of(True, False)})))
LOG = record({"version": one_of("2.1.0"), "runs": array(RUN)}, **{"$schema": text})


def sarif(*arguments, **options):
    log = json.loads(run(*arguments, "--format", "sarif", **options).stdout)
    assert LOG(log)
    (only,) = log["runs"]
    described = [rule["id"] for rule in only["tool"]["driver"]["rules"]]
    assert len(described) == len(set(described))
    assert {result["ruleId"] for result in only["results"]} <= set(described)
    return only


def region(location):
    return location["physicalLocation"]["region"]


def test_each_deviation_of_the_corpus_is_a_result_at_its_place(tmp_path):
    corpus.write(tmp_path)
    results = [result for result in sarif("validate", tmp_path)["results"]
               if not result["ruleId"].startswith("incomplete.")]
    assert [(result["ruleId"], result["level"], region(result["locations"][0])["startLine"],
             region(result["locations"][0])["byteOffset"]) for result in results] == [
        (each["id"], each["level"], each["line"] + report["input"].get("message_line", 1) - 1,
         each["offset"] + report["input"].get("message_offset", 0))
        for report in reports("validate", tmp_path) for each in report["deviations"]]


def test_a_clash_has_a_related_location():
    data = specimens.clashing()
    (result,) = [each for each in sarif("validate", "-", stdin=data)["results"]
                 if each["ruleId"] == "location.duplicate"]
    earlier, later = (region(result[key][0]) for key in ("relatedLocations", "locations"))
    assert earlier["byteOffset"] < later["byteOffset"]
    assert b"a.txt" in data.splitlines()[earlier["startLine"] - 1]


def test_columns_count_characters():
    data = specimens.archive(fields=["X-Note: 日本\x01".encode()])
    (result,) = [each for each in sarif("validate", "-", stdin=data)["results"]
                 if each["ruleId"] == "header.control-char"]
    assert region(result["locations"][0]) == {"startLine": 1, "startColumn": 11, "byteOffset": 14}


def test_a_finding_with_its_rule_in_a_hostile_file(tmp_path):
    path = specimens.save_hostile(tmp_path)
    log = sarif("scan", *specimens.pack(tmp_path), path)
    result = next(each for each in log["results"] if each["ruleId"] == "local.high")
    assert result["level"] == "error" and "HIGH-MARKER" in result["properties"]["evidence"]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote_to_bytes(uri) == b"file://" + bytes(path)
    rule = next(each for each in log["tool"]["driver"]["rules"] if each["id"] == "local.high")
    assert rule["help"]["text"] == "Take it out." and rule["properties"]["refs"] == ["CWE-1"]


@pytest.mark.parametrize("command", ["scan", "validate"])
def test_what_was_not_read_is_a_result(tmp_path, command):
    (tmp_path / "good").write_bytes(specimens.archive())
    log = sarif(command, "good", "missing", "good", cwd=tmp_path)
    assert "incomplete.unreadable" in [result["ruleId"] for result in log["results"]]
    assert log["invocations"] == [{"executionSuccessful": False}]
    assert sarif(command, "good", cwd=tmp_path)["invocations"] == [{"executionSuccessful": True}]
