"""How a lower part tells a higher one that something happened."""

import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

log = logging.getLogger(__name__)
Event = TypeVar("Event")


@dataclass(frozen=True, slots=True)
class Changed:
    """Stored data is no longer what it was, so alarms and views must look again."""


@dataclass(frozen=True, slots=True)
class Replaced:
    """A backup has taken the place of all stored data, so whatever was kept in memory is void."""


@dataclass(frozen=True, slots=True)
class WindowWanted:
    window: str
    activation_token: str = ""


class Events:
    def __init__(self) -> None:
        self._listeners: defaultdict[type, list[Callable[[Any], object]]] = defaultdict(list)

    def subscribe(self, kind: type[Event], listener: Callable[[Event], object]) -> Callable[[], None]:
        """Returns the function that cancels the subscription."""
        self._listeners[kind].append(listener)
        return lambda: self._listeners[kind].remove(listener)

    def publish(self, event: object) -> None:
        for listener in list(self._listeners[type(event)]):
            try:
                listener(event)
            except Exception:
                log.exception("A listener to %s failed", type(event).__name__)
