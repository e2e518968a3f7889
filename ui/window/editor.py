"""Adding or changing a task. Its time is a sentence or a cron line, with the same preview as in quick-ask."""

from dataclasses import replace
from datetime import timedelta

from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QWidget

from app.base.database import new_id
from app.base.errors import BadInput
from app.base.text import one_line, printable
from app.conversation import replies
from app.schedule.board import Line, Section
from app.schedule.change import Change
from app.schedule.form import MAX_COMMAND, MAX_LABEL, MAX_PROMPT, MAX_TAGS
from app.schedule.task import Action, Notify, Prompt, Script, Task
from app.when.read import read, read_time
from app.when.reading import Reading
from app.when.schedule import Daily, Manual
from app.when.summary import length_in_words
from ui.widgets.basic import Label, capitalised, rule
from ui.widgets.controls import Picker, TextBox
from ui.widgets.form import Field, side_by_side
from ui.widgets.layout import column, holding
from ui.widgets.preview import Preview
from ui.widgets.sentence import Sentence
from ui.window.channel_boxes import ChannelBoxes
from ui.window.desk import Desk
from ui.window.sheet import Sheet
from ui.window.story import Story
from ui.window.task_face import is_cued, schedule_in_words, timing

WIDTH = 620
LATENESS_SECONDS = (15 * 60, 3600, 6 * 3600, 86400)


