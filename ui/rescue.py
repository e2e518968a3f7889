"""What the user is asked when the database is damaged or gone. Kith never starts empty in silence."""

from datetime import datetime

from app.base.schema import NeedsRestore
from app.conversation import replies
from app.engine import Engine
from ui.widgets.choice import choose

TITLE = "Kith needs its data"
RESTORE, EMPTY, QUIT = "Restore the backup", "Start empty", "Quit"


async def rescued(engine: Engine, trouble: NeedsRestore) -> bool:
    """Whether there now is a database to start with."""
    if backup := trouble.backup:
        context = engine.here.context()
        made = replies.moment(datetime.fromtimestamp(backup.stat().st_mtime, context.zone), context)
        advice = f"The newest sound backup is {backup.name}, made {made}. Changes since then are not in it."
        answers: tuple[str, ...] = (EMPTY, QUIT, RESTORE)
    else:
        advice = "Kith has no backup of it. If you have one, quit and run “kith restore FILE”."
        answers = (EMPTY, QUIT)
    answer = await choose(TITLE, "Your reminders cannot be opened", f"{trouble.title}\n\n{advice}", *answers)
    if answer not in (RESTORE, EMPTY):
        return False
    await engine.backups.restore(backup if answer == RESTORE else None)
    return True
