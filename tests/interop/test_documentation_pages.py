"""Ordinary pages that no rule was tuned to are clean: Debian's manuals, saved as archives."""

import mimetypes
import os
import random
import re
from pathlib import Path
from urllib.parse import quote, unquote

import pytest

from support.program import batch
from support.specimens import part

FOLDERS = [Path("/usr/share/doc"), Path("/usr/share/gtk-doc/html")]
PAGES_PER_MANUAL = int(os.environ.get("PAGES_PER_MANUAL", 40))
EMBEDDED = re.compile(rb"""<(?:script|img|link|i?frame|object|embed)\b[^>]*?\b(?:src|href|data)=
                           ["']([^"'#?:]+)["'#?] | (?:url\(|@import\s+)["']?([^"'#?:()]+)""",
                      re.I | re.X)


def sample_pages():
    chance = random.Random(5)
    for manual in sorted(path for folder in FOLDERS for path in folder.glob("*")):
        pages = sorted(page for page in manual.rglob("*.html") if page.is_file())
        yield from chance.sample(pages, min(len(pages), PAGES_PER_MANUAL))


def resources(page):
    """The page, and the scripts, style sheets and images that it loads, at any remove."""
    found = [page]
    for path in found:
        if path is not page and path.suffix != ".css":
            continue
        for match in EMBEDDED.finditer(path.read_bytes()):
            name = unquote((match[1] or match[2]).decode("latin-1"))
            target = Path(os.path.normpath(path.parent / name))
            if (target not in found and target.suffix != ".html"
                    and target.is_relative_to("/usr/share") and os.path.isfile(target)):
                found.append(target)
    return found


def saved(page):
    body = b""
    for path in resources(page):
        media_type, packing = mimetypes.guess_type(path.name)
        media_type = "application/octet-stream" if packing or not media_type else media_type
        location = "Content-Location: https://docs.example.org" + quote(str(path))
        body += b"--=_b\r\n%s\r\n" % part(path.read_bytes(), media_type.encode(), location.encode())
    return (b'MIME-Version: 1.0\r\nContent-Type: multipart/related; type="text/html"; '
            b'boundary="=_b"\r\n\r\n%s--=_b--\r\n' % body)


def test_saved_manuals_are_clean(tmp_path):
    pages = list(sample_pages())
    if len(pages) < 200:
        pytest.skip("too few HTML manuals are installed; `tools/deps.sh interop` adds some")
    reports = batch(tmp_path, [saved(page) for page in pages], "scan")
    types = [{each["declared_type"] for each in report["parts"]} for report in reports]
    assert sum("text/javascript" in each for each in types) >= 40
    assert sum("text/css" in each for each in types) >= 40
    alarms = [f"{page}: {report['verdict']} {report.get('gaps', '')} " + ", ".join(
        f"{finding['id']} ({finding['evidence'][:80]!r})" for finding in report["findings"]
        if finding["severity"] not in ("info", "low"))
        for page, report in zip(pages, reports) if report["verdict"] != "clean"]
    assert not alarms, "\n".join(alarms)
