"""Real containers open with the attachments that independent tools find in them."""

import hashlib
import mailbox
import shutil
import subprocess
import zipfile

import pytest

from support.program import reports

# The tnef program leaves this in front of an embedded object.
STORAGE_INTERFACE = bytes.fromhex("0b00000000000000c000000000000046")


def digest(content):
    return hashlib.sha256(content).hexdigest()


def scanned(samples, pattern):
    paths = sorted((samples / "containers").glob(pattern))
    assert paths
    return zip(paths, reports("scan", *paths))


def attachments(report):
    return [part for part in report["parts"] if part["origin"] == "attachment"]


def test_tnef_agrees_with_the_tnef_program(samples, tmp_path):
    if not shutil.which("tnef"):
        pytest.skip("tnef is not installed")
    for path, report in scanned(samples, "tnef/*/*"):
        folder = tmp_path / path.name
        folder.mkdir()
        subprocess.run(["tnef", "--number-backups", "--ignore-cruft", "-C", folder, path],
                       capture_output=True)
        theirs = {file.name: digest(file.read_bytes().removeprefix(STORAGE_INTERFACE))
                  for file in folder.iterdir()}
        ours = attachments(report)
        assert report["complete"], path
        assert sorted(part["sha256"] for part in ours) == sorted(theirs.values()), path
        for part in ours:
            if part["filename"] and part["filename"].isascii():
                assert theirs.get(part["filename"]) == part["sha256"], path


def stored_attachments(file):
    """The name and SHA-256 of each attachment at any depth. An embedded message has no bytes."""
    def stream(storage, name):
        path = [*storage, f"__substg1.0_{name}"]
        return file.openstream(path).read() if file.exists(path) else None

    for storage in file.listdir(streams=False, storages=True):
        if storage[-1].startswith("__attach_version1.0_#"):
            names = [(stream(storage, field + kind) or b"").decode(charset).rstrip("\0")
                     for field in ("3707", "3704", "3001")
                     for kind, charset in (("001F", "utf-16-le"), ("001E", "cp1252"))]
            content = stream(storage, "37010102")
            yield next(filter(None, names)), None if content is None else digest(content)


def test_outlook_messages_agree_with_olefile(samples):
    olefile = pytest.importorskip("olefile")
    for path, report in scanned(samples, "msg/*/*"):
        with olefile.OleFileIO(path) as file:
            theirs = sorted(stored_attachments(file))
        assert sorted((part["filename"], part.get("sha256"))
                      for part in attachments(report)) == theirs, path
        assert report["verdict"] == "clean", path
        assert any(part["origin"] == "message-body" for part in report["parts"]), path


def test_rtf_bodies_agree_with_the_tnef_program(samples, tmp_path):
    if not shutil.which("tnef"):
        pytest.skip("tnef is not installed")
    compared = 0
    for path, report in scanned(samples, "tnef/*/*"):
        for part in report["parts"]:
            if part.get("steps") == "compressed-rtf":
                subprocess.run(["tnef", "--overwrite", "--save-body=body", "--body-pref=r", "-C",
                                tmp_path, path], capture_output=True)
                assert part["sha256"] == digest((tmp_path / "body.rtf").read_bytes().rstrip(b"\0"))
                compared += 1
    assert compared


def test_documents_agree_with_zipfile(samples):
    for path, report in scanned(samples, "docx/*/*"):
        with zipfile.ZipFile(path) as archive:
            theirs = {entry.filename: digest(archive.read(entry))
                      for entry in archive.infolist() if not entry.is_dir()}
        assert {part["filename"]: part["sha256"] for part in report["parts"]
                if part["origin"] == "archive-member"} == theirs, path
        assert report["verdict"] == "clean", path
        assert "text/html" in {part["detected_type"] for part in report["parts"]}, "the altChunk"


def test_mailboxes_agree_with_python(samples):
    paths = sorted((samples / "containers").glob("mbox/*/*"))
    assert paths
    for path in paths:
        # Python also splits at a sentence that starts with "From", which leaves no header.
        theirs = [{part.get_filename() for part in message.walk()} - {None}
                  for message in mailbox.mbox(path, create=False) if message.keys()]
        ours = [{part["filename"] for part in report["parts"]} - {None}
                for report in reports("scan", path)]
        assert ours == (theirs or [set()]), path
