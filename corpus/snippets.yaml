# Text that many cases share. None of it deviates in either profile.

# The fields that a mail needs.
mail: |-
  Date: Mon, 4 Jan 2021 10:00:00 +0000
  From: ann@example.com
  Message-ID: <1@example.com>
  MIME-Version: 1.0

mime: 'MIME-Version: 1.0'

# Each of these is a top header and the empty line after it. The boundary is "b".
mixed: |
  {mime}
  Content-Type: multipart/mixed; boundary=b
related: |
  {mime}
  Content-Type: multipart/related; type="text/html"; boundary=b

html: 'Content-Type: text/html; charset=us-ascii'

# A delimiter line and the first field of a part.
page: |-
  --b
  {html}
image: |-
  --b
  Content-Type: image/gif

# A top header and the empty line after it, for a body in quoted-printable or in base64.
printable: |
  {mime}
  Content-Transfer-Encoding: quoted-printable
encoded: |
  {mime}
  Content-Type: image/gif
  Content-Transfer-Encoding: base64

# The header of a page that is sent by itself, and the empty line after it.
lone-page: |
  {mime}
  {html}
