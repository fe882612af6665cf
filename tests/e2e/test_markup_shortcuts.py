"""Content that Chromium shows or runs, written so that a shortcut would pass over it."""

import pytest

from support import program

CLASS = "clsid:72C24DD5-D70A-438B-8A42-98424B88AFB8"
OBJECT = f"<object classid='{CLASS}'></object>"
CODE = "new ActiveXObject('WScript.Shell').Run('a')"
SVG = 'xmlns="http://www.w3.org/2000/svg"'


def scan(body, media_type="text/html"):
    head = f"MIME-Version: 1.0\r\nContent-Type: {media_type}\r\n"
    return program.scan(f"{head}Content-Transfer-Encoding: binary\r\n\r\n{body}".encode("latin-1"))


def found(body, media_type="text/html"):
    return program.ids(scan(body, media_type)["findings"])


@pytest.mark.parametrize("prefix", ["on", "xmlnsx"])
def test_xlink_is_known_under_any_prefix(prefix):
    body = (f'<svg {SVG} xmlns:{prefix}="http://www.w3.org/1999/xlink">'
            f'<a {prefix}:href="javascript:f()"/></svg>')
    assert "active.svg-script" in found(body, "image/svg+xml")


@pytest.mark.parametrize("decoy", ['src=""', 'xmlns:a="a:a" a:href=" "'])
def test_an_empty_source_hides_no_other(decoy):
    body = f'<svg {SVG}><script {decoy} href="a.js"/></svg>'
    assert "active.svg-script" in found(body, "image/svg+xml")


@pytest.mark.parametrize("body", [
    f'<script type="" language=xml>{CODE}</script>',
    f"<script type='' language=vbs>'ShockwaveFlash';{CODE}</script>",
    f"<p><svg><script language=xml>{CODE}</script>",
    f"<body language=vbs onload=\"'ShockwaveFlash';{CODE}\">",
], ids=range(4))
def test_a_language_that_browsers_ignore_hides_no_javascript(body):
    assert "active.script-host-api" in found(body)


@pytest.mark.parametrize("sheet", [
    "@import/**/URL;",
    "<!--url(/*){}p{background:URL}",
    "p{a:a\\\nurl(/*);background:URL}",
    'p{a:u/**/rl(a")");background:URL}',
    'p{a:#url(a")");background:URL}',
    'p{a:\\0 url(a")");background:URL}',
    'p{a:\\ff55 rl(a")");background:URL}',
    "p{--a:red;background:var(--a,(;@namespace)) URL}",
], ids=range(8))
def test_css_tokens_end_where_the_standard_ends_them(sheet):
    assert "url.unc" in found(sheet.replace("URL", "url(file://a.invalid/s/a)"), "text/css")


def test_an_entity_is_read_in_each_place():
    body = f"<!DOCTYPE a [<!ENTITY e '<script>f()</script>'>]><a>&e;<svg {SVG}>&e;</svg></a>"
    assert "active.svg-script" in found(body, "image/svg+xml")


def test_a_predefined_entity_keeps_its_meaning():
    body = (f"<!DOCTYPE svg [<!ENTITY quot '//'>]><svg {SVG}>"
            f"<script>&quot;&quot;;{CODE}</script></svg>")
    assert "active.script-host-api" in found(body, "image/svg+xml")


@pytest.mark.parametrize("declarations, content, expected", [
    ("<!ATTLIST meta http-equiv CDATA 'refresh'>", "<meta content='0;url=https://a.invalid/'/>",
     "active.auto-redirect"),
    ("<!ATTLIST input type CDATA 'password'>", "<form action='https://a.invalid/'><input/></form>",
     "phish.foreign-action"),
    ("<!ATTLIST script xmlns CDATA 'http://www.w3.org/2000/svg'>", "<script>f()</script>",
     "active.svg-script"),
    (f"<!ENTITY % p '<!-- --><a/>'><!ATTLIST object classid CDATA '{CLASS}'>", "<object/>",
     "active.activex-risky"),
    ("<!ATTLIST script xmlns CDATA 'a:a'>", f"<script {SVG}>f()</script>", "active.svg-script"),
], ids=range(5))
def test_default_attributes_join_those_of_the_tag(declarations, content, expected):
    body = (f"<!DOCTYPE html [{declarations}]>"
            f"<html xmlns='http://www.w3.org/1999/xhtml'>{content}</html>")
    assert expected in found(body, "application/xhtml+xml")


@pytest.mark.parametrize("head, media_type", [
    ("<meta charset=shift_jis>", "text/html; charset=utf-8"),
    ("<title><meta charset=utf-8></title><meta charset=gbk>", "text/html"),
    ("<head>" + " " * 1100 + "<meta charset='big5'>", "text/html"),
], ids=range(3))
def test_a_backslash_that_a_charset_swallows(head, media_type):
    body = f'{head}<script>a="\xe1\\";{CODE}//"</script>'
    assert "active.script-host-api" in found(body, media_type)


