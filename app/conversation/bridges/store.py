"""Reading and writing the tables of the chat apps."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import delete, insert, literal_column, select

from app.base.database import Transaction
from app.conversation.bridges.handoff import Room
from app.conversation.bridges.link import Post
from app.conversation.bridges.pairing import Pairing
from app.conversation.bridges.tables import arrivals, pairings, posts, rooms

KEPT_FOR = timedelta(days=30)
"""The keys of what was handled, and the posts that a reply can answer."""
State = Literal["waiting", "started", "answered", "done"]


@dataclass(frozen=True, slots=True)
class Arrived:
    """Something that the owner sent. Its words are kept only until it is answered, and its replies until they left."""

    app: str
    key: str
    room: str
    """Empty for wherever the owner is reached."""
    state: State
    sent_at: datetime
    shared: bool = False
    """Whether its replies hold nothing private, and so go to its room whoever is there."""
    text: str = ""
    message_id: str = ""
    """Set for a button, whose label is the text."""
    replies: tuple[Post, ...] = ()

    def answered(self, replies: Sequence[Post]) -> "Arrived":
        return replace(self, state="answered" if replies else "done", text="", replies=tuple(replies))


def pairing(tx: Transaction, app: str) -> Pairing:
    row = tx.execute(select(pairings).filter_by(app=app)).first()
    return Pairing(*row) if row else Pairing(app)


def save_pairing(tx: Transaction, saved: Pairing) -> None:
    tx.execute(insert(pairings).prefix_with("OR REPLACE"), asdict(saved))


def adopt(tx: Transaction, app: str, account: str) -> Pairing:
    """Nothing that is known of one account holds for another."""
    if pairing(tx, app).account != account:
        forget(tx, app)
        save_pairing(tx, Pairing(app, account))
    return pairing(tx, app)


def forget(tx: Transaction, app: str) -> None:
    for table in (pairings, rooms, arrivals, posts):
        tx.execute(delete(table).filter_by(app=app))


def rooms_of(tx: Transaction, app: str) -> list[Room]:
    return [Room(*row) for row in tx.execute(select(rooms).filter_by(app=app).order_by(rooms.c.name))]


def room(tx: Transaction, app: str, which: str) -> Room | None:
    row = tx.execute(select(rooms).filter_by(app=app, room=which)).first()
    return Room(*row) if row else None


def save_room(tx: Transaction, saved: Room) -> None:
    tx.execute(insert(rooms).prefix_with("OR REPLACE"), asdict(saved))


def is_known(tx: Transaction, app: str, key: str) -> bool:
    return tx.execute(select(arrivals.c.seq).filter_by(app=app, key=key)).first() is not None


def add(tx: Transaction, new: Sequence[Arrived], now: datetime) -> None:
    tx.execute(delete(arrivals).where(arrivals.c.state == "done", arrivals.c.sent_at < now - KEPT_FOR))
    tx.execute_many(insert(arrivals).prefix_with("OR IGNORE"), [_row(each) for each in new])


def save(tx: Transaction, arrived: Arrived) -> None:
    tx.execute(arrivals.update().filter_by(app=arrived.app, key=arrived.key).values(_row(arrived)))


def in_state(tx: Transaction, app: str, state: State) -> list[Arrived]:
    """Oldest first."""
    found = tx.execute(select(arrivals).filter_by(app=app, state=state).order_by(arrivals.c.seq))
    return [
        replace(Arrived(*row[1:-1]), replies=tuple(Post(**post) for post in json.loads(row.replies))) for row in found
    ]


def note_post(tx: Transaction, app: str, where: str, ref: str, post: Post, now: datetime) -> None:
    tx.execute(delete(posts).where(posts.c.at < now - KEPT_FOR))
    row = {"app": app, "room": where, "ref": ref, "message_id": post.message_id, "labels": json.dumps(post.labels)}
    tx.execute(insert(posts).prefix_with("OR REPLACE"), row | {"at": now})


def buttons_of(tx: Transaction, app: str, where: str, ref: str) -> tuple[str, list[str]]:
    """The message in the inbox that a post stands for, and its labels."""
    row = tx.execute(select(posts).filter_by(app=app, room=where, ref=ref)).first()
    return (row.message_id, json.loads(row.labels)) if row else ("", [])


def latest_post(tx: Transaction, app: str, message_id: str) -> tuple[str, str] | None:
    """Its room, and the app's name for it."""
    query = select(posts.c.room, posts.c.ref).filter_by(app=app, message_id=message_id)
    row = tx.execute(query.order_by(literal_column("rowid").desc())).first()
    return (row.room, row.ref) if row else None


def _row(arrived: Arrived) -> dict[str, object]:
    return (row := asdict(arrived)) | {"replies": json.dumps(row["replies"])}
