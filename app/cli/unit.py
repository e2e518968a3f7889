"""`kith unit`: the systemd user unit for this very installation."""

import json
import os
import sys
from argparse import Namespace
from pathlib import Path

import resources
from app.base.errors import KithError, Unavailable
from app.base.home import write_private
from app.cli.session import Session

NAME = "kith.service"
TEMPLATE = Path(resources.__file__).parent / "systemd" / NAME


def unit(session: Session, given: Namespace) -> None:
    start = ["serve"] if getattr(sys, "frozen", False) else ["-P", "-m", "ui.launch", "serve"]
    home = f"Environment={_quoted(f'KITH_HOME={session.home.data}')}\n" if os.environ.get("KITH_HOME") else ""
    template = TEMPLATE.read_text("utf-8").replace("{home}\n", "{home}")
    text = template.format(command=" ".join([_quoted(sys.executable), *start]), home=home)
    path = _install(text) if given.install else None
    lines = [
        f"Wrote {path}. To start it now and at every boot:",
        "  systemctl --user daemon-reload",
        f"  systemctl --user enable --now {NAME}",
        "  loginctl enable-linger",
    ]
    session.show(json.dumps({"unit": text, "path": path and str(path)}), lambda _: lines if path else text.rstrip())


def _install(text: str) -> Path:
    if sys.platform != "linux":
        raise Unavailable("Only Linux has systemd.", "Have the system's own way start `kith serve`.")
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise KithError(f"Kith cannot create {folder}: {error.strerror}.") from error
    write_private(folder / NAME, text)
    return folder / NAME


def _quoted(word: str) -> str:
    """systemd reads C's escapes, and expands what follows a percent sign."""
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")
