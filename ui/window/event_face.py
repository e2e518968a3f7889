"""An event as a row of today's card: when, what, where, and whether it is time to join."""

from dataclasses import dataclass
from datetime import timedelta

from app.base.zones import wall
from app.conversation import replies
from app.sources.items import Event
from app.when.reading import Context
from app.when.wording import weekday_and_date
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.wording import distance

TIME_TO_JOIN = timedelta(minutes=15)
WORTH_A_COUNTDOWN = timedelta(minutes=90)


@dataclass(frozen=True, slots=True)
class EventFace:
    start: str
    end: str
    title: str
    note: str
    tone: Tone
    link: str
    over: bool
    imminent: bool

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.title, " to ".join(filter(None, (self.start, self.end))), self.note)))


def event_face(event: Event, context: Context, *, with_source: bool) -> EventFace:
    now = context.now
    today, start, end = wall(now, context.zone).date(), wall(event.start, context.zone), wall(event.end, context.zone)
    over, timed = event.end < now, not event.all_day
    last_day = (end - timedelta(seconds=1)).date()
    fills_day = event.all_day or start.date() < today < last_day
    under_way = not fills_day and event.start <= now < event.end
    notes = [
        "now" if under_way else "",
        distance(event.start, now, to_the_second=False)
        if timed and now < event.start < now + WORTH_A_COUNTDOWN
        else "",
        f"since {replies.moment(event.start, context)}" if not fills_day and start.date() < today else "",
        f"until {replies.moment(event.end, context)}" if timed and last_day > today else "",
        f"until {weekday_and_date(last_day, today)}" if event.all_day and last_day > today else "",
        "free" if timed and event.free else "",
    ]
    place = "" if event.location == event.link else event.location
    return EventFace(
        start="All day" if fills_day else f"{start:%H:%M}" if start.date() == today else "…",
        end="" if fills_day or start == end else f"{end:%H:%M}" if last_day <= today else "…",
        title=event.title,
        note=" · ".join(filter(None, (*map(capitalised, notes), place, event.source * with_source))),
        tone="muted" if over or fills_day else "good" if under_way else "accent",
        link="" if over else event.link or "",
        over=over,
        imminent=not (fills_day or over) and event.start - TIME_TO_JOIN <= now,
    )
