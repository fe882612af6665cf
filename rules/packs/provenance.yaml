# What an archive says about itself, and whether its parts are what its page needs.

- id: hidden.unreferenced-part
  severity: low
  summary: A part of the archive cannot be reached from its page.
  message: 'No page, style sheet or file list leads to this {part.detected_type} part.'
  description: >
    No viewer shows such a part, but a script or a macro can read it from the file. It is medium
    for an archive, a program, a script, or data that looks encrypted. Only a multipart/related
    whose root is HTML is judged, since other formats have references of their own.
  advice: Extract the part and look at it.
  benign: >
    Unused images, fonts and style sheets; frames that a script once added; attachments that a mail
    program put beside the inline images.
  fact: usage
  match:
    in_page: true
    reachable: false
    not: {input.profile: mail, any: [{attachment: true}, {part.filename: {empty: false}}]}
  adjust:
    - {when: {as_script: true, entropy_percent: 0}, severity: low}  # of a frame that is gone
    - {when: {part.declared_type: {list: script-media-types}}, severity: medium}
    - {when: {part.detected_type: {list: script-media-types}}, severity: medium}
    - {when: {entropy_percent: {ge: 90}}, severity: medium}
    - when: {part.detected_type: {not: {prefix: [font/, image/]}}}
      requires: {fact: file, match: {class: [container, executable]}}
      severity: medium
  tests:
    hit:
      - type: text/html
        body: <p>Hello
        location: https://example.com/
        parts: {type: text/css, body: 'p { color: red }', location: 'https://example.com/a.css'}
        severity: low
      - type: text/html
        body: <p>Hello
        parts: {type: text/javascript, body: 'var a = 1;', location: 'https://example.com/a.js'}
        severity: medium
      - type: text/html
        body: <p>Hello
        parts: {type: image/png, base64: H4sIAAAAAAACA8tIzcnJBwCGphA2BQAAAA==}
        severity: medium
      - type: text/html
        body: <p>Hello
        parts:
          type: application/octet-stream
          base64: >
            6f5Ctw/T6t53u7CfE4YRJMES4WW0mCjFXPVQSXZUy7o2vJnKpZ6xR4vjHFmIz3kx+VudJg3r7lfZ+gwy3XvvJ6JS
            PD+caWtTdEOjFBWpJXFgkMYiHyOEOdYKCVYEIImVF+aooNwdZr9MjyqUk09F6OW+8C1op6xAqr1G1C5vPQ5tNCFi
            AeLgWsiD/cfXMwPftZIrmk4L9NB9XuyFKRuCzBZfjF0swGc+egiuZLN/lkhNMKuB0oC2VfhL0aEvGaSOatpKdfbO
            rfFYO433cOc4h9u5bDev8gKK8wYF7VEalzr8uP9ysgDE+5tuY9XkB3wYNclhpnhzwn4eQRDDzdiRRA==
        severity: medium
    miss:
      - type: text/html
        body: <link rel=stylesheet href=a.css>
        location: https://example.com/
        parts:
          - {type: text/css, body: 'p { background: url(a.txt) }', location: 'https://example.com/a.css'}
          - {type: text/plain, body: Hello, location: 'https://example.com/a.txt'}
      - note: Browsers normalise URLs before they match them.
        type: text/html
        body: <script src="HTTPS://example.com:443/a b.js"></script>
        parts: {type: text/javascript, body: 'var a = 1;', location: 'https://example.com/a%20b.js'}
      - note: The writer resolved the URL against the wrong base.
        type: text/html
        body: <script src="js/a.js"></script>
        parts: {type: text/javascript, body: 'var a = 1;', location: 'https://example.com/a.js'}
      - note: A frame that a script added, with a script of its own.
        type: text/html
        body: <p>Hello
        parts:
          - {type: text/html, body: '<script src=a.js></script>', location: frame.html}
          - {type: text/javascript, body: 'var a = 1;', location: a.js}
        at_most: low
      - note: Chromium's way to store a style element.
        type: text/html
        body: <link rel=stylesheet href="cid:css-1@example.com">
        parts: {type: text/css, body: 'p { color: red }', location: 'cid:css-1@example.com'}
      - note: An Office file list.
        type: text/html
        body: <link rel=File-List href="a_files/filelist.xml">
        location: file:///C:/1234ABCD/a.htm
        parts:
          - type: text/xml
            body: '<xml xmlns:o="urn:schemas-microsoft-com:office:office"><o:File HRef="b.emz"/></xml>'
            location: file:///C:/1234ABCD/a_files/filelist.xml
          - type: image/x-emz
            base64: H4sIAAAAAAACA8tIzcnJBwCGphA2BQAAAA==
            location: file:///C:/1234ABCD/a_files/b.emz
      - type: text/html
        body: <p>Hello
        parts:
          - {type: image/gif, base64: R0lGODlhAQABAAAAADs=, location: 'https://example.com/a.gif'}
          - {type: text/html, body: <p>An advertisement, content_id: frame-1@example.com}
        at_most: low
      - type: text/html
        body: <p>Hello
        profile: mail
        parts: {type: application/gzip, base64: H4sIAAAAAAACA8tIzcnJBwCGphA2BQAAAA==, filename: a.gz}

