# Content that claims to be something else, by its type, its name or its location.

- id: spoof.type-mismatch
  severity: info
  summary: A part's bytes are in another format than its type or its name says.
  description: Servers and mail programs often get this wrong. The content is scanned as each.
  advice: None is needed.
  benign: >
    JPEG or WebP served as `image/png`; fonts as `application/octet-stream`; CSV labelled as Excel;
    empty parts.
  fact: file
  match: {class: {not: executable}}
  triggers:
    - match: {declared_differs: true}
      message: The part is declared as {part.declared_type}, and is {type}.
    - match: {extension_differs: true}
      message: The part's name ends in .{extension}, and it is {type}.
  tests:
    hit:
      - {type: image/png, base64: &gif R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7, severity: info}
      - {type: application/octet-stream, filename: a.png, base64: *gif, severity: info}
    miss:
      - {type: image/gif, filename: a.GIF, base64: *gif}
      - {type: application/octet-stream, filename: a.woff, base64: d09GRgABAAA=}
      - {type: application/vnd.ms-excel, filename: a.csv, body: 'a,b', at_most: info}
      - {type: image/png, filename: a.png, body: ''}
      - {type: text/html, body: No tag comes first.}

- id: spoof.active-as-passive
  severity: medium
  summary: Active markup or script is labelled as an image, a font, media or plain text.
  message: The part is labelled as passive, and is {type} with active content.
  description: >
    A filter that goes by the label lets it through, and a reader that goes by the bytes runs it.
    Browsers save whatever a server sent for an image or a style sheet, which is often a whole page.
    That is low unless a frame or object loads it.
  advice: Do not open the file. The part's other findings say what it does.
  benign: >
    A server's error page, or a page with its scripts, saved under the HTTP address of an image or
    `link` target; script served as `text/plain` and loaded by a script element.
  refs: [T1036.008]
  fact: file
  match:
    class: [html, xml, javascript, vbscript]
    any:
      - declared_class: [image, opaque]
      - part.declared_type: text/plain
      - declared_class: [unknown, text]
        any: [{extension_class: [image, opaque]}, {extension: txt}]
  requires:
    any:
      - {finding: active., at_least: low}
      - {finding: [xml., smuggle., phish., obfusc.], at_least: medium}
  adjust:
    - when: {part.declared_type: text/plain}
      requires: {fact: usage, match: {as_script: true, as_document: false}}
      severity: drop
    - when: {part.location: {prefix: ['http:', 'https:']}}
      requires:
        fact: usage
        match:
          as_document: false
          any: [{embedded: true, as_script: false}, {linked: true, root: false}]
      severity: low
  tests:
    hit:
      - {type: image/png, filename: a.png, body: &page '<html><script>go()</script>', severity: medium}
      - {type: application/octet-stream, filename: a.jpg, body: '<svg onload="go()"/>'}
      - type: text/html
        body: '<iframe src="https://example.com/a.png"></iframe>'
        parts: [{type: image/png, location: 'https://example.com/a.png', body: *page}]
        severity: medium
    miss:
      - {type: image/png, filename: a.png, body: '<html><h1>Not Found</h1></html>'}
      - {type: text/plain, body: 'Write <script>go()</script> in the head.'}
      - type: text/html
        body: '<img src="https://example.com/a.png">'
        parts: [{type: image/png, location: 'https://example.com/a.png', body: *page}]
        at_most: low
      - type: text/html
        body: '<script src="https://example.com/a"></script>'
        parts: [{type: text/plain, location: 'https://example.com/a', body: 'var a = 1;'}]
      - type: text/html
        body: '<body background="https://example.com/a.gif">'
        parts: [{type: image/gif, location: 'https://example.com/a.gif', body: *page}]
        at_most: low

