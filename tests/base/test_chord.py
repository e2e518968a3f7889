import pytest

from app.base.chord import KEYS, Chord, Modifier, parse_chord
from app.base.errors import BadInput


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Ctrl+Alt+Space", "Ctrl+Alt+Space"),
        (" ctrl + alt + space\n", "Ctrl+Alt+Space"),
        ("ALT CTRL Space bar", "Ctrl+Alt+Space"),
        ("Super+K", "Super+K"),
        ("win+k", "Super+K"),
        ("Cmd+Shift+Space", "Shift+Super+Space"),
        ("Control-Option-F5", "Ctrl+Alt+F5"),
        ("<Control><Alt>Page_Down", "Ctrl+Alt+PageDown"),
        ("Ctrl+Page Up", "Ctrl+PageUp"),
        ("⌘⇧K", "Shift+Super+K"),
        ("Ctrl+-", "Ctrl+-"),
        ("Ctrl--", "Ctrl+-"),
        ("ctrl + comma", "Ctrl+,"),
        ("Alt+Return", "Alt+Enter"),
        ("f12", "F12"),
    ],
)
def test_a_hotkey_is_read_however_it_is_written(typed, meant):
    assert str(parse_chord(typed)) == meant


def test_every_hotkey_reads_back_from_its_own_spelling():
    for key in KEYS:
        chord = Chord(frozenset(Modifier), key)
        assert parse_chord(str(chord)) == chord


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("  ", "is empty"),
        ("Ctrl+" * 50, "longer than 100"),
        ("Ctrl+Alt+Spcae", 'unknown key, "Spcae"'),
        ("Crtl+K", 'unknown key, "Crtl"'),
        ("Ctrl+F25", 'unknown key, "F25"'),
        ("Ctrl++", 'unknown key, "+"'),
        ("Ctrl+Alt", "no key to press"),
        ("Ctrl+Alt+", "no key to press"),
        ("Ctrl+K+J", "more than one key: K and J"),
        ("K", "away from every other program"),
        ("Shift+Space", "away from every other program"),
    ],
)
def test_a_hotkey_that_cannot_work_is_refused_with_its_cause(typed, cause):
    with pytest.raises(BadInput) as refusal:
        parse_chord(typed)

    assert cause in refusal.value.title
