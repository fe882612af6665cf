"""Bombs, loops and deep nesting end as incomplete or worse, under a cap on memory and time."""

import bz2
import gzip
import random
import struct

import pytest

from support.archives import PE_HEADER, tnef, zip_of
from support.compound import activemime, compound, oledata, outlook_message, with_link
from support.outcome import gaps, severities
from support.program import capped_scan

MIB = 1 << 20
FAT, MINI_FAT, DIRECTORY = 0x4C, 0x3C, 0x30


def overlapping_zip(count):
    """Every entry of its directory names the one member."""
    data = zip_of({"a": bytes(MIB)})
    start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    directory = data[start:end] * count
    return data[:start] + directory + struct.pack("<4s4xHHIIH", b"PK\5\6", count, count,
                                                  len(directory), start, 0)


def nested_zips():
    data = bytes(MIB)
    for _ in range(3):
        data = zip_of({str(number): data for number in range(16)})
    return data


BOMBS = {
    "zip": lambda: zip_of({"a": bytes(20 * MIB)}),
    "overlapping zip": lambda: overlapping_zip(100),
    "nested zips": nested_zips,
    "gzip": lambda: gzip.compress(bytes(MIB)) * 20,
    "bzip2": lambda: bz2.compress(bytes(MIB)) * 20,
    "activemime": lambda: activemime(bytes(20 * MIB)),
    "oledata": lambda: compound({"_1": oledata(bytes(20 * MIB))}),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_bomb_is_dangerous(kind):
    report = capped_scan(BOMBS[kind](), "--max-unpacked", "16M")
    assert ("limit", "decompression") in gaps(report)
    assert severities(report)["limit.decompression"] == "high"


def test_the_default_limit_stops_four_gibibytes():
    report = capped_scan(gzip.compress(bytes(4 * MIB)) * 1024)
    assert gaps(report) == {("limit", "decompression")} and report["verdict"] == "dangerous"


def test_a_large_honest_archive_is_only_incomplete():
    data = zip_of({"a": random.Random(1).randbytes(MIB // 4)})
    report = capped_scan(data, "--max-unpacked", "100K")
    assert gaps(report) == {("limit", "unpacked")} and report["verdict"] == "incomplete"


def test_the_start_of_a_padded_program_is_still_scanned():
    report = capped_scan(zip_of({"a": PE_HEADER + bytes(4 * MIB)}), "--max-unpacked", "2M")
    assert "spoof.executable" in severities(report)


def test_a_mostly_empty_compound_file_is_no_bomb():
    assert capped_scan(activemime(compound({"a": bytes(MIB)})))["verdict"] == "clean"


def looping_files():
    big, small = compound({"a": bytes(5000)}), compound({"a": bytes(500)})
    (directory,) = struct.unpack_from("<I", big, DIRECTORY)
    difat = bytearray(big)
    struct.pack_into("<I", difat, 0x2C, 1000)
    struct.pack_into("<I", difat, 0x44, 0)
    return {"stream": with_link(big, FAT, 3, 1),
            "mini stream": with_link(small, MINI_FAT, 3, 3),
            "directory": with_link(big, FAT, directory, directory),
            "list of FAT sectors": bytes(difat)}


@pytest.mark.parametrize("chain", looping_files())
def test_a_looping_chain_is_suspicious(chain):
    report = capped_scan(activemime(looping_files()[chain]))
    assert ("damaged", "sector-loop") in gaps(report)
    assert severities(report)["limit.undecodable"] == "medium"


def test_a_directory_that_is_no_tree():
    data = bytearray(compound({"a": b"text"}))
    struct.pack_into("<I", data, data.index("Root Entry".encode("utf-16-le")) + 128 + 0x44, 1)
    assert gaps(capped_scan(bytes(data))) == {("damaged", "compound-file")}


@pytest.mark.parametrize("wrap, finish", [
    (lambda inner: zip_of({"a": inner}), bytes),
    (gzip.compress, bytes),
    (bz2.compress, bytes),
    (activemime, bytes),
    (lambda inner: tnef([("a", inner)]), bytes),
    (lambda inner: outlook_message("", [("a", inner)]), compound),
], ids=["zip", "gzip", "bzip2", "activemime", "tnef", "msg"])
def test_deep_nesting_ends_at_the_limit(wrap, finish):
    data = b"text"
    for _ in range(100):
        data = wrap(data)
    report = capped_scan(finish(data))
    assert gaps(report) == {("limit", "depth")} and len(report["parts"]) <= 34


@pytest.mark.parametrize("name", ["{}", "{}/"])
def test_a_flood_of_members_ends_at_the_limit(name):
    data = zip_of({name.format(number): b"" for number in range(500)})
    assert gaps(capped_scan(data, "--max-parts", "100")) == {("limit", "parts")}


@pytest.mark.parametrize("start", [
    bytes(0x8000) + b"\1CD001\1", b"7z\xbc\xaf\x27\x1c", b"!<arch>\n", b"Rar!\x1a\7\0",
    b"Rar!\x1a\7\1\0", b"MSCF\0\0\0\0", b"070701",
], ids=["iso", "7z", "ar", "rar4", "rar5", "cab", "cpio"])
def test_a_signature_with_nothing_behind_it_crashes_no_worker(start):
    for length in (0, 1, 100, 2041, 40_000):
        assert capped_scan(start + bytes(length))["verdict"] in ("clean", "incomplete")


def test_a_flood_of_faulty_zip_headers_ends_the_search_but_hides_no_listed_member():
    report = capped_scan(b"PK\3\4--b\r\nbegin 644 a\n" * 9000 + zip_of({"a.exe": PE_HEADER}))
    assert ("limit", "parts") in gaps(report)
    assert "a.exe" in {part["filename"] for part in report["parts"]}
