"""Data that ships with Kith."""

from pathlib import Path
from typing import Any

ICONS = Path(__file__).parent / "icons"
OPENAPI = Path(__file__).parent / "openapi.yaml"
PROMPTS = Path(__file__).parent / "prompts"


def character(name: str) -> dict[str, Any]:
    """One of the tables of presets, phrases and words."""
    import tomllib

    return tomllib.loads((Path(__file__).parent / "character" / f"{name}.toml").read_text("utf-8"))