- id: hidden.shadowed-part
  severity: medium
  summary: Two parts have one label and different content, and one of them is active.
  message: 'Part {earlier_part} has the same {by}, {label}, but different content.'
  description: >
    By the RFCs the first part wins, and in Chromium the last, so a scanner and a viewer can be made
    to see different things. It is low for one http URL that was fetched twice, if the same rules
    match both copies.
  advice: Extract both parts and compare them.
  benign: >
    Identical copies; repeat fetches of one URL; frames that share a URL but have their own ids;
    alternatives.
  refs: [CWE-436]
  fact: shadow
  match:
    bytes_differ: true
    alternatives: false
    not: {distinct_ids: true, part.declared_type: {same_as: earlier_declared_type}}
    any:
      - type: &active {any: [{list: script-media-types}, {list: page-media-types}]}
      - earlier_type: *active
      - part.declared_type: *active
      - earlier_declared_type: *active
  adjust:
    - when: {http: true, same_matches: true, type: {same_as: earlier_type}}
      severity: low
  tests:
    hit:
      - type: text/html
        body: <iframe src="https://example.com/a"></iframe>
        parts:
          - {type: text/html, body: <p>Hello, location: 'https://example.com/a'}
          - {type: text/html, body: '<script>go()</script>', location: 'https://example.com/a'}
        severity: medium
      - type: text/html
        body: <img src="cid:a@example.com">
        parts:
          - {type: image/gif, base64: R0lGODlhAQABAAAAADs=, content_id: a@example.com}
          - {type: text/html, body: <p>Hello, content_id: a@example.com}
        severity: medium
      - note: 'In Chromium, a cid: location displaces a Content-ID.'
        type: text/html
        body: <iframe src="cid:a@example.com"></iframe>
        parts:
          - {type: text/html, body: <p>One, content_id: a@example.com}
          - {type: text/html, body: <p>Two, location: 'cid:a@example.com'}
        severity: medium
      - note: Chromium normalises locations.
        type: text/html
        body: <img src="https://example.com/a">
        parts:
          - {type: image/gif, base64: R0lGODlhAQABAAAAADs=, location: 'https://example.com/a'}
          - {type: text/html, body: <p>Hello, location: 'https://EXAMPLE.com:443/a'}
        severity: medium
    miss:
      - type: text/html
        body: <iframe src=a></iframe>
        parts: [&same {type: text/html, body: <p>Same, location: a}, *same]
      - type: text/html
        body: <iframe src="https://example.com/a"></iframe>
        parts:
          - {type: text/html, body: '<script>show(1)</script>', location: 'https://example.com/a'}
          - {type: text/html, body: '<script>show(2)</script>', location: 'https://example.com/a'}
        at_most: low
      - type: text/html
        body: <iframe src="cid:1@example.com"></iframe><iframe src="cid:2@example.com"></iframe>
        parts:
          - {type: text/html, body: <p>One, location: 'https://example.com/a', content_id: 1@example.com}
          - {type: text/html, body: <p>Two, location: 'https://example.com/a', content_id: 2@example.com}
      - type: text/html
        body: <link rel=stylesheet href=a>
        parts: [{type: text/css, body: 'p {}', location: a}, {type: text/css, body: 'b {}', location: a}]
      - raw: "Content-Type: multipart/alternative; boundary=b\r\n\r\n\
          --b\r\nContent-ID: <a@example.com>\r\n\r\nHello\r\n\
          --b\r\nContent-ID: <a@example.com>\r\nContent-Type: text/html\r\n\r\n<p>Hello\r\n--b--\r\n"

