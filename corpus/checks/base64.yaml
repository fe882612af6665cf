base64.line-too-long:
  hit:
    - says: '80'
      input: |
        {encoded}
        {AAAA*19}{^}AAAA
  miss:
    - conforming: true
      input: |
        {encoded}
        {AAAA*19}{sp}
        AAA

        A AAAA

base64.bad-char:
  hit:
    - count: 2
      conforming: true
      input: |
        {encoded}
        VGV4{^}!dA*==
    - |
      {encoded}
      {AAAA*19}
      {AAAA*10}{^}-{AAAA*8}
  miss:
    - |
      {encoded}
      VG V4{tab}
      +/8=

base64.truncated:
  hit:
    - |
      {encoded}
      VGV4{^}dA
    - |
      {encoded}
      VGV4{^}d
  miss:
    - conforming: true
      input: |
        {encoded}
        VGV4d
        A=
        =

base64.bad-padding:
  hit:
    - without: base64.truncated
      input: |
        {encoded}
        VGV4dA{^}=
    - |
      {encoded}
      VGV4{^}====
    - |
      {encoded}
      VGU{^}==
  miss:
    - |
      {encoded}
      VGU=

base64.data-after-padding:
  hit:
    - says: [gets 2, gets 4]
      without: base64.bad-padding
      input: |
        {encoded}
        VGU={^}eHQ=
  miss:
    - |
      {encoded}
      VGU=
       !

base64.nonzero-pad-bits:
  hit:
    - |
      {encoded}
      VGV4d{^}B==
    - |
      {encoded}
      VG{^}V=
  miss:
    - |
      {encoded}
      VGV4dw==
