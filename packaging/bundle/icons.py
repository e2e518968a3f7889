"""Kith's mark in the forms that the three platforms want."""

import shutil
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer
from setup_checkout import SetupError

from resources import ICONS
from ui.desktop.command import APP_ID

SIZES = (16, 24, 32, 48, 64, 128, 256, 512)
MARK = ICONS / "kith.svg"


def write_icons(folder: Path) -> None:
    for size in SIZES:
        _write(folder / "hicolor" / f"{size}x{size}" / "apps" / f"{APP_ID}.png", size)
    (scalable := folder / "hicolor" / "scalable" / "apps").mkdir(parents=True)
    shutil.copyfile(MARK, scalable / f"{APP_ID}.svg")
    _write(folder / "kith.ico", 256)
    _write(folder / "kith.icns", 512)


def _write(file: Path, size: int) -> None:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(MARK)).render(painter, QRectF(image.rect()))
    file.parent.mkdir(parents=True, exist_ok=True)
    if not (writer := QImageWriter(str(file))).write(image):
        raise SetupError(f"{file.name} could not be written: {writer.errorString()}.")
