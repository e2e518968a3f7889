"""Every field of an identity, on its tab. The form knows which ones were touched, and what is wrong with them."""

import re
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from app.base.validation import BadField
from app.engine import Engine
from app.identity.changes import value_at, with_values
from app.identity.interview import DYNAMICS
from app.identity.schema import Identity
from ui.identity.autonomy import Permissions
from ui.identity.inputs import Colour, Dollars, Input, Lines, Moment, OneOf, OptionalText, Prose, Records, Text, Tick
from ui.identity.traits import Sample, TraitSliders
from ui.identity.voice_input import VoiceInput
from ui.jobs import Jobs
from ui.widgets.basic import Label
from ui.widgets.form import Field, group, pane, side_by_side, without_path

OTHERS = "relationship"
ONE_TO_A_LINE = "One to a line."
FOR_A_MODEL = "These go into the assistant's system prompt."
ENFORCED = "Kith checks these itself before each thing that a model wants to do. Whatever is not listed asks."
OUTSIDE_TEXT = (
    "A web page, mail or a tool's result could try to give orders. While one is in the conversation, these ask even if "
    "they are set to Alone: commands, MCP tools, remembering, scheduling a job, delegating, cancelling a task, and "
    "opening an address that neither you nor a search gave."
)


class _Traits(Input):
    def __init__(self) -> None:
        super().__init__()
        self.sliders = TraitSliders()
        self.sliders.moved.connect(self.changed)
        self.wrap(self.sliders)

    def load(self, value: Any) -> None:
        self.sliders.load(value)

    def value(self) -> Any:
        return self.sliders.scores()


class _Others(Records):
    """The keys of the relationship that name another assistant."""

    def __init__(self) -> None:
        super().__init__("an assistant", {"assistant": 1, "relationship": 3})

    def load(self, value: Any) -> None:
        others = {key.removesuffix("_dynamic"): text for key, text in value.items() if key.endswith("_dynamic")}
        super().load([{"assistant": name, "relationship": text} for name, text in others.items()])

    def value(self) -> Any:
        names = ((re.sub(r"\W+", "_", each.get("assistant", "").strip().lower()), each) for each in super().value())
        return {f"{name}_dynamic": each.get("relationship", "") for name, each in names}


