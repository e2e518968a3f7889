"""Dresses the application in the tokens, and keeps it in step with the system's light or dark scheme."""

from functools import cache
from typing import Literal, cast

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from resources import ICONS
from ui.theme.tokens import (
    BLACK,
    KITH_COLOUR,
    LARGE_RADIUS,
    LINE_HEIGHT,
    SCALE,
    SMALL_RADIUS,
    TONES,
    WHITE,
    Size,
    Tokens,
    blend,
    tokens_for,
)

Scheme = Literal["system", "light", "dark"]
LEAST_POINTS = 10.0
# Qt's name for the font where the desktop has chosen none, and those that then look best.
UNCHOSEN_FONT = "Sans Serif"
PREFERRED_FONTS = ("Inter", "Noto Sans", "Cantarell", "Liberation Sans")
_TOKENS = "tokens"


class Theme(QObject):
    def __init__(self, application: QApplication, scheme: Scheme, colour: str = KITH_COLOUR) -> None:
        super().__init__(application)
        self._application = application
        application.setStyle("Fusion")
        application.setFont(_body_font(application.font()))
        self.choose(scheme, colour)
        application.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, scheme: Scheme, colour: str = KITH_COLOUR) -> None:
        self._scheme, self._colour = scheme, colour
        self._apply()

    def _apply(self) -> None:
        system_is_dark = self._application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        chosen = tokens_for(
            dark=self._scheme == "dark" or (self._scheme == "system" and system_is_dark), colour=self._colour
        )
        if chosen == self._application.property(_TOKENS):
            return
        # Going straight from one sheet to another, Qt restyles each widget once more for each of its ancestors.
        self._application.setStyleSheet("")
        self._application.setProperty(_TOKENS, chosen)
        self._application.setPalette(_palette(chosen))
        self._application.setStyleSheet(_sheet(chosen))


def tokens() -> Tokens:
    """Those in force, for a widget that paints itself."""
    return cast(Tokens, cast(QApplication, QApplication.instance()).property(_TOKENS))


@cache
def font(size: Size = "body", *, strong: bool = False) -> QFont:
    sized = QFont(QApplication.font())
    sized.setPointSizeF(sized.pointSizeF() * SCALE[size])
    sized.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return sized


@cache
def fixed_font() -> QFont:
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    fixed.setStyleHint(QFont.StyleHint.Monospace)
    fixed.setPointSizeF(font("small").pointSizeF())
    return fixed


def prose_sheet(t: Tokens) -> str:
    """For the HTML that Kith makes of Markdown."""
    points, fixed = font().pointSizeF(), fixed_font()
    sizes = enumerate((1.35, 1.2, 1.08, 1, 1, 1), 1)
    heading = "font-weight: 600; margin-top: 14px; margin-bottom: 4px"
    headings = "".join(f"p.h{level} {{ font-size: {points * scale:.1f}pt; {heading} }}" for level, scale in sizes)
    return f"""{headings}
    p {{ margin-top: 8px; margin-bottom: 0; line-height: {LINE_HEIGHT}% }}
    ul, ol {{ margin-top: 4px; margin-bottom: 0 }}
    li {{ margin-top: 3px; line-height: {LINE_HEIGHT}% }}
    b {{ font-weight: 600 }}
    a {{ color: {t.accent} }}
    .aside {{ color: {t.muted} }}
    code {{ font-family: "{fixed.family()}"; font-size: {fixed.pointSizeF():.1f}pt; background-color: {t.raised} }}
    table {{ border-collapse: collapse; margin-top: 8px; margin-bottom: 4px }}
    .cell {{ padding: 6px 8px; border-bottom: 1px solid {t.line} }}
    th {{ font-weight: 600; background-color: {t.side} }}
    td.quote {{ border-left: 3px solid {t.line}; padding-left: 10px; color: {t.muted} }}
    """


def _body_font(system: QFont) -> QFont:
    if system.family() == UNCHOSEN_FONT:
        system.setFamilies([*PREFERRED_FONTS, UNCHOSEN_FONT])
    system.setPointSizeF(max(system.pointSizeF(), LEAST_POINTS))
    return system


