# Schemes and targets. A URL in plain text has the role `text`: it is quoted, and raises nothing.

- id: url.mhtml-remote
  severity: high
  summary: The `mhtml:` scheme is wrapped around a remote address.
  message: The mhtml scheme is wrapped around {target}.
  description: >
    Windows hands such a URL to the engine of Internet Explorer, even where that browser is switched
    off. In a saved page, a target on the page's own site is low.
  advice: Do not open the file on Windows. Block the target.
  benign: >
    A reference to the archive itself, left by Internet Explorer. The old trick of inlining a site's
    images in one file that its style sheet names.
  refs: [CVE-2021-40444, CVE-2024-38112]
  fact: url
  match: {scheme: mhtml, remote: true, role: {not: text}}
  adjust:
    - when:
        origin: {empty: false}
        foreign: false
        share: false
        element: [css, img, link, a, td, table, body, input]
        url: {not: {contains: '!x-usc:'}}
      severity: low
  tests:
    hit:
      - {type: text/html, body: '<iframe src="mhtml:http://a.invalid/a!b"></iframe>', severity: high}
      - {type: text/html, body: '<a href=" MH&#84;M&#9;L:\\a.invalid\s\a.mht">a</a>', severity: high}
      - {type: text/html, body: '<script>location = "mht" + "ml:https://a.invalid/a"</script>'}
      - type: text/css
        location: https://example.com/a.css
        body: 'p { background: url(mhtml:https://a.invalid/a.txt!one) }'
        severity: high
    miss:
      - {type: text/html, body: '<img src="mhtml:file://C:\a\a.mht!http://example.com/a.png">'}
      - type: text/css
        location: https://www.example.com/a.css
        body: 'p { *background: url(mhtml:https://static.example.com/a.css!one) }'
        at_most: low
      - {type: text/html, body: '<p>Block mhtml:http://a.invalid/a!b at the proxy.'}
      - {type: text/plain, body: 'Block mhtml:http://a.invalid/a!b at the proxy.'}

- id: url.x-usc
  severity: critical
  summary: A remote `mhtml:` address is followed by `!x-usc:`.
  message: The address {target} is opened through mhtml and x-usc.
  description: >
    This form makes Windows fetch and show the page in the engine of Internet Explorer. It is critical
    in a shortcut, an object link, a script or anything that loads by itself. An ordinary link needs a
    click, and is high.
  advice: Treat the file as an attack. Block the target.
  benign: Links in old Outlook Express replies, whose outer target is a local message id.
  refs: [CVE-2021-40444, CVE-2024-38112]
  fact: url
  match: {scheme: mhtml, remote: true, role: {not: text}, url: {regex: '(?i)(?:!|%21)x-usc:'}}
  adjust:
    - {when: {element: [a, area]}, severity: high}
  tests:
    hit:
      - type: text/html
        body: '<object data="mhtml:http://a.invalid/a!x-usc:http://a.invalid/a"></object>'
        severity: critical
      - type: application/octet-stream
        filename: a.url
        body: "[InternetShortcut]\r\nURL=mhtml:http://a.invalid/a!X-USC:http://a.invalid/a\r\n"
        severity: critical
      - type: text/html
        body: '<a href="mhtml:http://a.invalid/a!x-usc:http://a.invalid/a">a</a>'
        severity: high
    miss:
      - type: text/html
        body: >
          <a href="mhtml:{00000000-0000-0000-0000-000000000000}mid://00000002/!x-usc:http://example.com/">a</a>
      - {type: text/plain, body: 'It was mhtml:http://a.invalid/a!x-usc:http://a.invalid/a again.'}

- id: url.ms-msdt
  severity: critical
  summary: A link or a navigation uses the `ms-msdt:` scheme.
  description: The scheme starts Windows' diagnostic tool, which could be made to run commands.
  advice: Treat the file as an attack.
  benign: An advisory that names the scheme in text.
  refs: [CVE-2022-30190]
  fact: url
  match: {scheme: ms-msdt, role: {not: text}}
  tests:
    hit:
      - {type: text/html, body: '<a href="ms-msdt:/id Example">a</a>', severity: critical}
      - {type: text/html, body: '<script>window.location.href = "MS-MSDT:/id Example";</script>'}
      - {type: text/html, body: '<script>var u = "ms-msdt:/id " + name; go(u)</script>'}
      - {type: text/html, body: '<script>location.replace(atob("bXMtbXNkdDovaWQgRXhhbXBsZQ=="))</script>'}
      - {type: text/html, body: '<meta http-equiv=refresh content="0;url=ms-msdt:/id Example">'}
      - type: text/html
        note: behind link protection
        body: '<a href="https://eur01.safelinks.protection.outlook.com/?url=ms-msdt%3A%2Fid&data=1">a</a>'
    miss:
      - {type: text/html, body: '<p>Switch off <code>ms-msdt:/id Example</code> in the registry.'}
      - {type: text/plain, body: 'Switch off ms-msdt://id in the registry.'}
      - {type: text/html, body: '<script>/* "ms-msdt:/id" */ var no = ["ms-msdt:", "its:"];</script>'}

