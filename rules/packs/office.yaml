# Macros and embedded objects. The binary examples are compound files inside ActiveMime, with only
# the trait that their note names. tests/support/compound.py writes such files.

- id: office.activemime
  severity: info
  summary: A part is ActiveMime, the wrapper in which Office web archives keep macros.
  description: It is known by its first bytes, whatever its name or type, and is unpacked.
  advice: Look at the other `office.*` findings, if there are any.
  benign: >
    `editdata.mso` with no macro code; `oledata.mso` with a chart; theme data and `filelist.xml`.
  fact: activemime
  tests:
    hit:
      - type: image/png
        base64: &header-only |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAAAIAAAABAAAAAQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
        severity: info
        note: a header with no stream, as Word writes it
    miss:
      - {type: text/plain, body: ActiveMime is a wrapper.}
      - type: application/x-mso
        base64: &chart |
          AAoAAHjau3Be8MHCjVIPGdCAHQMzw7//nAxsSGKMQMwE4whA+CD87////yAhZiD+PwqGFOBiGAUjGfwbzQIjGgQx
          5ANhCYMCgytDHpAuYqgkKf2IMbAywswC1QWKHJAa4gBE2g2XPgcoHQ60vYghmyEJ7I5sktOvEAMTI7J/iNXHMpr1
          4fkfhv+OZocRBwD9I9KU
        note: oledata.mso with a chart

- id: office.activemime-malformed
  severity: medium
  summary: An ActiveMime wrapper is not as Office writes it.
  description: Office forgives these faults, and tools that look for macros often do not.
  advice: Do not open the file in Office.
  benign: >
    Word and Excel use different offsets. Word writes a header with no stream at all. A file that is
    cut short gives `limit.undecodable`.
  fact: activemime
  triggers:
    - {match: {misplaced: true}, message: The zlib stream is not where the header says.}
    - {match: {wrong_size: true}, message: The content has another size than the header says.}
    - {match: {has_stream: true, compound: false}, message: The content is not a compound file.}
  tests:
    hit:
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAABdAAAABAAAAAQAAAAAAAAAAAAAAG1vdmVkAAYAAHjau3Be8MHCjVIP
          GdCAHQMzw7//nAxsSGKMyAoEGIDy//+DmDAaJP9/FAwpEMSQD4QlDAoMrgx5QLqIoZKBFCDGwMqIbB4xev4RqW4U
          0B6A4uLvaDYYsQAAr4LPjg==
        severity: medium
        note: five bytes inserted before the stream
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAABdAAAABAAAAAQAAAAAAAAAAAAAAAcAAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijMgKBBiA8v//g5gwGiT/fxQMKRDEkA+EJQwKDK4MeUC6iKGSgRQgxsDKiGweMXr+EaluFNAegOLi
          72g2GLEAAK+Cz44=
        note: a declared size of 7
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAAAMAAAABAAAAAQAAAAAAAAAAAAAAAQAAAB42itJrSgBAARnAcY=
        note: text in place of a compound file
    miss:
      - {type: application/x-mso, base64: *header-only}
      - type: application/x-mso
        base64: &empty-module |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAACAAQAABAAAAAQAAAAAAAAAAAAAAAAMAAB42u1VvU4CQRD+9vhRjCZo
          YZTqpLXS1mACQmMhSAgtQbyEM8KRc0m0s/BFfAN8A2tjoo+gia8h58zegsRYsFAY9b5kc7OTnf1md7+Ze35afbm9
          y7ziC/YRwzBIITnhEzSs0SQdznkMgyBgV5xGEOFX4ajZcXLZiu+dOS2ZXVmCIR6b4dvPiuGDUBr6VJbYGyAvpe+e
          9CUcu15oUI5k5Oxsre3ioui1+h2nC8623JMuvK5duuydu2i50vgA4npASmfutzhSSsIam1jmD3ESJRSnzEA52Qed
          h8QuNtgHtEHpoQjQcvTRARxQntgJS2ONt9tSe2+Pa+inwbXLI6btBH2T2o7w91ElsXqkURslpVUfV0b6WUdCjPYS
          BnH3enEFVZRxSOwHXELGSMNS/Jb+90wfF6KOAvJz1M8ixPj8sRniGzqDxow3kdHnjxucn69+Qdu1cdcaNa2wZ5ny
          Jwz4+a2OtX1K7P5c92+JST1PE8N3dYMI3/X/96gl/it8ANztG0A=
        note: a module with only Option Explicit, and one compiled line
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAABdAAAABAAAAAQAAAAAAAAAAAAAAAAGAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijMgKBBiA8v//g5gwGiT/fxQMKRDEkA+EJQwKDK4MeUC6iKGSgRQgxsDKiGweMXr+EaluFNAegOI=
        note: cut short

