"""What is asked of a model and what it answers, whoever provides it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Tier = Literal["fast", "smart"]
Stop = Literal["end", "tools", "length", "refusal"]
Schema = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON schema of an object."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """As the model wrote them, which need not be valid JSON."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    text: str
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Said:
    """One message. Several in a row may have the same role."""

    role: Literal["user", "assistant"]
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    results: tuple[ToolResult, ...] = ()
    """On the user's side, one for each call of the message before."""
    replay: object = None
    """`Answer.replay`, for the later steps of the same turn only."""


@dataclass(frozen=True, slots=True)
class Request:
    purpose: str
    """What the ledger files it under: "chat", "task", "summary", "heartbeat", ..."""
    system: str
    """The part of the instructions that seldom changes, and so may be cached."""
    messages: tuple[Said, ...]
    situation: str = ""
    """The part that changes from turn to turn. It follows `system`."""
    tools: tuple[ToolSpec, ...] = ()
    tier: Tier = "fast"
    max_output: int = 1024
    """Tokens, reasoning included."""
    reasons: bool = False
    """Whether the model may think first. Small jobs do without."""
    assistant_id: str | None = None
    ceiling: float | None = None
    """The most that this one call may cost, in US dollars."""


@dataclass(frozen=True, slots=True)
class Delta:
    kind: Literal["text", "reasoning"]
    text: str


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    stop: Stop = "end"
    cost: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    replay: object = None
    """What the provider needs back, unchanged, with the results of these calls."""


@dataclass(frozen=True, slots=True)
class Abilities:
    model: str
    context: int
    """The tokens that prompt and answer may have together."""
    tools: bool
