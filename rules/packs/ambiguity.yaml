# Structures that readers take differently. Where the readings agree, each is low. Where they
# differ and one of them holds a finding of medium or more, each is high.

- id: ambiguity.duplicate-content-type
  severity: medium
  summary: A header has several Content-Type fields.
  description: >
    Some readers take the first and some the last, so a gateway and the recipient can see
    different parts. The part is scanned as each type.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: The same value twice.
  refs: [CWE-436]
  fact: split
  match: {what: content-type}
  adjust:
    - when: {readings_differ: true}
      requires: &anywhere
        - {finding: '*', except: [ambiguity., hidden., limit.], at_least: medium, scope: [part, inside]}
      severity: high
    - {when: {readings_differ: false}, severity: low}
  tests:
    hit:
      - raw: "Content-Type: text/plain\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
          --b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: text/plain\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
          --b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGh0YTphcHBsaWNhdGlvbiBpZD0ieCI+PC9odG1sPg==\r\n--b--\r\n"
        severity: high
    miss:
      - raw: "Content-Type: text/html\r\nContent-Type: text/html\r\n\
          Content-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
        at_most: low

- id: ambiguity.duplicate-encoding
  severity: medium
  summary: A header names several transfer encodings.
  description: Some readers take the first and some the last. The body is decoded in each way.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: The same value twice; 7bit with 8bit.
  refs: [CWE-436]
  fact: split
  match: {what: encoding}
  adjust:
    - when: {readings_differ: true}
      requires: *anywhere
      severity: high
    - {when: {readings_differ: false}, severity: low}
  tests:
    hit:
      - raw: "Content-Transfer-Encoding: 7bit\r\nContent-Type: text/html\r\n\
          Content-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
        severity: medium
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: 7bit, base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
        severity: medium
      - raw: "Content-Transfer-Encoding: 7bit\r\nContent-Type: text/html\r\n\
          Content-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGh0YTphcHBsaWNhdGlvbiBpZD0ieCI+PC9odG1sPg=="
        severity: high
    miss:
      - raw: "Content-Transfer-Encoding: base64\r\nContent-Type: text/html\r\n\
          Content-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
        at_most: low
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: 7bit\r\n\
          Content-Transfer-Encoding: 8bit\r\n\r\n\
          <html><body>Some harmless text.</body></html>"
        at_most: low

- id: ambiguity.duplicate-boundary
  severity: medium
  summary: A multipart has several boundary parameters.
  description: >
    Readers differ on whether the first, the last or the RFC 2231 form counts, and so split the
    body differently.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: The same value twice.
  refs: [CVE-2024-28054, CWE-436]
  fact: split
  match: {what: boundary}
  adjust:
    - when: {readings_differ: true}
      requires: *anywhere
      severity: high
    - {when: {readings_differ: false}, severity: low}
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=a; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary*0=b; boundary=a\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=b; boundary=\"b\"\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        at_most: low

- id: ambiguity.boundary-syntax
  severity: medium
  summary: A boundary is written so that it has two values.
  description: >
    It is empty, or has an encoded word, a comment, an escape, a fold or outer blanks, which some
    readers undo and others keep.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: Unquoted equals signs; Chromium's boundary, which ends in hyphens; a lone hyphen.
  refs: [CWE-436]
  fact: split
  match: {what: boundary-syntax}
  adjust:
    - when: {readings_differ: true}
      requires: *anywhere
      severity: high
    - {when: {readings_differ: false}, severity: low}
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=b(note)\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary=\"=?us-ascii?Q?b?=\"\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary=\"\\b\"\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary=\"b \"\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=--=_b\r\n\r\n----=_b\r\n\r\ntext\r\n\
          ----=_b--\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=\"b----\"\r\n\r\n--b----\r\n\r\ntext\r\n\
          --b------\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=-\r\n\r\n---\r\n\r\ntext\r\n-----\r\n"

- id: ambiguity.boundary-collision
  severity: medium
  summary: A line is a delimiter to some readers and text to others.
  description: >
    A nested multipart reuses an outer boundary, a delimiter has trailing text, or parts follow
    the close delimiter.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: >
    Blanks after a delimiter; an inner boundary that extends the outer one, where exact matching
    gives a sound tree.
  refs: [CWE-436]
  fact: deviation
  match:
    id: [boundary.nested-reuse, boundary.collision, multipart.ignored-delimiter]
  adjust:
    - when: {readings_differ: true}
      requires: &one-sided
        - finding: '*'
          except: [ambiguity., hidden., limit.]
          at_least: medium
          scope: inside
          match: {part.reading: [chromium, salvage]}
      severity: high
    - {when: {readings_differ: false}, severity: low}
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ntext\r\n--b junk\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ntext\r\n--b--\r\n\
          --b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ntext\r\n--b junk\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGh0YTphcHBsaWNhdGlvbiBpZD0ieCI+PC9odG1sPg==\r\n--b--\r\n"
        severity: high
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b  \r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: multipart/mixed; boundary=bx\r\n\r\n--bx\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--bx--\r\n\
          --b--\r\n"

