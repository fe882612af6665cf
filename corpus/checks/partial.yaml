partial.params:
  hit:
    - says: id
      input: |
        {mime}
        {^}Content-Type: message/partial; number=1

        Text
    - |
      {mime}
      Content-Type: message/partial; id=a; number={^}0

      Text
    - |
      {mime}
      Content-Type: message/partial; id=a; number={^}3; total=2

      Text
  miss:
    - |
      {mime}
      Content-Type: message/partial; id=a; number=2; total=2

      Text