- id: office.vba
  severity: medium
  summary: A document has VBA macro code.
  message: The module {part.filename} has code.
  description: Attribute lines, options and comments do not count. The source is a part of the report.
  advice: Do not enable macros. `mhtscan extract` writes out the source.
  benign: The empty modules that every document and sheet has.
  refs: [T1059.005]
  fact: vba_statement
  tests:
    hit:
      - {type: text/x-vba, body: "Sub Greet()\nMsgBox \"Hello\"\nEnd Sub", severity: medium}
      - type: application/x-mso
        base64: &greeting |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAABTAQAABAAAAAQAAAAAAAAAAAAAAAAMAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijEDMBOMIQPgg/O////8gIRYg/j8KhhTwS8xNtVUKKMrPSk0uUeLlYiARnEmExD254N8pRmiaYkIS
          hbEZTTYwOJaUFGUmlZYwpCqEOcUD3Qtk2CooOSrxMnAFlyYpuBelMqSWaGjycrnmMaQoAIVI8QWj3wZgSgfZ94SF
          gROchKFAEpy2GRyloLQRxFWODIYQVXJArAhRqg3PEkMOgPIuCDND2axQehSMDBDEkA+EJQwKDK4MeUC6iKGSpPQj
          xsDKCDOLkQR9DVDFAQxBDP4MXkDbnRlCyEi/AgxMYPuZoHUP8fogIIzBCZilyQccDIxw/zOToT8e6oJ4MkNCCup/
          FhL8Dwp6dijbkcLygwVqPysJ9jOBwx0CUhgygWmOkvBnYkROz8S5mQEY1qMAW/n/d7RIHFEAACZbB54=
        severity: medium
        note: an empty Sub, and two compiled lines
    miss:
      - {type: application/x-mso, base64: *empty-module}
      - {type: text/x-vba, body: "Attribute VB_Name = \"A\"\n' Sub Old() _\nEnd Sub\nRem a: b\n"}
      - {type: text/plain, body: "Try this:\nSub AutoOpen()\nShell \"example\"\nEnd Sub"}

