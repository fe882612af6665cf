"""Writes rule packs and policies for tests, and reads the built-in packs."""

import yaml

from support.program import ROOT, scan

BUILT_IN = ROOT / "rules" / "packs"


def rule(name="one", severity="medium", **keys):
    """A rule of the family `test`. Without a fact or triggers, it reads `content`."""
    if "triggers" not in keys:
        keys.setdefault("fact", "content")
    return {"id": f"test.{name}", "severity": severity, "summary": "A test.", **keys}


def having(text):
    return {"text": {"contains": text}}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else yaml.safe_dump(content))
    return path


def judge(folder, entries, data, *options, policy=None):
    """The report on `data`, with only the findings of the family `test`."""
    if policy is not None:
        options += ("--config", write(folder / "policy.yaml", policy))
    report = scan(data, "--rules", write(folder / "pack.yaml", entries), *options)
    report["findings"] = [each for each in report["findings"] if each["id"].startswith("test.")]
    return report


def outline(report, *keys):
    return sorted(tuple(finding[key] for key in keys) for finding in report["findings"])


def as_list(value):
    return [] if value is None else value if isinstance(value, list) else [value]


def built_in_rules():
    """Read with every scalar as text, as the engine reads them."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    return [entry for path in sorted(BUILT_IN.rglob("*.yaml"))
            for entry in yaml.load(path.read_bytes(), loader) if "id" in entry]
