param.syntax:
  hit:
    - says: utf-8
      input: |
        {mime}
        Content-Type: text/html; {^}utf-8

        Text
    - |
      {mime}
      Content-Type: text/html; {^}=utf-8

      Text
    - |
      {mime}
      Content-Type: text/html; {^}level=; a=b

      Text
    - |
      {mime}
      Content-Disposition: inline; filename="a"{^}.txt

      Text
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: text/html; (a) level (b) = (c) "1;\"2" (d;); unknown=""

        Text

param.empty:
  hit:
    - |
      {mime}
      Content-Type: text/html; charset=us-ascii{^};

      Text
    - |
      {mime}
      Content-Type: text/html{^}; (a); charset=us-ascii

      Text
  miss:
    - |
      {mime}
      Content-Type: text/html; a=";;"

      Text

param.missing-semicolon:
  hit:
    - without: [boundary.missing, type.syntax]
      input: |
        {mime}
        Content-Type: multipart/mixed
         {^}boundary=b

        --b

        Text
        --b--
    - without: param.unquoted-special
      input: |
        {mime}
        Content-Type: text/html; a=b {^}c=d

        Text
    - |
      {mime}
      Content-Disposition: inline; a="b" {^}c=d

      Text
  miss:
    - |
      {mime}
      Content-Type: text/html; a="b c=d"

      Text

param.unquoted-special:
  hit:
    - without: related.type-mismatch
      input: |
        {mime}
        Content-Type: multipart/related; type=text{^}/html (a); boundary=b

        {page}

        Text
        --b--
    - without: boundary.not-found
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary=--{^}=_x

        ----=_x

        Text
        ----=_x--
    - |
      {mime}
      Content-Disposition: inline; filename=a{^} b.txt

      Text
  miss:
    - |
      {mime}
      Content-Type: text/html; a=b-c.d_e (f/g)

      Text

param.duplicate:
  hit:
    - says: differ
      without: boundary.not-found
      input: |
        {mime}
        Content-Type: multipart/mixed; {~}boundary=b; {^}Boundary=c

        --b

        Text
        --b--
    - says: same
      input: |
        {mime}
        Content-Disposition: inline; a*0=x; {~}a*1=y; {^}a*1*=y

        Text
  miss:
    - |
      {mime}
      Content-Disposition: inline; a=x; a*=''x; ab=x

      Text
