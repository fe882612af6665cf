"""The reference graph, the choice among several targets, and their behaviour on floods."""

import json

from support.corpus import expand
from support.program import scan, validate


def report_on(text, *options):
    return validate(expand(text)[0], *options)


def edges(report):
    return [(edge["part"], edge["uri"], edge["status"], edge.get("target"), edge["embedding"],
             edge["count"]) for edge in report["references"]]


def count(report, check):
    return sum(entry["count"] for entry in report["deviations"] if entry["id"] == check)


def test_each_kind_of_edge():
    report = report_on("{related}\n{page}\nContent-Location: http://example.com/\n\n"
                       "<img src=a.gif><img src=./a.gif#x><a href=a.gif><a href=#top>\n"
                       "<img src=gone.gif><a href=//example.org><img src=cid:gone@example.com>\n"
                       "<img src=data:,><a href=javascript:void(0)>\n"
                       "{image}\nContent-Location: http://example.com/a.gif\n\n--b--\n")
    assert edges(report) == [
        ("1.1", "http://example.com/a.gif", "resolved", "1.2", True, 2),
        ("1.1", "http://example.com/a.gif", "resolved", "1.2", False, 1),
        ("1.1", "http://example.com/gone.gif", "external", None, True, 1),
        ("1.1", "http://example.org", "external", None, False, 1),
        ("1.1", "cid:gone@example.com", "unresolved", None, True, 1),
    ]


def test_the_first_bearer_wins_but_the_last_alternative():
    report = report_on("{related}\n{page}\n\n<img src=a><img src=b>\n"
                       "{image}\nContent-Location: a\n\n{image}\nContent-Location: a\n\n"
                       "--b\nContent-Type: multipart/alternative; boundary=c\n\n"
                       "--c\nContent-Location: b\n\n--c\nContent-Location: b\n\n--c--\n--b--\n")
    assert [edge["target"] for edge in report["references"]] == ["1.2", "1.4.2"]


def test_a_data_url_can_be_a_label():
    report = report_on("{related}\n{page}\n\n<iframe src=data:,a></iframe><img src=data:,b>\n"
                       "{image}\nContent-Location: data:,a\n\n--b--\n")
    assert edges(report) == [("1.1", "data:,a", "resolved", "1.2", True, 1)]


def test_a_relative_base_element_is_resolved_first():
    report = report_on("{lone-page}\n<base href=../c/d><img src=e?f><img src=?g>",
                       "--base-url", "http://example.com/a/b/")
    assert [edge["uri"] for edge in report["references"]] == ["http://example.com/a/c/e?f",
                                                              "http://example.com/a/c/d?g"]


def test_offsets_lead_through_a_charset_and_an_encoding():
    data, marks = expand("{mime}\nContent-Type: text/html; charset=koi8-r\n"
                         "Content-Transfer-Encoding: quoted-printable\n\n"
                         "=C1=C2=\n=D7<img src=3D{^}gone.gif>\n")
    for report in validate(data), scan(data):
        (entry,) = [entry for entry in report["deviations"] if entry["id"] == "ref.unresolved"]
        assert (entry["offset"], entry["decoded_offset"], entry["count"]) == (marks["^"], 12, 1)


def test_a_flood_of_references_keeps_true_counts():
    total = 60_000
    report = report_on("{lone-page}\n" + "".join(f"<img src={n}>\n" for n in range(total)))
    assert report["complete"]
    assert count(report, "ref.unresolved") == total
    assert sum(edge["count"] for edge in report["references"]) == total
    assert len(report["references"]) == 10_001


def test_thousands_of_parts_with_one_label():
    total = 5000
    parts = "".join(f"--b\nContent-Location: a\nContent-ID: <a@b>\n\n{n}\n" for n in range(total))
    report = report_on("{related}\n{page}\n\n<img src=a>\n" + parts + "--b--\n")
    assert report["complete"]
    assert count(report, "location.duplicate") == count(report, "cid.duplicate") == total - 1
    assert len(json.dumps(report["deviations"])) < 200_000


def test_a_huge_base_is_refused_before_it_makes_work_quadratic():
    report = report_on("{lone-page}\n<base href=http://example.com/{a*500000}/>"
                       "{<img src=a><img src=b>*25000}")
    assert not report["complete"]
    assert [gap["kind"] for gap in report["gaps"]] == ["references"]
