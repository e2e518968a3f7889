"""One try at reading a source: what it starts from, and what it brings back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from app.base.keychain import variable_for
from app.base.network import Deadline
from app.sources.errors import Refused
from app.sources.readers import Readers
from app.sources.source import Source

Cursor = dict[str, Any]
"""Where the last success left off, as JSON. Only the code that reads that kind of source looks into it."""


@dataclass(frozen=True, slots=True)
class Attempt:
    source: Source
    secret: Callable[[str], Awaitable[str | None]]
    token: Callable[[Source, bool], Awaitable[str]]
    """Microsoft's access token, and a new one if the second argument is true."""
    readers: Readers
    cursor: Cursor = field(default_factory=dict)

    def deadline(self) -> Deadline:
        return Deadline(self.source.entry.timeout_seconds)

    async def needed(self, name: str, what: str = "password") -> str:
        if value := await self.secret(name):
            return value
        remedy = f'Give it in Settings, under Accounts, with `kith secret set "{name}"`, or in {variable_for(name)}.'
        raise Refused(f"Its {what} is not set.", remedy)