- id: ambiguity.boundary-missing
  severity: low
  summary: A multipart has no boundary, no delimiter or no close delimiter.
  description: >
    The file is cut off or damaged, and its body is scanned all the same. It is medium if parts
    under an undeclared boundary hold active content or an attachment.
  advice: Get the file again if it was cut off. Otherwise look at the salvaged parts.
  benign: >
    Cut-off downloads; bounces that quote half a message; a damaged page archive whose undeclared
    parts hold nothing active and no attachment.
  fact: deviation
  match:
    id: [boundary.missing, boundary.not-found, boundary.unclosed]
  message: '{message}'
  adjust:
    - when: {readings_differ: true}
      requires: *one-sided
      severity: high
    - when: {readings_differ: true, id: [boundary.missing, boundary.not-found]}
      requires:
        - any:
            - {finding: active., at_least: low, scope: inside}
            - {fact: file_name, match: {source: name, part.reading: [chromium, salvage]}, scope: inside}
      severity: medium
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n"
        severity: low
      - raw: "Content-Type: multipart/mixed; boundary=other\r\n\r\n--b\r\n\
          Content-Type: text/plain; name=a.txt\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          U29tZSB0ZXh0Lg==\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n\
          <script>go()</script>\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary=other\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGh0YTphcHBsaWNhdGlvbiBpZD0ieCI+PC9odG1sPg==\r\n--b--\r\n"
        severity: high
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=other\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        at_most: low

- id: ambiguity.header-syntax
  severity: medium
  summary: Readers disagree on where a header ends.
  description: >
    It has a line with no colon, a blank before a colon, a line of blanks, or no empty line before
    the body.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: >
    Raw UTF-8 in a subject; a subject or title that lost its fold; the plain MIME notice straight
    after the top header.
  refs: [CWE-436]
  fact: deviation
  match:
    id: [header.not-a-field, header.space-before-colon, header.blank-fold, header.separator-missing]
    before_header: false
  adjust:
    - when: {readings_differ: true}
      requires: *one-sided
      severity: high
    # All three readings overlook the blank, but other readers lose the field.
    - when:
        id: header.space-before-colon
        any:
          - {field: content-transfer-encoding, part.encoding: [base64, quoted-printable]}
          - {field: content-type, part.declared_type: {not: text/plain}}
      severity: medium
    - {when: {readings_differ: false}, severity: low}
    - {when: {field: [subject, title, thread-topic]}, severity: low}
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n\r\nrest\r\n\
          --b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\
          PGh0bWw+PGh0YTphcHBsaWNhdGlvbiBpZD0ieCI+PC9odG1sPg==\r\n\r\nrest\r\n--b--\r\n"
        severity: high
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding : base64\r\n\r\nPHA+VGV4dDwvcD4="
        severity: medium
    miss:
      - raw: "Subject: caf\xe9\r\nContent-Type: text/html\r\n\
          Content-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\
          Subject: a long\r\nsubject\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
        at_most: low
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\
          This is a multi-part message in MIME format.\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        at_most: low
      - {raw: "Subject : Minutes\r\nContent-Type : text/plain\r\n\r\nText", at_most: low}

- id: ambiguity.control-bytes
  severity: medium
  summary: A NUL or a lone CR stands in a header or before a delimiter.
  description: Some readers end a name, a line or the header there, and others do not.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: >
    LF line ends throughout; binary bodies; an exporter's lone CR just before a delimiter, which
    stays low unless the part behind it has a finding.
  refs: [CWE-436]
  triggers:
    - fact: split
      match: {what: control-byte}
      adjust:
        - when: {readings_differ: true}
          requires: *one-sided
          severity: high
        - {when: {readings_differ: false}, severity: low}
    - fact: deviation
      match: {id: boundary.near-miss, readings_differ: true}
      severity: low
      adjust:
        - {requires: *one-sided, severity: high}
  tests:
    hit:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: text/html\r\nX-Note: a\rContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        severity: medium
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ntext\r\n\r--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGh0YTphcHBsaWNhdGlvbiBpZD0ieCI+PC9odG1sPg==\r\n--b--\r\n"
        severity: high
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\nContent-Transfer-Encoding: base64\n\nPGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\n--b--\n"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Transfer-Encoding: binary\r\n\r\na\x00b\rc\r\n--b--\r\n"
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\ntext\r\n\r--b\r\n\
          Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        at_most: low

- id: ambiguity.encoding-name
  severity: medium
  summary: A transfer encoding has a name that only some readers know.
  description: >
    The name is unknown or decorated, and the body decodes as base64, quoted-printable or
    uuencode.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: Any letter case; trailing blanks; a misspelt 8bit on plain text.
  refs: [CWE-436]
  fact: split
  match: {what: encoding-name}
  adjust:
    - when: {readings_differ: true}
      requires: *anywhere
      severity: high
    - {when: {readings_differ: false}, severity: low}
  tests:
    hit:
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: \"base64\"\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
        severity: medium
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: x-b\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
        severity: medium
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: base64;\r\n\r\n\
          PGh0bWw+PGh0YTphcHBsaWNhdGlvbiBpZD0ieCI+PC9odG1sPg=="
        severity: high
    miss:
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: BASE64  \r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: 8-bit\r\n\r\n\
          <html><body>Some harmless text.</body></html>"
        at_most: low

