"""Being the one engine of a home: its lock, its server and its signals."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

from app.api.calls import Calls
from app.api.client import AlreadyRunning, find_engine
from app.api.server import Server
from app.api.status import Coming, Mode, Status, no_hotkey, status_of
from app.base import heap, schema
from app.base.clock import SystemClock
from app.base.database import StorageError
from app.base.errors import KithError
from app.base.events import Changed, WindowWanted
from app.base.home import Home
from app.base.instance import announce, ensure_token, lock_pauses, take_lock
from app.base.live_settings import SettingsChanged
from app.base.logs import log_to_file
from app.base.settings import Settings, offer_settings
from app.base.work import Work
from app.delivery.channel import Channel
from app.engine import Engine
from app.schedule.task import DeadlineSaved

log = logging.getLogger(__name__)

# The writer gives up the interpreter at each call to SQLite. Beside a busy thread it would wait 5 ms to get it back,
# dozens of times for one reminder.
THREAD_SWITCH_SECONDS = 0.001


@asynccontextmanager
async def own_home(home: Home, mode: Mode) -> AsyncIterator[None]:
    """Holds the lock. An engine with a user in front of it takes over from `kith serve`."""
    heap.share()
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    home.create()
    offer_settings(home.config)
    pauses = lock_pauses(home)
    while not (lock := take_lock(home)):
        if other := await asyncio.to_thread(find_engine, home):
            if mode == "serve" or other.mode != "serve":
                raise AlreadyRunning(other)
            with suppress(KithError):
                await asyncio.to_thread(other.call, "quit", {})
        await asyncio.sleep(next(pauses))
    try:
        log_to_file(home, "kith")
        home.instance.unlink(missing_ok=True)
        yield
    finally:
        lock.release()


def stop_on_signals(stopping: asyncio.Event) -> None:
    loop = asyncio.get_running_loop()
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGINT", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            try:
                loop.add_signal_handler(number, stopping.set)
            except NotImplementedError:
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))


@asynccontextmanager
async def hosted(engine: Engine, mode: Mode, stopping: asyncio.Event) -> AsyncIterator[None]:
    """Runs the engine and its server for the length of the block. The caller owns the home."""
    home, calls = engine.home, Calls(engine)

    async def status() -> Status:
        return await status_of(engine, mode=mode, port=server.port)

    async def quit_() -> Coming | None:
        stopping.set()
        with suppress(StorageError):
            return Coming(*missed) if (missed := (await engine.board.glance()).missed) else None
        return None

    async def show(window: str, activation_token: str = "") -> None:
        engine.events.publish(WindowWanted(window, activation_token))

    async def look() -> None:
        await engine.registry.load()
        engine.events.publish(Changed())
        engine.events.publish(DeadlineSaved())

    async def listen() -> None:
        await server.listen(engine.settings.now.api.port, partial(announce, home))

    def follow_port(change: SettingsChanged) -> None:
        if server.port and change.before.api != change.after.api:
            moves.spawn(listen())

    if mode != "tray":
        engine.health.register("hotkey", no_hotkey, slow=True)
    calls.register(status=status, quit=quit_, show=show, look=look)
    server, moves, settling = Server(calls, token=ensure_token(home), mode=mode), Work(), Work()
    stop_moving = engine.events.subscribe(SettingsChanged, follow_port)
    try:
        await engine.start_firing()
        await listen()
        engine.start_features()
        # A command that found no engine a moment ago has written behind the runner's back.
        engine.runner.look()
        # All that is loaded by now stays, and a full collection that searched it would make a reminder late.
        gc.freeze()
        log.info("Started as %s on port %d", mode, server.port)
        engine.dispatcher.work.spawn(engine.dispatcher.warm_up())
        settling.spawn(_settle_in(engine))
        yield
    finally:
        stop_moving()
        await settling.drain(seconds=0)
        await moves.finished()
        home.instance.unlink(missing_ok=True)
        await server.stop()
        await engine.stop()
        log.info("Stopped")


async def _settle_in(engine: Engine) -> None:
    """The features go on loading after the engine is ready, and their first queries fill its caches."""
    await engine.settled()
    gc.collect()
    gc.freeze()
    await engine.database.lighten()


def prepared_engine(home: Home, settings: Settings, channels: Sequence[Channel]) -> Engine:
    """The caller owns the home."""
    clock = SystemClock()
    schema.prepare(home, clock.now())
    return Engine(home, settings, clock, channels)
