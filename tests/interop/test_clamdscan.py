"""ClamAV's own client, set up as docs/gateways/other-clients.md says."""

import subprocess

import pytest

from support import gateway_mail as mail
from support.daemon import Daemon
from support.gateway_docs import installed, snippet

FILES = {
    "clean": (mail.CLEAN, "OK"),
    "dangerous": (mail.DANGEROUS, f"Mhtscan.{mail.DANGEROUS_RULE} FOUND"),
    "encrypted": (mail.ENCRYPTED, "Heuristics.Encrypted.zip FOUND"),
    "oversized": (mail.sized(5 << 20), "Heuristics.Limits.Exceeded.size FOUND"),
}
MODES = ["", "--stream", "--fdpass", "--multiscan", "--allmatch", "--multiscan --stream",
         "--multiscan --fdpass"]


@pytest.fixture(scope="module")
def files(server_folder):
    (server_folder / "files").mkdir()
    for name, (data, _) in FILES.items():
        (server_folder / "files" / name).write_bytes(data)
    return server_folder / "files"


@pytest.fixture(scope="module")
def clamdscan(server_folder, files):
    config = {"limits": {"input": "1M"}, "daemon": {"clamd": {
        "listen": f"unix:{server_folder}/clamd.sock", "folders": [str(files)]}}}
    path = server_folder / "clamd.conf"
    path.write_text(snippet("other-clients", "clamd.conf", {"/run/mhtscan": server_folder}))
    with Daemon(server_folder, config):
        yield lambda *arguments: subprocess.run(
            [installed("clamdscan"), f"--config-file={path}", "--no-summary", *arguments],
            capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("mode", MODES)
def test_each_file(clamdscan, files, mode):
    for name, (_, reply) in FILES.items():
        result = clamdscan(*mode.split(), files / name)
        assert (result.stdout, result.returncode) == (f"{files / name}: {reply}\n", reply != "OK")


@pytest.mark.parametrize("mode", MODES)
def test_a_folder(clamdscan, files, mode):
    result = clamdscan(*mode.split(), "--infected", files)
    assert result.returncode == 1
    assert sorted(result.stdout.splitlines()) == [
        f"{files / name}: {reply}" for name, (_, reply) in FILES.items() if reply != "OK"]


def test_a_path_outside_the_folders_is_an_error(clamdscan, server_folder):
    assert clamdscan(server_folder / "clamd.conf").returncode == 2


def test_commands(clamdscan):
    assert clamdscan("--ping", "1").returncode == clamdscan("--reload").returncode == 0
    assert clamdscan("--version").stdout.startswith("ClamAV 1.0.0/")