- id: spoof.location-origin
  severity: low
  summary: The archive claims more than one origin, or a protected one.
  description: >
    A location is only a label that the writer chose, yet viewers may show it as the page's address.
    It is high beside a phishing finding of medium or more.
  advice: Treat every origin in the file as a claim, and do not sign in on a saved page.
  benign: >
    Every saved page has parts from many hosts, so only the root counts. A base element may name
    the site's own content network.
  refs: [CWE-451]
  fact: provenance
  triggers:
    - match:
        header_host: {empty: false, not: {same_as: root_host}}
        root_origin: {empty: false, contains: ':'}
      message: 'The header claims the origin {header_host}, but the page claims {root_origin}.'
      evidence: root_origin
    - match:
        base_host: {empty: false, not: {same_as: root_host}}
        root_host: {empty: false}
      message: 'The page claims the origin {root_host}, but its base element claims {base_host}.'
      evidence: base_origin
    - match: {root_host: {domain: {list: protected-domains}}}
      message: 'The page claims to come from {root_host}, a protected domain.'
      evidence: root_origin
    - match: {header_host: {domain: {list: protected-domains}}}
      message: 'The header claims that the page comes from {header_host}, a protected domain.'
      evidence: header_origin
  adjust:
    - {requires: {finding: phish., at_least: medium, scope: [part, inside]}, severity: high}
  tests:
    hit:
      - type: text/html
        body: <p>Hello
        headers: 'Snapshot-Content-Location: https://example.com/'
        location: https://other.invalid/
        severity: low
      - type: text/html
        body: <base href="https://other.invalid/"><p>Hello
        location: https://example.com/
        severity: low
      - {type: text/html, body: <p>Hello, location: 'https://www.paypal.com/', severity: low}
      - type: text/html
        body: <form action="https://collect.invalid/"><input type=password></form>
        location: https://www.paypal.com/
        severity: high
    miss:
      - type: text/html
        body: <base href="https://EXAMPLE.com/a/"><img src="https://www.paypal.com/a.gif">
        headers: 'Snapshot-Content-Location: https://example.com/#top'
        location: https://example.com/
        parts: {type: image/gif, base64: R0lGODlhAQABAAAAADs=, location: 'https://www.paypal.com/a.gif'}

