"""The first-run wizard's way to the import step, which loads only if there is something to offer."""

from typing import TYPE_CHECKING

from app.engine import Engine
from app.transfer.places import usual_places
from ui.jobs import Jobs

if TYPE_CHECKING:
    from ui.transfer.step import ImportStep


def import_step(engine: Engine, jobs: Jobs) -> "ImportStep | None":
    if not (places := usual_places()):
        return None
    from ui.transfer.step import ImportStep

    return ImportStep(engine, jobs, places, first_run=True)
