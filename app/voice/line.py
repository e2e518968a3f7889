"""What the engine and the speaking child both know. It imports little, since the child must start fast."""

from dataclasses import dataclass

from app.base.errors import KithError, Unavailable

DEVICE_REMEDY = "Connect or choose an output device in your sound settings."
CHIME = "chime"


@dataclass(frozen=True, slots=True)
class Line:
    """Words for one provider's voice, or the chime."""

    provider: str
    text: str = ""
    voice_id: str = ""
    speed: float = 1.0
    volume: float = 1.0
    stability: float = 0.5
    similarity_boost: float = 0.75
    style: float = 0.0
    url: str = ""
    model: str = ""


@dataclass(frozen=True, slots=True)
class Sound:
    samples: bytes
    """Signed, 16 bits each. Part of a stream may end in the middle of one."""
    rate: int
    channels: int = 1


class DeviceFault(KithError):
    """No other voice would fare better."""


class NoDevice(DeviceFault, Unavailable):
    pass


class Withheld(KithError):
    """It was not said, on purpose. The title is the reason."""
