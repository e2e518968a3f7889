"""The tools for the user's tasks, and for handing work to another assistant."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from app.autonomy.action import Action
from app.base.database import new_id
from app.base.errors import BadInput
from app.base.text import one_line, printable, quoted
from app.conversation import replies
from app.conversation.tools.tool import Intent, Result, Scene, Tool, tool
from app.delivery.message import PRIVATE
from app.identity.registry import Registry
from app.identity.store import Assistant
from app.schedule.board import CURRENT, Board, Line
from app.schedule.form import MAX_PROMPT
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.schedule.task import Prompt, Task
from app.schedule.tasks import Tasks
from app.when.errand import read_errand
from app.when.read import read
from app.when.reading import MAX_TEXT, Context, Reading
from app.when.schedule import Once

MOST_LISTED = 50
_WANTS_A_REMINDER = re.compile(
    r"\b(remind|nag|nudge|ping|wake|alert|notify) (me|us)\b(?! (what|where|who|how|why)\b)|\b(don.?t|not) let me forget"
    r"|\b(set|add|create|make|put|need|want)( \w+){0,3} (reminder|alarm|timer|task|to-?do)s?\b"
    r"|(^|[.,;!?] |\b(and|then|please|you) )schedule (an?|the|it|that|this|them|my)\b",
    re.IGNORECASE,
)


class TaskTools:
    def __init__(self, here: Here, registry: Registry, tasks: Tasks, board: Board, runner: Runner) -> None:
        self._here = here
        self._registry = registry
        self._tasks = tasks
        self._board = board
        self._runner = runner
        self.tools = [tool(self.create_task), tool(self.list_tasks), tool(self.cancel_task)]
        self._delegate = tool(self.delegate)

    def delegation(self, workers: Sequence[Assistant]) -> list[Tool]:
        named = "; ".join(f"{each.name} ({one_line(each.identity.core.role, width=60)})" for each in workers)
        spec = replace(self._delegate.spec, description=f"{self._delegate.spec.description} da: {named}.")
        return [replace(self._delegate, spec=spec)] if workers else []

    async def create_task(self, scene: Scene, *, text: Annotated[str, Field(max_length=MAX_TEXT - 20)]) -> Intent:
        """Save a reminder ("remind me tomorrow at 9 to call Jo") or a job for you ("daily at 8 look up the news")."""
        context = replace(self._here.context(), now=scene.at)
        reading = _read(printable(text), context)
        if reading.schedule is None:
            raise BadInput(f"Nothing was saved. {reading.summary}", "Ask the user, or word the time more plainly.")

        async def save() -> Result:
            maker = await self._name(scene)
            change = await self._tasks.create_as_read(reading, by=maker, outside=scene.outside)
            said = replies.changed(change, self._here.context())
            return Result(f"{said} (id {change.task.id})", task_id=change.task.id, note=said, change=change)

        first = f" (first on {reading.next[0].astimezone(context.zone):%a %d %b %Y, %H:%M})" if reading.next else ""
        action = Action(
            "create_task",
            "Schedule a job" if reading.errand else "Set a reminder",
            f"{reading.description}\n{reading.summary}{first}",
            # A job that could schedule jobs could keep itself going for ever.
            () if reading.errand and scene.unattended else ("create_reminder",),
            guarded=reading.errand,
            has_effect=True,
        )
        # A plain reminder is harmless enough, unless it is outside text that wants one and not the user.
        return Intent(replace(action, guarded=action.guarded or not _WANTS_A_REMINDER.search(scene.said)), save)

    async def list_tasks(self, scene: Scene) -> Intent:
        """The user's reminders and jobs, with ids."""

        async def listing() -> Result:
            found, context = await self._board.lines(CURRENT, limit=MOST_LISTED), self._here.context()
            lines = [f"{line.task.id}: {replies.brief(_discreet(line), context)}" for line in found.lines]
            more = sum(found.counts.values()) - len(lines)
            text = "\n".join([*lines, *([f"and {more:,} later ones"] if more else [])]) or "There are none."
            return Result(text, outside=any(line.task.outside for line in found.lines))

        return Intent(Action("list_tasks", "Look at your tasks", "", ("routine_checks",)), listing)

    async def cancel_task(self, scene: Scene, *, id: Annotated[str, Field(max_length=64)]) -> Intent:  # noqa: A002
        """Cancel one for good."""
        if (task := await self._tasks.get(id)).built_in:
            raise BadInput("That task is Kith's own upkeep, and cannot be changed.")

        async def cancel() -> Result:
            change = await self._tasks.cancel(task.id)
            return Result(
                "Cancelled.", task_id=task.id, note=replies.changed(change, self._here.context()), change=change
            )

        schedule = replies.schedule_of(task, replace(self._here.context(), now=scene.at))
        # What the user marked as not to be missed is not dropped on a model's word.
        allowed_as = () if task.must_do else ("create_reminder",)
        detail = f"{task.description}\n{schedule}"
        return Intent(Action("cancel_task", "Cancel a task", detail, allowed_as, guarded=True, has_effect=True), cancel)

    async def delegate(
        self,
        scene: Scene,
        *,
        da: Annotated[str, Field(max_length=100)],
        task: Annotated[str, Field(min_length=1, max_length=MAX_PROMPT)],
    ) -> Intent:
        """Hand a self-contained task to another assistant, who reports later."""
        if (worker := await self._registry.get(da)).role == "primary" or not worker.enabled:
            raise BadInput(f"{worker.name} cannot take work: it is {'disabled' if not worker.enabled else 'you'}.")
        wanted = printable(task).strip()

        async def hand_over() -> Result:
            now, description = self._here.context().now, f"{worker.name}: {one_line(wanted, width=200)}"
            draft = Task(new_id(), description, Once(now), now, now, Prompt(wanted, "sonnet", worker.id))
            change = await self._tasks.create(replace(draft, created_by=await self._name(scene), outside=scene.outside))
            await self._runner.run_if_stopped(change.task.id)
            said = f"{worker.name} is working on {quoted(wanted)}. The report will come as a message."
            return Result("Handed over. The user gets the report later.", task_id=change.task.id, note=said)

        title = f"Hand work to {worker.name}"
        return Intent(Action("delegate", title, wanted, ("routine_checks",), guarded=True, has_effect=True), hand_over)

    async def _name(self, scene: Scene) -> str:
        if scene.maker:
            return scene.maker
        return (await self._registry.get(scene.assistant_id)).name if scene.assistant_id else self._registry.name


def _read(text: str, context: Context) -> Reading:
    """The model was asked for a task, so its words are one even where a user's might be a remark."""
    reading = read_errand(text, context) or read(text, context)
    return read(f"remind me: {text}", context) if reading.kind == "none" else reading


def _discreet(line: Line) -> Line:
    return replace(line, task=replace(line.task, description=f"{PRIVATE} (private)")) if line.task.private else line
