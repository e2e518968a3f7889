"""The characters that a user can start from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

from resources import character

PresetName = Literal["efficient", "friendly", "creative", "mentor", "custom"]
DEFAULT_PRESET: PresetName = "friendly"


@dataclass(frozen=True, slots=True)
class Preset:
    description: str
    style: str
    traits: Mapping[str, int]


@cache
def presets() -> Mapping[str, Preset]:
    return {name: Preset(**fields) for name, fields in character("presets").items()}
