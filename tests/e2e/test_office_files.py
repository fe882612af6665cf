"""Macros, objects and links are found in each of the forms in which Office stores them."""

import base64
import hashlib
import struct

import pytest

from support.archives import PE_HEADER, mail, tnef, zip_of
from support.compound import (activemime, compound, linked_object, oledata, outlook_message,
                              package, vba_project)
from support.outcome import contents, gaps, severities
from support.program import scan

SOURCE = 'Sub AutoOpen()\nShell "example"\nEnd Sub'
PROJECT = vba_project({"Start": SOURCE})
MACROS = compound(PROJECT)
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def source_digest(name, source):
    text = f'Attribute VB_Name = "{name}"\n{source}\n'.replace("\n", "\r\n")
    return hashlib.sha256(text.encode()).hexdigest()


def ooxml(members, types=""):
    return zip_of({"[Content_Types].xml": f"<Types>{types}</Types>", **members})


def in_xml(template, content):
    return b'<?xml version="1.0"?>' + template % base64.encodebytes(content)


WRAPPED = {
    "compound file": MACROS,
    "scattered sectors": compound({"Data": bytes(9000), "Macros": PROJECT}, scatter=True),
    "deep storage": compound({"a": {"b": {"_VBA_PROJECT_CUR": PROJECT}}}),
    "unreachable storage": compound({}, orphans={"Macros": PROJECT}),
    "Word's ActiveMime": activemime(MACROS),
    "Excel's ActiveMime": activemime(MACROS, opaque=508),
    "oledata.mso": compound({"_1": oledata(MACROS)}),
    "bare oledata.mso": oledata(MACROS),
    "OOXML": ooxml({"word/vbaProject.bin": MACROS}),
    "Word 2003 XML": in_xml(b'<w:wordDocument xmlns:w="urn:w"><w:binData w:name="editdata.mso">'
                            b'<!-- -->%s</w:binData></w:wordDocument>', activemime(MACROS)),
    "flat OPC": in_xml(b'<p:package xmlns:p="urn:p"><p:part p:name="/word/vbaProject.bin">'
                       b'<p:binaryData>%s</p:binaryData></p:part></p:package>', MACROS),
    "PowerPoint": compound({"PowerPoint Document": bytes(8) + struct.pack(
        "<HHI", 0x10, 0x1011, len(oledata(MACROS))) + oledata(MACROS)}),
    "Outlook message": compound(outlook_message("Hello", [
        ("Forwarded", outlook_message("Hi", [("a.doc", MACROS)]))])),
}


@pytest.mark.parametrize("form", WRAPPED)
def test_macro_source_becomes_a_part(form):
    report = scan(mail(WRAPPED[form]))
    assert contents(report, ["vba-source"]) == {"Start.bas": source_digest("Start", SOURCE)}
    assert severities(report)["office.vba-autoexec"] == "high" and report["complete"]
    assert "office.activemime-malformed" not in severities(report)


def test_long_source_in_another_code_page():
    source = "' Привет\n" * 1000
    report = scan(compound(vba_project({"Модуль": source}, code_page=1251)))
    assert contents(report, ["vba-source"]) == {"Модуль.bas": source_digest("Модуль", source)}
    assert report["verdict"] == "clean"


def test_source_is_found_without_the_directory():
    report = scan(compound({"VBA": {**PROJECT["VBA"], "dir": b"\1\xff"}}))
    assert gaps(report) == {("damaged", "vba")} and "office.vba-autoexec" in severities(report)


def test_a_name_ends_where_its_length_says():
    data = MACROS
    for name in "VBA", "_VBA_PROJECT", "dir":
        padded = f"{name}\0\0".encode("utf-16-le")
        data = data.replace(padded, f"{name}x\0".encode("utf-16-le"))
    report = scan(data)
    assert "office.vba-autoexec" in severities(report)
    assert gaps(report) == {("damaged", "compound-file")}


def test_modules_of_one_project_are_judged_together():
    modules = {"A": "Sub AutoOpen()\nWork\nEnd Sub", "B": 'Sub Work()\nShell "example"\nEnd Sub'}
    assert "office.vba-autoexec" in severities(scan(compound(vba_project(modules))))
    apart = zip_of({name: compound(vba_project({name: code})) for name, code in modules.items()})
    assert "office.vba-autoexec" not in severities(scan(apart))


