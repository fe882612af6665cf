"""The HTTP listener."""

import json
import re

import pytest

from support import gateway_mail as mail, schema
from support.clients import HttpConnection, connect, exchange, http_request, pieces, read_to_end
from support.daemon import Daemon, free_address
from support.program import run

POST = b"POST /v1/scan HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture(scope="module")
def daemon(server_folder):
    config = {"limits": {"input": "1M"}, "daemon": {"http": {"listen": free_address()}}}
    with Daemon(server_folder, config) as running:
        yield running


def printed(daemon, data, *arguments):
    return run(*arguments, "--config", daemon.folder / "config.yaml", "-", stdin=data).stdout


@pytest.mark.parametrize("command, query, options", [
    ("scan", "", []), ("validate", "?format=json", []),
    ("scan", "?profile=archive&md5&sha1=true&password=a+b",
     ["--profile", "archive", "--md5", "--sha1", "--password", "a b"]),
    ("scan", "?ignore=xml.,header.&base-url=https%3A%2F%2Fexample.com%2F",
     ["--ignore", "xml.", "--ignore", "header.", "--base-url", "https://example.com/"]),
])
@pytest.mark.parametrize("data", [mail.DANGEROUS, mail.DANGEROUS_ARCHIVE, b""],
                         ids=["mail", "archive", "empty"])
def test_reports_are_the_command_lines(daemon, command, query, options, data):
    response = http_request(daemon.http, "POST", f"/v1/{command}{query}", data)
    assert (response.status, response.headers["Content-Type"]) == (200, "application/json")
    assert response.body == printed(daemon, data, command, *options)


def test_one_connection_serves_many_and_options_do_not_linger(daemon):
    connection = HttpConnection(daemon.http)
    first = connection.ask("POST", "/v1/scan?name=a%20b.eml&ignore=xml.", mail.DANGEROUS)
    kept = connection.sock
    assert connection.ask("GET", "/nowhere").status == 404
    assert connection.ask("HEAD", "/healthz").status == 200
    second = connection.ask("POST", "/v1/scan", iter(pieces(mail.DANGEROUS, 100)))
    assert connection.sock is kept
    connection.close()
    assert json.loads(first.body)["input"]["path"] == "a b.eml"
    assert second.body == printed(daemon, mail.DANGEROUS, "scan")


def test_continue_is_sent_before_the_body(daemon):
    with connect(daemon.http) as client:
        client.sendall(POST + b"Expect: 100-continue\r\nConnection: close\r\n"
                       b"Content-Length: %d\r\n\r\n" % len(mail.CLEAN))
        assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        client.sendall(mail.CLEAN)
        assert b'"verdict":"clean"' in read_to_end(client).replace(b" ", b"")


@pytest.mark.parametrize("body", [mail.sized(3 << 20), iter([b"x" * 70000] * 30)],
                         ids=["length", "chunked"])
def test_too_large_a_body_gets_an_incomplete_report(daemon, body):
    response = http_request(daemon.http, "POST", "/v1/scan", body)
    report = json.loads(response.body)
    schema.check(report)
    assert (response.status, report["verdict"]) == (413, "incomplete")


@pytest.mark.parametrize("data, status", [
    (b"nonsense\r\n\r\n", 400), (POST + b"\r\n", 411),
    (POST + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
    (POST + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\n", 400),
    (POST + b"Content-Length : 1\r\n\r\n", 400), (POST + b"Content-Length: -1\r\n\r\n", 400),
    (POST + b"Content-Length:\r\n\r\n", 400),
    (POST + b"Content-Length: 1\r\nContent-Encoding: gzip\r\n\r\n", 400),
    (POST + b"Content-Length: 99999999999999999999999\r\n\r\n", 413),
    (POST + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
    (POST + b"Transfer-Encoding: chunked\r\n\r\n1\r\nab\r\n", 400),
    (POST + b"X: " + b"x" * 20000, 431),
    (b"POST /v1/scan?profil=mail HTTP/1.1\r\nContent-Length: 1\r\n\r\n", 400),
    (b"POST /v1/scan?profile=x HTTP/1.1\r\nContent-Length: 1\r\n\r\n", 400),
    (b"POST /v1/scan?format=sarif HTTP/1.1\r\nContent-Length: 1\r\n\r\n", 400),
    (b"POST /v1/scan?base-url=example.com HTTP/1.1\r\nContent-Length: 1\r\n\r\n", 400),
    (POST + b"Content-Length: 1\r\nContent-Type: multipart/form-data; boundary=b\r\n\r\n", 400),
    (b"GET /v1/scan HTTP/1.0\n\n", 405), (b"POST /metrics HTTP/1.0\r\n\r\n", 405),
], ids=lambda value: None if isinstance(value, int) else repr(value[-40:]))
def test_bad_requests_get_one_answer_that_names_the_cause(daemon, data, status):
    head, body = exchange(daemon.http, data).split(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 %d " % status) and json.loads(body)["error"]


def test_metrics_count_and_are_well_formed(daemon):
    name = 'messages_total{listener="http",result="dangerous"}'
    before = daemon.metric(name)
    http_request(daemon.http, "POST", "/v1/scan", mail.DANGEROUS)
    assert daemon.metric(name) == before + 1
    family = None
    for line in http_request(daemon.http, "GET", "/metrics").body.decode().splitlines():
        if line.startswith("#"):
            family = line.split()[2]
        else:
            assert re.fullmatch(family + r'(_bucket|_sum|_count)?(\{(\w+="[^"]*",?)+})? [\d.]+',
                                line)


def test_a_token_guards_all_but_the_health_check(server_folder):
    token = "0123456789abcdef0123"
    (server_folder / "token").write_text(f"\ufeff{token}\r\n")
    with Daemon(server_folder, arguments=["--token-file", server_folder / "token"]) as daemon:
        for given, status in [("", 401), (f"Bearer {token[:-1]}", 401), (f"Basic {token}", 401),
                              (f"Bearer {token[:-1]}x", 401), (f"bearer {token}", 200)]:
            headers = {"Authorization": given}
            assert http_request(daemon.http, "POST", "/v1/scan", b"x", headers).status == status
            assert http_request(daemon.http, "GET", "/metrics", None, headers).status == status
        assert http_request(daemon.http, "GET", "/healthz").status == 200
