charset.unregistered:
  hit:
    - {says: '"utf8"', input: "{mime}\nContent-Type: text/plain; charset={^}utf8\n"}
    - "{mime}\nContent-Type: text/html; charset={^}\"unicode\"\n"
    - "{mime}\nContent-Type: text/plain; charset={^}ASCII\n"
    - "{mime}\nContent-Type: text/plain; charset={^}\"\"\n"
    - "{mime}\nSubject: {^}=?utf8?Q?caf=C3=A9?=\n"
  miss:
    - "{mime}\nContent-Type: text/plain; charset=Latin1\n"
    - "{mime}\nContent-Type: text/plain; charset=x-mine\n"
    - "{mime}\nContent-Type: image/gif; charset=binary\n"

charset.unchecked:
  hit:
    - "{mime}\nContent-Type: text/plain; charset={^}x-mine\n"
    - "{mime}\nContent-Type: text/plain; charset={^}unknown-8bit\n"
  miss:
    - "{mime}\nContent-Type: text/plain; charset=koi8-r\n"

charset.not-for-text:
  hit:
    - without: [text.bare-newline, text.control-char]
      input: |
        {mime}
        Content-Type: text/plain; charset={^}UTF-16LE
        Content-Transfer-Encoding: base64

        YQANAAoA
    - "{mime}\nContent-Type: text/html; charset={^}unicode\n"
    - "{mime}\nContent-Type: text/plain; charset={^}UTF-32\n"
    - "{mime}\nContent-Type: text/plain; charset={^}IBM037\n"
  miss:
    - "{mime}\nContent-Type: application/xml; charset=UTF-16\n"
    - "{mime}\nContent-Type: text/plain; charset=UTF-7\n"
    - "{mime}\nContent-Type: text/plain; charset=ISO-2022-KR\n"

charset.undeclared:
  hit:
    - says: '0xC3'
      without: charset.missing
      input: |
        {mime}
        Content-Type: text/plain
        Content-Transfer-Encoding: quoted-printable

        caf{^}=C3=A9
    - "{mail}\n\n{^}{esc}$B$3{esc}(B\n"
  miss:
    - "{mime}\nContent-Type: text/html\nContent-Transfer-Encoding: 8bit\n\ncafé\n"
    - "{mail}\n\n{esc}[1mbold\n"

charset.missing:
  hit:
    - {profile: mail, level: warning, input: "{mail}\n{^}Content-Type: text/plain\n\nHello\n"}
    - {level: note, input: "{mime}\n{^}Content-Type: text/html\n\n<p>Hello\n"}
  miss:
    - "{mail}\n\nHello\n"
    - "{mime}\nContent-Type: text/css\n\n"

charset.invalid-sequence:
  hit:
    - "{mime}\n{html}\nContent-Transfer-Encoding: 8bit\n\ncaf{^}é\n"
    - "{mime}\nContent-Type: text/plain; charset=utf-8\n\né{^}{C0 AF}\n"
    - "{mime}\nContent-Type: text/plain; charset=utf-8\n\n{^}{ED A0 80}\n"
    - "{mime}\nContent-Type: text/plain; charset=utf-8\n\n{^}{F4 90 80 80}\n"
    - "{mime}\nContent-Type: text/plain; charset=Shift_JIS\n\nab{^}{82}"
    - "{mime}\nContent-Type: image/svg+xml; charset=utf-8\n\n<svg>{^}{FF}</svg>\n"
  miss:
    - "{mime}\nContent-Type: text/plain; charset=utf-8\n\n{F4 8F BF BF}\n"
    - "{mime}\nContent-Type: text/plain; charset=iso-8859-1\n\ncaf{E9}\n"
    - "{mime}\nContent-Type: image/gif; charset=utf-8\n\nGIF89a{FF}\n"

charset.c1-range:
  hit:
    - {count: 2, input: "{mime}\nContent-Type: text/plain; charset=latin1\n\n{E9} {^}{93}Hi{94}\n"}
  miss:
    - "{mime}\nContent-Type: text/plain; charset=windows-1252\n\n{93}Hi{94}\n"
    - "{mime}\nContent-Type: text/plain; charset=iso-8859-2\n\n{A0}\n"

charset.wider-than-needed:
  hit:
    - {profile: mail, level: warning, input: "{mail}\nContent-Type: text/plain; charset={^}utf-8\n\nHi\n"}
    - {level: note, input: "{mime}\nContent-Type: text/css; charset={^}windows-1251\n\np\n"}
  miss:
    - "{mail}\nContent-Type: text/plain; charset=utf-8\n\ncafé\n"
    - "{mail}\nContent-Type: text/plain; charset=iso-2022-jp\n\nHi\n"

charset.conflict:
  hit:
    - says: ['"utf-8"', '"koi8-r"', meta]
      input: "{mime}\nContent-Type: text/html; charset={~}utf-8\n\n<meta charset={^}koi8-r>\n"
    - "{mime}\nContent-Type: text/plain; charset={~}iso-8859-1\n\n{^}{EF BB BF}Hi\n"
    - "{mime}\nContent-Type: text/css\n\n{~}{EF BB BF}@charset \"{^}koi8-r\";\n"
    - |
      {mime}
      Content-Type: image/svg+xml; charset={~}utf-8

      <?xml version="1.0" encoding="{^}iso-8859-2"?><svg/>
  miss:
    - "{mime}\nContent-Type: text/html; charset=latin1\n\n<meta charset=ISO-8859-1>\n"
    - "{mime}\nContent-Type: application/xml; charset=UTF-16\n\n{FF FE 3C 00}"
    - "{mime}\nContent-Type: text/plain; charset=utf-8\n\n<meta charset=koi8-r>\n"
