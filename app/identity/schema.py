"""An assistant's identity. Its fields are those of the YAML form, and scripts rely on their names."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from app.base.text import one_line, printable
from app.base.validation import AnyCase, BadField, Number, Whole, field_errors

DEFAULT_NAME = "Kith"
DEFAULT_COLOUR = "#6260E0"
MAX_NAME = 60
MAX_LINE = 500
MAX_PROSE = 4000
MAX_BACKSTORY = 50_000
MAX_ITEMS = 50
SLOWEST, FASTEST, LOUDEST = 0.7, 1.2, 2.0
CAN_INITIATE = ("send_notification", "create_reminder", "log_learning", "update_diary", "routine_checks")
MUST_ASK = ("send_external_message", "modify_code", "financial_action", "delete_data", "publish_content")
OTHER_DYNAMIC = re.compile(r"\w{1,60}_dynamic")

Provider = Literal["elevenlabs", "piper", "system"]
Dynamic = Literal["peers", "commander-executor", "mentor-student"]


def filled(text: str) -> str:
    if not text:
        raise ValueError("it must not be empty.")
    return text


def _colour(text: str) -> str:
    if not (found := re.fullmatch(r"#?([0-9a-fA-F]{6}|[0-9a-fA-F]{3})", text.strip())):
        raise ValueError('write it like "#3B82F6", with the quotes.')
    return "#" + (found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1]))


def _day(value: object) -> object:
    """A time of day is dropped."""
    return value[:10] if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[T ]", value) else value


def _prose(text: str) -> str:
    return printable(text).strip()


Name = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(one_line)]
Line = Annotated[str, Field(max_length=MAX_LINE), AfterValidator(one_line)]
Item = Annotated[Line, AfterValidator(filled)]
Items = Annotated[
    tuple[Item, ...], Field(max_length=MAX_ITEMS), AfterValidator(lambda all_: tuple(dict.fromkeys(all_)))
]
Prose = Annotated[str, Field(max_length=MAX_PROSE), AfterValidator(_prose)]
Share = Annotated[Number, Field(ge=0, le=1)]
Score = Annotated[Whole, Field(ge=0, le=100)]
Day = Annotated[date, BeforeValidator(_day)]


class Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, hide_input_in_errors=True, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        """But for the colour, since in YAML an unquoted #3B82F6 is a comment."""
        if not isinstance(given, dict):
            return given
        return {
            name: value or "" if name == "color" else value
            for name, value in given.items()
            if value is not None or name == "color"
        }


class Core(Part):
    name: Annotated[Name, AfterValidator(filled)]
    full_name: Annotated[str, Field(max_length=200), AfterValidator(one_line)] = ""
    display_name: Annotated[str, Field(max_length=200), AfterValidator(one_line)] = ""
    color: Annotated[str, AfterValidator(_colour)] = DEFAULT_COLOUR
    role: Line = ""
    origin_story: Prose = ""


class Voice(Part):
    voice_id: Annotated[str, Field(max_length=100, pattern=r"^(\w[\w .()+-]*)?$")] = ""
    """Empty for the provider's usual voice."""
    stability: Share = 0.5
    similarity_boost: Share = 0.75
    style: Share = 0.0
    speed: Annotated[Number, Field(ge=SLOWEST, le=FASTEST)] = 1.0
    volume: Annotated[Number, Field(ge=0, le=LOUDEST)] = 1.0


class Voices(Part):
    provider: Annotated[Provider, AnyCase] = "piper"
    """Where the order of ElevenLabs, Piper and the system's voice starts. The ids are this provider's."""
    main: Voice = Field(default_factory=Voice)
    algorithm: Voice | None = None
    """Announces background work."""


class Traits(Part):
    enthusiasm: Score = 60
    energy: Score = 60
    expressiveness: Score = 60
    resilience: Score = 75
    composure: Score = 75
    optimism: Score = 65
    warmth: Score = 60
    formality: Score = 50
    directness: Score = 60
    precision: Score = 75
    curiosity: Score = 70
    playfulness: Score = 40


TRAITS = tuple(Traits.model_fields)


class Anchor(Part):
    name: Item
    description: Prose = ""


class Personality(Part):
    base_description: Prose = ""
    traits: Traits = Field(default_factory=Traits)
    anchors: tuple[Anchor, ...] = Field(default=(), max_length=MAX_ITEMS)


class Modes(Part):
    """Where the writing style applies."""

    conversational: bool = True
    operational: bool = False


class Writing(Part):
    style: Prose = ""
    avoid: Items = ()
    prefer: Items = ()
    examples: Items = ()
    modes: Modes = Field(default_factory=Modes)


class Relationship(Part):
    """A key such as `scout_dynamic` says how this assistant stands to the one named Scout."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Prose] = Field(init=False)

    principal: Name = ""
    dynamic: Annotated[Dynamic, AnyCase] = "peers"
    history_file: Line = ""
    interaction_style: Prose = ""

    @model_validator(mode="after")
    def _only_dynamics(self) -> "Relationship":
        if stray := [name for name in self.others if not OTHER_DYNAMIC.fullmatch(name)]:
            raise ValueError(f'"{one_line(stray[0], width=60)}" is not a known field.')
        if len(self.others) > MAX_ITEMS:
            raise ValueError(f"it names more than {MAX_ITEMS} other assistants.")
        return self

    @property
    def others(self) -> dict[str, str]:
        return self.model_extra or {}


class Autonomy(Part):
    can_initiate: Items = CAN_INITIATE
    must_ask: Items = MUST_ASK
    cost_ceiling_per_action: Annotated[Number, Field(ge=0, le=1000)] = 0.10


class Companion(Part):
    name: Annotated[Name, AfterValidator(filled)]
    species: Name = ""
    personality: Prose = ""
    relationship: Prose = ""


class Belief(Part):
    topic: Item
    position: Line = ""
    confidence: Share = 0.5


class Preference(Part):
    preference: Item
    confidence: Share = 0.5

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_sentence(cls, given: Any) -> Any:
        return {"preference": given} if isinstance(given, str) else given


class Growth(Part):
    initial_beliefs: tuple[Belief, ...] = Field(default=(), max_length=MAX_ITEMS)
    learned_preferences: tuple[Preference, ...] = Field(default=(), max_length=MAX_ITEMS)
    interaction_count: Annotated[Whole, Field(ge=0, le=10**12)] = 0
    created_at: Day | None = None
    last_growth_update: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d([T ][\d:.+Z-]{5,30})?$")] | None = None


class Identity(Part):
    schema_version: Annotated[Whole, Field(ge=1, le=1)] = 1
    core: Core
    backstory: Annotated[str, Field(max_length=MAX_BACKSTORY), AfterValidator(_prose)] = ""
    voice: Voices = Field(default_factory=Voices)
    personality: Personality = Field(default_factory=Personality)
    writing: Writing = Field(default_factory=Writing)
    relationship: Relationship = Field(default_factory=Relationship)
    autonomy: Autonomy = Field(default_factory=Autonomy)
    companion: Companion | None = None
    growth: Growth = Field(default_factory=Growth)

    def data(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


_PARTS = (
    Identity,
    Core,
    Voices,
    Voice,
    Personality,
    Traits,
    Anchor,
    Writing,
    Modes,
    Autonomy,
    Companion,
    Belief,
    Growth,
)
_KNOWN = tuple(name for part in _PARTS for name in part.model_fields)


def identity_from(data: object) -> Identity:
    """Raises `BadField`, which names every field that is at fault."""
    try:
        return Identity.model_validate(data)
    except ValidationError as error:
        raise BadField(field_errors(error, known=_KNOWN)) from None
