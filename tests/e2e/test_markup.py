"""Markup that readers take in different ways, and the places of what is found in it."""

import io
import zipfile

import pytest

from support import program

HANDLER = "<img src=a onerror=f()>"


def part(body, media_type="text/html"):
    return f"MIME-Version: 1.0\r\nContent-Type: {media_type}\r\n\r\n{body}".encode()


def found(body, media_type="text/html"):
    return {entry["id"]: entry for entry in program.scan(part(body, media_type))["findings"]}


@pytest.mark.parametrize("body", [
    f'<noscript><p title="</noscript>{HANDLER}">',
    f"<noscript><!-- </noscript>{HANDLER} -->",
    f'<noscript><p title="</noscript><svg><style>{HANDLER}">',
    f'<svg><style><a title="</style>{HANDLER}">',
    f'<div><svg></div><style><a title="</style>{HANDLER}">',
    f"<svg></div><style>{HANDLER}</style>",
    f"<svg></div><script type=text/plain>{HANDLER}</script>",
    f"<svg><desc><div></desc></div></desc><title></title><xmp>{HANDLER}</xmp>",
    f"<svg><![CDATA[>{HANDLER}]]></svg>",
    f"<math><mtext><mglyph><style>{HANDLER}",
    f"<select><style></select>{HANDLER}</style>",
    "<svg>" + "<g>" * 200 + "</g>" * 100 + f"<style>{HANDLER}",
    f"<!--[if IE]><!--[if gt IE 6]>{HANDLER}<![endif]--><![endif]-->",
    f"<!--[if IE]><p title='--><xmp>'>{HANDLER}<![endif]-->",
    f"<!--->{HANDLER}-->",
    f"<math></x><script><script>{HANDLER}",
    f"<template><col><style></template>{HANDLER}",
    f"<!-- a --!>{HANDLER}",
], ids=range(18))
def test_a_handler_that_some_reader_sees_is_found_once(body):
    assert found("<br>" + body)["active.event-handler"]["count"] == 1


@pytest.mark.parametrize("body", [
    f"<svg><path/></svg><textarea>{HANDLER}</textarea>",
    f"<svg><foreignObject><p>a</p><xmp>{HANDLER}</xmp></foreignObject></svg>",
    f"<select><option>a</select><script type=text/template>{HANDLER}</script>",
    f"<noscript><img src=a></noscript><p title='{HANDLER}'>",
    f"<!--[if IE]><p>a<![endif]--><!-- {HANDLER} -->",
], ids=range(5))
def test_a_handler_that_no_reader_sees_is_not_found(body):
    assert "active.event-handler" not in found("<br>" + body)


FORM = '<form action="https://a.invalid/">'
PASSWORD = "<input type=password>"


@pytest.mark.parametrize("body, sent", [
    (f"{FORM}<div></form>{PASSWORD}", True),
    (f"{FORM}<table><td></form></table>{PASSWORD}", True),
    (f"{FORM}<template></form></template><form action=/a>{PASSWORD}", True),
    (f"{FORM}<svg><form></form></svg>{PASSWORD}", True),
    (f"{FORM}<noscript></form></noscript>{PASSWORD}", True),
    (f"{FORM}<!--[if IE]></form><![endif]-->{PASSWORD}", True),
    (f"<p><b></p>{FORM}a</form>{PASSWORD}", True),
    (f"{FORM}<div></form><form action=/a></form>{PASSWORD}", True),
    (f"{FORM}<div></form><table><form></table><b><p>{PASSWORD}</b>", True),
    (f"<form>{PASSWORD}<div></form><button formaction=https://a.invalid/>", True),
    (f"{FORM}<p>a<select><option>b</select><ul><li>c</ul></form>{PASSWORD}", False),
    (f"<div>{FORM}<span></form></div>{PASSWORD}", False),
    (f"<table>{FORM}<tr><td><input></td></tr></form></table>{PASSWORD}", False),
    (f"{FORM}<table><td></form></table><form action=/a>{PASSWORD}</form>", False),
    (f"<template>{FORM}</form></template>{PASSWORD}", False),
], ids=range(15))
def test_a_password_goes_where_its_form_in_the_browser_sends_it(body, sent):
    assert ("phish.foreign-action" in found(body)) == sent


@pytest.mark.parametrize("inner, sent", [("<form></form>", True), ("</form><form>", False)])
def test_forms_nest_in_xml(inner, sent):
    body = (f'<html xmlns="http://www.w3.org/1999/xhtml">{FORM}{inner}'
            '<input type="password"/></form></html>')
    assert ("phish.foreign-action" in found(body, "application/xhtml+xml")) == sent


@pytest.mark.parametrize("start, inside", [
    ("<svg></div>", True),
    ("<div><table><td><svg></div>", True),
    ("<span><div><svg></span>", True),
    ("<p><div></div><svg></form>", True),
    ("<noscript><div></noscript><svg></div>", True),
    ("<svg><desc><div></svg></div></desc>", True),
    ("<div><svg></div>", False),
    ("<section><p><svg><path></section>", False),
    ("<a><svg><use></a>", False),
    ("<table><td><svg></tr>", False),
    ("<svg></div></svg>", False),
    ("<svg><foreignObject><p>a<div></div></foreignObject></svg>", False),
], ids=range(12))
def test_svg_ends_where_the_browser_ends_it(start, inside):
    assert ("active.svg-script" in found(f"<br>{start}<script>f()</script>")) == inside


