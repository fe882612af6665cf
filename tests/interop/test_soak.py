"""Many clients at once, while workers are killed, rules are reloaded or a replica stops.
SOAK_MESSAGES sets the length of the soak."""

import collections
import contextlib
import json
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from support import gateway_mail as mail
from support.clients import HttpConnection, Milter, clamd_scan
from support.daemon import Daemon, free_address, server, status_field, wait_for
from support.gateway_docs import daemon_config, installed, snippet

CLIENTS = 64
MESSAGES = int(os.environ.get("SOAK_MESSAGES", 5000))
MIX = ([("clean", mail.CLEAN)] * 8 + [("dangerous", mail.DANGEROUS)] * 6
       + [("clean", mail.sized(200_000)), ("limit", mail.TOO_DEEP), ("encrypted", mail.ENCRYPTED)])


def ask_clamd(address, message):
    reply = clamd_scan(address, message)
    assert "\0" not in reply, "more than one answer"
    if reply.endswith(" ERROR"):
        return "failure"
    return {"stream: OK": "clean", f"stream: Mhtscan.{mail.DANGEROUS_RULE} FOUND": "dangerous",
            "stream: Heuristics.Limits.Exceeded.depth FOUND": "limit",
            "stream: Heuristics.Encrypted.zip FOUND": "encrypted"}[reply]


def ask_milter(milter, message):
    answer = milter.scan(message)
    if answer.action == "deliver":
        return "encrypted" if "incomplete=encrypted" in answer.mark else answer.mark.split(";")[0]
    return {"reject": "dangerous", "quarantine": "limit", "tempfail": "failure"}[answer.action]


def ask_http(connection, message):
    response = connection.ask("POST", "/v1/scan", message)
    report = json.loads(response.body)
    if response.status == 503:
        return "failure"
    return report["incomplete"][0] if report["verdict"] == "incomplete" else report["verdict"]


def send_share(daemon, number):
    """A second answer on a kept connection would be taken for the next message's, and be wrong."""
    rng, tally = random.Random(number), collections.Counter()
    with Milter(daemon.milter) if number % 3 == 0 else contextlib.closing(
            HttpConnection(daemon.http)) as connection:
        ask, target = [(ask_milter, connection), (ask_http, connection),
                       (ask_clamd, daemon.clamd)][number % 3]
        for _ in range(number, MESSAGES, CLIENTS):
            expected, message = rng.choice(MIX)
            answer = ask(target, message)
            assert answer in (expected, "failure")
            tally[answer] += 1
    return tally


def disturb(daemon, rng, turn):
    if turn % 4:
        with contextlib.suppress(ProcessLookupError):
            os.kill(rng.choice(wait_for(daemon.workers, "a worker")), signal.SIGKILL)
    elif turn % 20:
        daemon.write("pack.yaml", mail.word_rule("local.turn", "low", f"turn-{turn}"))
        daemon.reload()
    else:
        daemon.write("pack.yaml", "- id: [broken")
        daemon.reload("reload-failed")


def test_soak(server_folder):
    rng, memory = random.Random(1), []
    with Daemon(server_folder, pack=mail.SUSPICIOUS_PACK) as daemon:
        files = len(os.listdir(f"/proc/{daemon.process.pid}/fd"))
        began = time.monotonic()
        with ThreadPoolExecutor(CLIENTS) as threads:
            shares = [threads.submit(send_share, daemon, number) for number in range(CLIENTS)]
            while not all(share.done() for share in shares):
                time.sleep(0.03)
                memory.append(int(status_field(daemon.process.pid, "VmRSS")))
                disturb(daemon, rng, len(memory))
        seconds = time.monotonic() - began
        tally = sum((share.result() for share in shares), collections.Counter())
        losses, reloads = daemon.metric("lost_workers_total"), daemon.metric("reloads_total")
        assert daemon.metric("buffered_bytes") == 0
        wait_for(lambda: len(os.listdir(f"/proc/{daemon.process.pid}/fd")) == files,
                 "all descriptors to be closed")
    early, late = max(memory[:len(memory) // 2]), max(memory[len(memory) // 2:])
    print(f"{dict(tally)} in {seconds:.0f} s; {losses:.0f} workers lost, {reloads:.0f} reloads; "
          f"peak memory {early} KiB in the first half, {late} KiB in the second")
    assert tally.total() == len(daemon.log("scan")) == MESSAGES
    assert reloads and tally["failure"] <= losses > 0
    assert late < early + 8192


def test_stopping_a_replica_behind_haproxy_loses_nothing(server_folder):
    front, places, replicas = free_address(), {"/etc/mhtscan": server_folder}, []
    (server_folder / "token").write_text("0123456789abcdef")
    proxy = {"127.0.0.1:3310": front}
    for host in "192.0.2.1", "192.0.2.2":
        clamd, http = free_address(), free_address()
        replicas.append(Daemon(server_folder, daemon_config(
            "haproxy", {**places, "192.0.2.1:3310": clamd, "192.0.2.1:8080": http})))
        proxy[f"{host}:3310 check port 8080"] = f"{clamd} check port {http.split(':')[1]}"
    path = server_folder / "haproxy.cfg"
    path.write_text(snippet("haproxy", "/etc/haproxy/haproxy.cfg", proxy))
    answered, goal = [], [float("inf")]

    def send(number):
        rng = random.Random(number)
        while len(answered) < goal[0]:
            expected, message = rng.choice(MIX)
            assert ask_clamd(front, message) == expected
            answered.append(number)

    with replicas[0], replicas[1], ThreadPoolExecutor(CLIENTS) as threads, server(
            [installed("haproxy"), "-db", "-f", path], front, server_folder / "haproxy.log"):
        clients = [threads.submit(send, number) for number in range(CLIENTS)]
        try:
            wait_for(lambda: len(answered) > 1000, "the load to build up")
            replicas[0].stop()
        finally:
            goal[0] = len(answered) + 1000
        for client in clients:
            client.result()
    counts = [len(replica.log("scan")) for replica in replicas]
    assert min(counts) > 0 and sum(counts) == len(answered)
