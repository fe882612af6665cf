"""Text is read in each way that a program might take it, whatever else the bytes are."""

import pytest

from support import ambiguity
from support.ambiguity import HTML, PLAIN, QP, SEVEN_BIT, archive, entity, html_part
from support.archives import mail, zip_of
from support.program import ids, reports, scan

CONTROL = b"<object classid=clsid:72C24DD5-D70A-438B-8A42-98424B88AFB8></object>"
SPLIT_CONTROL = b"<ob\r\nject classid='clsid:72C24DD5-D70A-438B-8A42-98424B88AFB8'></object>"
SCRIPT = b'new ActiveXObject("WScript.Shell");'
WORDY = b"Subject: a\r\nContent-Type: text/plain\r\n\r\n" + b"Some words.\r\n" * 400


def has_control(report):
    return "active.activex-risky" in ids(report["findings"])


def utf16(text, order):
    return ("\ufeff" + text.decode()).encode(f"utf-16-{order}")


@pytest.mark.parametrize("page", [
    *(b"<p%c\r\ntitle='>%s'>" % (before, CONTROL) for before in b";,{}\0"),
    *(b"<p\r\n%ctitle='>%s'>" % (after, CONTROL) for after in b"<}\0"),
    utf16(CONTROL, "le").replace(b"<\0", b"<\0\r\n"),
    utf16(CONTROL, "be").replace(b"\0<", b"\0\r\n<").replace(b"\0o", b"\0\r\no"),
])
def test_any_line_break_is_joined_as_chromium_does(page):
    assert has_control(scan(archive(html_part(SEVEN_BIT, page))))


def test_a_string_that_chromium_joins_hides_no_address():
    sheet = b'<style>a{b:"x \r\n/*";background:url(http://a.invalid/);c:"*/"}</style>'
    found = scan(archive(html_part(SEVEN_BIT, sheet)))["indicators"]
    assert "http://a.invalid/" in [each["value"] for each in found]


def test_known_content_is_read_again_if_only_chromium_joins_it():
    assert has_control(scan(archive(entity([HTML, QP, SEVEN_BIT], SPLIT_CONTROL))))


@pytest.mark.parametrize("name, content, rule", [
    ("a.html", WORDY + CONTROL, "active.activex-risky"),
    ("a.HTM", b"Subject: " + CONTROL + b"\r\n\r\nText.", "active.activex-risky"),
    ("a.html", b"From a@example.com Mon Jan  1 00:00:00 2024\r\n" + WORDY + CONTROL,
     "active.activex-risky"),
    ("a.js", b"Subject: a = 1;\r\nTo: " + SCRIPT + b"\r\n\r\n", "active.script-host-api"),
], ids=["in the body", "in a field", "mbox line", "script"])
def test_a_file_that_starts_as_a_message_is_also_what_its_name_says(tmp_path, name, content, rule):
    for each in (name, "a.eml"):
        (tmp_path / each).write_bytes(content)
    named, message = reports("scan", tmp_path / name, tmp_path / "a.eml")
    assert rule in ids(named["findings"])
    assert message["verdict"] == "clean"


@pytest.mark.parametrize("fields, body", [
    ([b"Content-Type: message/rfc822; name=a.html"], WORDY + CONTROL),
    ([b"Content-Type: message/rfc822; name=a.html", ambiguity.BASE64],
     ambiguity.b64(WORDY + CONTROL)),
    ([b"Content-Type: message/rfc822", b"Content-Disposition: inline",
      b"Content-Disposition: attachment; filename=a.html"], WORDY + CONTROL),
    ([b"Content-Type: message/rfc822", HTML, b"X-Note: last"], WORDY + CONTROL),
    ([b"Content-Type: multipart/mixed; boundary=c; name=a.html"],
     b"--c\r\nX-Note: " + CONTROL + b"\r\n\r\nText.\r\n--c--"),
], ids=["named", "encoded", "named again", "typed again", "multipart"])
def test_an_attached_message_is_also_what_its_labels_say(fields, body):
    assert has_control(scan(archive(PLAIN, entity(fields, body))))
    assert has_control(scan(ambiguity.message(body, *fields)))


def test_the_name_of_a_mail_s_only_attachment_counts():
    message = entity([b"To: a@example.com", b"Content-Type: message/rfc822; name=a.exe"], WORDY)
    assert scan(message)["verdict"] == "suspicious"
    assert scan(message.replace(b"a.exe", b"a.eml"))["verdict"] == "clean"


def test_an_attached_message_hides_no_archive_from_word():
    document = WORDY + archive(html_part(SEVEN_BIT, CONTROL)).replace(b"bound1", b"inner")
    attachment = entity([b"Content-Type: message/rfc822; name=a.doc"], document)
    assert has_control(scan(archive(PLAIN, attachment)))


def test_a_page_cannot_pass_for_the_source_of_a_macro():
    types = (b'<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
             b'<Default Extension="html" ContentType="text/x-vba"/></Types>')
    assert has_control(scan(zip_of({"[Content_Types].xml": types, "a.html": CONTROL})))


@pytest.mark.parametrize("loader", [b'<link rel=stylesheet href="%s">', b'<style>@import "%s";'])
@pytest.mark.parametrize("kind", [b"text/plain", b"application/octet-stream"])
def test_a_part_that_is_loaded_as_a_style_sheet_is_read_as_one(loader, kind):
    url = b"http://example.com/sheet"
    sheet = entity([b"Content-Type: " + kind, b"Content-Location: " + url],
                   b"p { width: expression(1) }")
    page = html_part(SEVEN_BIT, loader % url)
    assert "active.css-expression" in ids(scan(archive(page, sheet))["findings"])
    assert "active.css-expression" not in ids(scan(archive(PLAIN, sheet))["findings"])


@pytest.mark.parametrize("start", [b"Some words.\r\n", WORDY], ids=["text", "message"])
def test_an_archive_is_opened_by_its_name_however_it_starts(tmp_path, start):
    content = start + zip_of({"b.html": CONTROL})
    (tmp_path / "a.zip").write_bytes(content)
    assert has_control(reports("scan", tmp_path / "a.zip")[0])
    for kind in ("application/octet-stream", "message/rfc822"):
        assert has_control(scan(mail(content, "a.zip", kind)))


def test_a_shortcut_is_read_by_its_name_even_if_it_starts_as_a_page(tmp_path):
    shortcut = b"[InternetShortcut]\r\nURL=file://a.invalid/share/a\r\n"
    (tmp_path / "a.url").write_bytes(b"<p>\r\n" + shortcut)
    for report in (reports("scan", tmp_path / "a.url")[0],
                   scan(mail(b"<p>\r\n" + shortcut, "a.url"))):
        assert "url.unc" in ids(report["findings"])


def test_a_style_sheet_s_image_is_not_read_as_a_sheet():
    url = b"http://example.com/image"
    image = entity([b"Content-Type: image/gif", b"Content-Location: " + url],
                   b"GIF89a\1\0\1\0\0\0\0 p { width: expression(1) }")
    page = html_part(SEVEN_BIT, b"<style>p { background: url(%s) }</style>" % url)
    assert "active.css-expression" not in ids(scan(archive(page, image))["findings"])
