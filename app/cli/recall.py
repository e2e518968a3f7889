"""`recall`, `history import` and `embeddings`."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from app.api.client import answering_engine
from app.base.errors import BadInput, KithError
from app.base.text import MEGABYTE, counted, one_line, printable
from app.cli.session import Json, Session, file_or_input, standard_input, text_of
from app.cli.table import short_time, table

MAX_BATCH_BYTES = 16 * MEGABYTE
QUERIES_IN_A_CALL = 10
TURNS_IN_A_CALL = 200
TURNS_IN_A_CALL_HERE = 10_000
CHARACTERS_IN_A_TURN = 1000
SHOWN_WIDTH = 200

Report = Callable[[int, int], None]


def recall(session: Session, given: Namespace) -> None:
    def in_words(hits: list[Json]) -> list[str]:
        rows = [
            (hit["id"], short_time(hit["at"]), hit["speaker"] or "(memory)", one_line(hit["text"], width=SHOWN_WIDTH))
            for hit in hits
        ]
        return table(("ID", "WHEN", "WHO", "WHAT"), rows, empty="Nothing was found.")

    options = {"limit": given.limit, "only": given.only}
    if given.batch:
        if given.text not in ([], ["-"]):
            raise BadInput("With --batch the queries come from standard input.")
        _batch(session, options)
    elif given.text:
        session.show(session.call("recall", query=text_of(given.text), **options), in_words)
    else:
        raise BadInput("There is nothing to search for.", 'Try: kith recall "where is my passport"')


def import_(session: Session, given: Namespace) -> None:
    from app.base.zones import machine_zone
    from app.memory.recall.history_file import MAX_FILE_BYTES, read_history
    from app.memory.recall.state import in_parts

    def in_words(result: Json) -> Iterator[str]:
        yield f"Imported {counted(result['imported'], 'turn')} of {counted(result['conversations'], 'conversation')}."
        if result["known"]:
            yield f"Left out {counted(result['known'], 'turn')} that Kith already had."
        yield from _state_in_words(result["search"])

    lines = read_history(*file_or_input(given.file, limit=MAX_FILE_BYTES), machine_zone())
    # What a running engine is sent at once stays in its memory for good.
    most, done, added = TURNS_IN_A_CALL if answering_engine(session.home) else TURNS_IN_A_CALL_HERE, 0, 0
    with _progress("Importing") as report:
        for part in in_parts(lines, most=most, characters=most * CHARACTERS_IN_A_TURN):
            report(done, len(lines))
            try:
                added += int(
                    session.call("history.import", lines=[(*line[:2], line.at.isoformat(), *line[3:]) for line in part])
                )
            except KithError as error:
                if not done:
                    raise
                raise KithError(str(error), f"{done:,} turns are in. Import the file again to add the rest.") from error
            done += len(part)
        report(done, done)
    conversations = len({line.conversation_id for line in lines})
    result = {"imported": added, "known": done - added, "conversations": conversations, "search": _catch_up(session)}
    session.show(json.dumps(result, ensure_ascii=False), in_words)


def status(session: Session, given: Namespace) -> None:
    session.show(session.call("recall.state"), _state_in_words)


def download(session: Session, given: Namespace) -> None:
    """In this process, which can show the progress. The engine finds the model in the shared cache."""
    with _progress("Downloading", unit="%") as report:
        _call_here(session, "recall.download", progress=lambda share: report(round(100 * share), 100))
    index(session, given)


def index(session: Session, given: Namespace) -> None:
    if (state := _catch_up(session))["problem"]:
        raise KithError(state["problem"])
    session.show(json.dumps(state, ensure_ascii=False), _state_in_words)


def _batch(session: Session, options: Json) -> None:
    asked = [_query_in(line) for line in standard_input(limit=MAX_BATCH_BYTES).split("\n") if line.strip()]
    # With no engine, each call would load the model anew.
    most = QUERIES_IN_A_CALL if answering_engine(session.home) else len(asked) or 1
    for start in range(0, len(asked), most):
        part = asked[start : start + most]
        queries = [each for each in part if isinstance(each, str)]
        found = iter(json.loads(session.call("recall.each", queries=queries, **options)))
        for each in part:
            print(json.dumps(next(found) if isinstance(each, str) else each))


def _query_in(line: str) -> str | Json:
    """Or the error to print for that line."""
    try:
        asked = json.loads(line)
    except (ValueError, RecursionError) as error:
        return {"error": f"The line is not JSON: {error}."}
    query = asked.get("query") if isinstance(asked, dict) else None
    return (
        printable(query.replace("\0", " "))
        if isinstance(query, str)
        else {"error": 'A line is an object with "query", a string.'}
    )


def _catch_up(session: Session) -> Json:
    with _progress("Embedding") as report:
        while answering_engine(session.home):
            state: Json = json.loads(session.call("recall.catch_up", seconds=1))
            if state["model"]:
                report(state["embedded"], state["total"])
            if not state["indexing"]:
                return state
        result = _call_here(session, "recall.catch_up", progress=lambda step: report(step.done, step.total))
    return dict(json.loads(result))


def _call_here(session: Session, name: str, **arguments: object) -> str:
    import asyncio

    from app.api.local import call_here

    return asyncio.run(call_here(session.home, name, arguments, words=False))


@contextmanager
def _progress(doing: str, *, unit: str = "") -> Iterator[Report]:
    """On standard error: one line that a terminal redraws, and elsewhere a line for each tenth of a long job."""
    redraws, shown = bool(sys.stderr and sys.stderr.isatty()), -1

    def report(done: int, total: int) -> None:
        nonlocal shown
        if total and (redraws or (0 < done < total and 10 * done // total > shown)):
            shown = 10 * done // total
            line = f"{doing}: {done}{unit}" if unit else f"{doing}: {done:,} of {total:,}"
            print(f"\r{line}" if redraws else line, end="" if redraws else "\n", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if redraws and shown >= 0:
            print(file=sys.stderr)


def _state_in_words(state: Json) -> Iterator[str]:
    if state["problem"]:
        yield f"Only words are searched for now. {state['problem']}"
    elif not state["model"]:
        yield "Search goes by words alone."
        if state["embeddings"] == "local":
            yield "To search by meaning too, run `kith embeddings download`."
    else:
        yield "Search goes by words and by meaning."
        yield f"{state['model']} has embedded {state['embedded']:,} of {state['total']:,}."
        if state["embedded"] < state["total"] and not state["indexing"]:
            yield "`kith embeddings index` embeds the rest now."
