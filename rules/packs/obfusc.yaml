# Script that is written to resist reading.

- id: obfusc.decode-and-run
  severity: medium
  summary: The result of a decoding call is run as code.
  message: Decoded text is passed to {name}.
  description: >
    Where the text comes from literals, it is decoded and scanned as a part of its own. Code that does no
    more than write a mail link is low. So is a mere `unescape` of something from outside, in a large saved
    page or library that holds no escaped text.
  advice: Look at the findings on the decoded part.
  benign: >
    Minified code; old JSON fallbacks; the two calls far apart in a bundle; a known packer's wrapper,
    which is `obfusc.packer`.
  fact: script_api
  match:
    effect: run
    decoded: true
    not: {language: javascript, name: execute}
    any:
      - object: ['', '?', window, self, top, parent, this, globalThis]
      - size: {gt: 0}
  adjust:
    - when: {argument: {regex: '\Adocument\.(?:write\(|getElementById\(.[\w-]+.\)\.innerHTML\s*=\s*).<a href=.{1,2}mailto:[^<>]*>[^<>]*<\\?/a>.\)?;?\z'}}
      severity: low
    - when:
        argument: {not: {contains: '('}}
        source: {regex: '\A[^();]*\b(?:unescape|decodeURI(?:Component)?)\s*\([\w$.\[\] ]+\)'}
        part.size: {gt: 16384}
        input.profile: archive
      unless: {fact: script_data, match: {steps: {contains: percent}}}
      severity: low
  tests:
    hit:
      - {type: text/html, body: '<script>eval(atob("dmFyIGEgPSAx"))</script>', severity: medium}
      - {type: text/html, body: '<script>eval /* a */ (unescape(text))</script>'}
      - {type: text/html, body: '<script>new Function("a", window.atob(text))()</script>'}
      - {type: text/html, body: '<script>setTimeout(String.fromCharCode(102, 40, 41), 1)</script>'}
      - {type: text/html, body: '<script>var a = atob("dmFyIGEgPSAx"); (0, eval)(a)</script>'}
      - {type: text/html, body: '<script>window["eval"](self["atob"]("dmFyIGEgPSAx"))</script>'}
      - {type: text/html, body: '<script language=vbs>Execute Chr(97) & Chr(61) & Chr(49)</script>'}
    miss:
      - {type: text/html, body: '<script>var data = eval("(" + decodeURIComponent(text) + ")")</script>'}
      - {type: text/html, body: '<script>function a(e){e=unescape(e);return e}function b(e){eval(e)}</script>'}
      - {type: text/html, body: '<script>math.eval(decodeURIComponent(a)); db.execute(atob(b))</script>'}
      - {type: text/html, body: '<script>setTimeout(function () { show(atob(text)) }, 1)</script>'}
      - {type: text/html, body: '<script>var a = "eval(atob(b))", c = /eval(atob(b))/ // eval(atob(b))</script>'}
      - {type: text/html, body: '<p>Never write <code>eval(atob("dmFyIGEgPSAx"))</code>.'}
      - type: text/html
        body: &packed |
          <script>eval(function(p,a,c,k,e,d){e=function(c){return String.fromCharCode(c+29)};
          return p}('0 1=2',3,3,'var|a|b'.split('|'),0,{}))</script>
      - type: text/html
        body: |
          <script>eval(unescape("document.getElementById('m').innerHTML = '%3Ca href=%22mailto:a@example.com%22%3EWrite%3C/a%3E'"))</script>
        at_most: low

- id: obfusc.char-codes
  severity: low
  summary: A long run of character codes or escapes spells plain ASCII.
  message: '{needless_codes} letters and digits are written as codes.'
  description: The text is decoded and scanned as a part of its own.
  advice: Look at the decoded part.
  benign: Unicode tables; escaped text in other scripts.
  fact: script_data
  match: {printable: true, needless_codes: {ge: 16}}
  tests:
    hit:
      - type: text/html
        body: '<script>show(String.fromCharCode(65,110,32,105,110,101,114,116,32,101,120,97,109,112,108,101,32,116,101,120,116))</script>'
        severity: low
      - type: text/html
        body: '<script>show("\x41\x6e\x20\x69\x6e\x65\x72\x74\x20\x65\x78\x61\x6d\x70\x6c\x65\x20\x74\x65\x78\x74")</script>'
    miss:
      - {type: text/html, body: '<script>show("\u65e5\u672c\u8a9e\u306e\u6587\u7ae0\u3067\u3059\u3002\u3053\u3093\u306b\u3061\u306f\u4e16\u754c")</script>'}
      - type: text/html
        body: |
          <script>var letters = [65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 116, 117, 118, 119, 120, 121, 122];</script>
      - {type: text/html, body: '<script>show("\u003cp\u003eOne \u0026amp; two, and three\u003c/p\u003e")</script>'}

