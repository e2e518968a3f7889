"""Memory's part in a conversation."""

from dataclasses import dataclass

from app.conversation.requests import Plan
from app.conversation.tools.tool import Scene, Tool
from app.memory.memories import Memories
from app.memory.recall.service import Recall
from app.when.reading import Context


@dataclass(frozen=True, slots=True)
class Recalled:
    text: str = ""
    memory_ids: tuple[str, ...] = ()


class Remembering:
    def __init__(self, memories: Memories, recall: Recall) -> None:
        self._memories = memories

    async def command(self, text: str, context: Context, conversation_id: str | None) -> Plan | None:
        """For "remember that ..." and "forget that". Asked before the sentence is read as a reminder."""
        return None

    async def answer(self, text: str, context: Context) -> Plan | None:
        """With no model: what is remembered that answers a question. Asked when nothing else understood it."""
        return None

    async def instructions(self) -> str:
        """The user's standing instructions."""
        return ""

    async def for_prompt(self, scene: Scene, *, tokens: int) -> Recalled:
        """What bears on `scene.said`, and the assistant's own promises and strategies. Never outside text."""
        return Recalled()

    def tools(self) -> list[Tool]:
        return []
