rfc822.fields-missing:
  hit:
    - |
      {mime}
      Content-Type: message/rfc822

      {^}To: ann@example.com

      Text
    - |
      {mime}
      Content-Type: multipart/digest; boundary=b

      --b

      {^}To: ann@example.com

      Text
      --b--
  miss:
    - |
      {mime}
      Content-Type: message/rfc822

      subject: a

      Text