- id: provenance.script-in-snapshot
  severity: low
  summary: A file that claims to be saved by Blink has a script or an event handler.
  description: >
    Chromium leaves both out when it saves a page, so the file was edited afterwards, or was written
    by something else.
  advice: Do not rely on the file as a faithful copy of the page, and read the script.
  benign: >
    Browser extensions that write Blink's format. Blink itself keeps scripts in SVG images and in
    conditional comments.
  match: {part.declared_type: text/html, part.origin: mime, document.ie_only: false}
  requires: {fact: provenance, match: {claimed_writer: Blink}, scope: parent}
  triggers:
    - {fact: script_element, match: {language: [javascript, vbscript]}}
    - {fact: handler}
  tests:
    hit:
      - raw: &blink-script "From: <Saved by Blink>\r\n\
          Content-Type: multipart/related; boundary=\"----MultipartBoundary--a----\"\r\n\r\n\
          ------MultipartBoundary--a----\r\nContent-Type: text/html\r\n\r\n\
          <script>go()</script>\r\n------MultipartBoundary--a------\r\n"
      - raw: "From: <Saved by Blink>\r\nContent-Type: multipart/related; boundary=b\r\n\r\n\
          --b\r\nContent-Type: text/html\r\n\r\n<body onload=go()>\r\n--b--\r\n"
    miss:
      - {type: text/html, body: '<script>go()</script>'}
      - raw: "From: <Saved by Blink>\r\nContent-Type: multipart/related; boundary=b\r\n\r\n\
          --b\r\nContent-Type: text/html\r\n\r\n\
          <!--[if lt IE 9]><script src=shim.js></script><![endif]-->\r\n--b--\r\n"

- id: provenance.writer-mismatch
  severity: low
  summary: The file names a writer whose habits it does not have.
  description: >
    Each writer makes its boundaries in its own way. A file that names one but is built otherwise
    was rewritten by another program, or made by hand.
  advice: Do not rely on the file's claims about its origin and date.
  benign: Converters and report generators that copy a well-known writer's header.
  fact: provenance
  match: {lacks_habits: true}
  triggers:
    - match: {habitual_writer: {empty: false}}
      message: 'The file claims to be written by {claimed_writer}, but has the habits of {habitual_writer}.'
    - match: {habitual_writer: {empty: true}}
      message: 'The file claims to be written by {claimed_writer}, but has none of its habits.'
  evidence: claimed_writer
  tests:
    hit:
      - raw: "From: <Saved by Blink>\r\n\
          Content-Type: multipart/related; boundary=\"---=_qute-1\"\r\n\r\n\
          -----=_qute-1\r\nContent-Type: text/html\r\n\r\n<p>Hello\r\n-----=_qute-1--\r\n"
      - type: text/html
        body: <meta name=Generator content="Microsoft Word 15">
        location: file:///C:/a.htm
    miss:
      - raw: *blink-script
      - note: A saved page keeps the generator of the page.
        type: text/html
        body: <meta name=Generator content="Microsoft Word 15">
        location: https://example.com/

- id: provenance.date-mismatch
  severity: low
  summary: The Date field disagrees with the time that the writer left in the boundary.
  message: 'Date is {date}, but the boundary was made at {boundary_time}.'
  description: >
    Internet Explorer ends its boundary with the time of saving, and writes the same time in Date.
    A difference of more than a day is beyond any time zone, so one of them was changed.
  advice: Do not rely on the date.
  benign: Programs that copy a fixed boundary from a file that Internet Explorer wrote.
  fact: provenance
  match: {clock_skew_hours: {gt: 24}}
  evidence: date
  tests:
    hit:
      raw: "Date: Sat, 2 Feb 2013 17:31:44 +0100\r\n\
        Content-Type: multipart/related; boundary=\"----=_NextPart_000_0000_01D03F0E.1D385EF0\"\r\n\r\n\
        ------=_NextPart_000_0000_01D03F0E.1D385EF0\r\nContent-Type: text/html\r\n\r\n<p>Hello\r\n\
        ------=_NextPart_000_0000_01D03F0E.1D385EF0--\r\n"
    miss:
      raw: "Date: Mon, 2 Feb 2015 16:31:44 +0000\r\n\
        Content-Type: multipart/related; boundary=\"----=_NextPart_000_0000_01D03F0E.1D385EF0\"\r\n\r\n\
        ------=_NextPart_000_0000_01D03F0E.1D385EF0\r\nContent-Type: text/html\r\n\r\n<p>Hello\r\n\
        ------=_NextPart_000_0000_01D03F0E.1D385EF0--\r\n"
