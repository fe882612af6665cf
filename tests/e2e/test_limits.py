"""Each limit ends a scan quickly and says so, and no shape of input makes a scan run away."""

import json
import resource

import pytest

from bench import shapes
from support.archives import zip_of
from support.outcome import gaps
from support.program import batch, capped_run, capped_scan, ids, run, scan

KIB, MIB = 1 << 10, 1 << 20
SIZE = 100_000


@pytest.mark.parametrize("shape, options, kind, finding", [
    (shapes.prose, ["--max-input", "99K"], "size", "limit.budget"),
    (shapes.nested(shapes.in_multipart, 33, shapes.prose), [], "depth", "limit.depth"),
    (shapes.SHAPES["deep mixture"], ["--max-depth", "10"], "depth", "limit.depth"),
    (shapes.SHAPES["tiny parts"], [], "parts", "limit.parts"),
    (shapes.SHAPES["data: URLs"], ["--max-parts", "100"], "parts", "limit.parts"),
    (shapes.SHAPES["endless fold"], [], "header-size", "limit.header-size"),
    (lambda size: zip_of({"a": shapes.repeated("§", size)}), ["--max-unpacked", "99K"], "unpacked",
     "limit.budget"),
], ids=["input", "depth", "mixed depth", "parts", "parts of a page", "header field", "unpacked"])
def test_passing_a_limit_is_a_finding(shape, options, kind, finding):
    report = capped_scan(shape(300 * KIB), *options)
    assert gaps(report) == {("limit", kind)} and finding in ids(report["findings"])
    assert not report["complete"] and report["verdict"] != "clean"


def test_an_input_over_the_default_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "sparse", "wb") as file:
        file.truncate(1024 * MIB + 1)
    result = capped_run("scan", tmp_path / "sparse")
    assert result.returncode == 2 and gaps(json.loads(result.stdout)) == {("limit", "size")}


def test_running_out_of_time_keeps_what_was_found():
    slow = zip_of({"a.html": shapes.repeated("<a href=//§.invalid>", 4 * MIB)})
    data = zip_of({"a.pdf.exe": b"text"} | {f"{number}.zip": slow for number in range(50)}, 0)
    report = json.loads(capped_run("scan", "--max-seconds", "1", "-", stdin=data).stdout)
    assert gaps(report) == {("limit", "time")}
    assert {"limit.budget", "spoof.name-double-extension"} <= ids(report["findings"])


def test_just_under_the_limits_is_complete():
    assert capped_scan(shapes.nested(shapes.in_multipart, 31, shapes.prose)(KIB))["complete"]
    assert capped_scan(shapes.SHAPES["endless fold"](255 * KIB))["complete"]
    assert capped_scan(shapes.SHAPES["tiny parts"](99_900))["complete"]


def test_the_deepest_page_fits_the_stack_that_the_manual_asks_for():
    page = b"<p>Text"
    for _ in range(34):
        for byte in b"%\"'<>\\ ()-[":
            page = page.replace(bytes([byte]), b"%%%02x" % byte)
        code = b"document.write(unescape('%s'))" % page
        for _ in range(4):
            code = b'eval("%s")' % code.replace(b"\\", b"\\\\").replace(b'"', b'\\"')
        page = b"<!--[if IE]><script>%s</script><![endif]-->" % code
    limits = (256 * KIB, 2 * MIB)
    result = run("scan", "-", stdin=page,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, limits))
    assert gaps(json.loads(result.stdout)) == {("limit", "depth")}


@pytest.fixture(scope="module")
def inputs():
    return [shape(SIZE) for shape in shapes.SHAPES.values()]


@pytest.mark.parametrize("command", ["scan", "validate"])
def test_no_shape_breaks_a_scan_or_swells_its_report(tmp_path, inputs, command):
    for name, report in zip(shapes.SHAPES, batch(tmp_path, inputs, command)):
        assert "internal" not in report.get("incomplete", ()), name
        assert not {kind for _, kind in gaps(report)} & {"time", "memory"}, name
        assert len(json.dumps(report, separators=",:")) < 3 * MIB + 500 * len(report["parts"]), name


@pytest.mark.parametrize("name", ["Content- headers", "Content- headers in a body", "many labels"])
def test_what_could_take_quadratic_time_ends_under_the_cap(name):
    assert capped_scan(shapes.SHAPES[name](4 * MIB))["complete"]


def test_a_flood_of_urls_is_judged_whole_but_listed_in_part():
    report = scan(shapes.html("", "<a href=//§.invalid>", "<img src=file://b.invalid/c>")(MIB))
    listed = sum(each["type"] == "url" for each in report["indicators"])
    unlisted = {each["id"]: each["count"] for each in report["ignored"]}
    assert report["complete"] and listed > 10_000 and unlisted["indicator.url"] > 10_000
    assert any("b.invalid" in each["evidence"] for each in report["findings"])


def test_a_flood_of_fields_over_many_parts_is_a_gap_and_hides_no_type():
    late = "--b\n" + "a:\n" * 20 + "Content-Type: text/html\n\n<p>\n--b--\n"
    report = capped_scan(shapes.mixed("", "--b\n" + "a:\n" * 1000 + "\n", late)(MIB))
    assert gaps(report) == {("limit", "header-size")}
    assert report["parts"][-1]["declared_type"] == "text/html"


def test_padding_does_not_hide_a_host():
    report = scan(shapes.html("<a href=http://a", "&shy;", "b.invalid/>")(SIZE))
    assert "ab.invalid" in {each["value"] for each in report["indicators"]}


@pytest.mark.parametrize("name, kind", [("unclosed regex classes", "unwrapping"),
                                        ("lists in unclosed strings", "unwrapping"),
                                        ("lists of short templates", "unwrapping"),
                                        ("default attributes", "entities")])
def test_text_that_is_read_again_and_again_meets_a_limit_before_the_clock(name, kind):
    assert gaps(capped_scan(shapes.SHAPES[name](1024 * KIB))) == {("limit", kind)}