- id: url.search-ms
  severity: high
  summary: A Windows search is aimed at a remote location.
  message: A Windows search shows the files at {target}.
  description: Explorer shows the remote files as if they were local results, ready to be run.
  advice: Block the target.
  benign: A search with no location, or with a local one.
  fact: url
  match: {scheme: [search-ms, search], remote: true, role: {not: text}}
  tests:
    hit:
      - type: text/html
        body: '<a href="search-ms:query=a&amp;crumb=location:\\a.invalid\s&amp;displayname=a">a</a>'
        severity: high
      - {type: text/html, body: '<a href="search:crumb=location%3A%5C%5Ca.invalid@SSL%5Cs">a</a>'}
      - {type: text/html, body: '<a href="search-ms://query=a&crumb=location://a.invalid/s">a</a>'}
      - {type: text/html, body: '<script>open("search-ms:crumb=location:\\\\a.invalid\\s")</script>'}
    miss:
      - {type: text/html, body: '<a href="search-ms:query=report">a</a>'}
      - {type: text/html, body: '<a href="search-ms:query=a&crumb=location:C%3A%5CUsers">a</a>'}
      - {type: text/html, body: '<a href="search-ms:query=https://example.com/">a</a>'}
      - {type: text/html, body: '<script>bus.on("search:query/done", f)</script>'}

- id: url.windows-handler
  severity: medium
  summary: A URL opens its content in a program of Windows or Office.
  message: The scheme {scheme} opens content in a local program.
  description: >
    These schemes pass over the browser's checks on downloads. Add your own servers to the list
    `trusted-file-hosts` to allow Office links to them. In a saved page, an Office link to the page's
    own site is low.
  advice: Check where the target leads before anyone follows it.
  benign: '`mailto:`, `tel:`, `cid:`, meeting and app-store links; Office links to an allowed host.'
  fact: url
  match:
    any:
      - scheme: {list: windows-handler-schemes}
      - scheme: {list: office-schemes}
        remote: true
        host: {not: {domain: {list: trusted-file-hosts}}}
    role: {not: text}
  adjust:
    - when:
        scheme: {list: office-schemes}
        origin: {empty: false}
        foreign: false
        role: link
        input.profile: archive
      severity: low
  tests:
    hit:
      - {type: text/html, body: '<a href="ms-appinstaller:?source=https://a.invalid/a">a</a>', severity: medium}
      - {type: text/html, body: '<iframe src="mk:@MSITStore:C:\a.chm::/a.htm"></iframe>'}
      - {type: text/html, body: '<a href="ms-word:ofe|u|https://a.invalid/a.docx">a</a>', severity: medium}
      - {type: text/html, body: '<a href="ms-excel:ofv%7Cu%7Chttps://a.invalid/a.xls">a</a>'}
      - {type: text/html, body: '<a href="shell:startup">a</a>'}
    miss:
      - type: text/html
        body: >
          <a href="mailto:a@example.com">a</a> <a href="tel:+15550100">b</a> <img src="cid:a@b">
          <a href="msteams://teams.example.com/l/meetup-join/1">c</a>
          <a href="zoommtg://example.com/join">d</a> <a href="ms-windows-store://pdp/?ProductId=1">e</a>
      - {type: text/html, body: '<a href="ms-word:ofe|u|C:\a.docx">a</a>'}
      - type: text/html
        location: https://docs.example.com/
        body: '<a href="ms-word:ofe|u|https://files.example.com/a.docx">a</a>'
        at_most: low

