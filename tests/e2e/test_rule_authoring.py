"""The commands for authors of rules, and what they say of mistakes."""

import json
import os
import re
import subprocess

import pytest

from support.packs import having, rule, write
from support.program import BUILD, ROOT, ids, reports, run, scan
from support.specimens import HOSTILE, UNSAFE, archive

HEAD = "- id: test.one\n  severity: low\n  summary: A test.\n"
URL = HEAD + "  fact: url\n"
SOUND = HEAD + "  fact: content\n  match:\n    text: {contains: needle}\n"
LAUGHS = "- list: a\n  items: &n0 [a, a]\n  more: [" + ", ".join(
    f"&n{level + 1} [*n{level}, *n{level}]" for level in range(40)) + "]\n"


@pytest.mark.parametrize("text, line, cause", [
    (HEAD + "  fact: ulr\n", 4, 'unknown fact "ulr"; did you mean "url"?'),
    (URL + "  macth: {}\n", 5, 'unknown key "macth"; did you mean "match"?'),
    (URL + "  match:\n    hots: a\n", 6, 'unknown url field "hots"; did you mean "host"?'),
    (URL + "  match: {filename: a}\n", 5, 'did you mean "part.filename"?'),
    (URL + "  match: {host: {regexp: a}}\n", 5, 'unknown test "regexp"; did you mean "regex"?'),
    (URL + "  match: {host: {regex: 'a(b'}}\n", 5, "offset 3: missing closing parenthesis"),
    (URL + "  match: {host: {gt: 1}}\n", 5, '"gt" does not apply to the text field host'),
    (URL + "  match: {remote: maybe}\n", 5, 'unknown truth value "maybe"'),
    (URL + "  match: {part.size: big}\n", 5, 'expected a whole number, not "big"'),
    (URL + "  match: {host: {list: risky-clases}}\n", 5, 'did you mean "risky-classes"?'),
    (URL + "  match: {host: {list: a, contains: ''}}\n", 5, "empty text cannot be searched"),
    (URL + "  match: {host: {same_as: remote}}\n", 5, "of different types"),
    (URL + "  match:\n    host: #a\n", 6, "a value is missing"),
    (URL + "  match:\n", 5, 'expected entries of the form "field: value"'),
    (URL + "  match: {any: []}\n", 5, "a value is missing"),
    (URL + "  match: {any: [{host: a}, {input.writer: b}]}\n", 5, "known only at the end"),
    (URL + "  match:\n    host: a\n    HOST: b\n", 7, "already given on line 6"),
    (URL + "  message: 'To {hostt}.'\n", 5, 'did you mean "host"?'),
    (URL + "  message: {host}\n", 5, "quote text that has brackets, braces"),
    (URL + "  evidence: remote\n", 5, "evidence must be a text field"),
    (URL + "  requires: {fact: url, scope: mesage}\n", 5, 'did you mean "message"?'),
    (URL + "  requires: {finding: active.scirpt}\n", 5, 'did you mean "active.script"?'),
    (URL + "  requires: {finding: test.one}\n", 1, "depends on its own findings"),
    (URL + "  requires: {scope: part}\n", 5, "a requirement has a fact or a finding"),
    (URL + "  adjust: {when: {host: a}}\n", 5, '"severity" is missing'),
    (URL + "  tests: {hit: {type: text/html}}\n", 5, "a test needs one of body"),
    (URL + "  tests: {miss: {body: a, severity: low}}\n", 5, 'unknown key "severity"'),
    (URL.replace("low", "severe"), 2, "expected one of: info low medium high critical"),
    (URL + URL, 5, "is already taken by"),
    (URL.replace("test.one", "Active.Script"), 1, "taken by the built-in rules/packs/active.yaml"),
    (URL.replace("test.one", "location.duplicate"), 1, "already names a deviation"),
    (URL.replace("test.one", "'a.b\r\n  c'"), 1, "must have the form family.name"),
    (HEAD, 1, '"fact" is missing'),
    (URL + "\tmatch: {}\n", 5, "not valid YAML"),
    (URL + "  match: *other\n", 5, 'no anchor "other"'),
    (URL + "---\n" + URL, 6, "one YAML document"),
    ("just words\n", 1, "expected a rule"),
    ("[" * 5000, 1, "more than 64 levels"),
    (LAUGHS, 3, "counting aliases"),
], ids=lambda value: str(value)[-30:])
def test_an_error_gives_file_line_and_cause(tmp_path, text, line, cause):
    pack = write(tmp_path / "pack.yaml", text)
    result = run("rules", "check", pack)
    assert result.returncode == 2 and not result.stdout
    assert any(f"{pack}:{line}: " in each and cause in each
               for each in result.stderr.decode().splitlines()), result.stderr


