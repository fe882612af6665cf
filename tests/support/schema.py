"""Checks reports against the JSON Schema, and for what a schema cannot say."""

import json

import jsonschema

from support.program import ROOT

SCHEMA = json.loads((ROOT / "reports" / "report.schema.json").read_text())


def inlined(node):
    """The schema without references, which the validator follows slowly."""
    if isinstance(node, list):
        return [inlined(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return inlined(SCHEMA["$defs"][node["$ref"].rpartition("/")[2]])
    return {key: inlined(value) for key, value in node.items() if key != "$defs"}


VALIDATOR = jsonschema.Draft202012Validator(inlined(SCHEMA))


def check(report):
    """Raises unless the report is valid, names only its own parts and points within its input."""
    VALIDATOR.validate(report)
    paths = {part["path"] for part in report["parts"]}
    assert len(paths) == len(report["parts"]), "two parts have one path"
    size = report["input"]["size"]
    for part in report["parts"]:
        assert part["offset"] + part["length"] <= size, part
        assert paths.issuperset(part["referenced_by"]), part
    for name in ("deviations", "findings", "gaps", "references"):
        for entry in report.get(name, ()):
            assert entry.get("offset", 0) <= size, entry
            assert entry.get("part") is None or entry["part"] in paths, entry
    for indicator in report.get("indicators", ()):
        assert paths.issuperset(indicator["parts"]), indicator
    return report
