"""A hotkey, read from the ways in which people write one."""

import re
import string
from dataclasses import dataclass
from enum import StrEnum

from app.base.errors import BadInput

MAX_LENGTH = 100
_EXAMPLE = "Write it like Ctrl+Alt+Space."


class Modifier(StrEnum):
    """In the order in which they are written. Super is the Windows key, and Command on a Mac."""

    CTRL = "Ctrl"
    ALT = "Alt"
    SHIFT = "Shift"
    SUPER = "Super"


# Every platform has a code for each of these keys; F20 is the last one on a Mac.
FUNCTION_KEYS = tuple(f"F{number}" for number in range(1, 21))
CHARACTER_KEYS = tuple(string.ascii_uppercase + string.digits + "`-=[]\\;',./")
NAMED_KEYS = (
    *("Space", "Enter", "Tab", "Escape", "Backspace", "Insert", "Delete"),
    *("Home", "End", "PageUp", "PageDown", "Left", "Right", "Up", "Down"),
)
KEYS = CHARACTER_KEYS + NAMED_KEYS + FUNCTION_KEYS

_MODIFIER_WORDS = {
    **dict.fromkeys(("ctrl", "control", "ctl", "strg", "⌃"), Modifier.CTRL),
    **dict.fromkeys(("alt", "option", "opt", "⌥"), Modifier.ALT),
    **dict.fromkeys(("shift", "⇧"), Modifier.SHIFT),
    **dict.fromkeys(("super", "cmd", "command", "win", "windows", "meta", "logo", "⌘"), Modifier.SUPER),
}
_KEY_WORDS = {key.lower(): key for key in KEYS} | {
    "spacebar": "Space",
    "return": "Enter",
    "esc": "Escape",
    "ins": "Insert",
    "del": "Delete",
    "pgup": "PageUp",
    "pgdn": "PageDown",
    "pgdown": "PageDown",
    "leftarrow": "Left",
    "rightarrow": "Right",
    "uparrow": "Up",
    "downarrow": "Down",
    "grave": "`",
    "backtick": "`",
    "minus": "-",
    "equal": "=",
    "equals": "=",
    "bracketleft": "[",
    "bracketright": "]",
    "backslash": "\\",
    "semicolon": ";",
    "apostrophe": "'",
    "comma": ",",
    "period": ".",
    "slash": "/",
}

# A plus or minus joins two words, unless it stands last and after another joint: then it is the key ("Ctrl+-").
_WORD = re.compile(r"\w+|[^\s<>+-]|(?<=[\s>+⌃⌥⇧⌘-])[+-]$")
_TWO_WORD_KEY = re.compile(r"\b(page|space|left|right|up|down)[\s_-]+(up|down|bar|arrow)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Chord:
    """Some modifiers held, and one of `KEYS` pressed."""

    modifiers: frozenset[Modifier]
    key: str

    def __str__(self) -> str:
        return "+".join([*(modifier for modifier in Modifier if modifier in self.modifiers), self.key])


def parse_chord(text: str) -> Chord:
    """Reads "Ctrl+Alt+Space", "control-option-f5", "<Super>k" or "⌘⇧K"."""
    text = text.strip()
    if not text:
        raise BadInput("The hotkey is empty.", _EXAMPLE)
    if len(text) > MAX_LENGTH:
        raise BadInput(f"The hotkey is longer than {MAX_LENGTH} characters.", _EXAMPLE)

    words = _WORD.findall(_TWO_WORD_KEY.sub(r"\1\2", text))
    modifiers = frozenset(_MODIFIER_WORDS[word.lower()] for word in words if word.lower() in _MODIFIER_WORDS)
    keys = [_key(word, text) for word in words if word.lower() not in _MODIFIER_WORDS]
    if not keys:
        raise BadInput(f'The hotkey "{text}" names no key to press.', _EXAMPLE)
    if len(keys) > 1:
        raise BadInput(f'The hotkey "{text}" has more than one key: {" and ".join(keys)}.', _EXAMPLE)

    chord = Chord(modifiers, keys[0])
    if modifiers <= {Modifier.SHIFT} and chord.key not in FUNCTION_KEYS:
        raise BadInput(
            f'The hotkey "{text}" would take that key away from every other program.',
            f"Add Ctrl, Alt or Super, as in Ctrl+Alt+{chord.key}.",
        )
    return chord


def _key(word: str, text: str) -> str:
    if word.lower() not in _KEY_WORDS:
        raise BadInput(
            f'The hotkey "{text}" has an unknown key, "{word}".',
            "Use Ctrl, Alt, Shift or Super with a letter, a digit, F1 to F20 or a key such as Space.",
        )
    return _KEY_WORDS[word.lower()]
