"""Reads the table of deviations in reports/checks."""

import functools
import re

from support.program import ROOT


@functools.cache
def check_levels():
    """The stated level of each check, by id."""
    text = "".join(path.read_text() for path in sorted((ROOT / "reports/checks").glob("*.def")))
    rows = re.findall(r'^CHECK\(\s*\w+,\s*"([^"]+)",\s*LEVEL_(\w+)', text, re.MULTILINE)
    return {check: level.lower() for check, level in rows}
