- list: protected-domains
  summary: Sites that a forged archive may claim to come from. Add your own organisation's domains.
  items: [accounts.google.com, appleid.apple.com, login.live.com, login.microsoftonline.com,
          login.yahoo.com, paypal.com]

- list: script-media-types
  summary: Media types of parts that are code.
  items: [application/ecmascript, application/hta, application/javascript, application/x-javascript,
          text/ecmascript, text/javascript, text/jscript, text/vbscript, text/x-shellscript]

- list: page-media-types
  summary: Media types of parts that a browser opens as a document.
  items: [application/xhtml+xml, application/xml, image/svg+xml, message/rfc822, multipart/related,
          text/html, text/xml]
