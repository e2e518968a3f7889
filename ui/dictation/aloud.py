"""The spoken answer to what was dictated."""

import asyncio

from app.conversation.reply import Reply
from app.delivery.message import Hushed
from ui.chat.actions import Actions

NEEDS_APPROVAL = "That needs your approval."


async def answer_aloud(actions: Actions, reply: Reply) -> None:
    """Unless speech is muted, paused or off. Muting cuts it short, and so does `actions.hush`."""
    engine, settings = actions.engine, actions.engine.settings.now
    if reply.stopped or not settings.microphone.answer_aloud or settings.notify.speech == "off":
        return
    if (await engine.messages.quiet()).speechless or engine.hearing.take or not (words := _words(reply)):
        return
    actions.hush()
    actions.speak(key := reply.turns[0].id if reply.turns else "answer", words)
    over = asyncio.Event()

    def look() -> None:
        if actions.speaking != key:
            over.set()

    actions.changed.connect(look)
    unsubscribe = engine.events.subscribe(Hushed, lambda _: actions.hush())
    try:
        await over.wait()
    finally:
        unsubscribe()
        actions.changed.disconnect(look)


def _words(reply: Reply) -> str:
    """Of a model's reply, not the sources and ids that Kith adds."""
    if not reply.by_model:
        return reply.text
    said = [turn.text for turn in reply.turns if turn.role == "assistant" and turn.text]
    return "\n\n".join([*said, *[NEEDS_APPROVAL] * bool(reply.approval_ids)])
