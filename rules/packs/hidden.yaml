# Bytes that no viewer shows. Each such region is scanned as a part, whose findings keep their own
# severity.

- id: hidden.leading-data
  severity: medium
  summary: Binary data or lines of junk come before the first header.
  description: Word reads past them, while type detectors and strict parsers see no MIME at all.
  advice: Extract the region and look at it.
  benign: >
    A byte order mark, blank lines, an mbox separator, Outlook's one-line header banner. The words of a
    bounce before the message that it quotes.
  fact: filler
  match:
    place: leading-data
    not: {lines: 1, text: {prefix: [Microsoft Mail Internet Headers, 'From ', '>From ']}}
  tests:
    hit:
      - raw: "sssssssss\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: "\x01\x02\x03\x04\r\n\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: &bounce "To: a@example.com\r\nSubject: Not delivered\r\n\r\nYour message follows.\r\n\r\n\
          Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\n\r\n<p>Text\r\n--b--\r\n"
        input_name: a.doc
    miss:
      - raw: "\r\n\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: "From a@example.com Mon Jan  1 00:00:00 2024\r\n\
          Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: "Microsoft Mail Internet Headers Version 2.0\r\n\
          Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - {raw: *bounce}

- id: hidden.preamble
  severity: medium
  summary: Markup, headers, encoded data or a long text lies before the first delimiter.
  description: >
    Readers do not show a preamble, but lenient ones may find parts in it, and a script can read
    it.
  advice: Extract the region and look at it.
  benign: The notice for readers without MIME, in any language or 8-bit charset.
  fact: filler
  match:
    place: preamble
    any: &unusual [{markup: true}, {headers: true}, {encoded: true}, {binary: true}, {size: {gt: 4096}}]
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n\
          <html><body>Some harmless text.</body></html>\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n\
          This is a multi-part message in MIME format.\r\n--b\r\nContent-Type: text/html\r\n\
          Content-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n\
          Dies ist eine mehrteilige Nachricht, die nicht angezeigt werden kann.\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n\
          <html><body>Some harmless text.</body></html>"

- id: hidden.epilogue
  severity: medium
  summary: Markup, headers, encoded data or a long text lies after the close delimiter.
  description: Readers do not show an epilogue, but lenient ones may find parts in it.
  advice: Extract the region and look at it.
  benign: Blank lines, list footers, disclaimers, zero padding.
  fact: filler
  match:
    place: epilogue
    any: *unusual
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n\
          <html><body>Some harmless text.</body></html>"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nText\r\n--b--\r\n\
          <a href=\"https://a.invalid/\">More</a>"
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n\r\n\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n-- \r\n\
          To leave the list, write to <leave@example.com> or see <https://example.com/>.\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n\
          \x00\x00\x00\x00\x00\x00\x00\x00"
      - raw: "To: list@example.com\r\nSubject: Digest\r\n\r\nMessage 1\r\n\r\n\
          Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nText\r\n--b--\r\n\r\n\
          Message 2\r\n\r\nContent-Type: text/plain\r\n\r\nText\r\n"
        note: a digest in plain text

- id: hidden.after-padding
  severity: medium
  summary: Base64 data goes on after a padding mark.
  description: >
    Some decoders stop there and others go on, so the rest is hidden from the first kind. It is
    decoded in each way. A binary part that is padded many times is high.
  advice: Extract the region and look at it.
  benign: A list footer added to a text part.
  refs: [CWE-436]
  fact: deviation
  match:
    id: [base64.data-after-padding]
  adjust:
    - {when: {amid_data: false}, severity: low}
    - when: {count: {ge: 3}, not: {part.declared_type: {prefix: text/}}}
      severity: high
  tests:
    hit:
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZQ==IGhhcm1sZXNzIHRleHQuPC9ib2R5PjwvaHRtbD4="
        severity: medium
      - raw: "Content-Type: application/octet-stream\r\nContent-Transfer-Encoding: base64\r\n\
          \r\nYWJjZGVmZzA=YWJjZGVmZzE=YWJjZGVmZzI=YWJjZGVmZzM=YWJjZGVmZzQ=YWJjZGVmZzU="
        severity: high
      - raw: "Content-Type: application/octet-stream\r\nContent-Transfer-Encoding: base64\r\n\
          \r\nYQ==\r\nYg==\r\nYw==\r\nZA==\r\nZQ==\r\n"
        note: each short line is padded
        severity: high
    miss:
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+YQ==\r\n-- \r\n\
          Sent to the list at example.com.\r\n"
        at_most: low
