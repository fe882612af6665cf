"""Reads the snippets of the set-up pages, so that what is tested is what users copy."""

import os
import re
import shutil
import smtplib

import pytest
import yaml

from support.program import BUILD, ROOT


def snippet(page, title, replacements):
    """The code block that opens with the comment `title`, with places changed to the test's."""
    text = (ROOT / "docs" / "gateways" / f"{page}.md").read_text()
    (block,) = re.findall(rf"^```\w+\n# {re.escape(title)}\n(.*?)^```", text, re.M | re.S)
    pattern = "|".join(map(re.escape, replacements))
    return re.sub(pattern, lambda match: str(replacements[match[0]]), block) if pattern else block


def daemon_config(page, replacements):
    """The page's settings, with an input limit that a test can pass quickly."""
    config = yaml.safe_load(snippet(page, "/etc/mhtscan/mhtscan.yaml", replacements))
    return {**config, "limits": {"input": "1M"}}


def installed(program):
    path = shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin")
    assert path, f"{program} is not installed"
    return path


def unpacked(name):
    if os.geteuid() != 0:
        pytest.skip(f"{name} must be started by root")
    folder = BUILD / "mail-servers" / name
    assert folder.is_dir(), "run `make mail-servers`"
    return folder


def smtp_send(address, *messages):
    """The server's last word on each message of one session, as a code and a text."""
    replies = []
    with smtplib.SMTP(address, local_hostname="client.example.com", timeout=60) as client:
        for message in messages:
            steps = (client.ehlo, lambda: client.mail("sender@example.com"),
                     lambda: client.rcpt("rcpt@example.com"), lambda: client.data(message))
            for step in steps:
                code, text = step()
                if code != 250:
                    break
            replies.append((code, text.decode()))
    return replies
