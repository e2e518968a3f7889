"""Two soft notes, for those who want to hear that there is something, and not what."""

import math
from array import array

from app.voice.line import Sound

RATE = 22050
NOTES = (659.26, 987.77)
SECONDS_APART, SECONDS = 0.14, 0.9
ATTACK_SECONDS, FADE_PER_SECOND = 0.005, 7
LEVEL = 11000


def chime() -> Sound:
    def note(pitch: float, since: float) -> float:
        swell = max(0.0, min(1.0, since / ATTACK_SECONDS))
        return swell * math.exp(-FADE_PER_SECOND * since) * math.sin(math.tau * pitch * since)

    def sample(at: float) -> int:
        return int(LEVEL * sum(note(pitch, at - place * SECONDS_APART) for place, pitch in enumerate(NOTES)))

    return Sound(array("h", (sample(step / RATE) for step in range(int(RATE * SECONDS)))).tobytes(), RATE)
