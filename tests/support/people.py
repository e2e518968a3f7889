"""Meetings with guests, and what Kith made of them."""

from tests.support.calendars import event, with_file

ME = "sam@home.example"
PAT = "Pat Lee <pat@example.org>"


def guest(who, *parameters, role="ATTENDEE"):
    name, _, address = who.rstrip(">").rpartition("<")
    return ";".join([role, *[f'CN="{name.strip()}"'] * bool(name), *parameters]) + f":mailto:{address}"


def meeting(title, start, *guests, lines=()):
    """One that the user organised."""
    return event(title, start, guest(ME, role="ORGANIZER"), *map(guest, guests), *lines)


def invitation(title, start, organiser, answer):
    return event(title, start, guest(organiser, role="ORGANIZER"), guest(ME, f"PARTSTAT={answer}"))


async def with_meetings(kith, *events):
    await kith.engine.settings.change({"da.enabled": False})
    return await with_file(kith, *events, addresses=[ME])


async def names(kith):
    await kith.engine.settled()
    return sorted(each.name for each in await kith.engine.people.all())


async def profile(kith, who):
    await kith.engine.settled()
    return await kith.engine.people.book.show(who)


async def handles(kith, who):
    return {each.handle: each.standing for each in (await profile(kith, who)).handles}


async def due(kith, who):
    return kith.on_the_wall((await profile(kith, who)).person.due_at)


async def follow_ups(kith):
    """When each was sent, and its state, oldest first."""
    sent = [each for each in reversed(await kith.inbox()) if each.text.startswith("Get in touch")]
    return [(kith.on_the_wall(each.sent_at), each.state) for each in sent]
