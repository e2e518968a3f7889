"""What the user has told the heartbeat to watch for and to leave alone, for export and import."""

from app.base.sheets import Sheet
from app.heartbeat.tables import quieted, watches

WATCHES = Sheet(watches, required=("text",))
QUIETED = Sheet(quieted, required=("kind",))
