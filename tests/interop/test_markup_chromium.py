"""Whatever handler Chromium's parser puts on an element, with scripts on or off, is seen."""

import json
import os
import random

import pytest

from support import program
from support.chromium import Chromium

ROUNDS = int(os.environ.get("MARKUP_ROUNDS", 3000))
NAMES = ("svg svg math mi mglyph annotation-xml foreignObject desc title style style script xmp "
         "textarea noscript noscript noembed noframes iframe select option template table tr td "
         "caption div p b a g form font frameset x-y body").split()
OTHERS = ["<![CDATA[", "]]>", "<!--", "-->", ">", '<a title="', '">', "<svg/>", "<font size=1>",
          "<annotation-xml encoding=text/html>", "</br>", "<col>"]
MARK = "<img onerror=f()>"

# Parses each page with scripts off, and as a live document with scripts on.
PARSE = """pages => {
    const holds = root => root.querySelector("[onerror]") !== null ||
        [...root.querySelectorAll("template")].some(t => t.content && holds(t.content));
    const live = document.body.appendChild(document.createElement("iframe")).contentDocument;
    return pages.map(page => {
        live.open(); live.write(page); live.close();
        return holds(live) || holds(new DOMParser().parseFromString(page, "text/html"));
    });
}"""


def page(chance):
    names = chance.sample(NAMES, chance.randint(2, 7))
    pieces = [chance.choice(OTHERS) if chance.random() < 0.2 else
              f"<{'/' * (chance.random() < 0.35)}{chance.choice(names)}>"
              for _ in range(chance.randint(1, 12))]
    pieces.insert(chance.randint(max(0, len(pieces) - 2), len(pieces)), MARK)
    return "<html>" + "".join(pieces)


def test_handlers_in_random_markup(tmp_path):
    chance = random.Random(13)
    pages = [page(chance) for _ in range(ROUNDS)]
    with Chromium() as browser:
        shown = [flag for at in range(0, ROUNDS, 500) for flag in
                 browser.evaluate(f"({PARSE})({json.dumps(pages[at:at + 500])})")]
    reports = program.batch(tmp_path, [text.encode() for text in pages], "scan")
    seen = ["active.event-handler" in program.ids(report["findings"]) for report in reports]
    assert sum(shown) > ROUNDS / 4
    assert sorted((text for text, s, ours in zip(pages, shown, seen) if s and not ours),
                  key=len) == []
    # Reading in several ways must not come to reporting all text that looks like a tag.
    assert sum(ours and not s for s, ours in zip(shown, seen)) < (ROUNDS - sum(shown)) / 3


NESTED = ("form form form div div p b b a span table tr td td caption li ul dd h1 h2 button object "
          "select option template noscript svg svg g foreignObject desc math mi nobr section "
          "search dialog ruby rt tbody style x-y").split()
QUESTIONS = {
    "phish.foreign-action": ('<form action="https://a.invalid/">', "<input type=password>", """
        root.querySelector("input")?.form?.hasAttribute("action")"""),
    "active.svg-script": ("<svg>", "<script>0</script>", """
        root.querySelector("script")?.closest("svg")"""),
}
# Only in a frame does the parser tie fields to forms, so scripts are turned off by a sandbox.
ASK = """pages => {
    const roots = ["allow-scripts", ""].map(scripts => {
        const frame = document.createElement("iframe");
        frame.sandbox = "allow-same-origin " + scripts;
        return document.body.appendChild(frame).contentDocument;
    });
    return pages.map(page => roots.some(root => {
        root.open(); root.write(page); root.close();
        return Boolean(%s);
    }));
}"""


def misnested(chance, outer, inner):
    names = chance.sample(NESTED, chance.randint(2, 6))

    def tags(most, closing):
        return "".join("a" if chance.random() < 0.1 else
                       f"<{'/' * (chance.random() < closing)}{chance.choice(names)}>"
                       for _ in range(chance.randint(0, most)))

    end = "</form>" if "form" in outer else chance.choice(["", "</svg>"])
    return (chance.choice(["<html>", "<!doctype html>"]) + tags(5, 0.3) + outer + tags(4, 0.4) + end
            + tags(4, 0.6) + inner + tags(2, 0.8))


@pytest.mark.parametrize("finding", QUESTIONS)
def test_what_stays_inside_a_form_or_svg_in_random_markup(tmp_path, finding):
    outer, inner, question = QUESTIONS[finding]
    chance = random.Random(17)
    pages = [misnested(chance, outer, inner) for _ in range(ROUNDS)]
    with Chromium() as browser:
        shown = [flag for at in range(0, ROUNDS, 500) for flag in
                 browser.evaluate(f"({ASK % question})({json.dumps(pages[at:at + 500])})")]
    reports = program.batch(tmp_path, [text.encode() for text in pages], "scan")
    seen = [finding in program.ids(report["findings"]) for report in reports]
    missed = sorted((text for text, s, ours in zip(pages, shown, seen) if s and not ours), key=len)
    added = sorted((text for text, s, ours in zip(pages, shown, seen) if ours and not s), key=len)
    assert sum(shown) > ROUNDS / 10 and missed == []
    assert len(added) < (ROUNDS - sum(shown)) / 10, added


EVENTS = """[HTMLBodyElement, HTMLVideoElement, HTMLInputElement,
             SVGAnimateElement].flatMap(kind => {
    const names = [];
    for (const name in kind.prototype) if (name.startsWith("on")) names.push(name);
    return names;
})"""


def test_every_event_that_chromium_has_is_known(tmp_path):
    with Chromium() as browser:
        names = sorted(set(browser.evaluate(EVENTS)))
    reports = program.batch(tmp_path, [f"<body {name}=f()>".encode() for name in names], "scan")
    assert len(names) > 100
    assert [name for name, report in zip(names, reports) if not report["findings"]] == []
