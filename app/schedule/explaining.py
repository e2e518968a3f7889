"""A task's follow-through in plain words."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial

from app.base.database import Transaction
from app.base.text import quoted
from app.delivery.message import NAGGING, Ladder, Rung
from app.schedule import checks, gates, store
from app.schedule.follow import Follow, Step
from app.schedule.ladders import from_the_start, ladder_of
from app.schedule.task import Clause, Task
from app.when.schedule import AfterTask, OnEvent
from app.when.summary import length_in_words, untimed_in_words
from app.when.wording import listed

_KINDS = {
    "checkin": "A check-in, which waits for your answer",
    "followup": "A follow-up, which waits until you have dealt with it",
    "approval": "A request for your approval; silence refuses it",
    "recap": "A recap, which needs no answer",
    "watcher": "A watcher, which speaks only if it has something to say",
    "output": "A result, which needs no answer",
    "custom": "A kind of your own, treated as a reminder",
}
_OUTPUTS = {
    "inbox": "Only to the inbox, with no pop-up",
    "channel": "Only by {target}",
    "file": "To the end of the file {target}, and to the inbox",
    "memory": "Into Kith's memory, and to the inbox",
    "log": "Nowhere: only the log shows that it ran",
}
_ENDS = {"skipped": "is skipped", "expired": "expires", "failed": "counts as failed"}
_AFTER = {"completed": "Once done", "skipped": "If you skip it", "failed": "If it fails"}


def clauses(tx: Transaction, task: Task) -> list[Clause]:
    name = partial(_name, tx)
    found = []
    if isinstance(schedule := task.schedule, OnEvent | AfterTask):
        other = name(schedule.task) if isinstance(schedule, AfterTask) else ""
        found.append(("Starts", untimed_in_words(schedule, other=other)))
    if task.follow:
        found += _of_follow(task.follow, name)
    ladder = ladder_of(task.follow) if task.follow and task.awaits_answer else None
    if task.must_do:
        ladder = NAGGING._replace(rungs=ladder.rungs if ladder else ())
    if ladder:
        found.append(("With no answer", _climbing(ladder)))
    if task.follow:
        found += _afterwards(task.follow, name)
    if also := task.channels + (from_the_start(task.follow) if task.follow else ()):
        found.append(("Also sent by", listed(dict.fromkeys(also))))
    if task.hidden and not task.owner:
        found.append(("Listed", "only by “kith schedule list --all”"))
    return [Clause(label, f"{text[0].upper()}{text[1:]}.") for label, text in found]


def _name(tx: Transaction, reference: str) -> str:
    task = store.referred_to(tx, reference)
    return quoted(task.description) if task else "a task that no longer exists"


def _length(minutes: int) -> str:
    return length_in_words(timedelta(minutes=minutes))


def _of_follow(follow: Follow, name: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    if follow.kind in _KINDS:
        yield "Kind", _KINDS[follow.kind]
    if follow.subject:
        kind = follow.subject.kind.replace("_", " ")
        yield "About", "you" if kind == "self" else f"the {kind} {quoted(follow.subject.id)}"
    if follow.gates and follow.gates.gates:
        conditions = [gates.condition(gate, name) for gate in follow.gates.gates]
        if follow.gates.compose == "any" and len(conditions) > 1:
            either = [each.replace("only if", "if", 1).replace("not if", "unless", 1) for each in conditions]
            yield "Fires", ", or ".join(either)
        else:
            yield "Fires", ", and ".join(conditions)
    if follow.context:
        yield "The model is given", listed(follow.context)
    if follow.output and follow.destination in _OUTPUTS:
        yield "Goes", _OUTPUTS[follow.destination].format(target=follow.output.target)
    if follow.completion:
        condition = checks.condition(follow.completion, name)
        yield "Counts as done", f"when {condition}" + ", or you mark it done" * (condition != "you mark it done")


def _climbing(ladder: Ladder) -> str:
    def step(rung: Rung, *, first: bool) -> str:
        when = f"after {_length(rung.minutes)}" if first else f"{_length(rung.minutes)} later"
        return when + (f" (also by {listed(rung.channels)})" if rung.channels else "")

    steps = [step(rung, first=not place) for place, rung in enumerate(ladder.rungs)]
    rings = f"it rings again {', then '.join(steps)}" if steps else ""
    if not ladder.last_wait:
        return f"{rings}, and then stays open"
    wait = _length(ladder.last_wait)
    if not ladder.ending:
        return f"{f'{rings}, and then' if rings else 'it rings again'} every {wait} until you answer"
    return (
        f"{rings}, and {_ENDS[ladder.ending]} {wait} after that" if rings else f"it {_ENDS[ladder.ending]} after {wait}"
    )


def _afterwards(follow: Follow, name: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    def started(step: Step) -> str:
        if isinstance(step, str):
            return name(step)
        minutes, action = step.get("after_minutes"), step.get("action")
        runs = (
            f", which runs {quoted(str(action['command']))}" if isinstance(action, dict) and "command" in action else ""
        )
        later = f" {_length(minutes)} later" if isinstance(minutes, int) and minutes else ""
        return quoted(str(step.get("description") or step.get("prompt_instructions"))) + later + runs

    for ending, label in _AFTER.items():
        if follow.pipeline and (steps := follow.pipeline.after(ending)):
            yield label, f"it starts {listed(map(started, steps))}"
