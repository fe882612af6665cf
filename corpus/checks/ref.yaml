ref.encoded-word:
  hit:
    - "{lone-page}\n<img src=\"{^}=?us-ascii?Q?a_b.gif?=\">\n"
  miss:
    - "{lone-page}\n<a href=\"search?q=?&amp;r=?\">=?us-ascii?Q?a?=</a>\n"

ref.syntax:
  hit:
    - without: ref.unresolved
      says: ['"my file.gif"', white space]
      input: |
        {related}
        {page}

        <img src="{^}my file.gif">
        {image}
        Content-Location: =?us-ascii?Q?my_file.gif?=

        --b--
    - {count: 3, input: "{lone-page}\n<a href=\"{^}a#b#c\"><a href=\"100%\"><a href=\"a#b#c\">\n"}
  miss:
    - "{lone-page}\n<a href=\" a?b=c&amp;d#e \"><a href=\"javascript:go('a b')\">\n"

ref.cid-syntax:
  hit:
    - "{lone-page}\n<img src=\"{^}cid:\">\n"
    - "{lone-page}\n<img src=\"{^}cid:image1\">\n"
    - "{lone-page}\n<img src=\"{^}CID:<a@example.com>\">\n"
    - "{lone-page}\n<img src=\"{^}cid:a/b@example.com\">\n"
    - "{lone-page}\n<img src=\"{^}cid:a%@example.com\">\n"
  miss:
    - "{lone-page}\n<img src=\"cid:a%2Fb%40example.com#c/d\">\n"

ref.mid-syntax:
  hit:
    - "{lone-page}\n<a href=\"{^}mid:1@example.com/a@example.com/b@example.com\">\n"
    - "{lone-page}\n<a href=\"{^}mid:1@example.com/\">\n"
    - "{lone-page}\n<a href=\"{^}mid:1\">\n"
  miss:
    - "{lone-page}\n<a href=\"mid:1@example.com\"><a href=\"mid:1@example.com/a@example.com\">\n"

ref.data-syntax:
  hit:
    - {says: no comma, input: "{lone-page}\n<img src=\"{^}data:image/gif\">\n"}
    - {says: media type, input: "{lone-page}\n<img src=\"{^}data:gif,a\">\n"}
    - {says: parameter, input: "{lone-page}\n<img src=\"{^}data:image/svg+xml;utf8,a\">\n"}
    - {says: white space, input: "{lone-page}\n<img src=\"{^}data:,a b\">\n"}
    - {says: hex digits, input: "{lone-page}\n<img src=\"{^}data:,100%\">\n"}
    - {says: base64, input: "{lone-page}\n<img src=\"{^}data:image/gif;base64,R0lGO\">\n"}
    - {says: base64, input: "{lone-page}\n<img src=\"{^}data:;base64,R=lG\">\n"}
  miss:
    - |
      {lone-page}
      <img src="data:,"><img src="data:;charset=utf-8,a%20b,c">
      <img src="data:image/gif;BASE64,R0lGOA%3D%3D"><img src="data:image/gif;base64,R0+/ODk=#a">

ref.cid-via-location:
  hit:
    - without: ref.cid-unresolved
      level: warning
      input: |
        {related}
        {page}

        <link rel=stylesheet href="{^}cid:css%2D1@example.com">
        --b
        Content-Type: text/css
        {~}Content-Location: cid:css-1@example.com

        --b--
  miss:
    - |
      {related}
      {page}

      <img src="cid:a@example.com">
      {image}
      Content-ID: <a@example.com>
      Content-Location: cid:a@example.com

      --b--

ref.out-of-scope:
  hit:
    - without: [ref.unresolved, related.absent]
      says: part 1.2.1
      input: |
        {related}
        {page}

        <img src="{^}a.gif">
        --b
        Content-Type: multipart/related; type="text/plain"; boundary=c

        --c
        {~}Content-Location: a.gif

        --c--
        --b--
    - |
      {related}
      {page}
      {~}Content-ID: <a@example.com>

      --b
      Content-Type: message/rfc822

      {mail}
      {html}

      <a href="{^}cid:a@example.com">
      --b--
  miss:
    - without: [ref.unresolved, ref.unreferenced-part]
      input: |
        {related}
        {page}

        <a href="inner">More</a>
        --b
        Content-Type: multipart/related; type="text/html"; boundary=c
        Content-Location: inner

        --c
        {html}

        <img src="a.gif">
        --c--
        {image}
        Content-Location: a.gif

        --b--

ref.near-match:
  hit:
    - count: 4
      without: ref.external
      input: |
        {related}
        {page}
        Content-Location: http://example.com/

        <img src="{^}x/a%2egif"><img src="X/A.GIF"><img src="x\a.gif">
        <img src="http://example.com:80/x/a.gif">
        {image}
        {~}Content-Location: http://example.com/x/a.gif

        --b--
    - |
      {related}
      {page}

      <img src="{^}cid:a%25b@example.com">
      {image}
      {~}Content-ID: <a%25b@example.com>

      --b--
  miss:
    - without: [ref.external, ref.cid-unresolved]
      input: |
        {related}
        {page}
        Content-Location: http://example.com/y/z

        <img src="../x/./a.gif#f"><img src="//example.com/x/a.gif"><img src="cid:a%25b@example.com">
        {image}
        Content-Location: http://example.com/x/a.gif
        Content-ID: <a%b@example.com>

        --b--