- id: spoof.executable
  severity: high
  summary: A part is a program, an installer, a shortcut or a compiled help file.
  message: The part is executable ({type}).
  description: >
    Its bytes are PE, ELF, Mach-O, LNK, MSI, JAR or CHM. It is critical under a type or a name that
    promises something passive.
  advice: Do not open the part. Look up its hash.
  benign: Text that begins with "MZ"; WebAssembly in a saved page.
  refs: [T1036.008]
  fact: file
  match: {class: executable}
  adjust:
    - when:
        any:
          - declared_class: &passive [text, html, xml, css, image, opaque]
          - extension_class: *passive
          - extension: {list: document-extensions, not: zip}
          - part.declared_type: {regex: 'msword|ms-excel|ms-powerpoint|officedocument'}
      severity: critical
      message: The part is labelled as passive, and is executable ({type}).
  tests:
    hit:
      - type: application/octet-stream
        filename: a.exe
        base64: &pe |
          TVoAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQAAAAFBF
          AAAAAAAAAAAAAAAAAAAAAAAAAAAAAA==
        severity: high
      - {type: image/jpeg, filename: a, base64: *pe, severity: critical}
      - {type: application/octet-stream, filename: a.doc, base64: *pe, severity: critical}
      - {type: application/octet-stream, filename: a, base64: f0VMRgIBAQAA, severity: high}
      - {type: application/octet-stream, filename: a, base64: TAAAAAEUAgAAAAAAwAAAAAAAAEYA}
    miss:
      - {type: text/plain, body: 'MZ are the initials of the man who designed the format of DOS programs.'}
      - {type: application/wasm, filename: a.wasm, base64: AGFzbQEAAAA=}

- id: spoof.risky-extension
  severity: medium
  summary: A part has a name that Windows runs or mounts.
  message: Windows runs or mounts a file named {name}.
  description: >
    Every name that a reader might use counts, without trailing dots and spaces. It is low for the
    name of the input itself, for a script that a saved page loads, and for a page, image or message
    that is named after a `.com` site.
  advice: Do not open the part. The list `risky-extensions` can be extended.
  benign: >
    A Content-Location ending in `.js`, `.php` or `.com`; a server path ending in `.dll` or `.exe`
    that returned a page.
  fact: file_name
  match: {source: name, extension: {list: risky-extensions}}
  adjust:
    - {when: {part.path: '1', input.name: {same_as: name}}, severity: low}
    - &page-script
      when: {extension: js}
      requires: {fact: usage, match: {member: true, as_script: true}}
      severity: low
    - when: {extension: com}
      requires: {fact: file, match: {class: [html, xml, image, opaque, mime]}}
      severity: low
  tests:
    hit:
      - {type: application/octet-stream, filename: a.cmd, body: rem, severity: medium}
      - {type: text/plain, filename: 'a.ISO. .', body: text, severity: medium}
    miss:
      - {type: text/plain, filename: a.exe.txt, body: text}
      - {type: text/html, location: 'https://example.com', body: <p>text}
      - {type: text/html, location: 'https://example.com/cgi/search.exe?q=a.js', body: <p>text}
      - {type: text/html, filename: example.com, body: <p>text, at_most: low}
      - {raw: 'var a = 1;', input_name: a.js, at_most: low}

- id: spoof.mhtml-disguised
  severity: low
  summary: A web archive is named or labelled as an Office document.
  description: >
    The name sends it to Word or Excel, which run its macros, while a filter sees no Office file. Any
    `office.*` finding of medium or more inside it is raised by one step.
  advice: Look at the `office.*` findings, if there are any.
  benign: Reports and wiki pages are exported exactly this way.
  refs: [T1036.008]
  fact: file
  match:
    class: mime
    any:
      - extension: [doc, dot, rtf, wbk, xls, xlt, ppt]
      - part.declared_type: [application/msword, application/rtf, application/vnd.ms-excel]
  raises: {finding: office., at_least: medium}
  tests:
    hit:
      - raw: &archive "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n\
          --b\r\nContent-Type: text/html\r\n\r\n<p>text\r\n--b--\r\n"
        input_name: a.doc
        severity: low
      - {type: application/octet-stream, filename: a.xls, body: *archive, severity: low}
    miss:
      - {raw: *archive, input_name: a.mht}
      - {type: application/msword, filename: a.doc, body: <html><p>text}

- id: spoof.name-bidi
  severity: high
  summary: A direction control makes a name show another extension than it has.
  message: The name {name} is displayed so as to hide its extension, .{extension}.
  description: The name is laid out by the Unicode algorithm, as in a left-to-right list of files.
  advice: Do not open the part.
  benign: Arabic or Hebrew names with direction marks or balanced isolates.
  refs: [T1036.002, CWE-451]
  fact: file_name
  match: {reordered: true}
  tests:
    hit:
      - {type: text/plain, filename: "invoice\u202Efdp.exe", body: text, severity: high}
      - {type: text/plain, filename: "a\u2067\u2066.pdf\u2069\u2066b.scr", body: text, severity: high}
    miss:
      - {type: text/plain, filename: "\u200F\u05E9\u05DC\u05D5\u05DD.txt", body: text}
      - {type: text/plain, filename: "\u2067\u0645\u0644\u0641\u2069.txt", body: text}
      - {type: text/plain, filename: "\u202B\u05E9\u05DC\u05D5\u05DD.txt\u202C", body: text}
      - {type: text/plain, filename: "a\u202Ecb\u202C.txt", body: text}

