"""docs/rfc-coverage.md names only checks that exist, and every check that rests on its RFCs."""

import re

from support.checks import check_levels
from support.program import ROOT


def named_ids():
    text = (ROOT / "docs/rfc-coverage.md").read_text()
    return set(re.findall(r"`([a-z0-9]+\.[a-z0-9-]+)`", text))


def test_every_id_exists():
    packs = "".join(path.read_text() for path in (ROOT / "rules/packs").glob("*.yaml"))
    rules = set(re.findall(r"^- id: (\S+)", packs, re.MULTILINE))
    assert named_ids() - set(check_levels()) - rules == set()


def test_every_check_of_these_rfcs_is_traced():
    table = "".join(path.read_text() for path in (ROOT / "reports/checks").glob("*.def"))
    rows = re.findall(r'^CHECK\(\w+,\s*"([^"]+)",[^"]*"([^"]+)"', table, re.MULTILINE)
    assert len(rows) == len(check_levels())
    resting = {check for check, source in rows if re.search(r"2557|2387|2046 §5\.1", source)}
    assert resting - named_ids() == set()
