# Files that are put together in the browser, so that no filter sees them travel.

- id: smuggle.blob-download
  severity: high
  summary: A script decodes a file from its own text and saves it.
  message: A script decodes {size} bytes of {type} and saves them as a file.
  description: >
    One document has an encoded literal, a decoding step, a Blob or object URL, and a save. A literal
    that shows no known format counts only if it is large and makes up much of its script, since big
    libraries hold both tables and export code. The literal may also be an attribute's value or an
    element's text.
  advice: Look at the decoded part. Do not open the page in a browser.
  benign: Export buttons; libraries that have the calls but no literal.
  refs: [T1027.006]
  fact: script_data
  match:
    any:
      - kind: executable
      - type: {list: smuggled-types}
      - {kind: [archive, document, script], source_percent: {ge: 15}}
      - {kind: [unknown, text], size: {ge: 256}, source_percent: {ge: 40}}
      - {type: [application/pdf, application/rtf], source_percent: {ge: 40}}
  requires:
    - {fact: script_api, match: {name: [blob, createobjecturl]}}
    - any:
        - {fact: script_api, match: {name: [mssaveblob, mssaveoropenblob, saveas, download]}}
        - {fact: script_api, match: {effect: [navigate, open], source: {contains: createObjectURL}}}
        - {fact: script_api, match: {name: click, source: {prefix: ')'}}}
        - {fact: script_api, match: {name: dispatchevent, source: {contains: [click, MouseEvent]}}}
  tests:
    hit:
      - type: text/html
        body: |
          <script>var text = atob("UEsDBBQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAYS50eHRpbmVydFBLAQIUAxQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAAAAAAAAAAACAAQAAAABhLnR4dFBLBQYAAAAAAQABADMAAAAoAAAAAAA=");
          var a = document.createElement("a");
          a.href = URL.createObjectURL(new Blob([text])); a.download = "a.zip"; a.click();</script>
        severity: high
      - type: text/html
        note: content that is encrypted
        body: |
          <script>var text = "bjQLnP+zepicpUTmu3gKLHiQHT+zNzh2hRGjBhevoB1L9RIvNEVUxTveLruM0rfj0WAK1jHDhaXXzOI8d4VF"
          + "mtvBtMkA/+SNV1tdpcY4BAEl9l2w/j4kSUt26phkV9mGCE/tCLl4r019GWp0RqhrWACeY2thHbFiEbZamq3/"
          + "KcXlLZxQjFAjRzRNjAetkcvWBor8df9ikvBioJyjgcieced7mprp4wsNvbb1EKJk753ngVAde2uSronrBZxa"
          + "t0PbZ1humPrSfaC5lovAOaHvNMk5ubjlI6i++J1HhgjF7PbKNYdY9tJ+bPRScpN5d6dI/Yg5HbZ5ztp9x78f"
          + "AF7oeb7q13mUz1czQewXtYu/frNNJxHJk8HZdrEosxiNwYKaK0w0L1Qz6+WRodp34BPRtyR1Vi1IV43Ki4S6"
          + "xmUcPLkBukcZyAtv6RGwkafAUSS2Tu7Olk4JwFjvj5gF2spUa+fPRqB4/tT6/QteOv8USAK4U/iuRZpPDBSt"
          + "0zFLfMOm72y9IWHq6nlDzoaTuYJNI9F5P/scD8oFtgDTiZtEyXedHg4tlFnQZSOtE+KKQJPCMWuq/nrsWyXz"
          + "DrouETWZxE17PvcwCs9wyJLYMn24Jy9UQ0rbxhpOEwpWPLWaDQ9H3A6cNliho+0eyUJ02LGZJck+Grt926KU"
          + "kjrZveMPjLjFVeq0XQiEWunxDUUqmb/LBvdKULmI/n5I3TI3ibiO4w==";</script>
          <script>navigator.msSaveOrOpenBlob(new Blob([open(atob(text))]), "a.bin")</script>
      - type: text/html
        body: |
          <div id=a data-file="UEsDBBQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAYS50eHRpbmVydFBLAQIUAxQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAAAAAAAAAAACAAQAAAABhLnR4dFBLBQYAAAAAAQABADMAAAAoAAAAAAA="></div>
          <script>saveAs(new Blob([atob(a.dataset.file)]), "a.zip")</script>
        severity: high
    miss:
      - type: text/html
        body: |
          <script>function save(rows) { var a = document.createElement("a");
          a.href = URL.createObjectURL(new Blob([rows.join("\n")])); a.download = "a.csv"; a.click(); }
          function bytes(text) { return atob(text); }</script>
      - type: text/html
        body: |
          <script>var logo = atob("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==");
          a.href = URL.createObjectURL(new Blob([logo])); a.download = "logo.png"; a.click();</script>