def _palette(t: Tokens) -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(t.raised), QColor(t.page))
    colours = {
        t.page: (role.Window, role.Base),
        t.raised: (role.Button, role.AlternateBase, role.ToolTipBase),
        t.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        t.muted: (role.PlaceholderText,),
    }
    pairs = [(each, colour) for colour, roles in colours.items() for each in roles]
    for each, colour in (*pairs, (role.Highlight, t.fill), (role.HighlightedText, WHITE), (role.Link, t.accent)):
        palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(t.muted))
    return palette


def _sheet(t: Tokens) -> str:
    tones = "".join(f'QLabel[tone="{tone}"], #text[tone="{tone}"] {{ color: {t.tone(tone)} }}' for tone in TONES)
    icons, small, large = ICONS.as_posix().replace('"', r"\""), f"{SMALL_RADIUS}px", f"{LARGE_RADIUS}px"
    return f"""{tones}
    #side {{ background: {t.side}; border-right: 1px solid {t.line} }}
    #rule {{ background: {t.line} }}
    #card {{ background: {t.side}; border: 1px solid {t.line}; border-radius: {large} }}
    #option {{ border: 1px solid {t.line}; border-radius: {large} }}
    #option:hover {{ background: {t.side} }}
    #option[chosen="true"] {{ background: {t.selected}; border-color: {t.accent} }}
    #text {{ background: transparent; border: none }}
    #bubble {{ background: {t.selected}; border-radius: 14px }}
    #asking QPushButton[look="plain"]:!focus {{ border: 1px solid {t.outline}; padding: 5px 13px }}
    #note {{ background: {t.side}; border-radius: {small} }}
    #well {{ background: {t.page}; border: 1px solid {t.line}; border-radius: {small} }}
    #asking {{ background: {blend(t.page, t.caution, 0.06)}; border: 1px solid {blend(t.page, t.caution, 0.45)};
        border-radius: {large} }}
    #composer {{ background: {t.page}; border: 1px solid {blend(t.line, t.outline, 0.4)}; border-radius: 14px }}
    #composer[focused="true"] {{ border-color: {t.accent} }}
    #composer[unrecorded="true"] {{ background: {t.side}; border: 1px dashed {t.outline} }}
    #key {{ background: {t.raised}; border-radius: 4px; padding: 1px 5px }}
    QToolTip {{ background: {t.raised}; color: {t.text}; border: 1px solid {t.line}; padding: 4px }}

    QPushButton {{ background: {t.raised}; color: {t.text}; border: 2px solid transparent; border-radius: {small};
        padding: 4px 12px; min-height: 18px; outline: none }}
    QPushButton:hover, QPushButton:pressed {{ background: {blend(t.raised, t.text, 0.07)} }}
    QPushButton:disabled {{ color: {t.muted} }}
    QPushButton::menu-indicator {{ width: 0 }}
    QPushButton[look="primary"]:enabled {{ background: {t.fill}; color: {WHITE} }}
    QPushButton[look="primary"]:hover {{ background: {blend(t.fill, BLACK, 0.12)} }}
    QPushButton[look="quiet"] {{ background: transparent; color: {t.muted}; padding: 4px 6px }}
    QPushButton[look="quiet"]:hover {{ background: {t.raised} }}
    QPushButton[look="tool"], QPushButton[look="line"] {{ background: transparent; color: {t.muted}; padding: 2px }}
    QPushButton[look="tool"]:hover {{ background: {t.raised} }}
    QPushButton[look="line"] {{ text-align: left; padding: 0 }}
    QPushButton[look="line"]:hover {{ color: {t.text} }}
    QPushButton#round {{ padding: 0; min-height: 26px; max-height: 26px; min-width: 26px; max-width: 26px;
        border-radius: 15px }}
    QPushButton[look="option"] {{ text-align: left }}
    QPushButton[look="choice"] {{ padding: 0 8px }}
    QPushButton[look="choice"]:checked {{ background: {t.fill}; color: {WHITE} }}
    QPushButton:focus {{ border-color: {t.accent} }}
    QPushButton[look="primary"]:focus, QPushButton:checked:focus {{ border-color: {blend(t.fill, t.text, 0.65)} }}

    QLineEdit, QComboBox, QPlainTextEdit {{ background: {t.page}; color: {t.text}; border: 1px solid {t.line};
        border-radius: {small}; padding: 5px 8px; placeholder-text-color: {t.muted} }}
    QLineEdit, QComboBox {{ min-height: 18px }}
    QLineEdit:hover, QComboBox:hover, QPlainTextEdit:hover {{ border-color: {t.outline} }}
    QLineEdit:focus, QComboBox:focus, QPlainTextEdit:focus {{ border-color: {t.accent} }}
    QLineEdit:disabled, QComboBox:disabled {{ background: {t.side}; color: {t.muted} }}
    QPlainTextEdit#read {{ background: {t.side}; padding: 8px }}
    QPlainTextEdit#read:!focus {{ border-color: {t.side} }}
    QLineEdit#bare, QPlainTextEdit#bare {{ background: transparent; border: none; padding: 0 }}
    QPlainTextEdit#bare {{ padding-top: 2px }}
    QLineEdit#large {{ padding: 10px 12px }}
    QComboBox {{ combobox-popup: 0 }}
    QComboBox::drop-down {{ border: none; width: 28px }}
    QComboBox::down-arrow {{ image: url("{icons}/chevron.svg"); width: 16px; height: 16px }}
    QComboBox QAbstractItemView {{ border: 1px solid {t.line}; padding: 4px; outline: none;
        selection-background-color: {t.selected}; selection-color: {t.text} }}
    QRadioButton::indicator {{ width: 14px; height: 14px; border: 1px solid {t.outline}; border-radius: 8px }}
    QRadioButton::indicator:checked {{ width: 6px; height: 6px; border: 5px solid {t.fill}; background: {WHITE} }}
    QRadioButton::indicator:!checked:focus {{ width: 12px; height: 12px; border: 2px solid {t.accent} }}
    QCheckBox, QRadioButton {{ spacing: 8px; outline: none }}
    #option[chosen="true"] QPushButton {{ background: {t.page} }}
    QCheckBox:focus, QRadioButton:focus {{ color: {t.accent} }}
    QCheckBox::indicator {{ width: 16px; height: 16px; border: 1px solid {t.outline}; border-radius: 4px }}
    QCheckBox::indicator:checked {{ background: {t.fill}; border-color: {t.fill}; image: url("{icons}/check.svg") }}
    QCheckBox::indicator:focus {{ width: 14px; height: 14px; border: 2px solid {t.accent} }}

    QTabBar {{ outline: none }}
    QTabBar::tab {{ background: transparent; color: {t.muted}; border: none; border-bottom: 2px solid transparent;
        padding: 8px 2px; margin-right: 14px }}
    QTabBar::tab:hover {{ color: {t.text} }}
    QTabBar::tab:selected {{ color: {t.text}; border-color: {t.accent} }}
    QTabBar::tab:selected:focus {{ background: {blend(t.page, t.accent, 0.12)} }}
    QTabBar::scroller {{ width: 0 }}
    QTabBar::tear {{ width: 0 }}
    QTabBar QToolButton {{ background: {t.page}; border: none }}
    QSlider {{ min-height: 20px; outline: none }}
    QSlider::groove {{ height: 4px; background: {t.line}; border-radius: 2px }}
    QSlider::sub-page {{ background: {t.accent}; border-radius: 2px }}
    QSlider::handle {{ width: 12px; margin: -6px 0; background: {t.page}; border: 2px solid {t.accent};
        border-radius: 8px }}
    QSlider::handle:focus {{ background: {t.accent}; border-color: {t.text} }}
    QProgressBar {{ max-height: 6px; background: {t.line}; border: none; border-radius: 3px }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 3px }}

    QMenu {{ background: {t.page}; color: {t.text}; border: 1px solid {t.line}; padding: 4px }}
    QMenu::item {{ padding: 6px 24px 6px 8px; border-radius: {small} }}
    QMenu::item:selected {{ background: {t.selected} }}
    QMenu::item:disabled {{ color: {t.muted} }}
    QMenu::icon, QMenu::indicator {{ padding-left: 8px }}
    QMenu::separator {{ height: 1px; background: {t.line}; margin: 4px 8px }}

    QTableView, QListView#places, QScrollArea, #feed {{ background: transparent; border: none; outline: none }}
    QScrollBar:vertical {{ background: transparent; width: 12px; margin: 2px }}
    QScrollBar::handle:vertical {{ background: {t.line}; border-radius: 4px; min-height: 32px }}
    QScrollBar::handle:vertical:hover {{ background: {t.outline} }}
    QScrollBar::handle:vertical:disabled {{ background: transparent }}
    QScrollBar::add-line, QScrollBar::sub-line {{ height: 0 }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none }}
    """
