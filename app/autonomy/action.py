"""An effect that a model asks for, as the gate sees it and as the user is shown it."""

from dataclasses import dataclass

SENSITIVE = frozenset({"financial_action", "delete_data", "send_external_message", "publish_content"})


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    """The tool."""
    title: str
    """What it would do, in Kith's own words: "Run a command"."""
    detail: str
    """Exactly what: the command, the address or the words."""
    categories: tuple[str, ...] = ()
    """The user's lists may allow or forbid it by any of these, or by its name."""
    risks: tuple[str, ...] = ()
    """Categories that it may touch as well. Each must be allowed too, and none is enough to allow it."""
    guarded: bool = False
    """Whether it needs approval while outside text is in the context, whatever the lists say."""
    has_effect: bool = False
    """Whether doing it twice is worse than doing it once."""

    @property
    def sensitive(self) -> bool:
        return not SENSITIVE.isdisjoint((*self.categories, *self.risks))
