"""What can be done with a reply or an approval, in the chat page and in quick-ask alike."""

import asyncio
import re
import textwrap
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from app.conversation.reply import Reply
from app.engine import Engine
from app.llm.errors import ModelError
from app.memory.turn import Turn
from app.voice.line import Withheld
from app.voice.spoken import MAX_SPOKEN_CHARACTERS, speakable
from app.voice.voices import Utterance
from ui.chat.changes import Changes
from ui.jobs import Complain, Job, Jobs

GOOD, BAD = 9, 2
_CODE = re.compile(r"^[ \t]*(```|~~~).*?(^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)


class Actions(QObject):
    changed = Signal()
    """Something that is not stored is different: what is being spoken, or what can be undone."""
    decided = Signal()
    went_on = Signal(object)
    """The `Decision`, once what was approved has been carried out."""

    def __init__(
        self, engine: Engine, jobs: Jobs, changes: Changes, show: Callable[[str], None], complain: Complain
    ) -> None:
        super().__init__()
        self.engine, self.jobs, self.changes, self.show, self.complain = engine, jobs, changes, show, complain
        self.speaking = ""
        """The id of the turn."""
        self._speech: asyncio.Task[None] | None = None

    def attempt(self, job: Job) -> asyncio.Task[None]:
        return self.jobs.attempt(job, self.complain)

    def note(self, reply: Reply) -> None:
        self.changes.note(reply)
        self.changed.emit()

    def undo(self, key: tuple[str, int]) -> None:
        async def undo() -> None:
            if change := self.changes.get(key):
                await self.engine.tasks.undo(change)
                self.changes.undone(change)
                self.changed.emit()

        self.attempt(undo)

    def rate(self, turn: Turn, rating: int) -> None:
        """The same again takes it back."""
        self.attempt(lambda: self.engine.history.rate(turn.id, None if turn.rating == rating else rating))

    def retry(self, conversation_id: str) -> None:
        async def retry() -> None:
            # The failure is stored with the turn, and shown there.
            with suppress(ModelError):
                self.note(await self.engine.conversation.retry(conversation_id))

        self.attempt(retry)

    def decide(self, approval_id: str, *, approved: bool) -> asyncio.Task[None]:
        async def decide() -> None:
            approvals = self.engine.approvals
            decision = await (approvals.approve if approved else approvals.deny)(approval_id)
            self.changes.note_approved(decision)
            self.changed.emit()
            self.went_on.emit(decision)

        self.decided.emit()
        return self.attempt(decide)

    def speak(self, turn_id: str, text: str) -> None:
        """Or stops, if that is what is being spoken."""

        async def speak() -> None:
            try:
                with suppress(Withheld):
                    for part in spoken_parts(text):
                        await self.engine.voices.speak(Utterance(part, insists=True))
            finally:
                if self._speech is asyncio.current_task():
                    self.speaking, self._speech = "", None
                    self.changed.emit()

        again = self.speaking == turn_id
        self.hush()
        if not again:
            self.speaking, self._speech = turn_id, self.attempt(speak)
            self.changed.emit()

    def hush(self) -> None:
        """A reminder that waits to be spoken is left alone."""
        if self._speech:
            self._speech.cancel()
            self.speaking, self._speech = "", None
            self.changed.emit()


def spoken_parts(text: str) -> list[str]:
    """Without its code, and in lengths that a voice says whole."""
    parts, room = [""], MAX_SPOKEN_CHARACTERS * 4 // 5
    for sentence in re.split(r"(?<=[.!?] )(?<!\d\. )|(?<=\n)", _CODE.sub("", text)):
        for words in [sentence] if len(sentence) <= room else textwrap.wrap(sentence, room, drop_whitespace=False):
            if len(parts[-1]) + len(words) > room:
                parts.append("")
            parts[-1] += words
    return [part for part in parts if speakable(part)]
