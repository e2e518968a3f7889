"""A real Dovecot on loopback, whose mailboxes a test fills as a mail server would."""

import grp
import imaplib
import itertools
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from email.message import EmailMessage
from pathlib import Path

import pytest

from tests.support.certificates import Authority
from tests.support.on_desktop import wait_for
from tests.support.ports import free_port

PASSWORD = "correct horse"
_numbers = itertools.count(1)

SETTINGS = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = yes
ssl_cert = <{certificate}
ssl_key = <{key}
disable_plaintext_auth = no
auth_failure_delay = 0
mail_location = maildir:~/Maildir
mail_fsync = never
mail_max_userip_connections = 100
first_valid_uid = 1
first_valid_gid = 1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
passdb {{
  driver = passwd-file
  args = {folder}/users/%u
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/homes/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Dovecot:
    """`with Dovecot() as server:` in a fixture of a wide scope, and `server.account()` in each test."""

    def __enter__(self):
        if not (program := shutil.which("dovecot", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
            pytest.skip("Dovecot is not installed.")
        if not subprocess.check_output([program, "--version"], text=True).startswith("2.3"):
            pytest.skip("The tests' settings are for Dovecot 2.3.")
        # Dovecot will not read mail as root, and its other user cannot enter pytest's folders.
        self.owner = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        self.folder = Path(tempfile.mkdtemp(prefix="kith-imap-"))
        self.folder.chmod(0o755)
        self.port, self.tls_port = free_port(), free_port()
        self.authority = Authority(self.folder)
        for name in ("users", "homes"):
            (self.folder / name).mkdir()
            self.give(self.folder / name)
        names = {"user": self.owner.pw_name, "group": grp.getgrgid(self.owner.pw_gid).gr_name}
        tls = {"certificate": self.authority.certificate, "key": self.authority.key, "tls_port": self.tls_port}
        (self.folder / "conf").write_text(SETTINGS.format(folder=self.folder, port=self.port, **names, **tls))
        self._process = subprocess.Popen([program, "-F", "-c", self.folder / "conf"])
        wait_for(lambda: self._process.poll() is not None or answers(self.port), "Dovecot to start")
        assert self._process.poll() is None, "Dovecot did not start."
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def give(self, path):
        os.chown(path, self.owner.pw_uid, self.owner.pw_gid)

    def account(self):
        return Account(self, f"sam{next(_numbers)}@example.org")


class Account:
    def __init__(self, server, user):
        self.server, self.user = server, user
        self.maildir = server.folder / "homes" / user / "Maildir"
        for folder in (self.maildir.parent, self.maildir, *(self.maildir / each for each in ("cur", "new", "tmp"))):
            folder.mkdir()
            server.give(folder)
        self.set_password(PASSWORD)

    def entry(self, name="work", **fields):
        """For `mailboxes` in the settings. Put `PASSWORD` in KITH_SECRET_WORK."""
        place = {"host": "127.0.0.1", "port": self.server.port, "security": "none"}
        return {"name": name, **place, "user": self.user, **fields}

    def set_password(self, password):
        self.password = password
        file = self.server.folder / "users" / self.user
        # Dovecot looks at the file once a second, and goes by its time and size.
        if known := file.exists():
            stamp = file.stat().st_mtime + 2
        file.write_text(f"{self.user}:{{PLAIN}}{password}\n", encoding="utf-8")
        file.chmod(0o644)
        if known:
            os.utime(file, (stamp, stamp))
            wait_for(self._accepts, "Dovecot to take the new password")

    def _accepts(self):
        try:
            with self.imap():
                return True
        except imaplib.IMAP4.error:
            return False

    @contextmanager
    def imap(self, folder="INBOX"):
        """The user's own mail program."""
        with imaplib.IMAP4("127.0.0.1", self.server.port) as client:
            client.authenticate("PLAIN", lambda _: f"\0{self.user}\0{self.password}".encode())
            client.select(folder)
            yield client

    def receive(self, subject="Hello", sender="Ada <ada@example.org>", *, seen=False, at=None, headers=None):
        """`at` is a datetime, and `headers` are others, such as {"List-Id": ...}."""
        mail = EmailMessage()
        usual = {"From": sender, "To": self.user, "Subject": subject, "Message-ID": f"<{next(_numbers)}@example.org>"}
        for name, value in (usual | (headers or {})).items():
            mail[name] = value
        mail.set_content("The body, which Kith never reads.")
        self.receive_bytes(mail.as_bytes(), seen=seen, at=at)

    def receive_bytes(self, data, *, seen=False, at=None, folder="INBOX"):
        with self.imap() as client:
            assert client.append(folder, r"(\Seen)" if seen else None, at or time.time(), data)[0] == "OK"

    def fill(self, count, *, seen=False):
        """Much quicker than `receive`."""
        for number in itertools.islice(_numbers, count):
            file = self.maildir / "cur" / f"{1700000000 + number}.M{number}.test:2,{'S' * seen}"
            file.write_text(
                f"From: p{number % 300}@example.net\nSubject: No. {number}\nMessage-ID: <{number}@x>\n\n.\n"
            )
            self.server.give(file)

    def mark_read(self, subject):
        with self.imap() as client:
            [found] = client.search(None, "SUBJECT", f'"{subject}"')[1]
            client.store(found.decode().replace(" ", ","), "+FLAGS", r"\Seen")

    def renumber(self):
        """As when a server is rebuilt: the same mail, under another UIDVALIDITY."""
        for file in self.maildir.glob("dovecot*"):
            if not file.name.startswith("dovecot-uidvalidity"):
                file.unlink()
