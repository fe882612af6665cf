cid.location-mismatch:
  hit:
    - says: no other part
      input: "{mime}\n{~}Content-ID: <a@example.com>\n{^}Content-Location: cid:b@example.com\n"
    - says: that of part 1.2
      input: |
        {related}
        {page}
        {~}Content-Location: cid:b@example.com
        {^}Content-ID: <a@example.com>

        {image}
        Content-ID: <b@example.com>

        --b--
  miss:
    - "{mime}\nContent-ID: <a@example.com>\nContent-Location: cid:%61@example.com\n"
    - "{mime}\nContent-ID: <a@example.com>\nContent-Location: http://example.com/b\n"

cid.brackets-missing:
  hit:
    - {without: cid.syntax, input: "{mime}\nContent-ID: {^}a@example.com\n"}
    - {without: cid.syntax, says: closing, input: "{mime}\nContent-ID: {^}<a@example.com\n"}
  miss:
    - "{mime}\nContent-ID: (logo)\n <a@example.com> (large)\n"
    - "{mime}\nContent-ID:\n"

cid.syntax:
  hit:
    - {says: empty, input: "{mime}\nContent-ID:{^}\n"}
    - {says: '"<image1>"', input: "{mime}\nContent-ID: <image1{^}>\n"}
    - "{mime}\nContent-ID: <a@b{^}@example.com>\n"
    - "{mime}\nContent-ID: <{^}@example.com>\n"
    - "{mime}\nContent-ID: <a.{^}@example.com>\n"
    - "{mime}\nContent-ID: <a {^}b@example.com>\n"
    - "{mime}\nContent-ID: <a@example.com>{^};\n"
  miss:
    - conforming: true
      input: "{mime}\nContent-ID: < \"a b@c\" . d (e) @ [192.0.2.1] >\n"

cid.duplicate:
  hit:
    - says: the same body
      input: |
        {mixed}
        --b
        {~}Content-ID: <a@example.com>

        --b
        Content-Type: multipart/related; type="text/plain"; boundary=c

        --c
        {^}Content-ID: < a@example.com > (again)

        --c--
        --b--
    - says: a different body
      input: |
        {mixed}
        --b
        {~}Content-ID: <a@example.com>

        one
        --b
        Content-Type: message/rfc822

        Subject: Inner
        {^}Content-ID: <a@example.com>

        two
        --b--
  miss:
    - |
      {mixed}
      --b
      Content-ID: <a@example.com>

      one
      --b
      Content-ID: <A@example.com>

      --b
      Content-Type: message/rfc822

      Subject: Inner
      Content-ID: <a@example.com>

      one
      --b--
    - |
      {mime}
      Content-Type: multipart/alternative; boundary=b

      --b
      Content-ID: <a@example.com>

      one
      {page}
      Content-ID: <a@example.com>

      <p>one
      --b--
