"""A desktop portal on the session bus, which plays the desktop that its argument names.

It prints each call. A line on standard input presses the shortcut, with that line as the activation token.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from dbus_fast import Message, MessageType, Variant, unpack_variants
from dbus_fast.aio import MessageBus

PATH = "/org/freedesktop/portal/desktop"
SHORTCUTS = "org.freedesktop.portal.GlobalShortcuts"
METHODS = {
    ("org.freedesktop.host.portal.Registry", "Register", "sa{sv}"),
    (SHORTCUTS, "CreateSession", "a{sv}"),
    (SHORTCUTS, "BindShortcuts", "oa(sa{sv})sa{sv}"),
}
LACKS = {"old": "org.freedesktop.host.portal.Registry", "no-shortcuts": SHORTCUTS}


def report(*words):
    print(json.dumps(words), flush=True)


class Portal:
    def __init__(self, bus, plays):
        self.bus = bus
        self.plays = plays
        self.app_ids = {}
        self.bound = None

    def hear(self, call):
        if call.message_type is MessageType.SIGNAL and call.member == "NameOwnerChanged":
            if self.bound and call.body[1] == self.bound[0]:
                report("Left")
        elif call.path == PATH and (call.interface, call.member, call.signature) in METHODS:
            if call.interface == LACKS.get(self.plays):
                return Message.new_error(call, "org.freedesktop.DBus.Error.UnknownMethod", "No such interface")
            report(call.member, *unpack_variants(call.body))
            return getattr(self, call.member)(call)
        return None

    def Register(self, call):
        if not Path(os.environ["XDG_DATA_HOME"], "applications", f"{call.body[0]}.desktop").exists():
            return Message.new_error(call, "org.freedesktop.portal.Error.Failed", "App info not found")
        self.app_ids[call.sender] = call.body[0]
        return Message.new_method_return(call)

    def CreateSession(self, call):
        if self.plays != "old" and call.sender not in self.app_ids:
            return Message.new_error(call, "org.freedesktop.portal.Error.NotAllowed", "An app id is required")
        session = self.handle(call, "session", "session_handle_token")
        return self.respond(call, 0, {"session_handle": Variant("s", session)})

    def BindShortcuts(self, call):
        session, [(shortcut, wish)], *_ = call.body
        self.bound = call.sender, session, shortcut
        if self.plays == "undecided":
            return Message.new_method_return(call, "o", [self.handle(call, "request", "handle_token")])
        if self.plays in ("refusing", "failing"):
            return self.respond(call, 1 if self.plays == "refusing" else 2, {})
        trigger = Variant("s", "") if self.plays == "keyless" else wish["preferred_trigger"]
        shortcuts = Variant("a(sa{sv})", [(shortcut, {"trigger_description": trigger})])
        return self.respond(call, 0, {"shortcuts": shortcuts})

    def handle(self, call, kind, option):
        return f"{PATH}/{kind}/{call.sender[1:].replace('.', '_')}/{call.body[-1][option].value}"

    def respond(self, call, code, results):
        """The response overtakes the method's return, which the portal's documentation warns that it may."""
        request = self.handle(call, "request", "handle_token")
        self.signal(call.sender, request, "org.freedesktop.portal.Request", "Response", "ua{sv}", [code, results])
        return Message.new_method_return(call, "o", [request])

    def press(self, token):
        client, session, shortcut = self.bound
        options = {"activation_token": Variant("s", token)} if token else {}
        self.signal(client, PATH, SHORTCUTS, "Activated", "osta{sv}", [session, shortcut, 1, options])
        self.signal(client, PATH, SHORTCUTS, "Deactivated", "osta{sv}", [session, shortcut, 2, {}])

    def signal(self, client, path, interface, name, signature, body):
        self.bus.send(Message(client, path, interface, name, MessageType.SIGNAL, signature=signature, body=body))


async def main():
    bus = await MessageBus().connect()
    portal = Portal(bus, sys.argv[1])
    bus.add_message_handler(portal.hear)
    daemon, rule = "org.freedesktop.DBus", "member='NameOwnerChanged'"
    await bus.call(Message(daemon, "/org/freedesktop/DBus", daemon, "AddMatch", signature="s", body=[rule]))
    await bus.request_name("org.freedesktop.portal.Desktop")
    report("Ready")
    while line := await asyncio.to_thread(sys.stdin.readline):
        portal.press(line.strip())


if __name__ == "__main__":
    asyncio.run(main())
