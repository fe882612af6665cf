# Links, fields and formulas in the HTML and XML that Word and Excel read.

- id: office.remote-template
  severity: high
  summary: A document loads its template or its macro data from the network.
  description: >
    Word fetches the file on opening and runs the macros in it, so the document itself looks harmless.
    A browser that saves a page made with Word leaves the page's own `.mso` links pointing at its site,
    which is low. A template on a single-label share is medium in a `.docx`, where Word records the
    one that a document was made from.
  advice: Do not open the file in Office. Allow your own template shares in the site policy.
  benign: '`Normal.dotm` or a local template; links that resolve to a part.'
  refs: [T1221]
  triggers:
    - fact: office_link
      match:
        kind: [template, edit-time-data, ole-object-data]
        remote: true
        relative: false
        archived: false
      message: The {kind} is loaded from {target}.
      adjust:
        - {when: {same_site: true, target: {suffix: .mso}, not: {kind: template}}, severity: low}
    - fact: url
      match: {element: relationship, attribute: attachedtemplate, remote: true}
      message: The template is loaded from {url}.
      adjust:
        - {when: {share: true, host_kind: single-label}, severity: medium}
  tests:
    hit:
      - type: text/html
        body: >
          <html><!--[if gte mso 9]><xml><w:WordDocument>
          <w:AttachedTemplate HRef="https://a.invalid/a.dotm"></w:AttachedTemplate>
          </w:WordDocument></xml><![endif]-->
        severity: high
      - {type: text/html, body: '<link rel=Edit-Time-Data href="\\a.invalid\a\editdata.mso">', severity: high}
      - {type: text/html, body: '<link rel=OLE-Object-Data href="https://a.invalid/oledata.mso">'}
      - type: application/xml
        body: '<w:wordDocument xmlns:w="urn:w"><w:attachedTemplate w:val="https://a.invalid/a.dot"/></w:wordDocument>'
      - type: application/xml
        filename: a.rels
        body: |
          <Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
          <Relationship Type="urn:r/attachedTemplate" Target="https://a.invalid/a.dotm" TargetMode="External"/>
          </Relationships>
        severity: high
    miss:
      - {type: text/html, body: '<p><xml><w:AttachedTemplate HRef="Normal.dotm"/></xml>'}
      - {type: text/html, body: '<p><xml><w:AttachedTemplate HRef="file:///C:/Templates/a.dotm"/></xml>'}
      - type: text/html
        location: https://example.com/a.htm
        body: '<link rel=Edit-Time-Data href="https://example.com/a_files/editdata.mso">'
        at_most: low
      - raw: |
          Content-Type: multipart/related; boundary=b

          --b
          Content-Type: text/html

          <link rel=Edit-Time-Data href="https://example.com/editdata.mso">
          --b
          Content-Type: application/x-mso
          Content-Location: https://example.com/editdata.mso

          a
          --b--
      - type: application/xml
        filename: a.rels
        body: |
          <Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
          <Relationship Type="urn:r/attachedTemplate" Target="file:///\\files\templates\Letter.dotx" TargetMode="External"/>
          </Relationships>
        at_most: medium

- id: office.linked-object
  severity: medium
  summary: A document links an object, a file or a web query from the network.
  description: >
    Office fetches the target when links are updated, and it is high if the document asks for that on
    opening. A picture field with the switch that Word adds to a picture pasted from the web is low.
  advice: Do not let Office update the document's links.
  benign: Hyperlinks; links to a local workbook; pictures pasted from a web page.
  refs: [CVE-2017-0199]
  triggers:
    - fact: office_link
      match: {kind: [ole-link, web-query], remote: true, relative: false, archived: false}
      message: The {kind} reads {target}.
      adjust:
        - {when: {automatic: true}, severity: high}
    - fact: office_field
      match: {remote: true, relative: false, archived: false, not: {name: [dde, ddeauto]}}
      message: The field {name} reads {target}.
      adjust:
        - {when: {name: includepicture, unc: false, text: {contains: MERGEFORMAT}}, severity: low}
        - {when: {automatic: true}, severity: high}
    - fact: url
      match:
        remote: true
        any:
          - {element: relationship, attribute: [oleobject, frame, subdocument, afchunk]}
          - {element: moniker}
      message: The document links {url}.
      adjust:
        - requires: [{fact: office_link, match: {kind: ole-link, automatic: true}, scope: message}]
          severity: high
  tests:
    hit:
      - type: text/html
        body: '<p><xml><o:OLEObject Type="Link" HRef="https://a.invalid/a" UpdateMode="OnCall"/></xml>'
        severity: medium
      - type: text/html
        body: '<p><xml><o:OLEObject Type="Link" Moniker="https://a.invalid/a" UpdateMode="Always"/></xml>'
        severity: high
      - type: text/html
        body: >
          <p><!--[if supportFields]><span style='mso-element:field-begin'></span>INCLUDE<b>TEXT</b>
          &quot;https://a.invalid/a&quot;<span style='mso-element:field-end'></span><![endif]-->
        severity: medium
      - type: text/html
        body: >
          <p><xml><x:QueryTable><x:QuerySource><x:URLString HRef="https://a.invalid/a"/></x:QuerySource>
          <x:RefreshOnFileOpen/></x:QueryTable></xml>
        severity: high
      - type: application/xml
        body: '<w:p xmlns:w="urn:w"><w:fldSimple w:instr="LINK Excel.Sheet.8 https://a.invalid/a \a"/></w:p>'
        severity: high
    miss:
      - {type: text/html, body: '<p><span style=''mso-field-code:"HYPERLINK \0022https://example.com/\0022"''>'}
      - {type: text/html, body: '<p><xml><o:OLEObject Type="Link" HRef="C:\Books\a.xls" UpdateMode="Always"/></xml>'}
      - {type: text/html, body: '<p><xml><o:OLEObject Type="Embed" ProgID="Equation.3" ObjectID="_1"/></xml>'}
      - type: text/html
        body: >
          <p><span style='mso-element:field-begin'></span>INCLUDEPICTURE "https://example.com/a.png"
          \* MERGEFORMATINET<span style='mso-element:field-end'></span>
        at_most: low
      - {type: text/html, body: '<p>Type INCLUDETEXT "https://example.com/a" into a field.'}

