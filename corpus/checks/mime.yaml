mime.version-missing:
  hit:
    - |
      {^}Subject: a
      {html}

      Text
    - |
      {^}Subject: a

      Café
    - |
      {mime}
      Content-Type: message/rfc822

      {^}Subject: a
      Content-Transfer-Encoding: 7bit

      Text
  miss:
    - |
      Subject: a

      Text
    - |
      {mixed}
      {page}

      Text
      --b--
    - |
      {mime}
      Content-Type: message/rfc822

      Subject: a

      Café

mime.version-invalid:
  hit:
    - says: '1.1'
      input: |
        MIME-Version: {^}1.1

        Text
    - |
      MIME-Version: {^}1.0;

      Text
  miss:
    - |
      MIME-Version: (a) 1.(b)
       0 (c)

      Text

mime.duplicate-field:
  hit:
    - says: [differ, text/plain, text/html]
      input: |
        {mime}
        {~}Content-Type: text/plain
        {^}content-type: text/html

        Text
    - says: same
      input: |
        {~}{mime}
        {^}{mime}

        Text
  miss:
    - |
      {mixed}
      --b
      {mime}
      {mime}
      X-A: 1
      X-A: 2

      Text
      --b--

mime.duplicate-extension:
  hit:
    - without: mime.duplicate-field
      input: |
        {mime}
        {~}Content-Disposition: inline
        {^}Content-Disposition: attachment

        Text
  miss:
    - |
      {mime}
      Content-Language: en
      Content-Language: fr
      Content-Disposition: inline

      Text

mime.content-encoding:
  hit:
    - says: gzip
      input: |
        {mime}
        {^}Content-Encoding: gzip

        Text
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: 7bit
      X-Content-Encoding: gzip

      Text
