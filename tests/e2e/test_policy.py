"""The site policy."""

import hashlib

import pytest

from support.archives import zip_of
from support.packs import having, judge, outline, rule, write
from support.program import ids, reports, run, scan
from support.specimens import archive, part

NEEDLE = [rule("one", "high", match=having("needle"))]
LINKS = [rule("link", "high", fact="url", match={"role": ["link", "loaded"]}, evidence="url")]


def test_a_severity_is_final_and_a_whole_id_wins(tmp_path):
    entries = [rule("a", mail="raise", adjust={"severity": "critical"}), rule("b")]
    report = judge(tmp_path, entries, archive(), "--profile", "mail",
                   policy="severity: {test.a: low, test.: info}")
    assert outline(report, "id", "severity") == [("test.a", "low"), ("test.b", "info")]
    assert report["verdict"] == "clean"


def test_a_disabled_rule_is_silent_but_those_that_need_it_work(tmp_path):
    entries = [*NEEDLE, rule("two", requires={"finding": "test.one"})]
    report = judge(tmp_path, entries, archive(b"needle"), policy={"disable": ["test.one"]})
    assert ids(report["findings"]) == {"test.two"} and not report.get("ignored")


def test_an_allowed_finding_is_counted_with_its_reason_and_feeds_no_rule(tmp_path):
    entries = [*NEEDLE, rule("two", requires={"finding": "test.one"})]
    report = judge(tmp_path, entries, archive(b"needle needle"),
                   policy={"allow": {"rule": "test.one", "reason": "Ours."}})
    assert report["verdict"] == "clean"
    assert report["ignored"] == [{"id": "test.one", "reason": "Ours.", "count": 2}]


def test_a_hash_allows_its_part_and_what_is_inside_it_only(tmp_path):
    known = zip_of({"a.txt": b"needle " * 9})
    allow = {"sha256": hashlib.sha256(known).hexdigest().upper(), "reason": "Reviewed."}
    report = judge(tmp_path, NEEDLE, archive(b"needle", part(known, b"application/zip")),
                   policy={"allow": [allow]})
    assert outline(report, "part") == [("1.1",)] and report["ignored"]


def test_a_hash_and_a_rule_must_both_fit(tmp_path):
    data = archive(b"needle")
    allow = {"sha256": hashlib.sha256(data).hexdigest(), "rule": "test.one", "reason": "Known."}
    report = judge(tmp_path, [*NEEDLE, rule("two")], data, policy={"allow": [allow]})
    assert ids(report["findings"]) == {"test.two"}


@pytest.mark.parametrize("url, allowed", [
    ("https://good.example/a", True), ("HTTP://www.GOOD.example.:8080?x", True),
    (r"\\good.example\share", True), ("file://good.example/share", True),
    ("https://notgood.example/", False), ("https://good.example.bad.invalid/", False),
    ("https://good.example@bad.invalid/", False), ("https://good.example:1@bad.invalid/", False),
    ("https://bad.invalid/good.example", False), (r"https://bad.invalid\.good.example/", False),
    ("https://bad.invalid#.good.example", False), ("javascript://good.example/%0Ax()", False),
    ("ms-word:ofe|u|https://good.example/a.docx", True), ("ms-msdt://good.example/x", False),
    ("mhtml:https://good.example/!x-usc:https://bad.invalid/", False),
])
def test_a_domain_allows_only_what_leads_there(tmp_path, url, allowed):
    page = f'<a href="https://good.example/first">a</a><a href="{url}">b</a>'
    report = judge(tmp_path, LINKS, archive(page.encode()),
                   policy={"allow": [{"domain": "good.example", "reason": "Ours."}]})
    assert bool(report["findings"]) != allowed


def test_a_claimed_origin_allows_nothing(tmp_path):
    report = judge(tmp_path, NEEDLE, archive(b"needle"),
                   policy={"allow": [{"domain": "example.com", "reason": "Ours."}]})
    assert report["verdict"] == "dangerous"


