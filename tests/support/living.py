"""A user who lives through days with `VirtualKith`, for the diary and growth to have something to read."""

from dataclasses import replace
from datetime import timedelta

from app.base.database import new_id
from app.memory import history, turn_store
from app.memory.turn import Turn

DAY = timedelta(days=1)


async def talk(kith, said, reply="I see.", *, rating=None, outside=False, thread=None):
    """Stores an exchange with a model, without one. With `outside`, the reply was derived from outside text."""

    def store(tx):
        now = kith.clock.now()
        its = history.next_exchange(tx, thread and thread.id, now)
        asked = Turn(new_id(), its.id, its.exchanges, now, "user", said, by_model=True)
        answer = replace(asked, id=new_id(), role="assistant", text=reply, rating=rating)
        turn_store.add_turns(tx, [asked, replace(answer, outside_through=its.exchanges + 1 if outside else None)])
        return its

    return await kith.engine.database.write(store)


async def rate(kith, *ratings):
    for rating in ratings:
        await kith.engine.heartbeat.signals.rate(rating)


async def rated_weeks(kith, weeks, rating):
    """Three ratings in each week, which ends with growth's run. From a Monday morning to a Monday morning."""
    for _ in range(weeks):
        await rate(kith, *[rating] * 3)
        await kith.asleep_until(7 * DAY)


async def trait(kith, name):
    return getattr((await kith.engine.identities.show()).personality.traits, name)


async def changes(kith, kind):
    """Oldest first."""
    return (await kith.engine.growth.log.events(kinds=[kind]))[::-1]


def answering(model, *, diary=None, growth=None):
    """Gives these answers, or what these functions return, to the diary's calls and to growth's."""

    def respond(arrived):
        answer = diary if is_diary(arrived) else growth if is_growth(arrived) else None
        return answer() if callable(answer) else answer

    model.respond = respond


def is_diary(arrived):
    return "writes a short diary entry" in arrived.system


def is_growth(arrived):
    return "a little better each week" in arrived.system
