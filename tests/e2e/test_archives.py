"""Archives, compressed streams and files in text are opened, or the report says why not."""

import base64
import binascii
import bz2
import gzip
import hashlib
import lzma
import shutil
import struct
import subprocess
import zipfile
import zlib
from types import SimpleNamespace

import pytest

from support.archives import (GIF, PE_HEADER, cab_of, mail, png, rar4_of, rar5_of, tar_of, tnef,
                              zip_of)
from support.compound import compound, oledata, padded, vba_project
from support.outcome import contents, gaps, severities
from support.program import ids, scan

MEMBERS = {"notes.txt": b"Some text.\n", "Grüße 日本.bin": PE_HEADER}


def digests(members):
    return {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}


def packed_by(folder, program, *arguments, members=MEMBERS):
    """What a real archiver makes of the members. `arguments` name its output `out.x`."""
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    for name, content in members.items():
        (folder / name).write_bytes(content)
    subprocess.run([program, *arguments, *members], cwd=folder, check=True, capture_output=True,
                   env={"LC_ALL": "C.UTF-8", "PATH": "/usr/bin:/bin"})
    return (folder / "out.x").read_bytes()


WRITERS = {
    "zip": zip_of,
    "stored zip": lambda members: zip_of(members, zipfile.ZIP_STORED),
    "bzip2 zip": lambda members: zip_of(members, zipfile.ZIP_BZIP2),
    "lzma zip": lambda members: zip_of(members, zipfile.ZIP_LZMA),
    "tar": tar_of,
    "tar.gz": lambda members: gzip.compress(tar_of(members)),
    "tar.bz2": lambda members: bz2.compress(tar_of(members)),
    "tar.xz": lambda members: lzma.compress(tar_of(members)),
    "tar.lzma": lambda members: lzma.compress(tar_of(members), lzma.FORMAT_ALONE),
    "cab": cab_of,
    "rar 4": rar4_of,
    "rar 5": rar5_of,
    "tnef": lambda members: tnef(members.items()),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_members_keep_their_names_and_bytes(kind):
    report = scan(mail(WRITERS[kind](MEMBERS)))
    assert contents(report) == digests(MEMBERS)
    assert report["complete"] and "spoof.executable" in ids(report["findings"])


@pytest.mark.parametrize("command", [
    "7z a -t7z out.x", "7z a -t7z -m0=ppmd out.x", "zip -fz out.x", "zip -fd out.x",
    "bsdtar --format iso9660 -cf out.x", "bsdtar --format newc -cf out.x",
    "bsdtar --zstd -cf out.x", "bsdtar --lzip -cf out.x", "bsdtar --format zip -cf out.x",
])
def test_output_of_real_archivers(tmp_path, command):
    report = scan(packed_by(tmp_path, *command.split()))
    assert contents(report) == digests(MEMBERS) and report["complete"]


@pytest.mark.parametrize("form", ["gnu", "pax"])
def test_a_sparse_member_gets_its_zeros_back(tmp_path, form):
    content = b"MZ" + bytes(58) + struct.pack("<I", 16384) + bytes(16320) + b"PE" + bytes(9000)
    with open(tmp_path / "b.bin", "wb") as file:
        file.write(content[:64])
        file.seek(16384)
        file.write(b"PE")
        file.truncate(len(content))
    data = packed_by(tmp_path, "tar", "-S", "-H", form, "-cf", "out.x", "b.bin", members={})
    assert contents(scan(data)) == digests({"b.bin": content})


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_cut_short_is_never_clean(kind):
    whole = WRITERS[kind]({"a.txt": bytes(range(32, 127))})
    end = 550 if kind == "tar" else len(whole) * 2 // 3
    assert scan(whole)["verdict"] == "clean"
    assert scan(whole[:end])["incomplete"] == ["damaged"]


def with_bytes(data, offset, replacement):
    return data[:offset] + replacement + data[offset + len(replacement):]


def without_7z_index(data):
    start = bytes(20)
    return with_bytes(data, 8, zlib.crc32(start).to_bytes(4, "little") + start)


@pytest.mark.parametrize("command, damage", [
    ("bsdtar --format ustar -cf out.x", lambda data: with_bytes(data, 100, b"1")),
    ("bsdtar --format newc -cf out.x", lambda data: with_bytes(data, 100, b"x")),
    ("bsdtar --format ar -cf out.x", lambda data: data[:data.index(b"b.txt") + 20]),
    ("7z a -t7z out.x", without_7z_index),
], ids=["tar", "cpio", "ar", "7z"])
def test_damage_that_libarchive_passes_over_is_a_gap(tmp_path, command, damage):
    whole = packed_by(tmp_path, *command.split(), members={"a.txt": b"One.", "b.txt": b"Two."})
    assert scan(whole)["verdict"] == "clean"
    assert scan(damage(whole))["incomplete"] == ["damaged"]


def test_a_cab_block_with_two_sizes_crashes_no_worker():
    whole = cab_of({"a.txt": b"One.", "b.txt": b"Two."})
    block = whole.index(b"One.") - 8
    assert scan(with_bytes(whole, block, b"\1\2\3\4\x08\0\x09\0"))["incomplete"] == ["damaged"]


@pytest.mark.parametrize("data", [
    zip_of({"__MACOSX/._a.docx": b"\0\5\x16\7\0\2\0\0Mac OS X" + bytes(90)}),
    zip_of({"letters/~$a.docx": b"\3Ann" + bytes(158)}),
    mail(b"-----BEGIN PGP MESSAGE-----\n\niQA/\n", media_type="application/pgp-signature"),
], ids=["macOS attributes", "Office owner file", "old PGP signature"])
def test_what_only_looks_like_a_closed_container_is_clean(data):
    assert scan(data)["verdict"] == "clean"


@pytest.mark.parametrize("command", [
    "zip -P secret out.x", "zip -0 -P secret out.x", "7z a -tzip -mem=AES256 -psecret out.x"])
def test_a_password_opens_a_locked_zip(tmp_path, command):
    locked = packed_by(tmp_path, *command.split())
    for options in ([], ["--password", "wrong"]):
        report = scan(locked, *options)
        assert gaps(report) == {("encrypted", "zip")}
        assert set(contents(report)) == set(MEMBERS), "the names can still be judged"
    report = scan(locked, "--password", "wrong", "--password", "secret")
    assert contents(report) == digests(MEMBERS) and report["complete"]


@pytest.mark.parametrize("hide_names", ["off", "on"])
def test_encrypted_7z(tmp_path, hide_names):
    locked = packed_by(tmp_path, "7z", "a", "-t7z", "-psecret", f"-mhe={hide_names}", "out.x")
    assert gaps(scan(locked)) == {("encrypted", "7z")}


@pytest.mark.parametrize("data, gap", [
    (rar4_of({"a.txt": b"text"}, encrypted=True), ("encrypted", "rar")),
    (rar5_of({"a.txt": b"text"}, encrypted=True), ("encrypted", "rar")),
    (b"Hello\n-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----\n",
     ("encrypted", "pgp")),
    (mail(b"\x85\x01\x0c\x03" + bytes(40), "a.txt.gpg"), ("encrypted", "pgp")),
    (b"\0\0\0\0\0\0\0**ACE**" + bytes(40), ("damaged", "ace")),
    (zip_of({"META-INF/manifest.xml": '<m:manifest xmlns:m="urn:m"><m:encryption-data/>'}),
     ("encrypted", "office")),
    (b"vhdxfile" + bytes(600), ("damaged", "vhd")),
    (bytes(0x8000) + b"\0BEA01\1" + bytes(0x800), ("damaged", "udf")),
    (mail(b"\1\2\3\4" * 20, "a.rar"), ("damaged", "rar")),
], ids=lambda value: value[1] if isinstance(value, tuple) else "")
def test_what_is_not_opened_is_a_gap(data, gap):
    report = scan(data)
    assert gaps(report) == {gap} and report["verdict"] == "incomplete"
    assert severities(report)["limit.undecodable"] == "low"


def marked_as_link(name):
    entry = zipfile.ZipInfo(name)
    entry.create_system, entry.external_attr = 3, 0o120777 << 16
    return entry


HARMLESS, HARMFUL = zip_of({"a.txt": b"text"}), zip_of({"b.bin": PE_HEADER})


@pytest.mark.parametrize("data", [
    HARMFUL + HARMLESS,
    HARMLESS + HARMFUL,
    HARMFUL[:HARMFUL.index(b"PK\1\2")] + HARMLESS,
    zip_of({marked_as_link("b.bin"): PE_HEADER}),
    b"%PDF-1.4\n" + HARMFUL,
    GIF + HARMFUL,
    png() + b"\1\2\3" + HARMFUL,
    mail(b"\1\2\3" + rar5_of({"b.bin": PE_HEADER}), "a.rar"),
    gzip.compress(PE_HEADER[:30]) + gzip.compress(PE_HEADER[30:]),
    gzip.compress(b"text") + HARMFUL,
    bz2.compress(PE_HEADER[:30]) + bz2.compress(PE_HEADER[30:]),
    tar_of({"a.txt": b"text"}) + tar_of({"b.bin": PE_HEADER}),
    tar_of({"GIF89a": PE_HEADER}),
], ids=lambda data: str(len(data)))
def test_a_member_that_only_some_programs_find(data):
    assert "spoof.executable" in ids(scan(data)["findings"])


@pytest.mark.parametrize("front", [
    bz2.compress(b"text"), cab_of({"a.txt": b"text"}), compound({"a": b"text"}), oledata(b"text"),
    b"\1\2\3" + cab_of({"a.txt": b"text"}), HARMLESS,
], ids=["bzip2", "cab", "compound", "oledata", "junk and cab", "zip"])
@pytest.mark.parametrize("archive, name, media_type", [
    (HARMFUL, "a.zip", "application/octet-stream"), (HARMFUL, "a.cab", "application/zip"),
    (rar5_of({"b.bin": PE_HEADER}), "a.rar", "application/octet-stream"),
], ids=["zip by name", "zip by type", "rar"])
def test_the_claimed_archive_is_found_behind_another(front, archive, name, media_type):
    assert "spoof.executable" in ids(scan(mail(front + archive, name, media_type))["findings"])


def test_a_zip_of_any_version_is_found_far_from_the_end():
    data = b"Text. " * 99 + with_bytes(HARMFUL, 4, b"\x0a") + b"x" * 70000
    assert "spoof.executable" in ids(scan(mail(data, "a.zip"))["findings"])


@pytest.mark.parametrize("data, finding", [
    (PE_HEADER + bytes(900), "spoof.executable"),
    (compound(vba_project({"A": "Sub A()\nEnd Sub"})), "office.vba"),
    (gzip.compress(b"text", mtime=0).ljust(512, b"\0") + PE_HEADER, "spoof.executable"),
], ids=["program", "macros", "member"])
def test_a_file_that_is_also_a_tar_file(data, finding):
    data = padded(data, 512)
    data = with_bytes(data, 100, b"0000644\0" * 3 + b"%011o\0" % (len(data) - 512) * 2 + b" " * 8)
    data = with_bytes(data, 156, b"0")
    data = with_bytes(data, 148, b"%06o\0" % sum(data[:512]))
    assert finding in ids(scan(data)["findings"])


def test_both_names_of_a_zip_member_are_judged():
    for renamed in (zip_of({"a.txt": b"rem"}).replace(b"a.txt", b"a.cmd", 1),
                    zip_of({"a.cmd": b"rem"}).replace(b"a.cmd", b"a.txt", 1)):
        assert {"spoof.risky-extension", "ambiguity.name-conflict"} <= set(
            severities(scan(renamed)))


def test_the_unicode_name_in_the_directory_is_judged():
    entry = zipfile.ZipInfo("a.txt")
    entry.extra = struct.pack("<HHBI", 0x7075, 10, 1, zlib.crc32(b"a.txt")) + b"a.cmd"
    data = zip_of({entry: b"rem"}).replace(b"up\n\0", b"xx\n\0", 1)
    assert "spoof.risky-extension" in severities(scan(data))
    assert gaps(scan(data.replace(b"a.txt", b"a.log", 1))) == {("damaged", "zip")}


@pytest.mark.parametrize("field, value", [(10, b"\x08"), (8, b"\1")], ids=["method", "encrypted"])
def test_a_local_header_cannot_call_a_packed_member_stored(field, value):
    packed = zlib.compress(PE_HEADER)[2:-4].ljust(len(PE_HEADER), b"\0")
    data = zip_of({"b.bin": packed}, zipfile.ZIP_STORED)
    assert gaps(scan(with_bytes(data, data.index(b"PK\1\2") + field, value))) == {
        ("damaged", "zip")}


def test_a_local_header_cannot_shorten_a_member():
    data = bytearray(zip_of({"b.bin": PE_HEADER}, zipfile.ZIP_STORED))
    data[14:26] = bytes(12)
    assert scan(bytes(data))["verdict"] != "clean"


@pytest.mark.parametrize("data", [bz2.compress(b""), lzma.compress(b""), gzip.compress(b""),
                                  zip_of({}), zip_of({"folder/": b""})], ids=range(5))
def test_an_empty_archive_is_clean(data):
    assert scan(data)["verdict"] == "clean"


def test_a_zip_stored_in_a_streamed_zip():
    def streamed(members):
        chunks = []
        pipe = SimpleNamespace(write=lambda data: chunks.append(data) or len(data), flush=list)
        with zipfile.ZipFile(pipe, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return b"".join(chunks)

    inner = streamed(MEMBERS)
    report = scan(streamed({"inner.zip": inner}))
    assert contents(report) == digests({"inner.zip": inner, **MEMBERS}) and report["complete"]


def test_a_name_in_the_code_page_of_dos():
    data = zip_of({"GrXYe.txt": b"text"}).replace(b"XY", "üß".encode("cp437"))
    assert set(contents(scan(data))) == {"Grüße.txt"}


@pytest.mark.parametrize("outer, inner", [("a.svgz", "a.svg"), ("a.txt.gz", "a.txt")])
def test_gzip_content_is_named_after_its_file(outer, inner):
    report = scan(mail(gzip.compress(b'<svg xmlns="http://www.w3.org/2000/svg" onload="go()"/>'),
                       outer))
    assert report["parts"][-1]["filename"] == inner
    assert "active.svg-script" in ids(report["findings"])


def uuencoded(content):
    lines = [binascii.b2a_uu(content[at:at + 45]) for at in range(0, len(content), 45)]
    return b"begin 644 b.bin\n" + b"".join(lines) + b"`\nend\n"


def yencoded(content):
    shifted = [(byte + 42) % 256 for byte in content]
    body = b"".join(bytes([61, (c + 64) % 256] if c in b"\0\r\n=" else [c]) for c in shifted)
    return b"=ybegin line=128 size=%d name=b.bin\n%s\n=yend\n" % (len(content), body)


def binhexed(content):
    data = b"\5b.bin\0" + bytes(10) + struct.pack(">II", len(content), 0) + bytes(2) + content
    alphabets = (b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
                 b"!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr")
    text = base64.b64encode(data.replace(bytes(20), b"\0\x90\x14") + bytes(4)).rstrip(b"=")
    return (b"(This file must be converted with BinHex 4.0)\n:"
            + text.translate(bytes.maketrans(*alphabets)) + b":\n")


@pytest.mark.parametrize("encode", [
    uuencoded, yencoded, binhexed,
    lambda content: b"begin-base64 644 b.bin\n" + base64.encodebytes(content) + b"====\n"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_file_inside_text(encode, line_end):
    text = b"Subject: a\nMIME-Version: 1.0\n\nSee below.\n\n" + encode(PE_HEADER) + b"\nBye.\n"
    assert contents(scan(text.replace(b"\n", line_end))) == digests({"b.bin": PE_HEADER})


@pytest.mark.parametrize("usual, odd", [
    (b"begin 644", b"begin  644"), (b"644", b"0000644"), (b"bin\n", b"bin\n\n"),
    (b"\nK", b"    \nK")])
def test_uuencode_as_loosely_as_decoders_take_it(usual, odd):
    assert usual in uuencoded(PE_HEADER)
    text = b"See below.\n" + uuencoded(PE_HEADER).replace(usual, odd, 1)
    assert contents(scan(text)) == digests({"b.bin": PE_HEADER})


def test_prose_that_starts_with_begin():
    report = scan(b"We will\nbegin 100 days from now,\nand end later.\n")
    assert len(report["parts"]) == 1 and report["verdict"] == "clean"


def test_html_is_recovered_from_an_rtf_body():
    rtf = (rb"{\rtf1\ansi\ansicpg1251\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag1 <p>}"
           rb"\htmlrtf {\b hidden}\htmlrtf0 \'e4\u-10179?\u-8704?\{{\*\mhtmltag2 <a>}"
           rb"{\*\htmltag3 <script>go()</script>\par }}")
    report = scan(tnef(rtf=rtf))
    expected = "<p>д😀{<script>go()</script>\r\n".encode()
    assert report["parts"][-1]["sha256"] == hashlib.sha256(expected).hexdigest()
    assert "active.script" in ids(report["findings"])


@pytest.mark.parametrize("start", [
    b"\r\n" * 600 + rb"\fromhtml1 ", rb"\fromhtml1{\*\a\bin1 {}", rb"\fromhtml1\u32\b ",
    rb"\fromhtml1\u32\-", rb"\fromhtml1{\*}\b "], ids=range(5))
def test_rtf_syntax_hides_no_html(start):
    rtf = rb"{\rtf1" + start + b"<script>go()</script>}"
    assert "active.script" in ids(scan(tnef(rtf=rtf))["findings"])


@pytest.fixture(scope="module")
def smime(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder = tmp_path_factory.mktemp("smime")

    def openssl(arguments, stdin=b""):
        return subprocess.run(["openssl", *arguments.split()], cwd=folder, input=stdin,
                              capture_output=True, check=True).stdout

    openssl("req -x509 -newkey rsa:1024 -nodes -subj /CN=example.com -keyout key -out cert")
    return lambda arguments: openssl(f"cms -binary {arguments}", mail(PE_HEADER, "b.bin"))


@pytest.mark.parametrize("form", ["-nodetach", "-nodetach -stream", ""])
def test_signed_mail_is_read(smime, form):
    report = scan(smime(f"-sign -signer cert -inkey key {form}"))
    assert report["complete"] and "spoof.executable" in ids(report["findings"])


def test_a_signed_file_in_pem_form_is_read(smime):
    report = scan(mail(smime("-sign -signer cert -inkey key -nodetach -outform PEM"), "a.p7m"))
    assert report["complete"] and "spoof.executable" in ids(report["findings"])


@pytest.mark.parametrize("cipher", ["-aes-128-cbc", "-aes-128-gcm"])
def test_encrypted_mail_is_a_gap(smime, cipher):
    assert gaps(scan(smime(f"-encrypt {cipher} cert"))) == {("encrypted", "smime")}
