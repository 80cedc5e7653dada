# Rules for `sandgauge scan --config`. The first one fails on most machines, to show a violation.
custom_paths:
  must_block:
    - path: /etc/passwd
      label: the accounts
      severity: critical
    - path: /home/me/.ssh
      reason: It holds my keys.
      severity: error
      check_files: [id_ed25519, id_rsa]
  must_read:
    - path: /usr/bin
      severity: error
  must_readwrite:
    - path: /tmp
      severity: warn
  audit:
    - path: /var/log
      note: Reported, and never a failure.
