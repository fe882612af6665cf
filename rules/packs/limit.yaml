# What was not read. Each of these goes with an incomplete scan, even when it is switched off. A
# limit is not malware, so most are low.

- id: limit.depth
  severity: low
  summary: Content is nested too deeply to be read.
  description: >
    Nesting is counted across MIME, data: URLs and containers together.
  advice: Raise the limit on depth to read the rest.
  benign: Long chains of forwarded mail.
  refs: [CWE-674]
  fact: gap
  match: {kind: depth}
  message: '{message}'
  tests:
    hit:
      - raw: "Content-Type: message/rfc822\r\n\r\nContent-Type: message/rfc822\r\n\r\n\
          Content-Type: message/rfc822\r\n\r\ntext"
        limits: {depth: 2}
    miss:
      - raw: "Content-Type: message/rfc822\r\n\r\nContent-Type: message/rfc822\r\n\r\n\
          Content-Type: message/rfc822\r\n\r\ntext"

- id: limit.parts
  severity: low
  summary: The input has too many parts to be read.
  description: Parts of every reading and container are counted together.
  advice: Raise the limit on parts to read the rest.
  benign: Saved pages with a thousand or two small images; digests.
  fact: gap
  match: {kind: parts}
  message: '{message}'
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ntext\r\n--b\r\n\r\n\
          text\r\n--b\r\n\r\ntext\r\n--b\r\n\r\ntext\r\n--b--\r\n"
        limits: {parts: 3}
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ntext\r\n--b\r\n\r\n\
          text\r\n--b\r\n\r\ntext\r\n--b\r\n\r\ntext\r\n--b--\r\n"

- id: limit.header-size
  severity: low
  summary: A header is too large to be read whole.
  description: >
    It has a field over the limit, over 1,024 fields, or over 256 parameters; or the input's
    headers together have hundreds of thousands of them.
  advice: Raise the limit on a header field, if the field is honest.
  benign: >
    Long recipient lists; a data: URL as Content-Location.
  fact: gap
  match: {kind: header-size}
  message: '{message}'
  tests:
    hit:
      - raw: "Subject: long long long long long long long long long long long long long long \r\n\
          \r\ntext"
        limits: {header_field: 32}
    miss:
      - raw: "Subject: long long long long long long long long long long long long long long \r\n\
          \r\ntext"

- id: limit.decompression
  severity: high
  summary: Packed data grows past the budget, at more than 200 times its size.
  description: >
    That is the shape of a decompression bomb. Real output is counted, never declared sizes.
  advice: Do not unpack it with other tools.
  benign: Small, mostly empty compound files, which compress very well.
  refs: [CWE-409]
  fact: gap
  match: {kind: decompression}
  message: '{message}'
  tests:
    hit:
      - type: application/gzip
        base64: H4sIAAAAAAACA5Pv5mAAASbmtwcZGYGMJoX/6/M8HBgZRsEoGAWjYBSMglEwCkbBKBgFo2AUjIJRMNRBjXSWg7sgA4MDAwBZZBRbAhAAAA==
        limits: {unpacked: 4000000}
    miss:
      - type: application/gzip
        base64: H4sIAAAAAAACA5Pv5mAAASbmtwcZGYGMJoX/6/M8HBgZRsEoGAWjYBSMglEwCkbBKBgFo2AUjIJRMNRBjXSWg7sgA4MDAwBZZBRbAhAAAA==

- id: limit.budget
  severity: low
  summary: The budget for size, time, memory or work ran out.
  description: >
    What was found before that is kept. Site policy decides what an incomplete scan means.
  advice: Raise the limit that the message names.
  benign: Large honest archives, which are incomplete but not hostile.
  fact: gap
  match: {reason: limit, kind: {not: [depth, parts, header-size, decompression]}}
  message: '{message}'
  tests:
    hit:
      - raw: "Subject: a\r\n\r\nSome text."
        limits: {input: 16}
    miss:
      - raw: "Subject: a\r\n\r\nSome text."

- id: limit.undecodable
  severity: low
  summary: A container is encrypted, damaged or of a kind that cannot be opened.
  description: >
    Its content was not scanned. A sector chain that loops is medium, since no writer makes one.
  advice: Give the password with --password, or get the content in another form.
  benign: S/MIME and PGP mail. Signed mail is readable, and is scanned.
  refs: [CWE-835]
  fact: gap
  match: {reason: [encrypted, damaged], kind: {not: empty}}
  message: '{message}'
  adjust:
    - {when: {kind: sector-loop}, severity: medium}
  tests:
    hit:
      - {type: application/gzip, base64: H4sIAAAAAAACAwvOz01VKEmtKFEoyUgsUcgsVkgu}
    miss:
      - {type: application/gzip, base64: H4sIAAAAAAACAwvOz01VKEmtKNEDAL0BcmoKAAAA}
