# Link-protection services, whose wrapping is removed before a link is judged. An entry is
# "DOMAIN[/PATH] METHOD [PARAMETER]", and also covers the hosts under DOMAIN. The methods:
#   query NAME          the link is the percent-encoded value of that query parameter
#   base64 NAME         the same, in base64
#   last-segment        the link is percent-encoded after the last slash
#   proofpoint-v2 NAME, proofpoint-v3
- list: link-rewriters
  items:
    - safelinks.protection.outlook.com query url
    - safelinks.protection.office365.us query url
    - urldefense.proofpoint.com/v1/ query u
    - urldefense.proofpoint.com/v2/ proofpoint-v2 u
    - urldefense.proofpoint.com/v3/ proofpoint-v3
    - urldefense.com/v3/ proofpoint-v3
    - urldefense.us/v3/ proofpoint-v3
    - linkprotect.cudasvc.com/url query a
    - secure-web.cisco.com last-segment
    - protection.sophos.com base64 u
    - trendmicro.com/wis/clicktime/ query url
    - protect2.fireeye.com query u
    - www.google.com/url query q
    - www.google.com/url query url

# Link text with no scheme and no "www." reads as a host only if it ends in one of these. Many other
# suffixes, such as py, md and zip, more often end a file name.
- list: familiar-suffixes
  items: [com, net, org, gov, edu, mil, eu, uk, de, fr, nl, it, es, ch, at, ru, cn, jp, kr, br, au,
          ca, nz, za, example, invalid]

# Schemes that hand their content to a program of Windows, wherever it comes from.
- list: windows-handler-schemes
  items: [ms-appinstaller, ms-its, its, mk, hcp, shell, ms-officecmd, ms-cxh, ms-cxh-full]

# Schemes that open a file in Office.
- list: office-schemes
  items: [ms-word, ms-excel, ms-powerpoint, ms-visio, ms-access, ms-project, ms-publisher, ms-spd,
          ms-infopath]

# A site's own servers, with the hosts under them. Shares and Office links there raise nothing.
- list: trusted-file-hosts
  items: []
