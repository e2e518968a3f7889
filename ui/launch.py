"""The `kith` command. It loads no Qt until a window is needed."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from app.base.children import HIDDEN_COMMAND

if TYPE_CHECKING:
    from app.base.home import Home


class QtDesktop:
    def lacking(self) -> str:
        from ui.desktop.display import lacking

        return lacking()

    def run(self, home: "Home", *, background: bool) -> None:
        from ui.startup import run_tray_app

        run_tray_app(home, background=background)

    def spawn(self) -> Callable[[], int | None]:
        from subprocess import DEVNULL, Popen

        from app.base.process import unattached
        from ui.desktop.command import kith_command

        command = kith_command("--background", console=False)
        return Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, **unattached()).poll

    def starts_at_login(self) -> bool:
        from ui.desktop.autostart import starts_at_login

        return starts_at_login()

    def start_at_login(self) -> None:
        from ui.desktop.autostart import set_start_at_login

        set_start_at_login(True)


def main() -> int:
    if sys.argv[1:2] == ["keep-alive"]:
        from ui.desktop import keep_alive

        return keep_alive.main()
    if getattr(sys, "frozen", False) and sys.argv[1:2] == [HIDDEN_COMMAND]:
        import_module(sys.argv[2]).main()
        return 0
    from app.cli.main import main as run_command

    return run_command(sys.argv[1:], QtDesktop())


if __name__ == "__main__":
    sys.exit(main())
