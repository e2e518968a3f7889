"""One question of the interview, as a step of the wizard."""

import asyncio
from datetime import time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from app.base.errors import KithError
from app.engine import Engine
from app.identity.interview import Interview, Question
from app.identity.manner import greeting, sample_line
from app.identity.schema import Provider, Voice
from ui.identity.traits import Sample, TraitSliders
from ui.identity.voices import VoiceList
from ui.jobs import Jobs
from ui.widgets.basic import Button, Label
from ui.widgets.controls import Option, Options, TextBox
from ui.widgets.form import without_path
from ui.widgets.layout import STRETCH, column, holding, row

LINES = 5


class Step(QWidget):
    """Each answer goes to the interview as it is given, so there is nothing to collect at the end."""

    answered = Signal()
    model_wanted = Signal()

    def __init__(self, question: Question, talk: Interview) -> None:
        super().__init__()
        self.question, self.talk = question, talk
        self.error = Label(tone="danger", wraps=True)
        self.error.hide()

    def lay_out(self, control: QWidget, *below: QWidget) -> None:
        self.control = control
        control.setAccessibleName(self.question.text)
        self.setFocusProxy(control)
        heading = Label(self.question.text, size="title", strong=True, wraps=True)
        note = [Label(self.question.note, tone="muted", wraps=True)] if self.question.note else []
        self.setLayout(column(column(heading, *note, gap=1), control, self.error, *below, STRETCH, gap=4))

    def enter(self) -> None:
        """Earlier answers may have changed since it was last shown."""

    @property
    def usable(self) -> bool:
        return self.error.isHidden()

    @property
    def first(self) -> str:
        """What Next does before it goes on, if anything."""
        return ""

    def do_first(self) -> None:
        pass

    def leave(self) -> None:
        """The user has gone on, gone back or closed the window."""

    def answer(self, given: str | list[str]) -> None:
        try:
            self.talk.answer(self.question.key, given)
            self.error.say("")
        except KithError as error:
            self.error.say(without_path(str(error)))
        self.answered.emit()


class LineStep(Step):
    def __init__(self, question: Question, talk: Interview, *below: QWidget) -> None:
        super().__init__(question, talk)
        self.line = QLineEdit(talk.text_of(question.key), placeholderText=question.hint)
        self.line.setObjectName("large")
        self.line.textChanged.connect(self.answer)
        self.lay_out(self.line, *below)

    def enter(self) -> None:
        self.line.selectAll()


class NameStep(LineStep):
    def __init__(self, question: Question, talk: Interview) -> None:
        self.sample = Sample()
        super().__init__(question, talk, self.sample)
        self.answered.connect(self._introduce)

    def enter(self) -> None:
        super().enter()
        self._introduce()

    def _introduce(self) -> None:
        result = self.talk.result
        self.sample.line.say(f"“{greeting(result, time(9))} I'm {result.core.name}.”")


class LinesStep(Step):
    def __init__(self, question: Question, talk: Interview) -> None:
        super().__init__(question, talk)
        box = TextBox(LINES, question.hint)
        box.setPlainText(talk.text_of(question.key))
        box.textChanged.connect(lambda: self.answer([line for line in box.toPlainText().splitlines() if line.strip()]))
        self.lay_out(box, Label("One to a line. Ctrl+Enter goes on.", tone="muted", size="small"))


class ChoiceStep(Step):
    def __init__(self, question: Question, talk: Interview) -> None:
        super().__init__(question, talk)
        self.options = Options(question.text)
        self.options.chosen.connect(self.answer)
        self.lay_out(self.options)

    def enter(self) -> None:
        cards = [
            Option(each.value, each.label, each.detail, each.sample) for each in self.talk.choices(self.question.key)
        ]
        self.options.fill(cards, self.talk.text_of(self.question.key))


