"""The built-in packs cover the catalogue, pass their own tests and survive repackaging."""

import random
from pathlib import Path

import pytest

from support.packs import as_list, built_in_rules
from support.program import reports, run
from support.repackage import WAYS, Specimen

RULES = {rule["id"]: rule for rule in built_in_rules()}
CATALOGUE = [line.split() for line in Path(__file__).with_name("catalogue.txt").read_text()
             .splitlines() if not line.startswith("#")]
SEVERITIES = ["none", "info", "low", "medium", "high", "critical"]


def test_every_detection_has_its_rule():
    listed = {entry["rule"]["id"]: entry["rule"]
              for entry in reports("rules", "list", "--format", "json")}
    assert len(CATALOGUE) == 100 and set(listed) == set(RULES)
    assert not {name for name, *_ in CATALOGUE} - set(listed)
    faults = []
    for name, severity, *marks in CATALOGUE:
        rule = listed[name]
        has = {rule["severity"], *rule["refs"], "mail" if rule["raised_in_mail"] else ""}
        faults += [(name, mark) for mark in (severity, *marks) if mark not in has]
    assert not faults


def test_every_rule_is_explained_and_tested():
    faults = [(name, key) for name, rule in RULES.items()
              for key in ("advice", "benign", "hit", "miss")
              if not {**rule, **rule.get("tests", {})}.get(key)]
    assert not faults


def test_the_rules_pass_their_own_tests():
    result = run("rules", "test")
    assert result.returncode == 0, result.stdout.decode()


def severities(folder, inputs):
    """The worst finding of each (specimen, name, bytes) by the specimen's rule."""
    found = {}
    for profile in {specimen.profile for specimen, _, _ in inputs}:
        chosen = {folder / str(number) / name: (number, specimen, data)
                  for number, (specimen, name, data) in enumerate(inputs)
                  if specimen.profile == profile}
        for path, (_, _, data) in chosen.items():
            path.parent.mkdir(parents=True)
            path.write_bytes(data)
        for report in reports("scan", "--profile", profile, *chosen):
            number, specimen, _ = chosen[Path(report["input"]["path"])]
            found[number] = max([found.get(number, 0)] + [
                SEVERITIES.index(finding["severity"]) for finding in report["findings"]
                if finding["id"] == specimen.rule])
    return [found[number] for number in range(len(inputs))]


@pytest.fixture(scope="module")
def hits(tmp_path_factory):
    """Each `hit` with the severity that it has as written. One with limits of its own is about
    its packaging, so it has no other."""
    specimens = [Specimen(name, number, case) for name, rule in RULES.items()
                 for number, case in enumerate(as_list(rule["tests"]["hit"]))
                 if "limits" not in case]
    plain = severities(tmp_path_factory.mktemp("plain"),
                       [(each, each.input_name, each.whole()) for each in specimens])
    assert all(plain), [each for each, found in zip(specimens, plain) if not found]
    return dict(zip(specimens, plain))


@pytest.mark.parametrize("way", WAYS, ids=lambda way: way.__name__)
def test_a_finding_survives_repackaging(tmp_path, hits, way):
    inputs = [(specimen, *packed) for specimen in hits
              if (packed := way(specimen, random.Random(repr(specimen))))]
    assert len(inputs) >= 40
    lost = [f"{specimen}: {SEVERITIES[hits[specimen]]} became {SEVERITIES[found]}"
            for (specimen, _, _), found in zip(inputs, severities(tmp_path, inputs))
            if found < hits[specimen]]
    assert not lost, "\n".join(lost)
