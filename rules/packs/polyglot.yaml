# Content that is one thing to one program and another to the next.

- id: spoof.polyglot-mhtml
  severity: high
  summary: A file of another format holds an Office web archive.
  description: >
    It opens with another format's magic, so filters take it for that, while Word finds the MIME
    tree further in and opens it ("MalDoc in PDF").
  advice: Do not open it. Look at the parts of the tree inside.
  benign: A PDF whose text discusses MIME; an archive with a stored .eml member.
  refs: [T1036.008]
  triggers:
    - fact: polyglot
      match: {office_markup: true}
    - fact: polyglot
      match: {office_markup: false}
      requires:
        - {fact: activemime, scope: inside}
    - fact: polyglot
      match: {office_markup: false, format: {not: [text/html, application/xml]}}
      severity: low
      message: A file that opens as {format} holds a MIME tree.
  message: A file that opens as {format} holds an Office web archive.
  tests:
    hit:
      - raw: "%PDF-1.4\r\n1 0 obj\r\n<<>>\r\nendobj\r\n%%EOF\r\nMIME-Version: 1.0\r\n\
          Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\n\r\n\
          <html xmlns:o=\"urn:schemas-microsoft-com:office:office\"><body>Text.</body></html>\r\n\
          --b--\r\n"
      - raw: "GIF89a\x01\x00\x01\x00\r\n\r\nMIME-Version: 1.0\r\n\
          Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWwgeG1sbnM6bz0idXJuOnNjaGVtYXMtbWljcm9zb2Z0LWNvbTpvZmZpY2U6b2ZmaWNlIj48Ym9keT5UZXh0LjwvYm9keT48L2h0bWw+\r\n\
          --b--\r\n"
    miss:
      - raw: "%PDF-1.4\r\n\
          (MIME-Version: 1.0 and Content-Type: multipart/related are header fields.)\r\n\
          %%EOF\r\n"
      - raw: "%PDF-1.4\r\n\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        at_most: low

- id: obfusc.charset-trick
  severity: medium
  summary: Active content appears only in some of the charsets that a reader may apply.
  description: >
    The text is UTF-7, or its labels disagree, and a filter that picks another charset than the
    reader sees no markup.
  advice: Look at the findings that name a view.
  benign: Mislabelled charsets; Office's UTF-16 output; bounces labelled UTF-7.
  refs: [CWE-436]
  fact: charset_views
  match:
    active: {gt: 0}
    passive: {gt: 0}
    any: [{labels_disagree: true}, {names: {contains: [UTF-7, ISO-2022]}}]
  message: 'Active content appears in only some of these charsets: {names}.'
  tests:
    hit:
      - {type: text/html, charset: utf-7, base64: PHA+K0FEdy1zY3JpcHQrQUQ0LWdvKCkrQUR3LS9zY3JpcHQrQUQ0LTwvcD4=}
      - {type: text/html, charset: utf-8, body: "<meta charset=iso-2022-jp><scr\e(Bipt>go()</script>"}
    miss:
      - {type: text/html, charset: utf-8, body: '<meta charset=windows-1251><script>go()</script>'}
      - {type: text/html, charset: unicode, base64: '//48AHMAYwByAGkAcAB0AD4AZwBvACgAKQA8AC8AcwBjAHIAaQBwAHQAPgA='}
      - {type: text/plain, charset: unicode-1-1-utf-7, body: 'Delivery to a+AEA-example.com failed.'}
