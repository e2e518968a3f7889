"""The floor: a tray program that loads only Qt, qasync, SQLAlchemy's ORM and APScheduler, and then sleeps."""

import asyncio
import signal

import qasync
import sqlalchemy.orm  # noqa: F401
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QSystemTrayIcon


async def live() -> None:
    pixmap = QPixmap(32, 32)
    pixmap.fill()
    tray = QSystemTrayIcon(QIcon(pixmap))
    tray.show()
    AsyncIOScheduler().start()
    stopping = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    print("ready", flush=True)
    await stopping.wait()


if __name__ == "__main__":
    with qasync.QEventLoop(QApplication([])) as loop:
        loop.run_until_complete(live())
