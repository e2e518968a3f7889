"""Each trait's own colour, the same in the chart and in the log."""

from functools import cache

from ui.theme.style import tokens
from ui.theme.tokens import tokens_for

_HUES = {
    "enthusiasm": "#e8740c",
    "energy": "#c9a000",
    "expressiveness": "#d04fc4",
    "resilience": "#a3704a",
    "composure": "#0e9fc4",
    "optimism": "#3aa63f",
    "warmth": "#ee4466",
    "formality": "#6b7fa3",
    "directness": "#2f7ff0",
    "precision": "#0ea595",
    "curiosity": "#86a313",
    "playfulness": "#9160f0",
}


def colour_of(trait: str) -> str:
    return _readable(trait, tokens().dark)


@cache
def _readable(trait: str, dark: bool) -> str:
    return tokens_for(dark=dark, colour=_HUES[trait]).accent
