"""Writes small, inert compound files, VBA projects, OLE objects and Outlook messages."""

import struct
import uuid
import zlib

SECTOR = 512
END, FREE, FAT_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
PACKAGE = "0003000C-0000-0000-C000-000000000046"
EQUATION = "0002CE02-0000-0000-C000-000000000046"
URL_MONIKER = "79EAC9E0-BAF9-11CE-8C82-00AA004BA90B"


def padded(data, unit):
    return data + bytes(-len(data) % unit)


def sized(data):
    return struct.pack("<I", len(data)) + data


class Space:
    """Sectors and the table that chains them. `scatter` stores each chain backwards."""

    def __init__(self, unit, scatter):
        self.unit, self.scatter, self.sectors, self.table = unit, scatter, [], []

    def add(self, data):
        data = padded(data, self.unit)
        pieces = [data[at:at + self.unit] for at in range(0, len(data), self.unit)]
        following = END
        numbers = range(len(self.table), len(self.table) + len(pieces))
        self.sectors += pieces
        self.table += [END] * len(pieces)
        for number, piece in zip(numbers if self.scatter else numbers[::-1], pieces[::-1]):
            self.sectors[number], self.table[number], following = piece, following, number
        return following

    def packed_table(self):
        table = self.table + [FREE] * (-len(self.table) % (SECTOR // 4))
        return struct.pack(f"<{len(table)}I", *table)


def compound(tree, orphans=None, scatter=False):
    """A storage is a dict, whose key "" gives its class id; a stream is bytes.

    The directory's tree does not reach `orphans`.
    """
    big, mini, records = Space(SECTOR, scatter), Space(64, scatter), []

    def add(name, content):
        record = {"name": name, "right": FREE, "child": FREE, "class": bytes(16)}
        records.append(record)
        if isinstance(content, bytes):
            space = mini if len(content) < 4096 else big
            record.update(type=2, start=space.add(content), size=len(content))
            return record
        record.update(type=1, start=0, size=0)
        previous, link = record, "child"
        for key, value in content.items():
            if key:
                previous[link] = len(records)
                previous, link = add(key, value), "right"
            else:
                record["class"] = uuid.UUID(value).bytes_le
        return record

    root = add("Root Entry", tree)
    for name, content in (orphans or {}).items():
        add(name, content)
    root.update(type=5, start=big.add(b"".join(mini.sectors)), size=64 * len(mini.sectors))
    mini_fat = big.add(mini.packed_table())
    directory = big.add(b"".join(
        struct.pack("<64sHBBIII16s20xIQ", r["name"].encode("utf-16-le"), 2 * len(r["name"]) + 2,
                    r["type"], 1, FREE, r["right"], r["child"], r["class"], r["start"], r["size"])
        for r in records))
    first_fat, fat_count = len(big.table), len(big.table) // 127 + 1
    big.table += [FAT_SECTOR] * fat_count
    difat = [*range(first_fat, first_fat + fat_count)] + [FREE] * (109 - fat_count)
    header = struct.pack("<8s16x5H10x8I109I", bytes.fromhex("D0CF11E0A1B11AE1"), 0x3E, 3, 0xFFFE,
                         9, 6, fat_count, directory, 0, 4096, mini_fat,
                         len(mini.packed_table()) // SECTOR, END, 0, *difat)
    return header + b"".join(big.sectors) + big.packed_table()


def with_link(file, table_field, sector, target):
    """`file` with one link changed, in the table whose first sector the header field names."""
    at = (struct.unpack_from("<I", file, table_field)[0] + 1) * SECTOR + 4 * sector
    return file[:at] + struct.pack("<I", target) + file[at + 4:]


def vba_compress(data):
    """MS-OVBA 2.4.1, with literals only."""
    out = b"\x01"
    for start in range(0, len(data), 3600):
        piece = data[start:start + 3600]
        chunk = b"".join(b"\0" + piece[at:at + 8] for at in range(0, len(piece), 8))
        out += struct.pack("<H", 0xB000 | len(chunk) - 1) + chunk
    return out


def vba_project(modules, compiled_lines=0, unlisted=(), code_page=1252):
    """The storages of a project, from the name and source of each module."""
    def record(number, data=b""):
        return struct.pack("<H", number) + sized(data)

    cache = b"\xFE\xCA\x01\0" + struct.pack("<H", compiled_lines)
    cache += struct.pack("<4xH6x", 2) * compiled_lines
    directory = record(0x03, struct.pack("<H", code_page)) + record(0x09, bytes(4)) + bytes(2)
    streams = {"_VBA_PROJECT": b"\xCC\x61\xFF\xFF\0\0\0"}
    for name, source in modules.items():
        text = f'Attribute VB_Name = "{name}"\n{source}\n'.replace("\n", "\r\n")
        streams[name] = cache + vba_compress(text.encode(f"cp{code_page}"))
        if name not in unlisted:
            label = name.encode(f"cp{code_page}")
            directory += (record(0x19, label) + record(0x1A, label)
                          + record(0x32, name.encode("utf-16-le"))
                          + record(0x31, struct.pack("<I", len(cache))) + record(0x21)
                          + record(0x2B))
    return {"PROJECT": b'Name="Project"\r\n',
            "VBA": {**streams, "dir": vba_compress(directory + record(0x10))}}


def activemime(content, opaque=4, declared_size=None):
    """`opaque` is 4 as Word writes it, and 508 as Excel does."""
    stream = zlib.compress(content, 9)
    return (b"ActiveMime\0\0" + struct.pack("<HIiIIII", 0xF001, 4, -1, 0, len(stream), opaque, 4)
            + bytes(opaque + 4) + struct.pack("<I", declared_size or len(content)) + stream)


def oledata(content):
    return struct.pack("<I", len(content)) + zlib.compress(content, 9)


def package(name, content, label=None):
    path = f"C:\\Temp\\{name}\0".encode()
    data = b"\2\0" + (label or name).encode() + b"\0" + path + b"\0\0\3\0" + sized(path)
    return {"": PACKAGE, "\1Ole10Native": sized(data + sized(content))}


def equation(font):
    mtef = b"\3\1\1\3\x0A\x0A\1\x08\1\0" + font + b"\0\2\x83x\0\0\0"
    return {"": EQUATION, "Equation Native": struct.pack("<H6xI16x", 28, len(mtef)) + mtef}


def linked_object(url):
    moniker = uuid.UUID(URL_MONIKER).bytes_le + sized((url + "\0").encode("utf-16-le"))
    return {"": "00000300-0000-0000-C000-000000000046",
            "\1Ole": struct.pack("<6I", 0x02000001, 1, 1, 0, 0, 0) + sized(moniker)}


def outlook_message(body="", attachments=()):
    """The storages of a .msg file. An attachment is a name with bytes or with such storages."""
    tree = {"__properties_version1.0": bytes(32), "__substg1.0_1000001F": body.encode("utf-16-le")}
    for number, (name, content) in enumerate(attachments):
        kind = "0102" if isinstance(content, bytes) else "000D"
        tree[f"__attach_version1.0_#{number:08X}"] = {
            "__substg1.0_3707001F": name.encode("utf-16-le"), f"__substg1.0_3701{kind}": content}
    return tree
