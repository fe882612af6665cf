type.syntax:
  hit:
    - says: html
      input: |
        {mime}
        Content-Type: {^}html

        Text
    - without: param.syntax
      input: |
        {mime}
        Content-Type: {^}text/html, text/plain; charset=us-ascii

        Text
    - |
      {mime}
      Content-Type:{^}

      Text
    - |
      {mime}
      Content-Type: text/plain
      Content-Type: {^}text/

      Text
  miss:
    - conforming: true
      without: type.unregistered-subtype
      input: |
        {mime}
        Content-Type: (a) TEXT (b) /
         Html (c); charset=us-ascii

        Text

type.unknown-top-level:
  hit:
    - |
      {mime}
      Content-Type: {^}binary/octet-stream

      Text
  miss:
    - |
      {mime}
      Content-Type: font/woff2

      Text
    - |
      {mime}
      Content-Type: x-world/x-vrml

      Text

type.private-top-level:
  hit:
    - |
      {mime}
      Content-Type: {^}X-world/vrml

      Text
  miss:
    - |
      {mime}
      Content-Type: model/x-vrml

      Text

type.unregistered-subtype:
  hit:
    - says: image/jpg
      input: |
        {mime}
        Content-Type: image/{^}jpg

        Text
    - conforming: true
      input: |
        {mime}
        Content-Type: multipart/{^}novel; boundary=b

        --b

        Text
        --b--
  miss:
    - |
      {mime}
      Content-Type: IMAGE/JPEG

      Text
    - |
      {mime}
      Content-Type: image/x-icon

      Text
    - |
      {mime}
      Content-Type: image/x.jpg

      Text

type.name-param:
  hit:
    - |
      {mime}
      Content-Type: application/octet-stream; {^}NAME=a.bin

      Text
  miss:
    - |
      {mime}
      Content-Type: image/gif; name=a.gif

      Text
