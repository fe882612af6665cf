"""Debian's Exim with the clamd listener, set up as docs/gateways/exim.md says."""

import contextlib
import os

import pytest

from support import gateway_mail as mail
from support.daemon import Daemon, free_address, open_folder, server
from support.gateway_docs import daemon_config, smtp_send, snippet, unpacked

# The accounts exist only for these processes, through nss_wrapper.
EXIM, MHTSCAN = 61001, 61002
PASSWD = (f"root:x:0:0::/:/bin/false\nDebian-exim:x:{EXIM}:{EXIM}::/:/bin/false\n"
          f"mhtscan:x:{MHTSCAN}:{MHTSCAN}::/:/bin/false\n")
GROUP = f"root:x:0:\nDebian-exim:x:{EXIM}:mhtscan\nmhtscan:x:{MHTSCAN}:Debian-exim\n"

CONFIG = """
primary_hostname = mx.example.com
spool_directory = {folder}/spool
log_file_path = {folder}/spool/%slog
pid_file_path = {folder}/spool/pid
local_interfaces = {address}
keep_environment =
tls_advertise_hosts =
disable_ipv6
queue_only
acl_smtp_rcpt = accept
acl_smtp_data = check_data
{scanner}
begin acl
check_data:
{acl}
  accept
"""


@contextlib.contextmanager
def gateway(transport):
    program, address = unpacked("exim") / "usr/sbin/exim4", free_address()
    with open_folder() as folder, pytest.MonkeyPatch.context() as patch:
        for name, text in ("PASSWD", PASSWD), ("GROUP", GROUP):
            (folder / name).write_text(text)
            patch.setenv(f"NSS_WRAPPER_{name}", str(folder / name))
        patch.setenv("LD_PRELOAD", "libnss_wrapper.so")
        (folder / "spool").mkdir(0o750)
        os.chown(folder / "spool", EXIM, EXIM)
        tcp = free_address()
        places = {"/run/mhtscan": folder, "/var/spool/exim4": folder / "spool",
                  "127.0.0.1 3310": tcp.replace(":", " ")}
        config = daemon_config("exim", places)
        title = "Main section"
        if transport == "tcp":
            config["daemon"]["clamd"] = {"listen": tcp}
            title += ", for TCP"
        (folder / "exim.conf").write_text(CONFIG.format(
            folder=folder, address=address.replace(":", "."),
            scanner=snippet("exim", title, places), acl=snippet("exim", "DATA ACL", places)))
        command = [program, "-C", folder / "exim.conf", "-bdf"]
        with server(command, address, folder / "exim.log"), Daemon(folder, config) as daemon:
            yield address, folder / "spool", daemon


@pytest.fixture(scope="module", params=["unix", "tcp"])
def exim(request):
    with gateway(request.param) as running:
        yield running


@pytest.mark.parametrize("message, marks, frozen", [
    (mail.CLEAN, [], False), (mail.ENCRYPTED, ["Heuristics.Encrypted.zip"], False),
    (mail.TOO_DEEP, ["Heuristics.Limits.Exceeded.depth"], True),
    (mail.sized(2 << 20), ["Heuristics.Limits.Exceeded.size"], True),
], ids=["clean", "encrypted", "deep", "large"])
def test_accepted_mail(exim, message, marks, frozen):
    address, spool, daemon = exim
    before = daemon.metric('scan_duration_seconds_count{listener="clamd"}')
    ((code, text),) = smtp_send(address, b"X-Mhtscan: forged\r\n" + message)
    assert code == 250, (spool / "mainlog").read_text()
    lines = (spool / "input" / f"{text.split('=')[-1]}-H").read_text().splitlines()
    # A header's length is followed by "*" if it has been removed.
    assert [line[16:] for line in lines if line[3:].startswith("  X-Mhtscan: ")] == marks
    assert any(line.startswith("-frozen") for line in lines) == frozen
    assert daemon.metric('scan_duration_seconds_count{listener="clamd"}') == before + 1


def test_dangerous_mail_is_rejected(exim):
    ((code, text),) = smtp_send(exim[0], mail.DANGEROUS)
    assert code == 550 and mail.DANGEROUS_RULE in text


def test_without_an_answer_the_sender_is_put_off():
    with gateway("unix") as (address, _, daemon):
        daemon.config["daemon"]["clamd"]["folders"] = []
        daemon.write_config()
        daemon.reload()
        assert smtp_send(address, mail.CLEAN)[0][0] == 451
        daemon.stop()
        assert smtp_send(address, mail.CLEAN)[0][0] == 451
