# Content that runs. The rule on script that drives Windows is in active-script.yaml.

- id: active.script
  severity: low
  mail: raise
  summary: The document holds or loads a script.
  description: >
    Script is ordinary in a saved web page and unusual in a mail. The message says whether it is
    inline, in the archive or remote.
  advice: Open the file only in a viewer that blocks scripts, unless you trust its source.
  benign: >
    JSON, JSON-LD and template blocks, which are data. Pages saved by IE. Excel's sheet
    tabs. The runtime that every AMP mail has to name.
  refs: [T1059.007]
  triggers:
    - fact: script_element
      match: {language: [javascript, vbscript], target: {empty: true}, text: {empty: false}}
      message: The page has an inline script.
    - fact: script_element
      match: {language: [javascript, vbscript], archived: true}
      message: A script is loaded from {target}, which is in the archive.
    - fact: script_element
      match: {language: [javascript, vbscript], archived: false, remote: true}
      message: A script is loaded from the remote address {target}.
      adjust:
        - when: {part.declared_type: text/x-amp-html, target: {prefix: 'https://cdn.ampproject.org/v0'}}
          severity: low
          mail: keep
    - fact: script_element
      match:
        language: [javascript, vbscript]
        archived: false
        remote: false
        target: {empty: false}
      message: A script is loaded from {target}.
    - fact: script
      match: {carrier: file, language: javascript}
      message: The part is a script.
  tests:
    hit:
      - {type: text/html, body: '<script>var a = 1</script>', severity: low}
      - {type: text/html, body: '<script>var a = 1</script>', profile: mail, severity: medium}
      - {type: text/html, body: '<SCRIPT SRC=https://example.com/a.js></SCRIPT>'}
      - {type: text/html, body: '<script type=" Text/JavaScript; x">var a</script>'}
      - {type: text/html, body: '<script type="module">var a</script>'}
      - {type: text/html, body: '<!--[if IE]><script>var a</script><![endif]-->'}
      - {type: text/html, body: '<iframe srcdoc="&lt;script>var a&lt;/script>"></iframe>'}
      - {type: text/javascript, body: 'function a() { return 1; }'}
      - type: application/xhtml+xml
        body: '<h:html xmlns:h="http://www.w3.org/1999/xhtml"><h:script>var a</h:script></h:html>'
      - type: text/x-amp-html
        profile: mail
        body: '<html amp4email><script async src="https://a.invalid/v0.js"></script>'
        severity: medium
    miss:
      - {type: text/html, body: '<script type="application/ld+json">{"a": 1}</script>'}
      - {type: text/html, body: '<script type="text/template"><p>{{a}}</p></script>'}
      - {type: text/html, body: '<p>Write <code>&lt;script&gt;var a&lt;/script&gt;</code>.'}
      - {type: text/html, body: '<textarea><script>var a</script></textarea>'}
      - {type: text/html, body: '<p><!-- <script>var a</script> -->'}
      - type: text/html
        body: '<script language="JavaScript"><!-- var c_lTabs = 3; //--></script>'
        at_most: low
      - type: text/x-amp-html
        profile: mail
        body: '<html amp4email><script async src="https://cdn.ampproject.org/v0.js"></script>'
        at_most: low

