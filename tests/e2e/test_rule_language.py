"""What rules mean: conditions, requirements, severity and the merging of findings."""

import random
import re

import pytest

from bench.user_rules import write_pack
from support.archives import zip_of
from support.packs import having, judge, outline, rule, write
from support.program import batch, ids, run
from support.specimens import archive, mail, part

TAG = b'<x-y id="Alpha beta" class="alpha BETA" src="cdn.Example.com">'
LIST = {"list": "test-words", "items": ["x-y", "example.com"]}


def test_conditions(tmp_path):
    true = [
        {"name": "X-Y"}, {"name": ["a", "x-y"]}, {"name": {"list": "TEST-words"}},
        {"name": {"equals": ["a", {"list": "test-words"}]}}, {"id": {"same_as": "class"}},
        {"id": {"prefix": ["zeta", "alph"], "suffix": "ETA"}}, {"id": {"contains": "A B"}},
        {"id": {"contains": ["a1", "b2", "c3", "d4444", "e5", "f6", "g7", "ha be"]}},
        {"class": {"word": "beta"}}, {"src": {"domain": {"list": "test-words"}}},
        {"id": {"regex": ["^x", r"^Al\w+ "]}}, {"href": {"empty": True}}, {"href": ""},
        {"href": {"regex": "^$"}}, {"id": {"empty": False, "length": {"gt": 9, "lt": 11}}},
        {"id": {"length": [3, 10]}}, {"id": {"not": ["a", "b"]}},
        {"id": {"any": [{"prefix": "x"}, {"suffix": "a"}]}}, {"not": [{"id": "a"}, {"id": "b"}]},
        {"not": {"not": {"name": "x-y"}}}, {"any": [{"id": "a"}, {"all": [{"name": "x-y"}]}]},
        {"part.declared_type": "text/html", "parent.composite": True, "part.root": "yes"},
        {"part.size": {"ge": len(TAG), "le": len(TAG)}, "document.ie_only": False},
        {"input.kind": "mhtml", "input.profile": "archive", "input.writer": {"not": "Nobody"}},
    ]
    false = [
        {"name": "x-"}, {"id": {"same_as": "name"}}, {"id": {"prefix": "lpha"}},
        {"id": {"suffix": "alpha"}}, {"class": {"word": "bet"}}, {"src": {"domain": "ample.com"}},
        {"src": {"domain": "cdn.example"}}, {"id": {"regex": "^alpha"}}, {"id": {"empty": True}},
        {"id": {"length": {"lt": 10}}}, {"id": {"length": {"lt": 0}}}, {"part.size": {"gt": 999}},
        {"not": [{"id": "a"}, {"name": "x-y"}]}, {"name": "x-y", "id": "a"},
        {"parent.declared_type": "text/html"}, {"input.writer": "Nobody"},
    ]
    rules = [rule(f"{kind}-{number}", fact="element", match=match)
             for kind, matches in (("true", true), ("false", false))
             for number, match in enumerate(matches)]
    report = judge(tmp_path, [LIST, *rules], archive(TAG))
    assert ids(report["findings"]) == {f"test.true-{number}" for number in range(len(true))}


@pytest.mark.parametrize("match", [
    {"id": "MIME.version-invalid"}, {"id": {"prefix": "mime.vers"}}, {"field": "mime-version"},
    {"any": [{"id": "qp.bad-escape"}, {"message": {"contains": "instead of 1.0"}}]},
    {"id": {"not": "qp.bad-escape"}, "level": "error"}])
def test_a_rule_sees_a_deviation_that_no_built_in_rule_names(tmp_path, match):
    data = (b"MIME-Version: 2.0\n" + mail(b"text")).replace(b"\n", b"\r\n")
    (finding,) = judge(tmp_path, [rule(fact="deviation", match=match)], data)["findings"]
    assert data[finding["offset"]:].startswith(b"2.0")


