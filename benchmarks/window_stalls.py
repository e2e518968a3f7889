"""The longest gap of the event loop in the real tray app, over a first turn, a long reply and a long conversation.

The app runs in a process of its own with a probe in it, and the scripted model runs in this one. Beside each gap is
the most CPU time that the app used within any gap, which other programs on the machine do not inflate.
"""

import asyncio
import json
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from app.base.database import Transaction
    from app.engine import Engine
    from ui.shell import Shell

TARGET_MILLISECONDS = 200
EXCHANGES = 2500
REPLY_CHARACTERS = 20_000
KEYSTROKE_SECONDS = 0.05
SECTION = """## A heading

A paragraph with **bold words**, `code` and [a link](https://example.org), long enough to wrap at the window's edge.

- one item
- another, with *emphasis*

| Day | Cost |
|---|--:|
| Friday | 15 |

```python
print("hello")
```

"""


def main(arguments: list[str]) -> int:
    from benchmarks.report import Report
    from tests.support.on_desktop import Desktop
    from tests.support.scripted_model import ScriptedModel

    report, long = Report(), (SECTION * REPLY_CHARACTERS)[:REPLY_CHARACTERS]
    for provider in arguments or ("anthropic", "openai"):
        with Desktop() as desktop, ScriptedModel() as model, tempfile.TemporaryDirectory() as home:  # type: ignore[no-untyped-call]
            model.respond = lambda request: long if "at length" in request.messages[-1].text else SECTION
            Path(home, "config.toml").write_text(f"[api]\nport = 0\n{model.toml(provider)}")
            command = (sys.executable, "-c", "from benchmarks.window_stalls import probed; probed()", "--background")
            if desktop.spawn(*command, env=desktop.env | {"KITH_HOME": home}).wait(600):
                raise RuntimeError("Kith did not end cleanly.")
            for name, (wall, cpu) in json.loads(Path(home, "gaps.json").read_text()).items():
                report.figure(f"{provider}: {name}", wall, "ms", at_most=TARGET_MILLISECONDS)
                report.figure("  in CPU time", cpu, "ms")
    return report.status


def probed() -> None:
    """`kith`, with the scenes played once its windows are ready."""
    from ui import launch, startup

    load = startup._loaded

    def loaded(module: str) -> bool:
        from ui.shell import Shell

        ready, start = load(module), Shell.start

        def started(shell: "Shell") -> None:
            start(shell)
            shell.jobs.spawn(Scenes(shell, shell._engine).play()).add_done_callback(lambda _: shell._stop())

        Shell.start = started  # type: ignore[assignment, method-assign]
        return ready

    startup._loaded = loaded
    sys.exit(launch.main())


class Scenes:
    def __init__(self, shell: "Shell", engine: "Engine") -> None:
        self._shell, self._engine = shell, engine

    @property
    def _page(self) -> Any:
        return self._shell.window.page

    async def play(self) -> None:
        await asyncio.sleep(2)
        gaps = {
            "a cold first turn in quick-ask": await longest_gap(self._first_turn),
            "opening the window at the chat page": await longest_gap(lambda: self._open("chat")),
            f"a reply of {REPLY_CHARACTERS:,} characters": await longest_gap(self._long_reply),
        }
        await self._open("today")
        await self._engine.database.write(self._fill)
        gaps[f"opening {2 * EXCHANGES:,} turns"] = await longest_gap(lambda: self._open("chat"))
        gaps["scrolling back through them"] = await longest_gap(self._scroll_back)
        (self._engine.home.data / "gaps.json").write_text(json.dumps(gaps))

    async def _first_turn(self) -> None:
        from PySide6.QtCore import Qt
        from PySide6.QtGui import QKeyEvent

        self._shell.show("quick-ask")
        window = self._shell.quick_ask
        for letter in "why is the sky blue?":
            window.sentence.insert(letter)
            await asyncio.sleep(KEYSTROKE_SECONDS)
        window.keyPressEvent(QKeyEvent(QKeyEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier))
        await self._answered(1)

    async def _long_reply(self) -> None:
        from ui.chat.markdown import Markdown

        self._page.composer.box.put("explain it at length")
        self._page.composer.box.entered.emit(False)
        await self._answered(2)
        await asyncio.sleep(1)
        while any(each.is_drawing for each in self._page.findChildren(Markdown)):  # noqa: ASYNC110
            await asyncio.sleep(0.2)

    async def _answered(self, exchange: int) -> None:
        while True:
            await asyncio.sleep(0.2)
            last: Any = next(reversed((await self._engine.history.transcript(exchanges=1)).items), None)
            if last and last.exchange == exchange and last.state != "running":
                assert last.state == "done", last.note
                return

    async def _open(self, page: str) -> None:
        self._shell.show(page)
        await asyncio.sleep(2)

    async def _scroll_back(self) -> None:
        for _ in range(8):
            self._page.transcript.verticalScrollBar().setValue(0)
            await asyncio.sleep(1)
        assert self._page.transcript.exchanges[0].turns[0].exchange < EXCHANGES - 24

    def _fill(self, tx: "Transaction") -> None:
        from app.base.database import new_id
        from app.memory import history, turn_store
        from app.memory.turn import Turn

        now = self._engine.clock.now()
        for number in range(EXCHANGES):
            thread = history.next_exchange(tx, None, now)
            asked = Turn(new_id(), thread.id, thread.exchanges, now, "user", f"Question {number}", by_model=True)
            turn_store.add_turns(tx, [asked, replace(asked, id=new_id(), role="assistant", text=SECTION * 2)])


async def longest_gap(scene: Callable[[], Awaitable[None]]) -> tuple[float, float]:
    """Between the ticks of a timer that asks for one each millisecond: on the wall, and in CPU time."""
    from PySide6.QtCore import Qt, QTimer

    ticks = [(time.monotonic(), time.process_time())]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((time.monotonic(), time.process_time())))
    timer.start()
    await scene()
    await asyncio.sleep(1.5)
    timer.stop()
    wall, cpu = (max(after[kind] - before[kind] for before, after in pairwise(ticks)) * 1000 for kind in (0, 1))
    return wall, cpu
