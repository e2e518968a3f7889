"""Adding, merging, removing and carrying people, and the limits."""

import json
import re
from pathlib import Path

import pytest

from app.base.errors import BadInput
from app.people import cadence, carrying, items, store
from app.sources.calendar.guests import MAX_GUESTS
from tests.support.people import PAT, follow_ups, meeting, names, profile, with_meetings
from tests.support.virtual import VirtualKith


async def test_a_merge_brings_all_together_and_any_of_a_chain_can_be_undone(kith, book):
    await book.add("Pat", notes="Sails.")
    await book.add("Pat Lee", handles=("pat@example.org",), every="week", vip=True)
    await book.add("Patricia", handles=("+44 20 7946 0000",), notes="From school.")
    await book.contact("Patricia", "yesterday")
    before = await book.all()

    first, second = await book.merge("Pat Lee", "Patricia"), await book.merge("Pat", "pat@example.org")

    [pat] = await book.all("patricia")
    assert (pat.name, pat.vip, pat.every, pat.addresses) == ("Pat", True, "every week", ("pat@example.org",))
    assert (pat.notes, bool(pat.last_contact)) == ("Sails.\nFrom school.", True)
    await book.unmerge(first.id)
    assert await names(kith) == ["Pat", "Patricia"]
    await book.unmerge(second.id)
    assert await book.all() == before
    assert [(each.why, bool(each.undone_at)) for each in await book.merges()] == [("by hand", True)] * 2


async def test_the_same_address_is_the_same_person_and_a_namesake_is_only_offered(kith, book):
    await book.add(PAT)
    await book.add("Mum", handles=("mailto:PAT@example.org",))
    assert [(each.kept, each.other, each.why) for each in await book.merges()] == [
        ("Mum", "Pat Lee", "the same address")
    ]

    one, other = [await book.add("Jo Kim", handles=(each,)) for each in ("jo@a.example", "jo@b.example")]

    assert (await profile(kith, one.id)).alike == [other]
    with pytest.raises(BadInput, match="fits 2 people"):
        await book.remove("Jo")


async def test_bad_input_names_its_cause_and_changes_nothing(book, monkeypatch):
    await book.add("Pat")
    await book.add("Acme", kind="organisation")
    before = await book.all()
    many = tuple(f"p{each}@example.org" for each in range(items.MAX_HANDLES + 1))
    refused = [
        (book.add(" \u200b? "), "needs a letter"),
        (book.add("x" * (items.MAX_NAME + 1)), "limit is 100"),
        (book.add("Jo", notes="x" * (items.MAX_NOTES + 1)), "limit is 5,000"),
        (book.add("Jo", handles=many), "limit is 50"),
        (book.add("Jo", every="now and then"), "does not say how often"),
        (book.add("Jo", every="0 days"), "from a day to 5 years"),
        (book.add("Jo", every="6 years"), "from a day to 5 years"),
        (book.edit("Pat", name="Jo", add_handles=("pat at home",)), "no mail address"),
        (book.edit("Pat", add_handles=("example.org",)), "only an organisation"),
        (book.edit("Acme", add_handles=("gmail.com",)), "Anyone can have"),
        (book.edit("Pat", remove_handles=("pat@example.org",)), "does not have"),
        (book.contact("Pat", "2027-03-02"), "no day in the past"),
        (book.contact("Pat", "31 February"), "no day in the past"),
        (book.merge("Pat", "pat"), "already"),
        (book.merge("Pat", "Acme"), "cannot be merged"),
        (book.unmerge("nothing"), "no merge"),
        (book.remove("self"), "knows nobody"),
    ]
    for attempt, cause in refused:
        with pytest.raises(BadInput, match=cause):
            await attempt
    monkeypatch.setattr(store, "MAX_PEOPLE", 2)
    with pytest.raises(BadInput, match="which is the limit"):
        await book.add("Jo")

    assert await book.all() == before


async def test_removing_leaves_no_word_of_them_in_the_file(kith, book):
    await book.add("Zebedee Quill", handles=("zq@example.org",), notes="Keeps xylophones.", every="day")
    await book.add("Zebby")
    await book.merge("Zebedee", "Zebby")
    await kith.until("2027-03-02T10:00")
    assert len(kith.screen.showing) == 1

    await book.remove("Zebby")

    assert (await names(kith), await book.merges(), await kith.inbox(), kith.screen.showing) == ([], [], [], {})
    stored = b"".join(each.read_bytes() for each in kith.home.data.glob("kith.db*")).lower()
    assert [each for each in (b"zebedee", b"zebby", b"zq@", b"xylophone") if each in stored] == []


async def test_everything_is_carried_to_another_home_and_twice_is_once(kith, book, tmp_path):
    await book.add("Pat Lee", every="day", notes="Sails.", organisation="Acme")
    await with_meetings(kith, meeting("Plans", "20270226T100000", PAT, "Jo March <jo@example.com>"))
    await book.remove("Jo")
    await kith.until("09:00")
    data = json.loads(json.dumps(await kith.engine.database.read(carrying.dump)))
    assert all(data.values())

    async with VirtualKith(tmp_path / "other", now="2027-03-01T10:00") as other:

        def load(tx):
            return carrying.load(tx, carrying.checked(data)), carrying.dump(tx)

        assert await other.engine.database.write(load) == (3, data)
        assert await follow_ups(other) == [("2027-03-01T10:00", "open")]
        assert (await other.engine.database.write(load))[0] == 0
        assert (await names(other), len(await follow_ups(other))) == (["Acme", "Pat Lee"], 1)

    for damage, cause in (
        ({"people": data["people"][:0]}, "nobody with the id"),
        ({"handles": [data["handles"][0] | {"handle": "*@example.org"}]}, "not a handle"),
        ({"contacts": [{"id": "x"}]}, "is missing"),
    ):
        with pytest.raises(BadInput, match=cause):
            carrying.checked(data | damage)


def test_the_documented_limits_are_those_in_force():
    section = (Path(__file__).parents[2] / "docs/people.md").read_text(encoding="utf-8").partition("## Limits")[2]
    stated = [int(each.replace(",", "")) for each in re.findall(r"(?m)^\|.*\| ([\d,]+)", section)]
    limits = [items.MAX_PEOPLE, items.MAX_NAME, items.MAX_NOTES, items.MAX_HANDLES, cadence.MAX_YEARS, MAX_GUESTS]

    assert stated == [*limits, store.KEPT_AWAY.days]


async def test_forgetting_something_takes_it_out_of_the_notes_on_a_person(kith):
    await kith.engine.people.book.add("Pat", notes="Likes hiking. The spare key is under the blue flowerpot.")
    memory = await kith.engine.memories.keeping.add("The spare key is under the blue flowerpot")

    await kith.engine.memories.forgetting.memory(memory.id)

    [pat] = await kith.engine.people.book.all()
    assert ("hiking" in pat.notes, "flowerpot" in pat.notes) == (True, False)