def test_it_extends_lists_and_names_packs_beside_itself(tmp_path):
    write(tmp_path / "site" / "more" / "a.yaml",
          [{"list": "words", "items": []}, rule(match=having({"list": "words"}))])
    policy = write(tmp_path / "site" / "policy.yaml",
                   "\ufeffRules: more\r\nLISTS: {words: [needle]}\r\nlimits:\r\ndaemon:\r\n")
    assert ids(scan(archive(b"needle"), "--config", policy)["findings"]) == {"test.one"}


@pytest.mark.parametrize("policy", [{"disable": "limit."}, {"severity": {"limit": "info"}},
                                    {"allow": {"rule": "*", "reason": "Anything goes."}}])
def test_no_policy_makes_a_scan_complete(tmp_path, policy):
    data = archive(b"<p>", *[part(b"%d" % number) for number in range(9)])
    report = judge(tmp_path, [], data, "--max-parts", "3", policy=policy)
    assert report["verdict"] == "incomplete" and not report["complete"]


def test_files_beside_an_input_change_nothing(tmp_path):
    pack = write(tmp_path / "pack.yaml", NEEDLE)
    for name in ("mhtscan.yaml", ".mhtscan.yaml", "policy.yaml"):
        write(tmp_path / name, {"disable": "*"})
    (tmp_path / "a.mht").write_bytes(archive(b"needle"))
    assert run("scan", "--rules", pack, "a.mht", cwd=tmp_path).returncode == 1


def test_the_listing_shows_the_policy(tmp_path):
    policy = write(tmp_path / "p", {"disable": "xml.xinclude", "severity": {"xml": "info"}})
    rules = [entry["rule"] for entry in reports("rules", "list", "xml", "--config", policy,
                                                "--format", "json")]
    assert {each["severity"] for each in rules} == {"info"}
    assert [each["id"] for each in rules if each["disabled"]] == ["xml.xinclude"]
    assert run("rules", "test", "xml", "--config", policy).returncode == 0


@pytest.mark.parametrize("text, cause", [
    ("alow: []", 'unknown key "alow"; did you mean "allow"?'),
    ("disable: [xml.xinclud]", 'did you mean "xml.xinclude"?'),
    ("disable: [phsh.]", 'unknown rule "phsh."'),
    ("disable: [location.duplicate]", "is a deviation, not a rule"),
    ("severity: {xml.xinclude: hihg}", 'did you mean "high"?'),
    ("severity: [xml.xinclude]", 'of the form "rule: severity"'),
    ("allow: [{rule: xml}]", '"reason" is missing'),
    ("allow: [{rule: xml, reason: ' '}]", "the reason is empty"),
    ("allow: [{reason: All.}]", "say what is allowed"),
    ("allow: [{rule: , reason: All.}]", "say what is allowed"),
    ("allow: [{sha256: abc, reason: a}]", "64 hex digits"),
    ("allow: [{domain: 'https://a.example/', reason: a}]", "is not a domain"),
    ("lists: {risky-class: [a]}", 'did you mean "risky-classes"?'),
])
def test_a_wrong_policy_is_refused(tmp_path, text, cause):
    policy = write(tmp_path / "policy.yaml", f"# Ours.\n{text}\n")
    result = run("scan", "--config", policy, "-", stdin=archive())
    assert result.returncode == 2 and not result.stdout
    assert f"{policy}:2: " in result.stderr.decode() and cause in result.stderr.decode()


@pytest.mark.parametrize("rule_id, markup", [
    ("active.script", '<script src="https://{}/a.js"></script>'),
    ("active.auto-redirect", '<meta http-equiv=refresh content="0;url=https://{}/">'),
])
def test_a_domain_allows_a_script_or_a_refresh_from_there_only(tmp_path, rule_id, markup):
    policy = write(tmp_path / "policy.yaml",
                   {"allow": {"rule": rule_id, "domain": "example.org", "reason": "Ours."}})
    ours, theirs = (ids(scan(archive(markup.format(host).encode()), "--config", policy)["findings"])
                    for host in ("cdn.example.org", "example.invalid"))
    assert theirs - ours == {rule_id}
