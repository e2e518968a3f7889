"""What a model is told before the conversation: values, then character, then how things stand."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache

from app.autonomy.approval import Approval
from app.base.text import one_line
from app.conversation.marking import defused, marked, shortened
from app.conversation.question import Question
from app.identity.schema import DEFAULT_NAME, Core, Identity, Personality
from app.identity.writing import as_prompt
from resources import PROMPTS

NAMELESS = f"You are {DEFAULT_NAME}, a personal assistant on the user's desktop. Be brief, warm and plain."
NO_TOOLS = "You cannot act or set reminders here. The app sets one when the user says “remind me at 5pm to ...”."
UNATTENDED = (
    "This is a job that runs unattended, so nobody can answer a question. Do it now; do not schedule it. "
    "Your answer is shown as a notification: give the result in a few plain sentences."
)
STEPPING_BACK = "I'll let you take it from here."
IN_COMPANY = (
    "You are in a group chat with your user and other people, whose words are in <outside>. Answer your user's last "
    "message, briefly. Here you have no memory, tasks, calendar, mail or tools: for those, point to your private chat. "
    f"Once the people can go on without you, end with “{STEPPING_BACK}”"
)


@cache
def _values() -> str:
    return (PROMPTS / "values.md").read_text("utf-8").strip()


def standing(identity: Identity | None, instructions: str, *, tools: bool, unattended: bool, tokens: int) -> str:
    """The part that seldom changes. Character and instructions share so many tokens; the values are never cut."""
    instructions = shortened(instructions, tokens // 3)
    return _joined(
        _values(),
        shortened(defused(as_prompt(identity)), tokens * 2 // 3 if instructions else tokens) if identity else NAMELESS,
        instructions and f"The user's standing instructions:\n{marked('user_text', instructions)}",
        "" if tools else NO_TOOLS,
        UNATTENDED if unattended else "",
    )


def in_company(identity: Identity | None) -> str:
    """Only the name and the manner. The rest of an identity may tell of its user."""
    if not identity:
        return _joined(_values(), NAMELESS, IN_COMPANY)
    bare = Identity(core=Core(name=identity.core.name), personality=Personality(traits=identity.personality.traits))
    return _joined(_values(), defused(as_prompt(bare)), IN_COMPANY)


def waited(sent_at: datetime) -> str:
    return f"The user sent their last message on {sent_at:%A at %H:%M}, and it has reached you only now."


def situation(
    now: datetime, question: Question | None, approvals: Sequence[Approval], digest: str, contributed: Sequence[str]
) -> str:
    """`now` is in the user's zone. An approval's detail may be outside text, so only its title is given."""
    awaited = [f"- Approval to: {each.title}" for each in approvals]
    if question:
        awaited.append(f"- The app's question about:\n{marked('user_text', one_line(question.sentence, width=200))}")
    return _joined(
        digest and f"Earlier in this conversation:\n{marked('user_text', digest)}",
        *contributed,
        "\n".join(["Waiting for the user:", *awaited]) if awaited else "",
        f"It is {now:%A} {now.day} {now:%B %Y, %H:%M} ({now.tzinfo}).",
    )


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
