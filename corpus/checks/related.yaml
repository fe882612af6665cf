related.type-missing:
  hit:
    - |
      {mime}
      {^}Content-Type: multipart/related; boundary=b

      {page}

      <p>Hello
      --b--
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; TYPE="Text/HTML"

        {page}

        <p>Hello
        --b--

related.type-syntax:
  hit:
    - without: related.type-mismatch
      says: '"text/html; charset=utf-8"'
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; {^}type="text/html; charset=utf-8"

        {page}

        --b--
    - "{mime}\nContent-Type: multipart/related; boundary=b; {^}type=html\n\n{page}\n\n--b--\n"
  miss:
    - "{mime}\nContent-Type: multipart/related; boundary=b; type=text/html\n\n{page}\n\n--b--\n"

related.type-mismatch:
  hit:
    - says: ['"multipart/alternative"', '"text/html"']
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; {~}type="text/html"

        --b
        {^}Content-Type: multipart/alternative; boundary=c

        --c
        {html}

        <p>Hello
        --c--
        --b--
    - says: text/plain
      input: "{related}\n--b\n{^}\nPlain by default\n--b--\n"
  miss:
    - conforming: true
      without: root.not-html
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; type="multipart/alternative"

        --b
        Content-Type: multipart/alternative; boundary=c

        --c
        {html}

        <p>Hello
        --c
        Content-Type: application/pdf

        --c--
        --b--
    - "{related}\n{image}\n\n{page}\n\n--b--\n"

related.start-syntax:
  hit:
    - without: [root.missing, related.type-mismatch]
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; type="text/html";
         {^}start="cid:root@example.com"

        {image}

        {page}
        Content-ID: <root@example.com>

        --b--
  miss:
    - conforming: true
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; type="text/html";
         start="<\"the root\"@example.com>"

        {image}

        {page}
        Content-ID: (first) <"the root"@example.com>

        --b--

related.start-info:
  hit:
    - says: '"gone@example.com"'
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; type="text/html";
         {^}start-info=" <root@example.com> <gone@example.com>"

        {page}
        Content-ID: <root@example.com>

        --b--
    - says: not a list
      input: "{mime}\nContent-Type: multipart/related; boundary=b; {^}start-info=\"<x\"\n\n--b\n\n--b--\n"
  miss:
    - without: ref.unreferenced-part
      input: |
        {mime}
        Content-Type: multipart/related; boundary=b; type="text/html";
         start-info="<info@example.com>"

        {page}

        <p>Hello
        --b
        Content-ID: <info@example.com>

        --b--
    - "{mime}\nContent-Type: multipart/related; boundary=b; start-info=\"-o <x\"\n\n--b\n\n--b--\n"

related.absent:
  hit:
    - without: ref.cid-unresolved
      says: part 1.2
      input: |
        {mixed}
        {page}

        <img src="{^}cid:a@example.com">
        {image}
        {~}Content-ID: <a@example.com>

        --b--
    - |
      {mixed}
      {image}
      {~}Content-Location: http://example.com/a.gif

      --b
      Content-Type: multipart/related; type="text/html"; boundary=c

      --c
      {html}

      <img src="{^}http://example.com/a.gif">
      --c--
      --b--
  miss:
    - |
      {mime}
      Content-Location: http://example.com/all.mht
      Content-Type: multipart/related; type="text/html"; boundary=b

      {page}

      <a href="all.mht">This file</a>
      --b--
    - |
      {mime}
      {html}
      Content-Location: http://example.com/page

      <a href="page#top">Top</a>

related.location-is-root:
  hit:
    - |
      {mime}
      {~}Content-Location: http://example.com/index.html
      Content-Type: multipart/related; type="text/html"; boundary=b

      {page}
      {^}Content-Location: index.html

      --b--
  miss:
    - |
      {mime}
      Content-Location: http://example.com/
      Content-Type: multipart/related; type="text/html"; boundary=b

      {page}
      Content-Location: index.html

      --b--

related.part-unlabelled:
  hit:
    - "{related}\n{page}\n\n--b\n{^}Content-Type: image/gif\n\n--b--\n"
    - says: 'only a cid: location'
      input: "{related}\n{page}\n\n--b\n{^}Content-Location: cid:a@example.com\n\n--b--\n"
  miss:
    - "{related}\n{page}\n\n{image}\nContent-Location: a.gif\n\n--b--\n"
    - "{mixed}\n{page}\n\n{image}\n\n--b--\n"
