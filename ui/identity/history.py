"""An assistant's revisions: what each changed, how it compares with today, and the way back to it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from app.identity.changes import Difference, difference_in_words
from app.identity.identities import Step
from app.identity.store import Assistant
from ui.widgets.basic import capitalised
from ui.widgets.layout import column
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Face, Group, Verb
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk
from ui.wording import short_moment

AUTHORS = {"user": "you", "growth": "growth", "import": "an import"}
NOTE_WIDTH = 300
BOOKKEEPING = ("growth.interaction_count", "growth.last_growth_update")


class History(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._identities = desk, desk.engine.identities
        self._assistant: Assistant | None = None
        self.rows = Rows("Revisions", self._fetch, self._face, desk.jobs, desk.complain)
        compare = Verb[Step]("Compare", "search", ("Return", "Enter"), self._compare, inline=True)
        back = Verb[Step]("Go back to this", "history", ("Ctrl+R",), self._revert, self._is_earlier, inline=True)
        self.rows.offer([compare, back], opens=compare)
        self.setLayout(column(self.rows, margins=(0, 2, 0, 0)))
        self.setFocusProxy(self.rows)

    def show_for(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self.rows.reload(from_the_top=True)

    async def _fetch(self, offset: int, limit: int) -> Batch[Step]:
        if not (assistant := self._assistant):
            return Batch([], [])
        latest = assistant.latest.number
        return Batch(
            [Group("", latest)], await self._identities.history(da=assistant.id, up_to=latest - offset, limit=limit)
        )

    def _is_earlier(self, step: Step) -> bool:
        return self._assistant is not None and step.revision < self._assistant.latest.number

    def _face(self, step: Step) -> Face:
        note = " · ".join(_in_words(step.changes))[:NOTE_WIDTH] if step.revision > 1 else "The beginning"
        by = "" if step.reason == "grew" else f", by {AUTHORS[step.author]}"
        title = f"{step.revision}. {capitalised(step.reason)}{by}"
        icon, when = (
            "history" if self._is_earlier(step) else "done",
            short_moment(step.at, self._desk.engine.here.context()),
        )
        return Face(str(step.revision), title, note, when, icon, "muted" if self._is_earlier(step) else "accent")

    def _compare(self, step: Step) -> None:
        async def compare() -> None:
            assert self._assistant
            since = await self._identities.compare(step.revision, da=self._assistant.id)
            parts = {"What it changed": step.changes, "What has changed since": since}
            text = "\n\n".join(
                "\n".join([title, *(_in_words(changes) or ["Nothing"])]) for title, changes in parts.items()
            )
            reader = Reader(self, f"Revision {step.revision}", text)
            if self._is_earlier(step):
                reader.offer("Go back to this", lambda: self._revert(step))
            reader.open()

        self._desk.jobs.attempt(compare, self._desk.complain)

    def _revert(self, step: Step) -> None:
        async def revert() -> None:
            assert self._assistant
            da, was = self._assistant.id, self._assistant.latest.number
            await self._identities.revert(step.revision, da=da)
            self._desk.did(f"Back to revision {step.revision}.", lambda: self._identities.revert(was, da=da))

        self._desk.jobs.attempt(revert, self._desk.complain)


def _in_words(changes: Sequence[Difference]) -> list[str]:
    """The counters move with every week of growth, and would bury what it changed."""
    told = [each for each in changes if each.field not in BOOKKEEPING]
    if changes and not told:
        return ["Only its counters moved"]
    return [difference_in_words(_named(each.field), each.before, each.after) for each in told]


def _named(field: str) -> str:
    """`core.full_name` is "full name", and `voice.main.speed` is "voice, main, speed"."""
    within = field.removeprefix("personality.traits.").removeprefix("core.")
    return within.replace("_", " ").replace(".", ", ")