- id: office.vba-autoexec
  severity: high
  summary: A macro starts by itself, in a project that writes files, starts programs or calls a DLL.
  message: '{name} starts by itself, in a project that writes files, starts programs or calls a DLL.'
  description: >
    It is critical if the project also downloads. Of the events of controls, those count that need no
    click: a button that exports a file is what ordinary workbooks have.
  advice: Do not open the file in Office.
  benign: An open handler that only formats, which stays `office.vba`.
  refs: [T1059.005]
  fact: vba_procedure
  match:
    library: {empty: true}
    any: [{name: {list: vba-automatic-procedures}}, {name: {suffix: {list: vba-automatic-events}}}]
  requires:
    any:
      - {fact: vba_procedure, match: {library: {empty: false}}, scope: &project [part, siblings]}
      - fact: vba_statement
        match:
          code:
            regex: >-
              (?ix) (?: (?<![\w.]) | \b(?:VBA|Interaction|FileSystem)\. ) (?<!\bDim\ |\bAs\ )
              \[? (?: Shell | MacScript | AppleScriptTask | FileCopy ) \]? \$? (?: [("] | \ [^=] )
              | \bFor\ (?: Output | Append | (?: Binary | Random ) (?!\ Access\ Read\ (?!Write)) ) \b
              | \. (?: SaveToFile | CreateTextFile | ShellExecute ) \b | \bExecuteExcel4Macro\b
        scope: *project
      - all:
          - fact: vba_statement
            match: {code: {regex: '(?i)\b(?:Create|Get)Object\b|\bNew (?:\w+\.)?(?:WshShell|FileSystemObject)\b'}}
            scope: *project
          - fact: vba_statement
            match: {code: {regex: '(?i)(?<!\bApplication)\.(?:Run|Exec|Create|WriteLine|Write|CopyFile)\b|\bCallByName\b'}}
            scope: *project
  adjust:
    - requires:
        any:
          - fact: vba_procedure
            match: {entry: {prefix: [URLDownloadTo, InternetOpenUrl, InternetReadFile, WinHttp]}}
            scope: *project
          - fact: vba_statement
            match:
              any:
                - code: &download
                    regex: >-
                      (?ix) XMLHTTP | WinHttpRequest | \bDownload(?:String|File|Data)\( | Invoke-(?:WebRequest|RestMethod)
                      | Start-BitsTransfer | \b(?:bitsadmin|certutil|curl|wget|iwr|mshta|msiexec|regsvr32)\b .{0,200}? https?://
                - strings: *download
            scope: *project
      severity: critical
      message: '{name} starts by itself, in a project that downloads and then writes or runs.'
  tests:
    hit:
      - {type: text/x-vba, body: "Sub AutoOpen()\nShell \"example\"\nEnd Sub", severity: high}
      - type: text/x-vba
        body: "Private Sub _\n Document_Open(): Open \"a.txt\" For Output As #1: End Sub"
        severity: high
      - type: text/x-vba
        body: "Declare PtrSafe Sub Beep Lib \"example\" ()\nSub Frame1_Layout()\nBeep\nEnd Sub"
        severity: high
      - type: text/x-vba
        body: |
          Sub Workbook_Open()
            Set a = CreateObject("MSXML2.XML" & Chr(72) + "TTP")
            b.SaveToFile "a.txt"
          End Sub
        severity: critical
    miss:
      - {type: text/x-vba, body: "Sub AutoOpen()\nSelection.Font.Bold = True\nApplication.Run \"Tidy\"\nEnd Sub"}
      - {type: text/x-vba, body: "Sub AutoOpen()\nMsgBox \"Shell (a)\" ' Shell \"example\"\nEnd Sub"}
      - {type: text/x-vba, body: "Sub AutoOpen()\nDim shell As Long\nshell = 1\nEnd Sub"}
      - {type: text/x-vba, body: "Sub Export_Click()\nOpen \"a.csv\" For Output As #1\nEnd Sub"}

- id: office.vba-hidden-source
  severity: high
  summary: A VBA project has code that its source or its directory does not show.
  description: >
    Office runs the compiled form of a module when its version matches, so the source can be emptied
    to mislead a reader. The compiled form is not decompiled.
  advice: Do not open the file in Office.
  benign: An empty module, which still has a small compiled form.
  fact: vba_module
  triggers:
    - match: {code_lines: 0, missing_lines: {ge: 2}}
      message: The module {name} has {missing_lines} compiled lines and no source for them.
    - match: {listed: false, code_lines: {gt: 0}}
      message: The stream {name} holds source that the project's directory does not list.
  tests:
    hit:
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAABAAQAABAAAAAQAAAAAAAAAAAAAAAAMAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijEDMBOMIQPgg/O////8gIRYg/j8KhhTwS8xNtVUKKMrPSk0uUeLlYiARnEmExD254N8pRmBKY0BO
          WTjYjHIbGBxLSooyk0pLGFIVwpzigW4HMmwVlByVeBm4SHc72FS/DUD7QXY8YWHgBCdhKJAEp20GRykobQRxiSOD
          IUSVFhArQpRqw7PEkAOgvAvCzFA2K5QeBSMDBDHkA2EJgwKDK0MekC5iqCQp/YgxsDLCzGIkQV8DVHEAQxCDP4MX
          0HZnhhAy0q8AAxPYfiZo3UO8PggIY3ACZmnyAQcDI9z/zGToj4e6IJ7MkJCC+p+FBP+Dgp4dynaksPxggdrPSoL9
          oLjygbJTGDKBaY6S8GdiRE7PxLmZARjWowBb+f93tEgcUQAAqi0Bgw==
        severity: high
        note: no source, and three compiled lines
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAAA0AQAABAAAAAQAAAAAAAAAAAAAAAAMAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijEDMBOMIQPgg/O////8gIRYg/j8KhhTwS8xNtVUKKMrPSk0uUeLlYiARnEmExD254N8pcCoy2cDg
          WFJSlJlUWsKQqhDmFA90F5Bhq6DkqMTLwBVcmqTgXpTKkFqiocnL5ZrHkKIAFAK5llF2AzClglLlExYGTnASRCTQ
          UUA4/IFpABmPgpEFghjygbCEQYHBlSEPSBcxVJKUfsQYWBlhZjGSohGqOIAhiMGfwQtouzNDCBnpV4CBCWw/E7Tu
          IV4fBIQxODE4UpB/OBgY4f5nJkN/PNQF8WSGhBTU/ywk+B8U9OxQtiOF5QcL1H5WEuxnArcvICCFIROY5igJfyZG
          5PRMjB5QPCmOFv0o5T8zlP13tEgcUQAAnvIMwg==
        severity: high
        note: a module that the directory leaves out
    miss:
      - {type: application/x-mso, base64: *empty-module}
      - {type: application/x-mso, base64: *greeting}

- id: office.ole-package
  severity: medium
  summary: A document embeds a Package, which opens a file or runs a command on a double click.
  description: >
    The file is scanned as a part. The Package is high if that has a finding of medium or more, or if
    it holds a command line in place of a file.
  advice: Do not activate the object. Look at the findings on its file.
  benign: Embedded sheets, charts and pictures, which are not Packages.
  triggers:
    - fact: ole_package
      message: A Package holds the file {label}.
      adjust:
        - {when: {linked: true}, severity: high, message: 'A Package opens {path}.'}
        - requires: {finding: '*', except: office.ole-package, at_least: medium, scope: inside}
          severity: high
    - fact: ole_object
      match:
        class_id: &packages [0003000C-0000-0000-C000-000000000046, F20DA720-C02F-11CE-927B-0800095AE340]
      unless: {fact: ole_package}
      message: The storage {name} is a Package whose data is in no known form.
  tests:
    hit:
      - type: application/x-mso
        base64: &package |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAAC4AAAABAAAAAQAAAAAAAAAAAAAAAAKAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijEDMBOMIQPgg/O////8gIWYg/j8KhhQwAcdpol5JRQmDs1VMSGpuQQyEB4pPPiCJKsoCFClJBUuP
          gmEA/o1mgRENghjygbCEQYHBlSEPSBcxVJKUfsQYWBlhZoHqAh5wLcDAcAAi7YZLnwO8TvFnyGFIZTBkMGDwY0gE
          uiCToQzIJxZIMTAxIvuHWH0Wo1kfnv9h+O9odhhxAAAYk+C4
        severity: medium
        note: a.txt
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAAC7AAAABAAAAAQAAAAAAAAAAAAAAAAKAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijEDMBOMIQPgg/O////8gIWYg/j8KhhQwBsdpol5JRQmDs1VMSGpuQUyiXnJuCjg++YAkqigojotS
          cxlGwfAA/0azwIgGQQz5QFjCoMDgypAHpIsYKklKP2IMrIwws0B1AQ+4hGBgOACRdsOlzwFep/gz5DCkMhgyGDD4
          MSQCXZDJUAbkEwukGJgYkf1DrD7z0awPz/8w/Hc0O4w4AABkpt/c
        severity: high
        note: a.cmd, labelled a.txt
    miss:
      - {type: application/x-mso, base64: *chart}

- id: office.ole-risky-class
  severity: high
  summary: A document embeds or links an object of a class that attacks use.
  message: The {carrier} in {name} has the class {class_id}.
  description: >
    The classes are the list `risky-classes`. An equation is low when its font names and matrices
    keep within the buffers of Equation Editor.
  advice: Do not open the file in Office.
  benign: Real equations in old papers.
  refs: [CVE-2017-11882, CVE-2017-0199, CVE-2012-0158]
  fact: ole_object
  match: {class_id: {list: risky-classes, not: *packages}}
  adjust:
    - {when: {class_id: 0002CE02-0000-0000-C000-000000000046, sound_equation: true}, severity: low}
  tests:
    hit:
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAACxAAAABAAAAAQAAAAAAAAAAAAAAAAKAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijEDMBOMIQPgg/O////8gIWYg/j8KhhSQgUanIwMmYGZkZObiYuRgZHAkETAwNVcwjIIhAGD5dxSM
          TBDEkA+EJQwKDK4MeUC6iKGSpPQjxsDKCDMLXD+cg9QQByDSbrj0NUBpV4ZChlKGRKDNmUB35AHd4QfllTGkEmG/
          AgMTI7J/iHV37GjWBwNQ3ofhv6PZYcQBABGH4Aw=
        severity: high
        note: an equation with a font name of 48 letters
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAADCAAAABAAAAAQAAAAAAAAAAAAAAAAKAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijEDMBOMIQPgg/O////8gIWYg/j8KhhQAxh8TLB6RgQ0QPzj5qvLnrnOCPU0Mqxi8V3JrAMUyGEqA
          sIChmMGKQR8IExn0GDIZ8hjKgKwcICsFLDYKhgqA5d9RMDJBEEM+EJYwKDC4AnNxCUMRQyVJ6UeMgZURqSyBVAJA
          cABCueHS1wBPf/7AciOV7PTLBSy+kP1DrL6I0awPBqC8D8N/R7PDiAMAEu3cVQ==
        severity: high
        note: a link with a URL moniker
    miss:
      - type: application/x-mso
        base64: |
          QWN0aXZlTWltZQAAAfAEAAAA/////wAAAAC7AAAABAAAAAQAAAAAAAAAAAAAAAAKAAB42rtwXvDBwo1SDxnQgB0D
          M8O//5wMbEhijEDMBOMIQPgg/O////8gIWYg/j8KhhSQgUanAgMmYGZkZObiYuRgZAjJzE0tVvBLLVcIys9NzGNg
          aq5gGAXDAfwbzQIjGgQx5ANhCTD/uzLkAekihkqS0o8YAysjzCxw/XAOUkMcgEi74dLnAKVdGQoZShkSgTZnAt2R
          B3SHH5RXxpBKhP0KDEyMyP4h1t02o1kfnv9h+O9odhhxAACA9Ny+
        at_most: low
        note: an equation in Times New Roman
      - {type: application/x-mso, base64: *package}
      - {type: application/x-mso, base64: *chart}
