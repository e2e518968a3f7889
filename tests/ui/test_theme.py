import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QRadioButton, QWidget

from resources import ICONS
from ui.theme.tokens import TONES, WHITE, contrast, tokens_for


def test_contrast_is_wcags():
    assert contrast("#000000", WHITE) == pytest.approx(21)
    assert contrast("#767676", WHITE) == pytest.approx(4.54, abs=0.01)


@given(st.booleans(), st.binary(min_size=3, max_size=3))
def test_every_tone_can_be_read_on_every_surface_whatever_the_colour(dark, colour):
    t = tokens_for(dark=dark, colour=f"#{colour.hex()}")

    surfaces = (t.page, t.side, t.raised, t.selected)
    assert min(contrast(t.tone(tone), surface) for tone in TONES for surface in surfaces) >= 4.5
    assert contrast(WHITE, t.fill) >= 4.5


async def test_open_windows_follow_a_change_of_scheme(user, theme):
    page = await user.open("today")
    try:
        theme.choose("dark")
        await user.settle()
        assert page.window().grab().toImage().pixelColor(400, 4) == QColor(tokens_for(dark=True).page)
    finally:
        theme.choose("light")


def test_every_icon_is_sound_and_in_use(qapp):
    source = "".join(path.read_text("utf-8") for path in (Path(ICONS).parents[1] / "ui").rglob("*.py"))

    for path in ICONS.glob("*.svg"):
        assert QSvgRenderer(str(path)).isValid(), path
        assert re.search(rf'"{path.stem}"|/{path.name}', source), path


async def test_a_card_that_is_not_chosen_shows_that_it_has_the_keyboard(user):
    page = await user.open("settings/Models")
    radio = next(each for each in page.findChildren(QRadioButton) if each.isVisible())
    before = radio.grab().toImage()

    radio.setFocus()
    await user.settle()

    assert (radio.hasFocus(), radio.isChecked()) == (True, False)
    assert radio.grab().toImage() != before


def test_a_change_of_scheme_restyles_a_deep_widget_no_more_often_than_a_shallow_one(theme, qtbot):
    class Counting(QWidget):
        restyled = 0

        def changeEvent(self, event):
            self.restyled += event.type() == QEvent.Type.StyleChange

    nested = [Counting()]
    for _ in range(10):
        nested.append(Counting(nested[-1]))
    qtbot.addWidget(nested[0])
    nested[0].show()

    theme.choose("dark")
    theme.choose("light")

    assert nested[-1].restyled == nested[1].restyled > 0
