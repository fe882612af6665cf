"""mhtscand as a service: starting, reloading, draining, and its bounds."""

import contextlib
import json
import os
import pwd
import random
import shutil
import signal
import socket
import stat
import struct
import subprocess
import time

import pytest
import yaml

from support import gateway_mail as mail
from support.clients import (Milter, clamd_scan, connect, exchange, http_request, instream,
                             milter_scan, packet, read_to_end)
from support.daemon import Daemon, accepts, free_address, status_field, wait_for
from support.program import MHTSCAND, ROOT, scan

OVERLOAD = b"stream: Not passed by mhtscan (overload). ERROR\0"
OK = b"stream: OK\0"
SHIPPED = ROOT / "packaging" / "mhtscan.yaml"


def attempt(*arguments):
    return subprocess.run([MHTSCAND, *arguments], capture_output=True, text=True, timeout=60)


@pytest.fixture
def send():
    """Connects and sends without waiting for an answer."""
    with contextlib.ExitStack() as clients:
        def start(address, data):
            client = clients.enter_context(connect(address))
            client.sendall(data)
            return client
        yield start


@pytest.mark.parametrize("arguments, cause", [
    ([], "nothing to listen on"), (["--clamd", "3310"], "expected unix:PATH"),
    (["--clamd", "127.0.0.1:70000"], "expected unix:PATH"), (["--clamd", "unix:"], "107 bytes"),
    (["--http", "192.0.2.1:8080"], "needs a token"), (["--http", "[::]:8080"], "needs a token"),
    (["--jobs", "0"], "--jobs must be"), (["--config", "/nonexistent"], "/nonexistent"),
    (["--clamd", "unix:a", "--max-input", "big"], "--max-input must be"),
    (["--clamd", "unix:a", "--clamd", "unix:b"], "given twice"), (["stray"], "unexpected"),
])
def test_usage_errors_name_the_cause(arguments, cause):
    result = attempt("--check", *arguments)
    assert result.returncode == 2 and cause in result.stderr


@pytest.mark.parametrize("text, cause", [
    ("wokers: 2", 'did you mean "workers"'), ("workers: 0", "from 1 to"),
    ("milter: {actions: {dangerous: found}}", "unknown action"),
    ("clamd: {folders: [relative]}", "must begin with /"),
    ("milter: {header: 'X: y'}", "header name"), ("milter: {socket_mode: 999}", "octal"),
    ("buffered_bytes: lots", "a size"),
])
def test_configuration_errors_give_the_line(tmp_path, text, cause):
    (tmp_path / "c.yaml").write_text(f"daemon:\n  {text}\n")
    result = attempt("--check", "--clamd", "unix:a", "--config", tmp_path / "c.yaml")
    assert result.returncode == 2 and "c.yaml:2: " in result.stderr and cause in result.stderr


def test_the_shipped_configuration_is_valid_also_with_its_examples_switched_on(tmp_path):
    assert attempt("--check", "--config", SHIPPED).returncode == 0
    section = yaml.safe_load(SHIPPED.read_text())["daemon"]
    assert all(section[name]["listen"].startswith("unix:") for name in ("milter", "clamd", "http"))
    (tmp_path / "token").write_text("0123456789abcdef")
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/local.yaml").write_text(mail.SUSPICIOUS_PACK)
    lines = [line if line.lstrip().startswith("# ") or line.strip() == "#"
             else line.replace("#", "", 1) for line in SHIPPED.read_text().splitlines()]
    (tmp_path / "c.yaml").write_text("\n".join(lines).replace("/etc/mhtscan", str(tmp_path)))
    result = attempt("--check", "--config", tmp_path / "c.yaml")
    assert result.returncode == 0, result.stderr
    report = scan(b'<html><img src="file://files.example.com/a/b.png">', "--config",
                  tmp_path / "c.yaml")
    assert report["verdict"] == "clean" and report["ignored"]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_the_unit_is_valid(tmp_path):
    unit = (ROOT / "packaging" / "mhtscand.service").read_text()
    (tmp_path / "mhtscand.service").write_text(unit.replace("/usr/sbin/mhtscand", str(MHTSCAND)))
    command = ["systemd-analyze", "verify", "--man=no", tmp_path / "mhtscand.service"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "mhtscand.service" not in result.stdout + result.stderr


def test_it_tells_systemd_when_it_is_ready(server_folder, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(server_folder / "notify"))
        manager.settimeout(60)
        (server_folder / "notify").chmod(0o666)
        monkeypatch.setenv("NOTIFY_SOCKET", str(server_folder / "notify"))
        with Daemon(server_folder):
            assert manager.recv(100) == b"READY=1"


def test_it_drops_root_and_confines_its_workers(server_folder):
    with Daemon(server_folder) as daemon:
        user = int(status_field(daemon.process.pid, "Uid"))
        assert user != 0 and int(status_field(daemon.process.pid, "Gid")) != 0
        status = os.stat(daemon.folder / "clamd")
        assert (stat.S_IMODE(status.st_mode), status.st_uid) == (0o660, user)
        assert os.geteuid() or status.st_gid == pwd.getpwuid(user).pw_gid
        wait_for(lambda: [status_field(pid, "Seccomp") for pid in daemon.workers()] == ["2", "2"],
                 "the sandbox")


def test_options_override_the_file(server_folder):
    address = free_address()
    options = ["--clamd", address.replace("127.0.0.1", "localhost"), "--max-depth=50", "-j1"]
    with Daemon(server_folder, {"limits": {"depth": 5}}, arguments=options) as daemon:
        daemon.reload()
        assert clamd_scan(address, mail.TOO_DEEP) == "stream: OK"
        assert not accepts(daemon.clamd) and daemon.metric("workers") == 1


def test_it_replaces_a_dead_socket_but_no_live_one_and_no_file(server_folder):
    daemon = Daemon(server_folder)
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(daemon.folder / "clamd"))
    with daemon:
        for address in daemon.clamd, f"unix:{daemon.folder}/config.yaml":
            assert "Address already in use" in attempt("--clamd", address).stderr
        assert clamd_scan(daemon.clamd, mail.CLEAN) == "stream: OK"


