"""Which of the tasks that there are a request is about."""

from collections.abc import Sequence
from datetime import timedelta

from app.conversation.picking import MOST_TIMED, due_then, is_a_time
from app.schedule.board import CURRENT, Board, Line, Section
from app.when.matching import best_matches, stems
from app.when.reading import Context, Request
from app.when.schedule import Daily, Recurring

MOST_CANDIDATES = 2000
RECENT = timedelta(minutes=10)


def repeats(line: Line) -> bool:
    return isinstance(line.task.schedule, Recurring | Daily)


def has_rung(line: Line) -> bool:
    return line.section == Section.OVERDUE or line.snoozed


async def meant(request: Request, board: Board, context: Context) -> list[Line]:
    if not request.subject:
        return _unnamed(request, (await board.lines(CURRENT, limit=MOST_CANDIDATES)).lines, context)
    found = await _named(request.subject, board, CURRENT)
    if request.verb == "check":
        return found or (await _named(request.subject, board, (Section.HISTORY,)))[:1]
    if not found and request.verb != "done" and is_a_time(request.subject, context):
        # As in "cancel my 2:30 reminder".
        return due_then(request.subject, (await board.lines(CURRENT, limit=MOST_TIMED)).lines, context)
    if request.time and request.verb in ("cancel", "dismiss", "skip"):
        return due_then(request.time, found, context) or list(filter(repeats, found))
    if request.verb == "resume":
        return [line for line in found if line.task.status == "paused"] or found
    ringing = [line for line in found if line.section == Section.OVERDUE]
    return ringing if ringing and request.verb in ("done", "snooze", "skip", "dismiss") else found


async def _named(subject: str, board: Board, sections: Sequence[Section]) -> list[Line]:
    lines = (await board.lines(sections, any_of=stems(subject), limit=MOST_CANDIDATES)).lines
    return [lines[place] for place in best_matches(subject, [each.task.description for each in lines])]


def _unnamed(request: Request, lines: Sequence[Line], context: Context) -> list[Line]:
    """With no name, it is what has just rung or been saved; failing that, whatever is overdue."""
    overdue = [line for line in lines if line.section == Section.OVERDUE]
    if request.verb == "dismiss":
        ringing = [line for line in overdue if line.task.must_do or context.now - line.task.changed_at <= RECENT]
        return ringing or _latest(lines, context) or overdue
    if request.verb in ("cancel", "move"):
        among = list(lines)
    elif request.verb == "resume":
        among = [line for line in lines if line.task.status == "paused"]
    else:
        among = overdue or [line for line in lines if line.snoozed]
    return _latest(among, context) or among


def _latest(lines: Sequence[Line], context: Context) -> list[Line]:
    recent = [line for line in lines if context.now - line.task.changed_at <= RECENT]
    latest = max((line.task.changed_at for line in recent), default=None)
    # The user's own last change is what "it" means, unless something has rung since.
    return [line for line in recent if line.task.changed_at == latest != line.task.last_fired] or recent
