# Settings for mhtscand(8), and the site policy, which `mhtscan --config` reads too.
# A setting that is commented out shows its default, or an example where there is none.
# Check a change with `mhtscand --config FILE --check`, then `systemctl reload mhtscand`.

daemon:
  # Mark and log, but let all mail through: for trying it out.
  #mark_only: false

  # Postfix and Sendmail. Remove a listener that you do not need.
  milter:
    # unix:PATH or HOST:PORT. Changing it takes a restart.
    listen: unix:/run/mhtscan/milter.sock
    # A client must be in the socket's group, which is the daemon's unless another is named here.
    #socket_mode: 0660
    #socket_group: mhtscan
    #connections: 512
    #idle_seconds: 3600
    # The header with the result. Copies that arrive with a mail are removed.
    #header: X-Mhtscan
    # Each is deliver, quarantine, tempfail, reject or discard.
    #actions:
      #dangerous: reject
      #failure: tempfail
      #limit: quarantine
      #damaged: quarantine
      #encrypted: deliver
      #suspicious: deliver
      #clean: deliver

  # rspamd, Exim, Amavis, c-icap and clamdscan.
  clamd:
    listen: unix:/run/mhtscan/clamd.sock
    #connections: 512
    #idle_seconds: 60
    # Where SCAN and CONTSCAN may read. By default, nowhere.
    #folders: [/var/spool/exim4/scan]
    # Each is ok, error or found.
    #actions:
      #dangerous: found
      #failure: error
      #limit: found
      #damaged: found
      #encrypted: found
      #suspicious: ok
      #clean: ok

  # /v1/scan, /v1/validate, /healthz and /metrics.
  http:
    listen: unix:/run/mhtscan/http.sock
    #connections: 512
    #idle_seconds: 60
    # A bearer token of at least 16 characters, which an address off loopback needs.
    #token_file: /etc/mhtscan/token

  # Whom root becomes. The systemd unit starts as this user already.
  #user: mhtscan
  # By default, one for each core.
  #workers: 4
  # Past these bounds, the heaviest client gets a temporary failure.
  #queue: 1024
  #queue_seconds: 30
  #buffered_bytes: 512M
  # How long SIGTERM waits for the messages in hand.
  #drain_seconds: 30

# A message past a limit is incomplete, never clean. Keep `input` above the mail server's own limit.
#limits:
  #input: 150M
  #seconds: 10
  #depth: 32

# The site policy.
#rules: [/etc/mhtscan/rules]
#severity:
  #active.script: medium
#allow:
  #- rule: url.unc
    #domain: files.example.com
    #reason: Our own file server.
