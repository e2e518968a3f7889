"""Neither memory nor the reminders take a sentence that is the other's."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from app.conversation.memory_phrases import phrase_in
from app.memory.judging import category_of, slot_of
from app.memory.promising import promises_in
from app.memory.words import is_log_line
from app.when.reading import Context

CONTEXT = Context(datetime(2027, 3, 1, 7, tzinfo=UTC), UTC)
MEANT = {
    "Remember that my passport is in the blue folder.": ("remember", "my passport is in the blue folder"),
    "remember my passport\u2019s in the blue folder": ("remember", "my passport\u2019s in the blue folder"),
    "Please remember I'm allergic to peanuts": ("remember", "I'm allergic to peanuts"),
    "can you remember that Anna likes jazz?": ("remember", "Anna likes jazz"),
    "hey kith, remember: wifi password hunter2!": ("remember", "wifi password hunter2!"),
    "remember this: the spare key is under the pot": ("remember", "the spare key is under the pot"),
    "Anna's birthday is on 3 May, remember that": ("remember", "Anna's birthday is on 3 May"),
    "make a note that Bob owes me 20 euros": ("remember", "Bob owes me 20 euros"),
    "don't forget that I'm vegetarian": ("remember", "I'm vegetarian"),
    "remember that the meeting is on Friday at 3": ("remember", "the meeting is on Friday at 3"),
    "Remember that the bins go out every Tuesday": ("remember", "the bins go out every Tuesday"),
    "Never mind, forget that": ("forget that", ""),
    "remember that I have to avoid gluten": ("remember", "I have to avoid gluten"),
    "remember Anna moved to Oslo": ("remember", "Anna moved to Oslo"),
    "remember Tom studies law": ("remember", "Tom studies law"),
    "remember my locker number 212": ("remember", "my locker number 212"),
    "remember 我的护照在蓝色文件夹里": ("remember", "我的护照在蓝色文件夹里"),
    "remember this": ("remember that", ""),
    "remember when we went to Paris?": ("recall", "when we went to Paris"),
    "do you remember where my passport is?": ("recall", "where my passport is"),
    "what do you remember about Anna?": ("list", "Anna"),
    "What did you promise me yesterday?": ("promises", "me yesterday"),
    "no, forget that please": ("forget that", ""),
    "delete that memory": ("forget that", ""),
    "Forget it.": ("forget it", ""),
    "forget about my passport": ("forget about", "my passport"),
    "remove Anna from your memory": ("forget about", "Anna"),
    "forget that I like tea": ("forget statement", "I like tea"),
    "forget everything about Anna": ("forget all about", "Anna"),
    "forget everything you know about me": ("forget everything", ""),
}
NOT_MEANT = """
    remember to call mum at 5; remember call mum at 5; remember the milk; remember milk tomorrow; remember: buy milk
    remember: dentist friday at 3; remember I need to buy milk; remember I have a dentist appointment tomorrow at 3
    don't forget the milk; don't forget that the meeting is at 3; note to self: buy milk; remember
    remember that I like tea and remind me at 5 to buy some; forget the dentist reminder; forget that reminder
    forget the 5pm alarm; delete the gym reminder; clear the memory card at 5; what did I promise Bob?
    Remember Buy flowers tomorrow; remember to write down that the code is 1234; I always forget my keys
"""


def test_memory_is_asked_for_in_many_ways():
    found = {text: (phrase := phrase_in(text, CONTEXT)) and (phrase.verb, phrase.subject) for text in MEANT}
    assert found == MEANT


def test_what_is_about_a_reminder_is_left_to_the_reminders():
    files = (Path(__file__).parents[1] / "when" / "sentences").glob("*.txt")
    sentences = [line.partition(" => ")[0] for file in files for line in file.read_text("utf-8").splitlines()]
    sentences += [each.strip() for each in NOT_MEANT.replace("\n", ";").split(";")]

    assert len(sentences) > 1000
    assert [text for text in sentences if phrase_in(text, CONTEXT)] == []


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("We decided to use SQLite because it is one file", "decisions"),
        ("I really hate coriander", "preferences"),
        ("My favourite colour is green", "preferences"),
        ("I'm writing a novel about bees", "projects"),
        ("My sister likes jazz", "facts"),
        ("My passport is in the blue folder", "facts"),
    ],
)
def test_a_category_needs_no_model(text, category):
    assert category_of(text) == category


@pytest.mark.parametrize(
    ("older", "newer", "replaces"),
    [
        ("my passport is in the blue folder", "My passport is now in the safe", True),
        ("my passport is in the blue folder", "I put my passport in the safe", True),
        ("the wifi password is tulip", "my new wifi password is rose", True),
        ("I live in Berlin", "I moved to Oslo", True),
        ("I like tea", "I don't like tea any more", True),
        ("the budget meeting is on Friday at 3", "the budget meeting has moved to Monday", True),
        ("my sister likes jazz", "my sister likes tea", False),
        ("my sister is a doctor", "my sister is a vegetarian", False),
        ("my sister is in the choir", "my sister is in the hospital", False),
        ("my passport is in the blue folder", "my passport is expired", False),
        ("my passport is in the blue folder", "Anna's passport is in the safe", False),
        ("my passport is in the folder and my visa is at work", "my passport is in the safe", False),
        ("the budget meeting is on Friday", "the budget meeting is in room 4", False),
        ("the meeting is on Friday at 3", "the meeting is on Monday at 9", False),
        ("my password is tulip", "my password is too short", False),
        ("I live in Berlin", "Anna lives in Oslo", False),
    ],
)
def test_only_a_clear_case_supersedes(older, newer, replaces):
    assert (slot_of(older) == slot_of(newer) != "") is replaces


def test_a_log_line_is_told_from_a_note():
    logs = [
        "2026-12-01 10:00:03,120 INFO app.runner: Started",
        "[2026-12-01T10:00:03Z] gateway heartbeat ok",
        "Dec  1 10:00:03 laptop sshd[812]: Accepted publickey",
        "[ERROR] connection refused",
        "WARNING:root:disk is slow",
        '  File "app/engine.py", line 12, in start',
        '{"level": "info", "msg": "tick"}',
    ]
    notes = ["2026-12-01: signed the lease", "10:30 is when the shop opens", "WARNING: Anna is allergic to nuts"]

    assert [line for line in logs + notes if is_log_line(line)] == logs


def test_an_offer_is_no_promise():
    assert promises_in("Good luck! I\u2019ll **check in** tomorrow at 9.") == ["check in tomorrow at 9"]
    for reply in ("I'll remind you if you like.", "Shall I check in later?", "I'll be here.", "> I'll ping you at 5"):
        assert promises_in(reply) == []
