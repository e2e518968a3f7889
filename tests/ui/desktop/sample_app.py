"""A small Qt program on Kith's kind of loop. It obeys lines on standard input and prints what happens to it."""

import asyncio
import os
import sys

import qasync
from PySide6.QtWidgets import QApplication, QLineEdit

from app.base.chord import parse_chord
from app.base.errors import KithError
from ui.desktop import gnome
from ui.desktop.focus import Activation, bring_forward
from ui.desktop.hotkey import bind_hotkey


def report(line):
    print(line, flush=True)


class Window(QLineEdit):
    def keyPressEvent(self, event):
        if event.text():
            report(f"typed {event.text()!r}")

    def pressed(self, activation):
        report(f"pressed {activation.token}".strip())

    async def obey(self, verb, argument):
        match verb:
            case "bind":
                self.release = await bind_hotkey(parse_chord(argument), self.pressed, lambda: report("let go"))
            case "bind-to-window":
                self.release = await bind_hotkey(parse_chord(argument), lambda asked: bring_forward(self, asked))
            case "bind-in-gnome":
                await gnome.bind_in_gnome(parse_chord(argument))
            case "bound-in-gnome":
                return str(await gnome.bound_in_gnome())
            case "forward":
                bring_forward(self, Activation(argument))
            case "forward-with":
                self.other = Window(windowTitle=argument)
                bring_forward(self)
                bring_forward(self.other)
            case _:
                getattr(self, verb)()
        return "ok"


async def main():
    window = Window(windowTitle=sys.argv[1])
    orders = asyncio.Queue()
    asyncio.get_running_loop().add_reader(0, lambda: orders.put_nowait(os.read(0, 4096).decode()))
    while order := await orders.get():
        verb, _, argument = order.strip().partition(" ")
        try:
            report(f"answer {await window.obey(verb, argument)}")
        except KithError as problem:
            report(f"answer {type(problem).__name__}: {problem}")


if __name__ == "__main__":
    application = QApplication([])
    application.setQuitOnLastWindowClosed(False)
    asyncio.set_event_loop(loop := qasync.QEventLoop(application))
    loop.run_until_complete(main())
