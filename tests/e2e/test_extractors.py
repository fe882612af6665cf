"""What a real extractor gets out of an odd archive is scanned, or the scan is incomplete."""

import bz2
import lzma
import struct
import tarfile
import zlib

import pytest

from support.archives import (PE_HEADER, cab_of, mail, rar4_of, rar5_of, seven_zip_of, tar_of, tnef,
                              zip_of)
from support.compound import activemime, compound, padded, vba_project
from support.outcome import gaps
from support.program import ids, scan

TEXT = b"Some text.\n"


def cases(**named):
    return pytest.mark.parametrize("data", named.values(), ids=named)


def finds_program(data):
    return "spoof.executable" in ids(scan(data)["findings"])


def binary_cpio(content, order="<"):
    def member(name, data):
        fields = 0o70707, 0, 1, 0o100644, 0, 0, 1, 0, 0, 0, len(name), 0, len(data)
        return struct.pack(order + "13H", *fields) + padded(name, 2) + padded(data, 2)

    return member(b"a.bin\0", content) + member(b"TRAILER!!!\0", b"")


def zstd_frame(content):
    """One raw block, of under 256 bytes."""
    block = (len(content) << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(content)]) + block + content


@cases(little_endian_cpio=binary_cpio(PE_HEADER), big_endian_cpio=binary_cpio(PE_HEADER, ">"),
       skippable_frame=b"\x5e\x2a\x4d\x18\4\0\0\0skip" + zstd_frame(PE_HEADER))
def test_a_rarer_form_is_opened(data):
    assert finds_program(data)


@cases(cab=b"MSCF\1" + cab_of({"a.txt": TEXT})[5:], cpio=b"070701" + b"x" * 104 + bytes(9))
def test_a_damaged_field_does_not_hide_the_format(data):
    assert scan(data)["incomplete"] == ["damaged"]


@cases(cab=b"MSCF is how a cabinet begins.\n", cpio=b"070701 is how cpio begins.\n" * 9)
def test_text_that_begins_with_a_magic_is_clean(data):
    assert scan(data)["verdict"] == "clean"


@cases(lzma=b"".join(lzma.compress(data, lzma.FORMAT_ALONE) for data in (TEXT, PE_HEADER)),
       bzip2=bz2.compress(TEXT) + lzma.compress(PE_HEADER),
       cpio=padded(binary_cpio(TEXT), 512) + binary_cpio(PE_HEADER))
def test_what_follows_the_end_is_read(data):
    assert finds_program(data)


@cases(second_cabinet=cab_of({"a.txt": TEXT}) + b"MSCF junk" * 3 + cab_of({"b.bin": PE_HEADER}),
       tar_after_junk=b"\1\2" * 512 + tar_of({"b.bin": PE_HEADER}),
       tar_after_text=mail(b"Text" * 2048 + tar_of({"b": lzma.compress(PE_HEADER)}), "a.tar"))
def test_an_archive_that_its_extractor_searches_for(data):
    assert finds_program(data)


LEADS = pytest.mark.parametrize("lead, name", [
    (b"\1\2" * 99, "a.dat"), (b"\1\2" * 99, None), (b"%PDF-1.4\n%%EOF\n", "a.pdf"),
    (TEXT * 2000, "a.txt")], ids=["binary", "nameless", "pdf", "text"])


@LEADS
@pytest.mark.parametrize("pack", [cab_of, rar4_of, rar5_of, seven_zip_of])
def test_an_archive_behind_other_data_is_opened_under_any_name(lead, name, pack):
    assert finds_program(mail(lead + pack({"b.bin": PE_HEADER}), name))


@LEADS
def test_signatures_alone_are_no_archive(lead, name):
    table = b"Rar!\x1a\7\0Rar!\x1a\7\1\0007z\xbc\xaf\x27\x1cMSCF" + bytes(64)
    report = scan(mail(lead + table, name))
    assert report["complete"]
    assert "embedded-file" not in [part["origin"] for part in report["parts"]]


def local(name, content=TEXT, extra=b""):
    return struct.pack("<4sH8xIIIHH", b"PK\3\4", 20, zlib.crc32(content), len(content),
                       len(content), len(name), len(extra)) + name + extra + content


def central(name, content=TEXT, extra=b"", packed_size=None):
    return struct.pack("<4sHH8xIIIHH14x", b"PK\1\2", 20, 20, zlib.crc32(content),
                       packed_size or len(content), len(content), len(name),
                       len(extra)) + name + extra


def end(size, offset):
    return struct.pack("<4s4xHHII2x", b"PK\5\6", 1, 1, size, offset)


def end64(size, offset):
    return struct.pack("<4sQHH8x4Q", b"PK\6\6", 44, 45, 45, 1, 1, size, offset)


def locator(offset):
    return struct.pack("<4s4xQI", b"PK\6\7", offset, 1)


def zip_from(member, entry):
    return member + entry + end(len(entry), len(member))


MEMBER, PLAIN, RISKY = local(b"a.txt"), central(b"a.txt"), central(b"a.cmd")
AT, SIZE = len(MEMBER), len(PLAIN)


@cases(locator=MEMBER + RISKY + end64(SIZE, AT) + PLAIN + end64(SIZE, AT + SIZE + 56)
       + locator(AT + SIZE) + end(2**32 - 1, 2**32 - 1),
       short_fields=MEMBER + RISKY + PLAIN + end64(SIZE, AT + SIZE) + locator(AT + 2 * SIZE)
       + end(SIZE, AT),
       last_end=zip_from(MEMBER, PLAIN) + RISKY + end(SIZE + 1, AT + SIZE + 22),
       no_size=MEMBER + RISKY + end(0, AT),
       unshifted=MEMBER + RISKY + zip_from(MEMBER, PLAIN))