def test_a_url_in_pieces_is_an_indicator():
    report = scan(compound(vba_project({"A": 'a = "ht" & Chr$(116) & _\n "ps://a.invalid/b"'})))
    assert "https://a.invalid/b" in {entry["value"] for entry in report["indicators"]}


def test_a_web_archive_named_as_a_document_raises_its_macros():
    archive = mail(activemime(compound(vba_project({"A": "Sub A()\nEnd Sub"}))))
    assert severities(scan(mail(archive, "a.mht")))["office.vba"] == "medium"
    assert severities(scan(mail(archive, "a.doc")))["office.vba"] == "high"


def test_the_file_in_a_package_is_scanned():
    report = scan(compound({"ObjectPool": {"_1": package("b.exe", PE_HEADER, label="b.pdf")}}))
    assert contents(report) == {"b.exe": hashlib.sha256(PE_HEADER).hexdigest()}
    assert severities(report)["office.ole-package"] == "high"
    assert "spoof.executable" in severities(report)


def test_the_target_of_a_linked_object_is_an_indicator():
    report = scan(compound(linked_object("https://a.invalid/b")))
    assert "https://a.invalid/b" in {entry["value"] for entry in report["indicators"]}


@pytest.mark.parametrize("charset", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("kind, target, finding", [
    ("attachedTemplate", "h&#116;tps://a.invalid/a.dotm", "office.remote-template"),
    ("oleObject", "https://a.invalid/a", "office.linked-object"),
    ("attachedTemplate", "file:///C:\\Templates\\a.dotm", None),
    ("hyperlink", "https://example.com/", None),
])
def test_external_relationships(kind, target, finding, charset):
    xml = (f'<Relationships><Relationship Id="a" Type="{RELATIONSHIPS}/{kind}" Target="{target}" '
           'TargetMode="External"/></Relationships>')
    report = scan(ooxml({"word/_rels/settings.xml.rels": xml.encode(charset)}))
    assert finding in severities(report) if finding else report["verdict"] == "clean"


@pytest.mark.parametrize("decoy", ['xmlns:TargetMode="urn:a"', 'xmlns:a="urn:a" a:Target="b"'])
def test_an_attribute_of_another_namespace_hides_no_relationship(decoy):
    xml = (f'<Relationships><Relationship {decoy} Type="{RELATIONSHIPS}/attachedTemplate" '
           'Target="https://a.invalid/b" TargetMode="External"/></Relationships>')
    assert "office.remote-template" in severities(scan(ooxml({"_rels/a.rels": xml})))


TEMPLATE = f"Type='{RELATIONSHIPS}/attachedTemplate' Target='https://a.invalid/b'"
EXTERNAL = f"<Relationship {TEMPLATE} TargetMode='External'/>"


@pytest.mark.parametrize("doctype, content, seen", [
    ('SYSTEM "<a>"', EXTERNAL, True),
    ('[<!ENTITY a "<a>">]', EXTERNAL, True),
    ('[<!ENTITY a "<!--">]', EXTERNAL, True),
    ('[<!NOTATION a SYSTEM "><![CDATA[">]', EXTERNAL, True),
    (f'[<!ENTITY a "{EXTERNAL}">]', "&a;", True),
    ('[<!ENTITY a "tern">]', f"<Relationship {TEMPLATE} TargetMode='Ex&a;al'/>", True),
    ('[<!ATTLIST Relationship TargetMode CDATA "External">]', f"<Relationship {TEMPLATE}/>", True),
    (f'[<!ENTITY a "<Relationships>{EXTERNAL}</Relationships>">]', "", False),
    ('[<!ATTLIST Relationship TargetMode CDATA "External">]',
     f"<Relationship {TEMPLATE} TargetMode='Internal'/>", False),
], ids=range(9))
def test_relationships_are_read_with_their_dtd_applied(doctype, content, seen):
    xml = f"<!DOCTYPE Relationships {doctype}><Relationships>{content}</Relationships>"
    assert ("office.remote-template" in severities(scan(ooxml({"_rels/a.rels": xml})))) == seen


def test_a_doctype_hides_no_content_type():
    report = scan(zip_of({
        "[Content_Types].xml": '<!DOCTYPE Types [<!ENTITY a "<!--"><!ENTITY b "html">]>'
                               '<Types><Default Extension="dat" ContentType="text/&b;"/></Types>',
        "chunk.dat": "Text <script language=vbscript>a</script>"}))
    assert "active.vbscript" in severities(report)


def test_a_chunk_is_read_as_the_type_that_the_package_gives_it():
    report = scan(ooxml({"word/chunk.dat": "Text <script language=vbscript>a</script>"},
                        '<Override PartName="/word/Chunk.dat" ContentType="text/html"/>'))
    assert "active.vbscript" in severities(report)


def test_content_types_apply_to_the_members_before_them():
    report = scan(zip_of({
        "chunk.dat": "Text <script language=vbscript>a</script>",
        "[Content_Types].xml":
            '<Types><Default Extension="dat" ContentType="text/html"/></Types>'}))
    assert "active.vbscript" in severities(report)


def biff(*records):
    return b"".join(struct.pack("<HH", kind, len(data)) + data for kind, data in records)


def word_text(text, charset):
    return compound({"WordDocument": bytes(64) + text.encode(charset)})


@pytest.mark.parametrize("data, finding", [
    (word_text('\x13 DDEAUTO example "topic" \x14\x15', "cp1252"), "office.dde"),
    (word_text('\x13 DDEAUTO example "topic" \x14\x15', "utf-16-le"), "office.dde"),
    (word_text('\x13 PAGE \x14\x15 DDEAUTO example "topic"', "cp1252"), None),
    (compound({"Workbook": biff((0x1AE, b"\0\0\x0d\0\0example\3topic"))}), "office.dde"),
    (compound({"Workbook": biff((0x1AE, b"\1\0\x08\0\0\1a\3b.xls"))}), None),
    (compound({"Workbook": biff((0x1AE, b"\0\0\x0d\0\0Word\3C:\\a.doc"),
                                (0x23, b"\x10\0"))}), None),
    (compound({"Workbook": biff((0x85, bytes(5) + b"\1"),
                                (0x06, bytes(20) + b"\x08\0\x17\1\0a\x42\1\x6e\0"))}),
     "office.xlm-macro"),
], ids=range(7))
def test_fields_and_formulas_of_binary_documents(data, finding):
    report = scan(data)
    assert finding in severities(report) if finding else report["verdict"] == "clean"


@pytest.mark.parametrize("streams", [
    {"EncryptionInfo": bytes(8), "EncryptedPackage": bytes(16)},
    {"WordDocument": bytes(10) + b"\0\1"},
    {"Workbook": biff((0x809, bytes(16)), (0x2F, bytes(6)))},
    {"Current User": bytes(12) + struct.pack("<I", 0xF3D1C4DF)},
], ids=lambda streams: next(iter(streams)))
def test_an_encrypted_document_is_a_gap(streams):
    assert gaps(scan(compound(streams))) == {("encrypted", "office")}


@pytest.mark.parametrize("streams, finding", [
    ({"__substg1.0_10130048": b"text",
      "__substg1.0_10130102": b"Text <script language=vbscript>a</script>"}, "active.vbscript"),
    ({"__attach_version1.0_#00000000": {
        "__substg1.0_37070102": b"a.txt", "__substg1.0_3707001E": b"a.cmd",
        "__substg1.0_37010102": b"rem"}}, "spoof.risky-extension"),
], ids=["body", "name"])
def test_a_stream_of_another_type_hides_no_property(streams, finding):
    assert finding in severities(scan(compound({"__properties_version1.0": bytes(32), **streams})))


@pytest.mark.parametrize("names, parts",
                         [("a.cmd|a.txt", 2), ("a.txt|a.cmd", 2), ("a.cmd|a.cmd", 1)])
def test_a_tnef_attachment_is_judged_by_its_first_and_last_name(names, parts):
    report = scan(tnef([(names, b"rem")]))
    assert "spoof.risky-extension" in severities(report)
    assert sum(part["origin"] == "attachment" for part in report["parts"]) == parts
