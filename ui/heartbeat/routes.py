"""How a message travelled, in words."""

from app.delivery.message import DESKTOP, POPUP, TERMINAL, VOICE, Delivery
from ui.widgets.basic import capitalised

_CHANNELS = {DESKTOP: "notification", POPUP: "pop-up", TERMINAL: "terminal", VOICE: "speech"}


def channel(delivery: Delivery) -> str:
    return _CHANNELS.get(delivery.channel, delivery.channel)


def route(delivery: Delivery) -> str:
    return f"{capitalised(channel(delivery))}: {delivery.status}. {delivery.detail}".rstrip()
