header.bom:
  hit:
    - says: UTF-8
      without: [header.name-invalid, mime.version-missing]
      input: |
        {^}{EF BB BF}{mime}
        {html}

        Text
    - says: UTF-16LE
      without: [header.nul, line.bare-cr]
      input: |-
        {^}{FF FE}{46 00 72 00 6F 00 6D 00 3A 00 61 00 40 00 62 00 0D 00 0A 00 0D 00 0A 00}
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: 8bit

      {EF BB BF}Text

header.mbox-line:
  hit:
    - without: header.name-invalid
      input: |
        {mixed}
        --b
        Content-Type: message/rfc822

        {^}From ann@example.com Mon Jan  4 10:00:00 2021
        Subject: a

        Text
        --b--
  miss:
    - |
      From : ann@example.com
      Subject: a

      Text
    - |
      Subject: a
      From ann@example.com

      Text

header.leading-fold:
  hit:
    - |
      {mixed}
      --b
      {^} Content-Type: text/html

      Text
      --b--
  miss:
    - |
      Subject:
       Minutes

      Text

header.not-a-field:
  hit:
    - says: charset=us-ascii
      without: header.separator-missing
      input: |
        {mime}
        Content-Type: text/html;
        {^}charset=us-ascii
        Subject: a

        Text
    - without: boundary.not-found
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary=b
        {^}This is a preamble.

        --b

        Text
        --b--
  miss:
    - |
      Subject: a
      Text
    - |
      {mixed}
      --b
      Content-ID: <a@example.com>
      Text
      --b

      Text
      --b--

header.separator-missing:
  hit:
    - |
      Subject: a
      {^}Text
    - |
      {mixed}
      --b
      {^}Text

      More
      --b--
    - without: [boundary.not-found, header.not-a-field]
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary="a:b"
        {^}--a:b

        Text
        --a:b--
  miss:
    - |
      Subject: a
    - |
      {mixed}
      --b

      Text
      --b--

header.name-invalid:
  hit:
    - |
      Subject: a
      Content{^} Type: text/html

      Text
    - |
      Subject: a
      {^}: b

      Text
    - |
      Subject: a
      X-Caf{^}é: b

      Text
  miss:
    - |
      Subject: a
      X-!#$%&'*+./<=>?@[\]^_`~: b

      Text

header.space-before-colon:
  hit:
    - |
      Subject{^} : Minutes

      Text
    - without: header.name-invalid
      input: |
        {mime}
        Content-Type{^}{tab}: multipart/mixed; boundary=b

        --b

        Text
        --b--
  miss:
    - |
      Subject:Minutes : today

      Text

header.blank-fold:
  hit:
    - without: mime.version-missing
      input: |
        Subject: a
        {^}{sp}
        {mime}
        {html}

        Text
  miss:
    - |
      Subject: a
       b

      {sp}

header.unterminated:
  hit:
    - |-
      Subject: a{^}
    - |
      {mixed}
      --b
      Content-Type: text/plain{^}
      --b--
  miss:
    - |
      Subject: a
    - conforming: true
      input: |
        {mixed}
        --b
        Content-Type: text/plain

        --b--

header.nul:
  hit:
    - count: 2
      without: header.control-char
      input: |
        Subject: a{^}{nul}b{nul}

        Text
  miss:
    - |
      Subject: a

      A{nul}

header.control-char:
  hit:
    - count: 2
      says: '0x1B'
      input: |
        Subject: a{^}{esc}b{7F}

        Text
    - |
      Subject: {x*40}{^}{0C}{x*40}

      Text
  miss:
    - |
      Subject: a{tab}b

      {esc}

header.8bit:
  hit:
    - says: '0xE9'
      without: header.utf8
      input: |
        Subject: Caf{^}{E9}

        Text
    - |
      Subject: é{^}{C0 AF}

      Text
  miss:
    - |
      Subject: Café

      Text

header.utf8:
  hit:
    - conforming: true
      input: |
        Subject: Caf{^}é

        Text
  miss:
    - |
      Subject: =?utf-8?Q?Caf=C3=A9?=

      Text
    - |
      {mime}
      Content-Type: message/global
      Content-Transfer-Encoding: 8bit

      Subject: Café

      Text

header.utf8-in-rfc822:
  hit:
    - without: header.utf8
      input: |
        {mime}
        Content-Type: message/rfc822

        Subject: Caf{^}é

        Text
  miss:
    - |
      {mime}
      Content-Type: message/rfc822

      Subject: a
      {mime}
      Content-Type: message/global

      Subject: Café

      Text

header.not-nfc:
  hit:
    - |
      Subject: Cafe{^}{CC 81}

      Text
  miss:
    - |
      Subject: Café q{CC 81}

      Text

header.unclosed:
  hit:
    - |
      {mime}
      Content-Type: text/plain; charset={^}"us-ascii

      Text
    - |
      Subject: a
      To: a@example.com {^}(Ann (Roe)

      Text
    - |
      Subject: a
      To: {^}"Ann\" <a@example.com>

      Text
  miss:
    - |
      Subject: a ("

      Text
    - |
      Subject: a
      To: "(" <a@[(]> (\( ")
      Content-Location: http://example.com/a(

      Text
