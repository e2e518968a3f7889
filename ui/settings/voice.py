"""What a message sounds like, where it plays, and the microphone."""

from app.base.errors import KithError
from app.voice.voices import Utterance
from ui.settings.fields import Choice
from ui.settings.microphone import DeviceChoice, MicrophoneGroup
from ui.settings.tab import Status, Surroundings, Tab, note
from ui.widgets.basic import Button
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import STRETCH, column, row

SPEECH = {"words": "Spoken words", "chime": "A chime", "off": "No sound"}
SAMPLE = "This is how a reminder sounds."


class VoiceTab(Tab):
    title = "Voice"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        desk = self.desk
        self._device = DeviceChoice(desk, "voice.output_device", "Output device")
        self._microphone = MicrophoneGroup(around)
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
            self._microphone,
            group(
                "Your assistant's voice",
                column(row(choose, STRETCH), note("Voice, speed and volume are part of its identity."), gap=1),
            ),
        )

    def opened(self) -> None:
        self._heard.hide()
        self._look()
        self._microphone.opened()

    def refresh(self) -> None:
        self._device.list_devices()
        self._microphone.refresh()

    async def _find_devices(self) -> None:
        self._device.list_devices(await self.engine.voices.devices())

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