class CharacterStep(LineStep):
    """The word list follows each letter. A model is asked once, when the sentence is finished."""

    def __init__(self, question: Question, talk: Interview, engine: Engine, jobs: Jobs) -> None:
        self._gateway, self._jobs = engine.gateway, jobs
        self._asked = ""
        self._reading: asyncio.Task[None] | None = None
        self.understood, self.traits, self.sample = (
            Label(tone="muted", size="small", wraps=True),
            TraitSliders(),
            Sample(),
        )
        self._offer = Button("Use a model", lambda: self.model_wanted.emit(), look="quiet", name="Have a model read it")
        found = holding(row(self.understood, self._offer, grows=self.understood))
        super().__init__(question, talk, found, self.traits, self.sample)
        self.traits.moved.connect(self._adjust)
        self.answered.connect(self._show_result)

    def enter(self) -> None:
        self._offer.setVisible(not self._gateway.connected)
        self._show_result()

    @property
    def first(self) -> str:
        return "Ask the model" if self._gateway.connected and self.talk.unread not in ("", self._asked) else ""

    def do_first(self) -> None:
        self.leave()
        self._asked = self.talk.unread
        self._reading = self._jobs.spawn(self._read(self._asked))
        self.answered.emit()

    def leave(self) -> None:
        reading, self._reading = self._reading, None
        if reading and reading.cancel():
            self._asked = ""

    async def _read(self, sentence: str) -> None:
        scores = await self._gateway.read_character(sentence, self.talk.starting_scores())
        self._reading = None
        if scores:
            self.talk.take_reading(sentence, scores)
        self.answered.emit()

    def _adjust(self, trait: str, score: int) -> None:
        self.talk.adjust(trait, score)
        self.sample.show_for(self.talk.result)

    def _show_result(self) -> None:
        result = self.talk.result
        words = self.talk.understanding() or "The sliders follow your words. Move any that you disagree with."
        if self.first:
            words += (
                f" Enter sends it to the {'hosted' if self._gateway.hosted else 'local'} model for a closer reading."
            )
        elif self._reading:
            words = "The model is reading it…"
        elif self._asked and self._asked == self.talk.unread:
            words = f"The model gave no usable answer. {words}"
        self.understood.say(words)
        self.traits.load(dict(result.personality.traits))
        self.sample.show_for(result)


class VoiceStep(Step):
    def __init__(self, question: Question, talk: Interview, engine: Engine, jobs: Jobs) -> None:
        super().__init__(question, talk)
        self._providers: list[Provider] = ["piper", "system"]
        self.voices = VoiceList(engine, jobs, self._audition)
        self.voices.chosen.connect(self.answer)
        # Asking for the list is a request to ElevenLabs, so it waits for the user's word.
        self._more = Button("Show my ElevenLabs voices", self._add_elevenlabs, look="quiet")
        self.lay_out(self.voices, holding(row(self._more, STRETCH)))

    def enter(self) -> None:
        if self.talk.result.voice.provider == "elevenlabs" and "elevenlabs" not in self._providers:
            self._providers.insert(0, "elevenlabs")

        self.voices.show_voices(self._providers, self.talk.text_of(self.question.key))

    def _add_elevenlabs(self) -> None:
        if "elevenlabs" not in self._providers:
            self._providers.append("elevenlabs")
        self.enter()

    def _audition(self) -> tuple[Voice, str]:
        result = self.talk.result
        return result.voice.main, sample_line(result)


def step_for(question: Question, talk: Interview, engine: Engine, jobs: Jobs) -> Step:
    if question.kind == "voice":
        return VoiceStep(question, talk, engine, jobs)
    if question.kind == "character":
        return CharacterStep(question, talk, engine, jobs)
    if question.key in ("principal", "name"):
        return NameStep(question, talk)
    kinds: dict[str, type[Step]] = {"line": LineStep, "lines": LinesStep, "choice": ChoiceStep}
    return kinds[question.kind](question, talk)