- id: spoof.name-padding
  severity: high
  summary: Blank characters push a name's real extension out of sight.
  message: '{padding} blank characters stand before the extension .{extension}.'
  description: >
    Spaces of any kind count, with U+2800 and invisible characters, raw or percent-encoded. Programs
    that fill a fixed field pad honest names too, so it is low when the only extension is a
    document's.
  advice: Do not open the part.
  benign: A single no-break space, as in the names of screenshots; real braille text.
  refs: [CVE-2024-43461, CWE-451]
  fact: file_name
  match: {padding: {ge: 5}}
  adjust:
    - when:
        extension: {list: document-extensions}
        any: [{inner_extension: {not: {list: document-extensions}}}, {inner_extension: {same_as: extension}}]
      severity: low
  tests:
    hit:
      - {type: text/plain, filename: "a.pdf\u2800\u2800\u2800\u2800\u2800.hta", body: text, severity: high}
      - {type: text/plain, filename: 'a.pdf      .html', body: text, severity: high}
      - {type: text/plain, filename: 'a%20%20%20%C2%A0%E2%80%8B.exe', body: text, severity: high}
      - type: text/html
        location: 'https://a.invalid/a.pdf%E2%A0%80%E2%A0%80%E2%A0%80%E2%A0%80%E2%A0%80.hta'
        body: <p>text
        severity: high
    miss:
      - {type: text/plain, filename: "Screenshot at 9.41.07\u202FAM.png", body: text}
      - {type: text/plain, filename: "\u2801\u2800\u2803\u2800\u2809\u2800\u2819\u2800\u2811\u2800.txt", body: text}
      - {type: text/plain, filename: 'STATEMENT 12        .txt', body: text, at_most: low}

- id: spoof.name-double-extension
  severity: high
  summary: A document's extension is followed by one that runs.
  message: The name {name} looks like a .{inner_extension} file, and is a .{extension} file.
  description: >
    Windows hides the last extension by default. Script libraries are named after the formats that
    they handle, and a location may be a server's program, so those are left out.
  advice: Do not open the part.
  benign: '`.tar.gz`, `.min.js`, `.docx.pdf`, `.pdf.p7m`; dates and versions with dots.'
  refs: [T1036.007]
  fact: file_name
  match:
    inner_extension: {list: document-extensions}
    extension: {list: risky-extensions}
    not:
      - {extension: js, inner_extension: [csv, htm, html, svg, zip]}
      - {source: location, extension: [js, com, img]}
      - {source: location, part.detected_type: {prefix: [image/, text/html]}, extension: {not: hta}}
  adjust: [*page-script]
  tests:
    hit:
      - {type: text/plain, filename: invoice.pdf.exe, body: text, severity: high}
      - {type: text/plain, filename: 'photo.JPG __.js ', body: text, severity: high}
    miss:
      - {type: text/plain, filename: a.tar.gz, body: text}
      - {type: text/plain, filename: jquery.min.js, body: text}
      - {type: text/plain, filename: jquery.csv.js, body: text}
      - {type: text/plain, filename: a.docx.pdf, body: text}
      - {type: text/plain, filename: a.pdf.p7m, body: text}
      - {type: text/plain, filename: setup-2024.01.31.exe, body: text}
      - {type: text/javascript, location: 'https://example.com/viewer.pdf.js', body: go()}

