"""Static unwrapping of scripts, and what rules can see of them."""

import base64
import hashlib
import json
import random

import pytest

from support import program
from support.archives import zip_of

CODE = 'var inert = new ActiveXObject("WScript.Shell");'
# Only the two signatures of a program.
PROGRAM = b"MZ" + bytes(58) + b"\x40\0\0\0PE\0\0" + bytes(range(128, 256))


def page(script, language="javascript"):
    return ("MIME-Version: 1.0\r\nContent-Type: text/html\r\n\r\n"
            f'<script language="{language}">{script}</script>').encode()


def utf8_page(script):
    return page(script).replace(b"html", b"html; charset=utf-8", 1)


def pages(scripts):
    return [page(script) for script in scripts]


def b64(data):
    return base64.b64encode(data).decode()


def codes(data):
    return ",".join(map(str, data))


def pieces(text, size):
    return [json.dumps(text[at:at + size]) for at in range(0, len(text), size)]


def steps_to(report, data):
    digest = hashlib.sha256(data).hexdigest()
    return [part["steps"] for part in report["parts"] if part["sha256"] == digest]


# Each takes bytes and gives an expression for them, with the steps that undo it.
DISGUISES = [
    ("base64", lambda data: f'atob("{b64(data)}")'),
    ("base64 > base64", lambda data: f'window.atob(atob("{b64(b64(data).encode())}"))'),
    ("join > base64", lambda data: f"atob({' + /* a */ '.join(pieces(b64(data), 5))})"),
    ("join > base64", lambda data: f"atob([{','.join(pieces(b64(data), 7))}].join(''))"),
    ("reverse > base64", lambda data: f'atob("{b64(data)[::-1]}".split("").reverse().join(""))'),
    ("replace > base64", lambda data: f'atob("{"*".join(b64(data))}".replace(/\\*/g, ""))'),
    ("join > base64", lambda data: f'atob("{"~".join(b64(data))}".split("~").join(""))'),
    ("join > base64", lambda data: f'atob(`{b64(data)[:9]}${{"{b64(data)[9:]}"}}`)'),
    ("percent", lambda data: 'unescape("' + "".join(f"%{byte:02x}" for byte in data) + '")'),
    ("percent", lambda data: 'unescape("' + "".join(f"%u{byte:04X}" for byte in data) + '")'),
    ("escapes", lambda data: '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'),
    ("escapes", lambda data: '"' + "".join(f"\\{byte:o}" for byte in data) + '"'),
    ("char-codes", lambda data: f"String.fromCharCode({codes(data)})"),
    ("char-codes", lambda data: f'String["fromCharCode"].apply(null, [{codes(data)}])'),
    ("char-codes", lambda data: f"String.fromCharCode(...[{codes(data)}])"),
    ("char-codes", lambda data: f'[{codes(data)}].map(c => String.fromCharCode(c)).join("")'),
    ("char-codes",
     lambda data: "String.fromCharCode(" + ",".join(f"{byte + 7}-0x7" for byte in data) + ")"),
]
FILLER = "".join(f"var other{number} = {number};" for number in range(100))
USES = ["eval(%s)", "var a = %s, b = a; new Function(b)()", "setTimeout(%s, 1)", "unknown(%s)",
        "function later() { eval(text) } var text = %s;", "var text = %s;" + FILLER + "eval(text)"]


def test_each_disguise_is_undone_in_each_use(tmp_path):
    cases = [(steps, use % disguise(CODE.encode()))
             for steps, disguise in DISGUISES for use in USES]
    reports = program.batch(tmp_path, [page(script) for _, script in cases], "scan")
    for (steps, script), report in zip(cases, reports):
        assert steps_to(report, CODE.encode()) == [steps], script
        assert "active.script-host-api" in program.ids(report["findings"]), script