- id: smuggle.embedded-payload
  severity: high
  summary: A script's literal decodes to an executable, an archive or a disk image.
  message: A script holds {size} bytes of {type}, encoded as {steps}.
  description: >
    Critical for an executable or a shortcut. A bare compressed stream or an Office document is only
    scanned, since libraries pack their tables and templates that way.
  advice: Look at the decoded part. Do not open the page in a browser.
  benign: Images, fonts, source maps and WebAssembly. Office's `o:gfxdata` attribute.
  refs: [T1027.006]
  fact: script_data
  triggers:
    - {match: {kind: executable}, severity: critical}
    - match: {type: {list: smuggled-types}}
  tests:
    hit:
      - {type: text/html, body: '<script>var a = "UEsDBBQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAYS50eHRpbmVydFBLAQIUAxQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAAAAAAAAAAACAAQAAAABhLnR4dFBLBQYAAAAAAQABADMAAAAoAAAAAAA="</script>', severity: high}
      - {type: text/html, body: '<script>var a = "TVoAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQAAAAFBFAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"</script>', severity: critical}
      - type: text/html
        note: reversed
        body: '<script>f("AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAFBFAAAAQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAoVT")</script>'
      - type: text/html
        note: hex
        body: '<script>f("4d5a00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000005045000000000000000000000000000000000000000000000000")</script>'
      - type: text/html
        body: '<script>f([77,90,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,64,0,0,0,80,69,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0])</script>'
      - type: text/html
        note: in pieces
        body: |
          <script>var a = "TVoAAA";
          a += "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";
          a += "AAAAAAAAAAQAAAAFBFAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";</script>
      - type: text/html
        body: '<script>a.href = "data:application/zip;base64,UEsDBBQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAYS50eHRpbmVydFBLAQIUAxQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAAAAAAAAAAACAAQAAAABhLnR4dFBLBQYAAAAAAQABADMAAAAoAAAAAAA="</script>'
    miss:
      - {type: text/html, body: '<script>var a = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="</script>'}
      - {type: text/html, body: '<script>var wasm = atob("AGFzbQEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=")</script>'}
      - {type: text/html, body: '<script>var font = "d09GMgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"</script>'}
      - type: text/javascript
        body: |
          var a = 1;
          //# sourceMappingURL=data:application/json;base64,eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbImEuanMiXX0=
      - {type: text/html, body: '<p><v:shape o:gfxdata="UEsDBBQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAYS50eHRpbmVydFBLAQIUAxQAAAAAAAAAIQCLxYSNBQAAAAUAAAAFAAAAAAAAAAAAAACAAQAAAABhLnR4dFBLBQYAAAAAAQABADMAAAAoAAAAAAA="></v:shape>'}
      - {type: text/html, body: '<pre>var a = "TVoAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQAAAAFBFAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"</pre>'}

- id: smuggle.download-link
  severity: medium
  summary: A link saves its own `data:` content under a name that runs or mounts.
  message: A link saves its own content as {download}.
  advice: Look at the decoded part.
  benign: Downloads of tables, images and calendar entries.
  refs: [T1027.006]
  fact: url
  match: {scheme: data, download_extension: {list: risky-extensions}}
  tests:
    hit:
      - {type: text/html, body: '<a download="a.iso" href="data:;base64,aW5lcnQ=">a</a>', severity: medium}
      - {type: text/html, body: '<a href="DATA:text/plain,inert" download="a.pdf.EXE. ">a</a>'}
    miss:
      - {type: text/html, body: '<a download="a.csv" href="data:text/csv,a">a</a>'}
      - {type: text/html, body: '<a download="a.ics" href="data:text/calendar,BEGIN:VCALENDAR">a</a>'}
      - {type: text/html, body: '<a download="setup.exe" href="https://example.com/setup.exe">a</a>'}