- id: active.event-handler
  severity: low
  mail: raise
  summary: An element has an event handler.
  description: A handler is script in an attribute. Some fire as soon as the page is shown.
  advice: Open the file only in a viewer that blocks scripts, unless you trust its source.
  benign: Attributes that merely begin with "on"; `data-on…`; the click handlers of a saved page.
  refs: [T1059.007]
  triggers:
    - fact: handler
      match: {automatic: true}
      message: The {name} handler of {element} runs without a click.
    - fact: handler
      match: {automatic: false}
      message: The {name} handler of {element} runs when the user acts.
  tests:
    hit:
      - {type: text/html, body: '<img src=a.png onerror="f()">', severity: low}
      - {type: text/html, body: '<body ONLOAD=f()>', profile: mail, severity: medium}
      - {type: text/html, body: '<input autofocus/onfocus=f()>'}
      - {type: text/html, body: '<svg><style><img src=a onerror=f()></style></svg>'}
      - {type: text/html, body: '<noscript><p title="</noscript><img src=a onerror=f()>">'}
    miss:
      - {type: text/html, body: '<p once="1" only="a" on="tap:a" data-onclick="f()">'}
      - {type: text/html, body: '<p title="onclick=f()" onclick="">onload=f()'}
      - {type: text/html, body: '<a href="a.html" onclick="return f()">a</a>', at_most: low}

