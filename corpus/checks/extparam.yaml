extparam.name-syntax:
  hit:
    - |
      {mime}
      Content-Disposition: inline; {^}filename*00=a.txt

      Text
    - |
      {mime}
      Content-Disposition: inline; {^}file%name=a.txt

      Text
    - |
      {mime}
      Content-Disposition: inline; {^}filename**=a.txt

      Text
    - |
      {mime}
      Content-Disposition: inline; {^}*0=a.txt

      Text
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Disposition: inline; a*=''x; b*0=x; c*0*=''x

        Text

extparam.section-gap:
  hit:
    - says: section 1
      input: |
        {mime}
        Content-Disposition: inline; filename*0=a; {^}filename*2=.txt

        Text
    - |
      {mime}
      Content-Disposition: inline; {^}filename*1=a

      Text
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Disposition: inline; a*2="x y"; a*1*=%a9; a*0*=utf-8''%C3

        Text

extparam.prefix:
  hit:
    - |
      {mime}
      Content-Disposition: inline; filename*={^}a%20b.txt

      Text
    - without: extparam.value-syntax
      input: |
        {mime}
        Content-Disposition: inline; a*0*=utf-8''x; a*1*={^}utf-8''y

        Text
  miss:
    - |
      {mime}
      Content-Disposition: inline; a*0=x; a*1*=%20; b*=''

      Text

extparam.value-syntax:
  hit:
    - |
      {mime}
      Content-Disposition: inline; filename*={^}"utf-8''a.txt"

      Text
    - without: param.unquoted-special
      input: |
        {mime}
        Content-Disposition: inline; filename*=utf-8''a{^} b.txt

        Text
    - |
      {mime}
      Content-Disposition: inline; a*0*=utf-8''x{^}%4; a*1*=1

      Text
    - |
      {mime}
      Content-Disposition: inline; a*=utf-8''x{^}*

      Text
  miss:
    - |
      {mime}
      Content-Disposition: inline; a*0*=utf-8''%c3%a9!; a*1="%*'"

      Text

extparam.language:
  hit:
    - |
      {mime}
      Content-Disposition: inline; filename*=utf-8'{^}en_GB'a.txt

      Text
    - |
      Subject: =?utf-8*{^}francaise?Q?=C3=A9?=

      Text
    - |
      {mime}
      Content-Disposition: inline; filename*=utf-8'{^}en-'a.txt

      Text
  miss:
    - |
      {mime}
      Content-Disposition: inline; filename*=utf-8'es-419'a.txt

      Text

extparam.conflict:
  hit:
    - says: [a.txt, b.txt]
      input: |
        {mime}
        Content-Disposition: inline; {~}filename=a.txt; {^}filename*=utf-8''b.txt

        Text
    - without: boundary.not-found
      input: |
        {mime}
        Content-Type: multipart/mixed; {~}boundary*0=c; {^}boundary=b

        --b

        Text
        --b--
  miss:
    - |
      {mime}
      Content-Disposition: inline; a="é b"; a*=iso-8859-1''%E9%20b

      Text