def test_a_match_in_content_gives_its_place_evidence_and_count(tmp_path):
    data = mail(b"one key-12 two key-345 three")
    entries = [rule(match={"text": {"regex": r"key-\d+"}}, message="In {part.path}: {x y}.")]
    (finding,) = judge(tmp_path, entries, data)["findings"]
    assert data[finding["offset"]:].startswith(b"key-12")
    assert (finding["before"], finding["evidence"], finding["count"]) == ("one ", "key-12", 2)
    assert finding["after"].startswith(" two") and finding["message"] == "In 1: {x y}."


def test_patterns_read_bytes_unless_they_name_characters(tmp_path):
    entries = [rule("bytes", match={"text": {"regex": r"\xff\xfe.+end"}}),
               rule("characters", match={"text": {"regex": "(?i)привет .!"}})]
    body = b"\0\1\xff\xfe\x80 " + "ПРИВЕТ я! end".encode() + b"\xc3"
    report = judge(tmp_path, entries, archive(b"<p>", part(body, b"application/octet-stream")))
    assert ids(report["findings"]) == {"test.bytes", "test.characters"}


@pytest.mark.parametrize("gap", [16380, 16384, 16385, 40000])
def test_a_match_is_found_across_the_steps_of_a_long_search(tmp_path, gap):
    entries = [rule(match={"text": {"regex": r"(?<=\.)é+\d"}})]
    report = judge(tmp_path, entries, archive(b"." * gap + "ééééé1".encode()))
    assert outline(report, "evidence", "count") == [("ééééé1", 1)]


def test_a_pattern_at_its_limit_makes_the_scan_incomplete(tmp_path):
    entries = [rule(match={"text": {"regex": r"^(\w+\s?)+$"}})]
    report = judge(tmp_path, entries, archive(b"a" * 60 + b"!"))
    assert report["verdict"] == "incomplete" and report["incomplete"] == ["limit"]
    assert any(gap["kind"] == "pattern" and "test.one" in gap["message"] for gap in report["gaps"])


def test_text_that_is_read_twice_counts_once(tmp_path):
    page = b'<meta charset="koi8-r">\xe9<x-y>NEEDLE<x-y>NEEDLE'
    entries = [rule("text", match=having("NEEDLE")),
               rule("tag", fact="element", match={"name": "x-y"}),
               rule("other-view", match={"document.view": {"empty": False}})]
    report = judge(tmp_path, entries, archive(b"<p>", part(page, b"text/html; charset=utf-7")))
    counts = dict(outline(report, "id", "count"))
    assert "test.other-view" in counts and counts["test.text"] == counts["test.tag"] == 2


def test_scopes(tmp_path):
    inner = zip_of({"x.txt": b"deep", "y.txt": b"other"})
    outer = zip_of({"inner.zip": inner, "near.txt": b"near"})
    data = archive(b"<p>", part(outer, b"application/zip",
                                b"Content-Disposition: attachment; filename=outer.zip"))
    places = ["outer.zip", "inner.zip", "x.txt", "y.txt", "near.txt"]
    expected = {  # the parts that see inner.zip
        "part": {"inner.zip"}, "parent": {"x.txt", "y.txt"}, "ancestors": {"x.txt", "y.txt"},
        "children": {"outer.zip"}, "inside": {"outer.zip"}, "siblings": {"near.txt"},
        "message": set(places)}
    distant = {"parent": {"inner.zip", "near.txt"}, "ancestors": set(places[1:]),
               "children": {"inner.zip"}, "inside": {"inner.zip", "outer.zip"}}
    wanted = [(scope, "inner.zip", names) for scope, names in expected.items()]
    wanted += [(scope, "outer.zip" if scope in ("parent", "ancestors") else "x.txt", names)
               for scope, names in distant.items()]
    entries = [rule(str(number), fact="file", match={"part.filename": places},
                    requires={"fact": "file", "match": {"part.filename": seen}, "scope": scope})
               for number, (scope, seen, _) in enumerate(wanted)]
    report = judge(tmp_path, entries, data)
    filenames = {each["path"]: each["filename"] for each in report["parts"]}
    for number, (scope, _, names) in enumerate(wanted):
        found = {filenames[each["part"]] for each in report["findings"]
                 if each["id"] == f"test.{number}"}
        assert found == names, scope


