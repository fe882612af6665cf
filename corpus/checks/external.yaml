external.param-missing:
  hit:
    - says: access-type
      input: |
        {mime}
        {^}Content-Type: message/external-body

        Content-ID: <a@example.com>
    - says: site
      input: |
        {mime}
        {^}Content-Type: message/external-body; access-type=FTP; name=a

        Content-ID: <a@example.com>
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: message/external-body; access-type=local-file; name=a

        Content-ID: <a@example.com>

external.param-value:
  hit:
    - |
      {mime}
      Content-Type: message/external-body; access-type=x-a; size={^}1K

      Content-ID: <a@example.com>
    - |
      {mime}
      Content-Type: message/external-body; access-type=x-a; expiration={^}soon

      Content-ID: <a@example.com>
    - |
      {mime}
      Content-Type: message/external-body; access-type=x-a; permission={^}write

      Content-ID: <a@example.com>
    - |
      {mime}
      Content-Type: message/external-body; access-type=tftp; mode={^}image

      Content-ID: <a@example.com>
  miss:
    - |
      {mime}
      Content-Type: message/external-body; access-type=ftp; name=a; site=example.com;
       mode=LOCAL8; size=10; permission=read-write; expiration="4 Jan 21 10:00 GMT"

      Content-ID: <a@example.com>

external.cid-missing:
  hit:
    - |
      {mime}
      Content-Type: message/external-body; access-type=x-a
      Content-ID: <a@example.com>

      {^}Content-Type: text/plain

      Content-ID: <b@example.com>
  miss:
    - |
      {mime}
      Content-Type: message/external-body; access-type=x-a

      Content-Type: text/plain
      content-id: <a@example.com>
