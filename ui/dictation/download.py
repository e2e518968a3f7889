"""Fetching the speech model on the user's word."""

from app.voice.hearing import Hearing, Readiness
from ui.jobs import Jobs
from ui.widgets.fetching import Fetching, Wanted

INVITATION = "Dictation needs a speech model from Hugging Face, once. Your voice never leaves this computer."


class ModelDownload(Fetching):
    def __init__(self, hearing: Hearing, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._hearing = hearing

    def offer(self, found: Readiness | None) -> None:
        if found is None or not found.megabytes:
            self.want(None)
            return
        name = f"the speech model {found.model} ({found.megabytes} MB)"
        self.want(Wanted(found.model, name, found.megabytes, INVITATION, self._hearing.download))
