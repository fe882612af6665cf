cte.syntax:
  hit:
    - without: cte.unknown
      input: |
        {mime}
        Content-Transfer-Encoding: {^}"base64"

        VGV4dA==
    - |
      {mime}
      Content-Transfer-Encoding: {^}base64;

      VGV4dA==
    - |
      {mime}
      Content-Transfer-Encoding:{^}

      Text
    - |
      {mime}
      Content-Transfer-Encoding: {^}7bit, base64

      Text
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Transfer-Encoding: (a)
         BASE64 (b)

        VGV4dA==

cte.unknown:
  hit:
    - says: 8-bit
      without: cte.8bit-data
      input: |
        {mime}
        Content-Transfer-Encoding: {^}8-bit

        Café
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: x-8-bit

      Text
    - |
      {mime}
      Content-Transfer-Encoding: 8Bit

      Text

cte.private:
  hit:
    - |
      {mime}
      Content-Transfer-Encoding: {^}X-uuencode

      Text
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: uuencode

      Text

cte.composite:
  hit:
    - without: [boundary.not-found, base64.bad-char]
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary=b
        Content-Transfer-Encoding: {^}base64

        --b

        Text
        --b--
    - without: [boundary.not-found, boundary.unclosed]
      input: |
        {mime}
        Content-Type: multipart/mixed; boundary=b
        Content-Transfer-Encoding: {^}base64

        LS1iDQoNClRleHQNCi0tYi0tDQo=
    - without: rfc822.fields-missing
      input: |
        {mime}
        Content-Type: message/rfc822
        Content-Transfer-Encoding: {^}quoted-printable

        Sub=
        ject: a

        Text
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: message/global
        Content-Transfer-Encoding: base64

        U3ViamVjdDogYQ0KDQpUZXh0DQo=

cte.not-7bit:
  hit:
    - |
      {mime}
      Content-Type: message/partial; id=a; number=1
      Content-Transfer-Encoding: {^}8bit

      Text
  miss:
    - |
      {mime}
      Content-Type: message/partial; id=a; number=1
      Content-Transfer-Encoding: 7bit

      Text

cte.8bit-data:
  hit:
    - count: 2
      says: ['0xC3', by default]
      input: |
        {mime}

        Caf{^}é
    - |
      {mime}
      Content-Transfer-Encoding: base64

      VGV4{^}{E9}dA==
    - count: 1
      without: cte.inner-wider
      input: |
        {mixed}
        --b
        Content-Transfer-Encoding: 8bit

        Caf{^}{E9}
        --b--
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: 8bit

      Café
    - |
      {mime}
      Subject: Café

      Text

cte.nul:
  hit:
    - |
      {mime}
      Content-Transfer-Encoding: 8bit

      A{^}{nul}B
    - count: 1
      input: |
        {mixed}
        --b
        Content-Transfer-Encoding: binary

        A{^}{nul}B
        --b--
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: binary

      A{nul}B

cte.binary-in-composite:
  hit:
    - says: bare LF
      without: [line.bare-lf, cte.inner-wider]
      input: |
        {mixed}
        {image}
        Content-Transfer-Encoding: binary

        A{^}{lf}B
        --b--
    - |
      {mixed}
      {image}
      Content-Transfer-Encoding: binary

      {x*998}{^}x
      --b--
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Transfer-Encoding: binary
        Content-Type: multipart/mixed; boundary=b

        {image}
        Content-Transfer-Encoding: binary

        A{lf}B{cr}{nul}{FF}
        --b--
    - |
      {lf-only}{mixed}
      {image}
      Content-Transfer-Encoding: binary

      A
      B
      --b--

cte.inner-wider:
  hit:
    - |
      {~}{mixed}
      --b
      Content-Transfer-Encoding: {^}8bit

      Text
      --b--
  miss:
    - |
      {mixed}
      --b
      Content-Transfer-Encoding: base64

      VGV4dA==
      --b--

cte.binary:
  hit:
    - profile: mail
      input: |
        {mail}
        Content-Transfer-Encoding: {^}binary

        Text
  miss:
    - |
      {mime}
      Content-Transfer-Encoding: binary

      Text
