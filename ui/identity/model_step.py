"""The interview's optional step, which stands in front of another page and then returns to it."""

from app.engine import Engine
from ui.jobs import Jobs
from ui.widgets.basic import Label
from ui.widgets.form import pane
from ui.widgets.layout import column

PURPOSE = "It lets the two of you talk. Reminders need none, and you can do this later under Settings."


class ModelStep:
    def __init__(self, engine: Engine, jobs: Jobs) -> None:
        from ui.settings.models.form import ModelForm

        self.form = ModelForm(engine, jobs)
        heading = Label("Connect a language model?", size="title", strong=True, wraps=True)
        self.page = pane(column(column(heading, Label(PURPOSE, tone="muted", wraps=True), gap=1), self.form, gap=4))
