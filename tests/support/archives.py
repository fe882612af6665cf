"""Writes small, inert files in the formats that the scanner recognises and opens."""

import base64
import io
import struct
import tarfile
import zipfile
import zlib

from .compound import padded, sized

# The headers of a program, with no code.
PE_HEADER = b"MZ" + bytes(58) + struct.pack("<I", 64) + b"PE\0\0" + bytes(20)
GIF = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


def png():
    def chunk(kind, data):
        return (struct.pack(">I", len(data)) + kind + data
                + struct.pack(">I", zlib.crc32(kind + data)))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(b"\0\0")) + chunk(b"IEND", b""))


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            entry = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(entry, content, method)
    return out.getvalue()


def tar_of(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def cab_of(members):
    entries, content = b"", b""
    for name, data in members.items():
        entries += struct.pack("<IIHHHH", len(data), len(content), 0, 0x21, 0, 0x80)
        entries += name.encode() + b"\0"
        content += data
    start = 44 + len(entries)
    return (struct.pack("<4s4xI4xI4xBBHH6xIHH", b"MSCF", start + 8 + len(content), 44, 3, 1, 1,
                        len(members), start, 1, 0)
            + entries + struct.pack("<IHH", 0, len(content), len(content)) + content)


def seven_zip_of(members):
    """One stored member. It and its name are short."""
    (name, data), = members.items()
    size, names = bytes([len(data)]), b"\0" + f"{name}\0".encode("utf-16-le")
    header = (b"\1\4\6\0\1\x09" + size + b"\0\7\x0b\1\0\1\1\0\x0c" + size + b"\0\x08\0\0"
              + b"\5\1\x11" + bytes([len(names)]) + names + b"\0\0")
    start = struct.pack("<QQI", len(data), len(header), zlib.crc32(header))
    return b"7z\xbc\xaf\x27\x1c\0\4" + struct.pack("<I", zlib.crc32(start)) + start + data + header


def rar5_of(members, encrypted=False):
    """Stored members of under 128 bytes. `encrypted` only marks them so."""
    def block(header):
        header = bytes([len(header)]) + header
        return struct.pack("<I", zlib.crc32(header)) + header

    extra = b"\x24\1" + bytes(35) if encrypted else b""
    out = b"Rar!\x1a\7\1\0" + block(b"\1\0\0")
    for name, data in members.items():
        sizes = bytes([3, len(extra), len(data)] if extra else [2, len(data)])
        out += block(b"\2" + sizes + bytes([4, len(data), 0x20])
                     + struct.pack("<I", zlib.crc32(data)) + bytes([0, 0, len(name.encode())])
                     + name.encode() + extra) + data
    return out + block(b"\5\0\0")


def rar4_of(members, encrypted=False):
    def block(kind, flags, fields):
        header = struct.pack("<BHH", kind, flags, 7 + len(fields)) + fields
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    out = b"Rar!\x1a\7\0" + block(0x73, 0, bytes(6))
    for name, data in members.items():
        out += block(0x74, 0x8000 | 4 * encrypted, struct.pack(
            "<IIBIIBBHI", len(data), len(data), 2, zlib.crc32(data), 0x210000, 20, 0x30,
            len(name.encode()), 0x20) + name.encode()) + data
    return out + block(0x7B, 0, b"")


def tnef(attachments=(), rtf=None):
    """A bar parts the names of an attachment that has several."""
    def attribute(level, tag, data):
        return struct.pack("<BI", level, tag) + sized(data) + struct.pack("<H", sum(data) & 0xFFFF)

    def one_property(tag, value):
        return struct.pack("<III", 1, tag, 1) + padded(sized(value), 4)

    out = b"\x78\x9f\x3e\x22\1\0"
    if rtf:
        stored = struct.pack("<II4sI", len(rtf) + 12, len(rtf), b"MELA", 0) + rtf
        out += attribute(1, 0x69003, one_property(0x10090102, stored))
    for names, content in attachments:
        out += attribute(2, 0x69002, bytes(14)) + attribute(2, 0x6800F, content)
        for name in names.split("|"):
            out += attribute(2, 0x69005, one_property(0x3707001F, name.encode("utf-16-le")))
    return out


def mail(content, name=None, media_type="application/octet-stream"):
    """A mail with one attachment."""
    disposition = f'Content-Disposition: attachment; filename="{name}"\n' if name else ""
    return (f"From: a@example.com\nTo: b@example.com\nDate: Mon, 1 Jan 2024 00:00:00 +0000\n"
            f"MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n"
            f"Content-Type: {media_type}\n{disposition}Content-Transfer-Encoding: base64\n\n"
            f"{base64.encodebytes(content).decode()}--b--\n").replace("\n", "\r\n").encode()
