line.bare-lf:
  hit:
    - |
      Subject: a{^}{lf}To: b@example.com

      Text
    - count: 2
      input: |
        Subject: a

        One{^}{lf}Two{lf}Three
    - count: 1
      input: |
        {mixed}
        --b
        Content-Transfer-Encoding: binary

        A{lf}B{^}{lf}--b--
    - count: 8
      input: |-
        Subject: a

        One{^}{lf}{lf}{lf}{lf}{lf}{lf}{lf}{lf}
  miss:
    - |
      {lf-only}Subject: a

      Text
    - |
      {mime}
      Content-Transfer-Encoding: binary

      A{lf}B

line.lf-only:
  hit:
    - level: error
      count: 1
      input: |
        {lf-only}Subject: a{^}

        Text
    - profile: mail
      level: note
      conforming: true
      input: |
        {lf-only}Subject: a{^}
        {mail}

        Text
    - |
      {lf-only}{mime}{^}
      Content-Type: image/gif
      Content-Transfer-Encoding: binary

      A{crlf}B
  miss:
    - |
      Subject: a

      One{lf}Two
    - |-
      Subject: a

line.bare-cr:
  hit:
    - |
      Subject: a

      One{^}{cr}Two
    - |
      Subject: a{^}{cr}

      Text
    - |-
      Subject: a

      Text{^}{cr}
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: binary

      A{cr}B

line.too-long:
  hit:
    - says: '999'
      without: line.over-78
      input: |
        Subject: a

        {x*998}{^}x
    - |
      Subject: {x*989}{^}x

      Text
  miss:
    - |
      Subject: a

      {x*998}
    - |
      {mime}
      Content-Transfer-Encoding: binary

      {x*2000}

line.over-78:
  hit:
    - profile: mail
      level: warning
      says: '79'
      input: |
        {mail}

        {x*78}{^}x
    - level: note
      input: |
        Subject: {x*69}{^}x

        Text
    - says: '79'
      input: |
        Subject: a

        {é*78}{^}é
    - |
      {mixed}
      {x*78}{^}x
      --b

      Text
      --b--
  miss:
    - |
      Subject: a

      {x*78}
    - |
      Subject: a

      {é*78}
    - |
      {mime}
      Content-Transfer-Encoding: base64

      {AAAA*20}
