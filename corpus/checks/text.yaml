text.bare-newline:
  hit:
    - count: 2
      input: |
        {mime}
        Content-Transfer-Encoding: quoted-printable

        one{^}=0Atwo=0D
        three
    - count: 4
      input: |
        {mime}
        Content-Transfer-Encoding: binary

        {x*15}
        one{^}{lf}two{cr}{cr}
        three{cr}{join}
    - |
      {mime}
      Content-Transfer-Encoding: base64

      {^}Cm9uZQ0K
    - count: 1
      input: |
        {lf-only}{mime}
        Content-Transfer-Encoding: quoted-printable

        one
        two{^}=0Athree
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: quoted-printable

      one=0D=
      =0Atwo=09=3D0A{lf}three
    - "{mime}\nContent-Transfer-Encoding: base64\n\nb25lDQo=\n"
    - "{mime}\nContent-Type: application/json\nContent-Transfer-Encoding: base64\n\nb25lCg==\n"
    - "{mime}\n\none{lf}two\n"

text.control-char:
  hit:
    - {count: 2, says: U+0007, input: "{mail}\n\nding{^}{07}{7F}\n"}
    - "{mime}\nContent-Type: text/plain; charset=utf-8\n\n{^}{esc}[1m\n"
  miss:
    - "{mail}\n\na{tab}b{0C}\n"
    - "{mime}\nContent-Type: text/plain; charset=iso-2022-jp\n\n{esc}$B$3{esc}(B\n"
    - "{mime}\n{html}\n\nding{07}\n"
