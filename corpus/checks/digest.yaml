digest.non-message:
  hit:
    - |
      {mime}
      Content-Type: multipart/digest; boundary=b

      --b
      {^}Content-Type: text/plain

      Text
      --b--
  miss:
    - |
      {mime}
      Content-Type: multipart/digest; boundary=b

      --b

      Subject: a

      Text
      --b
      Content-Type: message/global

      Subject: a

      Text
      --b--
