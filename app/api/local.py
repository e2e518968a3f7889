"""Making a call in the command's own process, when no engine answers. It starts no timer."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, nullcontext

from app.api.calls import Calls
from app.api.client import LAST_NEWS, News, Tell, outcome
from app.api.status import no_hotkey
from app.base import schema
from app.base.clock import SystemClock
from app.base.errors import BadInput, KithError
from app.base.home import Home
from app.base.instance import lock_pauses, take_lock
from app.base.logs import log_to_file
from app.base.settings import Settings, load_settings, offer_settings
from app.engine import Engine, usual_channels


async def call_here(home: Home, name: str, arguments: Mapping[str, object], *, words: bool) -> str:
    async with calls_here(home, name) as calls:
        async with _locked(home) if name == "restore" else nullcontext():
            value = await calls.invoke(name, arguments)
        await calls.engine.settled()
        return await calls.as_json(value, words=words)


async def follow_here(home: Home, name: str, arguments: Mapping[str, object], tell: Tell, *, words: bool) -> News:
    async with calls_here(home, name) as calls:
        result = await followed(calls, name, arguments, tell, words=words)
        await calls.engine.settled()
        return result


async def followed(calls: Calls, name: str, arguments: Mapping[str, object], tell: Tell, *, words: bool) -> News:
    """Tells the call's progress, and returns its result. Cancelling it stops the reply."""
    from app.api.progress import Progress

    progress = Progress(calls, name, arguments, words=words)
    try:
        while (news := await progress.news.get())["type"] not in LAST_NEWS:
            tell(news)
    finally:
        progress.stop()
    return outcome(news)


@asynccontextmanager
async def calls_here(home: Home, name: str = "") -> AsyncIterator[Calls]:
    """An engine that holds no lock, made ready for the call of that name."""
    home.create()
    offer_settings(home.config)
    log_to_file(home, "commands")
    clock = SystemClock()
    engine = Engine(home, _settings(home, forgiving=name == "doctor"), clock, usual_channels(home))
    try:
        if name == "doctor":
            _examine(engine)
        elif name != "restore":
            _prepare(engine)
            await engine.registry.load()
            await engine.runner.catch_up_with_zone()
        yield Calls(engine)
    finally:
        await engine.stop()


def _settings(home: Home, *, forgiving: bool) -> Settings:
    try:
        return load_settings(home.config)
    except BadInput:
        if forgiving:
            return Settings()
        raise


def _prepare(engine: Engine) -> None:
    """Takes the lock only if there is work to do, and gives way to an engine that is doing that work."""
    pauses = lock_pauses(engine.home)
    while not schema.is_ready(engine.home):
        if lock := take_lock(engine.home):
            try:
                schema.prepare(engine.home, engine.clock.now())
            finally:
                lock.release()
            return
        time.sleep(next(pauses))


def _examine(engine: Engine) -> None:
    """The doctor reports a database that cannot be opened, where other commands stop at it."""
    engine.health.register("hotkey", no_hotkey)
    try:
        _prepare(engine)
    except KithError as error:
        problem = error

        async def unusable() -> str:
            raise problem

        engine.health.register("database", unusable, vital=True)


@asynccontextmanager
async def _locked(home: Home) -> AsyncIterator[None]:
    pauses = lock_pauses(home)
    while not (lock := take_lock(home)):  # noqa: ASYNC110 (another process holds it, and sends no event)
        await asyncio.sleep(next(pauses))
    try:
        yield
    finally:
        lock.release()


async def download_here(home: Home, voice_id: str, progress: Callable[[float], None]) -> None:
    """Needs no database."""
    home.create()
    engine = Engine(home, load_settings(home.config), SystemClock(), usual_channels(home))
    try:
        await engine.voices.download(voice_id, progress)
    finally:
        await engine.stop()
