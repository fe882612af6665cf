disposition.syntax:
  hit:
    - |
      {mime}
      Content-Disposition: {^}filename=a.txt

      Text
    - |
      {mime}
      Content-Disposition: {^}"inline"

      Text
    - |
      {mime}
      Content-Disposition: inline; size={^}1K

      Text
  miss:
    - |
      {mime}
      Content-Disposition: (a) INLINE (b); size=1024

      Text

disposition.unknown-type:
  hit:
    - |
      {mime}
      Content-Disposition: {^}download

      Text
  miss:
    - |
      {mime}
      Content-Disposition: x-download

      Text

disposition.date:
  hit:
    - says: zone
      input: |
        {mime}
        Content-Disposition: inline; read-date={^}"4 Jan 2021 10:00 GMT"

        Text
    - |
      {mime}
      Content-Disposition: inline; creation-date={^}"2021-01-04"

      Text
    - says: quotes
      input: |
        {mime}
        Content-Disposition: inline; modification-date={^}4 Jan 2021 10:00 +0000

        Text
  miss:
    - |
      {mime}
      Content-Disposition: inline; read-date="Mon, 4 Jan 21 10:00:00 -0500"

      Text

disposition.needs-rfc2231:
  hit:
    - |
      {mime}
      Content-Disposition: inline; filename={^}{x*79}

      Text
    - |
      {mime}
      Content-Disposition: inline; filename={^}"caf{E9}.txt"

      Text
    - |
      {mime}
      Content-Type: message/rfc822

      Subject: a
      Content-Disposition: inline; filename={^}"café.txt"

      Text
  miss:
    - |
      {mime}
      Content-Disposition: inline; a={x*78}; b*0={x*79}; filename="café.txt"

      Text

disposition.needless-quotes:
  hit:
    - |
      {mime}
      Content-Disposition: inline; filename={^}"a.txt"

      Text
  miss:
    - |
      {mime}
      Content-Type: text/plain; name="a.txt"
      Content-Disposition: inline; filename="a b.txt"

      Text

disposition.path:
  hit:
    - |
      {mime}
      Content-Disposition: inline; filename={^}"../a.txt"

      Text
    - |
      {mime}
      Content-Disposition: inline; filename*={^}''a%5Cb.txt

      Text
    - |
      {mime}
      Content-Disposition: inline; filename={^}"C:a.txt"

      Text
    - |
      {mime}
      Content-Disposition: inline; filename={^}..

      Text
  miss:
    - |
      {mime}
      Content-Disposition: inline; filename="..a: b.txt"

      Text
