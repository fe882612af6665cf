# What a file hides after its end, and names on which readers disagree.

- id: hidden.trailing-data
  severity: medium
  summary: An archive, a program or active markup follows the end of an image.
  description: >
    Viewers stop at the end marker of an image or of gzip data, while archivers and script hosts
    search the whole file. What follows is scanned as a part, and its findings keep their severity.
  advice: Extract the hidden part and look at it.
  benign: >
    A few stray bytes; a passive page that the server appended; leftovers of an earlier, longer image;
    camera trailers and motion photos.
  fact: file
  match: {part.origin: trailing-data}
  triggers:
    - match: {class: [container, executable]}
      message: A file ({type}) follows the end of the {parent.detected_type} data.
    - requires: {fact: file, match: {part.origin: [archive-member, embedded-file]}, scope: children}
      message: A file is hidden in what follows the end of the {parent.detected_type} data.
    - requires: {finding: active., at_least: low}
      message: Active content follows the end of the {parent.detected_type} data.
  tests:
    hit:
      - type: image/gif
        base64: |
          R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7UEsDBBQAAAAIAAAAIQDHp4s7BgAAAAQA
          AAAFAAAAYS50eHQrSa0oAQBQSwECFAMUAAAACAAAACEAx6eLOwYAAAAEAAAABQAAAAAAAAAAAAAAgAEAAAAAYS50
          eHRQSwUGAAAAAAEAAQAzAAAAKQAAAAAA
        severity: medium
      - type: image/gif
        base64: |
          R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7AQIDTVoAAAAAAAAAAAAAAAAAAAAAAAAA
          AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQAAAAFBFAAAAAAAAAAAAAAAAAAAAAAAAAAAA
          AA==
        severity: medium
      - type: image/png
        base64: |
          iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJg
          ggECAzxzY3JpcHQ+Z28oKTwvc2NyaXB0Pg==
        severity: medium
    miss:
      - type: image/gif
        base64: R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7DQr/AAA=
        note: stray bytes
      - type: image/gif
        base64: |
          R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7PGh0bWw+PHA+U2VydmVkIGluIDAuMSBz
          PC9wPjwvaHRtbD4=
        note: a passive page
      - type: image/png
        base64: |
          iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJg
          ggAAAAEIAAAAADp+m1UAAAAKSURBVHicY2AAAAACAAFIr6RxAAAAAElFTkSuQmCC
        note: the end of an earlier image
      - type: image/jpeg
        base64: /9j/4AAC/9kAAAAQZnR5cG1wNDIAAAAA
        note: a motion photo

- id: ambiguity.name-conflict
  severity: medium
  summary: Readers would save a part under names with different extensions.
  description: >
    `name`, `filename` and their encoded forms disagree, or a continued name has gaps or repeats. A
    filter may judge one name while the recipient gets another, so each is tested. The two names of a
    gzip file or of a Package often differ, and count only if one of them runs.
  advice: Look at the findings on each name.
  benign: An ASCII fallback beside the Unicode name; encoded words inside quotes.
  refs: [CWE-436]
  triggers:
    - fact: name_conflict
      match:
        extension: &plausible {regex: '^(?=.*[a-z])[a-z0-9-]{1,17}$'}
        other_extension: *plausible
        any:
          - part.origin: {not: [decompressed, ole-package]}
          - extension: {list: risky-extensions}
          - other_extension: {list: risky-extensions}
      message: The part is named both {name} and {other_name}.
      adjust: [{when: {same_type: true}, severity: low}]
    - fact: deviation
      match:
        message: {regex: '(?i)\b(?:file)?name\b'}
        any:
          - id: extparam.section-gap
          - {id: param.duplicate, message: {regex: '(?i)section|\*\d'}}
      message: '{message}'
  tests:
    hit:
      - raw: "Content-Type: text/plain; name=a.txt\r\n\
          Content-Disposition: attachment; filename=a.exe\r\n\r\ntext"
        severity: medium
      - raw: "Content-Type: text/plain\r\n\
          Content-Disposition: attachment; filename=a.txt; filename*=utf-8''a.html\r\n\r\ntext"
        severity: medium
      - raw: "Content-Type: text/plain\r\n\
          Content-Disposition: attachment; filename*0=a.txt; filename*2=.html\r\n\r\ntext"
        severity: medium
      - raw: "Content-Type: text/plain\r\n\
          Content-Disposition: attachment; filename*0=a; filename*1=b; filename*1=c\r\n\r\ntext"
        severity: medium
    miss:
      - raw: "Content-Type: text/plain\r\n\
          Content-Disposition: attachment; filename=_.txt; filename*=utf-8''%C3%A9.txt\r\n\r\ntext"
      - raw: "Content-Type: text/plain; name=\"=?utf-8?Q?=C3=A9.txt?=\"\r\n\
          Content-Disposition: attachment; filename*=utf-8''%C3%A9.txt\r\n\r\ntext"
      - raw: "Content-Type: text/plain; name=\"Notes v1.2\"\r\n\
          Content-Disposition: attachment; filename=\"Notes v1.2.txt\"\r\n\r\ntext"
      - raw: "Content-Type: text/html; name=a.htm\r\n\
          Content-Disposition: attachment; filename=a.html\r\n\r\ntext"
        at_most: low
