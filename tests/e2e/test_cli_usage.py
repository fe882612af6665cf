"""Options, help, exit statuses, and the files that must name the same options as the help."""

import re
import shutil
import subprocess

import pytest

from support import specimens
from support.program import ROOT, ids, run, scan, validate

COMMANDS = ["scan", "validate", "extract", "explain", "rules", "facts"]
COMPLETIONS = ROOT / "packaging" / "completions"


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]*", text))


def options_of(command):
    text = run(command, "-h").stdout.decode()
    return set(re.findall(r"^  (?:-\w,|   ) (--[a-z0-9-]+)", text, re.M))


def test_version():
    result = run("--version")
    assert result.returncode == 0
    assert result.stdout.decode() == f"mhtscan {scan(b'text')['scanner']['version']}\n"


def test_help_lists_each_command():
    listed = re.findall(r"^  ([a-z]+) ", run("--help").stdout.decode(), re.M)
    assert sorted(listed) == sorted(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_of_a_command_fits_a_screen(command):
    result = run(command, "--help")
    assert result.returncode == 0 and result.stdout == run("help", command).stdout
    assert result.stdout.startswith(f"Usage: mhtscan {command} ".encode())
    assert max(map(len, result.stdout.decode().splitlines())) <= 80


@pytest.mark.parametrize("arguments, says", [
    ([], "Usage:"),
    (["scan"], "no input"),
    (["validate"], "no input"),
    (["scna", "-"], 'did you mean "scan"'),
    ([ROOT / "Makefile"], "mhtscan scan "),
    (["scan", "--fromat=json", "-"], 'did you mean "--format"'),
    (["scan", "--format", "jsno", "-"], 'did you mean "json"'),
    (["scan", "-", "--format"], "--format needs a value"),
    (["scan", "-", "-j"], "-j needs a value"),
    (["scan", "--md5=yes", "-"], "--md5 takes no value"),
    (["scan", "-Z", "-"], 'unknown option "-Z"'),
    (["scan", "--fail-on", "error", "-"], "medium high critical"),
    (["validate", "--fail-on", "critical", "-"], "note warning error"),
    (["validate", "--md5", "-"], "validate does not take --md5"),
    (["scan", "--jobs", "0", "-"], "from 1 to 256"),
    (["scan", "--max-input", "1X", "-"], "such as 500K"),
    (["scan", "--max-input", "99999999999999999999G", "-"], "such as 500K"),
    (["scan", "--max-seconds", "1k", "-"], "whole number of seconds"),
    (["scan", "--max-depth", "-1", "-"], "from 1 to 256"),
    (["scan", "--base-url", "example.com/a", "-"], "absolute URL"),
    (["scan", "--config", "/nonexistent.yaml", "-"], "/nonexistent.yaml"),
    (["scan", "--rules", "/nonexistent.yaml", "-"], "/nonexistent.yaml"),
    (["scan", "--\x1b[2J"], "\\x1b[2J"),
    (["extract", "-"], "-o DIR or --part"),
    (["extract", ROOT, "-o", "/nonexistent"], "not a folder"),
])
def test_usage_errors(arguments, says):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, b"")
    assert says in result.stderr.decode()


@pytest.mark.parametrize("text, options, status", [
    (b"nothing", [], 0),
    (b"LOW-MARKER", [], 0),
    (b"LOW-MARKER", ["--fail-on", "low"], 1),
    (b"MEDIUM-MARKER", [], 1),
    (b"MEDIUM-MARKER", ["--fail-on=HIGH"], 0),
    (b"HIGH-MARKER", ["--fail-on", "high"], 1),
    (b"HIGH-MARKER", ["--ignore", "qp,local"], 0),
    (b"HIGH-MARKER", ["--exit-zero"], 0),
    (b"nothing", ["/nonexistent"], 2),
    (b"HIGH-MARKER", ["/nonexistent"], 1),
    (b"HIGH-MARKER", ["/nonexistent", "--exit-zero"], 2),
    (b"", [], 2),
])
def test_status_of_scan(tmp_path, text, options, status):
    assert run("scan", *specimens.pack(tmp_path), "-", *options, stdin=text).returncode == status


