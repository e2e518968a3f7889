"""What runs in Apprise's process. None of Apprise's own words leave it, as they may quote the address."""

import logging
import re
from dataclasses import dataclass
from typing import Any

from app.base.errors import BadInput

SMS_LENGTH = 160
_LOGIN_REFUSED = re.compile(r"\(53[045], |authentication (failed|error)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Sent:
    service: str
    accepted: bool
    status: int
    """Of the last answer by HTTP, or 0."""
    retry_after: str
    login_refused: bool


class _Listener(logging.Handler):
    login_refused = False

    def emit(self, record: logging.LogRecord) -> None:
        self.login_refused |= bool(_LOGIN_REFUSED.search(record.getMessage()))


def unknown_address() -> BadInput:
    remedy = "Give one such as mailtos://user:password@example.org, or the link of a Discord or Slack webhook."
    return BadInput("Apprise cannot use that address.", remedy)


def service_at(address: str) -> str:
    plugin = _plugin(address, "Kith")
    name = re.sub("[^a-z0-9 ]", "", str(plugin.service_name).lower())
    if "sms" in name or 0 < plugin.body_maxlen <= SMS_LENGTH:
        return "sms"
    if "mail" in name:
        return "email"
    return next(iter(re.findall("[a-z][a-z0-9]*", name.removeprefix("microsoft").removeprefix("ms"))), "apprise")


def send(address: str, sender: str, title: str, body: str, most_parts: int) -> Sent:
    import apprise

    plugin, answers, listener = _plugin(address, sender), _noting_answers(), _Listener()
    apprise.logger.addHandler(listener)
    apprise.logger.setLevel(logging.DEBUG)
    if "overflow=" not in address:
        plugin.overflow_mode = apprise.OverflowMode.SPLIT
    # Each part of an SMS costs money.
    room = max(plugin.body_maxlen * most_parts - (0 if plugin.title_maxlen else len(title) + 2), 1)
    body = body if len(body) <= room else f"{body[: room - 3]}..."
    title, body = (title, body) if body else ("" if plugin.title_maxlen <= 0 else title, title)
    accepted = bool(apprise.Apprise(plugin).notify(body, title, body_format=apprise.NotifyFormat.TEXT))
    status, retry_after = answers[-1] if answers else (0, "")
    return Sent(str(plugin.service_name), accepted, status, retry_after, listener.login_refused)


def _plugin(address: str, sender: str) -> Any:
    import apprise

    # With its usual pictures, a service would fetch Apprise's logo from the web.
    asset = apprise.AppriseAsset(app_id=sender, app_desc=sender, app_url="", image_url_mask="", image_url_logo="")
    if (plugin := apprise.Apprise.instantiate(address, asset=asset)) is None:
        raise unknown_address()
    return plugin


def _noting_answers() -> list[tuple[int, str]]:
    """Apprise tells only whether it worked, and not why or when to try again."""
    from importlib import import_module

    session, answers = import_module("requests").Session, []
    send_request = session.send

    def noting(*arguments: Any, **options: Any) -> Any:
        response = send_request(*arguments, **options)
        answers.append((response.status_code, response.headers.get("Retry-After", "")))
        return response

    session.send = noting
    return answers
