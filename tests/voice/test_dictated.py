"""Where a recording ends, and what becomes of Whisper's way of writing."""

import random
import re
from pathlib import Path

import pytest

from app.voice import listening, pauses, take
from app.voice.dictated import tidied
from app.voice.pauses import frames
from app.voice.take import Take
from tests.support.virtual import VirtualKith


@pytest.fixture
async def kith(tmp_path):
    """With no desktop."""
    async with VirtualKith(tmp_path / "home") as kith:
        yield kith


@pytest.mark.parametrize(
    ("written", "description", "at"),
    [
        (" Remind me to call Mum at 5 p.m.", "call Mum", "01T17:00"),
        (" Remind me at 9.30 to take my pills.", "take my pills", "01T09:30"),
        (" Remind me at 9, 30 to leave.", "leave", "01T09:30"),
        (" Remind me at 530 P.M. to leave.", "leave", "01T17:30"),
        (" Remind me to check the oven in ten minutes.", "check the oven", "01T08:10"),
        (" [Music] Remind me, in 20 minutes.  To check the oven...", "check the oven", "01T08:20"),
        (" Remind me tomorrow at 9.30 a.m. to pay 9.30 euros.", "pay 9.30 euros", "02T09:30"),
    ],
)
async def test_what_whisper_writes_reads_as_a_reminder(kith, written, description, at):
    task = (await kith.engine.conversation.ask(tidied(written))).change.task

    assert (task.description, kith.on_the_wall(task.next_fire)) == (description, f"2027-03-{at}")


def test_the_names_of_sounds_are_no_words_and_the_users_own_are_kept():
    assert [tidied(each) for each in (" [BLANK_AUDIO]", " (coughs)", " ♪♪ ", " ...", " *sighs*")] == [""] * 5
    assert [tidied(each) for each in (" 1.", " At 5 p.m.", " Who is it?")] == ["1", "At 5 p.m.", "Who is it?"]


def ends_after(*stretches, held=False):
    """In seconds. A stretch is its length, the room's level and the voice's."""
    one, chance = Take(held=held), random.Random(1)
    for seconds, room, voice in stretches:
        for at in range(frames(seconds)):
            one.advance("listening", [room * chance.uniform(0.8, 1.2) + voice * (at % 6 != 5)])
            if one.is_over:
                return round(len(one.levels) * pauses.FRAME_SECONDS)
    return None


@pytest.mark.parametrize(("room", "voice"), [(0, 0.2), (0.0005, 0.01), (0.03, 0.2)], ids=["mute", "faint", "loud"])
def test_a_pause_ends_it_and_a_breath_does_not(room, voice):
    assert ends_after((0.3, 0, 0), (2, room, voice), (1, room, 0), (2, room, voice), (9, room, 0)) == 7
    assert ends_after((20, room, 0)) == pauses.NOTHING_SAID_SECONDS


def test_a_held_key_outlasts_any_pause_but_not_the_limit():
    assert ends_after((2, 0, 0.2), (99, 0, 0), held=True) == ends_after((99, 0.001, 0.2)) == pauses.LONGEST_SECONDS


def test_a_tap_listens_on_and_a_hold_ends_with_its_release():
    tapped, held = Take(held=True), Take(held=True)
    tapped.advance("listening", [0.1] * 2)
    held.advance("listening", [0.1] * 20)
    for each in (tapped, held):
        each.release()

    assert (tapped.is_over, tapped.held, held.is_over) == (False, False, True)


def test_the_documented_limits_are_those_in_force():
    table = (Path(__file__).parents[2] / "docs" / "microphone.md").read_text("utf-8").partition("## Limits")[2]

    assert [float(each) for each in re.findall(r"\| ([\d.]+) seconds \|", table)] == [
        *(pauses.LONGEST_SECONDS, pauses.PAUSE_SECONDS, pauses.NOTHING_SAID_SECONDS, take.TAP_SECONDS),
        *(listening.IDLE_SECONDS, listening.MODEL_SECONDS),
    ]