- id: ambiguity.encoded-container
  severity: medium
  summary: A multipart is declared as base64 or quoted-printable.
  description: >
    Some readers decode it before splitting it, and others do not. It is parsed in both ways.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: A base64 message/rfc822 attachment, which is how .mht files often travel.
  refs: [CWE-436]
  fact: deviation
  match:
    id: [cte.composite]
    part.declared_type: {prefix: multipart/}
  adjust:
    - when: {readings_differ: true}
      requires: *anywhere
      severity: high
    - {when: {readings_differ: false}, severity: low}
  tests:
    hit:
      - raw: "Content-Transfer-Encoding: base64\r\nContent-Type: multipart/mixed; boundary=b\r\n\
          \r\nLS1iDQpDb250ZW50LVR5cGU6IHRleHQvaHRtbA0KDQo8aHRtbD48Ym9keT5Tb21l\r\n\
          IGhhcm1sZXNzIHRleHQuPC9ib2R5PjwvaHRtbD4NCi0tYi0tDQo="
        severity: medium
    miss:
      - raw: "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
          Content-Type: message/rfc822\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          U3ViamVjdDogYQ0KDQp0ZXh0\r\n--b--\r\n"
      - raw: "Content-Transfer-Encoding: base64\r\nContent-Type: multipart/mixed; boundary=b\r\n\
          \r\n--b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n--b--\r\n"
        at_most: low

- id: ambiguity.base64-junk
  severity: medium
  summary: Characters outside the alphabet are spread through base64 data.
  description: >
    Decoders skip them, stop at them or refuse the part, and a filter that does not decode sees
    nothing.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: Line breaks at any width; blanks; missing final padding; a list footer after the data.
  refs: [CWE-436]
  fact: deviation
  match:
    id: [base64.bad-char]
  adjust:
    - when: {amid_data: true}
      requires: *anywhere
      severity: high
    - {when: {amid_data: false}, severity: low}
  tests:
    hit:
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZ!*.SBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
        severity: medium
    miss:
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\nPGh0bWw\r\n\
          +PGJvZHk+U29t ZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+"
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+YQ"
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n\
          PGh0bWw+PGJvZHk+U29tZSBoYXJtbGVzcyB0ZXh0LjwvYm9keT48L2h0bWw+\r\n-- \r\n\
          Sent to the list at example.com.\r\n"
        at_most: low

- id: ambiguity.qp-invalid
  severity: low
  summary: Quoted-printable text has a broken escape, or blanks after a soft break.
  description: >
    Decoders recover in different ways. It is medium if they then give different tags or magic.
  advice: >
    Treat the file as hostile unless its writer is known for this fault, and look at the parts of
    each reading.
  benign: Bare equals signs in URLs; lower-case hex; long lines.
  refs: [CWE-436]
  fact: deviation
  match:
    any:
      - {id: qp.bad-escape}
      - {id: qp.trailing-whitespace, readings_differ: true}
  adjust:
    - when: {markup_differs: true}
      requires: *one-sided
      severity: high
    - {when: {markup_differs: true}, severity: medium}
  tests:
    hit:
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
          <p>a</p>==3Cb>bold</b>\r\n"
        severity: medium
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
          <p><ifr= \r\name></iframe></p>\r\n"
        severity: medium
    miss:
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
          <a href=3D\"https://example.com/?q=term\">a</a>\r\n"
        at_most: low
      - raw: "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
          <p class=3d\"a\">text</p>\r\n"

- id: ambiguity.deferred-content
  severity: medium
  summary: Content is split over messages, lies elsewhere, or is uuencoded in text.
  description: >
    The reader puts together or fetches what a scan of this one message cannot see, or takes a
    file out of what looks like text.
  advice: Ask the sender for an ordinary attachment, or allow the rule for a known device.
  benign: >
    Prose that starts a line with "begin"; old scanners that split mail, which a site can allow.
  fact: file
  match:
    any:
      - {part.declared_type: [message/partial, message/external-body]}
      - {part.origin: uuencode}
  tests:
    hit:
      - raw: "Content-Type: message/partial; id=\"a@example.com\"; number=1; total=2\r\n\r\n\
          Subject: a\r\n\r\ntext\r\n"
      - raw: "Content-Type: message/external-body; access-type=url; url=\"https://example.com/a\"\r\n\
          \r\nContent-ID: <a@example.com>\r\n\r\n"
      - raw: "Subject: a\r\n\r\nbegin 644 a.txt\r\n*4V]M92!T97AT+@``\r\n`\r\nend\r\n"
    miss:
      - raw: "Subject: a\r\n\r\nbegin 100 days of practice\r\nand end in spring.\r\n"
