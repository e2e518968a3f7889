"""An answer while it arrives, and what it has used so far."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from app.base.database import new_id
from app.llm.prices import Usage
from app.llm.request import Answer, Delta, Request, Stop, ToolCall
from app.llm.tokens import tokens_in, tokens_of


@dataclass(slots=True)
class CallDraft:
    id: str = ""
    name: str = ""
    arguments: str = ""


@dataclass(slots=True)
class Draft:
    on_delta: Callable[[Delta], None] | None = None
    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[CallDraft] = field(default_factory=list)
    stop: Stop | None = None
    """None until the server has said that it is done."""
    reported: Usage = field(default_factory=Usage)
    replay: object = None
    sent: bool = False
    """Whether the model may have worked on it, and so may be paid."""
    silent: bool = False
    """Whether Kith gave up waiting, so that nobody knows how much the model wrote."""

    @property
    def begun(self) -> bool:
        return bool(self.text or self.reasoning or self.calls)

    def add(self, delta: Delta) -> None:
        if text := whole_characters(delta.text):
            (self.text if delta.kind == "text" else self.reasoning).append(text)
            if self.on_delta:
                self.on_delta(Delta(delta.kind, text))

    def usage(self, request: Request) -> Usage:
        """As reported, and estimated where it was not."""
        if not self.sent:
            return Usage()
        output = self.reported.output
        if self.stop is None or not output:
            written = "".join([*self.text, *self.reasoning, *(call.name + call.arguments for call in self.calls)])
            output = request.max_output if self.silent else min(request.max_output, max(output, tokens_in(written)))
        return replace(self.reported, input=self.reported.input or tokens_of(request), output=output)

    def answer(self, usage: Usage, cost: float) -> Answer:
        """A call that a refusal or the length cut short is left out."""
        calls: dict[str, ToolCall] = {}
        for call in self.calls if self.stop in ("end", "tools") else ():
            key = call.id if call.id and call.id not in calls else f"call_{new_id()}"
            calls[key] = ToolCall(key, call.name, whole_characters(call.arguments).strip() or "{}")
        stop: Stop = "tools" if calls else "end" if self.stop in (None, "tools") else self.stop or "end"
        text, reasoning = "".join(self.text).strip(), "".join(self.reasoning).strip()
        return Answer(text, reasoning, tuple(calls.values()), stop, cost, usage.input, usage.output, self.replay)


def whole_characters(text: str) -> str:
    """Half of a surrogate pair can be neither sent nor stored."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
