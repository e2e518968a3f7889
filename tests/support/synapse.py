"""A real Matrix server on loopback, and people who use it through its own API."""

import asyncio
import base64
import http.client
import json
import os
import subprocess
import time
from contextlib import closing
from itertools import count
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support.dovecot import answers, free_port
from tests.support.on_desktop import end, wait_for

PREFIX = Path(__file__).parents[2] / "build" / "synapse"
NAME, PASSWORD = "kith.test", "correct horse battery"
_FREELY = {"per_second": 1000, "burst_count": 1000}


async def on_the_server(condition, what):
    """As `eventually`, for a condition that costs Synapse a request."""
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        await asyncio.sleep(0.08)
    return value


class Synapse:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url, self.ids = f"http://127.0.0.1:{self.port}", count()

    def __enter__(self):
        if not (PREFIX / "installed-from").exists():
            pytest.skip("Synapse is missing. `bootstrap.py test` installs it.")
        listener = {"port": self.port, "bind_addresses": ["127.0.0.1"], "type": "http"}
        config = {
            "server_name": NAME,
            "listeners": [listener | {"resources": [{"names": ["client"]}]}],
            "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
            "media_store_path": str(self.folder / "media"),
            "signing_key": f"ed25519 a {base64.b64encode(os.urandom(32)).decode().rstrip('=')}",
            **dict.fromkeys(("macaroon_secret_key", "form_secret"), "for a test"),
            **dict.fromkeys(("trusted_key_servers", "federation_domain_whitelist"), ()),
            **dict.fromkeys(("report_stats", "enable_media_repo"), False),
            **dict.fromkeys(("enable_registration", "enable_registration_without_verification"), True),
            "presence": {"enabled": False},
            # A sync would otherwise be answered from a cache that a restarted client finds stale.
            "caches": {"sync_response_cache_duration": 0},
            "bcrypt_rounds": 4,
            **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation"), _FREELY),
            "rc_login": dict.fromkeys(("address", "account", "failed_attempts"), _FREELY),
            "rc_joins": {"local": _FREELY},
            "rc_joins_per_room": _FREELY,
            "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), _FREELY),
        }
        (file := self.folder / "homeserver.yaml").write_text(json.dumps(config))
        command = [PREFIX / "bin" / "python", "-I", "-m", "synapse.app.homeserver", "-c", file]
        with (log := self.folder / "log").open("wb") as output:
            self._process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output)
        try:
            wait_for(lambda: self._process.poll() is not None or answers(self.port), "Synapse to start", 180)
            assert self._process.poll() is None, log.read_text()
        except BaseException:
            end(self._process)
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def person(self, name):
        return Person(self, f"{name}{next(self.ids)}")


class Person:
    def __init__(self, server, name):
        self._server, self.token, self._read = server, "", set()
        made = self.call(
            "POST", "register", {"username": name, "password": PASSWORD, "auth": {"type": "m.login.dummy"}}
        )
        self.id, self.token = made["user_id"], made["access_token"]

    def call(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        with closing(http.client.HTTPConnection("127.0.0.1", self._server.port, timeout=60)) as connection:
            sent = None if method == "GET" else json.dumps(body or {})
            connection.request(method, f"/_matrix/client/v3/{quote(path, safe='/?=&')}", sent, headers)
            answer = connection.getresponse()
            data = json.loads(answer.read())
            assert answer.status == 200, data
            return data

    def room_with(self, *others, encrypted=False, **options):
        state = [{"type": "m.room.encryption", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}] * encrypted
        asked = {"invite": [each.id for each in others], "preset": "private_chat", "initial_state": state}
        return self.call("POST", "createRoom", asked | options)["room_id"]

    def join(self, room):
        self.call("POST", f"join/{room}")

    def invite(self, room, other):
        self.call("POST", f"rooms/{room}/invite", {"user_id": other.id})

    def send(self, room, kind, content):
        return self.call("PUT", f"rooms/{room}/send/{kind}/{next(self._server.ids)}", content)["event_id"]

    def say(self, room, text, *, to=None, **content):
        reply = {"m.relates_to": {"m.in_reply_to": {"event_id": to["event_id"]}}} if to else {}
        return self.send(room, "m.room.message", {"msgtype": "m.text", "body": text} | reply | content)

    def react(self, room, event, key):
        relation = {"rel_type": "m.annotation", "event_id": event["event_id"], "key": key}
        self.send(room, "m.reaction", {"m.relates_to": relation})

    def sync(self):
        return self.call("GET", "sync")

    def membership(self, room, other):
        return self.call("GET", f"rooms/{room}/state/m.room.member/{other.id}")["membership"]

    def said_by(self, other, room):
        events = self.call("GET", f"rooms/{room}/messages?dir=f&limit=500")["chunk"]
        return [each for each in events if (each["sender"], each["type"]) == (other.id, "m.room.message")]

    async def next(self, other, room):
        """The first of their messages there that the test has not read yet."""

        def unread():
            return [each for each in self.said_by(other, room) if each["event_id"] not in self._read]

        event = (await on_the_server(unread, "a message on Matrix"))[0]
        self._read.add(event["event_id"])
        return event

    async def hear(self, other, room):
        return (await self.next(other, room))["content"]["body"]

    async def accept(self):
        """The room to which they are invited next."""
        [room] = await on_the_server(lambda: self.sync().get("rooms", {}).get("invite"), "an invitation")
        self.join(room)
        return room