- id: smuggle.written-document
  severity: high
  summary: The main work of a page is to decode a literal and write it out as the document.
  message: The page writes {size} bytes of markup that it holds as {steps}.
  description: >
    The page that the user sees is scanned as a part of its own. Where the literal is encrypted, that
    page cannot be read without running the script, and the finding is medium. It is low in the frame
    or script of a saved page that only escapes its markup, as advertisements do.
  advice: Look at the findings on the decoded part.
  benign: Advertising and analytics loaders; the hiding of addresses on contact pages.
  refs: [T1027.006]
  triggers:
    - fact: script_api
      match:
        effect: write
        decoded: true
        any:
          - source_percent: {ge: 40}
          - part.size: {le: 1024}
        argument:
          regex: '<[A-Za-z!]'
          not:
            regex:
              - '(?is)\A(?=.{0,600}\z)(?!.*<(?:form|input|script|i?frame|meta))(?:.*mailto:|.*\w@\w)'
              - '(?i)\A(?:\s*+<(?:script|noscript|iframe|img|link|a|div)\b[^>]*+>(?:\s*+</\w+>)*+)++\s*+\z'
      adjust:
        - when:
            part.location: {prefix: ['http:', 'https:']}
            part.root: false
            steps: {not: {regex: 'base64|hex|char-codes|reverse'}}
          requires: {fact: usage, match: {in_page: true, attachment: false}}
          unless: {fact: password_form, scope: inside}
          severity: low
    - fact: script_data
      match: {type: text/html, source_percent: {ge: 60}, steps: {regex: 'base64|hex|char-codes'}}
      requires: &writes-unknown
        fact: script_api
        match: {name: [write, writeln], object: document, known: false, size: 0}
    - fact: script_data
      match: {kind: unknown, size: {ge: 512}, source_percent: {ge: 60}}
      requires: [*writes-unknown, {fact: script_api, match: {effect: decode}}]
      severity: medium
      message: The page seems to decrypt {size} bytes and write them out as the document.
  tests:
    hit:
      - {type: text/html, body: '<script>document.write(atob("PGh0bWw+PGJvZHk+PGgxPk5vdGljZTwvaDE+PHA+QW4gaW5lcnQgcGFnZS48L3A+PC9ib2R5PjwvaHRtbD4="))</script>', severity: high}
      - type: text/html
        body: |
          <script>var page = "%3C%68%31%3E%4E%6F%74%69%63%65%3C%2F%68%31%3E";
          document.write(unescape(page));</script>
      - type: text/html
        body: |
          <script>document.body.innerHTML =
          decodeURIComponent(escape(window.atob("PGh0bWw+PGJvZHk+PGgxPk5vdGljZTwvaDE+PHA+QW4gaW5lcnQgcGFnZS48L3A+PC9ib2R5PjwvaHRtbD4=")))</script>
      - {type: text/html, body: '<script>document.write("\x3c\x68\x31\x3e\x4e\x6f\x74\x69\x63\x65\x21\x41")</script>'}
      - type: text/html
        note: a decoder of the page's own
        body: |
          <script>var page = "PGh0bWw+PGJvZHk+PGgxPk5vdGljZTwvaDE+PC9ib2R5PjwvaHRtbD4="</script>
          <script>document.write(decode(page))</script>
        severity: high
      - type: text/html
        note: the literal is an element's text
        body: |
          <p id=a hidden>PGh0bWw+PGJvZHk+PGgxPk5vdGljZTwvaDE+PHA+QW4gaW5lcnQgcGFnZSwgd2hpY2ggaG9sZHMgbm8gbW9yZSB0aGFuIHRoZXNlIHR3byBzZW50ZW5jZXMuIFRoZXkgbWFrZSBpdCBsb25nIGVub3VnaCB0byBiZSB0aGUgbGFyZ2VyIHBhcnQgb2YgaXRzIGZpbGUuPC9wPjwvYm9keT48L2h0bWw+</p>
          <script>document.write(atob(a.textContent))</script>
        severity: high
    miss:
      - type: text/html
        body: |
          <script>document.write(unescape("%3Cscript src='" + host +
          "example.com/ga.js' type='text/javascript'%3E%3C/script%3E"));</script>
      - type: text/html
        body: '<script>document.write(atob("PGEgaHJlZj0ibWFpbHRvOmFAZXhhbXBsZS5jb20iPldyaXRlPC9hPg=="))</script>'
      - {type: text/html, body: '<script>document.write("<p>" + unescape(name) + "</p>")</script>'}
      - {type: text/html, body: '<script>document.write("<h1>Notice</h1>")</script>'}
      - type: text/html
        body: |
          <script>document.write(unescape("%3Ca href=%22https://example.net/%22%3E%3Cimg src=b.gif%3E%3C/a%3E"))</script>
      - type: text/html
        body: '<iframe src="https://example.net/ad"></iframe>'
        parts:
          - type: text/html
            location: https://example.net/ad
            body: '<script>document.write(decodeURIComponent("%3Cp%3EBuy%20tea%3C%2Fp%3E"))</script>'
        at_most: low
