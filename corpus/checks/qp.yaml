qp.line-too-long:
  hit:
    - says: '77'
      input: |
        {printable}
        {x*76}{^}=
        x
  miss:
    - |
      {printable}
      {x*75}=
      {x*76}{sp}

qp.lowercase-hex:
  hit:
    - count: 3
      says: =3d
      input: |
        {printable}
        a{^}=3db=3d{x*40}=3d
  miss:
    - |
      {printable}
      a=3Dd=41f

qp.bad-escape:
  hit:
    - |
      {printable}
      <a href{^}="a.html">
    - |
      {printable}
      a{^}={cr}b
    - count: 1
      input: |
        {printable}
        a{^}==41
        b
  miss:
    - |
      {printable}
      a =
      b={sp}
      c
    - |-
      {printable}
      a=4

qp.truncated-escape:
  hit:
    - without: qp.bad-escape
      input: |-
        {printable}
        a{^}=4
    - without: qp.bad-escape
      input: |
        {mixed}
        --b
        Content-Transfer-Encoding: quoted-printable

        Text{^}=
        --b--
  miss:
    - |-
      {printable}
      a=41
    - conforming: true
      input: |
        {mixed}
        --b
        Content-Transfer-Encoding: quoted-printable

        Text=

        --b--
    - |
      {lf-only}{printable}
      Text=

qp.illegal-octet:
  hit:
    - count: 3
      without: [cte.8bit-data, cte.nul]
      input: |
        {printable}
        Caf{^}{E9}{x*40}{7F}{nul}
  miss:
    - |
      {printable}
      Caf=E9{tab}~

qp.trailing-whitespace:
  hit:
    - |
      {printable}
      Regards,{^}{sp}{tab}
      Ann
    - |
      {printable}
      {x*20}{^}{ *50}
      Ann
    - |
      {printable}
      a={^}{sp}
      b
  miss:
    - |
      {printable}
      Regards,=20
      Ann =
      Roe

qp.encoded-line-break:
  hit:
    - |
      {printable}
      One{^}=0D=0ATwo
    - |
      {printable}
      One{^}=0D=
      =0ATwo
  miss:
    - |
      {printable}
      One=0ATwo=0D
    - |-
      {mime}
      Content-Type: image/gif
      Content-Transfer-Encoding: quoted-printable

      One=0D=0ATwo
    - |-
      {mime}
      Content-Type: text/plain; charset=utf-16le
      Content-Transfer-Encoding: quoted-printable

      =0D=0A

qp.break-in-binary:
  hit:
    - |-
      {mime}
      Content-Type: image/gif
      Content-Transfer-Encoding: quoted-printable

      GIF89a{^}
      =00
  miss:
    - |
      {mixed}
      {image}
      Content-Transfer-Encoding: quoted-printable

      GIF89a=
      =0D=0A
      --b--
    - |
      {mime}
      Content-Type: image/svg+xml
      Content-Transfer-Encoding: quoted-printable

      <svg/>
