multipart.no-parts:
  hit:
    - |
      {mixed}
      Preamble
      {^}--b--
  miss:
    - |
      {mixed}
      --b

      --b--

multipart.ignored-delimiter:
  hit:
    - says: epilogue
      conforming: true
      input: |
        {mixed}
        --b

        Text
        --b--
        {^}--b

        More
    - says: preamble
      without: boundary.collision
      input: |
        {mixed}
        {^}--bx
        --b

        Text
        --b--
  miss:
    - |
      {mixed}
      Not --b
      --b

      Text
      --b--
      -- b

multipart.filler-8bit:
  hit:
    - says: preamble
      input: |
        {mixed}
        Cod{^}{E9}
        --b

        Text
        --b--
    - says: epilogue
      input: |
        {mixed}
        --b

        Text
        --b--
        {^}{E9}
  miss:
    - |
      {mixed}
      Preamble
      --b

      Café
      --b--
      Epilogue