def test_requirements_combine_and_count(tmp_path):
    def tag(name, **more):
        return {"fact": "element", "match": {"name": name}, **more}

    entries = [rule(name, fact="element", match={"name": "i"}, **keys) for name, keys in {
        "yes-later": {"requires": [tag("b"), tag("u")]},
        "yes-count": {"requires": tag("b", count=2)},
        "yes-any": {"requires": {"any": [tag("s"), tag("u")]}},
        "yes-not": {"requires": {"not": tag("s")}, "unless": {"all": [tag("b"), tag("s")]}},
        "no-count": {"requires": tag("b", count=3)},
        "no-all": {"requires": [tag("b"), tag("s")]},
        "no-unless": {"unless": [tag("s"), tag("u")]},
    }.items()]
    report = judge(tmp_path, entries, archive(b"<b><i><b><u>"))
    assert ids(report["findings"]) == {each["id"] for each in entries if ".yes" in each["id"]}


def test_findings_are_settled_in_the_order_of_their_dependence(tmp_path):
    entries = [
        rule("a", requires={"finding": "test.b", "at_least": "high"}),
        rule("b", "low", adjust={"requires": {"finding": "test.c-*"}, "severity": "high"}),
        rule("c-1", "info"),
        rule("d", requires={"finding": "test.c-1", "at_least": "low"}),
        rule("e", requires={"finding": "test.", "except": ["test.a", "test.b"], "at_least": "low"}),
        rule("f", requires={"finding": "test.b", "match": {"part.hidden": True}}),
    ]
    assert outline(judge(tmp_path, entries, archive()), "id", "severity") == [
        ("test.a", "medium"), ("test.b", "high"), ("test.c-1", "info")]


def test_prefixes_that_close_a_cycle_still_load(tmp_path):
    entries = [rule("base"), *(rule(name, requires={"finding": "*"}) for name in "xy")]
    assert len(judge(tmp_path, entries, archive())["findings"]) == 3


def test_the_first_adjustment_that_holds_decides(tmp_path):
    entries = [rule(fact="element", match={"name": "a"}, message="Plain.", adjust=[
        {"when": {"id": "1"}, "requires": {"fact": "password_form"}, "severity": "critical"},
        {"when": {"id": ["1", "2"]}, "severity": "raise", "message": "Link {id}."},
        {"when": {"id": ["2", "3"]}, "severity": "lower"},
        {"when": {"id": "4"}, "severity": "drop"},
    ])]
    report = judge(tmp_path, entries, archive(b"<a id=1><a id=2><a id=3><a id=4><a id=5>"))
    assert outline(report, "severity", "count", "message") == [
        ("high", 2, "Link 1."), ("low", 1, "Plain."), ("medium", 1, "Plain.")]


def test_a_fact_that_matches_several_triggers_counts_once_at_its_worst(tmp_path):
    entries = [rule(fact="element", match={"name": "a"}, triggers=[
        {"severity": "low"}, {"match": {"id": "1"}, "severity": "high"},
        {"requires": {"fact": "password_form"}, "severity": "critical"}])]
    report = judge(tmp_path, entries, archive(b"<a id=1><a><a><b id=1>"))
    assert outline(report, "severity", "count") == [("high", 1), ("low", 2)]


@pytest.mark.parametrize("profile, raised", [("archive", "low"), ("mail", "medium")])
def test_the_mail_profile_raises_in_attachments_too(tmp_path, profile, raised):
    entries = [rule("a", "low", mail="raise", match=having("NEEDLE")),
               rule("b", "low", mail="raise", match=having("NEEDLE"),
                    adjust={"severity": "info", "mail": "keep"})]
    data = archive(b"<p>", part(zip_of({"a.txt": b"NEEDLE " * 9}), b"application/zip"))
    report = judge(tmp_path, entries, data, "--profile", profile)
    assert set(outline(report, "id", "severity")) == {("test.a", raised), ("test.b", "info")}


