"""Conforming archives have no error and resolve as they were built; one fault is always found."""

import pytest

from support.conforming import Generator
from support.program import batch, ids

SEEDS = range(300)
SEEDS_PER_FAULT = 8


def errors(report):
    return [entry for entry in report["deviations"] if entry["level"] == "error"]


@pytest.fixture(scope="module", params=["archive", "mail"])
def generated(request, tmp_path_factory):
    generators = [Generator(seed) for seed in SEEDS]
    tops = [generator.archive() for generator in generators]
    inputs = [generator.serialise(top) for generator, top in zip(generators, tops)]
    folder = tmp_path_factory.mktemp("generated")
    return list(zip(tops, batch(folder, inputs, "validate", "--profile", request.param)))


def test_no_error(generated):
    for _, report in generated:
        assert errors(report) == [], report["input"]["path"]
        assert report["conforming"] and report["complete"]


def test_tree_and_graph_are_as_built(generated):
    for top, report in generated:
        paths = {entity: path for path, entity in top.walk()}
        parts = {part["path"]: part for part in report["parts"] if part["reading"] == "rfc"}
        assert set(parts) == set(paths.values())
        for entity, path in paths.items():
            assert entity.children or parts[path]["size"] == len(entity.content)
            assert parts[path]["root"] == (entity.type == "text/html")
        assert ({(edge["part"], edge["target"]) for edge in report["references"]}
                == {(paths[entity], paths[to]) for entity in paths for to in entity.targets})
        assert "ref.unreferenced-part" not in ids(report["deviations"])


def is_image(entity):
    return entity.type == "image/gif"


def is_related(entity):
    return entity.type == "multipart/related"


def is_message(entity):
    return "From" in dict(entity.fields)


def with_field(name, value):
    def change(entity):
        entity.fields = [field for field in entity.fields if field[0] != name]
        entity.fields += [(name, one) for one in ([value] if isinstance(value, str) else value)]
    return change


def with_param(name, value):
    def change(entity):
        entity.params = [param for param in entity.params if param[0] != name]
        entity.params += [(name, value)] if value else []
    return change


def with_body(encoding, raw, type="image/gif", charset=None):
    def change(entity):
        with_field("Content-MD5", [])(entity)
        with_param("charset", charset)(entity)
        entity.encoding, entity.raw, entity.type = encoding, raw, type
    return change


def with_twins(name, value):
    def change(related):
        for child in related.children[-2:]:
            with_field(name, value)(child)
        with_param("start", None)(related)
        with_param("type", related.children[0].type)(related)
    return change


def unclosed(entity):
    entity.closed = False


FAULTS = {
    "base.present": (is_image, with_field("Content-Base", "http://example.com/d/")),
    "base64.bad-padding": (is_image, with_body("base64", b"R0lGOA=")),
    "base64.line-too-long": (is_image, with_body("base64", b"R0lG" * 20)),
    "boundary.missing": (is_related, with_param("boundary", None)),
    "boundary.unclosed": (is_related, unclosed),
    "charset.invalid-sequence": (is_image, with_body("base64", b"/w==", "text/css", "utf-8")),
    "charset.undeclared": (is_image, with_body("base64", b"/w==", "text/plain")),
    "charset.unregistered": (is_image, with_body("7bit", b"a", "text/css", "utf8")),
    "cid.brackets-missing": (is_image, with_field("Content-ID", "a@example.com")),
    "cid.duplicate": (is_related, with_twins("Content-ID", "<twin@example.com>")),
    "cid.syntax": (is_image, with_field("Content-ID", "<image>")),
    "cte.unknown": (is_image, with_body("8-bit", b"a")),
    "eword.bad-payload": (is_message, with_field("Subject", "=?utf-8?Q?a=Z?=")),
    "header.control-char": (is_image, with_field("X-Note", "a\x01b")),
    "line.bare-cr": (is_image, with_body("7bit", b"a\rb")),
    "line.too-long": (is_image, with_body("7bit", b"a" * 999)),
    "location.duplicate": (is_related, with_twins("Content-Location", "twin")),
    "location.fragment": (is_image, with_field("Content-Location", "a#b")),
    "location.multiple": (is_image, with_field("Content-Location", ["a", "b"])),
    "location.unencoded-char": (is_image, with_field("Content-Location", "a b")),
    "md5.mismatch": (is_image, with_field("Content-MD5", "A" * 22 + "==")),
    "message.address-syntax": (is_message, with_field("Cc", "nobody")),
    "message.date-invalid": (is_message, with_field("Date", "31 Apr 2021 10:00 +0000")),
    "message.duplicate-field": (is_message, with_field("Subject", ["a", "b"])),
    "mime.version-missing": (is_message, with_field("MIME-Version", [])),
    "qp.lowercase-hex": (is_image, with_body("quoted-printable", b"=3d")),
    "ref.cid-syntax": (is_image, with_body("7bit", b"<img src=cid:a>", "text/html")),
    "related.type-mismatch": (is_related, with_param("type", "text/x-other")),
    "related.type-missing": (is_related, with_param("type", None)),
    "root.missing": (is_related, with_param("start", "<gone@example.com>")),
    "text.bare-newline": (is_image, with_body("base64", b"YQo=", "text/css")),
}
# What follows from a fault, and is no second one.
CONSEQUENCES = {"boundary.missing": {"root.missing"}, "boundary.unclosed": {"md5.mismatch"}}


@pytest.mark.parametrize("check", FAULTS)
def test_one_fault_gives_its_deviation(check, tmp_path):
    suits, inject = FAULTS[check]
    inputs, paths = [], []
    for seed in range(SEEDS_PER_FAULT):
        generator = Generator(f"{check} {seed}")
        top = generator.archive()
        path, entity = generator.random.choice([item for item in top.walk() if suits(item[1])])
        inject(entity)
        inputs.append(generator.serialise(top))
        paths.append(path)
    for path, report in zip(paths, batch(tmp_path, inputs, "validate", "--profile", "mail")):
        assert ids(errors(report)) - CONSEQUENCES.get(check, set()) == {check}
        assert all(f"{entry['part']}.".startswith(f"{path}.") for entry in errors(report))
