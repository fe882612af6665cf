- list: risky-classes
  summary: Class ids that run commands, write files or load remote code.
  items:
    - 72C24DD5-D70A-438B-8A42-98424B88AFB8 # Windows Script Host shell
    - F935DC22-1CF0-11D0-ADB9-00C04FD58A0B # the same, under its older id
    - 13709620-C279-11CE-A49E-444553540000 # Shell.Application
    - 0D43FE01-F093-11CF-8940-00A0C9054228 # Scripting.FileSystemObject
    - 00000566-0000-0010-8000-00AA006D2EA4 # ADODB.Stream
    - 0E59F1D5-1FBE-11D0-8FF2-00A0D10038BC # Script Control
    - C08AFD90-F2A1-11D1-8455-00A0C91F3880 # ShellBrowserWindow
    - 3050F4D8-98B5-11CF-BB82-00AA00BDCE0B # HTML Application
    - 06290BD2-48AA-11D2-8432-006008C3FBFC # scriptlet factory
    - 06290BD3-48AA-11D2-8432-006008C3FBFC # script moniker
    - 79EAC9E0-BAF9-11CE-8C82-00AA004BA90B # URL moniker
    - ECABB0C7-7F19-11D2-978E-0000F8757E2A # SOAP moniker
    - BDD1F04B-858B-11D1-B16A-00C0F0283628 # MSCOMCTL list view
    - C74190B6-8589-11D1-B16A-00C0F0283628 # MSCOMCTL tree view
    - 0002CE02-0000-0000-C000-000000000046 # Equation Editor 3.0
    - 0003000C-0000-0000-C000-000000000046 # OLE Package
    - F20DA720-C02F-11CE-927B-0800095AE340 # OLE Package

- list: plugin-vendors
  summary: Domains from which pages install well-known plug-ins.
  items: [adobe.com, apple.com, divx.com, macromedia.com, microsoft.com, oracle.com, real.com,
          sun.com, unity3d.com, videolan.org]

- list: known-dtd-hosts
  summary: Hosts that publish standard DTDs.
  items: [www.w3.org, w3.org, www.apple.com, www.oasis-open.org, docs.oasis-open.org, docbook.org,
          www.docbook.org, java.sun.com, my.netscape.com, www.rssboard.org, www.wapforum.org,
          www.openmobilealliance.org, www.daisy.org, www.idpf.org, openebook.org, www.web3d.org,
          www.musicxml.org, dtd.nlm.nih.gov, jats.nlm.nih.gov, xml.cxml.org, www.freedesktop.org]

- list: xslt-script-namespaces
  summary: Namespaces whose `script` or `eval` element holds code for an XSLT processor.
  items:
    - urn:schemas-microsoft-com:xslt
    - http://www.w3.org/1999/XSL/Transform
    - http://www.w3.org/TR/WD-xsl
    - http://xml.apache.org/xalan
    - http://xml.apache.org/xslt
    - http://exslt.org/functions
    - http://saxon.sf.net/
    - http://icl.com/saxon

- list: sign-on-hosts
  summary: Hosts that take passwords for other sites.
  items: [accounts.google.com, appleid.apple.com, idmsa.apple.com, login.live.com,
          login.microsoft.com, login.microsoftonline.com, login.windows.net, login.yahoo.com,
          login.salesforce.com, signin.aws.amazon.com, id.atlassian.com, www.facebook.com,
          www.linkedin.com, passport.baidu.com, passport.yandex.ru, login.sina.com.cn]

- list: relay-services
  summary: Hosts and domains that pass on whatever is posted to them.
  items: [api.telegram.org, hooks.slack.com, webhook.office.com, hooks.zapier.com, maker.ifttt.com,
          webhook.site, m.pipedream.net, pipedream.net, requestbin.com, requestcatcher.com,
          beeceptor.com, formspree.io, formsubmit.co, submit-form.com, getform.io, formcarry.com,
          usebasin.com, formbold.com, api.web3forms.com, api.staticforms.xyz, api.emailjs.com,
          smtpjs.com, nocodeform.io, formkeep.com, herotofu.com, actionforms.io]

- list: allowed-dde-applications
  summary: Programs that a site's workbooks may reach through DDE, such as market-data feeds.
  items: []
