"""Fetching a voice on the user's word."""

from functools import partial

from app.voice.voices import Offered, Voices
from ui.jobs import Jobs
from ui.widgets.fetching import Fetching, Wanted


class Download(Fetching):
    def __init__(self, voices: Voices, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._voices = voices

    def offer(self, voice: Offered | None) -> None:
        if voice is None or voice.ready:
            self.want(None)
            return
        invitation = f"Download {voice.name} from Hugging Face. Until then, another voice speaks."
        self.want(Wanted(voice, voice.name, voice.megabytes, invitation, partial(self._voices.download, voice.id)))
