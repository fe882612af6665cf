"""Small clients for the three protocols of mhtscand."""

import http.client
import re
import socket
import struct
from dataclasses import dataclass, field


def connect(address):
    if not address.startswith("unix:"):
        host, port = address.rsplit(":", 1)
        return socket.create_connection((host, int(port)), timeout=60)
    client = socket.socket(socket.AF_UNIX)
    try:
        client.connect(address.removeprefix("unix:"))
    except OSError:
        client.close()
        raise
    client.settimeout(60)
    return client


def read_to_end(client):
    return b"".join(iter(lambda: client.recv(65536), b""))


def exchange(address, data):
    """Sends `data` and gives all that comes back before the server closes."""
    with connect(address) as client:
        client.sendall(data)
        return read_to_end(client)


def pieces(data, size):
    return [data[at:at + size] for at in range(0, len(data), size)]


def instream(data, chunk_size=1 << 30):
    chunks = pieces(data, chunk_size) + [b""]
    return b"zINSTREAM\0" + b"".join(struct.pack(">I", len(chunk)) + chunk for chunk in chunks)


def clamd_scan(address, data):
    return exchange(address, instream(data)).decode().removesuffix("\0")


def packet(command, data=b""):
    return struct.pack(">I", len(data) + 1) + command + data


@dataclass
class MilterAnswer:
    final: bytes = b""
    text: str = ""
    held: str | None = None
    added: list = field(default_factory=list)
    deleted: list = field(default_factory=list)

    @property
    def action(self):
        if self.final == b"y":
            return {"4": "tempfail", "5": "reject"}[self.text[0]]
        return {b"c": "quarantine" if self.held else "deliver", b"d": "discard"}[self.final]

    @property
    def mark(self):
        ((_, value),) = self.added
        return value.strip()


class Milter:
    """The mail server's side of a milter connection."""

    LEADING_SPACE = 0x100000
    UNANSWERED = {b"L": 0x80, b"N": 0x40000, b"B": 0x80000}

    def __init__(self, address, version=6, edits=0x1ff, steps=0x1fffff):
        self.socket = connect(address)
        self.reader = self.socket.makefile("rb")
        self.socket.sendall(packet(b"O", struct.pack(">III", version, edits, steps)))
        command, data = self.receive()
        self.version, self.edits, self.steps = struct.unpack(">III", data)
        assert command == b"O" and not self.edits & ~edits and not self.steps & ~steps

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.reader.close()
        self.socket.close()

    def receive(self):
        head = self.reader.read(4)
        if not head:
            raise ConnectionResetError("the milter closed the connection")
        data = self.reader.read(struct.unpack(">I", head)[0])
        return data[:1], data[1:]

    def step(self, command, data=b""):
        self.socket.sendall(packet(command, data))
        if not self.steps & self.UNANSWERED.get(command, 0):
            assert self.receive() == (b"c", b"")

    def send(self, mail, queue_id=b"4Fq1", chunk_size=65535):
        """All but the end of the message."""
        head, body = mail.split(b"\r\n\r\n", 1)
        self.step(b"M", b"<sender@example.com>\0")
        for line in re.split(rb"\r\n(?![ \t])", head):
            name, value = line.replace(b"\r\n", b"\n").split(b":", 1)
            if not self.steps & self.LEADING_SPACE:
                value = value.removeprefix(b" ")
            self.step(b"L", name + b"\0" + value + b"\0")
        self.step(b"N")
        for chunk in pieces(body, chunk_size):
            self.step(b"B", chunk)
        self.socket.sendall(packet(b"D", b"Ei\0" + queue_id + b"\0"))

    def finish(self, last_chunk=b""):
        self.socket.sendall(packet(b"E", last_chunk))
        answer = MilterAnswer()
        while not answer.final:
            command, data = self.receive()
            if command == b"i":
                answer.added.append(tuple(data[4:].decode().split("\0")[:2]))
            elif command == b"m":
                assert data.endswith(b"\0\0")
                answer.deleted.append((data[4:-2].decode(), struct.unpack(">I", data[:4])[0]))
            elif command == b"q":
                answer.held = data[:-1].decode()
            else:
                answer.final, answer.text = command, data[:-1].decode()
        return answer

    def scan(self, mail, **options):
        self.send(mail, **options)
        return self.finish()


def milter_scan(address, mail, **options):
    with Milter(address, **options) as milter:
        return milter.scan(mail)


class HttpConnection(http.client.HTTPConnection):
    def __init__(self, address):
        super().__init__("localhost")
        self.address = address

    def connect(self):
        self.sock = connect(self.address)

    def ask(self, method, path, body=None, headers=None):
        self.request(method, path, body, headers or {})
        response = self.getresponse()
        response.body = response.read()
        return response


def http_request(address, *request, **options):
    connection = HttpConnection(address)
    try:
        return connection.ask(*request, **options)
    finally:
        connection.close()
