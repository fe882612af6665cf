"""The extract command."""

import hashlib
import io
import json
import re
import resource
import stat
import zipfile

import pytest

from support import schema, specimens
from support.program import run, scan

NAMES = [b"../../up.exe", b"/etc/absolute", b"..\\..\\up.bat", b"..", b".bashrc", b"-rf", b"CON",
         b"manifest.json", b"twin.txt", b"twin.txt", b"TWIN.TXT", b"a" * 600 + b".js", b"a\0b\nc",
         specimens.HOSTILE]


def attachment(name, body):
    escaped = b"".join(b"%%%02X" % byte for byte in name)
    return specimens.part(body, b"application/octet-stream",
                          b"Content-Disposition: attachment; filename*=utf-8''" + escaped)


def checked_parts(folder):
    """The manifest's parts that have a file, after comparing the folder with them."""
    manifest = schema.check(json.loads((folder / "manifest.json").read_bytes()))
    parts = [part for part in manifest["parts"] if "file" in part]
    assert sorted(path.name for path in folder.iterdir()) == sorted(
        ["manifest.json", *(part["file"] for part in parts)])
    for part in parts:
        path = folder / part["file"]
        assert hashlib.sha256(path.read_bytes()).hexdigest() == part["sha256"]
        assert path.lstat().st_mode == stat.S_IFREG | 0o600
    return parts


def test_the_manifest_is_the_report_of_a_scan(tmp_path):
    data = specimens.archive(b"<p>Page</p>", attachment(b"report.pdf.exe", b"bytes"))
    result = run("extract", "-", "-o", tmp_path / "new" / "out", stdin=data)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
    manifest = json.loads((tmp_path / "new" / "out" / "manifest.json").read_bytes())
    assert [part.pop("file", None) for part in manifest["parts"]] == [
        None, "1.1_text_html.bin", "1.2_report_pdf_exe.bin"]
    assert manifest == scan(data)


def test_hostile_names_stay_inside(tmp_path):
    data = specimens.archive(b"", *(attachment(name, b"%d" % n) for n, name in enumerate(NAMES)))
    folder = tmp_path / "a" / "b" / "out"
    assert run("extract", "-", "-o", folder, stdin=data).returncode == 0
    parts = checked_parts(folder)
    assert len(parts) == len(NAMES) + 1
    assert all(re.fullmatch(r"1\.\d+_[\w-]{1,64}\.bin", part["file"], re.A) for part in parts)
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {folder}


def test_unpacked_and_hidden_content_is_written(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("../member.txt", "In the archive")
    data = specimens.archive(b"<p>Page</p>", attachment(b"a.zip", packed.getvalue()),
                             epilogue=b"<p>After the end</p>")
    assert run("extract", "-", "-o", tmp_path, stdin=data).returncode == 0
    contents = {(tmp_path / part["file"]).read_bytes() for part in checked_parts(tmp_path)}
    assert contents >= {packed.getvalue(), b"In the archive", b"<p>After the end</p>"}


@pytest.mark.parametrize("kind", ["mht", "containers", "office"])
def test_real_files_match_their_manifests(samples, tmp_path, kind):
    paths = sorted(path for path in (samples / kind).rglob("*") if path.is_file())
    origins = set()
    for number, path in enumerate(paths[::max(1, len(paths) // 12)]):
        result = run("extract", path, "--message", 1, "-o", tmp_path / str(number))
        assert b"cannot" not in result.stderr
        origins |= {part["origin"] for part in checked_parts(tmp_path / str(number))}
    assert ("vba-source" if kind == "office" else "mime") in origins


@pytest.mark.parametrize("name", ["1.2_a.bin", "manifest.json"])
@pytest.mark.parametrize("as_link", [False, True])
def test_nothing_is_overwritten_or_followed(tmp_path, name, as_link):
    folder = tmp_path / "out"
    folder.mkdir()
    (tmp_path / "kept").write_text("kept")
    if as_link:
        (folder / name).symlink_to(tmp_path / "target")
    else:
        (folder / name).hardlink_to(tmp_path / "kept")
    result = run("extract", "-", "-o", folder, stdin=specimens.archive(b"", attachment(b"a", b"x")))
    assert result.returncode == 2 and b"nothing is overwritten" in result.stderr
    assert [path.name for path in folder.iterdir()] == [name]
    assert (tmp_path / "kept").read_text() == "kept" and not (tmp_path / "target").exists()


def test_a_folder_that_is_a_link_is_refused(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    result = run("extract", "-", "-o", f"{tmp_path}/link/", stdin=specimens.archive())
    assert result.returncode == 2 and b"symbolic link" in result.stderr
    assert not list((tmp_path / "real").iterdir())


def test_a_file_that_does_not_fit_leaves_nothing_behind(tmp_path):
    result = run("extract", "-", "-o", tmp_path, stdin=specimens.archive(b"x" * 9000),
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)))
    assert result.returncode == 2 and b"too large" in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_missing_input_makes_no_folder(tmp_path):
    result = run("extract", tmp_path / "missing", "-o", tmp_path / "out")
    assert result.returncode == 2 and b"No such file" in result.stderr
    assert not list(tmp_path.iterdir())


def test_one_part_goes_to_standard_output():
    body = bytes(range(256)) * 2000
    data = specimens.archive(b"<p>Page</p>", attachment(b"a", body))
    result = run("extract", "-", "--part", "1.2", stdin=data)
    assert (result.returncode, result.stdout) == (0, body)
    result = run("extract", "-", "--part", "1.3", stdin=data)
    assert (result.returncode, result.stdout) == (2, b"") and b"no part 1.3" in result.stderr
    assert "send it to a file" in specimens.on_terminal("extract", "-", "--part", "1")


def test_the_messages_of_an_mbox(tmp_path):
    mailbox = specimens.mbox_entry(b"One") + specimens.mbox_entry(b"Two")
    assert run("extract", "-", "-o", tmp_path, stdin=mailbox).returncode == 0
    assert [len(checked_parts(tmp_path / f"message-{n}")) for n in (1, 2)] == [1, 1]
    assert run("extract", "-", "--part=1", "--message=2", stdin=mailbox).stdout.strip() == b"Two"
    assert b"--message" in run("extract", "-", "--part=1", stdin=mailbox).stderr
    assert b"no message 3" in run("extract", "-", "--part=1", "--message=3", stdin=mailbox).stderr
