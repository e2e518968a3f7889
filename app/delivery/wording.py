"""The words around a message. Its own text is never altered."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from itertools import groupby

from app.base.text import counted, one_line, printable
from app.delivery.channel import Announcement
from app.delivery.message import MISSED_AFTER, Parcel
from app.when.summary import moment_in_words

TITLE_WIDTH = 90
BODY_WIDTH = 600
DIGEST_LINES = 5
MOST_MISSED_APART = 3
MOST_ON_TIME_APART = 10


def bundled(parcels: Sequence[Parcel]) -> list[tuple[Parcel, ...]]:
    """One channel's parcels, in the groups that each make one announcement. What must be done always stands alone."""
    bundles: list[tuple[Parcel, ...]] = [(parcel,) for parcel in parcels if parcel.message.must_do]
    rest = sorted((parcel for parcel in parcels if not parcel.message.must_do), key=lambda parcel: parcel.late)
    for late, alike in groupby(rest, key=lambda parcel: parcel.late):
        group = tuple(alike)
        folded = len(group) > (MOST_MISSED_APART if late else MOST_ON_TIME_APART)
        bundles += [group] if folded else [(parcel,) for parcel in group]
    return bundles


def announcement(bundle: Sequence[Parcel], *, now: datetime, zone: tzinfo) -> Announcement:
    return _single(bundle[0], now, zone) if len(bundle) == 1 else _digest(bundle)


def digest_key(bundle: Sequence[Parcel]) -> str:
    return f"digest-{bundle[0].message.id}"


def _single(parcel: Parcel, now: datetime, zone: tzinfo) -> Announcement:
    message = parcel.message
    first, _, rest = printable(message.text).strip().partition("\n")
    title = one_line(first, width=TITLE_WIDTH)
    lines = [(message.text if len(first) > TITLE_WIDTH else rest)[:BODY_WIDTH].strip()]
    spoken = message.text
    if message.kind == "reminder":
        due = moment_in_words(message.due_at.replace(second=0, microsecond=0), now=now, zone=zone)
        if message.missed:
            note, spoken = f"Missed. It was due {due}.", f"Missed reminder, from {due}: {spoken}"
        elif now - message.due_at > MISSED_AFTER:
            note, spoken = f"Still to do. It was due {due}.", f"Reminder, from {due}: {spoken}"
        else:
            note, spoken = f"Reminder, {due}", f"Reminder: {spoken}"
        lines.append(note)
    return Announcement(
        key=message.id,
        title=title,
        body=printable("\n".join(filter(None, lines))),
        spoken=spoken,
        priority=message.priority,
        stays=message.kind == "reminder" or message.priority == "high",
        must_do=message.must_do,
    )


def _digest(bundle: Sequence[Parcel]) -> Announcement:
    noun = "reminder" if all(parcel.message.kind == "reminder" for parcel in bundle) else "message"
    many = counted(len(bundle), noun)
    title = f"While you were away: {many}" if bundle[0].late else f"{many} at once"
    lines = [f"• {one_line(parcel.message.text, width=TITLE_WIDTH)}" for parcel in bundle[:DIGEST_LINES]]
    if len(bundle) > DIGEST_LINES:
        lines.append(f"and {len(bundle) - DIGEST_LINES:,} more")
    spoken = f"While you were away, you missed {many}." if bundle[0].late else f"You have {many}."
    urgent = any(parcel.message.priority == "high" for parcel in bundle)
    return Announcement(digest_key(bundle), title, "\n".join(lines), spoken, "high" if urgent else "medium", stays=True)
