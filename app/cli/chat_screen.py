"""The chat at a terminal: the last exchanges, then a prompt, with its commands and approvals."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from rich.padding import Padding
from rich.text import Text

from app.api.client import TurnFailed
from app.base.errors import BadInput, KithError
from app.base.text import one_line
from app.base.work import Work
from app.cli import approvals, clipboard
from app.cli.chat import LEAVING
from app.cli.link import Link
from app.cli.live_reply import folded, print_markdown, tool_line
from app.cli.markdown import console
from app.cli.replying import Replying, harmless
from app.cli.session import Json
from app.cli.talk import beginning, ending
from app.cli.typing_in import Keyboard

Value = TypeVar("Value")
EXCHANGES_SHOWN, EXCHANGES_IN_HISTORY = 5, 100
COMMANDS = {
    "/retry": "Try a failed or stopped reply again",
    "/stop": "Stop a reply and speech, wherever they were started",
    "/reasoning": "Show the last reply's reasoning",
    "/copy": "Copy the last reply",
    "/speak": "Read the last reply aloud",
    "/rate": "Rate the last reply from 1 to 10, as in /rate 8",
    "/approvals": "Decide on what waits for approval",
    "/pulse": "List the pulses; /pulse run NAME runs one",
    "/new": "Archive this conversation, and begin the next; /new off keeps that off the record",
    "/end": "Close this conversation, and leave",
    "/help": "List the commands and keys",
    "/quit": "Leave; the conversation stays open",
}
KEYS = {
    "Enter": "Send",
    "Alt+Enter": "Begin a new line",
    "Up, Ctrl+R": "Bring back or search what you said",
    "Tab": "Complete a command",
    "Esc, Ctrl+C": "Stop the reply",
    "Ctrl+D": "Leave",
}
_COMMAND = re.compile(r"(/[a-z]+)(?: +(.*))?", re.IGNORECASE)


class ChatScreen:
    def __init__(self, link: Link, *, hosts: bool = False) -> None:
        """With `hosts`, leaving stops the reminders, so closing a conversation does not leave."""
        self._link = link
        self._hosts = hosts
        self._screen = console()
        self._work = Work()
        self._keyboard = Keyboard(COMMANDS, self._typing)
        self._leaving = self._warm = self._busy = False
        self._commands: dict[str, Callable[[str], Awaitable[None]]] = {
            name: getattr(self, f"_{name[1:]}") for name in COMMANDS
        }

    async def run(self, greeting: str = "") -> None:
        try:
            await self._open(greeting)
            while not self._leaving and (line := await self._keyboard.line(await self._history())) is not None:
                if line.strip():
                    self._busy = True
                    await self._take(line.strip())
                    self._busy = False
                    self._screen.line()
        finally:
            await self._work.drain(seconds=0)

    async def will_ask(self, approval_id: str) -> bool:
        """Whether that approval is of this conversation, and comes while a reply is given or decided on here."""
        with suppress(KithError):
            if self._busy and (thread := (await self._link.call("chat.transcript", exchanges=1))["thread"]):
                approval = await self._link.call("approvals.get", approval_id=approval_id)
                return bool(approval["conversation_id"] == thread["id"])
        return False

    async def _open(self, greeting: str) -> None:
        transcript = await self._link.call("chat.transcript", exchanges=EXCHANGES_SHOWN)
        for place, item in enumerate(transcript["items"]):
            if place and item.get("role") in (None, "user"):
                self._screen.line()
            self._recount(item)
        off_record = transcript["thread"] and transcript["thread"]["off_record"]
        waiting = len(await self._link.call("approvals.list"))
        notes = (
            "This conversation is off the record." if off_record else "",
            f"Waiting for your approval: {waiting}. /approvals shows what." if waiting else "",
            greeting,
        )
        if transcript["items"]:
            self._screen.line()
        if any(notes):
            self._note("\n".join(filter(None, notes)))

    def _recount(self, item: Json) -> None:
        match item.get("role"):
            case None:
                self._screen.print(f"» {harmless(item['message'])}")
            case "user":
                self._screen.print(Text.assemble(("> ", "bold"), harmless(item["text"]).replace("\n", "\n  ")))
            case "tool":
                self._screen.print(tool_line(item["call"]["title"], item["call"]["detail"], item["state"]))
            case _:
                if item["reasoning"]:
                    self._screen.print(folded(item["reasoning"], in_chat=True))
                if item["text"] and item["by_model"]:
                    print_markdown(self._screen, item["text"])
                elif item["text"]:
                    self._screen.print(harmless(item["text"]))
                if note := item["note"] or ("Stopped." if item["state"] == "stopped" else ""):
                    self._note(note)

    async def _take(self, line: str) -> None:
        command = _COMMAND.fullmatch("/quit" if line.lower() in LEAVING else line)
        try:
            if not command:
                await self._decide(await self._reply("ask", text=line))
            elif carry_out := self._commands.get(command[1].lower()):
                await carry_out((command[2] or "").lower())
            else:
                raise BadInput(f"There is no command {one_line(command[1], width=40)}.", "/help lists them.")
        except KithError as error:
            again = " Your message is kept: /retry sends it again." if isinstance(error, TurnFailed) else ""
            self._screen.print(harmless(f"{error}{again}"), style="red")

    async def _reply(self, name: str, **arguments: object) -> list[str]:
        """Returns the approvals that it waits for."""
        with Replying(drawn=True, in_chat=True) as replying:
            result = await self._unless_stopped(self._link.follow(name, replying.tell, **arguments))
        if result is None:
            self._note("Stopped.")
        else:
            replying.conclude(result)
        return list(replying.waiting)

    async def _unless_stopped(self, job: Coroutine[Any, Any, Value]) -> Value | None:
        running = asyncio.ensure_future(job)
        try:
            with self._keyboard.stopping(running):
                await asyncio.wait([running])
        finally:
            running.cancel()
        return None if running.cancelled() else running.result()

    async def _decide(self, waiting: list[str]) -> None:
        while waiting:
            approval = await self._link.call("approvals.get", approval_id=waiting.pop(0))
            if approval["state"] != "waiting":
                continue
            title, *detail, reason = approvals.shown(approval)
            self._screen.print(f"\n{title}", style="bold yellow")
            self._screen.print("\n".join(detail), soft_wrap=True)
            self._note(reason)
            match await self._verdict():
                case "approve":
                    waiting += await self._reply("approvals.approve", approval_id=approval["id"])
                case "deny":
                    await self._link.call("approvals.deny", approval_id=approval["id"])
                    self._note(approvals.DENIED)
                case "later":
                    self._note("It waits. /approvals asks again.")

    async def _verdict(self) -> approvals.Verdict:
        while (answer := await self._keyboard.answer()) is not None:
            if verdict := approvals.VERDICTS.get(answer.strip().lower()):
                return verdict
            self._note(approvals.HOW_TO_ANSWER)
        return "later"

    async def _retry(self, _: str) -> None:
        await self._decide(await self._reply("chat.retry"))

    async def _stop(self, _: str) -> None:
        await self._link.call("voices.stop")
        self._note("Stopped." if await self._link.call("chat.stop") else "No reply is under way.")

    async def _reasoning(self, _: str) -> None:
        reasoning = "\n\n".join(turn["reasoning"] for turn in await self._last_reply() if turn["reasoning"])
        self._screen.print(Padding.indent(Text(harmless(reasoning) or "The last reply has no reasoning.", "dim"), 2))

    async def _copy(self, _: str) -> None:
        if await asyncio.to_thread(clipboard.copied, text := await self._last_text()):
            self._note("Copied.")
        else:
            print(clipboard.copy_request(text), end="", flush=True)
            self._note("Handed to your terminal, which copies it if it allows programs to.")

    async def _speak(self, _: str) -> None:
        utterance = {"text": await self._last_text(), "insists": True}
        self._note("Speaking. Esc stops it.")
        trouble = await self._unless_stopped(self._link.call("chat.speak", utterance=utterance))
        if trouble is None:
            await self._link.call("voices.stop")
        elif trouble:
            self._note(trouble)

    async def _rate(self, number: str) -> None:
        if not re.fullmatch(r"[1-9]|10", number):
            raise BadInput("Give a number from 1 to 10, as in /rate 8.")
        await self._link.call("chat.rate", turn_id=(await self._last_reply())[-1]["id"], rating=int(number))
        self._note(f"Rated {number} of 10.")

    async def _pulse(self, rest: str) -> None:
        await self._decide(await self._reply("ask", text=f"/pulse {rest}".strip()))

    async def _approvals(self, _: str) -> None:
        if not (waiting := await self._link.call("approvals.list")):
            self._note("Nothing waits for your approval.")
        await self._decide([each["id"] for each in waiting])

    async def _new(self, how: str) -> None:
        if how not in ("", "off", "--off-record", "off the record"):
            raise BadInput("Type /new, or /new off to go off the record.")
        self._note(beginning(await self._link.call("chat.new", off_record=bool(how))))

    async def _end(self, _: str) -> None:
        self._note(ending(await self._link.call("chat.end")))
        self._leaving = not self._hosts

    async def _help(self, _: str) -> None:
        for group in (COMMANDS, KEYS):
            for name, meaning in group.items():
                self._screen.print(Text.assemble((f"  {name:<13}", "bold"), meaning))

    async def _quit(self, _: str) -> None:
        self._leaving = True

    async def _last_reply(self) -> list[Json]:
        items = (await self._link.call("chat.transcript", exchanges=1))["items"]
        if not (said := [item for item in items if item.get("role") == "assistant"]):
            raise BadInput("There is no reply yet.")
        return said

    async def _last_text(self) -> str:
        if not (text := "\n\n".join(turn["text"] for turn in await self._last_reply() if turn["text"])):
            raise BadInput("The last reply has no text.")
        return harmless(text)

    async def _history(self) -> list[str]:
        with suppress(KithError):
            items = (await self._link.call("chat.transcript", exchanges=EXCHANGES_IN_HISTORY))["items"]
            return list(dict.fromkeys(item["text"] for item in reversed(items) if item.get("role") == "user"))
        return []

    def _typing(self, _: object) -> None:
        """The model's SDK loads while the first message is being written."""
        if not self._warm:
            self._warm = True
            self._work.spawn(self._warm_up())

    async def _warm_up(self) -> None:
        with suppress(KithError):
            await self._link.call("chat.warm_up")

    def _note(self, text: str) -> None:
        self._screen.print(harmless(text), style="dim")
