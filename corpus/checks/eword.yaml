eword.syntax:
  hit:
    - |
      Subject: {^}=?utf-8?Q?Caf=C3=A9??=

      Text
    - |
      Subject: a {^}=?utf-8?X?Caf?= b

      Text
    - |
      Subject: {^}=?utf-8?Q??=

      Text
    - |
      Subject: {^}=?utf.8?Q?a?=

      Text
    - |
      Subject: a
      To: a@example.com ({^}=?utf-8?a?=)

      Text
  miss:
    - conforming: true
      input: |
        Subject: =?utf-8?q?Caf=C3=A9?= 2+2=? ?= =?utf-8*fr?b?w6k=?=

        Text

eword.whitespace:
  hit:
    - |
      {mime}
      Content-Location:
       =?us-ascii?Q?http://example.com/
       a{^} b?=

      Text
    - without: eword.bad-payload
      input: |
        Subject: =?utf-8?Q?Caf=C3=A9{^} menu?=

        Text
    - |
      Subject: =?utf-8?B?w6nD{^}
       qQ==?=

      Text
  miss:
    - |
      Subject: =?utf-8?Q?Is this? Yes?=

      Text
    - without: [eword.misplaced, eword.ascii-only]
      input: |
        {mime}
        Content-Location: =?us-ascii?Q?http://example.com/
         a_b?=

        Text

eword.too-long:
  hit:
    - says: '76'
      input: |
        Subject:
         {^}=?utf-8?Q?=C3=A9{x*58}?=

        Text
  miss:
    - conforming: true
      input: |
        Subject:
         =?utf-8?Q?=C3=A9{x*57}?=

        Text
    - without: eword.line-too-long
      input: |
        {mime}
        Content-Location: =?us-ascii?Q?http://example.com/a_{x*80}?=

        Text

eword.line-too-long:
  hit:
    - says: '77'
      input: |
        Subject: =?utf-8?Q?=C3=A9?= {x*48}{^}x

        Text
  miss:
    - |
      Subject: =?utf-8?Q?=C3=A9?= {x*48}
       {x*77}

      Text

eword.bad-payload:
  hit:
    - |
      Subject: =?utf-8?B?{^}w6k?=

      Text
    - |
      Subject: =?utf-8?B?w6k={^}w6k=?=

      Text
    - |
      Subject: =?utf-8?B?w6{^}!k?=

      Text
    - |
      Subject: =?utf-8?Q?a{^}=4?=

      Text
    - |
      Subject: =?utf-8?Q?Caf{^}é?=

      Text
  miss:
    - |
      Subject: =?utf-8?B?w6k=?= =?utf-8?B?w6nDqQ==?= =?utf-8?Q?=3D?=

      Text

eword.lowercase-hex:
  hit:
    - |
      Subject: =?utf-8?Q?Caf=C3{^}=a9?=

      Text
  miss:
    - |
      Subject: =?utf-8?q?=C3=A9af?=

      Text

eword.context-char:
  hit:
    - says: phrase
      input: |
        From: =?utf-8?Q?Roe{^},_Ren=C3=A9?= <r@example.com>

        Text
    - says: comment
      input: |
        From: r@example.com (=?utf-8?Q?Ren=C3=A9{^}\?=)

        Text
  miss:
    - |
      From: r@example.com (=?utf-8?Q?Roe,_"Ren=C3=A9?=)
      Subject: =?utf-8?Q?(=C3=A9)?=

      Text

eword.not-separated:
  hit:
    - |
      Subject: Caf{^}=?utf-8?Q?=C3=A9?=

      Text
    - count: 2
      without: eword.syntax
      input: |
        Subject: {^}=?utf-8?Q?=C3=A9?==?utf-8?Q?=C3=A9?=

        Text
    - |
      From: {^}=?utf-8?Q?Ren=C3=A9?=<r@example.com>

      Text
  miss:
    - |
      Subject:=?utf-8?Q?=C3=A9?=
      From: r@example.com (=?utf-8?Q?Ren=C3=A9?=)

      Text

eword.misplaced:
  hit:
    - says: quoted
      input: |
        From: "{^}=?utf-8?Q?Ren=C3=A9?=" <r@example.com>

        Text
    - |
      From: {^}=?utf-8?Q?Ren=C3=A9?=@example.com

      Text
    - |
      From: <r@{^}=?utf-8?Q?=C3=A9?=>

      Text
    - |
      Received: by example.com ({^}=?utf-8?Q?=C3=A9?=); 4 Jan 2021 10:00 +0000
      Subject: a

      Text
    - |
      {mime}
      Content-Type: text/plain; name={^}=?utf-8?Q?=C3=A9?=

      Text
  miss:
    - conforming: true
      input: |
        To: a@example.com, =?utf-8?Q?Ren=C3=A9?= <r@example.com>
        Subject: " =?utf-8?Q?=C3=A9?= "
        {mime} (=?utf-8?Q?=C3=A9?=)

        Text

eword.split-char:
  hit:
    - count: 1
      without: charset.invalid-sequence
      input: |
        Subject: {^}=?utf-8?Q?Caf=C3?= =?utf-8?Q?=A9?=

        Text
    - without: charset.invalid-sequence
      input: |
        Subject: {^}=?shift_jis?Q?=82?= =?shift_jis?Q?=A0?=

        Text
    - says: ASCII
      input: |
        Subject: {^}=?iso-2022-jp?B?GyRCJCI=?=

        Text
  miss:
    - conforming: true
      without: eword.control-char
      input: |
        Subject: =?iso-2022-jp?B?GyRCJCIbKEI=?= =?iso-8859-1?Q?=C3?=

        Text
    - |
      Subject: =?utf-8?Q?=C3x?=

      Text

eword.control-char:
  hit:
    - says: CR
      input: |
        Subject: {^}=?utf-8?Q?One=0D=0ATwo?=

        Text
    - says: NUL
      input: |
        Subject: {^}=?utf-8?Q?One=00?=

        Text
    - says: U+0085
      input: |
        Subject: {^}=?iso-8859-1?Q?=85?=

        Text
  miss:
    - |
      Subject: =?utf-8?Q?=09=C3=85?= =?windows-1252?Q?=85?=

      Text

eword.ascii-only:
  hit:
    - count: 1
      input: |
        Subject: {^}=?utf-8?B?TWlu?= =?utf-8?Q?utes?=

        Text
  miss:
    - |
      Subject: =?utf-8?B?TWlu?= =?utf-8?Q?=C3=A9?=

      Text
    - |
      Subject: =?utf-8?Q?a=3D?= =?utf-8?Q?=3Fb?=

      Text

eword.with-utf8:
  hit:
    - |
      Subject: {~}=?utf-8?Q?Caf=C3=A9?=
      Comments: Caf{^}é

      Text
  miss:
    - |
      Subject: =?utf-8?Q?Caf=C3=A9?=

      Café