class Editor(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, line: Line | None = None) -> None:
        super().__init__(desk, parent, "Edit task" if line else "New task", WIDTH)
        self._engine, self._line = desk.engine, line
        context = self._engine.here.context()
        self._task = line.task if line else Task(new_id(), "", Manual(), context.now, context.now)
        self.what = Sentence("What", "Water the plants")
        self.when = Sentence("When", "every Sunday at 10, or a cron line such as 0 10 * * 0")
        self.must_do = QCheckBox("Must do: ring every five minutes until I answer")
        due = self._task.deadline and replies.moment(self._task.deadline, context)
        self.deadline = QCheckBox(f"Keep its deadline, {due}")
        self.deadline.setChecked(True)
        self.priority, self.lateness = (
            Picker({"low": "Low: not spoken", "medium": "Medium", "high": "High"}),
            Picker({}),
        )
        self.speech = Picker({"": "As in the settings", "words": "Words", "chime": "A chime", "off": "Silent"})
        self.private = QCheckBox("Private: pop-ups and speech say only “Reminder”")
        self.tags = QLineEdit(placeholderText="home, health")
        self.command = QLineEdit(placeholderText="None: Kith reminds you", maxLength=MAX_COMMAND + 1)
        self.doer = Picker({"user": "Remind me", "model": f"Have {self._doer_name()} do it and report"})
        self.tier = Picker({"haiku": "Fast", "sonnet": "Smart"})
        self.prompt = TextBox(3, "The same as What")
        self._preview = Preview()
        self.channels = ChannelBoxes(self._engine.settings.now, self._task.channels)
        self._fill(self._task, schedule_in_words(line, context) if line else "")
        self.lay_out(self._form(), "Save", self._save)
        self._show_doer()
        self.doer.currentIndexChanged.connect(self._show_doer)
        self._preview.chosen.connect(lambda key, value: self._timed().choose(key, value))
        self.what.changed.connect(self._show_reading)
        self.what.changed.connect(self._follow_what)
        self.when.changed.connect(self._show_reading)
        self._show_reading()

    def _doer_name(self) -> str:
        action = self._task.action
        return (
            "another assistant"
            if isinstance(action, Prompt) and action.da
            else one_line(self._engine.registry.name, width=20)
        )

    def _fill(self, task: Task, when: str) -> None:
        self.priority.choose(task.priority)
        self.speech.choose(task.speech or "")
        self.private.setChecked(task.private)
        self._limits = [
            None,
            *sorted({*LATENESS_SECONDS, task.max_lateness_seconds} - {None}, key=lambda each: each or 0),
        ]
        self.lateness.addItem("Ring once it is back")
        self.lateness.addItems(
            [f"Skip if over {length_in_words(timedelta(seconds=each or 0))} late" for each in self._limits[1:]]
        )
        self.lateness.setCurrentIndex(self._limits.index(task.max_lateness_seconds))
        # What must be done is never skipped.
        self.must_do.toggled.connect(self.lateness.setDisabled)
        self.must_do.setChecked(task.must_do)
        if isinstance(task.action, Prompt):
            self.doer.choose("model")
            self.tier.choose(task.action.model)
            self.prompt.setPlainText(task.action.prompt)
        self._given_prompt, self._described = self.prompt.toPlainText(), task.description
        command = task.action.command if isinstance(task.action, Script) else ""
        texts = {self.what: task.description, self.when: when, self.tags: ", ".join(task.tags), self.command: command}
        for field, text in texts.items():
            field.setText(text)
            field.setCursorPosition(0)
        # A field cannot hold all that a task can, so what was not touched is kept as it is stored.
        self._given = {field: field.text() for field in texts}

    def _form(self) -> QLayout:
        self._command, self._tier = Field("Command to run", self.command), Field("Model", self.tier)
        self._doer = holding(side_by_side(Field("At that time", self.doer), self._tier))
        self._waits = Label("No model is connected, so this waits for one.", tone="caution", size="small", wraps=True)
        self._prompt = holding(column(Field("Prompt", self.prompt), self._waits, gap=1))
        form = column(
            Field("What", self.what),
            Field("When", self.when),
            column(self._preview, margins=(1, 0)),
            rule(),
            self._doer,
            self._prompt,
            column(self.must_do, self.private, *([self.deadline] if self._task.deadline else [])),
            side_by_side(
                Field("Priority", self.priority), Field("Sound", self.speech), Field("If Kith was off", self.lateness)
            ),
            side_by_side(Field("Tags", self.tags), self._command),
            gap=3,
        )
        if self.channels.boxes:
            form.addWidget(Field("Also send to", self.channels))
        if self._line:
            follow = self._task.follow
            shown = (
                "Starts",
                *["With no answer"] * (not follow),
                *["Also sent by"] * (not (follow and follow.escalation)),
            )
            form.addWidget(story := Story(self.desk, self._task, without=shown))
            story.loaded.connect(self.grow)
        return form

    def _show_doer(self) -> None:
        is_job, connected = self.doer.currentData() == "model", self._engine.gateway.connected
        # What an approval would do is in its pipeline, where it waits for the answer.
        acts = self._task.kind != "approval"
        self._doer.setVisible(acts and (connected or isinstance(self._task.action, Prompt)))
        self._tier.setVisible(is_job)
        self._prompt.setVisible(is_job)
        self._waits.setVisible(not connected)
        self._command.setVisible(acts and not is_job)
        # A job reports once and does not ring, but one that came with the mark must be able to lose it.
        self.must_do.setVisible(not is_job or self.must_do.isChecked())
        if isinstance(self._task.action, Script):
            self.doer.setItemText(0, "Run its command")
        self.grow()

    def _follow_what(self) -> None:
        """A prompt that only repeats the description must not go on with its old words."""
        if self._given_prompt and self.prompt.toPlainText() == self._described:
            self.prompt.setPlainText(self.what.text())
        self._described = self.what.text()

    def _touched(self, field: QLineEdit) -> bool:
        return field.text() != self._given[field]

    def _timed(self) -> Sentence:
        """A new task may have its time in the same sentence as the rest."""
        return self.when if self._line or self.when.text().strip() else self.what

    def _reading(self) -> Reading | None:
        """None while the task keeps the time that it has."""
        context, field = self._engine.here.context(), self._timed()
        if self._line and not self._touched(self.when):
            return None
        if field is self.when:
            return read_time(field.text(), context, field.choices, like=self._line.at if self._line else None)
        reading = read(field.text(), context, field.choices)
        asking = Reading("ask", summary="When should it ring? Type a time, or “no date”.")
        return reading if reading.spans and reading.kind != "none" else asking

    def _show_reading(self) -> None:
        self.error.hide()
        context, spans = self._engine.here.context(), ()
        try:
            if reading := self._reading():
                self._preview.show_reading(reading, context, titled=self._timed() is self.what)
            elif self._line:
                said = "Ended. Give it a new time to bring it back." if self._line.section == Section.HISTORY else ""
                if self._task.status == "paused":
                    said = "Paused. A new time also resumes it."
                if is_cued(self._task):
                    said = said or "It has no time of its own. A time that you type takes the place of this."
                elif isinstance(self._task.schedule, Daily) and self._line.section in (Section.TODAY, Section.UPCOMING):
                    said = said or capitalised(timing(self._line, context))
                self._preview.show_text(said or capitalised(replies.standing(self._line, context)), "clock", "muted")
        except BadInput as error:
            reading = None
            self._preview.show_text(str(error), "alert", "danger")
        for field in (self.what, self.when):
            field.mark(reading.spans if reading and field is self._timed() else spans)
        self.grow()

    async def _save(self) -> Change:
        reading, task = self._reading(), self._edited()
        if reading:
            if reading.schedule is None:
                self.when.setFocus()
                raise BadInput("Nothing was saved, as the time is still open.")
            task = replace(task, schedule=reading.schedule, deadline=reading.deadline or task.deadline)
            if self._timed() is self.what:
                task = replace(task, description=reading.description, must_do=task.must_do or reading.must_do)
                task = replace(task, channels=tuple(dict.fromkeys(task.channels + reading.channels)))
        task = replace(task, action=self._action(task.description))
        if self._line:
            return await self._engine.tasks.edit(task, reschedule=reading is not None)
        return await self._engine.tasks.create(task)

    def _edited(self) -> Task:
        task = self._task
        return replace(
            task,
            description=self.what.text() if self._touched(self.what) else task.description,
            tags=_tags(self.tags.text()) if self._touched(self.tags) else task.tags,
            deadline=task.deadline if self.deadline.isChecked() else None,
            priority=self.priority.currentData(),
            must_do=self.must_do.isChecked(),
            channels=self.channels.chosen,
            private=self.private.isChecked(),
            speech=self.speech.currentData() or None,
            max_lateness_seconds=self._limits[self.lateness.currentIndex()],
        )

    def _action(self, description: str) -> Action:
        command, before = self.command.text().strip(), self._task.action
        if self.doer.currentData() == "model":
            return self._job(description)
        if not (self._touched(self.command) or isinstance(before, Prompt)):
            return before
        if len(self.command.text()) > MAX_COMMAND:
            raise BadInput(f"The command is longer than the limit of {MAX_COMMAND:,} characters.")
        if not command:
            return before if isinstance(before, Notify) else Notify()
        return replace(before, command=command) if isinstance(before, Script) else Script(command)

    def _job(self, description: str) -> Prompt:
        typed, before, tier = self.prompt.toPlainText(), self._task.action, self.tier.currentData()
        if len(typed) > MAX_PROMPT:
            raise BadInput(f"The prompt is longer than the limit of {MAX_PROMPT:,} characters.")
        prompt = printable(typed).strip() or description.strip()
        if not isinstance(before, Prompt):
            return Prompt(prompt, tier)
        return replace(before, prompt=before.prompt if typed and typed == self._given_prompt else prompt, model=tier)


def _tags(text: str) -> tuple[str, ...]:
    tags = tuple(dict.fromkeys(filter(None, (one_line(tag) for tag in text.replace("#", ",").split(",")))))
    if len(tags) > MAX_TAGS or any(len(tag) > MAX_LABEL for tag in tags):
        raise BadInput(f"A task can have {MAX_TAGS} tags of up to {MAX_LABEL} characters.")
    return tags
