"""A real CalDAV server on loopback."""

import http.client
import itertools
import subprocess
import sys
from base64 import b64encode
from contextlib import closing

from tests.support.calendars import calendar
from tests.support.dovecot import PASSWORD, answers
from tests.support.on_desktop import end, wait_for
from tests.support.ports import free_port

USERS = 20
_MAKE = """<c:mkcalendar xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><d:set><d:prop>
<d:displayname>{}</d:displayname>
<c:supported-calendar-component-set><c:comp name="{}"/></c:supported-calendar-component-set>
</d:prop></d:set></c:mkcalendar>"""


class Radicale:
    def __init__(self, folder):
        self.folder, self.port, self._users = folder, free_port(), itertools.count()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        (users := self.folder / "users").write_text("".join(f"sam{n}@example.org:{PASSWORD}\n" for n in range(USERS)))
        options = {
            "config": "",
            "server-hosts": f"127.0.0.1:{self.port}",
            "storage-filesystem-folder": self.folder / "store",
            "auth-type": "htpasswd",
            "auth-htpasswd-filename": users,
            "auth-htpasswd-encryption": "plain",
            "auth-delay": 0,
        }
        command = [sys.executable, "-P", "-m", "radicale", *(f"--{name}={value}" for name, value in options.items())]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        wait_for(lambda: self._process.poll() is not None or answers(self.port), "Radicale to start", 60)
        assert self._process.poll() is None, "Radicale did not start."
        return self

    def __exit__(self, *_):
        end(self._process)

    def account(self):
        return Account(self, f"sam{next(self._users)}@example.org")


class Account:
    def __init__(self, server, user):
        self.server, self.user = server, user

    def entry(self, path="/", **fields):
        """Put `PASSWORD` in KITH_SECRET_DAV."""
        return {"source": self.server.url + path, "user": self.user, "secret": "dav", **fields}

    def make(self, name, holding="VEVENT"):
        self.send("MKCALENDAR", f"{name}/", _MAKE.format(name, holding))

    def put(self, path, *parts):
        self.send("PUT", path, calendar(*parts))

    def send(self, method, path, body=""):
        login = {"Authorization": "Basic " + b64encode(f"{self.user}:{PASSWORD}".encode()).decode()}
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.port)) as connection:
            connection.request(method, f"/{self.user}/{path}", body.encode(), login)
            assert connection.getresponse().status < 300
