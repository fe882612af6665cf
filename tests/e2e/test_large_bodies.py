"""What is worked out in a quicker way for large bodies comes out as it does for small ones."""

import base64
import quopri
import random

import pytest

from support.program import batch, validate

HEAD = b"MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n"


def archive(*parts):
    return HEAD + b"".join(b"--b\r\n%s\r\n" % part for part in parts) + b"--b--\r\n"


def page(rng):
    pieces = [b"<p>Some text\r\n"] * 200 + [b"\n", b"\r", b"<img src='a b'>", b"x" * 1000,
                                            b"<embed src=//a.invalid/>"]
    encoding = rng.choice([b"7bit", b"binary", b"quoted-printable"])
    return (b"Content-Type: text/html\r\nContent-Transfer-Encoding: %s\r\n\r\n" % encoding
            + b"".join(rng.choices(pieces, k=rng.choice([10, 400, 1500]))))


def test_lines_and_columns_follow_from_offsets(tmp_path):
    rng = random.Random(1)
    inputs = [archive(*(page(rng) for _ in range(4))) for _ in range(30)]
    inputs += [archive(b"Content-Type: application/octet-stream\r\n\r\n"
                       + data.replace(b"--b", b"--c").replace(b"=b", b"=c"), page(rng))
               for data in inputs[:10]]
    places = 0
    for data, report in zip(inputs, batch(tmp_path, inputs, "scan")):
        for entry in report["deviations"] + report["findings"]:
            for place in filter(None, (entry, entry.get("related"))):
                before = data[:place["offset"]]
                column = len(before) - before.rfind(b"\n")
                assert place["line"] == before.count(b"\n") + 1
                assert place.get("column", column) == column
                places += 1
    assert places > 1000


def encoded(data, encoding):
    text = {"base64": base64.encodebytes(data), "quoted-printable": quopri.encodestring(data),
            "7bit": data}[encoding]
    return (b"Content-Location: http://example.com/a\r\nContent-Transfer-Encoding: %s\r\n\r\n%s"
            % (encoding.encode(), text.replace(b"\n", b"\r\n")))


@pytest.mark.parametrize("encoding", ["7bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("changed", [None, 0, 300, 4999])
def test_namesakes_are_compared_by_all_their_decoded_bytes(encoding, changed):
    first = b"a = b " * 833 + b"cd"
    second = first if changed is None else first[:changed] + b"!" + first[changed + 1:]
    report = validate(archive(encoded(first, "quoted-printable"), encoded(second, encoding)))
    (message,) = [each["message"] for each in report["deviations"]
                  if each["id"] == "location.duplicate"]
    assert message.endswith("the same body." if changed is None else "a different body.")
