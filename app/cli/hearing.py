"""`listen` and `microphone`: dictating, and setting that up."""

import json
import sys
from argparse import Namespace

from app.cli import start
from app.cli.session import Json, Session


def listen(session: Session, given: Namespace) -> None:
    start.show(session, Namespace(window="listen"))


def status(session: Session, given: Namespace) -> None:
    session.show(session.call("hearing.state"), _in_words)


def devices(session: Session, given: Namespace) -> None:
    names = json.loads(session.call("hearing.devices"))[: given.limit]
    session.show(json.dumps(names, ensure_ascii=False), lambda _: names or "There is no input device.")


def download(session: Session, given: Namespace) -> None:
    """In this process, which can show the progress. Asking the engine afterwards makes it take up the hotkey."""
    import asyncio

    from app.api.local import calls_here

    async def fetch() -> None:
        async with calls_here(session.home) as calls:
            found = calls.engine.hearing.readiness()

            def progress(share: float) -> None:
                if found.megabytes and sys.stderr.isatty():
                    line = f"\rDownloading {found.model}: {share:.0%} of {found.megabytes} MB"
                    print(line, end="", file=sys.stderr, flush=True)

            try:
                await calls.engine.hearing.download(progress)
            finally:
                if found.megabytes and sys.stderr.isatty():
                    print(file=sys.stderr)

    asyncio.run(fetch())
    status(session, given)


def _in_words(state: Json) -> str:
    if state["ready"]:
        return f"Dictation is ready, with the model {state['model']}."
    return f"{state['problem']} {state['remedy']}"
