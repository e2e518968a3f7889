"""The words around a message. Its own text is never altered."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import groupby

from app.base.text import counted, one_line, printable
from app.delivery.channel import Announcement
from app.delivery.holding import of_meeting
from app.delivery.message import MISSED_AFTER, Parcel
from app.identity.manner import Nudge, nudge, remark
from app.identity.schema import Identity, Voice, Voices
from app.voice.spoken import speakable
from app.when.summary import moment_in_words

TITLE_WIDTH = 90
BODY_WIDTH = 600
DIGEST_LINES = 5
MOST_MISSED_APART = 3
MOST_ON_TIME_APART = 10
_AT_ANCHOR = {
    "wake": "To start the day",
    "bedtime": "To end the day",
    "work_start": "As work starts",
    "work_end": "As work ends",
}
_ASKING = {"checkin": "Check-in", "followup": "Follow-up", "approval": "Needs your approval"}


def bundled(parcels: Sequence[Parcel]) -> list[tuple[Parcel, ...]]:
    """One channel's parcels, in the groups that each make one announcement. What must be done always stands alone."""
    bundles: list[tuple[Parcel, ...]] = [(parcel,) for parcel in parcels if parcel.message.must_do]
    if noticed := tuple(parcel for parcel in parcels if _noticed(parcel)):
        bundles.append(noticed)
    for anchor in dict.fromkeys(filter(None, map(_anchor, parcels))):
        bundles.append(tuple(parcel for parcel in parcels if _anchor(parcel) == anchor))
    rest = [parcel for parcel in parcels if not (parcel.message.must_do or _noticed(parcel) or _anchor(parcel))]
    rest.sort(key=lambda parcel: parcel.late)
    for late, alike in groupby(rest, key=lambda parcel: parcel.late):
        group = tuple(alike)
        folded = len(group) > (MOST_MISSED_APART if late else MOST_ON_TIME_APART)
        bundles += [group] if folded else [(parcel,) for parcel in group]
    return bundles


def announcement(bundle: Sequence[Parcel], *, now: datetime, zone: tzinfo, primary: Identity | None) -> Announcement:
    if len(bundle) == 1:
        return signed(_single(bundle[0], now, zone, primary), primary)
    if not (anchor := _anchor(bundle[0])):
        return signed(_digest(bundle), primary)
    confidential = primary and any(parcel.message.confidential for parcel in bundle)
    voices = _on_this_machine(primary.voice) if primary and confidential else None
    return signed(replace(_together(bundle, _AT_ANCHOR[anchor]), voices=voices), primary)


def signed(plain: Announcement, primary: Identity | None) -> Announcement:
    return replace(plain, sender=primary.core.name, colour=primary.core.color) if primary else plain


def digest_key(bundle: Sequence[Parcel]) -> str:
    return f"digest-{bundle[0].message.id}"


def _noticed(parcel: Parcel) -> bool:
    """Nudges that come together interrupt once. A meeting's alert keeps its own buttons."""
    return parcel.message.kind == "nudge" and not (parcel.message.must_do or of_meeting(parcel.message))


def _anchor(parcel: Parcel) -> str | None:
    """What rings again, or asks for approval, keeps its own buttons."""
    message = parcel.message
    return None if message.must_do or parcel.again or message.role == "approval" else message.anchor


def _single(parcel: Parcel, now: datetime, zone: tzinfo, primary: Identity | None) -> Announcement:
    message = parcel.message
    first, _, rest = printable(message.public_text).strip().partition("\n")
    title = one_line(first, width=TITLE_WIDTH)
    lines = [(message.text if len(first) > TITLE_WIDTH else rest)[:BODY_WIDTH].strip()]
    spoken = message.public_text
    if message.kind == "reminder":
        note, spoken = _around_reminder(parcel, now, zone, primary)
        lines.append(note)
    elif message.kind == "result":
        title, lines = one_line(speakable(first) or first, width=TITLE_WIDTH), [speakable(lines[0])]
    elif message.kind == "nudge":
        spoken = first
        if primary:
            words = remark(primary, meeting=of_meeting(message), occasion=message.id)
            spoken = words.around(speakable(first))
            lines.append(f"{words.lead}.")
    return Announcement(
        key=message.id,
        title=title,
        body=printable("\n".join(filter(None, lines))),
        spoken=spoken,
        priority=message.priority,
        stays=message.kind in ("reminder", "approval") or message.priority == "high" or of_meeting(message),
        must_do=message.must_do,
        voices=_on_this_machine(primary.voice) if primary and message.confidential else None,
    )


