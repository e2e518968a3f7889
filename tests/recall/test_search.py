"""Searching by words alone: what is found, in which order, and what is sure."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.memory.recall import words
from app.memory.recall.periods import period_in
from tests.support.recalling import ANSWERED, KNOWN, UNANSWERED, found, note, sure_of, talk


async def test_any_text_is_a_safe_query(kith):
    await note(kith, "my passport is in the blue folder")
    await talk(kith, "passport", "NEAR the door")
    odd = ['"', "'", "\0", "*", "^", "(", "-", "AND", "OR NOT", "NEAR(a b)", "words:", "{a}", "%_\\", ":key", "¦x"]
    odd += [
        "😀",
        "\ud83d",
        "\u202e",
        "ß" * 100,
        "in 0000-00-00",
        "999 years ago",
        "on 30 February 2023",
        "\u017fince \u017fept",
    ]

    for query in odd:
        await found(kith, query)
        assert "my passport is in the blue folder" in await found(kith, f"{query} passport {query}")
    assert await found(kith, "") == await found(kith, " ?! ") == await found(kith, "passport", limit=0) == []
    assert await found(kith, "passport " + " ".join(f"w{each}" for each in range(200_000)))


@given(st.text())
def test_every_word_that_is_sought_in_a_text_is_indexed_for_it(text):
    indexed = words.indexed(text).split()

    assert set(words.sought(text)) <= set(indexed)
    assert all(character.isalnum() or not character.isascii() for word in indexed for character in word)


async def test_text_is_found_in_any_script_and_however_it_is_typed(kith):
    cases = {
        "Zoë's café is in Málaga": ["zoe", "CAFE", "cafe\u0301", "malaga", "Zoë\u2019s"],
        "Die Straße in Łódź": ["strasse", "lodz"],
        "Мой паспорт в ящике": ["ПАСПОРТ"],
        "我的护照在蓝色的文件夹里": ["护照", "文件夹", "我的护照在哪里\uff1f"],
        "我家的猫叫Momo": ["猫", "momo"],
        "来週は東京でラーメンを食べます": ["東京", "ラーメン", "ﾗｰﾒﾝ"],
        "여권은 서랍에 있어요": ["여권"],
        "मेरा पासपोर्ट दराज़ में है": ["पासपोर्ट"],
        "หนังสือเดินทางอยู่ในลิ้นชัก": ["ลิ้นชัก"],
        "Friday is 🍕night": ["🍕"],
        "We bought two bicycles": ["what did we buy", "bicycle", "bicy"],
        "The Who": ["the who"],
    }
    for text in cases:
        await note(kith, text)

    for text, queries in cases.items():
        assert [(await found(kith, query))[:1] for query in queries] == [[text]] * len(queries), queries


async def test_a_question_does_not_outrank_its_answer(kith):
    await talk(kith, "I put the passport in the blue folder", days_ago=300)
    for asked in ("where is my passport?", "where is my passport"):
        await talk(kith, asked, "I remember nothing about a passport.")

    hits = await kith.engine.recall.search("where is my passport?")
    assert [hit.text for hit in hits if hit.sure] == [hits[0].text] == ["I put the passport in the blue folder"]


async def test_an_answer_is_found_by_the_question_before_it_and_other_neighbours_are_not(kith):
    await talk(kith, "Nice day", {"text": "Who is your dentist?", "by_model": True}, "Dr Okafor", "Noted")

    assert await found(kith, "dentist") == ["Dr Okafor", "Who is your dentist?"]


async def test_the_named_speaker_comes_first_and_a_memory_is_still_found_by_that_name(kith):
    for name in ("Ann Lee", "Bob"):
        await talk(kith, {"text": f"I adopted a dog, says {name[0]}", "speaker": name}, kind="imported")
    await note(kith, "Bob's birthday is in winter")
    await note(kith, "Eve's birthday is in spring")

    assert (await found(kith, "Which dog did Ann adopt?"))[0].endswith("A")
    assert (await found(kith, "which dog did bob adopt?"))[0].endswith("B")
    assert await sure_of(kith, "When is Bob's birthday?") == ["Bob's birthday is in winter"]


@pytest.mark.parametrize(
    ("better", "worse"),
    [({"importance": 0.9}, {}), ({"pinned": True}, {}), ({"days_ago": 1}, {"days_ago": 400})],
    ids=["importance", "pinning", "age"],
)
async def test_of_two_equal_memories_the_weightier_comes_first(kith, better, worse):
    await note(kith, "bike lock one", **better)
    await note(kith, "bike lock two", **worse)

    assert await found(kith, "bike lock") == ["bike lock one", "bike lock two"]


async def test_a_time_in_the_question_picks_among_like_turns(kith):
    for days in (0, 1, 5, 20, 300):
        await talk(kith, f"I cooked dish{days}", days_ago=days)
    asked = {"today": 0, "yesterday": 1, "last Wednesday": 5, "on 9 February": 20, "in May 2026": 300, "last year": 300}

    for when, days in asked.items():
        assert await sure_of(kith, f"What did I cook {when}?") == [f"I cooked dish{days}"], when
    assert await found(kith, "what did we talk about last week?") == ["I cooked dish1", "I cooked dish5"]


async def test_a_month_with_no_year_is_the_latest_in_which_anything_was_said(kith):
    for days in (0, 665, 1030):
        await talk(kith, f"I cooked dish{days}", days_ago=days)

    assert await sure_of(kith, "What did I cook in May?") == ["I cooked dish665"]
    assert await sure_of(kith, "What did I cook between May 1 and May 9, 2024?") == ["I cooked dish1030"]


async def test_an_old_day_is_found_among_many_later_turns_with_the_same_words(kith):
    await talk(kith, "lunch was soup", days_ago=300)
    await talk(kith, *["lunch was bread"] * 300)

    assert (await found(kith, "lunch on 5 May 2026"))[0] == "lunch was soup"
    assert len(await found(kith, "lunch", limit=250)) == 250


@pytest.mark.parametrize(
    ("text", "first", "days"),
    [
        ("the day before yesterday", "2027-03-01", 1),
        ("last night", "2027-03-02", 2),
        ("this week", "2027-03-01", 7),
        ("LAST WEEK", "2027-02-22", 7),
        ("in the last week", "2027-02-24", 8),
        ("over the last 3 days", "2027-02-28", 4),
        ("last weekend", "2027-02-27", 2),
        ("last month", "2027-02-01", 28),
        ("two weeks ago", "2027-02-15", 7),
        ("a few days ago", "2027-02-27", 3),
        ("on Wednesday", "2027-02-24", 1),
        ("since Monday", "2027-03-01", 3),
        ("in May", "2026-05-01", 31),
        ("last March", "2026-03-01", 31),
        ("in May 2023", "2023-05-01", 31),
        ("on May 3, 2023", "2023-05-03", 1),
        ("on the 3rd of Sept. 2023", "2023-09-03", 1),
        ("on 8 May,2023", "2023-05-08", 1),
        ("on 2023-05-08", "2023-05-08", 1),
        ("on 5/8/2023", "2023-05-08", 1),
        ("last summer", "2026-06-01", 92),
        ("in the last week of May", "2026-05-01", 31),
        ("in 2023", "2023-01-01", 365),
    ],
)
def test_a_time_is_read_as_past(text, first, days):
    period = period_in(f"who called {text}?", date(2027, 3, 3))

    assert period.days == (date.fromisoformat(first), date.fromisoformat(first) + timedelta(days))
    assert period.rest == "who called?"


@pytest.mark.parametrize("text", ["may I march", "what does June like", "room 2023", "my last name", "a good weekend"])
def test_what_is_no_time_is_not_read_as_one(text):
    assert period_in(text, date(2027, 3, 3)) is None


async def test_only_what_the_question_is_about_is_sure(kith):
    for text in KNOWN:
        await note(kith, text)

    assert {query: await sure_of(kith, query) for query in ANSWERED} == {q: [KNOWN[n]] for q, n in ANSWERED.items()}
    assert {query: await sure_of(kith, query) for query in UNANSWERED} == {query: [] for query in UNANSWERED}
