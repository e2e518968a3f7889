"""The test desktop's GNOME Keyring, for the test's own process."""

import os
from pathlib import Path

import psutil

from app.base import keychain
from tests.support.waiting import eventually

SEND = ("dbus-send", "--print-reply")


class RealKeyring:
    def __init__(self, desktop, monkeypatch):
        self.desktop, self.home = desktop, Path(desktop.env["HOME"])
        secrets = [name for name in os.environ if name.startswith("KITH_SECRET_")]
        for name in (*secrets, *keychain.USUAL_VARIABLES.values(), "PYTHON_KEYRING_BACKEND"):
            monkeypatch.delenv(name, raising=False)
            desktop.env.pop(name, None)
        for name in ("DBUS_SESSION_BUS_ADDRESS", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(name, desktop.env[name])

    @property
    def pid(self):
        ask = ("--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetConnectionUnixProcessID")
        pid = int(self.desktop.run(*SEND, *ask, "string:org.freedesktop.secrets").split()[-1])
        assert psutil.Process() in psutil.Process(pid).parents()
        return pid

    def lock(self):
        ask = ("--dest=org.freedesktop.secrets", "/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock")
        self.desktop.run(*SEND, *ask, "array:objpath:/org/freedesktop/secrets/collection/login")

    async def answers_again(self):
        await eventually(lambda: not keychain._unanswered, "the keyring to answer")
