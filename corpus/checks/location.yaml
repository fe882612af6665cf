location.multiple:
  hit:
    - says: [a different, '"a.gif"', '"b.gif"']
      input: "{mime}\n{~}Content-Location: a.gif\n{^}content-location: b.gif\n"
  miss:
    - "{mime}\nContent-Location: a.gif\nSnapshot-Content-Location: b.gif\n"

location.duplicate:
  hit:
    - says: ['"http://example.com/a.gif"', a different body, Part 1.2]
      input: |
        {mime}
        Content-Location: http://example.com/
        Content-Type: multipart/related; type="text/html"; boundary=b

        {page}

        {image}
        {~}Content-Location: x/../a.gif

        one
        {image}
        {^}Content-Location: http://example.com/
         a.gif#top

        two
        --b--
    - says: the same body
      input: |
        {related}
        {page}
        {~}Content-Location: a

        one
        --b
        Content-Type: multipart/mixed; boundary=c

        --c
        Content-Transfer-Encoding: base64
        {^}Content-Location: =?us-ascii?Q?a?=

        b25l
        --c--
        --b--
  miss:
    - conforming: true
      input: |
        {related}
        {page}
        Content-Location: a

        --b
        Content-Type: multipart/related; type="text/plain"; boundary=c

        --c
        Content-Location: a

        --c--
        --b
        Content-Type: multipart/alternative; boundary=c

        --c
        Content-Location: b

        --c
        Content-Location: b

        --c--
        --b--
    - "{mixed}\n--b\nContent-Location: a\n\n--b\nContent-Location: a\n\n--b--\n"

location.near-duplicate:
  hit:
    - without: location.duplicate
      input: |
        {related}
        {page}
        {~}Content-Location: http://example.com/?a%2eb

        {image}
        {^}Content-Location: HTTP://Example.com:80?A.b

        --b--
  miss:
    - |
      {related}
      {page}
      Content-Location: http://example.com/

      {image}
      Content-Location: http://example.com:443/

      {image}
      Content-Location: http://example.com/

      --b--

location.empty:
  hit:
    - "{mime}\n{^}Content-Location:\n"
    - "{mime}\n{^}Content-Location: (none at all)\n"
  miss:
    - "{mime}\nContent-Location:\n a.gif\n"

location.unencoded-char:
  hit:
    - {says: '0x20', without: location.syntax, input: "{mime}\nContent-Location: my{^} file.gif\n"}
    - "{mime}\nContent-Location: caf{^}é.gif\n"
    - "{mime}\nContent-Location: file:///C:{^}\\a.gif\n"
    - "{mime}\nContent-Location: http://example.com/css?family=A{^}|B\n"
    - "{mime}\nContent-Location: =?us-ascii?Q?a_b?={^} c\n"
    - "{mime}\nContent-Location: a\n b{^}^c\n"
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Location: (the | page) http://example.com/a_(b{sp}
          c)/d~e;f=$g (saved) (by (a) \) writer)
    - conforming: true
      input: "{mime}\nContent-Location: =?us-ascii?Q?a_b|?= =?us-ascii?Q?c\n d?=\n"
    - "{mime}\nContent-Location: (a|b)http://example.com/\n"

location.enclosed:
  hit:
    - without: location.unencoded-char
      input: "{mime}\nContent-Location: {^}<http://example.com/>\n"
    - {says: quotes, input: "{mime}\nContent-Location:\n {^}\"a.gif\" (the image)\n"}
  miss:
    - {conforming: true, input: "{mime}\nContent-Location: \"http://example.com/\n a.gif\"\n"}

location.syntax:
  hit:
    - {says: hex digits, input: "{mime}\nContent-Location: a/\n 100{^}%.gif\n"}
    - {says: port, input: "{mime}\nContent-Location: http://example.com:{^}www/\n"}
    - {says: bracket, input: "{mime}\nContent-Location: http://example.com/a{^}[1].gif\n"}
    - {says: colon, input: "{mime}\nContent-Location: 10{^}:30.gif\n"}
    - {says: IP address, input: "{mime}\nContent-Location: http://{^}[example]/\n"}
    - {says: user name, input: "{mime}\nContent-Location: ftp://a{^}@b@example.com/\n"}
  miss:
    - "{mime}\nContent-Location: http://[2001:db8::1]:8080/a:b%2F?c:d/e?\n"
    - "{mime}\nContent-Location: ./10:30.gif\n"
    - "{mime}\nContent-Location: =?us-ascii?Q?100%.gif?=\n"

location.fragment:
  hit:
    - {says: '"#top"', input: "{mime}\nContent-Location: http://example.com/{^}#top\n"}
  miss:
    - "{mime}\nContent-Location: http://example.com/%23top (see #1)\n"

location.eword-charset:
  hit:
    - "{mime}\nContent-Location: =?us-ascii?Q?a_?= {^}=?utf-8?Q?b.gif?=\n"
  miss:
    - "{mime}\nContent-Location: =?US-ASCII?Q?a_b.gif?=\n"
    - "{mime}\nContent-Location: =?utf-8?Q?caf=C3=A9.gif?=\n"

location.scheme:
  hit:
    - "{mime}\nContent-Location: {^}file:///C:/a.htm\n"
    - {says: drive, input: "{mime}\nContent-Location: {^}C:/a.htm\n"}
    - {says: not registered, input: "{mime}\nContent-Location: {^}chrome-error://page/\n"}
  miss:
    - "{mime}\nContent-Location: thismessage:/a.htm\n"
    - "{mime}\nContent-Location: URN:example:a\n"
    - "{mime}\nContent-Location: file.htm\n"

location.password:
  hit:
    - "{mime}\nContent-Location: ftp://ann:{^}secret@example.com/\n"
  miss:
    - "{mime}\nContent-Location: ftp://ann:@example.com:21/a:b@c\n"

location.cid-scheme:
  hit:
    - "{mime}\n{^}Content-Location: cid:a@example.com\n"
    - "{mime}\nContent-ID: <a%b@example.com>\n{^}Content-Location: CID:a%25b@example.com\n"
  miss:
    - "{mime}\nContent-ID: <b@example.com>\nContent-Location: cid:a@example.com\n"
    - "{mime}\nContent-Location: cid.gif\n"
