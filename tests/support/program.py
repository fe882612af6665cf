"""Runs the built programs."""

import json
import os
import resource
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MHTSCAN_BUILD", ROOT / "build"))
MHTSCAN = BUILD / "mhtscan"
MHTSCAND = BUILD / "mhtscand"
CORPUS = ROOT / "corpus"


def run(*arguments, stdin=b"", **options):
    options.setdefault("timeout", 300)
    return subprocess.run([MHTSCAN, *map(str, arguments)], input=stdin, capture_output=True,
                          **options)


def reports(*arguments, stdin=b""):
    """The JSON reports that a command prints."""
    result = run(*arguments, stdin=stdin)
    assert result.returncode in (0, 1, 2) and result.stdout, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def scan(data, *options):
    (report,) = reports("scan", *options, "-", stdin=data)
    return report


def validate(data, *options):
    (report,) = reports("validate", *options, "-", stdin=data)
    return report


def capped_run(*arguments, stdin=b""):
    """With 512 MiB of memory and 20 seconds of processor time."""
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return run(*arguments, stdin=stdin, preexec_fn=cap)


def capped_scan(data, *options):
    """The report of a scan that must end by itself under those caps."""
    report = json.loads(capped_run("scan", *options, "-", stdin=data).stdout)
    assert not {gap["kind"] for gap in report.get("gaps", ())} & {"time", "memory"}
    assert "internal" not in report.get("incomplete", ())
    return report


def batch(folder, inputs, *arguments):
    """The report on each of many inputs, from one run, which is far quicker than one run each."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (folder / f"{number:07}.mht").write_bytes(data)
    result = reports(*arguments, folder)
    assert len(result) == len(inputs)
    return result


def ids(entries):
    return {entry["id"] for entry in entries}