def test_a_backslash_that_only_a_false_label_swallows():
    body = ("<title><meta charset=shift_jis></title><meta charset=windows-1252>"
            f'<script>a="\xe1\\"//";{CODE}</script>')
    assert "active.script-host-api" in found(body)


def test_text_that_only_looks_like_utf16_is_read_with_its_nuls():
    assert "active.activex-risky" in found(f"<\0b\0<html><!\0-- >{OBJECT}-->")


SPLIT_OBJECT = OBJECT.replace("<ob", "<ob\x1b(B")


@pytest.mark.parametrize("body, media_type", [
    (f"<title><meta charset=utf-8></title><meta charset=iso-2022-jp>{SPLIT_OBJECT}", "text/html"),
    (f"<meta charset=iso-2022-jp>\x1b$B\n<!--\x1b(B{SPLIT_OBJECT}-->", "text/html"),
    (f"<?xml version='1.0'{' ' * 1100}encoding='iso-2022-jp'?><a>{SPLIT_OBJECT}</a>", "text/xml"),
], ids=range(3))
def test_iso_2022_jp_is_read_as_browsers_read_it(body, media_type):
    assert "active.activex-risky" in found(body, media_type)


@pytest.mark.parametrize("body", [
    f"<svg><script></b>{CODE}</script>",
    f"<svg>{'<g>' * 70}<script><g/>{CODE}</script>",
    f"<svg><script><a>{'<g>' * 70}</a>{CODE}</script>",
], ids=range(3))
def test_a_script_in_svg_is_read_to_its_end(body):
    assert {"active.svg-script", "active.script-host-api"} <= found("<p>" + body)


def test_too_many_stray_end_tags_leave_the_scan_incomplete():
    report = scan("<p><svg>" + "<g>" * 5000 + "</x>" * 5000)
    assert [gap["kind"] for gap in report["gaps"]] == ["markup"]


@pytest.mark.parametrize("body", [
    f'<svg><foreignObject><noscript><p title="</noscript></foreignObject><style>{OBJECT}">',
    f"<div><svg><desc></x></desc></div><style><!--</style><svg></b><style><p>{OBJECT}</style>",
    f"<svg></b><![CDATA[><!--]]><p>{OBJECT}-->",
], ids=range(3))
def test_two_doubtful_stretches_may_go_different_ways(body):
    assert "active.activex-risky" in found("<br>" + body)


@pytest.mark.parametrize("body", [
    f"<svg></b><script>{CODE.replace('A', '&#65;')}</script>",
    f"<x-y><svg></x-y><script>//<!--\n{CODE}//--></script>",
    f"<table><svg><desc><td></td></desc><script>//<!--\n{CODE}//--></script>",
], ids=range(3))
def test_a_script_that_may_or_may_not_be_in_svg_is_read_both_ways(body):
    assert "active.script-host-api" in found("<br>" + body)


def test_a_frame_inside_a_script_inside_a_frameset_is_found():
    assert "url.unc" in found("<html><frameset><script><frame src=file://a.invalid/s/a></script>")


@pytest.mark.parametrize("head, media_type", [
    ("<p><svg><noscript/></svg>", "text/html"),
    ("<p><svg></b><noscript>", "text/html"),
    ("<html xmlns='http://www.w3.org/1999/xhtml'><noscript/>", "application/xhtml+xml"),
], ids=range(3))
def test_only_the_noscript_of_html_excuses_a_refresh(head, media_type):
    refresh = "<meta http-equiv='refresh' content='0;url=https://a.invalid/'/>"
    assert "active.auto-redirect" in found(head + refresh, media_type)


def test_any_white_space_parts_the_classes_of_a_masked_field():
    body = ("<style>.b{-webkit-text-security:disc}</style>"
            "<form action=https://a.invalid/><input class='a\tb'>")
    assert "phish.foreign-action" in found(body)


def test_a_backslash_that_a_guessed_charset_swallows():
    text = ("これは日本語の文章です。今日は良い天気ですね。" * 20).encode("shift_jis").decode("latin-1")
    assert "active.script-host-api" in found(f'<p>{text}<script>a="\x95\\";{CODE}//"</script>')


def test_an_end_tag_that_may_not_reach_past_svg():
    body = f"<p><svg><foreignObject><foreignObject><svg></foreignObject><xmp><p>{OBJECT}"
    assert "active.activex-risky" in found(body)


@pytest.mark.parametrize("decoy", ["<svg><base href=a/></svg>",
                                   "<template><base href=a/></template>"])
def test_a_base_that_browsers_ignore_hides_no_other(decoy):
    body = f"{decoy}<base href=https://a.invalid/><form action=b><input type=password>"
    assert "phish.foreign-action" in found(body)
