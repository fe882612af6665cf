alternative.order:
  hit:
    - |
      {mime}
      Content-Type: multipart/alternative; boundary=b

      --b
      {~}{html}

      Text
      --b
      {^}Content-Type: text/plain

      Text
      --b--
  miss:
    - |
      {mime}
      Content-Type: multipart/alternative; boundary=b

      --b

      Text
      {page}

      Text
      --b--
    - |
      {mixed}
      {page}

      Text
      --b

      Text
      --b--
