# The names that give a `script_api` fact, by what a call of them, or an assignment to them, does.
# A name has three letters or more. Letter case is ignored.

- list: script-decode-names
  items: [atob, unescape, decodeURI, decodeURIComponent, fromCharCode, fromCodePoint, fromBase64,
          fromHex, Chr, ChrB, ChrW, StrReverse]

- list: script-run-names
  items: [eval, Function, setTimeout, setInterval, execScript, Execute, ExecuteGlobal]

- list: script-write-names
  items: [write, writeln, innerHTML, outerHTML, srcdoc, insertAdjacentHTML,
          createContextualFragment]

- list: script-navigate-names
  items: [location, navigate]

- list: script-open-names
  items: [open]

- list: script-request-names
  items: [fetch, sendBeacon, ajax, WebSocket]

- list: script-source-names
  items: [src]

- list: script-create-names
  items: [ActiveXObject, CreateObject, GetObject]

# Reported with their argument, for rules to judge.
- list: script-watched-names
  items: [Blob, createObjectURL, msSaveBlob, msSaveOrOpenBlob, saveAs, download, click,
          dispatchEvent, Run, Exec, ShellExecute, RegWrite,
          SaveToFile, CreateTextFile, OpenTextFile, CopyFile, MoveFile, CreateShortcut]

# A string literal that is given to none of the above counts as a URL if it has a host with a dot, or
# if it starts with one of these and has a slash.
- list: script-url-prefixes
  items: [ms-, 'mhtml:', 'search-ms:', 'search:', 'mk:@', 'its:', 'hcp:']

# Words that honest script has no reason to hide. "script" and "iframe" are not among them: old
# loaders split those so that the HTML parser would not see a tag.
- list: script-sensitive-words
  items: [eval, execScript, ExecuteGlobal, fromCharCode, atob, unescape, ActiveXObject, CreateObject,
          GetObject, WScript, Scripting.FileSystemObject, ADODB.Stream, Shell.Application, winmgmts,
          ShellExecute, SaveToFile, powershell, cmd.exe, mshta, rundll32, regsvr32, certutil,
          bitsadmin, createObjectURL, msSaveBlob, msSaveOrOpenBlob, ms-msdt, search-ms]

# COM objects and monikers that reach outside the browser, by how their names begin.
- list: script-host-objects
  items: [WScript.Shell, WScript.Network, Shell.Application, Scripting.FileSystemObject, ADODB.Stream,
          WbemScripting., 'winmgmts:', Schedule.Service, MMC20.Application, ScriptControl,
          MSScriptControl., Scriptlet.TypeLib, WindowsInstaller.Installer, 'script:', 'scriptlet:']

# What marks a file in a script's literal as a delivery, beside executables.
- list: smuggled-types
  items:
    - application/zip
    - application/x-7z-compressed
    - application/vnd.rar
    - application/vnd.ms-cab-compressed
    - application/x-tar
    - application/x-cpio
    - application/x-lzh-compressed
    - application/x-ace-compressed
    - application/x-arj
    - application/x-xar
    - application/x-iso9660-image
    - application/x-udf-image
    - application/x-raw-disk-image
    - application/x-vhd
    - application/x-vmdk
    - application/x-apple-diskimage
    - application/x-ms-wim
    - application/onenote
