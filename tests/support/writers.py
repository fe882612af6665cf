"""The table in docs/writers.md, and for each row a test of the bytes that does without mhtscan."""

import base64
import datetime
import email.utils
import re

from support.program import ROOT


def documented_faults():
    text = (ROOT / "docs/writers.md").read_text()
    return re.findall(r"^\| ([A-Za-z][^|]*) \| `([a-z0-9.-]+)` \|", text, re.MULTILINE)


def line_at(data, offset):
    return data[data.rfind(b"\n", 0, offset) + 1:].split(b"\n", 1)[0].removesuffix(b"\r")


def line(pattern):
    return lambda data, offset: re.search(pattern, line_at(data, offset))


def here(pattern):
    return lambda data, offset: re.compile(pattern).match(data, offset)


def next_weekday(data, offset):
    text = line_at(data, offset).decode().removeprefix("Date: ")
    weekday = datetime.date(*email.utils.parsedate(text)[:3]).weekday()
    return (weekday + 1) % 7 == "Mon Tue Wed Thu Fri Sat Sun".split().index(text[:3])


def repeated_line(data, offset):
    return line_at(data, offset) in data[:offset].splitlines()


def only_a_location(data, offset):
    key = re.match(rb"cid:([^\"]+)", re.sub(rb"=\r?\n", b"", data[offset:offset + 200]))[1]
    return b"Content-Location: cid:" + key in data and b"<" + key + b">" not in data


def spare_bits(data, offset):
    group = line_at(data, offset)[-4:]
    return base64.b64encode(base64.b64decode(group)) != group


def encoded_line_feed(data, offset):
    return data.startswith(b"=0A", offset) or re.search(
        rb"(?<!\r)\n", base64.b64decode(line_at(data, offset)))


EVIDENCE = {
    "base64.nonzero-pad-bits": spare_bits,
    "charset.unregistered": line(rb'charset="unicode"'),
    "cid.syntax": line(rb"^Content-ID: <[^@]*>$"),
    "cte.8bit-data": here(rb"[\x80-\xff]"),
    "eword.line-too-long": line(rb"^(?=.*=\?).{77}"),
    "eword.too-long": here(rb"=\?\S{72,}\?="),
    "eword.split-char": line(rb"=[C-F][0-9A-F](=[89AB][0-9A-F])?\?=$"),
    "header.8bit": line(rb"^From:.*[\x80-\xff]"),
    "header.bom": here(rb"\xef\xbb\xbf"),
    "header.not-a-field": line(rb"^This is a multi-part message"),
    "line.bare-cr": here(rb"\r--"),
    "line.too-long": line(rb"^Content-Location:.{982}"),
    "location.duplicate": repeated_line,
    "location.fragment": line(rb"^Content-Location:.*#"),
    "location.unencoded-char": line(rb"^Content-Location: (data:.*<|.*\|)"),
    "message.address-syntax": line(rb"^From: [^@]*$"),
    "message.date-invalid": next_weekday,
    "message.date-syntax": line(rb"^Date: ?($|Date:|.*GMT\+)"),
    "multipart.filler-8bit": here(rb"[\x80-\xff]"),
    "param.unquoted-special": line(rb"type=Text/HTML"),
    "qp.illegal-octet": here(rb"[\x80-\xff]"),
    "qp.line-too-long": line(rb".{77}"),
    "qp.lowercase-hex": here(rb"=3d"),
    "ref.cid-via-location": only_a_location,
    "related.location-is-root": repeated_line,
    "related.type-missing": here(
        rb'Content-Type: multipart/related;\s+boundary="[^"]+"\r?\n(?![ \t])'),
    "text.bare-newline": encoded_line_feed,
}


def shows(data, report, check):
    """Whether the report has the deviation as a usual one, and the bytes there bear it out."""
    return any(entry["id"] == check and entry.get("usual")
               and EVIDENCE[check](data, entry["offset"]) for entry in report["deviations"])


def unusual_errors(report):
    return {entry["id"] for entry in report["deviations"]
            if entry["level"] == "error" and not entry.get("usual")}
