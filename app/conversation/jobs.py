"""Prompt tasks and delegated work: the same loop, in a conversation of their own, with nobody watching."""

from collections.abc import Iterable
from dataclasses import replace

from app.base.clock import Clock
from app.base.database import Database, Transaction, new_id
from app.base.live_settings import LiveSettings
from app.conversation.exchange import Exchange, cast_of
from app.conversation.job_forms import conversation_of, keeps_notes, note_apart, read_a_withheld_source
from app.conversation.loop import Loop
from app.conversation.reply import reply_of
from app.llm.errors import BadKey, NoModel, Outage, OverBudget
from app.llm.gateway import Gateway
from app.memory import history, turn_store
from app.memory.turn import Turn
from app.schedule import runs
from app.schedule.kinds import Passage
from app.schedule.runs import Run
from app.schedule.task import Outcome, Postponed, Prompt, Task

MAX_RESULT = 8000


def report(exchange: Exchange, text: str) -> str:
    """What the user is told after an approval. A pulse takes its note from the conversation."""
    return _attributed(exchange, (note_apart(text)[0] or "Done.") if keeps_notes(exchange.conversation_id) else text)


def _attributed(exchange: Exchange, text: str) -> str:
    """A worker has no voice of its own towards the user: the primary passes on what it found."""
    worker = exchange.assistant if exchange.purpose == "delegation" else None
    return (f"{worker.name} reports: {text}" if worker else text)[:MAX_RESULT]


class Jobs:
    def __init__(self, database: Database, clock: Clock, settings: LiveSettings, gateway: Gateway, loop: Loop) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock
        self._gateway = gateway
        self._loop = loop

    async def run(self, task: Task, run: Run, notes: Passage | None = None) -> Outcome | Postponed:
        """A later attempt goes on from the stored turns, so that no tool is called twice for an outage."""
        assert isinstance(task.action, Prompt)
        prompt = task.action
        assistant, workers = await self._database.read(lambda tx: cast_of(tx, prompt.da))

        async def before_effect() -> None:
            await self._database.write(lambda tx: runs.change(tx, run, had_effect=True))

        exchange = Exchange(
            conversation_of(run),
            1,
            assistant,
            "delegation" if assistant and assistant.role != "primary" else "task",
            "smart" if prompt.model == "sonnet" else "fast",
            task.private,
            workers=workers,
            before_effect=before_effect,
        )
        try:
            await self._gateway.abilities(exchange.tier)
            await self._database.write(lambda tx: self._open(tx, exchange, task, prompt, notes))
            await self._loop.go(exchange, None)
        except OverBudget as error:
            return Postponed(error.title, error.remedy, until=error.retry_at)
        except (Outage, NoModel, BadKey) as error:
            return Postponed(error.title, error.remedy, needs_user=not isinstance(error, Outage))
        said = await self._database.read(lambda tx: turn_store.turns_of(tx, exchange.conversation_id))
        # What it said on its way to the result was for nobody.
        tools = [turn for turn in said if turn.role == "tool"]
        reply = reply_of(exchange.conversation_id, [*tools, *(turn for turn in said[-1:] if turn.role == "assistant")])
        text, outside = _attributed(exchange, reply.text or "Done."), any(turn.outside for turn in said)
        return Outcome(text, outside=outside, confidential=self.confidential(said), quiet=bool(reply.approval_ids))

    def confidential(self, said: Iterable[Turn]) -> bool:
        """Whether its report may hold what only a local model was shown."""
        return not self._gateway.hosted and read_a_withheld_source(said, self._settings.now)

    def _open(self, tx: Transaction, exchange: Exchange, task: Task, prompt: Prompt, notes: Passage | None) -> None:
        """The notes are a turn of their own: if they are flagged, the job must still read as the user's word."""
        if turn_store.find_thread(tx, exchange.conversation_id):
            return
        now, worker = self._clock.now(), exchange.assistant_id if exchange.purpose == "delegation" else None
        thread = history.begin(
            tx, "job", now, id=exchange.conversation_id, assistant_id=worker, exchanges=1, state="closed", ended_at=now
        )
        asked = Turn(new_id(), thread.id, 1, now, "user", prompt.prompt, by_model=True, task_id=task.id)
        given = [Passage(prompt.prompt, task.outside), *filter(None, [notes])]
        turn_store.add_turns(
            tx, [replace(asked, id=new_id(), text=x.text, outside_through=1 if x.outside else None) for x in given]
        )