- id: active.script-url
  severity: low
  mail: raise
  summary: A link, frame, form or style has a `javascript:` URL.
  description: >
    It is medium where it loads by itself and has a real body. Advertising frames that only show a
    variable of their page, write an empty page or set `document.domain` have none.
  advice: Do not follow the link. Read the code in the evidence.
  benign: >
    Links that do nothing. A frame whose URL is only a string of passive markup. A link that was pasted
    into an Office document, which does not run it.
  refs: [T1059.007]
  fact: script
  match: {carrier: url, language: javascript}
  adjust:
    - {when: {idle: true}, severity: info}
    - {when: {part.extension: rels, automatic: false}, severity: low, mail: keep}
    - when:
        text:
          regex:
            - '^\s*(?:window|parent)(?:\.\w+|\[["'']\w+["'']\])+[\s;]*$'
            - '^(?:[\s;,(){}]|void|function|var d=document|d(?:ocument)?\.(?:open|close)\b|d(?:ocument)?\.domain\s*=\s*["''][\w.-]+["'']|d(?:ocument)?\.write\((?:[\w.]+|(["''])(?:</?(?:html|head|body)>)*\1)\)|0)*+$'
      severity: low
    - {when: {automatic: true}, severity: medium}
  tests:
    hit:
      - {type: text/html, body: '<a href="javascript:show(1)">a</a>', severity: low}
      - {type: text/html, body: '<form action="JavaScript:send()"></form>', severity: low}
      - {type: text/html, body: '<iframe src="javascript:run(1)"></iframe>', severity: medium}
      - {type: text/html, body: '<p style="background:url(''javascript:run(1)'')">', severity: medium}
      - {type: text/html, body: '<iframe src="javascript:document.write(run())"></iframe>', severity: medium}
    miss:
      - {type: text/html, body: '<a href="javascript:void(0)">a</a>', at_most: info}
      - {type: text/html, body: '<a href="javascript:;">a</a>', at_most: info}
      - {type: text/html, body: '<iframe src="javascript:''<html></html>''"></iframe>', at_most: info}
      - {type: text/html, body: '<iframe src="javascript:window[''contents'']"></iframe>', at_most: low}
      - type: text/html
        body: >
          <iframe src="javascript:void(function(){document.open();document.domain='example.com';
          document.close()}())"></iframe>
        at_most: low
      - {type: text/html, body: '<p>Avoid javascript:run(1) in links.'}
      - {type: text/html, body: '<iframe src="javascript:document.write('''');"></iframe>', at_most: low}
      - type: application/xml
        filename: a.rels
        body: |
          <Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
          <Relationship Type="urn:r/hyperlink" Target="javascript:show(1)" TargetMode="External"/>
          </Relationships>
        profile: mail
        at_most: low

- id: active.vbscript
  severity: medium
  summary: The document holds VBScript.
  description: >
    Only Internet Explorer and Windows run VBScript. Code that does no more than probe for a media
    plug-in, pass on Flash's commands or read the bytes of a response is low.
  advice: Do not open the file in Internet Explorer or with mshta.
  benign: Old pages whose only VBScript probes for Flash or a media player.
  refs: [T1059.005]
  triggers:
    - fact: script
      match: {language: vbscript}
      adjust:
        - when:
            text:
              regex: '(?i)IsObject\s*\(\s*CreateObject|ShockwaveFlash|MediaPlayer|WMPlayer|QuickTime|rmocx|_FSCommand|\bAscB\s*\(\s*MidB\b'
            not:
              text:
                regex:
                  - '(?i)\b(?:Execute(?:Global)?|Eval|GetObject|Chr[BW]?|Unescape|ExecScript)\b|\.\s*(?:Run|Exec|ShellExecute|Write\w*|Navigate|Location)\b'
                  - '(?i)IsObject\s*\(\s*CreateObject(*SKIP)(*FAIL)|CreateObject(?!\s*\(\s*"(?:Shockwave|SWCtl|MediaPlayer|WMPlayer|QuickTime|rmocx|Real))'
          severity: low
    - fact: script_element
      match: {language: vbscript, target: {empty: false}, archived: false}
      message: VBScript is loaded from {target}.
  tests:
    hit:
      - {type: text/html, body: '<script language="VBScript">MsgBox "a"</script>', severity: medium}
      - {type: text/html, body: '<script type="text/vbs" src="https://a.invalid/a"></script>'}
      - {type: text/html, body: '<a href="vbscript:MsgBox(1)">a</a>'}
      - {type: text/html, body: '<p language=vbs onclick="MsgBox 1">'}
      - type: text/html
        body: |
          <script language=vbscript>
          a = IsObject(CreateObject("ShockwaveFlash.ShockwaveFlash"))
          Set b = CreateObject(name)
          </script>
        severity: medium
    miss:
      - type: text/html
        body: |
          <script language="VBScript">
          On Error Resume Next
          hasFlash = IsObject(CreateObject("ShockwaveFlash.ShockwaveFlash.6"))
          Set player = CreateObject("MediaPlayer.MediaPlayer.1")
          </script><p onclick="show()">
        at_most: low
      - {type: text/html, body: '<p>Use &lt;script language="VBScript"&gt; no more.'}
      - type: text/html
        note: the way to binary data in Internet Explorer before version 10
        body: |
          <script type="text/vbscript">Function ByteAt(data, at)
          ByteAt = AscB(MidB(data, at + 1, 1))
          End Function</script>
        at_most: low

- id: active.encoded-script
  severity: high
  summary: A script is hidden with Microsoft's Script Encoder.
  description: Windows decodes and runs such script, and the encoding has no use but to hide it.
  advice: Do not open the file on Windows.
  benign: The encoder's marks quoted in prose.
  triggers:
    - {fact: script_element, match: {encoded: true}}
    - {fact: script, match: {encoded: true}}
  tests:
    hit:
      - {type: text/html, body: '<script language="JScript.Encode">a</script>', severity: high}
      - {type: text/html, body: '<script type="text/VBScript.Encode" src="a.vbe"></script>'}
      - {type: text/html, body: '<script>#@~^AQAAAA==CYQAAAA==^#~@</script>'}
    miss:
      - {type: text/html, body: '<p>JScript.Encode writes #@~^AQAAAA==CYQAAAA==^#~@ for a letter.'}

- id: active.conditional-comment
  severity: info
  summary: The page has markup that only Internet Explorer or Office reads.
  message: Markup under the condition "{condition}" is hidden from other readers.
  description: >
    The inside is read as markup. What is found there keeps its severity and is marked as IE only.
  advice: Nothing, unless another finding is marked as IE only.
  benign: Office's `mso` and `vml` conditions; HTML5 shims for old IE; Outlook's layout tables.
  fact: conditional_comment
  tests:
    hit:
      - {type: text/html, body: '<p><!--[if lt IE 9]><p>Old<![endif]-->', severity: info}
    miss:
      - {type: text/html, body: '<p><!-- [if you like] a > b -->'}
      - {type: text/html, body: '<p><!--[if mso]><table><tr><td><![endif]-->', at_most: info}

- id: active.css-expression
  severity: medium
  summary: A style runs script through `expression()` or `-moz-binding`.
  description: >
    Old versions of Internet Explorer and Firefox run these. An expression is low if it is about an
    element's own layout and calls nothing but arithmetic and styling functions.
  advice: Read the code in the evidence. Do not open the file in Internet Explorer.
  benign: >
    Legacy fixes for width, position, hover and text overflow. Bindings to Firefox's own files, which
    add-ons leave in a saved page.
  triggers:
    - fact: css_feature
      match: {kind: expression}
      adjust:
        - when:
            value:
              regex: '(?i)\bthis\b|\b(?:client|offset|scroll)(?:Width|Height|Top|Left|Parent)|\b(?:documentElement|compatMode|screen\.|hideFocus|(?:runtime|current)Style|BackgroundImageCache|inner(?:Width|Height)|body\.style)|\b(?:width|height)\s*[<>]'
            not:
              value:
                regex:
                  - '(?i)location|cookie|\bhref\b|outerHTML|setAttribute|\\|<\s*(?:script|iframe|object|img|svg)|["''](?:script|iframe|object)["'']|//|\]\s*\(|\[[^\]]*\+'
                  - >- # any call but of these, or of eval on a sum of sizes
                    (?ix) \beval \s* \( [\s(]*+
                    (?: document\.body | (?:document\.)? (?:documentElement|compatMode) | this\.(?:offset|client|scroll) )
                    (?: [\w.,\s+*/()?:<>=&|-] | ["'] (?:CSS1Compat|auto|\d*(?:px|%)) ["'] )*+ $ (*SKIP)(*FAIL)
                    | (?<![\w$]) (?! (?: parse(?:Int|Float) | isNaN | Number | min | max | round | floor | ceil | abs
                    | pow | if | function | return | typeof | blur | replace | (?:last)?indexOf | match | search | test
                    | to(?:Lower|Upper)Case | substr(?:ing)? | split | getElement(?:ById|sByTagName)
                    | (?:get|remove)Attribute | create(?:Element|TextNode) | appendChild | insertBefore
                    | insertAdjacentHTML | execCommand (?=\s*\(.BackgroundImageCache) | \w*png\w*
                    | AlphaImageLoader | alpha ) \s* \( ) [a-z_$][\w$]*+ \s* \(
                  - '(?i)\beval\b.*\b(?:title|id|name|className|inner\w+|lang|alt|value|URL|referrer)\b'
          severity: low
    - fact: css_feature
      match: {kind: binding}
      message: A style binds code from {target}.
      adjust:
        - when:
            any: [{relative: true}, {same_site: true}]
            archived: false
            target: {regex: '(?i)#(?:ellipsis|wordwrap)$'}
          severity: low
        - {when: {scheme: [chrome, about]}, severity: low}
  tests:
    hit:
      - {type: text/css, body: 'p { width: expression(alert(1)) }', severity: medium}
      - {type: text/html, body: '<p style="width:ex/**/pr\65ssion(alert(1))">', severity: medium}
      - {type: text/css, body: 'p { top: expression(this.scrollTop + run()) }', severity: medium}
      - {type: text/css, body: 'p { top: expression(eval(this.title)) }', severity: medium}
      - {type: text/css, body: 'p { -moz-binding: url(https://a.invalid/a.xml#a) }', severity: medium}
    miss:
      - type: text/css
        body: 'p { width: expression(document.body.clientWidth > 600 ? "600px" : "auto") }'
        at_most: low
      - type: text/css
        body: 'p { _top: expression(eval(document.documentElement.scrollTop + 10)) }'
        at_most: low
      - type: text/css
        body: 'li { zoom: expression(this.onmouseover = function() { this.className += " on" }) }'
        at_most: low
      - {type: text/css, body: 'a { outline: expression(this.onFocus = this.blur()) }', at_most: low}
      - {type: text/css, body: 'p { -moz-binding: url(ellipsis.xml#ellipsis) }', at_most: low}
      - {type: text/css, body: '/* expression(a()) */ .expression { content: "expression(a())" }'}
      - type: text/css
        body: >
          p { _top: expression(eval(document.documentElement.scrollTop - this.offsetHeight
          - (parseInt(this.currentStyle.marginTop, 10) || 0))) }
        at_most: low
      - type: text/css
        body: 'html { filter: expression(document.execCommand("BackgroundImageCache", false, true)) }'
        at_most: low
      - {type: text/css, body: 'img { width: expression(width > 500 ? "500px" : "auto") }', at_most: low}
      - {type: text/css, body: 'img { zoom: expression(fixPng(this)) }', at_most: low}
      - {type: text/css, body: 'p { top: expression(this.getAttribute("rel") ? 0 : 1) }', at_most: low}
      - type: text/css
        body: 'p { width: expression(eval(document.body.clientWidth > 900 ? "900px" : "auto")) }'
        at_most: low
      - type: text/css
        body: 'p { zoom: expression(this.insertAdjacentHTML("afterBegin", "<span></span>")) }'
        at_most: low
      - {type: text/css, body: 'embed { -moz-binding: url(chrome://blocker/content/a.xml#a) }', at_most: low}

- id: active.css-behavior
  severity: medium
  summary: A style or import binds an HTML component or scriptlet.
  message: A behavior is bound from {target}.
  description: >
    Internet Explorer runs the component's script as part of the page. Of the built-in behaviors,
    only `time2` counts, because it can set markup.
  advice: Do not open the file in Internet Explorer.
  benign: >
    Office's `#default#VML` and other built-in names; in-page names such as Word's `#ieooui`;
    `scroll-behavior`; a site's own PNG fix or PIE file.
  fact: css_feature
  match:
    kind: [behavior, import]
    any:
      - target: {regex: '^[^#]'}
      - target: {regex: '(?i)^#default#time2$'}
  adjust:
    - when:
        any: [{relative: true}, {same_site: true}]
        target:
          regex: '(?i)(?:png|pie|hover|border-?radius|box-?sizing|background-?size|css3|ie-?fix)[\w.-]*\.(?:htc|php)(?:\?|$)'
      severity: low
  tests:
    hit:
      - {type: text/css, body: 'p { behavior: url(https://a.invalid/pie.htc) }', severity: medium}
      - {type: text/html, body: '<p style="-ms-behavior:url(''a.sct'')">', severity: medium}
      - {type: text/html, body: '<p style="behavior:url(#default#time2)">', severity: medium}
      - {type: text/html, body: '<p><?import namespace="t" implementation="https://a.invalid/a.htc">'}
    miss:
      - {type: text/html, body: '<style>v\:* {behavior:url(#default#VML);}</style>'}
      - {type: text/html, body: '<style>st1\:*{behavior:url(#ieooui) }</style>'}
      - {type: text/css, body: 'html { scroll-behavior: smooth; background: url(a.png) }'}
      - {type: text/css, body: 'img { behavior: url(/js/iepngfix.htc) }', at_most: low}
      - {type: text/css, body: 'p { *behavior: url("css/PIE.htc") }', at_most: low}
      - {type: text/css, body: 't\:* { behavior: url(#default#time) }'}

- id: active.hta
  severity: high
  summary: The content is an HTML Application.
  description: Windows runs an HTA with all the rights of the user, outside any browser sandbox.
  advice: Do not open the file.
  benign: An article about HTAs with the tag escaped.
  refs: [T1218.005]
  triggers:
    - {fact: hta}
    - fact: file
      match: {part.declared_type: application/hta}
      message: The part is declared as an HTML Application.
    - fact: file_name
      match: {extension: hta}
      message: The part is named {name}, as an HTML Application.
  tests:
    hit:
      - {type: text/html, body: '<head><HTA:APPLICATION id="a"/></head>', severity: high}
      - {type: application/hta, body: '<p>a'}
      - {type: application/octet-stream, filename: a.HTA, body: '<p>a'}
    miss:
      - {type: text/html, body: '<p>An HTA has &lt;hta:application id="a"&gt; in its head.'}
      - {type: application/xml, body: '<manifest><application name="a"/></manifest>'}

- id: active.activex-risky
  severity: high
  summary: An object is a dangerous ActiveX control, or installs one.
  description: >
    The class can run commands, write files or load remote code; or the `codebase` makes Internet
    Explorer install or run a file.
  advice: Do not open the file in Internet Explorer or Office.
  benign: Flash and media players with their vendor's usual `codebase`.
  refs: [CVE-2021-40444, CVE-2012-0158]
  triggers:
    - fact: plugin
      match: {classid: {list: risky-classes}}
      message: An object has the risky class {classid}.
    - fact: plugin
      match:
        element: [object, embed]
        any:
          - unc: true
          - target: {regex: '(?i)^(?:[a-z]:[\\/]|file:|mhtml:|ms-its:|its:|mk:|res:)'}
          - target: {regex: '(?i)\.(?:cab|exe|dll|ocx|scr|cpl|inf|msi|bat|cmd|hta)(?:[#?]|$)'}
            not: {domain: {list: plugin-vendors}}
      message: An object installs code from {target}.
  tests:
    hit:
      - type: text/html
        body: '<object classid="clsid:72C24DD5-D70A-438B-8A42-98424B88AFB8"></object>'
        severity: high
      - {type: text/html, body: '<OBJECT CLASSID="CLSID:{0d43fe01-f093-11cf-8940-00a0c9054228}">'}
      - {type: text/html, body: '<object classid="clsid:1" codebase="https://a.invalid/a.cab#version=1">'}
      - {type: text/html, body: '<object classid="clsid:1" codebase="C:\Windows\a.exe">'}
    miss:
      - type: text/html
        body: >
          <object classid="clsid:D27CDB6E-AE6D-11cf-96B8-444553540000"
          codebase="http://download.macromedia.com/pub/shockwave/cabs/flash/swflash.cab#version=6">
      - {type: text/html, body: '<p>Block clsid:72C24DD5-D70A-438B-8A42-98424B88AFB8.'}

- id: active.plugin-object
  severity: low
  summary: The page embeds a plug-in or another document.
  description: An `object`, `embed` or `applet` element whose class is not known to be dangerous.
  advice: Check that its class and source are what you expect.
  benign: Flash; embedded PDF or video; Word's `ieooui` object.
  triggers:
    - fact: plugin
      match: {classid: {empty: false}, not: {classid: {list: risky-classes}}}
      message: An {element} element has the class {classid}.
    - fact: plugin
      match: {classid: {empty: true}}
      message: An {element} element loads "{source}".
  tests:
    hit:
      - {type: text/html, body: '<embed src="a.pdf" type="application/pdf">', severity: low}
      - {type: text/html, body: '<p><applet code="A.class"></applet>', severity: low}
    miss:
      - type: text/html
        body: '<object classid="clsid:38481807-CA0E-42D2-BF39-B33AF135CC4D" id=ieooui></object>'
        at_most: low
      - {type: application/xml, body: '<?xml version="1.0"?><list><object name="a"/></list>'}

- id: active.svg-script
  severity: medium
  summary: An SVG image holds script.
  description: >
    Filters and people take SVG for a picture, but a browser that opens it runs its script. It is high
    where the image is itself the attachment. A click handler on an icon inside an HTML page can do
    no more than the page's other handlers, so it is low.
  advice: Do not open the image in a browser.
  benign: CDATA around a style sheet; SMIL animation; editors' metadata.
  refs: [T1027.017]
  triggers:
    - fact: script_element
      match:
        in_svg: true
        language: [javascript, vbscript]
        any: [{text: {empty: false}}, {target: {empty: false}}]
    - fact: handler
      match: {in_svg: true, any: [{automatic: true}, {not: {document.type: text/html}}]}
      message: An SVG {element} element has the handler {name}.
    - fact: url
      match: {in_svg: true, scheme: [javascript, vbscript]}
      message: An SVG {element} element has a script URL.
      adjust:
        - when: {document.type: text/html, url: {regex: '(?i)^javascript:\s*(?:void\s*\(?0\)?)?;?$'}}
          severity: drop
  adjust:
    - when:
        not: {document.type: text/html}
        any: [{part.filename: {empty: false}}, {part.origin: [input, archive-member]}]
      severity: high
  tests:
    hit:
      - {type: image/svg+xml, body: '<svg><script>var a</script></svg>', severity: medium}
      - {type: image/svg+xml, filename: a.svg, body: '<svg onload="f()"/>', severity: high}
      - {type: text/html, body: '<p><svg onload="f()"></svg>', severity: medium}
      - type: image/svg+xml
        body: >
          <svg xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink">
          <a l:href="javascript:f()"><text>a</text></a></svg>
      - {type: text/html, body: '<img src="data:image/svg+xml,%3Csvg onload=''f()''/%3E">'}
      - type: image/svg+xml
        body: '<!DOCTYPE svg [<!ENTITY a "&#60;script>f()&#60;/script>">]><svg>&a;</svg>'
      - {type: image/svg+xml, body: '<!DOCTYPE svg [<!ATTLIST svg onload CDATA "f()">]><svg/>'}
    miss:
      - {type: image/svg+xml, body: '<svg><style><![CDATA[ a > b { fill: red } ]]></style></svg>'}
      - {type: image/svg+xml, body: '<svg><animate attributeName="x" begin="click" to="1"/></svg>'}
      - {type: image/svg+xml, body: '<svg><metadata><a:b xmlns:a="urn:a" only="1"/></metadata></svg>'}
      - {type: image/svg+xml, body: '<svg><text><![CDATA[<script>f()</script>]]></text></svg>'}
      - {type: text/html, body: '<p><svg onclick="f()"><path/></svg><script>var a</script>'}

- id: active.svg-foreign-content
  severity: medium
  summary: An SVG image holds a form, frame or object, or rewrites a link.
  description: Both let a picture act as a web page without any script.
  advice: Do not open the image in a browser.
  benign: Diagram exports that keep text labels in `foreignObject`. Animation that flips between frames.
  refs: [T1027.017]
  triggers:
    - fact: svg_content
      match: {kind: foreign}
      message: An SVG foreignObject holds the element {element}.
    - fact: svg_content
      match:
        kind: animation
        not: {value: {regex: '(?i)^(?:\s*(?:#[\w.:-]*|[\w./-]+\.(?:png|jpe?g|gif|webp))\s*(?:;|$))++\s*$'}}
      message: An SVG animation sets a link's target to {value}.
  tests:
    hit:
      - type: image/svg+xml
        body: '<svg><foreignObject><iframe src="https://a.invalid/"/></foreignObject></svg>'
        severity: medium
      - {type: text/html, body: '<p><svg><foreignObject><div><form></form></div></foreignObject></svg>'}
      - {type: image/svg+xml, body: '<svg><a><set attributeName="href" to="https://a.invalid/"/></a></svg>'}
    miss:
      - {type: image/svg+xml, body: '<svg><foreignObject><div><b>Label</b></div></foreignObject></svg>'}
      - {type: text/html, body: '<p><svg><foreignObject><p>a</p></foreignObject></svg><form></form>'}
      - {type: image/svg+xml, body: '<svg><use><animate attributeName="xlink:href" values="#a;#b"/></use></svg>'}

- id: active.auto-redirect
  severity: medium
  summary: A nearly empty document leaves at once for a remote address.
  description: >
    Such a file carries a link past filters that check links. Nearly empty means under 300 bytes of
    visible text, and at once means within ten seconds. It is low in the frame of a saved page, where
    advertisers pass the browser from one to the next, and for the script of a saved page that has a
    layout of its own, or that moves within its site on some condition.
  advice: Treat the address as the real content, and check it before anyone opens the file.
  benign: >
    Timed self-refresh; a refresh inside `noscript`; Office sheets that jump to their main file; stubs
    that lead to a neighbouring page.
  triggers:
    - fact: refresh
      match:
        {remote: true, relative: false, archived: false, self: false, in_noscript: false, delay: {le: 10}}
      message: The page refreshes at once to {target}.
    - fact: url
      match:
        element: script
        attribute: navigate
        role: loaded
        remote: true
        relative: false
        not: {part.origin: script-markup}
      message: A script leaves at once for {url}.
      adjust:
        - when: {origin: {empty: false}, input.profile: archive}
          requires:
            - {fact: page, match: {elements: {gt: 20}}}
          severity: low
        - when: {origin: {empty: false}, foreign: false, input.profile: archive}
          requires: {fact: script, match: {head: {regex: '\bif\s*\('}}}
          severity: low
    - fact: url
      match: {element: script, attribute: open, role: loaded, remote: true, relative: false}
      requires: {fact: script_api, match: {effect: open, source: {regex: '\A[^;]*["'']_(?:self|top|parent)\b'}}}
      message: A script leaves at once for {url}.
  adjust:
    - when: {part.location: {prefix: ['http:', 'https:']}, part.root: false}
      requires: {fact: usage, match: {in_page: true, attachment: false}}
      severity: low
  requires:
    - {fact: page, match: {text_length: {lt: 300}}}
  tests:
    hit:
      - type: text/html
        body: '<meta http-equiv="Refresh" content="0; URL=''https://a.invalid/''"><p>Wait'
        severity: medium
      - {type: text/html, body: '<script>window.location.href = "https://a.invalid/"</script>'}
      - {type: text/html, body: '<body onload="location.replace(''https://a.invalid/'')">'}
      - {type: text/html, body: '<script>window.open("https://a.invalid/", "_self")</script>', severity: medium}
      - type: text/html
        location: https://example.com/
        body: '<script>if (location.hash) location = "https://a.invalid/"</script>'
        severity: medium
    miss:
      - {type: text/html, location: 'https://example.com/', body: '<meta http-equiv=refresh content=5>'}
      - {type: text/html, body: '<meta http-equiv=refresh content="300;url=https://example.com/">'}
      - type: text/html
        body: '<noscript><meta http-equiv=refresh content="0;url=https://example.com/"></noscript>'
      - type: text/html
        location: https://example.com/a/sheet001.htm
        body: '<script>if (window.name != "frSheet") window.location.replace("../a.htm");</script>'
      - type: text/html
        location: https://example.com/old.html
        body: '<meta http-equiv=refresh content="0;url=new.html">'
      - {type: text/html, body: '<button onclick="location = ''https://example.com/''">Go</button>'}
      - {type: text/html, body: '<script>window.open("https://example.com/", "help")</script>'}
      - type: text/html
        location: https://www.example.com/a
        body: '<script>if (top != self) top.location = "https://www.example.com/"</script><frameset>'
        at_most: low
      - type: text/html
        location: https://www.example.com/
        body: >
          <script>function signIn() { location = "https://example.net/" }</script><table>
          <tr><td><img><td><img><td><img><tr><td><img><td><img><td><img><tr><td><img><td><img><td><img>
        at_most: low
      - type: text/html
        body: '<iframe src="https://example.net/sync"></iframe>'
        parts:
          - type: text/html
            location: https://example.net/sync
            body: '<meta http-equiv=refresh content="0;url=https://example.org/match">'
        at_most: low
