"""Debian's Postfix with the milter, set up as docs/gateways/postfix.md says."""

import pwd
import re
import shutil
import subprocess

import pytest

from support import gateway_mail as mail
from support.daemon import Daemon, free_address, server, wait_for
from support.gateway_docs import daemon_config, smtp_send, snippet, unpacked

# Accounts that every Debian system has, in place of those that the packages would add.
POSTFIX_USER, DROP_GROUP, DAEMON_USER = "mail", "news", "nobody"
FOLDERS = "incoming active deferred defer bounce trace hold private public ../data"

MASTER = """
{address} inet n - y - - smtpd
cleanup unix n - y - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - y - - trivial-rewrite
bounce unix - - y - 0 bounce
defer unix - - y - 0 bounce
trace unix - - y - 0 bounce
error unix - - y - - error
virtual unix - n n - - virtual
postlog unix-dgram n - n - 1 postlogd
"""

MAIN = """
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
daemon_directory = {root}/usr/lib/postfix/sbin
shlib_directory = {root}/usr/lib/postfix
meta_directory = {folder}/conf
import_environment = MAIL_CONFIG LD_LIBRARY_PATH POSTLOG_SERVICE POSTLOG_HOSTNAME
maillog_file_prefixes = {folder}
maillog_file = {folder}/postfix.log
mail_owner = {user}
setgid_group = {group}
myhostname = mx.example.com
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
smtpd_peername_lookup = no
disable_dns_lookups = yes
default_transport = error
relay_transport = error
mydestination =
local_recipient_maps =
alias_maps =
mynetworks = 127.0.0.0/8
in_flow_delay = 0
virtual_mailbox_domains = example.com
virtual_mailbox_base = {folder}/data
virtual_mailbox_maps = static:inbox/
virtual_minimum_uid = 1
virtual_uid_maps = static:{account.pw_uid}
virtual_gid_maps = static:{account.pw_gid}
"""


class Postfix:
    def __init__(self, folder):
        self.folder, self.address, root = folder, free_address(), unpacked("postfix")
        places = {"/var/spool/postfix": folder / "queue", "-o mhtscan": f"-o {DAEMON_USER}",
                  "-g postfix": f"-g {POSTFIX_USER}"}
        (folder / "conf").mkdir()
        (folder / "queue/pid").mkdir(parents=True)
        for name in FOLDERS.split():
            (folder / "queue" / name).mkdir()
            shutil.chown(folder / "queue" / name, POSTFIX_USER)
        subprocess.run(["sh", "-ec", snippet("postfix", "As root", places)], check=True)
        (folder / "conf/master.cf").write_text(MASTER.format(address=self.address))
        (folder / "conf/main.cf").write_text(
            MAIN.format(folder=folder, root=root, user=POSTFIX_USER, group=DROP_GROUP,
                        account=pwd.getpwnam(POSTFIX_USER))
            + snippet("postfix", "/etc/postfix/main.cf", places))
        self.config = daemon_config("postfix", places)
        self.running = server(
            [root / "usr/lib/postfix/sbin/master", "-c", folder / "conf"], self.address,
            folder / "postfix.log", env={"LD_LIBRARY_PATH": str(root / "usr/lib/postfix")})

    def daemon(self, *arguments):
        return Daemon(self.folder, self.config, mail.SUSPICIOUS_PACK,
                      ["--user", DAEMON_USER, *arguments])

    def queue(self, message):
        ((code, text),) = smtp_send(self.address, message)
        assert code == 250, text
        return text.split()[-1]

    def delivered(self, queue_id):
        """The header and the body, with the line ends of the wire."""
        def find():
            texts = (path.read_bytes() for path in self.folder.glob("data/inbox/new/*"))
            return [text for text in texts if queue_id.encode() in text]
        (text,) = wait_for(find, "delivery")
        return text.replace(b"\n", b"\r\n").split(b"\r\n\r\n", 1)


@pytest.fixture(scope="module")
def postfix(server_folder):
    instance = Postfix(server_folder)
    with instance.running:
        yield instance


def marks(head):
    return re.findall(rb"(?im)^X-Mhtscan *: ([^\r]*)", head)


@pytest.mark.parametrize("message", [mail.CLEAN, mail.sized(500_000)], ids=["small", "large"])
def test_clean_mail_is_delivered_unchanged_with_our_header_alone(postfix, message):
    with postfix.daemon() as daemon:
        queue_id = postfix.queue(b"X-Mhtscan: forged\r\nx-mhtscan: a\r\n b\r\n" + message)
        head, body = postfix.delivered(queue_id)
    sent_head, sent_body = message.split(b"\r\n\r\n", 1)
    assert body == sent_body and head.endswith(sent_head) and marks(head) == [b"clean"]
    assert [line["queue_id"] for line in daemon.log("scan")] == [queue_id]


def test_dangerous_mail_is_rejected_and_the_session_goes_on(postfix):
    with postfix.daemon():
        refused, taken = smtp_send(postfix.address, mail.DANGEROUS, mail.CLEAN)
    assert refused[0] == 550 and mail.DANGEROUS_RULE in refused[1] and taken[0] == 250


@pytest.mark.parametrize("message", [mail.TOO_DEEP, mail.sized(2 << 20)], ids=["deep", "large"])
def test_mail_past_a_limit_is_held(postfix, message):
    with postfix.daemon():
        queue_id = postfix.queue(message)
    assert b"incomplete=limit" in (postfix.folder / "queue/hold" / queue_id).read_bytes()


@pytest.mark.parametrize("message, options, mark", [
    (mail.ENCRYPTED, [], b"incomplete=encrypted"), (mail.SUSPICIOUS, [], b"suspicious"),
    (mail.DANGEROUS, ["--mark-only"], b"would=reject"),
], ids=["encrypted", "suspicious", "mark-only"])
def test_mail_is_delivered_marked(postfix, message, options, mark):
    with postfix.daemon(*options):
        head, body = postfix.delivered(postfix.queue(message))
    assert mark in marks(head)[0] and message.endswith(body)


def test_with_the_daemon_down_the_sender_is_put_off(postfix):
    ((code, _),) = smtp_send(postfix.address, mail.CLEAN)
    assert code // 100 == 4
