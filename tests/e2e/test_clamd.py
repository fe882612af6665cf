"""The clamd listener, against a client of our own."""

import os
import re
import socket
import struct

import pytest

from support import gateway_mail as mail
from support.clients import clamd_scan, connect, exchange, instream, read_to_end
from support.daemon import Daemon

FOUND = f"Mhtscan.{mail.DANGEROUS_RULE} FOUND"
TOO_LARGE = "Heuristics.Limits.Exceeded.size FOUND"


@pytest.fixture(scope="module")
def spool(server_folder):
    spool = server_folder / "spool"
    for name, data in {"clean/a": mail.CLEAN, "clean/empty": b"", "mixed/a": mail.ENCRYPTED,
                       "mixed/b": mail.CLEAN, "mixed/deep/c\nd": mail.DANGEROUS,
                       "../spool-beside/a": mail.CLEAN, "large": mail.sized(2 << 20)}.items():
        (spool / name).parent.mkdir(parents=True, exist_ok=True)
        (spool / name).write_bytes(data)
    (spool / "link").symlink_to(server_folder / "spool-beside")
    (spool / "file-link").symlink_to(server_folder / "spool-beside/a")
    os.mkfifo(spool / "fifo")
    return spool


@pytest.fixture(scope="module")
def daemon(server_folder, spool):
    config = {"limits": {"input": "1M"}, "daemon": {"clamd": {"folders": [f"{spool}/"]}}}
    with Daemon(server_folder, config, mail.SUSPICIOUS_PACK) as running:
        yield running


def ask(daemon, command):
    return exchange(daemon.clamd, f"n{command}\n".encode()).decode().splitlines()


@pytest.mark.parametrize("request_bytes, reply", [
    (b"zPING\0", b"PONG\0"), (b"nPING\n", b"PONG\n"), (b"PING\n", b"PONG\n"), (b"PING", b"PONG\n"),
    (b"PING\r\n", b"PONG\n"), (b"zSHUTDOWN\0", b"COMMAND UNAVAILABLE\0"),
    (b"nFOUND\n", b"UNKNOWN COMMAND\n"), (b"x" * 10000, b"UNKNOWN COMMAND\n"),
], ids=lambda value: repr(value[:12]))
def test_simple_commands(daemon, request_bytes, reply):
    assert exchange(daemon.clamd, request_bytes) == reply


def test_version_has_the_form_that_clients_parse(daemon):
    assert re.fullmatch(r"ClamAV \d+\.\d+\.\d+/\d+/\w{3} \w{3} [ \d]\d [\d:]{8} \d{4}",
                        *ask(daemon, "VERSION"))


@pytest.mark.parametrize("data, reply", [
    (mail.CLEAN, "OK"), (b"", "OK"), (b"\x00\x01 not MIME", "OK"), (mail.SUSPICIOUS, "OK"),
    (mail.DANGEROUS, FOUND), (mail.DANGEROUS_ARCHIVE, FOUND),
    (mail.ENCRYPTED, "Heuristics.Encrypted.zip FOUND"),
    (mail.TOO_DEEP, "Heuristics.Limits.Exceeded.depth FOUND"), (mail.sized(3 << 20), TOO_LARGE),
], ids="clean empty binary suspicious dangerous archive encrypted deep large".split())
@pytest.mark.parametrize("chunk_size", [61, 1 << 30])
def test_default_replies(daemon, data, reply, chunk_size):
    assert exchange(daemon.clamd, instream(data, chunk_size)).decode() == f"stream: {reply}\0"


def test_a_huge_chunk_is_refused_before_it_is_sent(daemon):
    reply = exchange(daemon.clamd, b"zINSTREAM\0" + struct.pack(">I", 0xffffffff))
    assert reply.decode() == f"stream: {TOO_LARGE}\0"


def test_a_client_may_close_its_side_first(daemon):
    for data, reply in (instream(mail.CLEAN), b"stream: OK\0"), (instream(mail.CLEAN)[:-4], b""):
        with connect(daemon.clamd) as client:
            client.sendall(data)
            client.shutdown(socket.SHUT_WR)
            assert read_to_end(client) == reply


def test_a_session_numbers_pipelined_requests(daemon):
    requests = [instream(mail.DANGEROUS), b"zPING\0", instream(mail.sized(2 << 20), 5000),
                *[instream(mail.CLEAN)] * 300]
    replies = [f"stream: {FOUND}", "PONG", f"stream: {TOO_LARGE}", *["stream: OK"] * 300]
    answer = exchange(daemon.clamd, b"zIDSESSION\0" + b"".join(requests) + b"zEND\0")
    assert answer.decode() == "".join(f"{n}: {text}\0" for n, text in enumerate(replies, 1))


def test_descriptors(daemon, spool):
    reader, writer = os.pipe()
    with connect(daemon.clamd) as client:
        client.sendall(b"zIDSESSION\0")
        for name in "mixed/deep/c\nd", "clean/a", "large":
            with open(spool / name) as file:
                client.sendall(b"zFILDES\0")
                socket.send_fds(client, [b"\0"], [file.fileno()])
        socket.send_fds(client, [b"zFILDES\0\0"], [reader])
        client.sendall(b"zFILDES\0\0zEND\0")
        replies = re.sub(r"\[\d+]", "", read_to_end(client).decode()).split("\0")
    os.close(reader)
    os.close(writer)
    assert replies == [f"1: fd: {FOUND}", "2: fd: OK", f"3: fd: {TOO_LARGE}",
                       "4: fd: Not a regular file. ERROR",
                       "5: fd: No file descriptor received. ERROR", ""]


@pytest.mark.parametrize("command", ["CONTSCAN", "MULTISCAN", "ALLMATCHSCAN"])
def test_folders_get_a_line_for_each_hit(daemon, spool, command):
    assert ask(daemon, f"{command} {spool}/clean") == [f"{spool}/clean: OK"]
    assert sorted(ask(daemon, f"{command} {spool}/mixed")) == [
        f"{spool}/mixed/a: Heuristics.Encrypted.zip FOUND", f"{spool}/mixed/deep/c?d: {FOUND}"]


def test_scan_gives_the_worst_alone(daemon, spool):
    assert ask(daemon, f"SCAN {spool}/mixed") == [f"{spool}/mixed/deep/c?d: {FOUND}"]
    assert ask(daemon, f"SCAN {spool}//clean/./a") == [f"{spool}//clean/./a: OK"]


@pytest.mark.parametrize("tail", ["-beside/a", "/../spool-beside/a", "/link/a", "/link",
                                  "/file-link", "/fifo", "/missing", "/missing FOUND"])
def test_paths_are_confined_to_regular_files_in_the_folders(daemon, spool, tail):
    (reply,) = ask(daemon, f"SCAN {spool}{tail}")
    assert reply.endswith(" ERROR") and "FOUND" not in reply


def test_actions_are_configurable_and_no_folder_is_open_by_default(server_folder, spool):
    actions = {"suspicious": "found", "limit": "error", "dangerous": "ok"}
    both = mail.with_attachment(b"a.zip", b"application/zip", mail.locked_zip(), b"odd-word-51c2")
    config = {"daemon": {"clamd": {"actions": actions}}}
    with Daemon(server_folder, config, mail.SUSPICIOUS_PACK) as daemon:
        assert clamd_scan(daemon.clamd, both) == "stream: Mhtscan.local.odd-word FOUND"
        assert clamd_scan(daemon.clamd, mail.TOO_DEEP).endswith("(limit). ERROR")
        assert "Access denied" in ask(daemon, f"SCAN {spool}/clean/a")[0]
