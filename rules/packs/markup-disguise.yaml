# Markup that claims a zone or hides a keyword.

- id: spoof.saved-from-mark
  severity: low
  summary: The page has a mark that tells Internet Explorer which zone to open it in.
  description: >
    It is medium when a page with script claims the local machine or an intranet host, whose zone has
    fewer limits, or when the mark's length overruns its URL, so that IE ignores what looks like a mark.
  advice: Take the address as a claim, not as proof of origin.
  benign: Marks that browsers write; `about:internet`; a length shorter than the URL.
  triggers:
    - fact: saved_from
      match: {overrun: false}
      message: The page claims to have been saved from {target}.
      adjust:
        - when: {private_host: true}
          requires: [{fact: script}]
          severity: medium
    - fact: saved_from
      match: {overrun: true}
      severity: medium
      message: The mark gives a length of {length}, which overruns {target}.
  tests:
    hit:
      - {type: text/html, body: '<!-- saved from url=(0020)https://example.com/ --><p>', severity: low}
      - {type: text/html, body: '<!-- saved from url=(0016)http://localhost --><script>f()</script>', severity: medium}
      - {type: text/html, body: '<!-- saved from url=(0099)https://example.com/ --><p>', severity: medium}
    miss:
      - {type: text/html, body: '<!-- saved from url=(0014)about:internet --><script>f()</script>', at_most: low}
      - {type: text/html, body: '<!-- saved from url=(0010)http://www.example.com/ --><script>f()</script>', at_most: low}
      - {type: text/html, body: '<!-- saved from url=(0016)http://localhost --><p>', at_most: low}
      - {type: text/html, body: '<p>saved from url=(0099)http://localhost'}

- id: obfusc.escaped-markup
  severity: medium
  summary: A dangerous scheme or CSS keyword is spelt so as to pass filters.
  description: >
    Its letters are written as references or escapes, or are parted by comments or control characters.
    Some servers escape every colon, so a reference for the colon alone does not count.
  advice: Treat the file as hostile, and look at the other findings at the same place.
  benign: Mail addresses hidden with references; CSS hacks for old IE.
  triggers:
    - fact: url
      match:
        escaped_scheme: true
        scheme: {regex: '^(?:javascript|vbscript|livescript|data|mhtml|ms-[a-z-]+|search(?:-ms)?|its|mk|hcp|shell)$'}
        not: {raw: {regex: '(?i)^\s*[a-z-]+(?::|&#0*58;|&#x0*3a;|&colon;|\\:)'}}
      message: The scheme {scheme} is spelt with escapes or control characters.
    - fact: css_feature
      match: {escaped: true}
      message: The CSS keyword for {kind} is spelt with escapes or comments.
  tests:
    hit:
      - {type: text/html, body: '<a href="&#106;avascript:f()">a</a>', severity: medium}
      - {type: text/html, body: '<a href="java&Tab;script:f()">a</a>'}
      - {type: text/html, body: "<a href=\"java\nscript:f()\">a</a>"}
      - {type: text/html, body: '<a href="ms-&#x6d;sdt:a">a</a>'}
      - {type: text/css, body: 'p { width: \65xpression(f()) }'}
      - {type: text/css, body: 'p { beh/**/avior: url(a.htc) }'}
      - {type: text/html, body: '<p style="width:&#101;xpression(f())">'}
    miss:
      - {type: text/html, body: '<a href="&#109;&#97;ilto:&#97;@example.com">a</a>'}
      - {type: text/html, body: '<a href="javascript&#58;;">a</a>'}
      - {type: text/html, body: '<a href="javascript:f(&quot;a&quot;)">a</a>'}
      - {type: text/css, body: 'p { w\idth: 1px\9; height/**/: 1px; /* a */behavior/**/: url(pie.htc) }'}
      - {type: text/html, body: '<style>v\:* {behavior:url(#default#VML);}</style>'}