@pytest.mark.parametrize("body", [
    "<span>" * 30000 + "</x>" * 30000 + FORM + "</form>" + PASSWORD,
    "<p>" + "".join(f"<b id={number}>" for number in range(9000)) + "<p>a" * 30000 + "<svg></x>",
], ids=range(2))
def test_markup_too_misnested_to_follow_is_not_called_clean(body):
    assert program.capped_scan(part(body))["incomplete"] == ["limit"]


def test_findings_point_at_their_markup():
    data = part("<p>a<!--[if IE]><p onclick='f()'><![endif]--><style>p{a:expression(f())}</style>")
    findings = {entry["id"]: entry for entry in program.scan(data)["findings"]}
    handler, expression = findings["active.event-handler"], findings["active.css-expression"]
    assert handler["offset"] == data.index(b"onclick") and handler["ie_only"]
    assert expression["offset"] == data.index(b"expression") and not expression.get("ie_only")


def test_a_script_url_put_together_from_entities_is_found():
    body = ('<!DOCTYPE svg [<!ENTITY a "java"><!ENTITY b "&a;script:f()">]>'
            '<svg><a href="&b;"/></svg>')
    assert "active.svg-script" in found(body, "image/svg+xml")


def test_entities_too_large_to_read_leave_the_scan_incomplete():
    body = f'<!DOCTYPE svg [<!ENTITY a "{"a" * 5000}">]><svg><a href="{"&a;" * 90}"/></svg>'
    report = program.scan(part(body, "image/svg+xml"))
    assert (report["verdict"], report["incomplete"]) == ("incomplete", ["limit"])


def test_a_long_chain_of_entities_is_measured():
    chain = "".join(f'<!ENTITY e{n} "&e{n + 1};">' for n in range(50000))
    body = f'<!DOCTYPE a [{chain}<!ENTITY e50000 "&e0;">]><a/>'
    assert "itself" in found(body, "application/xml")["xml.entity-expansion"]["message"]


def test_users_rules_see_any_element_and_attribute(tmp_path):
    pack = tmp_path / "pack.yaml"
    pack.write_text("""
- {id: local.element, severity: low, summary: A., fact: element,
   match: {name: x-card, class: {word: b}, attributes: {contains: data-a=1&2}}}
- {id: local.attribute, severity: low, summary: B., fact: attribute,
   match: {element: x-card, name: data-a, value: 1&2}}
""")
    for media_type in ("text/html", "application/xml"):
        data = part("<X-Card class='a b' DATA-A='1&amp;2'/>", media_type)
        report = program.scan(data, "--rules", pack)
        assert program.ids(report["findings"]) == {"local.element", "local.attribute"}


def word_file(relationship, body=""):
    base = "http://schemas.openxmlformats.org"
    members = {
        "[Content_Types].xml": f'<Types xmlns="{base}/package/2006/content-types"/>',
        "word/document.xml": f'<w:document xmlns:w="{base}/wordprocessingml/2006/main" '
                             f'xmlns:o="urn:schemas-microsoft-com:office:office">{body}'
                             "</w:document>",
        "word/_rels/document.xml.rels":
            f'<Relationships xmlns="{base}/package/2006/relationships"><Relationship Id="a" '
            f'Type="{base}/officeDocument/2006/relationships/{relationship}" '
            'Target="https://a.invalid/a" TargetMode="External"/></Relationships>',
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, '<?xml version="1.0"?>' + text)
    return data.getvalue()


@pytest.mark.parametrize("relationship, body, expected", [
    ("hyperlink", "", {}),
    ("attachedTemplate", "", {"office.remote-template": "high"}),
    ("oleObject", "", {"office.linked-object": "medium"}),
    ("oleObject", '<o:OLEObject Type="Link" UpdateMode="Always"/>',
     {"office.linked-object": "high"}),
    ("hyperlink", '<w:fldSimple w:instr="DDEAUTO cmd rem"/>', {"office.dde": "critical"}),
])
def test_links_and_fields_in_a_word_file(relationship, body, expected):
    report = program.scan(word_file(relationship, body))
    assert {entry["id"]: entry["severity"] for entry in report["findings"]} == expected


SIZE = 400_000
FLOODS = [("text/html", head, piece) for head, piece in [
    ("", "<a"), ("<a ", "b=c "), ("<a ", "onload=f "), ("", "<svg>"), ("<svg><g>", "</x>"),
    ("", "<noscript>"), ("", "<xml>"), ("", "<!--[if a]>"), ("", "<!--[if a]>abc-->"),
    ("", "<svg><style>"), ("<p style='", "expression("), ("<style>", "a:url(#b) "),
    ("", "<p style=mso-element:field-begin>a"), ("<script>", "<!--<script>"),
]] + [("application/xml", head, piece) for head, piece in [
    ("<a ", "b='c' "), ("", "<a xmlns:b='c'>"), ("", "<script>a"), ("", "<!ENTITY a '"),
    ("<!DOCTYPE a [<!ENTITY a '<b/>'>]><a>", "&a;"), ("<!DOCTYPE a [<!ATTLIST a b (", "c|"),
    ("<link ", "a:href='b' "),
]]


def test_floods_are_read_to_the_end(tmp_path):
    inputs = [part(head + piece * (SIZE // len(piece)) + "'>", media_type)
              for media_type, head, piece in FLOODS]
    for flood, report in zip(FLOODS, program.batch(tmp_path, inputs, "scan")):
        assert report["complete"], flood