def test_reload_swaps_rules_and_policy_and_keeps_the_old_on_failure(server_folder):
    with Daemon(server_folder, pack=mail.SUSPICIOUS_PACK) as daemon:
        daemon.config["severity"] = {"local.odd_word": "high"}
        daemon.write_config()
        assert exchange(daemon.clamd, b"zRELOAD\0") == b"RELOADING\0"
        wait_for(lambda: daemon.log("reloaded"), "the reload")
        assert milter_scan(daemon.milter, mail.SUSPICIOUS).action == "reject"

        daemon.write("pack.yaml", "- id: [broken")
        assert "pack.yaml:" in daemon.reload("reload-failed")["error"]
        daemon.write("pack.yaml", mail.SUSPICIOUS_PACK)
        del daemon.config["severity"]
        daemon.config["daemon"]["clamd"]["listen"] += "2"
        daemon.write_config()
        assert "restart" in daemon.reload("reload-failed")["error"]
        assert milter_scan(daemon.milter, mail.SUSPICIOUS).action == "reject"
        assert (daemon.metric("reloads_total"), daemon.metric("failed_reloads_total")) == (1, 2)


def test_reload_drops_no_request(server_folder, send):
    with Daemon(server_folder) as daemon:
        arriving = send(daemon.clamd, instream(mail.CLEAN)[:50])
        with daemon.frozen_workers():
            running = send(daemon.clamd, instream(mail.CLEAN))
            daemon.await_metric("running_messages", 1)
            daemon.reload()
            arriving.sendall(instream(mail.CLEAN)[50:])
            assert read_to_end(arriving) == OK
        assert read_to_end(running) == OK
        arriving.close()
        running.close()
        wait_for(lambda: len(daemon.workers()) == 2, "the old workers to go")


def test_termination_drains(server_folder, send):
    with Daemon(server_folder, {"daemon": {"clamd": {"listen": free_address()}}}) as daemon:
        idle = send(daemon.http, b"")
        arriving = send(daemon.clamd, instream(mail.CLEAN)[:50])
        with Milter(daemon.milter) as milter:
            milter.send(mail.DANGEROUS)
            daemon.process.terminate()
            wait_for(lambda: not accepts(daemon.http), "the listeners to close")
            assert read_to_end(idle) == b""
            arriving.sendall(instream(mail.CLEAN)[50:])
            assert read_to_end(arriving) == OK and milter.finish().action == "reject"
        arriving.close()
        assert daemon.process.wait(60) == 0


def test_draining_has_a_deadline(server_folder, send):
    with Daemon(server_folder, {"daemon": {"drain_seconds": 1}}) as daemon:
        for pid in daemon.workers():
            os.kill(pid, signal.SIGSTOP)
        running = send(daemon.clamd, instream(mail.CLEAN))
        daemon.await_metric("running_messages", 1)
        daemon.stop()
        assert read_to_end(running) == b""


def test_jobs_behind_a_killed_or_stuck_worker_are_answered(server_folder, send):
    with Daemon(server_folder, {"limits": {"seconds": 1}, "daemon": {"workers": 1}}) as daemon:
        for losses, kills in enumerate([True, False], 1):
            (worker,) = wait_for(daemon.workers, "a worker")
            os.kill(worker, signal.SIGSTOP)
            clients = [send(daemon.clamd, instream(mail.CLEAN)) for _ in range(3)]
            wait_for(lambda: daemon.metric("running_messages") + daemon.metric("queued_messages")
                     == 3, "the messages")
            if kills:
                os.kill(worker, signal.SIGKILL)
            assert [read_to_end(client) for client in clients] == [OK] * 3
            assert daemon.metric("lost_workers_total") == losses
            for client in clients:
                client.close()


