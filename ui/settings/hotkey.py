"""Choosing the hotkey by pressing it."""

import sys

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QLineEdit

from app.base.chord import KEYS, Modifier, parse_chord
from app.base.errors import BadInput, KithError
from ui.quick_key import QuickKey
from ui.settings.fields import LiveField
from ui.widgets.basic import Button
from ui.window.desk import Desk

PROMPT = "Press the new keys…"

_Held = Qt.KeyboardModifier
# On a Mac, Qt calls the Command key Control, and the Control key Meta.
_CTRL, _SUPER = (Modifier.SUPER, Modifier.CTRL) if sys.platform == "darwin" else (Modifier.CTRL, Modifier.SUPER)
_MODIFIERS = {
    _Held.ControlModifier: _CTRL,
    _Held.AltModifier: Modifier.ALT,
    _Held.ShiftModifier: Modifier.SHIFT,
    _Held.MetaModifier: _SUPER,
}
_ONLY_HELD = {
    *(Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Shift, Qt.Key.Key_Meta),
    *(Qt.Key.Key_Super_L, Qt.Key.Key_Super_R, Qt.Key.Key_CapsLock, Qt.Key.Key_NumLock, Qt.Key.Key_unknown),
}
_STARTS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_CLEARS = (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
# Qt reports the sign that Shift makes of a key. These are the signs of a US keyboard.
_UNSHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True)) | {"Backtab": "Tab"}


def _held(event: QKeyEvent) -> list[str]:
    down = {modifier for flag, modifier in _MODIFIERS.items() if event.modifiers() & flag}
    return [modifier for modifier in Modifier if modifier in down]


def _pressed(event: QKeyEvent) -> str:
    name = QKeySequence(event.key()).toString()
    if name not in KEYS and event.modifiers() & _Held.ShiftModifier:
        name = _UNSHIFTED.get(name, name)
    return "+".join([*_held(event), name])


class Recorder(QLineEdit):
    """A click, Space or Enter makes it listen. Until then it takes no other key, so Tab passes through."""

    recorded = Signal(str)

    def __init__(self, key: QuickKey) -> None:
        super().__init__(readOnly=True)
        self._key, self._name = key, ""
        self.listening = False
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.selectionChanged.connect(self.deselect)

    def show_name(self, name: str) -> None:
        self._name = name
        if not self.listening:
            self.setPlaceholderText("None")
            self.setText(name)

    def listen(self) -> None:
        self.setFocus()
        self.listening, self._key.recorder = True, lambda: self._finish(self._key.name)
        self.setPlaceholderText(PROMPT)
        self.clear()
        # Otherwise X gives a key that is taken to the program that has it. Other platforms have no such grab.
        if QGuiApplication.platformName() == "xcb":
            self.grabKeyboard()

    def _finish(self, name: str | None = None) -> None:
        if self.listening:
            self.listening, self._key.recorder = False, None
            self.releaseKeyboard()
            self.show_name(self._name)
        if name is not None:
            self.recorded.emit(name)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.listening:
            # Before the window's shortcuts and Tab, which would take the keys for themselves.
            event.accept()
            if event.type() != QEvent.Type.ShortcutOverride:
                return self._hear(event) or super().event(event)
            return True
        return super().event(event)

    def _hear(self, event: QKeyEvent) -> bool:
        key, held = event.key(), _held(event)
        if event.isAutoRepeat():
            return True
        if event.type() == QEvent.Type.KeyRelease or key in _ONLY_HELD:
            self.setText("+".join([*held, "…"]) if held else "")
        elif key in _TABS and held in ([], [Modifier.SHIFT]):
            self._finish()
            return False
        elif not held and key in (Qt.Key.Key_Escape, *_CLEARS):
            self._finish("" if key in _CLEARS else None)
        else:
            self._finish(_pressed(event))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat() or _held(event):
            super().keyPressEvent(event)
        elif event.key() in _STARTS:
            self.listen()
        elif event.key() in _CLEARS:
            self._finish("")
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        (self._finish if self.listening else self.listen)()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._finish()
        super().focusOutEvent(event)


class HotkeyField(LiveField):
    def __init__(self, desk: Desk, key: QuickKey, setting: str, name: str, does: str) -> None:
        self.recorder = Recorder(key)
        self._clear = Button("", lambda: self._choose(""), look="quiet", icon="close", name=f"Use no {name.lower()}")
        super().__init__(desk, name, self.recorder, f"{does} Click to change it.", self._clear)
        self.recorder.setAccessibleDescription(f"{does} Press Space, then the new keys.")
        self._key, self._setting = key, setting
        self._shown: object = None
        self.recorder.recorded.connect(self._choose)
        key.changed.connect(self.refresh)

    def refresh(self) -> None:
        name, problem = self.in_force(self._setting), self._key.problem
        self.recorder.show_name(name)
        self._clear.setEnabled(bool(name))
        if (state := (name, problem, self.desk.engine.settings.problem)) != self._shown:
            self._shown = state
            self.complain(self._refusal(problem) if problem else "")

    def _refusal(self, error: KithError) -> str:
        return f"{error.title} {self._key.name} still works." if self._key.works else error.title

    def _choose(self, pressed: str) -> None:
        async def choose() -> None:
            name = str(parse_chord(pressed)) if pressed else ""
            if self._key.works:
                await self._replace(name)
            elif name == self.in_force(self._setting):
                await self._key.follow(name)
            else:
                # With no hotkey to lose, even one that is refused is saved: the banner can hand it to the desktop.
                await self.desk.engine.settings.change({self._setting: name})

        self.attempt(choose)

    async def _replace(self, name: str) -> None:
        """The desktop is asked first, so that a key that is taken never reaches the file."""
        settings, before = self.desk.engine.settings, self._key.name
        if settings.problem:
            raise settings.problem
        try:
            await self._key.switch_to(name)
        except KithError as error:
            raise BadInput(self._refusal(error)) from None
        try:
            # Another choice may have overtaken this one while the desktop's dialog was open.
            await settings.change({self._setting: self._key.name})
        except KithError:
            await self._key.follow(before)
            raise
