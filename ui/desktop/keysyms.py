"""The names that X11, the shortcuts portal and GNOME all use for keys."""

from app.base.chord import FUNCTION_KEYS, Chord

_NAMES = {
    **{key: key for key in (*FUNCTION_KEYS, "Tab", "Escape", "Insert", "Delete", "Home", "End")},
    **{key: key for key in ("Left", "Right", "Up", "Down")},
    "Enter": "Return",
    "Backspace": "BackSpace",
    "PageUp": "Page_Up",
    "PageDown": "Page_Down",
    "`": "grave",
    "-": "minus",
    "=": "equal",
    "[": "bracketleft",
    "]": "bracketright",
    "\\": "backslash",
    ";": "semicolon",
    "'": "apostrophe",
    ",": "comma",
    ".": "period",
    "/": "slash",
}


def keysym_name(chord: Chord) -> str:
    return _NAMES.get(chord.key, chord.key.lower())
