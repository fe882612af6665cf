"""Runs the commands that the manuals show."""

import os
import re
import shutil
import subprocess

import pytest

from support import specimens
from support.program import BUILD, ROOT


def follow(page, folder, *tools):
    """Runs each shell block of a page in turn, and gives what each printed."""
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    settings = {"PATH": f"{BUILD}:{os.environ['PATH']}", "HOME": folder, "LC_ALL": "C"}
    printed = []
    for block in re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S):
        result = subprocess.run(["sh", "-ec", block], cwd=folder, env=settings, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        assert result.returncode == 0, block + result.stdout
        printed.append(result.stdout)
    return printed


def test_the_triage_walk_through(tmp_path):
    suspects = tmp_path / "suspects"
    # Long names, so that their list is more than one block for GNU parallel.
    maildir = suspects / "mail" / ("m" * 250) / ("n" * 250) / "cur"
    maildir.mkdir(parents=True)
    for number in range(450):
        (maildir / f"{number:03}:2,S").write_bytes(specimens.mail(b"Hello"))
    (suspects / "empty").write_bytes(b"")
    (suspects / "outbox").write_bytes(specimens.mbox_entry(b"One") + specimens.mbox_entry(b"Two"))
    (suspects / "invoice.mht").write_bytes(specimens.archive(
        b'<p>Invoice</p><img src="file://files.invalid/share/a.png">',
        specimens.part(b'<!DOCTYPE r [<!ENTITY e SYSTEM "http://files.invalid/e">]><r>&e;</r>',
                       b"text/xml", b"Content-Location: https://example.com/a.xml")))

    summary, listing, reading, parts, *_ = follow("triage.md", tmp_path, "jq", "parallel")
    assert "454 inputs: 1 dangerous, 1 incomplete, 452 clean\nstatus 1" in summary
    assert [line.split("\t")[:2] for line in listing.splitlines()] == [
        ["dangerous", "suspects/invoice.mht"], ["incomplete", "suspects/empty"]]
    assert reading.startswith("DANGEROUS") and "files[.]invalid" in reading
    assert "1.2_a_xml.bin" in parts and "<p>Invoice</p>" in parts
    assert "domain\tfiles.invalid\n" in (tmp_path / "block.tsv").read_text()
    assert "454 inputs" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "sharded.jsonl").read_bytes() == (tmp_path / "reports.jsonl").read_bytes()


def test_the_commands_for_authors_of_writers(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "page.mht").write_bytes(specimens.archive())
    checked, asserted = follow("validating.md", tmp_path, "jq")
    assert checked.startswith("out/page.mht: conforming") and asserted == "true\n"
    assert 'failures="0"' in (tmp_path / "junit.xml").read_text()
    assert '"version":"2.1.0"' in (tmp_path / "mhtscan.sarif").read_text()