EXACT = {
    "octal": "String.fromCharCode(%s)" % ",".join(f"0{byte:o}" for byte in CODE.encode()),
    "prefixed": "String.fromCharCode(%s)" % ",".join(
        (oct, bin)[byte % 2](byte) for byte in CODE.encode()),
    "wrapped": f"String.fromCharCode({codes(byte + 65536 for byte in CODE.encode())})",
    "trimmed": "+".join(f"' {piece} '.trim()" for piece in CODE.replace(" ", "\\x20").split("X"))
               .replace("+", "+'X'+"),
    "any case": "'%s'.replace(/q/gi, '')" % "Q".join(CODE),
    "split by a pattern": "'%s'.split(/#/).join('')" % "#".join(CODE),
    "idle pattern": f"'{CODE}'.toString(/e/g, '')",
    "continued": "'%s'" % "\\\u2028".join(CODE),
    "reversed": "'%s'.split('').reverse().join('').replace(/\u4e00/g, '')"
                % "\u4e00".join(CODE[::-1]),
    "escaped": 'decodeURIComponent(escape(atob("%s")))' % b64(b'"%22/*";' + CODE.encode()),
    "packed": "(function(p,a,c,k,e,d){return p})('0 1(\"2.3\")',4,4,"
              "'new|ActiveXObject|WScript|Shell'.split('|'))",
}


@pytest.mark.parametrize("name", EXACT)
def test_a_value_is_the_one_that_the_engine_gives(name):
    data = utf8_page(f"eval({EXACT[name]})")
    assert "active.script-host-api" in program.ids(program.scan(data)["findings"])


def test_a_leading_zero_is_not_octal_in_vbscript():
    script = "Execute " + " & ".join(f"Chr(0{byte})" for byte in VBSCRIPT.encode())
    assert steps_to(program.scan(page(script, "vbscript")), VBSCRIPT.encode())


def test_a_blank_that_is_not_trimmed_keeps_a_name_apart():
    report = program.scan(page("""eval('new Active ' + 'XObject("WScript.Shell")'.trim())"""))
    assert "active.script-host-api" not in program.ids(report["findings"])


def test_disguises_are_undone_inside_each_other(tmp_path):
    generator = random.Random(1)
    scripts = []
    for _ in range(60):
        script = CODE
        for _, disguise in generator.sample(DISGUISES, 3):
            script = generator.choice(USES) % disguise(script.encode())
        scripts.append(script)
    for script, report in zip(scripts, program.batch(tmp_path, pages(scripts), "scan")):
        assert steps_to(report, CODE.encode()) and report["complete"], script


def test_binary_content_comes_out_whole(tmp_path):
    encoded = b64(PROGRAM)
    scripts = [f"save({disguise(PROGRAM)})" for _, disguise in DISGUISES] + [
        f'mine("{PROGRAM.hex()}")',
        f'mine("{PROGRAM.hex()[::-1]}")',
        f'mine("{codes(PROGRAM)}")',
        f'mine("{PROGRAM.hex(" ")}")',
        "mine(`%s`)" % "".join("\n    " + json.loads(piece) for piece in pieces(encoded, 60)),
        f'mine("{base64.urlsafe_b64encode(PROGRAM).decode()}")',
        f'mine("{b64(encoded.encode()[::-1])}")',
        f'atob("{encoded[::-1]}".mine())',
        f'new Blob([atob("{encoded}")])',
        f'show("a" + name + "{encoded}")',
        "new Int8Array([%s])" % "".join(f"\n    {byte - 256 * (byte > 127)}," for byte in PROGRAM),
        "var a = [" + ", ".join(map(hex, PROGRAM)) + "]",
        f"var a = [{','.join(pieces(encoded, 40))}]",
        'var a = "";' + "".join(f"a += {piece};" for piece in pieces(encoded, 3)),
        'var a = "";' + "".join(f"a = a + {piece};" for piece in pieces(encoded, 40)),
    ]
    for script, report in zip(scripts, program.batch(tmp_path, pages(scripts), "scan")):
        assert len(steps_to(report, PROGRAM)) == 1, script
        assert "smuggle.embedded-payload" in program.ids(report["findings"]), script


@pytest.mark.parametrize("holder", [
    "<p hidden>\n  {}\n</p>", "<input value='{}'>", '<script type="text/plain">{}</script>',
    "<textarea>{}</textarea>"])
def test_a_file_in_the_markup_comes_out_if_a_script_can_decode_it(holder):
    stored = holder.format(base64.encodebytes(PROGRAM).decode()).encode()
    assert steps_to(program.scan(page("save(atob(held()))") + stored), PROGRAM) == ["base64"]
    assert not steps_to(program.scan(page("show(held())") + stored), PROGRAM)


def test_the_state_of_a_form_is_no_smuggled_file():
    state = f'<input type=hidden value="{b64(random.Random(1).randbytes(4000))}">'
    report = program.scan(page('saveAs(new Blob([atob(rows)]), "a.csv")') + state.encode())
    assert report["verdict"] == "clean" and len(report["parts"]) == 1


