"""What words are resolved against, and the guesses that are made on the way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo

from app.base.zones import instant, wall
from app.when.reading import Assumption, Context, Option


@dataclass(slots=True)
class Guesses:
    choices: Mapping[str, str]
    made: dict[str, Assumption] = field(default_factory=dict)

    def pick(self, key: str, text: str, labels: Mapping[str, str]) -> str:
        """The first of `labels`, unless the user chose another. Its label fills the braces in `text`."""
        settled = self.choices.get(key) in labels
        chosen = self.choices[key] if settled else next(iter(labels))
        text = "your choice: {}" if settled else text
        options = tuple(Option(label, value) for value, label in labels.items())
        self.made[key] = Assumption(key, text.replace("{}", labels[chosen]), options, chosen, settled)
        return chosen


@dataclass(frozen=True, slots=True)
class Setting:
    context: Context
    guesses: Guesses
    zone: tzinfo
    """The one that was named, or else the user's."""
    hint: str = ""
    """The part of the day that the message suggests, as "dinner" does."""
    like: datetime | None = None
    """A time on the wall that lends what the words leave out."""

    @property
    def now(self) -> datetime:
        return wall(self.context.now, self.zone)

    @property
    def today(self) -> date:
        """The user's own, whatever zone was named: "tomorrow" is the speaker's word."""
        return wall(self.context.now, self.context.zone).date()

    def is_ahead(self, moment: datetime) -> bool:
        return instant(moment, self.zone) > self.context.now
