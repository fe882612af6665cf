"""Every conformance check fires at the right offset on its cases, and not on its near misses."""

import pytest

from support import corpus
from support.checks import check_levels
from support.program import ROOT, batch, ids, validate

CHECKS = sorted({case.check for case in corpus.cases()})


@pytest.fixture(scope="module")
def report_on(tmp_path_factory):
    """The report on each case, from one run for each set of arguments."""
    groups = {}
    for case in corpus.cases():
        groups.setdefault(("--profile", case.profile, *case.options), []).append(case)
    result = {}
    for arguments, cases in groups.items():
        folder = tmp_path_factory.mktemp("cases")
        inputs = [case.data for case in cases]
        result.update(zip(cases, batch(folder, inputs, "validate", *arguments)))
    return result


def differences(case, report):
    """What the report has, and what the case expects, wherever the two differ."""
    deviations = report["deviations"]
    own = [entry for entry in deviations if entry["id"] == case.check]
    pairs = {"fires": (bool(own), case.hit),
             "also reported": (ids(deviations) & set(case.without), set())}
    if case.conforming:
        pairs["errors"] = (ids(e for e in deviations if e["level"] == "error"), set())
    if own and case.hit:
        first = own[0]
        pairs |= {"offset": (first["offset"], case.offset),
                  "related": (first.get("related", {}).get("offset"), case.related),
                  "level": (first["level"], case.level),
                  "count": (sum(entry["count"] for entry in own), case.count)}
        if not all(text in first["message"] for text in case.says):
            pairs["message"] = (first["message"], case.says)
    return [f"{case.name}: {what}: {found!r}, expected {expected!r}"
            for what, (found, expected) in pairs.items()
            if expected is not None and found != expected]


@pytest.mark.parametrize("check", CHECKS)
def test_cases(check, report_on):
    faults = [line for case in corpus.cases() if case.check == check
              for line in differences(case, report_on[case])]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_table_is_complete():
    assert len(check_levels()) == 178


@pytest.mark.parametrize("hit", [True, False], ids=["hit", "miss"])
def test_every_check_has_a_case(hit):
    assert {case.check for case in corpus.cases() if case.hit == hit} == set(check_levels())


def test_every_hit_marks_its_offset():
    assert [case.name for case in corpus.cases() if case.hit and case.offset is None] == []


def test_notation():
    text = "a{^}{tab}{FF 00}{xy*2}{join}\n{mime}\n{~}{lf-only}é\n"
    data = b"a\t\xff\0xyxyMIME-Version: 1.0\r\n\xc3\xa9\n"
    assert corpus.expand(text) == (data, {"^": 1, "~": 27})


def test_each_listed_media_type_is_found_though_the_list_is_searched_by_halves():
    lines = (ROOT / "scanner/mime/media_types.txt").read_bytes().splitlines()
    types = [line for line in lines if not line.startswith(b"#")]

    def unregistered(names):
        parts = b"".join(b"--b\r\nContent-Type: %s\r\n\r\n\r\n" % name for name in names)
        report = validate(b"Content-Type: multipart/mixed; boundary=b\r\n\r\n" + parts + b"--b--")
        return "type.unregistered-subtype" in ids(report["deviations"])
    assert len(types) > 1000 and not unregistered(types)
    assert unregistered([b"text/unheard-of"])
