"""Indicators, link protection and data: URLs."""

import base64
from urllib.parse import quote

import pytest

from support import program
from support.archives import mail

LINK = "https://login.a.invalid/a_b-c?d=1&e=*#f"


def scan(body, media_type="text/html", *options, header=""):
    data = f"MIME-Version: 1.0\r\nContent-Type: {media_type}\r\n{header}\r\n{body}"
    return program.scan(data.encode(), *options)


def indicators(report, *types):
    return {entry["value"]: entry["roles"] for entry in report["indicators"]
            if entry["type"] in types}


def test_indicators_are_merged_and_have_roles():
    report = scan("""
        <img src="https://a.example/a"><a href=" https://a.exa&#10;mple/a">a</a>
        <a href="b.html">b</a><form action="../post"></form>
        <a href="mailto:One@A.example,two@b.example?subject=a@c.example">
        <a href="http://0xC0000201/">a</a><a href="\\\\files\\team">a</a><a href="#top">a</a>
        <script>fetch("https://c.example/log?" + id);
        var u = "https://" + host + ".example/"</script>
        """, header="Content-Location: https://example.com/a/b/page\r\n")
    assert indicators(report, "url") == {
        "https://a.example/a": ["loaded", "link"], "https://example.com/a/post": ["form"],
        "http://0xC0000201/": ["link"], "https://c.example/log?": ["script"]}
    assert set(indicators(report, "domain")) == {
        "a.example", "b.example", "c.example", "example.com"}
    assert set(indicators(report, "email")) == {"One@a.example", "two@b.example"}
    assert indicators(report, "ip", "unc") == {"192.0.2.1": ["link"], "\\\\files\\team": ["link"]}


def test_the_target_of_a_finding_comes_first_with_its_host():
    report = scan('<a href="https://example.com/">a</a><img src="mhtml:http://z.invalid/a!b">')
    assert {entry["value"] for entry in report["indicators"][:2]} == {
        "http://z.invalid/a", "z.invalid"}


def test_plain_text_gives_indicators_and_no_finding():
    report = scan("""See <https://a.example/a_(b)>, (https://a.example/c), "ftp://b.example/d".
        Or WWW.c.example/e, https://d.example/f\u3002 and file://e.invalid/s/a.rtf!b;
        \\\\f.invalid\\s\\a.
        Ask first.last+tag@example.org.
        Not logo@2x.png, tool@1.2.3, [cid:a@example.net], \\\\n or a:b.
        """, "text/plain; charset=utf-8")
    assert not report["findings"]
    assert indicators(report, "url", "unc", "email") == dict.fromkeys([
        "https://a.example/a_(b)", "https://a.example/c", "ftp://b.example/d",
        "http://WWW.c.example/e", "https://d.example/f", "file://e.invalid/s/a.rtf!b",
        "\\\\f.invalid\\s\\a", "first.last+tag@example.org"], ["text"])


def safe_link(link):
    return f"https://nam02.safelinks.protection.outlook.com/?data=1&url={quote(link, safe='')}&s=2"


@pytest.mark.parametrize("wrapped", [
    safe_link(LINK),
    safe_link(safe_link(LINK)),
    "https://urldefense.proofpoint.com/v2/url?u="
    "https-3A__login.a.invalid_a-5Fb-2Dc-3Fd-3D1-26e-3D-2A-23f&d=Dw&c=1",
    "https://urldefense.com/v3/__https://login.a.invalid/a_b-c?d=1&e=**Af__;KiM!!AbC!dEf$",
    "https://urldefense.com/v3/__https://login.a.invalid/a_b-c?d*1&e=**Af__;PSoj!!AbC!dEf$",
    f"https://secure-web.cisco.com/1abc/{quote(LINK, safe='')}",
    "https://eu-west-1.protection.sophos.com?d=a.invalid&u="
    + base64.b64encode(LINK.encode()).decode(),
])
def test_link_protection_is_taken_off(wrapped):
    report = scan(f'<a href="{wrapped}">https://www.a.invalid/</a>')
    assert set(indicators(report, "url", "domain")) == {LINK, "login.a.invalid"}
    assert not report["findings"]


def test_a_host_that_only_looks_like_a_service_is_not_unwrapped():
    link = "https://safelinks.protection.outlook.com.a.invalid/?url=https://example.com/"
    assert set(indicators(scan(f'<a href="{link}">a</a>'), "url")) == {link}


@pytest.mark.parametrize("step", ["/../", "/%2e%2E/", "\\..\\"])
def test_a_path_that_leaves_the_service_is_not_unwrapped(step):
    report = scan(f'<a href="https://www.google.com/url{step}a?q=https://example.com/">a</a>')
    assert set(indicators(report, "domain")) == {"www.google.com"}


@pytest.mark.parametrize("host, sent", [
    ("a\u2061b.invalid", True), ("a\uffa0b.invalid", True), ("\u10a8.a.invalid", True),
    ("a\U0001ccd8.invalid", True), ("exam\u2061ple.com", False), ("a\ufffd.invalid", False),
], ids=range(6))
def test_a_host_is_read_as_by_a_browser_with_a_newer_unicode(host, sent):
    report = scan(f'<form action="https://{host}/"><input type=password>',
                  "text/html; charset=utf-8", header="Content-Location: https://example.com/\r\n")
    assert ("phish.foreign-action" in program.ids(report["findings"])) == sent


def test_a_site_adds_its_own_service_and_its_own_servers(tmp_path):
    pack = tmp_path / "site.yaml"
    pack.write_text("- {list: link-rewriters, items: [links.example.org/go query to]}\n"
                    "- {list: trusted-file-hosts, items: [example.org]}\n")
    body = ('<a href="https://links.example.org/go?to=ms-msdt%3A/id">a</a>'
            '<img src="file://files.example.org/s/a.png">')
    assert program.ids(scan(body)["findings"]) == {"url.unc"}
    assert program.ids(scan(body, "text/html", "--rules", pack)["findings"]) == {"url.ms-msdt"}


def test_endless_link_protection_is_not_called_clean():
    link = LINK
    for _ in range(12):
        link = safe_link(link)
    assert scan(f'<a href="{link}">a</a>')["verdict"] == "incomplete"


@pytest.mark.parametrize("url, size, media_type", [
    ("data:,a%20b", 3, None),
    ("DATA:Text/HTML ; BASE64 ,PH&#10;A%2B Y Q==#b", 4, "text/html"),
    ("data:text/plain;base64;charset=utf-8,YQ==", 4, "text/plain"),
])
def test_a_data_url_becomes_a_part(url, size, media_type):
    part = scan(f'<img src="{url}">')["parts"][-1]
    assert (part["origin"], part["size"], part["declared_type"]) == ("data-url", size, media_type)


def test_a_shortcut_that_begins_as_a_web_query():
    text = b"WEB\r\n1\r\na\r\n[InternetShortcut]\r\nURL=file://a.invalid/b/c\r\n"
    assert "url.shortcut-file" in program.ids(program.scan(mail(text, "a.url"))["findings"])
