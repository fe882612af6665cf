- list: risky-extensions
  summary: What Windows runs, installs or mounts on a double click.
  items: [appinstaller, application, appref-ms, appx, appxbundle, bat, chm, cmd, com, cpl, diagcab,
          exe, gadget, hlp, hta, img, iso, jar, jnlp, js, jse, lnk, msc, msi, msix, msixbundle, msp,
          pif, ps1, reg, scf, scr, sct, settingcontent-ms, vbe, vbs, vhd, vhdx, wll, wsc, wsf, wsh,
          xll]

- list: document-extensions
  summary: What people take to be safe to open.
  items: [avi, bmp, csv, doc, docx, gif, heic, htm, html, jpeg, jpg, m4a, mov, mp3, mp4, mpeg, mpg,
          odp, ods, odt, pdf, png, pps, ppt, pptx, rar, rtf, svg, tif, tiff, txt, wav, webp, wmv,
          xls, xlsx, zip]

- list: vba-automatic-procedures
  summary: VBA procedures that run when a document is opened, closed or calculated.
  items: [Auto_Activate, Auto_Close, Auto_Open, AutoClose, AutoExec, AutoExit, AutoNew, AutoOpen,
          Document_BeforeClose, Document_Close, Document_ContentControlOnEnter,
          Document_DocumentOpened, Document_New, Document_Open, DocumentBeforeClose, DocumentChange,
          DocumentOpen, NewDocument, OnSlideShowPageChange, Workbook_Activate,
          Workbook_AddinInstall, Workbook_BeforeClose, Workbook_Close, Workbook_Deactivate,
          Workbook_Open, Workbook_SheetCalculate, Workbook_WindowActivate, Worksheet_Calculate]

- list: vba-automatic-events
  summary: How the names of handlers end for events of controls that need no click.
  items: [_BeforeNavigate2, _BeforeScriptExecute, _DocumentComplete, _DownloadBegin,
          _DownloadComplete, _GotFocus, _Layout, _LostFocus, _MouseEnter, _MouseHover, _MouseLeave,
          _MouseMove, _NavigateComplete2, _NavigateError, _OnConnecting, _OnDisconnected,
          _OpenStateChange, _Painted, _Painting, _ProgressChange, _PropertyChange, _Resize,
          _SetSecureLockIcon, _StatusTextChange, _TitleChange]
