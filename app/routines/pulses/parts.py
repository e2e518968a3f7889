"""What the modules of this package work with."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.base.clock import Clock
from app.base.database import Database
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.llm.gateway import Gateway
from app.schedule.here import Here
from app.schedule.runner import Runner

if TYPE_CHECKING:
    from app.conversation.jobs import Jobs

OWNER = "pulse"
"""Of their tasks, and the name of what composes their results."""
NOTHING = "it had nothing to report"


class Parts(NamedTuple):
    root: Path
    database: Database
    clock: Clock
    settings: LiveSettings
    here: Here
    gateway: Gateway
    runner: Runner
    work: Work
    jobs: "Callable[[], Jobs]"
    talking: Callable[[], bool]