def test_a_full_queue_sheds_the_peer_that_filled_it(server_folder, send):
    large = mail.sized(500_000)
    with Daemon(server_folder, {"daemon": {"workers": 1, "queue": 2}}) as daemon:
        with daemon.frozen_workers():
            greedy = []
            for count in range(3):
                greedy.append(send(daemon.clamd, instream(large)))
                daemon.await_metric("queued_messages", count)
            time.sleep(0.1)
            other = send(daemon.http, b"POST /v1/scan HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi")
            assert read_to_end(greedy[2]) == OVERLOAD
        assert read_to_end(other).startswith(b"HTTP/1.1 200 ")
        assert [read_to_end(client) for client in greedy[:2]] == [OK, OK]
    assert [line["listener"] for line in daemon.log("scan") if "incomplete" not in line] == [
        "clamd", "http", "clamd"]


def test_a_long_wait_is_a_temporary_failure_on_every_listener(server_folder, send):
    with Daemon(server_folder, {"daemon": {"workers": 1, "queue_seconds": 1}}) as daemon:
        with daemon.frozen_workers():
            send(daemon.clamd, instream(mail.sized(100_000)))
            daemon.await_metric("running_messages", 1)
            waiting = send(daemon.clamd, instream(mail.CLEAN))
            assert milter_scan(daemon.milter, mail.CLEAN).action == "tempfail"
            response = http_request(daemon.http, "POST", "/v1/scan", mail.CLEAN)
            report = json.loads(response.body)
            assert (response.status, report["verdict"]) == (503, "incomplete")
            assert report["scanner"]["rules_sha256"] == daemon.log("ready")[0]["rules_sha256"]
            assert read_to_end(waiting) == OVERLOAD


def test_a_stalled_client_gives_up_its_memory(server_folder, send):
    config = {"limits": {"input": "1M"}, "daemon": {"buffered_bytes": "1M"}}
    with Daemon(server_folder, config) as daemon:
        stalled = send(daemon.clamd, b"zINSTREAM\0" + struct.pack(">I", 1 << 20) + bytes(1 << 20))
        daemon.await_metric("buffered_bytes", 1 << 20)
        assert clamd_scan(daemon.clamd, mail.CLEAN) == "stream: OK"
        stalled.sendall(bytes(4))
        assert read_to_end(stalled) == OVERLOAD
        assert daemon.metric("buffered_bytes") == 0


def test_idle_connections_make_way_and_time_out(server_folder, send):
    config = {"daemon": {"clamd": {"connections": 4}, "milter": {"idle_seconds": 1}}}
    with Daemon(server_folder, config) as daemon:
        silent = send(daemon.milter, b"\0\0")
        hogs = [send(daemon.clamd, b"zINSTREAM\0") for _ in range(6)]
        assert clamd_scan(daemon.clamd, mail.CLEAN) == "stream: OK"
        assert read_to_end(hogs[0]) == read_to_end(silent) == b""
        assert daemon.metric('connections{listener="clamd"}') <= 4
        for hog in hogs:
            hog.close()


def test_a_client_that_never_reads_is_no_longer_heard(server_folder, send):
    with Daemon(server_folder) as daemon:
        with send(daemon.clamd, b"zIDSESSION\0") as deaf:
            deaf.settimeout(0.5)
            with pytest.raises(TimeoutError):
                deaf.sendall(b"zPING\0" * 5_000_000)
            assert clamd_scan(daemon.clamd, mail.CLEAN) == "stream: OK"


def test_a_log_that_nobody_reads_stops_no_mail(server_folder):
    address, count = f"unix:{server_folder}/unread", 1000
    with subprocess.Popen([MHTSCAND, "--clamd", address], stderr=subprocess.PIPE) as process:
        try:
            wait_for(lambda: accepts(address), "mhtscand")
            requests = b"zIDSESSION\0" + instream(b"text") * count + b"zEND\0"
            assert exchange(address, requests).count(OK) == count
        finally:
            process.terminate()
        assert [json.loads(line)["event"] for line in process.stderr].count("scan") == count


def test_damaged_conversations_leave_nothing_behind(server_folder):
    rng = random.Random(7)
    milter = (packet(b"O", struct.pack(">III", 6, 0x1ff, 0)) + packet(b"M", b"<>\0")
              + packet(b"D", b"Mi\0Q\0") + packet(b"L", b"X-Mhtscan\0a\n b\0") + packet(b"N")
              + packet(b"B", b"text") + packet(b"E"))
    clamd = b"zIDSESSION\0" + instream(b"some text", 4) + b"zSCAN /\0zFILDES\0\0zVERSION\0"
    http = (b"POST /v1/scan?name=a&ignore=b HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
            b"2\r\nhi\r\n0\r\n\r\nGET /metrics HTTP/1.1\r\n\r\n")
    with Daemon(server_folder) as daemon:
        for address, seed in [(daemon.milter, milter), (daemon.clamd, clamd),
                              (daemon.http, http)] * 300:
            data = bytearray(seed * 2)
            for _ in range(rng.randrange(4)):
                at = rng.randrange(len(data))
                data[at:at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
            with connect(address) as client:
                client.sendall(data[:rng.randrange(len(data) + 40)])
                if rng.randrange(2):
                    client.shutdown(socket.SHUT_WR)
                    read_to_end(client)
        for name in ('connections{listener="milter"}', 'connections{listener="clamd"}',
                     "running_messages", "buffered_bytes", "lost_workers_total"):
            daemon.await_metric(name, 0)