- id: url.unc
  severity: high
  summary: A target is on a file share, to which Windows offers the user's credentials.
  message: The share {target} is opened without a click.
  description: >
    High for a UNC, WebDAV or `file://host` target that loads by itself, and medium for a link to a host
    outside. A URL that begins with two slashes becomes a share when its page is opened from disk. That
    is low in an archive, because saved pages are full of them. In mail it is high under a base on disk,
    and medium with no base, because careless newsletters have them too. A single-label host in an
    Office document is medium: every letter made from a firm's template has one. Add your own servers
    to the list `trusted-file-hosts`.
  advice: Block outgoing SMB and WebDAV. If the file was opened, change the user's password.
  benign: >
    `file:///C:/…`; a drive letter in the host's place; URLs that begin with two slashes under a base on
    the web; links to intranet shares; a page saved from a share together with its resources.
  refs: [T1187]
  fact: url
  match: {share: true, archived: false, host: {not: {domain: {list: trusted-file-hosts}}}}
  triggers:
    - match: {protocol_relative: false, any: [{role: loaded, element: {not: base}}, {element: shortcut}]}
      adjust:
        - {when: {element: relationship, host_kind: single-label}, severity: medium}
    - match: {protocol_relative: false, role: [link, form, script], private_host: false}
      severity: medium
      message: A link leads to the share {target}.
    - match: {protocol_relative: true, role: loaded, element: {not: script}}
      message: Opened from disk, the page loads {target} from a share.
      adjust:
        - {when: {input.profile: archive}, severity: low}
        - {when: {has_base: false}, severity: medium}
  tests:
    hit:
      - {type: text/html, body: '<img src="\\a.invalid\s\a.png">', severity: high}
      - {type: text/html, body: '<img src="file://files/s/a.png">', severity: high}
      - {type: text/html, body: '<img src="FILE:////192.0.2.1/s/a.png">', severity: high}
      - {type: text/html, body: '<img src="file:///\\a.invalid@SSL@443\DavWWWRoot\a">', severity: high}
      - {type: text/html, body: '<img src="\\?\UNC\a.invalid\s\a.png">', severity: high}
      - {type: text/css, body: 'p { background: url(file://a.invalid/s/a.png) }', severity: high}
      - {type: text/html, body: '<base href="file://a.invalid/s/"><img src="a.png">', severity: high}
      - {type: text/html, body: '<script>new Image().src = "\\\\a.invalid\\s"</script>', severity: high}
      - {type: text/html, body: '<a href="file://a.invalid/s/a.txt">a</a>', severity: medium}
      - type: text/html
        location: 'file:///C:/a.htm'
        profile: mail
        body: '<img src="//a.invalid/a.png">'
        severity: high
      - {type: text/html, profile: mail, body: '<img src="//a.invalid/a.png">', severity: medium}
      - type: application/xml
        filename: a.rels
        body: |
          <Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
          <Relationship Type="urn:r/image" Target="file:///\\a.invalid\s\a.png" TargetMode="External"/>
          </Relationships>
        severity: high
      - {type: text/html, body: '<img src="file:%5C%5Ca.invalid%5Cs">', severity: high}
    miss:
      - {type: text/html, body: '<img src="file:///C:/a/a.png"><img src="file://D:\a\a.png">'}
      - {type: text/html, body: '<img src="file://localhost/C:/a.png"><img src="\\?\C:\a.png">'}
      - {type: text/html, location: 'https://example.com/', body: '<img src="//example.net/a.png">'}
      - {type: text/html, location: 'file:///C:/a.htm', body: '<img src="//example.net/a.png">', at_most: low}
      - {type: text/html, body: '<a href="\\files\team\a.docx">a</a> <a href="file://10.0.0.5/s">b</a>'}
      - type: text/html
        location: file://files/team/a.htm
        body: '<img src="file://files/team/a.png">'
        parts: [{type: image/png, location: 'file://files/team/a.png', body: a}]
      - {type: text/html, body: '<script>var digits = new RegExp("\\\\d\\.\\\\w+")</script>'}
      - {type: text/html, body: '<base href="file://files/team/"><a href="a.docx">a</a>'}
      - {type: text/plain, body: 'The files are in \\a.invalid\s and file://a.invalid/s now.'}
      - type: application/xml
        filename: a.rels
        body: |
          <Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
          <Relationship Type="urn:r/attachedTemplate" Target="file:///\\files\templates\Letter.dotx" TargetMode="External"/>
          </Relationships>
        at_most: medium

- id: url.file-moniker
  severity: high
  summary: A link to a remote file has an exclamation mark after the file name.
  message: The link {target} is opened as a moniker.
  description: >
    Outlook took such a link for a COM moniker, and opened the remote file without its usual warning. A
    reference to a cell of a workbook on an intranet share is not meant, nor is a name there that has
    the mark before its extension.
  advice: Treat the message as an attack. Block the host.
  benign: A link to a local workbook with a sheet reference.
  refs: [CVE-2024-21413]
  fact: url
  match:
    share: true
    protocol_relative: false
    scheme: file
    role: {not: text}
    path: {regex: '^[^#]*[^/\\#](?:!|%21)'}
    not:
      - {private_host: true, path: {regex: '(?i)\.xl\w+(?:\]|!)[^!]*!\$?[a-z]{1,3}\$?\d'}}
      - {private_host: true, path: {not: {regex: '\.\w+(?:!|%21)'}}}
  tests:
    hit:
      - {type: text/html, body: '<a href="file:///\\a.invalid\s\a.rtf!b">a</a>', severity: high}
      - {type: text/html, body: '<a href="file://192.0.2.1/s/a!b">a</a>'}
      - {type: text/html, body: '<a href="file://10.0.0.5/s/a.rtf!b">a</a>', severity: high}
    miss:
      - {type: text/html, body: '<a href="file:///C:/a/book.xlsx!Sheet1!A1">a</a>'}
      - {type: text/html, body: '<a href="file://files/team/book.xlsx#Sheet1!A1">a</a>'}
      - {type: text/html, body: '<a href="file://files/team/book.xls!Sheet1!R1C1">a</a>'}
      - {type: text/html, body: '<a href="file://files/team/!old/a.txt">a</a>'}
      - {type: text/html, body: '<a href="https://example.com/a.rtf!b">a</a>'}
      - {type: text/html, body: '<a href="file://files/team/Read%20me!.docx">a</a>'}

