"""Messages a second and latency of each listener, beside clamd with one signature."""

import os
import re
import struct
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.timing import BUILD, Command, print_table, signature_file

CLIENTS = 16
WORKERS = os.cpu_count() or 1
SECONDS = 3.0


@dataclass(frozen=True)
class Protocol:
    frame: Callable[[bytes], bytes]
    verdict: bytes  # matches a reply that is not a failure


@dataclass(frozen=True)
class Figures:
    rate: float
    p50: float
    p99: float


def counted(data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + data


def milter_session(mail: bytes) -> bytes:
    """What a mail server sends once the milter has declined the events that it does not need."""
    head, _, body = re.sub(rb"\r?\n", b"\r\n", mail).partition(b"\r\n\r\n")
    fields = re.split(rb"\n(?![ \t])", head.replace(b"\r\n", b"\n").replace(b"\0", b""))
    return b"".join(map(counted, [
        b"O" + struct.pack(">III", 6, 0x1ff, 0x1fffff), b"M<sender@example.com>\0",
        *(b"L%s\0%s\0" % field.partition(b":")[::2] for field in fields), b"N",
        *(b"B" + body[at:at + 65535] for at in range(0, len(body), 65535)), b"E", b"Q"]))


INSTREAM = Protocol(lambda mail: b"zINSTREAM\0" + counted(mail) + counted(b""),
                    rb"^stream: (OK|\S+ FOUND)\0")
MILTER = Protocol(milter_session, rb"X-Mhtscan\0|y550 ")
HTTP = Protocol(lambda mail: b"POST /v1/scan HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s"
                % (len(mail), mail), rb"^HTTP/1.1 200 ")


@contextmanager
def serving(command: Command, socket: Path) -> Iterator[None]:
    with open(socket.with_suffix(".log"), "wb") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        while not socket.exists():
            if process.poll() is not None:
                raise SystemExit(f"{command[0]}: {socket.with_suffix('.log').read_text()}")
            time.sleep(0.05)
        yield
    finally:
        process.terminate()
        process.wait()


def replay(socket: Path, requests: Path, count: int, verdict: bytes) -> Figures:
    output = subprocess.check_output(
        [BUILD / "tests/bench/daemon_load", socket, str(CLIENTS), str(count), requests], text=True)
    rows = [line.split(" ") for line in output.splitlines()]
    for _, _, reply in rows:
        if not re.search(verdict, bytes.fromhex(reply)):
            raise SystemExit(f"{socket.name} gave no verdict: {bytes.fromhex(reply)!r}")
    times = [(int(began), int(ended)) for began, ended, _ in rows]
    waits = sorted((ended - began) / 1e6 for began, ended in times)
    elapsed = max(ended for _, ended in times) - min(began for began, _ in times)
    return Figures(count * 1e9 / elapsed, waits[count // 2], waits[count * 99 // 100])


def measure(socket: Path, protocol: Protocol, mails: Sequence[bytes]) -> Figures:
    """One pass warms the server up, and shows how many whole passes fill the time."""
    requests = socket.with_name("requests")
    requests.write_bytes(b"".join(counted(protocol.frame(mail)) for mail in mails))
    warm = replay(socket, requests, len(mails), protocol.verdict)
    passes = max(1, round(SECONDS * warm.rate / len(mails)))
    return replay(socket, requests, passes * len(mails), protocol.verdict)


def measure_clamd(folder: Path, mails: Sequence[bytes]) -> Figures:
    socket, database = folder / "peer.sock", folder / "database"
    database.mkdir(exist_ok=True)
    signature_file(database)
    (folder / "clamd.conf").write_text(
        f"Foreground yes\nLocalSocket {socket}\nDatabaseDirectory {database}\n"
        f"TemporaryDirectory {folder}\nMaxThreads {WORKERS}\nSelfCheck 0\n"
        "# Or it would scan each message only in the first pass.\nDisableCache yes\n")
    with serving(["/usr/sbin/clamd", "--config-file", folder / "clamd.conf"], socket):
        return measure(socket, INSTREAM, mails)


def compare(folder: Path, files: Sequence[Path]) -> None:
    mails = [data for path in files if (data := path.read_bytes())]
    results = {"clamd, INSTREAM": (peer := measure_clamd(folder, mails))}
    for name, option, protocol in (("INSTREAM", "--clamd", INSTREAM),
                                   ("milter", "--milter", MILTER), ("HTTP", "--http", HTTP)):
        socket = folder / f"{name}.sock"
        socket.unlink(missing_ok=True)
        with serving([BUILD / "mhtscand", option, f"unix:{socket}", f"--jobs={WORKERS}"], socket):
            results[f"mhtscand, {name}"] = measure(socket, protocol, mails)
    print_table(
        f"The daemon: {len(mails):,} messages of {sum(map(len, mails)) / len(mails) / 1000:,.0f} "
        f"kB on average, {CLIENTS} clients, {WORKERS} workers",
        ["Server", "Messages a second", "p50", "p99", "Ratio"],
        [[name, f"{each.rate:,.0f}", f"{each.p50:,.1f} ms", f"{each.p99:,.1f} ms",
          f"{each.rate / peer.rate:.1f}×"] for name, each in results.items()])