def test_a_drawing_that_was_pasted_from_word_is_no_smuggled_file():
    shape = f'<v:shape o:gfxdata="{b64(zip_of({"drs/shapexml.xml": b"<a/>"}))}">'
    assert program.scan(page("show(atob(text))") + shape.encode())["verdict"] == "clean"


@pytest.mark.parametrize("attribute", ['data-gfxdata="{}"', "data-a={}", 'data-a="{}"'])
def test_a_file_is_found_in_any_attribute(attribute):
    holder = "<p " + attribute.format(b64(zip_of({"a.txt": b"Some text." * 9, "b.txt": b""}))) + ">"
    report = program.scan(page("show(atob(text))") + holder.encode())
    assert "a.txt" in [part["filename"] for part in report["parts"]]


def test_a_large_page_may_run_what_it_unescapes_unless_it_holds_escaped_text():
    article = b"<p>Some words." * 2000
    runner = "function go(code) { eval(unescape(code)) }"
    escaped = "".join(f"%{byte:02x}" for byte in b"show('some words')")
    assert program.scan(page(runner) + article)["verdict"] == "clean"
    assert program.scan(page(f'{runner} go("{escaped}")') + article)["verdict"] == "suspicious"


def test_a_disk_image_is_known_behind_its_empty_first_sectors(tmp_path):
    image = bytes(0x8000) + b"\1CD001\1" + bytes(2041)
    texts = [b64(image), b64(image)[::-1], image.hex(), codes(image)]
    for report in program.batch(tmp_path, pages(f'mine("{text}")' for text in texts), "scan"):
        assert steps_to(report, image)
        assert "smuggle.embedded-payload" in program.ids(report["findings"])


VBSCRIPT = 'Set inert = CreateObject("WScript.Shell")'


@pytest.mark.parametrize("script, steps", [
    ("Execute " + " & _\n".join(f"Chr({ord(c)})" for c in VBSCRIPT), "char-codes > join"),
    ("".join(f"Text = TEXT & ChrW(&H{ord(c):X})\n" for c in VBSCRIPT) + "ExecuteGlobal(text)",
     "char-codes > join"),
    ('Execute StrReverse("' + VBSCRIPT[::-1].replace('"', '""') + '")', "reverse"),
], ids=range(3))
def test_vbscript_is_unwrapped(script, steps):
    report = program.scan(page(script, "vbscript"))
    assert steps_to(report, VBSCRIPT.encode()) == [steps]
    assert "active.script-host-api" in program.ids(report["findings"])


def test_packed_script_is_unpacked():
    report = program.scan(page("""eval(function(p,a,c,k,e,r){while(c--){r[c]=k[c]||c}return p}
        ('0 inert = 1 A("2.a");',62,37,'var|new|WScript%s|Shell%s|ActiveXObject'.split('|'),0,{}))
        """ % ("|" * 7, "|" * 25)))
    assert steps_to(report, CODE.encode()) == ["unpack"]
    assert "obfusc.decode-and-run" not in program.ids(report["findings"])


def test_a_finding_shows_its_place_and_its_chain():
    data = page('var a = 1;\nnew ActiveXObject(unescape("WScr" + "ipt%2eShell"))')
    (finding,) = [entry for entry in program.scan(data)["findings"]
                  if entry["id"] == "active.script-host-api"]
    assert finding["offset"] == data.index(b"ActiveXObject")
    assert finding["steps"] == "join > percent"


def test_markup_that_is_written_line_by_line_is_read():
    report = program.scan(page("""document.write('<obj' + 'ect classid=');
        document.writeln('"clsid:72C24DD5-D70A-438B-8A42-98424B88AFB8">')"""))
    assert "active.activex-risky" in program.ids(report["findings"])


def test_text_that_doubles_without_end_is_not_called_clean():
    script = 'var a = "0123456789abcdef";' + "a = a + a; f(atob(a));" * 60
    report = program.scan(page(script))
    assert report["incomplete"] and report["verdict"] != "clean"


def test_long_chains_are_read_whole():
    data = PROGRAM + bytes(300_000)
    for script in ("+".join(pieces(b64(data), 4)),
                   "".join(f"a += {piece};" for piece in pieces(b64(data), 4))):
        report = program.scan(page(f'var a = ""; {script}'))
        assert report["complete"] and len(steps_to(report, data)) == 1