def _on_this_machine(chosen: Voices) -> Voices:
    """ElevenLabs is a hosted model too."""
    if chosen.provider != "elevenlabs":
        return chosen
    return Voices(provider="piper", main=Voice(speed=chosen.main.speed, volume=chosen.main.volume))


def _around_reminder(parcel: Parcel, now: datetime, zone: tzinfo, primary: Identity | None) -> tuple[str, str]:
    """The note under its title, and its spoken line."""
    # Markdown's marks are known by the start of a line, where the words will no longer stand.
    message, text = parcel.message, speakable(parcel.message.text)
    due = moment_in_words(message.due_at.replace(second=0, microsecond=0), now=now, zone=zone)
    overdue = now - message.due_at > MISSED_AFTER
    if message.private:
        return f"It was due {due}." if overdue or message.missed else "", message.public_text
    if asking := _ASKING.get(message.role or ""):
        return f"{asking}, from {due}" if overdue else asking, text
    if message.missed:
        return f"Missed. It was due {due}.", f"Missed reminder, from {due}: {text}"
    if primary:
        again = overdue or parcel.again
        words = nudge(primary, again=again, occasion=message.id)
        aloud = Nudge(words.lead, f"It was due {due}. {words.close}".strip()) if again else words
        return f"{words.lead} · {due}\n{words.close}".strip(), aloud.around(text)
    if overdue:
        return f"Still to do. It was due {due}.", f"Reminder, from {due}: {text}"
    return f"Reminder, {due}", f"Reminder: {text}"


def _together(bundle: Sequence[Parcel], title: str) -> Announcement:
    """Each is said in full, as nothing else will say it."""
    texts = [printable(parcel.message.public_text).strip() for parcel in bundle]
    width = max(BODY_WIDTH // len(texts), TITLE_WIDTH)
    lines = [f"• {one_line(speakable(text) or text, width=width)}" for text in texts[:MOST_ON_TIME_APART]]
    sentences = [
        said if said[-1] in ".!?" else f"{said}." for said in map(speakable, texts[:MOST_ON_TIME_APART]) if said
    ]
    if (more := len(texts) - MOST_ON_TIME_APART) > 0:
        lines.append(f"and {more:,} more")
        sentences.append(f"And {more:,} more.")
    urgent = any(parcel.message.priority == "high" for parcel in bundle)
    stays = urgent or any(parcel.message.kind == "reminder" for parcel in bundle)
    return Announcement(
        digest_key(bundle), title, "\n".join(lines), " ".join(sentences), "high" if urgent else "medium", stays=stays
    )


def _digest(bundle: Sequence[Parcel]) -> Announcement:
    kinds = {parcel.message.kind for parcel in bundle}
    noun = "reminder" if kinds == {"reminder"} else "nudge" if kinds == {"nudge"} else "message"
    many = counted(len(bundle), noun)
    title = f"While you were away: {many}" if bundle[0].late else f"{many} at once"
    lines = [f"• {one_line(parcel.message.public_text, width=TITLE_WIDTH)}" for parcel in bundle[:DIGEST_LINES]]
    if len(bundle) > DIGEST_LINES:
        lines.append(f"and {len(bundle) - DIGEST_LINES:,} more")
    spoken = f"While you were away, you missed {many}." if bundle[0].late else f"You have {many}."
    urgent = any(parcel.message.priority == "high" for parcel in bundle)
    return Announcement(digest_key(bundle), title, "\n".join(lines), spoken, "high" if urgent else "medium", stays=True)
