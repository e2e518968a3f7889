"""The questions, once, for the wizard, the terminal and a file of answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from app.identity.answers import Answers, answered, answers_from, answers_of
from app.identity.describing import described
from app.identity.manner import sample_line
from app.identity.presets import PresetName, presets
from app.identity.schema import Identity

Depth = Literal["quick", "standard", "deep"]
DEPTHS: tuple[Depth, ...] = ("quick", "standard", "deep")
TRIAL_AFTER = timedelta(seconds=5)
PHASES = {"quick": "The basics", "standard": "Character", "deep": "What you care about"}


@dataclass(frozen=True, slots=True)
class Choice:
    value: str
    label: str
    detail: str = ""
    sample: str = ""


@dataclass(frozen=True, slots=True)
class Question:
    key: str
    """The field of `Answers` that it fills."""
    depth: Depth
    kind: Literal["line", "lines", "choice", "voice", "character"]
    """After a `character` answer the user sees the traits, and may adjust them."""
    text: str
    hint: str = ""
    """An example."""
    note: str = ""


QUESTIONS = (
    Question(
        "principal",
        "quick",
        "line",
        "What should your assistant call you?",
        "Sam",
        "Your answers are kept on this computer, and you can change them all later.",
    ),
    Question(
        "name",
        "quick",
        "line",
        "And what will you call your assistant?",
        "Juno",
        "The name appears in the tray, the windows and the notifications.",
    ),
    Question("preset", "quick", "choice", "Which character suits you?"),
    Question("formality", "quick", "choice", "How formal should it be?"),
    Question("voice", "quick", "voice", "Which voice should it have?"),
    Question(
        "description",
        "standard",
        "character",
        "Describe its personality in a sentence.",
        "Calm and precise, with a dry wit, and never gushing",
    ),
    Question(
        "never",
        "standard",
        "lines",
        "What must it never do without asking you?",
        "Message my manager",
        "Messaging others, changing code, spending, deleting and publishing are on the list already.",
    ),
    Question(
        "companion",
        "standard",
        "line",
        "Is there a companion: a pet, a mascot, an imaginary friend?",
        "Biscuit, a cat, lazy and proud",
        "Its name, what it is and what it is like, with commas between. Leave it empty for none.",
    ),
    Question(
        "writing",
        "standard",
        "line",
        "How do you like things written?",
        "Short sentences, and no emoji",
        "Leave it empty for the style that goes with its character.",
    ),
    Question("dynamic", "standard", "choice", "How will the two of you work together?"),
    Question(
        "topics", "deep", "lines", "Which topics matter most to you?", "Gardening", "These become its first beliefs."
    ),
    Question(
        "opinions",
        "deep",
        "lines",
        "Which of your strong opinions should it share?",
        "Meetings: most could be a message",
        "Start with the topic and a colon, if you like.",
    ),
)
_FORMALITY = ("Very casual", "Casual", "In between", "Formal", "Very formal")
DYNAMICS = (
    Choice("peers", "As equals", "It has views of its own, and tells you when it disagrees"),
    Choice("commander-executor", "You lead", "It does what you ask, and advises when you want it to"),
    Choice("mentor-student", "It mentors you", "It explains, and helps you to learn"),
)


class Interview:
    """One run through the questions. It saves nothing, so giving it up changes nothing."""

    def __init__(self, identity: Identity, preset: PresetName) -> None:
        self._identity, self._preset = identity, preset
        self._today = answers_of(identity, preset)
        self.given: dict[str, Any] = {}
        self._read = ""
        """The description whose scores a model has given."""

    def questions(self, depth: Depth) -> Sequence[Question]:
        """A custom character needs its description, however quick the interview."""
        wanted, custom = DEPTHS[: DEPTHS.index(depth) + 1], self.given.get("preset") == "custom"
        return [each for each in QUESTIONS if each.depth in wanted or (custom and each.kind == "character")]

    def text_of(self, key: str) -> str:
        """The answer so far, as the user would type it."""
        value = getattr(self.answers if key in self.given else self._today, key)
        if key == "companion" and value:
            return ", ".join([value[0].name, value[0].species, value[0].personality]).rstrip(", ")
        return "\n".join(value) if isinstance(value, tuple) else str(value or "")

    def answer(self, key: str, value: object) -> None:
        """Raises `BadField`, and then keeps the answer that there was. Text that was left as it stood is no answer."""
        if value == self.text_of(key) and key not in self.given:
            return
        # A new character starts the traits afresh, or adjustments to the last one would hide it.
        recast = key in ("preset", "description") and value != self.text_of(key)
        given: dict[str, Any] = {
            name: each for name, each in self.given.items() if not (recast and name == "traits")
        } | {key: value}
        if key == "formality" and "traits" in given:
            given["traits"] = {name: score for name, score in given["traits"].items() if name != "formality"}
        answered(self._identity, self._preset, answers_from(given))
        self.given, self._read = given, "" if recast else self._read

    def adjust(self, trait: str, score: object) -> None:
        self.answer("traits", self.given.get("traits", {}) | {trait: score})

    @property
    def unread(self) -> str:
        """A new description, of which a model might make more than the word list does."""
        sentence = self.text_of("description")
        return "" if sentence in (self._read, self._today.description) else sentence

    def starting_scores(self) -> dict[str, int]:
        """Before the description."""
        given = {name: each for name, each in self.given.items() if name not in ("description", "traits")}
        return dict(answered(self._identity, self._preset, answers_from(given)).personality.traits)

    def take_reading(self, sentence: str, scores: Mapping[str, int]) -> None:
        """A model's scores replace the word list's, but no number that the user gave. A late reading is dropped."""
        if sentence and sentence == self.unread:
            chosen = ("formality",) if self.answers.formality else ()
            read = {trait: score for trait, score in scores.items() if trait not in chosen}
            self.answer("traits", read | (self.answers.traits or {}))
            self._read = sentence

    def understanding(self) -> str:
        """What was made of the description."""
        if "description" not in self.given or not (sentence := self.text_of("description")):
            return ""
        if sentence == self._read:
            return "The model has read your sentence, and set the traits from it."
        if words := described(sentence).understood:
            return f"Understood: {', '.join(words)}."
        return "None of those words is on Kith's list. The sentence is kept, and you can set the traits yourself."

    def choices(self, key: str) -> Sequence[Choice]:
        if key == "preset":
            return [
                Choice(name, name.capitalize(), each.description, self._sample(preset=name) if each.traits else "")
                for name, each in presets().items()
            ]
        if key == "formality":
            return [
                Choice(str(level), label, sample=self._sample(formality=level))
                for level, label in enumerate(_FORMALITY, 1)
            ]
        return DYNAMICS

    @property
    def answers(self) -> Answers:
        return answers_from(self.given)

    @property
    def result(self) -> Identity:
        return answered(self._identity, self._preset, self.answers)

    def _sample(self, **instead: object) -> str:
        passed_over = ("traits", "description") if "preset" in instead else ("traits",)
        given = {name: each for name, each in self.given.items() if name not in passed_over} | instead
        return sample_line(answered(self._identity, self._preset, answers_from(given)))


def trial_reminder(identity: Identity, now: datetime) -> dict[str, Any]:
    """A task like any other, with which the interview ends."""
    schedule = {"type": "once", "at": (now + TRIAL_AFTER).isoformat()}
    return {"description": f"Say hello to {identity.core.name}", "schedule": schedule}
