boundary.missing:
  hit:
    - without: boundary.not-found
      input: |
        {mime}
        {^}Content-Type: multipart/mixed

        --b

        Text
        --b--
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary*0=a; boundary*1*=%62

        --ab

        Text
        --ab--

boundary.length:
  hit:
    - |
      {mime}
      Content-Type: multipart/mixed; boundary={^}""

      --

      Text
      ----
    - says: '71'
      without: boundary.not-found
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary={^}{x*71}

        --{x*71}

        Text
        --{x*71}--
  miss:
    - |
      {mime}
      Content-Type: multipart/mixed; boundary={x*70}

      --{x*70}

      Text
      --{x*70}--

boundary.bad-char:
  hit:
    - says: '@'
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary={^}"a@b"

        --a@b

        Text
        --a@b--
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary="a '()+_,-./:=?"

        --a '()+_,-./:=?

        Text
        --a '()+_,-./:=?--

boundary.trailing-space:
  hit:
    - without: boundary.not-found
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary={^}"b "

        --b

        Text
        --b--
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary=b{sp}

        --b{sp}

        Text
        --b--{tab}

boundary.nested-reuse:
  hit:
    - without: boundary.collision
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary={~}b

        --b
        Content-Type: message/rfc822

        Subject: a
        {mime}
        Content-Type: multipart/mixed; boundary={^}b

        --b

        Text
        --b--
  miss:
    - conforming: true
      input: |
        {mixed}
        --b
        Content-Type: multipart/mixed; boundary=c

        --c

        Text
        --c--
        --b
        Content-Type: multipart/mixed; boundary=c

        --c

        Text
        --c--
        --b--

boundary.nested-prefix:
  hit:
    - without: boundary.collision
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary={~}b

        --b
        Content-Type: multipart/mixed; boundary={^}b2

        --b2

        Text
        --b2--
        --b--
  miss:
    - conforming: true
      without: multipart.ignored-delimiter
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary=b2

        --b2
        Content-Type: multipart/mixed; boundary=b

        --b

        Text
        --b--
        --b2--

boundary.collision:
  hit:
    - |
      {mime}
      Content-Type: multipart/mixed; boundary={~}b

      --b

      {^}--b is no delimiter
      --b--
    - |
      {mixed}
      --b

      Text
      {^}--b--x
      --b--
    - |
      {mixed}
      --b
      Subject: a
      {^}--bx: y

      Text
      --b--
    - |
      {mixed}
      --b
      Content-Transfer-Encoding: binary

      {^}--bx
      --b--
    - says: both
      input: |
        {mixed}
        --b
        Content-Type: multipart/mixed; boundary=b--

        {^}--b--
  miss:
    - |-
      {mixed}
      --b

      Text --b
      -- b
      --c
      --b--
    - conforming: true
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary=b----

        --b----

        Text
        --b----

        Text
        --b------

boundary.near-miss:
  hit:
    - says: case
      input: |
        {mixed}
        --b

        {^}--B
        --b--
    - says: white space
      input: |
        {mixed}
        --b

        Text
         {^}--b--
        --b--
    - says: bare CR
      input: |
        {mixed}
        --b

        Text
        {cr}{^}--b

        Text
        --b--
  miss:
    - |
      {mixed}
      --b

       --bx
      --Bx
      x --b
      --b--

boundary.not-found:
  hit:
    - without: boundary.unclosed
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary={^}a

        --b

        Text
        --b--
  miss:
    - |
      {mixed}
      --b--

boundary.unclosed:
  hit:
    - says: file ends
      input: |-
        {mixed}
        --b

        Text
        {^}
    - says: outer delimiter
      count: 1
      input: |
        {mixed}
        --b
        Content-Type: multipart/mixed; boundary=c

        --c

        Text
        {^}--b--
  miss:
    - conforming: true
      input: |-
        {mixed}
        --b

        Text
        --b--

boundary.adjacent:
  hit:
    - |
      {mixed}
      --b
      {^}--b

      Text
      --b--
    - |
      {mixed}
      --b
      {^}--b--
  miss:
    - conforming: true
      input: |
        {mixed}
        --b

        --b

        --b--
