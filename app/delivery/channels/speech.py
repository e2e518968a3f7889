"""Messages said aloud."""

from app.base.health import Health
from app.delivery.channel import Announcement, Channel
from app.delivery.message import VOICE
from app.voice.speaker import Speaker


class SpeechChannel(Channel):
    name = VOICE
    fleeting = True

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker

    async def deliver(self, announcement: Announcement) -> None:
        await self._speaker.say(announcement.spoken)

    def register_check(self, health: Health) -> None:
        health.register("sound", self._speaker.check, slow=True)
