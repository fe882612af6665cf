"""Our model of Chromium's MHTML reader, against the browser."""

import os

from support import ambiguity, faults
from support.chromium import Chromium
from support.program import CORPUS, batch

MIXTURES = int(os.environ.get("MIXTURES", 150))


def test_the_model_opens_and_shows_what_the_browser_does(tmp_path):
    names, files = zip(*ambiguity.cases().items(), *faults.mixtures(3, MIXTURES, most=3))
    found = batch(tmp_path, files, "scan", "--rules", CORPUS / "marker.yaml")
    disagreements, opened, marked = [], 0, 0
    with Chromium() as browser:
        for name, report in zip(names, found):
            browser.open("about:blank")
            browser.open(f"file://{report['input']['path']}")
            text = browser.text()
            opens = text != ""
            findings = [each for each in report["findings"] if each["id"] == "local.marker"]
            if opens != report["chromium"]["opens"]:
                disagreements.append((name, "opens", opens))
            # The marker is on the screen only in what we scanned, and always when it is in the
            # part that we say is shown.
            shows_marker = ambiguity.MARKER.decode() in text
            in_root = any(each["part"] == report["chromium"].get("shows") and not each.get("view")
                          for each in findings)
            if shows_marker and not findings:
                disagreements.append((name, "marker missed"))
            if in_root and not shows_marker and isinstance(name, str) and "charset" not in name:
                disagreements.append((name, "another part is shown"))
            opened += opens
            marked += shows_marker
    assert disagreements == []
    assert marked >= 41 and opened < len(files)
