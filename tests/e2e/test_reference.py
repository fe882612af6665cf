"""The generated reference pages."""

import subprocess
import sys

from support.program import MHTSCAN, ROOT


def test_the_pages_are_current(tmp_path):
    subprocess.run([sys.executable, "-B", ROOT / "tools" / "reference.py", MHTSCAN, tmp_path],
                   check=True)
    stale = [name for name in ("facts.md", "rules.md", "checks.md")
             if (tmp_path / name).read_bytes() != (ROOT / "docs/reference" / name).read_bytes()]
    assert not stale, "run `make docs`"