def test_a_second_zip_directory_is_a_gap(data):
    assert gaps(scan(data)) == {("damaged", "zip")}


@cases(plain=zip_from(MEMBER, PLAIN),
       zip64=MEMBER + PLAIN + end64(SIZE, AT) + locator(AT + SIZE) + end(SIZE, 2**32 - 1))
def test_zip_end_records_that_agree_are_clean(data):
    assert scan(data)["verdict"] == scan(b"\1\2\3" + data)["verdict"] == "clean"


def unicode_path(old, new):
    return struct.pack("<HHBI", 0x7075, 5 + len(new), 1, zlib.crc32(old)) + new


@cases(replaced=zip_from(local(b"a.cmd", extra=unicode_path(b"a.cmd", b"a.txt")), PLAIN),
       repeated=zip_from(MEMBER, central(b"a.txt", extra=unicode_path(b"a.txt", b"a.txt")
                                         + unicode_path(b"a.txt", b"a.cmd"))))
def test_a_unicode_field_hides_no_name(data):
    assert "spoof.risky-extension" in ids(scan(data)["findings"])


@cases(longer=zip_from(local(b"a", b"") + TEXT, central(b"a", b"", packed_size=len(TEXT))),
       folder=zip_from(local(b"a/"), central(b"a", b"", packed_size=len(TEXT))),
       in_header=zip_from(local(b"a.txt", extra=struct.pack("<HH", 0x9999, AT) + MEMBER), PLAIN))
def test_zip_data_that_was_passed_over_is_a_gap(data):
    assert gaps(scan(data)) == {("damaged", "zip")}


def tar_block(kind, content, name="a.txt"):
    entry = tarfile.TarInfo(name)
    entry.type, entry.size = kind, len(content)
    return entry.tobuf(tarfile.USTAR_FORMAT) + padded(content, 512)


def pax(record, kind=b"x"):
    return tar_block(kind, b"%d %s\n" % (len(record) + 4, record))


FILE = tar_block(b"0", TEXT)


@cases(global_name=pax(b"path=a.cmd", b"g") + FILE,
       two_long_names=tar_block(b"L", b"a.cmd\0") + tar_block(b"L", b"a.txt\0") + FILE,
       two_pax_headers=pax(b"path=a.cmd") + pax(b"path=a.txt") + FILE,
       both_kinds=tar_block(b"L", b"a.txt\0") + pax(b"path=a.cmd") + FILE,
       sparse_name=pax(b"GNU.sparse.name=a.txt") + tar_block(b"0", TEXT, "a.cmd"),
       access_list=tar_block(b"A", TEXT, "a.cmd") + FILE)
def test_tar_headers_that_disagree_are_a_gap(data):
    assert gaps(scan(FILE + data + bytes(1024))) == {("damaged", "tar")}


@cases(comment=pax(b"comment=v1", b"g") + FILE, long_name=tar_block(b"L", b"b.log\0") + FILE,
       pax=tar_of({"a." * 60 + "txt": TEXT, "b.d/Grüße.ü": TEXT}))
def test_ordinary_tar_extensions_are_clean(data):
    assert scan(data + bytes(1024))["verdict"] == "clean"


@pytest.mark.parametrize("front", [TEXT * 200, b"<html><body>" + TEXT * 200], ids=["text", "html"])
def test_a_zip_file_after_text_is_opened(front):
    assert finds_program(front + zip_of({"b.bin": PE_HEADER}))


def test_a_zip_file_at_the_end_hides_no_tar_file():
    assert finds_program(b"\1\2" * 512 + tar_of({"b.bin": PE_HEADER}) + zip_of({"a.txt": TEXT}))


def test_half_a_character_does_not_change_a_name():
    data = tnef([("a.cmd", TEXT)]).replace(b"\x0a\0\0\0a\0", b"\x0b\0\0\0a\0")
    assert "spoof.risky-extension" in ids(scan(data)["findings"])


def test_a_cpio_file_with_a_damaged_first_name_is_a_gap():
    data = binary_cpio(TEXT).replace(b"a.bin\0", b"a.binx")
    assert gaps(scan(mail(data, "a.cpio"))) == {("damaged", "cpio")}


MACRO = compound(vba_project({"A": "Sub AutoOpen()\nEnd Sub"}))


def test_activemime_needs_no_zero_after_its_name():
    assert "office.vba" in ids(scan(b"ActiveMime\1" + activemime(MACRO)[11:])["findings"])


def test_vba_source_that_is_said_to_lie_past_its_stream_is_a_gap():
    assert gaps(scan(MACRO.replace(b"\6\0\0\0!", b"\xff\0\0\0!"))) == {("damaged", "vba")}


def lzma_with_dictionary(size):
    data = lzma.compress(TEXT, lzma.FORMAT_ALONE)
    return data[:1] + struct.pack("<I", size) + data[5:]


def cpio_with_name_of(size):
    return b"070701" + b"%08X" * 13 % (*[0] * 11, size, 0) + b"a.txt\0" + bytes(400)


@cases(lzma=lzma_with_dictionary(3 << 30), cpio=cpio_with_name_of(0x7000_0000))
def test_header_that_asks_for_gigabytes_is_a_limit_and_no_passing_failure(data):
    report = scan(zip_of({"a.bin": data, "b.bin": PE_HEADER}))
    assert gaps(report) == {("limit", "memory")}
    assert "spoof.executable" in ids(report["findings"])
