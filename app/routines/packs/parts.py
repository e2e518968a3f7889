"""What the packs work with."""

from dataclasses import dataclass

from app.base.clock import Clock
from app.base.database import Database
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.people.service import People
from app.schedule.agenda import Agenda
from app.schedule.board import Board
from app.schedule.here import Here
from app.sources.service import Sources


@dataclass(frozen=True, slots=True)
class Parts:
    database: Database
    clock: Clock
    settings: LiveSettings
    here: Here
    registry: Registry
    gateway: Gateway
    board: Board
    agenda: Agenda
    sources: Sources
    people: People
    work: Work
