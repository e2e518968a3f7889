"""Who becomes known through calendars and mail, and who does not."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from app.base import schema
from app.base.home import Home
from app.people.store import KEPT_AWAY
from app.sources.calendar.guests import MAX_GUESTS
from app.sources.microsoft.tokens import Tokens
from tests.support.calendars import event, set_up, with_file
from tests.support.dovecot import PASSWORD
from tests.support.heartbeats import NEWSLETTER, headlines
from tests.support.people import ME, PAT, due, guest, handles, invitation, meeting, names, profile, with_meetings
from tests.support.radicale import Radicale
from tests.support.virtual import VirtualKith

FRIDAY = "20270226T100000"


async def mail_from(kith, account, sender, subject="Hello", **headers):
    account.receive(subject, sender, headers=headers)
    await kith.engine.sources.refresh()
    await kith.engine.settled()


async def test_only_those_whom_the_user_has_really_met_become_known(kith):
    def many(number, domain):
        return [f"Guest {each} <g{each}@{domain}>" for each in range(number)]

    others = [
        guest("Oslo <oslo@example.org>", "CUTYPE=ROOM"),
        guest("Beamer <c_1@resource.calendar.google.com>"),
        guest("No Show <no@example.org>", "PARTSTAT=DECLINED"),
        guest("Robot <no-reply@example.org>"),
        guest("Wild <*@example.org>"),
        'ATTENDEE;CN=Berg\\, Ola (Sales);EMAIL="Ola@Example.net":/123/principal/',
    ]
    await with_meetings(
        kith,
        meeting("Plans", FRIDAY, PAT, f"Sam <{ME}>", "jo.march@example.com", lines=others),
        invitation("Accepted", FRIDAY, "Ann Host <ann@gmail.com>", "ACCEPTED"),
        invitation("Win a prize", FRIDAY, "Spam Mer <spam@example.com>", "NEEDS-ACTION"),
        invitation("Declined", FRIDAY, "Dee Cline <dee@example.com>", "DECLINED"),
        meeting("All hands", FRIDAY, *many(MAX_GUESTS + 1, "crowd.example")),
        meeting("To a list", FRIDAY, "Chief <chief@example.com>", "Everyone <all@example.com>"),
        event("Of others", FRIDAY, guest("A B <a@example.com>", role="ORGANIZER"), guest("C D <c@example.com>")),
        meeting("Later today", "20270301T081000", "Not Yet <later@later.example>"),
    )
    assert await names(kith) == ["Ann Host", "Jo March", "Ola Berg", "Pat Lee"]
    assert await handles(kith, "Ola") == {"ola@example.net": "sure"}

    await kith.until("08:45")

    assert kith.on_the_wall((await profile(kith, "Not Yet")).person.last_met) == "2027-03-01T08:40"


async def test_those_who_share_a_domain_get_an_organisation_unless_anyone_can_have_it(kith):
    colleagues = [f"Person {each} <p{each}@acme.example>" for each in range(MAX_GUESTS)]
    await with_meetings(
        kith, meeting("Full", FRIDAY, *colleagues), meeting("Friends", FRIDAY, "A B <a@gmail.com>", "C D <c@gmail.com>")
    )

    assert len((await profile(kith, "acme.example")).members) == MAX_GUESTS
    assert len(await names(kith)) == MAX_GUESTS + 3


@pytest.mark.parametrize(("others", "known"), [("A", []), ("ABC", ["A Other", "B Other", "C Other"])])
async def test_a_user_whose_address_is_not_given_never_becomes_a_person(kith, others, known):
    await with_file(kith, *(meeting(each, FRIDAY, f"{each} Other <{each}@{each}.example>") for each in others))

    assert await names(kith) == known


async def test_a_full_name_in_a_meeting_of_the_users_merges_and_an_undo_lasts(kith, book):
    await book.add("Pat Lee", every="2 weeks")
    await with_meetings(kith, meeting("Plans", FRIDAY, "Lee, Pat <pat@example.org>", lines=["RRULE:FREQ=WEEKLY"]))
    [merge] = await book.merges()
    assert (await names(kith), await due(kith, "Pat")) == (["Pat Lee"], "2027-03-12T09:00")

    await book.unmerge(merge.id)
    await kith.asleep_until("2027-03-05T12:00")

    assert await names(kith) == ["Pat Lee", "Pat Lee"]
    assert await due(kith, merge.kept_id) == "2027-03-15T09:00"
    assert (await profile(kith, merge.kept_id)).alike == []


async def test_a_first_name_only_suggests_and_a_no_takes_the_meeting_back(kith, book):
    await kith.ask("keep in touch with Pat every two weeks")
    await with_meetings(kith, meeting("Lunch with Pat", FRIDAY, PAT))
    assert (await handles(kith, "Pat"), await due(kith, "Pat")) == (
        {"pat@example.org": "suggested"},
        "2027-03-12T09:00",
    )

    await book.edit("Pat", remove_handles=("pat@example.org",))

    assert (await names(kith), await due(kith, "Pat")) == (["Pat", "Pat Lee"], "2027-03-15T09:00")


async def test_titles_count_where_they_say_that_the_two_were_together(kith, book):
    together = ["Coffee w/ Pat", "Sam / Pat", "Pat 1:1", "Call Pat", "Cinema With Jo And Pat At Eight"]
    apart = ["Pat's birthday", "Prepare call with Pat", "Gift for Pat", "Lunch with Pat Kim"]
    await book.add("Pat Lee")
    await with_meetings(
        kith, *(event(title, f"20270226T{hour:02}0000") for hour, title in enumerate([*together, *apart]))
    )

    hours = [int(kith.on_the_wall(each.at)[11:13]) for each in (await profile(kith, "Pat")).contacts]
    assert sorted(hours) == list(range(len(together)))


async def test_no_name_in_a_mail_or_an_invitation_makes_a_vip(kith, book, account):
    await book.add("Pat Lee", vip=True)
    await set_up(kith, mailboxes=[account.entry()])
    await with_file(kith, invitation("Hi", FRIDAY, "Pat Lee <forged@example.com>", "ACCEPTED"), addresses=[ME])
    for sender in (PAT, "Pat Lee <forged@example.com>", "A Stranger <stranger@example.com>"):
        await mail_from(kith, account, sender)

    assert await handles(kith, "Pat") == {"forged@example.com": "suggested", "pat@example.org": "suggested"}
    assert (await names(kith), await headlines(kith)) == (["Pat Lee"], [])

    await book.edit("Pat", add_handles=("pat@example.org",), remove_handles=("forged@example.com",))

    assert await headlines(kith) == ["Pat Lee wrote: Hello"]
    assert [each.address for each in await kith.engine.sources.mail(vip=True)] == ["pat@example.org"]


async def test_a_mark_works_as_the_vips_of_a_mailbox_do(kith, book, account):
    await book.add("Pat Lee", vip=True, handles=("Pat@Example.org",))
    await book.add("Acme", kind="organisation", vip=True, handles=("@acme.example",))
    await set_up(kith, mailboxes=[account.entry()])
    await mail_from(kith, account, PAT, "To a list", **NEWSLETTER)
    await mail_from(kith, account, "Ann <ann@eu.acme.example>", "The offer")
    await mail_from(kith, account, "Acme <news@acme.example>", "Sale", **NEWSLETTER)
    await book.edit("Pat", vip=False)
    await mail_from(kith, account, PAT, "Again")

    assert await headlines(kith) == ["Pat Lee wrote: To a list", "Ann wrote: The offer"]
    assert (await profile(kith, "Pat")).contacts == []


async def test_someone_who_was_removed_stays_away_for_months(kith, book):
    await with_meetings(kith, meeting("Weekly", FRIDAY, PAT, lines=["RRULE:FREQ=WEEKLY"]))
    await book.remove("Pat")
    await kith.off_until(KEPT_AWAY - timedelta(days=1))
    assert await names(kith) == []

    await kith.off_until(timedelta(days=2))

    assert await names(kith) == ["Pat Lee"]


async def test_who_is_in_an_event_and_when_they_were_last_met(kith):
    await with_meetings(kith, meeting("Plans", FRIDAY, PAT), meeting("More", "20270302T100000", PAT, "jo@example.com"))
    [coming] = await kith.engine.sources.events(kith.at("09:00"), kith.at(timedelta(days=2)))

    pat, jo = await kith.engine.people.in_event(coming)

    assert (pat.name, kith.on_the_wall(pat.last_met), pat.person.outside) == ("Pat Lee", "2027-02-26T10:30", True)
    assert (jo.address, jo.person, jo.last_met) == ("jo@example.com", None, None)


async def test_guests_come_from_caldav(kith, tmp_path, monkeypatch):
    monkeypatch.setenv("KITH_SECRET_DAV", PASSWORD)
    with Radicale(tmp_path) as server:
        (dav := server.account()).make("Work")
        guests = guest(PAT, role="ORGANIZER"), guest(f"Me Myself <{dav.user}>", "PARTSTAT=ACCEPTED")
        dav.put("Work/plans.ics", event("Plans", f"{FRIDAY}Z", *guests))
        await set_up(kith, calendars=[dav.entry()])

    assert await names(kith) == ["Pat Lee"]


async def test_guests_come_from_graph_which_is_asked_once_who_the_user_is(kith, microsoft, monkeypatch):
    async def token(*_):
        return "access"

    def who(name, **more):
        return {"emailAddress": {"name": name, "address": f"{name.split()[0]}@Example.org"}, **more}

    monkeypatch.setattr(Tokens, "get", token)
    for title, answer, organiser, others in (
        ("Mine", "organizer", "Sam Self", [who("Oslo Hall", type="resource"), who("Pat Lee")]),
        ("Accepted", "accepted", "Ann Host", [who("Sam Self"), who("Dee Cline", status={"response": "declined"})]),
        ("Several", "tentativelyAccepted", "Ann Host", [who("Sam Self"), who("Jo March")]),
        ("Unanswered", "notResponded", "Spam Mer", [who("Sam Self")]),
    ):
        people = {"organizer": who(organiser), "attendees": others, "responseStatus": {"response": answer}}
        microsoft.add_event(title, "2027-02-26T10:00", "2027-02-26T11:00", **people)
    sources = await set_up(kith, calendars=[microsoft.entry("source")])

    assert not (await sources.refresh()).changed
    assert await names(kith) == ["Ann Host", "Jo March", "Pat Lee", "example.org"]
    assert sum(each.path.endswith("/calendar") for each in microsoft.asked) == 1


async def test_a_calendar_that_was_stored_without_guests_is_read_afresh(tmp_path, children):
    async with VirtualKith(tmp_path / "new") as kith:
        await with_meetings(kith, meeting("Plans", FRIDAY, PAT))
    (old := Home.at(tmp_path / "old")).create()
    old.config.write_text(kith.home.config.read_text())
    old.database.touch()
    schema.migrate(old.database, "0013")
    with closing(sqlite3.connect(old.database)) as database:
        database.execute("ATTACH ? AS new", [str(kith.home.database)])
        database.executescript(
            """INSERT INTO sources SELECT * FROM new.sources;
            INSERT INTO calendar_copies SELECT id, x'00' FROM new.sources;
            INSERT INTO calendar_events
                SELECT source_id, key, starts, ends, day, title, location, link, free FROM new.calendar_events;"""
        )

    async with VirtualKith(old.data) as kith:
        assert await names(kith) == ["Pat Lee"]
