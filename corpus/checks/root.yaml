root.missing:
  hit:
    - says: '"gone@example.com"'
      without: related.type-mismatch
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; type="text/html";
         {^}start="<gone@example.com>"

        {image}

        --b--
    - says: part 1.1 has "Root@example.com"
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; {^}start="<root@example.com>"

        {page}
        Content-ID: <Root@example.com>

        --b--
    - says: part 1.1.1 has it
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; {^}start="<root@example.com>"

        --b
        Content-Type: multipart/alternative; boundary=c

        --c
        Content-ID: <root@example.com>

        --c--
        --b--
    - "{mime}\n{^}Content-Type: multipart/related; boundary=b\n\n--b--\n"
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; type="text/html";
         start="<root@example.com>"

        {image}

        {page}
        Content-ID: <root@example.com>

        --b--

root.ambiguous:
  hit:
    - |
      {mime}
      Content-Type: multipart/related; boundary=b; start="<root@example.com>"

      {page}
      {~}Content-ID: <root@example.com>

      {page}
      {^}Content-ID: <root@example.com>

      --b--
  miss:
    - |
      {mime}
      Content-Type: multipart/related; boundary=b; start="<root@example.com>"

      {page}
      Content-ID: <root@example.com>

      {page}
      Content-ID: <ROOT@example.com>

      --b--

root.not-first:
  hit:
    - without: related.type-mismatch
      input: "{related}\n--b\n{~}Content-Type: image/gif\n\n--b\n{^}{html}\n\n--b--\n"
  miss:
    - "{related}\n{page}\n\n{page}\n\n--b--\n"
    - "{related}\n{image}\n\n{image}\n\n--b--\n"

root.not-html:
  hit:
    - says: '"image/gif"'
      input: "{related}\n--b\n{^}Content-Type: image/gif\n\n--b--\n"
    - {says: empty, input: "{related}\n--b\n{^}{html}\n\n--b--\n"}
    - "{mime}\n{^}Content-Type: multipart/mixed; boundary=b\n\n{page}\n\n<p>Hello\n--b--\n"
  miss:
    - "{related}\n{page}\n\n<p>Hello\n--b--\n"
    - "{mime}\n{html}\n\n<p>Hello\n"
    - {profile: mail, input: "{mail}\n\nHello\n"}