def test_a_broken_pack_stops_the_scan_and_every_error_is_shown(tmp_path):
    write(tmp_path / "a.yaml", SOUND)
    write(tmp_path / "b.yaml", [rule("b", fact="ulr"), rule("c", "hihg")])
    result = run("scan", "--rules", tmp_path, "-", stdin=archive(b"needle"))
    assert result.returncode == 2 and not result.stdout and result.stderr.count(b"b.yaml:") == 2


def test_a_missing_pack_is_named(tmp_path):
    result = run("rules", "check", tmp_path / "none.yaml")
    assert result.returncode == 2 and b"none.yaml: cannot be read: No such file" in result.stderr


@pytest.mark.parametrize("saved", [
    SOUND.encode("utf-8-sig"), SOUND.encode("utf-16"), SOUND.replace("\n", "\r\n").encode(),
    SOUND.upper().encode(), b"---\n" + SOUND.rstrip().encode(),
], ids=["bom", "utf-16", "crlf", "upper-case", "document-mark"])
def test_a_pack_loads_however_it_was_saved(tmp_path, saved):
    (tmp_path / "pack.yaml").write_bytes(saved)
    assert ids(scan(archive(b"needle"), "--rules", tmp_path)["findings"]) == {"test.one"}


def test_a_folder_gives_each_of_its_packs_once(tmp_path):
    pack = write(tmp_path / "a.yaml", [rule("a", match={"text": {"contains": {"list": "w"}}})])
    write(tmp_path / "deep" / "b.YML", [rule("b"), {"list": "w", "items": ["other"]}])
    write(tmp_path / "c.yaml", [{"list": "w", "items": ["needle"]}])
    write(tmp_path / "empty.yaml", "# Nothing yet.\n")
    for ignored in ("README.md", ".a.yaml", "a.yaml~"):
        write(tmp_path / ignored, "[")
    (tmp_path / "loop").symlink_to(tmp_path)
    report = scan(archive(b"needle"), "--rules", tmp_path, "--rules", pack)
    assert ids(report["findings"]) == {"test.a", "test.b"}


def test_failing_tests_are_reported_with_their_lines(tmp_path):
    pack = write(tmp_path / "pack.yaml", SOUND + """\
  tests:
    hit:
      - {type: text/plain, charset: utf-16, body: needle, severity: low}
      - {type: text/plain, body: hay}
      - {base64: bmVlZGxl, filename: a b.bin, severity: high}
      - {body: hay, parts: [{body: needle}]}
    miss:
      - {raw: needle}
      - {raw: needle, at_most: low}
""")
    result = run("rules", "test", pack)
    lines = result.stdout.decode().replace(str(pack), "").splitlines()
    assert result.returncode == 1 and lines == [
        ":10: test.one: expected a finding, but got none",
        ':11: test.one: expected high, but got low in part 1.2: "needle"',
        ':14: test.one: expected no finding, but got low in part 1: "needle"',
        "1 rule, 6 tests, 3 failed."]


def test_a_rule_without_tests_gets_a_warning(tmp_path):
    result = run("rules", "test", write(tmp_path / "pack.yaml", SOUND))
    assert result.returncode == 0 and b"warning: it has no hit test" in result.stdout


def test_list_takes_packs_and_families(tmp_path):
    pack = write(tmp_path / "pack.yaml", SOUND)
    assert run("rules", "list", pack).stdout.split() == b"test.one low A test.".split()
    listed = [entry["rule"]["id"] for entry in reports("rules", "list", "xml", "-f", "json")]
    assert "xml.xinclude" in listed and all(name.startswith("xml.") for name in listed)
    assert b'did you mean "xml"?' in run("rules", "list", "xlm").stderr


