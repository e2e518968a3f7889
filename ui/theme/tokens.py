"""Every colour and measure of the windows. Colours are written #rrggbb."""

from dataclasses import dataclass
from typing import Literal, get_args

GRID = 4
SMALL_RADIUS = 6
LARGE_RADIUS = 10
ICON = 18
LINE_HEIGHT = 120
"""Of running text, in percent of the font's own."""
LEAST_CONTRAST = 4.5
STANDS_OUT = 2.0
KITH_COLOUR = "#6260e0"
WHITE, BLACK = "#ffffff", "#000000"

Tone = Literal["text", "muted", "accent", "danger", "caution", "good"]
TONES: tuple[Tone, ...] = get_args(Tone)
Size = Literal["small", "body", "title"]
SCALE: dict[Size, float] = {"small": 0.9, "body": 1.0, "title": 1.6}


@dataclass(frozen=True, slots=True)
class Tokens:
    dark: bool
    page: str
    side: str
    raised: str
    selected: str
    line: str
    outline: str
    """Around a control that would otherwise not be seen as one."""
    fill: str
    """The accent as a background for white."""
    text: str
    muted: str
    accent: str
    danger: str
    caution: str
    good: str

    def tone(self, tone: Tone) -> str:
        return str(getattr(self, tone))


def tokens_for(*, dark: bool, colour: str = KITH_COLOUR) -> Tokens:
    """Whatever the assistant's colour, each tone can be read on each surface."""
    page, side, raised = ("#1f1f24", "#18181c", "#2b2b32") if dark else (WHITE, "#f6f6f8", "#ededf1")
    fill = _readable(_readable(colour, on=(WHITE,), towards=BLACK), on=(page,), towards=WHITE, least=STANDS_OUT)
    selected = blend(page, fill, 0.24 if dark else 0.11)

    def tone(on_light: str, on_dark: str) -> str:
        surfaces = (page, side, raised, selected)
        return _readable(on_dark if dark else on_light, on=surfaces, towards=WHITE if dark else BLACK)

    return Tokens(
        dark=dark,
        page=page,
        side=side,
        raised=raised,
        selected=selected,
        line="#36363e" if dark else "#e2e2e8",
        outline="#74747f" if dark else "#92929e",
        fill=fill,
        text=tone("#1c1c22", "#ededf2"),
        muted=tone("#656571", "#a2a2af"),
        accent=tone(colour, colour),
        danger=tone("#c93a2e", "#ff8b7f"),
        caution=tone("#9a6100", "#f0b963"),
        good=tone("#1b7f46", "#63cf95"),
    )


def blend(base: str, other: str, share: float) -> str:
    mixed = (round(a + (b - a) * share) for a, b in zip(_channels(base), _channels(other), strict=True))
    return f"#{bytes(mixed).hex()}"


def contrast(one: str, other: str) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: str, *, on: tuple[str, ...], towards: str, least: float = LEAST_CONTRAST) -> str:
    steps = (blend(colour, towards, step / 25) for step in range(26))
    return next(each for each in steps if all(contrast(each, surface) >= least for surface in on))


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in _channels(colour))
    red, green, blue = (each / 12.92 if each <= 0.04045 else float(((each + 0.055) / 1.055) ** 2.4) for each in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