def test_a_rule_raises_others_within_its_scope(tmp_path):
    entries = [rule("z", "low", match=having("RAISER"),
                    raises={"finding": "test.", "at_least": "medium"}),
               rule("a", match=having("NEEDLE")), rule("b", "low", match=having("NEEDLE"))]
    report = judge(tmp_path, entries, archive(b"NEEDLE RAISER", part(b"NEEDLE")))
    assert outline(report, "id", "part", "severity") == [
        ("test.a", "1.1", "high"), ("test.a", "1.2", "medium"), ("test.b", "1.1", "low"),
        ("test.b", "1.2", "low"), ("test.z", "1.1", "low")]


def test_a_flood_keeps_true_counts_and_the_worst_finding(tmp_path):
    entries = [rule("one", "low", match=having("NEEDLE"),
                    adjust={"when": having("WORST"), "severity": "critical"})]
    flood = [part(b"NEEDLE NEEDLE %d" % number) for number in range(3000)]
    report = judge(tmp_path, entries, archive(b"<p>", *flood, part(b"NEEDLE WORST")))
    worst, *rest = report["findings"]
    assert (worst["severity"], worst["after"]) == ("critical", " WORST")
    assert len(rest) == 100 and sum(finding["count"] for finding in rest) == 6000


def test_a_flood_past_the_bound_on_memory_is_incomplete_and_keeps_the_worst(tmp_path):
    entries = [rule(str(number), "low", match=having("NEEDLE"), requires={"fact": "file"},
                    adjust={"when": having("WORST"), "severity": "high"}) for number in range(40)]
    flood = [part(b"NEEDLE %d" % number) for number in range(3000)]
    report = judge(tmp_path, entries, archive(b"<p>", *flood, part(b"NEEDLE WORST")))
    assert [gap["kind"] for gap in report["gaps"]] == ["findings"]
    assert outline(report, "severity", "after").count(("high", " WORST")) == 40
    assert sum(finding["count"] for finding in report["findings"]) == 40 * 3001


def test_the_index_hides_no_match(tmp_path):
    """Hundreds of patterns behind the literal filter find just what Python's `re` finds."""
    chance = random.Random(5)
    words = ["alpha", "beta", "Gamma", "delta", "omega", "a.b", "1234"]

    def piece():
        one, other = map(re.escape, chance.sample(words, 2))
        return chance.choice([one, one, one + "?", f"(?:{one})?", f"(?:{one}|{other})", r"\s+",
                              f"({one} ){{1,2}}", ".{0,9}", "[a-z]*", f"(?!{one})", r"\b"])

    patterns = [chance.choice(["", "(?i)"]) + " ?".join(piece() for _ in range(4))
                for _ in range(300)]
    texts = [("-" * chance.choice([0, 3000])).join(
        " ".join(chance.choices(words + ["ALPHA", ""], k=12)) for _ in range(4))
        for _ in range(20)]
    pack = write(tmp_path / "pack.yaml", [rule(str(number), match={"text": {"regex": pattern}})
                                          for number, pattern in enumerate(patterns)])
    inputs = [archive(text.encode()) for text in texts]
    for text, report in zip(texts, batch(tmp_path / "in", inputs, "scan", "--rules", pack)):
        assert ids(report["findings"]) == {f"test.{number}" for number, pattern
                                           in enumerate(patterns) if re.search(pattern, text)}


def test_the_benchmark_pack_passes_its_own_tests(tmp_path):
    write_pack(tmp_path / "site.yaml")
    assert run("rules", "test", tmp_path / "site.yaml").stdout == (
        b"1000 rules, 2000 tests, 0 failed.\n")