@pytest.mark.parametrize("data, options, status", [
    (specimens.archive(), [], 0),
    (specimens.clashing(), [], 1),
    (specimens.clashing(), ["--ignore", "location.duplicate"], 0),
    (specimens.archive(b'<img src="gone.png">'), [], 0),
    (specimens.archive(b'<img src="gone.png">'), ["--fail-on", "note"], 1),
    (b"", [], 2),
], ids=range(6))
def test_status_of_validate(data, options, status):
    assert run("validate", *options, "-", stdin=data).returncode == status


def test_what_is_ignored_is_counted():
    report = validate(specimens.clashing(), "--ignore", "location")
    assert {"id": "location.duplicate", "count": 1} in report["ignored"]
    assert "location.duplicate" not in ids(report["deviations"])


@pytest.mark.parametrize("selector, left_out", [
    ("active.script", {"active.script"}),
    ("active.script-h", {"active.script-host-api"}),
    ("active.scr", {"active.script", "active.script-host-api"}),
    ("act", {"active.script", "active.script-host-api"}),
])
def test_ignore_takes_any_prefix_but_a_whole_id_stands_for_itself(selector, left_out):
    page = specimens.archive(b'<script>new ActiveXObject("WScript.Shell")</script>')
    assert ids(scan(page, "--ignore", selector)["ignored"]) == left_out


def test_explain_takes_the_name_that_a_gateway_logs():
    result = run("explain", "Mhtscan.xml.external-entity")
    assert result.returncode == 0 and result.stdout == run("explain", "xml.external-entity").stdout


def test_a_misspelt_ignore_is_pointed_out():
    result = run("validate", "--ignore", "location.dupilcate", "-", stdin=specimens.archive())
    assert result.returncode == 0 and b'did you mean "location.duplicate"' in result.stderr


def test_limits_come_from_options_before_the_configuration(tmp_path):
    config = tmp_path / "site.yaml"
    config.write_bytes(b"\xef\xbb\xbfLimits:\r\n  Input: 1 KiB\r\n")
    for command in (scan, validate):
        assert command(b"x" * 1024, "--config", config)["complete"]
        assert command(b"x" * 1025, "--config", config)["incomplete"] == ["limit"]
        assert command(b"x" * 1025, "--max-input=2k", "--config", config)["complete"]


@pytest.mark.parametrize("option", ["--max-parts=1", "--max-depth=1", "--max-header-field=20"])
def test_each_limit_reaches_the_scan(option):
    nested = specimens.archive(b"<p>Outer</p>", specimens.archive().replace(b"=_b", b"=_inner"))
    assert scan(nested)["complete"]
    assert scan(nested, option)["incomplete"] == ["limit"]


@pytest.mark.parametrize("line, says", [("dept: 3", '"depth"'), ("depth: many", "from 1 to 256")])
def test_a_bad_limit_in_the_configuration_names_its_line(tmp_path, line, says):
    (tmp_path / "site.yaml").write_text(f"limits:\n  {line}\n")
    result = run("validate", "--config", tmp_path / "site.yaml", "-")
    assert result.returncode == 2
    assert b"site.yaml:2: " in result.stderr and says in result.stderr.decode()


@pytest.mark.parametrize("name", ["docs/man/mhtscan.1", "docs/command-line.md"])
def test_the_manuals_name_the_options_of_the_help(name):
    named = options_in((ROOT / name).read_text().replace("\\-", "-").replace("\\fB", ""))
    assert named - {"--max-"} | {"--version"} == set().union(*map(options_of, COMMANDS))


# Each script prints what its shell would offer for "mhtscan COMMAND --".
OFFERS = {
    "bash": "source mhtscan.bash; COMP_WORDS=(mhtscan {} --); COMP_CWORD=2; _mhtscan;"
            " echo ${{COMPREPLY[*]}}",
    "zsh": "_arguments() {{ print -l -- ${{@%%\\[*}} }}; words=(mhtscan {} --); CURRENT=3;"
           " fpath=(.); autoload _mhtscan; _mhtscan",
    "fish": "source mhtscan.fish; complete -C 'mhtscan {} --'",
}


@pytest.mark.parametrize("shell", OFFERS)
def test_completions_offer_the_options_of_the_help(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    for command in COMMANDS:
        offered = subprocess.run([shutil.which(shell), "-c", OFFERS[shell].format(command)],
                                 cwd=COMPLETIONS, env={"HOME": tmp_path}, check=True,
                                 capture_output=True, text=True)
        assert options_in(offered.stdout) == options_of(command), command
