"""Debian's rspamd with the clamd listener, set up as docs/gateways/rspamd.md says."""

import json
import os

import pytest

from support import gateway_mail as mail
from support.clients import connect, http_request, instream
from support.daemon import Daemon, free_address, server
from support.gateway_docs import daemon_config, installed, snippet

# Only the modules of the page are loaded, so there is nothing that would look a name up or fetch
# a map. The resolver is an unused port on loopback.
CONFIG = """
options {{
  pidfile = "{folder}/rspamd/pid";
  filters = "";
  disable_monitoring = true;
  disable_hyperscan = true;
  url_tld = "{folder}/rspamd/suffixes";
  task_timeout = 3s;
  dns {{ nameserver = ["{resolver}"]; }}
  {options}
}}
logging {{ type = "console"; level = "info"; }}
worker "normal" {{ bind_socket = "{address}"; count = 1; }}
actions {{ reject = 15; {actions} }}
antivirus {{ {antivirus} }}
force_actions {{ {force_actions} }}
milter_headers {{ skip_local = false; {milter_headers} }}
modules {{
  path = "$PLUGINSDIR/antivirus.lua";
  path = "$PLUGINSDIR/force_actions.lua";
  path = "$PLUGINSDIR/milter_headers.lua";
}}
"""
FILES = ["options.inc", "actions.conf", "antivirus.conf", "force_actions.conf",
         "milter_headers.conf"]


@pytest.fixture(scope="module")
def check(server_folder):
    address, home = free_address(), server_folder / "rspamd"
    home.mkdir()
    (home / "suffixes").write_text("com\n")
    sections = {name.split(".")[0]: snippet("rspamd", f"/etc/rspamd/local.d/{name}",
                                            {"/run/mhtscan": server_folder}) for name in FILES}
    (home / "rspamd.conf").write_text(CONFIG.format(
        folder=server_folder, address=address, resolver=free_address(), **sections))
    command = [installed("rspamd"), "--no-fork", "--config", home / "rspamd.conf",
               *(f"--var={name}={home}" for name in ("DBDIR", "RUNDIR", "LOGDIR", "LOCAL_CONFDIR")),
               *["--insecure"] * (os.geteuid() == 0)]
    with server(command, address, home / "log"):
        yield lambda message: json.loads(http_request(address, "POST", "/checkv2", message).body)


@pytest.fixture
def daemon(server_folder):
    config = daemon_config("rspamd", {"/run/mhtscan": server_folder})
    config["daemon"].update(workers=1, queue_seconds=1)
    with Daemon(server_folder, config) as running:
        yield running


def symbols(result):
    return {name: symbol["options"][0] for name, symbol in result["symbols"].items()
            if name.startswith("MHTSCAN")}


@pytest.mark.parametrize("message, action, symbol, name", [
    (mail.DANGEROUS, "reject", "MHTSCAN", f"Mhtscan.{mail.DANGEROUS_RULE}"),
    (mail.ENCRYPTED, "no action", "MHTSCAN_ENCRYPTED", "Heuristics.Encrypted.zip"),
    (mail.TOO_DEEP, "quarantine", "MHTSCAN_LIMIT", "Heuristics.Limits.Exceeded.depth"),
    (mail.sized(2 << 20), "quarantine", "MHTSCAN_LIMIT", "Heuristics.Limits.Exceeded.size"),
], ids=["dangerous", "encrypted", "deep", "large"])
def test_results(check, daemon, message, action, symbol, name):
    result = check(message)
    assert result["action"] == action and list(symbols(result)) == [symbol]
    assert symbols(result)[symbol].endswith(name)
    if action == "no action":
        assert name in result["milter"]["add_headers"]["X-Mhtscan"]["value"]


def test_clean_mail_is_scanned_whole_and_passes(check, daemon):
    result = check(mail.CLEAN)
    assert (result["action"], symbols(result)) == ("no action", {})
    assert result["milter"]["remove_headers"]["X-Mhtscan"] == 0
    assert daemon.metric('received_bytes_total{listener="clamd"}') == len(mail.CLEAN)


def test_overload_puts_the_sender_off(check, daemon):
    with daemon.frozen_workers(), connect(daemon.clamd) as other:
        other.sendall(instream(mail.sized(100_000)))
        daemon.await_metric("running_messages", 1)
        result = check(mail.CLEAN)
    assert result["action"] == "soft reject"
    assert symbols(result)["MHTSCAN_FAIL"].endswith("failure-overload")


def test_no_answer_in_time_puts_the_sender_off(check, daemon):
    with daemon.frozen_workers():
        assert check(mail.CLEAN)["action"] == "soft reject"


def test_with_the_daemon_down_the_sender_is_put_off(check):
    assert check(mail.CLEAN)["action"] == "soft reject"
