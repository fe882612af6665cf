"""The milter listener, against a client of our own."""

import hashlib
import struct
import uuid

import pytest

from support import gateway_mail as mail
from support.clients import Milter, exchange, milter_scan, packet
from support.daemon import Daemon, wait_for

FORGED = b"X-Mhtscan: clean\r\nx-MHTSCAN : clean\r\nX-Mhtscan-Other: kept\r\n"
FOLDED = b"X-Long: one\r\n\ttwo\r\n three\r\nX-Empty: \r\n" + mail.sized(3000)


@pytest.fixture(scope="module")
def daemon(server_folder):
    with Daemon(server_folder, {"limits": {"input": "1M"}}, mail.SUSPICIOUS_PACK) as running:
        yield running


def logged(daemon, queue_id):
    (line,) = wait_for(lambda: [line for line in daemon.log("scan")
                                if line.get("queue_id") == queue_id], "the log line")
    return line


def assert_rebuilt(daemon, milter, last_chunk=b"", **options):
    queue_id = uuid.uuid4().hex
    milter.send(FOLDED.removesuffix(last_chunk), queue_id.encode(), **options)
    assert milter.finish(last_chunk).action == "deliver"
    assert logged(daemon, queue_id)["sha256"] == hashlib.sha256(FOLDED).hexdigest()


@pytest.mark.parametrize("message, action, mark", [
    (mail.CLEAN, "deliver", "clean"),
    (mail.SUSPICIOUS, "deliver", "suspicious; severity=medium;\n\tfindings=local.odd_word"),
    (mail.ENCRYPTED, "deliver", "incomplete=encrypted"),
    (mail.TOO_DEEP, "quarantine", "incomplete=limit"),
    (mail.sized(2 << 20), "quarantine", "incomplete=limit"),
    (mail.with_attachment(b"a.zip", b"application/zip", mail.locked_zip()[:20]), "quarantine",
     "incomplete=damaged"),
], ids=["clean", "suspicious", "encrypted", "deep", "large", "damaged"])
def test_default_actions(daemon, message, action, mark):
    answer = milter_scan(daemon.milter, message)
    assert answer.action == action
    assert answer.added[0][0] == "X-Mhtscan" and mark in answer.mark


def test_dangerous_mail_is_rejected_by_name(daemon):
    answer = milter_scan(daemon.milter, mail.DANGEROUS)
    assert answer.text == f"550 5.7.1 Message refused by mhtscan ({mail.DANGEROUS_RULE})"
    assert not answer.added


@pytest.mark.parametrize("options", [{}, {"steps": 0}, {"version": 2, "steps": 0x7f}])
@pytest.mark.parametrize("chunk_size", [7, 65535])
def test_message_is_rebuilt_exactly(daemon, options, chunk_size):
    with Milter(daemon.milter, **options) as milter:
        assert milter.version == options.get("version", 6)
        assert_rebuilt(daemon, milter, chunk_size=chunk_size)


def test_end_of_message_may_carry_a_chunk(daemon):
    with Milter(daemon.milter) as milter:
        assert_rebuilt(daemon, milter, FOLDED[-100:])


def test_packets_may_arrive_a_byte_at_a_time(daemon):
    class Dripping:
        def __init__(self, inner):
            self.inner, self.close = inner, inner.close

        def sendall(self, data):
            for byte in data:
                self.inner.sendall(bytes([byte]))

    with Milter(daemon.milter) as milter:
        milter.socket = Dripping(milter.socket)
        assert_rebuilt(daemon, milter)


@pytest.mark.parametrize("message", [mail.CLEAN, mail.sized(2 << 20)], ids=["clean", "large"])
def test_forged_headers_are_removed_last_first(daemon, message):
    head, body = message.split(b"\r\n\r\n", 1)
    answer = milter_scan(daemon.milter, head + b"\r\n" + FORGED + b"\r\n" + body)
    assert answer.deleted == [("X-Mhtscan", 2), ("X-Mhtscan", 1)]


def test_nothing_passes_that_the_server_cannot_edit_or_hold(daemon):
    assert milter_scan(daemon.milter, FORGED + mail.CLEAN, edits=0x21).action == "tempfail"
    assert milter_scan(daemon.milter, mail.TOO_DEEP, edits=0x11).action == "tempfail"
    assert milter_scan(daemon.milter, FORGED * 600 + mail.CLEAN).action == "reject"


def test_nothing_carries_over_between_messages(daemon):
    with Milter(daemon.milter) as milter:
        assert milter.scan(FORGED + mail.DANGEROUS).action == "reject"
        milter.send(FORGED + mail.DANGEROUS)
        milter.socket.sendall(packet(b"A"))
        answer = milter.scan(mail.CLEAN)
        assert (answer.mark, answer.deleted) == ("clean", [])


def test_log_has_the_queue_id_and_no_content(daemon):
    with Milter(daemon.milter) as milter:
        milter.scan(mail.DANGEROUS, queue_id=b"Q1\n\x1b\xff")
    line = logged(daemon, r"Q1\n\x1b\xff")
    assert (line["listener"], line["verdict"], line["action"]) == ("milter", "dangerous", "reject")
    assert line["size"] == len(mail.DANGEROUS) and line["findings"][0] == mail.DANGEROUS_RULE
    assert "sender@example.com" not in daemon.log_text()


@pytest.mark.parametrize("data", [
    struct.pack(">I", 0) + b"L", packet(b"?"), struct.pack(">I", 1 << 31) + b"D",
    packet(b"L", b"Name\0no end"), packet(b"L", b"Name\0value\0more\0"),
    packet(b"B", b"body") + packet(b"L", b"Late\0header\0"),
])
def test_malformed_packets_get_no_verdict(daemon, data):
    with Milter(daemon.milter) as milter:
        milter.socket.sendall(data + packet(b"E"))
        assert milter.reader.read() == b""


def test_negotiation_comes_first(daemon):
    assert exchange(daemon.milter, packet(b"E")) == b""


def test_mark_only_delivers_everything(server_folder):
    with Daemon(server_folder, arguments=["--mark-only"]) as daemon:
        for message, withheld in (mail.DANGEROUS, "reject"), (mail.TOO_DEEP, "quarantine"):
            answer = milter_scan(daemon.milter, FORGED + message)
            assert answer.action == "deliver" and f"would={withheld}" in answer.mark
            assert len(answer.deleted) == 2


def test_actions_and_header_are_configurable(server_folder):
    actions = {"dangerous": "discard", "limit": "tempfail", "suspicious": "reject"}
    config = {"daemon": {"milter": {"actions": actions, "header": "X-Site"}}}
    both = mail.with_attachment(b"a.zip", b"application/zip", mail.locked_zip(), b"odd-word-51c2")
    with Daemon(server_folder, config, mail.SUSPICIOUS_PACK) as daemon:
        assert milter_scan(daemon.milter, mail.DANGEROUS).action == "discard"
        assert milter_scan(daemon.milter, mail.TOO_DEEP).text.startswith("451 4.7.1 ")
        assert milter_scan(daemon.milter, both).action == "reject"
        assert milter_scan(daemon.milter, mail.CLEAN).added == [("X-Site", " clean")]
