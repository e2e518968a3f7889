"""What a chat is shown of an approval, and of a private task. Others carry it."""

import re
from dataclasses import replace

from app.autonomy import queue
from app.base.database import Transaction
from app.base.text import one_line, unmasked
from app.conversation.bridges import words
from app.conversation.bridges.answers import APPROVE, DENY
from app.conversation.bridges.link import Post
from app.delivery.message import PRIVATE, Message
from app.schedule.finding import private_descriptions


def request_in(tx: Transaction, message: Message) -> Post:
    """All of it, with who asks and why, however long. Nobody may approve what they could not read."""
    if message.private:
        return Post(words.PRIVATE_REQUEST)
    asked = queue.get(tx, message.subject or "")
    text = f"{asked.title}?\n{unmasked(asked.detail)}\n\n{asked.reason}"
    return Post(text, message_id=message.id, labels=(APPROVE, DENY))


def discreet(tx: Transaction, post: Post) -> Post:
    """Kith's own replies name a task in quotes, or at the head of a line in a list."""
    text = post.text
    for description in private_descriptions(tx):
        if (name := one_line(description, width=80)) in text:
            named = rf"(“|^• |^\d+\. ){re.escape(name)}(?=”| \()"
            text = re.sub(named, rf"\g<1>{PRIVATE} (private)", text, flags=re.MULTILINE)
    return replace(post, text=text)