ref.cid-unresolved:
  hit:
    - {count: 2, input: "{lone-page}\n<img src=\"{^}cid:gone@example.com\"><img src=cid:gone@example.com>\n"}
    - "{mail}\n{html}\n\n<img src=\"{^}mid:1@example.com/gone@example.com\">\n"
  miss:
    - |
      Message-ID: <1@example.com>
      {related}
      {page}

      <img src="mid:1%40example.com/a@example.com"><a href="mid:2@example.com/b@example.com">
      {image}
      Content-ID: <a@example.com>

      --b--

ref.unresolved:
  hit:
    - {says: '"thismessage:/gone.gif"', input: "{lone-page}\n<img src=\"{^}gone.gif\">\n"}
    - says: thismessage
      input: |
        {related}
        {page}
        Content-Location: http://example.com/

        <link rel=stylesheet href="cid:css@example.com">
        --b
        Content-Type: text/css
        Content-ID: <css@example.com>

        p {7B} background: url({^}a.gif) {7D}
        {image}
        Content-Location: http://example.com/a.gif

        --b--
  miss:
    - "{lone-page}\n<a href=\"#top\"><img src=\"\">\n"
    - {options: [--base-url, "http://example.com/"], input: "{lone-page}\n<img src=\"gone.gif\">\n"}
    - |
      {related}
      --b
      Content-Type: text/html; charset=iso-8859-1
      Content-Transfer-Encoding: 8bit

      <img src="caf{E9}.gif"><img src="caf&eacute;.gif">
      {image}
      Content-Location: =?iso-8859-1?Q?caf=E9.gif?=

      --b--

ref.external:
  hit:
    - {count: 2, input: "{lone-page}\n<img src=\"{^}http://example.com/a\"><script src=ftp://example.com></script>\n"}
    - says: '"http://example.com/x/a.gif"'
      input: "{lone-page}\n<img src=\"{^}a.gif\"><base href=\"http://example.com/x/\">\n"
    - says: '"http://example.com/a.gif"'
      options: [--base-url, "http://example.com/"]
      input: "{lone-page}\n<img src=\"{^}a.gif\">\n"
    - says: '"http:a.gif"'
      input: "{mime}\n{html}\nContent-Location: http://example.com/\n\n<img src=\"{^}http:a.gif\">\n"
    - |
      {mime}
      Content-Type: image/svg+xml

      <svg xmlns="http://www.w3.org/2000/svg"><image href="{^}http://example.com/a.gif"/></svg>
  miss:
    - |
      {lone-page}
      <a href="http://example.com/">Out</a><img src="data:,"><iframe src="about:blank"></iframe>

ref.ambiguous:
  hit:
    - |
      {related}
      {page}

      {image}
      {~}Content-Location: a.gif

      outer
      --b
      Content-Type: multipart/related; type="text/html"; boundary=c

      --c
      {html}

      <img src="{^}a.gif">
      --c
      Content-Location: a.gif

      inner
      --c--
      --b--
  miss:
    - |
      {related}
      {page}

      {image}
      Content-Location: a.gif

      same
      --b
      Content-Type: multipart/related; type="text/html"; boundary=c

      --c
      {html}

      <img src="a.gif">
      --c
      Content-Location: a.gif

      same
      --c--
      --b--

ref.base-element:
  hit:
    - {says: relative, input: "{lone-page}\n<base href=\"{^}images/\">\n"}
    - "{lone-page}\n<base href=\"{~}http://example.com/\"><base href=\"{^}http://example.org/\">\n"
  miss:
    - "{lone-page}\n<base target=_top><base href=\"http://example.com/\">\n"

ref.base-ambiguous:
  hit:
    - |
      {related}
      {page}
      Content-Location: pages/index.html

      <img src="{^}a.gif">
      {image}
      Content-Location: pages/a.gif

      --b--
  miss:
    - |
      {related}
      {page}
      Content-Location: index.html

      <img src="pages/a.gif">
      {image}
      Content-Location: pages/a.gif

      --b--

ref.unreferenced-part:
  hit:
    - count: 2
      input: |
        {related}
        {page}

        <p>Hello
        {page}
        {^}Content-Location: one.html

        <a href="two.html">
        {page}
        Content-Location: two.html

        <a href="one.html">
        --b--
  miss:
    - |
      {related}
      {page}

      <link rel=stylesheet href="site.css">
      {image}
      Content-Location: a.gif

      --b
      Content-Type: text/css
      Content-Location: site.css

      p {7B} background: url(a.gif) {7D}
      --b--
    - "{related}\n{image}\n\n{image}\nContent-Location: a.gif\n\n--b--\n"
