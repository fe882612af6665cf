# Script that drives Windows.

- id: active.script-host-api
  severity: high
  summary: A script creates an object that reaches the shell, the file system or WMI.
  description: >
    Such objects work in HTML Applications, in Windows Script Host, and in Internet Explorer once the user
    agrees. Critical if the script also runs a command or writes a file. The names are on the list
    `script-host-objects`. A name that reaches the call through a function or a property counts only
    in a script that runs or writes, since fingerprinting libraries try long lists of names.
  advice: Do not open the file on Windows.
  benign: Creating XMLHTTP, DOMDocument or Flash objects, as old libraries do.
  refs: [T1059.005, T1059.007]
  triggers:
    - fact: script_api
      match:
        effect: create
        any:
          - argument: {prefix: {list: script-host-objects}}
          - argument: {prefix: 'new:', contains: {list: risky-classes}}
      message: A script creates {argument}.
      adjust:
        - requires: &acts
            any:
              - fact: script_api
                match:
                  name: [run, shellexecute, regwrite, savetofile, createtextfile, copyfile, movefile,
                         createshortcut]
              - {fact: script_api, match: {name: opentextfile, source: {regex: '(?i)\A[^,;]*,\s*(?:2|8|For[WA])'}}}
              - {fact: script_api, match: {name: exec, size: {gt: 0}}}
          severity: critical
          message: A script creates {argument}, and runs a command or writes a file.
    - fact: script
      match:
        unknown_objects: {gt: 0}
        text: {regex: '(?i)["''](?:WScript\.Shell|Shell\.Application|Scripting\.FileSystemObject)["'']'}
      requires: *acts
      severity: critical
      message: A script names the shell or the file system, creates an object, and runs or writes.
  tests:
    hit:
      - {type: text/html, body: '<script>var a = new ActiveXObject("WScript.Shell")</script>', severity: high}
      - type: text/html
        body: '<script>new ActiveXObject("wscript.shell").Run("inert.invalid")</script>'
        severity: critical
      - type: text/html
        body: |
          <script language="VBScript">
          Set stream = CREATEOBJECT("ADO" & "DB.Stream")
          stream.SaveToFile "inert.txt"
          </script>
        severity: critical
      - {type: text/html, body: '<script>var a = "Scripting.", b = "FileSystemObject"; new ActiveXObject(a + b)</script>'}
      - {type: text/html, body: '<script>GetObject("winmgmts:root")</script>'}
      - {type: text/html, body: '<script>GetObject("new:72C24DD5-D70A-438B-8A42-98424B88AFB8")</script>'}
      - {type: text/html, body: '<script>/*@cc_on new ActiveXObject("Shell.Application") @*/</script>'}
      - {type: text/html, body: '<body onload="setTimeout(''new ActiveXObject(`WScript.Shell`)'')">'}
      - {type: text/javascript, filename: a.js, body: 'var a = WScript.CreateObject("WScript.Shell");'}
      - type: text/html
        body: '<script>function make(name) { return new ActiveXObject(name) } make("WScript.Shell").Run("inert")</script>'
        severity: critical
    miss:
      - type: text/html
        body: |
          <script>var a = new ActiveXObject("Microsoft.XMLHTTP"), b = new ActiveXObject("MSXML2.DOMDocument"),
          c = new ActiveXObject("ShockwaveFlash.ShockwaveFlash." + version);</script>
      - {type: text/html, body: '<script>/* new ActiveXObject("WScript.Shell") */ show(''new ActiveXObject("WScript.Shell")'')</script>'}
      - {type: text/html, body: "<script language=vbs>Rem CreateObject(\"WScript.Shell\")\n' CreateObject(\"WScript.Shell\")</script>"}
      - {type: text/html, body: '<pre>new ActiveXObject("WScript.Shell").Run("a")</pre>'}
      - type: text/html
        body: '<script>["AcroPDF.PDF", "WScript.Shell"].filter(function (name) { return new ActiveXObject(name) })</script>'
