"""VBA source from real documents equals what olevba prints, also when wrapped as ActiveMime."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest

from support.archives import mail
from support.compound import activemime
from support.program import run

DOCUMENTS = ["testWORD_macros.doc", "testWORD_macros.docm", "testEXCEL_macro.xls",
             "testEXCEL_macro.xlsm", "testPPT_macros.ppt", "testPPT_macros.pptm"]


def their_modules(path):
    olevba = os.environ.get("OLEVBA") or shutil.which("olevba")
    if not olevba:
        pytest.skip("olevba is not on PATH, and OLEVBA does not name it")
    output = subprocess.run([olevba, "--json", "--code", "--attr", "--no-xlm", path],
                            capture_output=True).stdout
    return {macro["vba_filename"]: macro["code"].strip()
            for entry in json.loads(output) for macro in entry.get("macros", ())}


def our_modules(path, folder):
    run("extract", path, "-o", folder)
    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["complete"]
    return {part["filename"]: (folder / part["file"]).read_bytes().decode().strip()
            for part in manifest["parts"] if part["origin"] == "vba-source"}


def compound_file_of(path):
    if not zipfile.is_zipfile(path) or path.read_bytes()[:2] != b"PK":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        (name,) = [name for name in archive.namelist() if name.endswith("vbaProject.bin")]
        return archive.read(name)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_source_equals_olevbas(samples, tmp_path, name):
    (path,) = (samples / "office").rglob(name)
    theirs = their_modules(path)
    assert theirs and our_modules(path, tmp_path / "plain") == theirs
    for opaque in (4, 508):
        wrapped = tmp_path / f"{opaque}.mht"
        wrapped.write_bytes(mail(activemime(compound_file_of(path), opaque), "editdata.mso",
                                 "application/x-mso"))
        assert our_modules(wrapped, tmp_path / str(opaque)) == theirs
