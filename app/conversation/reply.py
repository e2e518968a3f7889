"""What the user gets back for one thing that they said."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from app.memory.turn import Turn
from app.schedule.change import Change

if TYPE_CHECKING:
    from app.conversation.requests import Plan


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    """All of it: a model's Markdown, and then what Kith adds."""
    change: Change | None = None
    asks: bool = False
    options: tuple[str, ...] = ()
    """As in `Plan`, and so is `prompt`."""
    prompt: str = ""
    conversation_id: str | None = None
    turns: tuple[Turn, ...] = ()
    """The stored turns that it consists of."""
    undoing: "Plan | None" = None
    """What takes it back, if it changed something other than a task."""

    @property
    def by_model(self) -> bool:
        return any(turn.by_model for turn in self.turns)

    @property
    def cost(self) -> float:
        return sum((turn.cost for turn in self.turns), 0.0)

    @property
    def stopped(self) -> bool:
        return any(turn.state == "stopped" for turn in self.turns)

    @property
    def approval_ids(self) -> tuple[str, ...]:
        """Those that it waits for."""
        waiting = (turn.call for turn in self.turns if turn.state == "waiting" and turn.call)
        return tuple(dict.fromkeys(call.approval_id for call in waiting if call.approval_id))

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(source for turn in self.turns if turn.call for source in turn.call.sources))

    @property
    def memory_ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for turn in self.turns for each in turn.memory_ids))


def reply_of(conversation_id: str, made: Iterable[Turn]) -> Reply:
    """From a model's turns."""
    turns = tuple(made)
    said = "\n\n".join(turn.text for turn in turns if turn.role == "assistant" and turn.text)
    reply = Reply(said, conversation_id=conversation_id, turns=turns)
    notes = [
        f"Waiting for your approval ({turn.call.approval_id}): {turn.call.title}.\n{turn.call.detail}"
        if turn.state == "waiting" and turn.call
        else turn.note
        for turn in turns
    ]
    notes += [f"Source: {source}" for source in reply.sources if source not in said]
    added = "\n".join(dict.fromkeys(filter(None, notes)))
    return Reply("\n\n".join(filter(None, (said, added))), conversation_id=conversation_id, turns=turns)