def test_fields_and_lists():
    assert re.search(rb"host +text", run("rules", "fields", "url").stdout)
    assert b"part.filename" in run("rules", "fields").stdout
    assert b"  72C24DD5-" in run("rules", "lists", "risky-classes").stdout.upper()
    assert b'did you mean "url"?' in run("rules", "fields", "ulr").stderr


def test_explain():
    finding = run("explain", "XML.External-Entity").stdout.decode()
    assert all(text in finding for text in ("usually high", "Example:", "What to do:", "CWE-611"))
    deviation = run("explain", "location.duplicate").stdout.decode()
    assert all(text in deviation for text in ("error", "Example:", "What to do:", "RFC 2557"))
    result = run("explain", "location.dupliacte")
    assert result.returncode == 2 and b'did you mean "location.duplicate"?' in result.stderr


def test_facts_show_what_a_rule_can_match():
    data = archive(b'<a href="https://example.org/&#97;">' + HOSTILE)
    text = run("facts", "-", stdin=data).stdout.decode()
    assert re.search(r'^1\.1 @\d+ url url="https://example.org/a" ', text, re.M)
    assert not UNSAFE & set(text)
    facts = reports("facts", "--format", "json", "-", stdin=data)
    assert any(fact["fact"] == "url" and fact["fields"].get("host") == "example.org"
               for fact in facts)


def test_the_hash_of_the_rules_follows_packs_and_policy(tmp_path):
    pack = write(tmp_path / "a.yaml", [rule(match=having("a"))])
    moved = write(tmp_path / "b.yaml", "# Moved.\r\n" + pack.read_text())
    daemon = write(tmp_path / "daemon", {"daemon": {"workers": 1}})
    policy = write(tmp_path / "policy", {"disable": "xml."})
    hashes = [scan(archive(), *options)["scanner"]["rules_sha256"] for options in (
        (), ("--config", policy), ("--rules", pack), ("--rules", moved, "--config", daemon))]
    assert len(set(hashes)) == 3 and hashes[2] == hashes[3]


def transcript(page):
    """The commands of a page's console blocks, each with the output that is shown."""
    for block in re.findall(r"```console\n(.*?)```", page, re.S):
        yield from re.findall(r"^\$ (.*?<<'END'\n(?s:.*?)^END\n|.*\n)((?:(?!\$ ).*\n)*)", block,
                              re.M)


def test_the_walk_through_works_as_shown(tmp_path):
    steps = list(transcript((ROOT / "docs" / "writing-rules.md").read_text()))
    assert len(steps) == 8
    for command, shown in steps:
        result = subprocess.run(["sh", "-c", command], cwd=tmp_path, text=True,
                                env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"},
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        pattern = ".*".join(map(re.escape, shown.strip().split("...")))
        assert re.fullmatch(pattern, result.stdout.strip(), re.S), (command, result.stdout)


def first_yaml_block(name):
    return re.search(r"```yaml\n(.*?)```", (ROOT / "docs" / name).read_text(), re.S)[1]


def test_the_examples_in_the_manual_load(tmp_path):
    pack = write(tmp_path / "rules.d" / "a.yaml", first_yaml_block("rule-language.md"))
    assert run("rules", "test", pack).stdout == b"1 rule, 2 tests, 0 failed.\n"
    policy = write(tmp_path / "policy.yaml", first_yaml_block("policy.md"))
    result = run("rules", "list", "--config", policy, "--format", "json", "local")
    assert json.loads(result.stdout)["rule"]["id"] == "local.file-host", result.stderr


@pytest.mark.parametrize("name, text", [("rules.txt", SOUND), ("rules.yaml", "")])
def test_a_rules_option_that_adds_nothing_gets_a_warning(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    result = run("scan", "--rules", tmp_path, "-", stdin=archive())
    assert result.returncode == 0 and f"{tmp_path}: warning".encode() in result.stderr
