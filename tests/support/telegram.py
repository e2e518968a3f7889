"""Telegram's Bot API on loopback, for the real library. It keeps the rules that Kith relies on:

an update is handed over until a later offset confirms it, a poll is held while there is none, a text has at most 4,096
units of UTF-16, its HTML must be of Telegram's kind, and a button carries at most 64 bytes.
"""

import json
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl

from tests.support.waiting import eventually

TOKEN = "7000000001:AAHscriptedscriptedscriptedscripted"
BOT = {"id": 7000000001, "is_bot": True, "first_name": "Wren", "username": "wren_bot"}
SAM = {"id": 1001, "is_bot": False, "first_name": "Sam"}
EVE = {"id": 2002, "is_bot": False, "first_name": "Eve"}
FAMILY = {"id": -3003, "type": "supergroup", "title": "Family"}


@dataclass
class Sent:
    id: int
    chat: int
    text: str
    buttons: dict
    fields: dict


class ScriptedTelegram:
    def __init__(self, now=time.time, tls=None):
        self.now, self.token, self.down, self.confirms = now, TOKEN, False, True
        self.sent, self.calls, self.updates = [], [], []
        self._read, self._faults, self._ids = defaultdict(int), defaultdict(deque), count(1)
        self._news, self._closed = threading.Condition(), False
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=True)
        self._server.telegram, self._server.block_on_close = self, False
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.set(_closed=True)
        self._server.shutdown()
        self._server.server_close()

    def set(self, **state):
        """A poll that is being held sees it too."""
        with self._news:
            vars(self).update(state)
            self._news.notify_all()

    def fail(self, method, status, *, after=0, **parameters):
        self._faults[method].extend([None] * after + [(status, parameters)])

    def push(self, **update):
        with self._news:
            self.updates.append({"update_id": next(self._ids), **update})
            self._news.notify_all()

    def say(self, text, user=SAM, chat=None, *, kind="message", **fields):
        self.push(**{kind: self._message(next(self._ids), chat or _chat_of(user), user, text) | fields})

    def press(self, sent, label, user=SAM, *, data=None):
        message = self._message(sent.id, {"id": sent.chat, "type": "private"}, BOT, sent.text)
        query = {"id": str(next(self._ids)), "from": user, "chat_instance": "1", "message": message}
        self.push(callback_query=query | {"data": data or sent.buttons[label]})

    def add_to(self, chat, by=SAM):
        members = {f"{age}_chat_member": {"user": BOT, "status": x} for age, x in (("old", "left"), ("new", "member"))}
        self.push(my_chat_member={"chat": chat, "from": by, "date": int(self.now()), **members})

    def sent_to(self, chat):
        return [each for each in self.sent if each.chat == chat["id"]]

    async def next(self, chat=SAM):
        """The first message to that chat that the test has not read yet."""
        await eventually(lambda: len(self.sent_to(chat)) > self._read[chat["id"]], "a message on Telegram")
        self._read[chat["id"]] += 1
        return self.sent_to(chat)[self._read[chat["id"]] - 1]

    async def ask(self, text, user=SAM, chat=None, **fields):
        self.say(text, user, chat, **fields)
        return (await self.next(chat or user)).text

    async def taken(self):
        await eventually(lambda: not self.updates, "Kith to confirm the updates")

    def called(self, method):
        return [fields for name, fields in self.calls if name == method]

    def answer(self, token, method, fields):
        self.calls.append((method, fields))
        if method == "getUpdates" and token == self.token and not self._faults[method]:
            self._hold(fields)
        if self.down:
            return _refusal(502)
        if token != self.token:
            return _refusal(401)
        if self._faults[method] and (fault := self._faults[method].popleft()):
            return _refusal(*fault)
        if method == "sendMessage":
            return self._send(fields)
        if method == "editMessageReplyMarkup":
            next(each for each in self.sent if each.id == int(fields["message_id"])).buttons = {}
        fresh = [each for each in self.updates if each["update_id"] >= int(fields.get("offset", 0))]
        return 200, {"ok": True, "result": {"getMe": BOT, "getUpdates": fresh[:100]}.get(method, True)}

    def _hold(self, fields):
        offset, token = int(fields.get("offset", 0)), self.token

        def is_over():
            fresh = any(each["update_id"] >= offset for each in self.updates)
            return fresh or self.down or self._closed or self.token != token

        with self._news:
            if self.confirms:
                self.updates = [each for each in self.updates if each["update_id"] >= offset]
            self._news.wait_for(is_over, float(fields.get("timeout", 0)))

    def _send(self, fields):
        rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {each["text"]: each["callback_data"] for row in rows for each in row}
        shown = shown_of(fields["text"]) if fields.get("parse_mode") == "HTML" else fields["text"]
        fits = shown and shown.strip() and len(shown.encode("utf-16-le")) <= 2 * 4096
        if not fits or any(len(data.encode()) > 64 for data in buttons.values()):
            return _refusal(400)
        self.sent.append(sent := Sent(next(self._ids), int(fields["chat_id"]), fields["text"], buttons, fields))
        return 200, {"ok": True, "result": self._message(sent.id, {"id": sent.chat, "type": "private"}, BOT, shown)}

    def _message(self, number, chat, user, text):
        return {"message_id": number, "date": int(self.now()), "chat": chat, "from": user, "text": text}


def shown_of(html):
    """None if Telegram would refuse it."""
    text, open_tags, parser = [], [], HTMLParser()
    parser.handle_data = text.append
    parser.handle_starttag = lambda tag, _: open_tags.append(tag if tag in ("b", "i", "s", "code", "pre") else None)
    parser.handle_endtag = lambda tag: open_tags.pop() if open_tags[-1:] == [tag] else open_tags.append(None)
    parser.feed(html)
    parser.close()
    return None if open_tags else "".join(text)


def _chat_of(user):
    return {"id": user["id"], "type": "private"}


def _refusal(status, parameters=None):
    return status, {"ok": False, "error_code": status, "description": "Scripted", "parameters": parameters or {}}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        fields = dict(parse_qsl(self.rfile.read(int(self.headers.get("content-length", 0))).decode()))
        token, _, method = self.path.removeprefix("/bot").partition("/")
        status, body = self.server.telegram.answer(token, method, fields)
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)
