"""When a recording is over, judged by the level of each of its frames. Its time is the sound's, not the clock's."""

from collections.abc import Sequence

RATE = 16_000
FRAME_SECONDS = 0.05
LONGEST_SECONDS = 60
PAUSE_SECONDS = 1.5
NOTHING_SAID_SECONDS = 8
LEAST_SPEECH_SECONDS = 0.25
QUIETEST_SPEECH = 0.003
ABOVE_THE_ROOM = 3
ROOM_SHARE = 0.1
"""Even in unbroken speech, so many of the frames lie between words."""


def frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


def fell_silent(levels: Sequence[float]) -> bool:
    """After something was said, or for so long that nothing will be."""
    # A device that is waking up sends zeros, which say nothing of the room.
    live = sorted(levels[next((at for at, each in enumerate(levels) if each), 0) :])
    if not live:
        return False
    threshold = max(QUIETEST_SPEECH, ABOVE_THE_ROOM * live[int(len(live) * ROOM_SHARE)])
    loud = [at for at, each in enumerate(levels) if each > threshold]
    if len(loud) < frames(LEAST_SPEECH_SECONDS):
        return len(levels) >= frames(NOTHING_SAID_SECONDS) and levels[-1] <= threshold
    return len(levels) - loud[-1] > frames(PAUSE_SECONDS)
