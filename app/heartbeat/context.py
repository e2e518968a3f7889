"""The context bundle: how things stand, in about 500 tokens however much there is."""

import json
from datetime import datetime, time, timedelta
from statistics import fmean

from app.base.database import Transaction
from app.base.text import one_line
from app.base.zones import instant, iso, wall
from app.heartbeat.beat import Bundle
from app.heartbeat.parts import Parts
from app.heartbeat.scene import AHEAD, Outside
from app.identity import store as assistants
from app.llm.tokens import tokens_in
from app.memory import activity
from app.schedule import soon
from app.sources import work

MOST_TOKENS = 500
MOST_LISTED = 5
WIDTH = 80
RATINGS = 3
POSITIVE_FROM, FRUSTRATED_TO = 7, 4
_TASKS_COUNTED = 100


async def bundle_of(parts: Parts, outside: Outside) -> Bundle:
    now, primary = outside.now, parts.registry.primary
    counts = [each.count for each in outside.standing if each.kind == "mailbox"]
    vips = await parts.sources.mail(unread=True, vip=True)
    coming = [each for each in outside.events if now <= each.start <= now + AHEAD and not each.all_day]
    bundle: Bundle = {
        "timestamp": iso(now, outside.zone),
        "da_name": _short(parts.registry.name),
        "principal_name": _short(primary.relationship.principal) if primary else "",
        "upcoming_events": [
            {"title": _short(each.title), "starts_in_minutes": _minutes(each.start - now)} for each in coming
        ],
        # A mailbox that has never been read does not have none.
        "unread_count": None if counts and set(counts) == {None} else sum(filter(None, counts)),
        "vip_unread": [{"sender": _short(each.sender), "subject": _short(each.subject)} for each in vips],
        **await parts.database.read(lambda tx: _stored(tx, outside)),
        "stale_sources": [
            {"name": _short(each.name), "kind": each.kind, "status": each.status} for each in outside.stale.values()
        ],
    }
    return fitted(bundle)


def fitted(bundle: Bundle) -> Bundle:
    """The longest list gives way first, and `left_out` counts what each has lost."""
    lists = {name: items for name, items in bundle.items() if isinstance(items, list) and name != "recent_ratings"}
    kept = {name: items[:MOST_LISTED] for name, items in lists.items()}
    while True:
        left_out = {name: len(lists[name]) - len(items) for name, items in kept.items() if items != lists[name]}
        result = bundle | kept | {"left_out": left_out}
        if _tokens(result) <= MOST_TOKENS or not any(kept.values()):
            return result
        max(kept.values(), key=lambda items: (len(items) > 1, _tokens(items))).pop()


def mood_of(ratings: list[int]) -> str:
    mean = fmean(ratings) if ratings else (POSITIVE_FROM + FRUSTRATED_TO) / 2
    return "positive" if mean >= POSITIVE_FROM else "frustrated" if mean <= FRUSTRATED_TO else "neutral"


def _stored(tx: Transaction, outside: Outside) -> Bundle:
    now, zone, current = outside.now, outside.zone, work.current(tx)
    given = [(each.at, each.rating) for each in work.latest_ratings(tx, limit=RATINGS)]
    rated = sorted([*activity.rated_replies(tx, now, limit=RATINGS), *given], key=lambda each: each[0])
    ratings = [rating for _, rating in rated[-RATINGS:]]
    said = activity.interactions(tx, since=instant(datetime.combine(wall(now, zone).date(), time.min), zone))
    others = [each for each in assistants.everyone(tx) if each.role != "primary" and each.enabled]
    jobs = soon.jobs_by_assistant(tx) if others else {}
    return {
        "active_work": current
        and {
            "title": _short(current.title),
            "phase": _short(current.phase),
            "last_activity_hours_ago": _hours(now - current.touched_at),
        },
        "recent_ratings": ratings,
        "mood_indicator": mood_of(ratings),
        "pending_tasks": [
            {"description": _short(text), "due_in_minutes": _minutes(at - now)}
            for text, at in soon.firing(tx, by=now + AHEAD, limit=_TASKS_COUNTED)
        ],
        "todays_interactions": said.count,
        "last_interaction_hours_ago": said.last_at and _hours(now - said.last_at),
        "other_das": [
            {
                "name": _short(each.name),
                "role": each.role,
                "last_activity": iso(activity.last_active(tx, each.id) or each.created_at, zone),
                "active_tasks": sum(jobs.get(name, 0) for name in {each.id, each.name.lower()}),
            }
            for each in others
        ],
    }


def _short(text: str) -> str:
    """Some scripts take several tokens for a letter."""
    return one_line(text, width=WIDTH if len(text[:WIDTH].encode()) <= WIDTH * 5 // 4 else WIDTH // 3)


def _tokens(value: object) -> int:
    return tokens_in(json.dumps(value, ensure_ascii=False))


def _minutes(span: timedelta) -> int:
    return round(span / timedelta(minutes=1))


def _hours(span: timedelta) -> float:
    return round(span / timedelta(hours=1), 1)