- id: url.shortcut-file
  severity: medium
  summary: A shortcut file points at a remote share, icon or query.
  message: The shortcut's {key} entry points at {target}.
  description: >
    Explorer fetches the icon or folder of a `.url`, `.scf` or `.library-ms` file as soon as it lists the
    file, and Excel runs an `.iqy` query on opening. The other `url` rules judge the target too.
  advice: Do not save the file to a folder on Windows.
  benign: A bookmark to an ordinary web page, with the site's icon.
  refs: [CVE-2024-38112, CVE-2025-24071]
  fact: shortcut
  match:
    remote: true
    any:
      - share: true
      - format: {not: url}
      - scheme: {not: [http, https, ftp]}
      - {key: {not: url}, target: {not: {regex: '(?i)favicon|\.(?:ico|png|svg)(?:\?|$)'}}}
  tests:
    hit:
      - type: application/octet-stream
        filename: a.url
        body: "[InternetShortcut]\r\nURL=file://a.invalid/s/a\r\n"
        severity: medium
      - type: text/plain
        filename: a.url
        body: "[internetshortcut]\nurl=https://example.com/\n IconFile = \"\\\\a.invalid\\s\\a.ico\"\n"
      - {type: text/plain, filename: a.scf, body: "[Shell]\nCommand=2\nIconFile=\\\\a.invalid\\s\\a\n"}
      - {type: text/plain, filename: a.iqy, body: "WEB\r\n1\r\nhttps://a.invalid/a\r\n"}
      - type: application/xml
        filename: a.library-ms
        body: |
          <?xml version="1.0"?>
          <libraryDescription xmlns="http://schemas.microsoft.com/windows/2009/library">
          <simpleLocation><url>&#92;\a.invalid\s</url></simpleLocation></libraryDescription>
    miss:
      - type: application/octet-stream
        filename: a.url
        body: "[InternetShortcut]\r\nURL=https://example.com/\r\nIconFile=https://example.com/favicon.ico\r\n"
      - {type: text/plain, body: "The file had:\n[InternetShortcut]\nURL=file://a.invalid/s/a\n"}

- id: url.data-document
  severity: medium
  summary: A `data:` URL or `srcdoc` carries an active document into a frame, object or navigation.
  description: The document has no address that a filter could check. It is scanned as a part of its own.
  advice: Look at the findings on the inner part.
  benign: Inline images and fonts; empty placeholder frames.
  triggers:
    - fact: url
      match:
        scheme: data
        any:
          - element: [iframe, frame, object, embed, a, area, meta, form, portal]
          - {element: script, attribute: [navigate, open, source]}
        download: {empty: true}
        data_type: {regex: 'html|xml|xsl|^$'}
      requires:
        finding: [active., phish.password-form]
        except: &passive [active.conditional-comment, active.plugin-object]
        scope: children
        match: {part.origin: data-url}
      message: An active document is carried by a data URL in {element}.
    - fact: file
      match: {part.origin: srcdoc}
      requires: {finding: [active., phish.password-form], except: *passive}
      message: An active document is carried by a srcdoc attribute.
  tests:
    hit:
      - type: text/html
        body: '<iframe src="data:text/html;base64,PHNjcmlwdD52YXIgYTwvc2NyaXB0Pg=="></iframe>'
        severity: medium
      - {type: text/html, body: '<a href="data:text/html,%3Cinput type=password%3E">a</a>'}
      - {type: text/html, body: '<script>location = "data:text/html,<body onload=f()>"</script>'}
      - {type: text/html, body: '<iframe srcdoc="<script>var a</script>"></iframe>', severity: medium}
    miss:
      - {type: text/html, body: '<img src="data:image/gif;base64,R0lGODlhAQABAAAAADs=">'}
      - {type: text/html, body: '<iframe src="data:text/html,"></iframe><iframe srcdoc=""></iframe>'}
      - {type: text/html, body: '<iframe src="data:text/html,<p>Loading"></iframe><script>var a</script>'}
