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

alternative.cid-reused:
  hit:
    - without: cid.duplicate
      count: 2
      input: |
        {mime}
        Content-Type: multipart/alternative; boundary=b
        {~}Content-ID: <a@example.com>

        --b
        {^}Content-ID: <a@example.com>

        {page}
        Content-ID: <a@example.com>

        --b--
  miss:
    - |
      {mime}
      Content-Type: multipart/alternative; boundary=b
      Content-ID: <whole@example.com>

      --b
      Content-ID: <a@example.com>

      {page}
      Content-ID: <a@example.com>

      --b--