def test_ordinary_ways_to_build_text_stay_cheap():
    line = "select one, two and three from the table of the example"
    script = ('var text = "";' + f'text += "{line}";' * 2000
              + "panel.innerHTML = text;" * 30)
    assert program.scan(page(script))["verdict"] == "clean"


def test_a_script_url_that_a_script_sets_is_no_new_danger():
    report = program.scan(page('frame.src = "javascript:parent.fill(document)"'))
    assert report["verdict"] == "clean" and "active.script-url" in program.ids(report["findings"])


def test_rules_can_read_calls_literals_and_code(tmp_path):
    pack = tmp_path / "site.yaml"
    pack.write_text("""
        - {id: site.call, severity: low, summary: A., fact: script_call,
           match: {object: chat, name: send, argument: "caf\u00e9"}}
        - {id: site.literal, severity: low, summary: A., fact: script_literal, match: {value: word}}
        - {id: site.code, severity: low, summary: A., fact: script_code,
           match: {text: {contains: debugger}}}
        - {id: site.watched, severity: low, summary: A., fact: script_api,
           match: {name: beam, argument: up}}
        - {list: script-watched-names, items: [beam]}
        """, encoding="utf-8")

    def found(script):
        ids = program.ids(program.scan(page(script), "--rules", pack)["findings"])
        return {name for name in ids if name.startswith("site.")}

    assert found(r'chat . send("caf\xe9", "w\u006frd"); debugger; beam("u" + "p")') == {
        "site.call", "site.literal", "site.code", "site.watched"}
    assert not found('// chat.send("caf\u00e9", "word")\nf("debugger", /debugger/, word, beam)')


@pytest.mark.parametrize("script, finding", [
    ('document.write("<a href=ms-msdt:/id>a</a>")', "url.ms-msdt"),
    ('document.write("<a href=ms-msdt&colon;/id>a</a>")', "url.ms-msdt"),
    ('document.write("<img src=FILE://a.invalid/b/c>")', "url.unc"),
    ("""document.write('<img alt="<" src=file://a.invalid/b/c>')""", "url.unc"),
    ('a.innerHTML = "<!--"; b.innerHTML = "<img src=file://a.invalid/b/c>"', "url.unc"),
])
def test_written_markup_is_judged_as_plain_markup_is(script, finding):
    assert finding in program.ids(program.scan(page(script))["findings"])


SHARE = "file://a.invalid/b/c"


@pytest.mark.parametrize("opener", ["<!--", "<textarea>", "<plaintext>", "<a title='", "<script>",
                                    "<noscript>", "<svg><![CDATA[", "<!--><!--", "<select><xmp>"])
@pytest.mark.parametrize("writes", [
    [f"<img src={SHARE}>"], ["a <", "img sr", f"c={SHARE}>"],
    ['<img alt=\\"', f'<b>\\" src={SHARE}>'],
], ids=range(3))
def test_a_write_that_never_runs_hides_no_later_one(opener, writes):
    script = "if (0) " + "".join(f'document.write("{text}");' for text in [opener, *writes])
    assert "url.unc" in program.ids(program.scan(page(script))["findings"])


@pytest.mark.parametrize("writes", [
    ["<p>", f"<!-- <img src={SHARE}> -->", "<p>"],
    ["<textarea>", f"img src={SHARE}", "</textarea>"],
    ["<a href=//example.com/ title='", "<b>a</b>", "'>b</a>"] * 2000,
    ["<!-- ", "<b>a</b>", " -->"] * 2000,
], ids=range(4))
def test_what_any_writes_only_quote_stays_quiet(writes):
    report = program.scan(page("".join(f'document.write("{text}");' for text in writes)))
    assert report["verdict"] == "clean" and len(report["parts"]) <= 2


def test_writes_with_too_many_readings_are_not_called_clean():
    report = program.capped_scan(page('document.write("<!--<a href=//example.com/>");' * 20000))
    assert report["incomplete"] == ["limit"]


@pytest.mark.parametrize("form", [
    "{}/'/;%s//'", "if(')')/'/;%s//'", "if(" + " " * 300 + "1)/'/;%s//'", "var of=1;of/1;%s1/1",
    "a=\u00a0/'/;%s//'", "debugger\n/'/;%s//'", "/**/-->`\n%s//`", "#!`\n%s//`",
    "/*@if ` */%s//`", "[.../'/.source];%s//'", "++/'/.lastIndex;%s//'", "a={};a. in/1;%s1/1",
    "var \u00e9in=1;\u00e9in/1;%s1/1", "a=/a/ /1;%s1/1", "a={}/1;%s1/.1",
], ids=range(15))
def test_code_that_a_lexer_could_take_for_a_literal(form):
    data = utf8_page(form % (" " * 200 + CODE))
    assert "active.script-host-api" in program.ids(program.scan(data)["findings"])