- id: spoof.name-path
  severity: medium
  summary: A file name can make a careless program write somewhere else.
  description: >
    It has parent steps, an absolute path, a device name, a stream colon or a control character. Old
    mail programs send the whole path that they read a file from, which is low unless it leads to a
    system folder or the file runs.
  advice: Extract the part with `mhtscan extract`, which gives it a safe name.
  benign: Parent steps in a Content-Location, which is a URL; an old client sending a full local path.
  refs: [CWE-22]
  fact: file_name
  match: {part.origin: {not: vba-source}, part.declared_type: {not: message/external-body}}
  triggers:
    - {match: {parent_step: true}, message: 'The name {name} leads out of its folder.'}
    - {match: {device: true}, message: 'Windows takes the name {name} for a device.'}
    - {match: {stream: true}, message: 'The name {name} is that of an NTFS stream.'}
    - match: {control: true, name: {not: {suffix: "Icon\r"}}} # where macOS keeps a folder's icon
      message: The name {name} has a control character.
    - match: {absolute: true}
      message: The name {name} is an absolute path.
      adjust:
        - when:
            part.origin: {not: archive-member}
            extension: {not: {list: risky-extensions}}
            name:
              not:
                regex: &system-folder >-
                  (?ix) (?:^|[\\/]) (?: win(?:dows|nt) [\\/] (?: system(?:32)?[\\/] | syswow64[\\/] | tasks[\\/] )
                  | (?<![^:][\\/]) win(?:dows|nt) [\\/] [^\\/]+$
                  | (?: programs | word ) [\\/] startup [\\/] | xlstart [\\/] | launch(?:agents|daemons) /
                  | \.config/autostart/ | \.ssh/ ) | ^/? (?: etc | s?bin | usr/s?bin | boot | root ) /
            any:
              - extension: {list: document-extensions}
              - name: {regex: '(?i)^(?:[a-z]:|/(?:home|users|tmp|var/tmp)/)(?!.*/\.)'}
          severity: low
  tests:
    hit:
      - {type: text/plain, filename: ../../a.txt, body: text, severity: medium}
      - {type: text/plain, filename: /etc/motd, body: text, severity: medium}
      - {type: text/plain, filename: 'C:/Windows/System32/a.txt', body: text, severity: medium}
      - {type: text/plain, filename: NUL.txt, body: text, severity: medium}
      - {type: text/plain, filename: 'a.txt:b', body: text, severity: medium}
      - raw: "Content-Type: text/plain; name*=utf-8''a%1B.txt\r\n\r\ntext"
        severity: medium
    miss:
      - {type: text/html, location: 'https://example.com/a/../b.htm', body: <p>text}
      - {type: text/plain, filename: 'C:/My Documents/a.doc', body: text, at_most: low}
      - {type: text/plain, filename: 'Re: a.txt: at 10:30.txt', body: text}
      - {type: text/plain, filename: 'wait..console.txt', body: text}

- id: spoof.location-local
  severity: medium
  summary: A Content-Location names a system folder, a network share or a local program.
  description: >
    Old versions of Internet Explorer trusted a part as if it came from where it claims to, and
    Windows offers its credentials to a share.
  advice: Do not open the file in Internet Explorer or Office.
  benign: >
    The invented `file:///C:/...` locations that Word and Excel write; a page saved from disk, also as
    `file://D:\...`, where the drive is not a host.
  fact: local_location
  triggers:
    - {match: {host: {empty: false}}, message: 'The part claims to come from a share on {host}.'}
    - {match: {path: {regex: *system-folder}}, message: 'The part claims to lie in a system folder.'}
    - match: {extension: {list: risky-extensions, not: [js, img]}}
      message: The part claims to be a local .{extension} file.
  tests:
    hit:
      - {type: text/html, location: 'file://files.invalid/share/a.htm', body: <p>text, severity: medium}
      - {type: text/html, location: '\\files.invalid\share\a.htm', body: <p>text}
      - {type: text/html, location: 'file:///C:/Windows/System32/a.htm', body: <p>text}
      - {type: text/html, location: 'file:///C:/Users/a/Start%20Menu/Programs/Startup/a.htm', body: <p>text}
      - {type: text/html, location: 'file://C:\a.exe', body: <p>text}
      - {type: text/html, location: 'file:///C:/Windows/a.htm', body: <p>text}
    miss:
      - {type: text/html, location: 'file:///C:/2683A20F/report.htm', body: <p>text}
      - {type: text/html, location: 'file://D:\pages\a.htm', body: <p>text}
      - {type: text/html, location: 'file://localhost/Users/a/a.htm', body: <p>text}
      - {type: text/html, location: 'file:///C:/WINDOWS/TEMP/a.htm', body: <p>text}
      - {type: text/javascript, location: 'file:///C:/pages/a.js', body: go()}
      - {type: text/html, location: 'file:///C:/manuals/windows/a.htm', body: <p>text}
