"""Messages said aloud."""

from app.base.health import Health
from app.delivery.channel import Announcement, Channel
from app.delivery.message import VOICE
from app.voice.voices import Utterance, Voices


class SpeechChannel(Channel):
    name = VOICE
    fleeting = True
    prepares = True
    voices: Voices
    """Given by the engine that takes this channel."""

    async def deliver(self, announcement: Announcement) -> str:
        return await self.voices.speak(_utterance(announcement))

    async def prepare(self, announcement: Announcement) -> None:
        await self.voices.prepare(_utterance(announcement))

    def register_check(self, health: Health) -> None:
        health.register("voice", self.voices.check)
        health.register("sound", self.voices.check_sound, slow=True)


def _utterance(announcement: Announcement) -> Utterance:
    return Utterance(
        announcement.spoken,
        announcement.voices,
        background=announcement.background,
        chime=announcement.chime,
        insists=announcement.asked_for or announcement.must_do or announcement.priority == "high",
    )