class IdentityForm(QObject):
    changed = Signal()

    def __init__(self, engine: Engine, jobs: Jobs) -> None:
        super().__init__()
        self.inputs: dict[str, Input] = {}
        self.fields: dict[str, Field] = {}
        self._base: Identity | None = None
        self._loaded: dict[str, Any] = {}
        self.sample, self.permissions = Sample(), Permissions(engine)
        self.panes: dict[str, QWidget] = {
            "Basics": self._basics(),
            "Character": self._character(),
            "Voice": pane(self._field("voice", "", VoiceInput(engine, jobs, self._line))),
            "Writing": self._writing(),
            "Autonomy": self._autonomy(),
            "Growth": self._growth(engine),
        }

    def load(self, identity: Identity, *, keeping: bool = False) -> None:
        """With `keeping`, what has been touched stays as it is."""
        self._base, data, kept = None, identity.data(), self.touched if keeping else {}
        for path, each in self.inputs.items():
            if path not in kept:
                each.load(value_at(data, path))
                self._loaded[path] = each.value()
        self._base = identity
        self._check()

    @property
    def touched(self) -> dict[str, Any]:
        """An input cannot hold all that a field can, so one that was left alone is not read back."""
        return {path: value for path, old in self._loaded.items() if (value := self.inputs[path].value()) != old}

    def identity(self) -> Identity:
        """Raises `BadField`."""
        assert self._base
        values = self.touched
        if OTHERS in values:
            gone = dict.fromkeys(self._base.relationship.others)
            values |= {f"{OTHERS}.{key}": text for key, text in (gone | values.pop(OTHERS)).items()}
        for path in [path for path, value in values.items() if isinstance(value, dict)]:
            moved = values.pop(path).items()
            values |= {f"{path}.{key}": value for key, value in moved if value != self._loaded[path][key]}
        companion = [path for path in self.inputs if path.startswith("companion.")]
        if not any(self.inputs[path].value().strip() for path in companion):
            values["companion"] = None
        return with_values(self._base, values)

    def show_problems(self, error: BadField | None) -> Field | None:
        """Returns the first field at fault."""
        at_fault: dict[Field, str] = {}
        for path, text in error.problems.items() if error else ():
            outwards = (".".join(path[:length]) for length in range(len(path), 0, -1))
            if name := next((each for each in outwards if each in self.fields), None):
                inner = [f"line {int(part) + 1}" if part.isdigit() else part for part in path[name.count(".") + 1 :]]
                at_fault.setdefault(self.fields[name], without_path(text, instead=", ".join(inner)))
        for field in self.fields.values():
            field.complain(at_fault.get(field, ""))
        return next(iter(at_fault), None)

    def _check(self) -> None:
        if self._base is None:
            return
        try:
            self.sample.show_for(self.identity())
            self.show_problems(None)
        except BadField as error:
            self.show_problems(error)
        self.changed.emit()

    def _line(self) -> str:
        return self.sample.line.text().strip("“”")

    def _field(self, path: str, name: str, control: Input, hint: str = "") -> Field:
        self.inputs[path], self.fields[path] = control, Field(name, control, hint)
        control.changed.connect(self._check)
        return self.fields[path]

    def _basics(self) -> QWidget:
        field = self._field
        names = {"core.name": "Name", "core.full_name": "Full name", "core.display_name": "Display name"}
        return pane(
            group(
                "Who it is",
                side_by_side(*(field(path, name, Text()) for path, name in names.items())),
                field("core.color", "Colour", Colour()),
                field("core.role", "Role", Text()),
                field("core.origin_story", "Origin, in a few lines", Prose(2)),
                field("backstory", "Backstory", Prose(4)),
            ),
            group(
                "You and it",
                side_by_side(
                    field("relationship.principal", "What it calls you", Text()),
                    field(
                        "relationship.dynamic",
                        "How you work together",
                        OneOf({each.value: each.label for each in DYNAMICS}),
                    ),
                ),
                field("relationship.interaction_style", "In its own words", Prose(2)),
                field(
                    "relationship.history_file",
                    "Where your shared story is written",
                    Text("A file's name, for your own reference"),
                ),
                field(OTHERS, "With the other assistants", _Others()),
            ),
            group(
                "Companion",
                side_by_side(
                    field("companion.name", "Name", Text("None")), field("companion.species", "Species", Text())
                ),
                field("companion.personality", "Personality", Text()),
                field("companion.relationship", "How the two get on", Text()),
            ),
        )

    def _character(self) -> QWidget:
        field, anchors = self._field, Records("a moment", {"name": 1, "description": 3})
        traits = field("personality.traits", "", _Traits(), "With no model, the first three shape its words.")
        return pane(
            group("Traits", self.sample, traits),
            group(
                "In words",
                field("personality.base_description", "Description", Prose(2)),
                field("personality.anchors", "Moments that shaped it", anchors),
            ),
        )

    def _writing(self) -> QWidget:
        field = self._field
        return pane(
            group(
                "How it writes",
                Label(FOR_A_MODEL, tone="muted", wraps=True),
                field("writing.style", "Style", Prose(2)),
                field("writing.modes.conversational", "", Tick("Use this style in conversation")),
                field("writing.modes.operational", "", Tick("Use it when a model reports on its work, too")),
                side_by_side(
                    field("writing.avoid", "Phrases to avoid", Lines(4), ONE_TO_A_LINE),
                    field("writing.prefer", "Phrases to prefer", Lines(4), ONE_TO_A_LINE),
                ),
                field("writing.examples", "Things it might say", Lines(4), ONE_TO_A_LINE),
            )
        )

    def _autonomy(self) -> QWidget:
        field, permissions = self._field, self.permissions
        never = field("autonomy.must_ask", "Never do this alone", permissions.never, ONE_TO_A_LINE)
        outranked = f"{ONE_TO_A_LINE} What you have set to Ask, or ruled out in your own words, may still ask."
        allowed = field("autonomy.can_initiate", "Tools that may run alone", permissions.allowed, outranked)
        ceiling = field(
            "autonomy.cost_ceiling_per_action",
            "Most that one reply or job may cost, in US dollars",
            Dollars(),
            "Past it, Kith asks.",
        )
        return pane(
            group("What it may do", Label(ENFORCED, tone="muted", wraps=True), permissions),
            group("In your own words", never, permissions.only_told),
            group("Single tools", allowed, permissions.no_tools),
            group("Cost", ceiling),
            group("Text from outside", Label(OUTSIDE_TEXT, tone="muted", wraps=True)),
        )

    def _growth(self, engine: Engine) -> QWidget:
        field, sure = self._field, "The number is how sure it is, from 0 to 1."
        beliefs = Records("a belief", {"topic": 3, "position": 6, "confidence": 2})
        preferences = Records("a preference", {"preference": 9, "confidence": 2})
        return pane(
            group(
                "What it holds to be true",
                field("growth.initial_beliefs", "First beliefs", beliefs, sure),
                field("growth.learned_preferences", "What you prefer", preferences),
            ),
            group(
                "Its life so far",
                side_by_side(
                    field("growth.created_at", "Created", OptionalText("2027-03-01")),
                    field("growth.interaction_count", "Interactions", Text()),
                    field("growth.last_growth_update", "Last grew", Moment(engine.clock.zone, "Never")),
                ),
            ),
        )
