base.present:
  hit:
    - "{mime}\n{^}Content-Base: http://example.com/\n"
  miss:
    - "{mime}\nContent-Location: http://example.com/\n"

base.not-absolute:
  hit:
    - {says: '"images/"', input: "{mime}\n{^}Content-Base: images/\n"}
  miss:
    - "{mime}\nContent-Base: \"http://example.com/\n images/\"\n"

base.changes-match:
  hit:
    - says: finds nothing, but would find part 1.2
      input: |
        {related}
        {page}
        Content-Base: http://example.com/
        Content-Location: http://example.org/

        <img src="{^}a.gif">
        {image}
        Content-Location: http://example.com/a.gif

        --b--
    - says: finds part 1.2, but would find nothing
      input: |
        {related}
        {page}

        <img src="{^}a.gif">
        {image}
        Content-Base: http://example.com/
        Content-Location: a.gif

        --b--
  miss:
    - |
      {mime}
      Content-Base: http://example.com/
      Content-Type: multipart/related; type="text/html"; boundary=b

      {page}

      <img src="a.gif"><img src="gone.gif">
      {image}
      Content-Location: a.gif

      --b--
