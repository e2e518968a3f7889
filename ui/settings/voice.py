"""What a message sounds like, and where it plays."""

from app.base.errors import KithError
from app.voice.voices import Utterance
from ui.settings.fields import Choice
from ui.settings.tab import Status, Surroundings, Tab, note
from ui.widgets.basic import Button
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import STRETCH, column, row

SPEECH = {"words": "Spoken words", "chime": "A chime", "off": "No sound"}
USUAL_DEVICE = {"": "The system's choice"}
SAMPLE = "This is how a reminder sounds."


class VoiceTab(Tab):
    title = "Voice"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        desk = self.desk
        self._devices: list[str] | None = None
        self._device = Choice(desk, "voice.output_device", "Output device", USUAL_DEVICE)
        self._heard = Status()
        self._look = desk.jobs.repeatable(self._find_devices, self._heard.complain)
        self._play = Button("Play a sample", desk.jobs.repeatable(self._sample, self._heard.complain), icon="play")
        choose = Button("Choose a voice", lambda: around.show("identity/Voice"))
        self.lay_out(
            group(
                "Sound",
                side_by_side(Choice(desk, "notify.speech", "A message comes with", SPEECH), self._device),
                row(self._play, STRETCH),
                self._heard,
            ),
            group(
                "Your assistant's voice",
                column(row(choose, STRETCH), note("Voice, speed and volume are part of its identity."), gap=1),
            ),
        )

    def opened(self) -> None:
        self._heard.hide()
        self._look()

    def refresh(self) -> None:
        options = USUAL_DEVICE | {name: name for name in self._devices or ()}
        if (chosen := self.engine.settings.now.voice.output_device) not in options:
            options[chosen] = chosen if self._devices is None else f"Not connected: {chosen}"
        self._device.offer(options)

    async def _find_devices(self) -> None:
        self._devices = await self.engine.voices.devices()
        self.refresh()

    async def _sample(self) -> None:
        self._heard.wait("Playing…")
        if self.engine.settings.now.notify.speech == "chime":
            self._heard.say("Played.", await self.engine.voices.speak(Utterance("", chime=True, insists=True)))
            return
        [speech] = (await self.engine.messages.say(SAMPLE)).deliveries
        if speech.status == "delivered":
            self._heard.say("Played.", speech.detail)
        else:
            self._heard.complain(KithError("Nothing was played.", speech.detail), "caution")