- id: office.xlm-macro
  severity: high
  summary: A workbook has an Excel 4.0 macro that runs or loads code.
  message: The formula {text} runs or loads code.
  description: >
    `EXEC`, `CALL` and `REGISTER` work only on a macro sheet, so they are medium even where no such
    sheet and no name that runs by itself is seen. Functions that write formulas or files count only
    with one of those.
  advice: Do not open the file in Excel.
  benign: Ordinary formulas; print-area names; hidden sheets.
  triggers:
    - fact: office_formula
      match: {code: {regex: '(?i)(?<![\w.])(?:EXEC|EXECUTE|CALL|REGISTER(?:\.ID)?)\s*\('}}
      severity: medium
      adjust:
        - {requires: [{fact: office_macro_sheet, scope: message}], severity: high}
    - fact: office_formula
      match: {code: {regex: '(?i)(?<![\w.])(?:FORMULA(?:\.FILL|\.ARRAY)?|FWRITE(?:LN)?|INITIATE|SEND\.KEYS)\s*\('}}
      requires: [{fact: office_macro_sheet, match: {kind: name}, scope: message}]
  tests:
    hit:
      - type: text/html
        body: >
          <html><xml><x:ExcelName><x:Name>Auto_Open</x:Name><x:Formula>=Macro1!$A$1</x:Formula>
          </x:ExcelName></xml><table><tr><td x:fmla='=EXEC("example")'></td></tr></table>
        severity: high
      - type: application/xml
        body: >
          <xm:macrosheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:xm="urn:xm">
          <c><f>CALL("example","example","J")</f></c></xm:macrosheet>
        severity: high
      - {type: text/html, body: '<table><td x:fmla="=register(A1,A2)">', severity: medium}
    miss:
      - type: text/html
        body: >
          <html><xml><x:ExcelName><x:Name>Print_Area</x:Name><x:Formula>=Sheet1!$A$1</x:Formula></x:ExcelName>
          <x:Visible>SheetHidden</x:Visible></xml><table><td x:fmla='=IF(A1,"EXEC(a)",RECALL(A2))'>

- id: office.dde
  severity: high
  summary: A formula or field starts another program through DDE.
  message: DDE is used to start {application}.
  description: It is critical when the program is a shell or a script host.
  advice: >
    Do not open the file in Office. Add market-data feeds that you use to the list
    `allowed-dde-applications`.
  benign: A bar inside a string literal or a sheet's name; feeds that the site has allowed.
  refs: [T1559.002]
  triggers:
    - {fact: office_formula, match: {application: {empty: false}, not: {application: {list: allowed-dde-applications}}}}
    - {fact: office_field, match: {name: [dde, ddeauto], not: {application: {list: allowed-dde-applications}}}}
  adjust:
    - when:
        any:
          - application: {regex: &shells '(?i)(?:^|[\\/\s''"])(?:cmd|powershell|pwsh|[wc]script|mshta|rundll32|regsvr32|msiexec|certutil|bitsadmin|wmic|bash)(?:\.exe|[\s''"]|$)'}
          - text: {regex: *shells}
      severity: critical
    - {when: {text: {regex: '\A[-+@][^|]*\s\|\s[^'']*\z'}}, severity: drop} # a cell of prose
  tests:
    hit:
      - {type: text/html, body: '<table><td x:fmla="=Example|Topic!Item">', severity: high}
      - {type: application/vnd.ms-excel, filename: a.xls, body: '<table><tr><td>@Example|Topic!Item</table>'}
      - {type: text/html, body: '<table><td x:fmla="=1+cmd|'' /c rem''!A0">', severity: critical}
      - type: text/html
        body: '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><table><td>=cmd|''/c rem''!A0</td>'
        severity: critical
      - type: text/html
        body: >
          <p><span style='mso-element:field-begin'></span>DDEAUTO c:\\windows\\system32\\cmd.exe "/c rem"
          <span style='mso-element:field-end'></span>
        severity: critical
      - {type: text/html, body: '<p><span style=''mso-field-code:"DDE Example Topic"''>', severity: high}
      - type: application/xml
        body: |
          <w:p xmlns:w="urn:w"><w:fldChar w:fldCharType="begin"/>
          <w:instrText>DD</w:instrText> <w:instrText>E Example Topic</w:instrText>
          <w:fldChar w:fldCharType="end"/></w:p>
    miss:
      - {type: text/html, body: '<table><td x:fmla=''=A1&amp;"cmd|a!b"''>'}
      - {type: text/html, body: '<table><td x:fmla="=''In|Out''!A1">'}
      - {type: text/html, body: '<table><td>=cmd|''/c rem''!A0</td></table><p>DDEAUTO cmd'}
      - type: text/html
        body: '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><table><td>- Tea | coffee, please!</td>'
      - type: application/vnd.ms-excel
        filename: a.xls
        body: '<table><tr><td>@ann | Hello! See you soon<td>- Home | Sale! Today only</table>'
