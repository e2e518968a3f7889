"""How a higher part, which has drawn words from conversations, joins in the transaction that forgets them."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from app.base.database import Transaction

if TYPE_CHECKING:
    from app.memory.trace import Trace


class Gone(NamedTuple):
    trace: "Trace | None" = None
    exchanges: Collection[tuple[str, int]] = ()
    """Those that spoke of it, by their conversation's id and their number."""
    conversation_id: str | None = None
    """Set if all of that conversation goes."""


Eraser = Callable[[Transaction, Gone], None]
# Like a table, an eraser belongs to the program and not to one engine: no process may forget without it.
_ERASERS: list[Eraser] = []


def eraser(erase: Eraser) -> Eraser:
    _ERASERS.append(erase)
    return erase


def erase(tx: Transaction, gone: Gone) -> None:
    for each in _ERASERS:
        each(tx, gone)
