md5.invalid:
  hit:
    - without: md5.mismatch
      input: |
        {mime}
        Content-MD5: {^}d41d8cd98f00b204e9800998ecf8427e

        Text
    - |
      {mime}
      {^}Content-MD5: 1B2M2Y8AsgTpgAmY7PhCfg==
      Content-Type: multipart/mixed; boundary=b

      --b

      Text
      --b--
  miss:
    - |-
      {mime}
      Content-MD5: 1B2M2Y8AsgTpgAmY7PhCfg== (empty)
      {crlf}

md5.mismatch:
  hit:
    - says: g7tJq2qOfMvQaiYe8ioVYw==
      input: |
        {mime}
        Content-MD5: {^}1B2M2Y8AsgTpgAmY7PhCfg==

        Text
  miss:
    - |
      {mime}
      Content-MD5: g7tJq2qOfMvQaiYe8ioVYw==

      Text
    - |
      {lf-only}{mime}
      Content-MD5: g7tJq2qOfMvQaiYe8ioVYw==

      Text
    - |
      {mime}
      Content-Type: image/gif
      Content-Transfer-Encoding: base64
      Content-MD5: sfms3Q2DWbdrnskHZEh+jA==

      VGV4dAo=
