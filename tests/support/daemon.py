"""Starts mhtscand, and other servers, on sockets of their own."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import yaml

from support.clients import connect, http_request
from support.program import MHTSCAND

SERVICES = ("milter", "clamd", "http")


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


def accepts(address):
    try:
        connect(address).close()
    except OSError:
        return False
    return True


@contextlib.contextmanager
def open_folder():
    """A short path, as a socket needs, that servers can still reach after dropping root."""
    with tempfile.TemporaryDirectory(prefix="mhtscan-") as name:
        os.chmod(name, 0o755)
        yield Path(name)


@contextlib.contextmanager
def server(command, address, log, **options):
    """Runs another program for as long as the block lasts, once it accepts at `address`."""
    with open(log, "ab") as output:
        process = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=output, **options)
    try:
        wait_for(lambda: process.poll() is not None or accepts(address), command[0])
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.terminate()
        process.wait(60)


def status_field(pid, name):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(line.split()[1] for line in lines if line.startswith(name + ":"))


class Daemon:
    """Each listener that `config` does not place gets a Unix socket in `folder`."""

    def __init__(self, folder, config=None, pack=None, arguments=()):
        self.folder = Path(tempfile.mkdtemp(dir=folder, prefix="d"))
        self.folder.chmod(0o755)
        self.config = config = json.loads(json.dumps(config or {}))
        section = config.setdefault("daemon", {})
        section.setdefault("workers", 2)
        for service in SERVICES:
            section.setdefault(service, {}).setdefault("listen", f"unix:{self.folder}/{service}")
        self.milter, self.clamd, self.http = (section[name]["listen"] for name in SERVICES)
        self.write_config()
        self.command = [MHTSCAND, "--config", self.folder / "config.yaml", *arguments]
        if pack:
            self.write("pack.yaml", pack)
            self.command += ["--rules", self.folder / "pack.yaml"]
        self.process = None

    def write(self, name, text):
        draft = self.folder / "draft"
        draft.write_text(text)
        draft.chmod(0o644)
        draft.replace(self.folder / name)

    def write_config(self):
        self.write("config.yaml", yaml.safe_dump(self.config))

    def __enter__(self):
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, stderr=log)
        wait_for(lambda: self.process.poll() is not None or self.log("ready"), "mhtscand")
        assert self.process.poll() is None, self.log_text()
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.process.kill()
            self.process.wait()
            print(self.log_text()[-4000:])
        else:
            self.stop()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log_text()[-4000:]

    def log_text(self):
        return (self.folder / "log").read_text()

    def log(self, event):
        return [json.loads(line) for line in self.log_text().split("\n")[:-1]
                if f'"event":"{event}"' in line]

    def reload(self, event="reloaded"):
        before = len(self.log(event))
        self.process.send_signal(signal.SIGHUP)
        return wait_for(lambda: self.log(event)[before:], event)[0]

    def workers(self):
        pid = self.process.pid
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))

    @contextlib.contextmanager
    def frozen_workers(self):
        workers = self.workers()
        for pid in workers:
            os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            for pid in set(workers) & set(self.workers()):
                # After a reload, the first to finish lets the daemon retire the others.
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)

    def metric(self, name):
        lines = http_request(self.http, "GET", "/metrics").body.decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"mhtscan_{name} "))

    def await_metric(self, name, value):
        wait_for(lambda: self.metric(name) == value, f"{name} to be {value}")
