"""The settings file itself: opening it, and saying when it is broken."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from app.base.errors import Unavailable
from app.base.settings import offer_settings

MISTAKE = "The settings file has a mistake"


async def open_file(path: Path) -> None:
    await asyncio.to_thread(offer_settings, path)
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
        raise Unavailable("This desktop has no program to open the settings file.", f"Open {path} in a text editor.")