def test_a_plain_division_leaves_comments_alone():
    script = f"a = (b + c) / 2 / d[0] / f(e) / 3; // {CODE}"
    assert program.scan(page(script))["verdict"] == "clean"


def test_a_long_script_in_single_letters_is_read_whole():
    letters = ",".join(pieces("f(1);" * 5000 + CODE, 1))
    report = program.scan(page(f'a=[{letters}];b=a.join("");eval(b);setTimeout(a.join(""))'))
    assert report["complete"] and "active.script-host-api" in program.ids(report["findings"])


BACKWARDS = 'eval(a.split("").reverse().join(""))'
FILLER = "f(1, 2);" * 4000


@pytest.mark.parametrize("script", [
    f"a={json.dumps(CODE[::-1])};{FILLER}{BACKWARDS}",
    f"{FILLER}a={json.dumps((FILLER + CODE)[::-1])};{BACKWARDS}",
    f"{FILLER}a={json.dumps(CODE[::-1])};{'b=1;' * 20}{BACKWARDS}",
    'a="";' + "".join(f"a+={piece};" for piece in pieces((FILLER * 2 + CODE)[::-1], 20001))
    + BACKWARDS,
    f'name="WScr";/*{FILLER}*/name+="ipt.Shell";new ActiveXObject(name)',
], ids=["code between", "long value", "assignments between", "long pieces", "comment between"])
def test_an_assignment_is_found_far_before_its_use(script):
    assert "active.script-host-api" in program.ids(program.scan(page(script))["findings"])


SPACERS = pytest.mark.parametrize("spacer", [" /**/", " // var a\n", "\n<!-- a\n", "\u3000", "\f",
                                             " /* a */\u00a0/* b */ ", " // 5 \n/**/"],
                                  ids=range(7))


def spaced_page(form, spacer):
    return utf8_page(form.replace("§", spacer))


@SPACERS
def test_comments_and_spaces_do_not_hide_a_list_of_bytes(spacer):
    form = f"f([§{codes(PROGRAM).replace(',', '§,§')}§])"
    assert steps_to(program.scan(spaced_page(form, spacer)), PROGRAM)


@SPACERS
@pytest.mark.parametrize("form, rule", [
    ('new window§[§"ActiveXObject"§]§(§"WScript.Shell")', "active.script-host-api"),
    ('a§=§"WScr";a§+=§"ipt.Shell";new ActiveXObject(a)', "active.script-host-api"),
    ('f("WScript.Shell").Run§(1);function f(a){return new ActiveXObject(a)}',
     "active.script-host-api"),
    ('f(§"power"§+§"shell")', "obfusc.split-keyword"),
    ('f([§"power"§,§"shell"§]§.join(""))', "obfusc.split-keyword"),
    ('new ActiveXObject("W#Scr#ipt.Shell".replace(§/#/g§,§""))', "active.script-host-api"),
], ids=range(6))
def test_comments_and_spaces_between_tokens_change_nothing(form, rule, spacer):
    assert rule in program.ids(program.scan(spaced_page(form, spacer))["findings"])


@pytest.mark.parametrize("script, language", [
    ('Sub a\r\nEnd Sub\r\nCreateObject("WScript.Shell").Popup "a"', "vbscript"),
    ('Function a\nEnd Function\nCreateObject("WScript.Shell").Popup "a"', "vbscript"),
    ('a.let\nActiveXObject("WScript.Shell")', "javascript"),
    ('// a function\nActiveXObject("WScript.Shell")', "javascript"),
], ids=range(4))
def test_a_keyword_on_the_line_before_declares_nothing(script, language):
    assert "active.script-host-api" in program.ids(program.scan(page(script, language))["findings"])


@pytest.mark.parametrize("before", ["// see.\n", "// a[\n", "a=1.\n"])
def test_a_mark_on_the_line_before_makes_no_member(before):
    report = program.scan(page(before + "eval(unescape(b))"))
    assert "obfusc.decode-and-run" in program.ids(report["findings"])
