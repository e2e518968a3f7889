"""What the heartbeat watches for, leaves alone and has said, for export and import."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator

from app.base.database import Transaction
from app.base.sheets import Record, Sheet
from app.heartbeat import nudge
from app.heartbeat.facts import Kind
from app.heartbeat.nudge import Nudge
from app.heartbeat.tables import facts, nudges, quieted, watches


def _explained(said: Nudge) -> Nudge:
    if not said.facts:
        raise ValueError("it has no facts.")
    return said


def _keep_nudges(tx: Transaction, rows: Sequence[Record]) -> None:
    for row in rows:
        if row["record"].id == row["message_id"]:
            nudge.keep(tx, row["record"], row["state"], counts=row["counts"])


WATCHES = Sheet(watches, required=("text",))
QUIETED = Sheet(quieted, {"kind": Kind}, required=("kind",))
NUDGES = Sheet(
    nudges,
    {"state": nudge.State, "record": Annotated[Nudge, AfterValidator(_explained)]},
    required=("message_id", "state", "record"),
    nested=("record",),
    keep=_keep_nudges,
)
DEALT_WITH = Sheet(facts, {"state": Literal["settled", "judging", "open"]}, required=("state",))
"""So that a new home does not say it all again."""