- id: obfusc.split-keyword
  severity: medium
  summary: A sensitive name appears only once literals are joined, reversed or unescaped.
  message: The name {word} is hidden by {steps}.
  description: >
    The names are on the list `script-sensitive-words`. `ActiveXObject` alone is low, because some
    libraries split it to get past proxies that block the word; what it creates is judged all the same.
    So are the browser's decoders in the table of an obfuscator, which escapes every name alike.
  advice: Read the script.
  benign: The split script or meta refresh tag that old loaders write.
  fact: script_keyword
  adjust:
    - {when: {word: ActiveXObject}, unless: {finding: active.script-host-api}, severity: low}
    - when: {word: [fromCharCode, atob, unescape], steps: escapes}
      requires: {finding: obfusc.packer}
      severity: low
  tests:
    hit:
      - {type: text/html, body: '<script>window["ev" + "al"](text)</script>', severity: medium}
      - {type: text/html, body: '<script>var a = "llehsrewop".split("").reverse().join("")</script>'}
      - {type: text/html, body: '<script>var a = ["WScr", "ipt.Shell"].join("")</script>'}
      - {type: text/html, body: '<script>\u0065val(text)</script>'}
      - {type: text/html, body: '<script>var names = ["log", "\x61\x74ob"]</script>'}
      - {type: text/html, body: '<script>var a = "po#wer#shell".replace(/#/g, "")</script>'}
      - {type: text/html, body: "<script language=vbs>a = \"cmd\" & _\n \".exe\"</script>"}
    miss:
      - {type: text/html, body: '<script>document.write("<scr" + "ipt src=a.js></scr" + "ipt>")</script>'}
      - {type: text/html, body: '<script>document.write("<me" + "ta http-equiv=ref" + "resh content=60>")</script>'}
      - {type: text/html, body: '<script>warn("Do not call " + "eval here, or in medi" + "eval code")</script>'}
      - type: text/html
        body: '<script>new window["Active" + "XObject"]("Microsoft.XMLHTTP")</script>'
        at_most: low
      - type: text/html
        body: |
          <script>var _0x1a2b = ["\x6c\x65\x6e\x67\x74\x68", "\x61\x74\x6f\x62"];
          var size = token[_0x1a2b[0]], modern = _0x1a2b[1] in window;</script>
        at_most: low

- id: obfusc.packer
  severity: low
  summary: A script has the outline of a known packer or obfuscator.
  description: >
    Medium for script that is made almost wholly of punctuation or of invisible characters. The output of
    Dean Edwards' packer is unpacked and scanned as a part of its own.
  advice: Consider whether the sender has a reason to hide the code.
  benign: Packed plug-ins; anti-bot scripts.
  triggers:
    - fact: script_api
      match: {effect: run, source: {regex: '\Afunction\s*\((?:p,\s*a,\s*c,\s*k,\s*e,\s*[dr]|h,u,n,t,e,r)\)'}}
      message: The script is packed.
    - fact: script
      match: {size: {ge: 100}, head: {contains: _0x, regex: '_0x[0-9a-f]{4,6}\b(?s:.*?_0x[0-9a-f]{4,6}\b){2}'}}
      message: The script has the generated names of an obfuscator.
    - fact: script
      match:
        symbol_percent: {ge: 95}
        code_size: {ge: 100}
        text: {regex: '!\[\]|~\[\]|\+\[\]'}
      severity: medium
      message: The script is made almost wholly of punctuation.
    - fact: script
      match: {invisible_percent: {ge: 50}, size: {ge: 100}}
      severity: medium
      message: The script is made largely of invisible characters.
  tests:
    hit:
      - {type: text/html, body: *packed, severity: low}
      - type: text/html
        body: |
          <script>var _0x1a2b = ["log", "An inert example"];
          (function (_0x3c4d5e) { console[_0x3c4d5e[0]](_0x3c4d5e[1]); })(_0x1a2b);</script>
        severity: low
      - type: text/html
        body: '<script>(![]+[])[+!+[]]+(![]+[])[+!+[]]+(![]+[])[+!+[]]+(![]+[])[+!+[]]+(![]+[])[+!+[]]+(![]+[])[+!+[]]+(![]+[])[+!+[]]+(![]+[])[+!+[]]</script>'
        severity: medium
      - type: text/html
        body: "<script>a.\u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0\
          \u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0\
          \u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0\u3164\uffa0</script>"
        severity: medium
    miss:
      - {type: text/html, body: '<script>!function(e,t){e.a=function(n){return t[n]||0x1a2b}}(this,{})</script>'}
      - type: text/html
        body: '<script>var rows = [[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[],[]];</script>'
