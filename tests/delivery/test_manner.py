"""Whose words a message comes in, whether it is heard, and what stays private."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from app.base.errors import BadInput
from app.delivery.channels.notification import NotificationChannel
from app.identity.manner import nudge
from tests.support.served import Notifications
from tests.support.virtual import VirtualKith, Witness, cron, every, once, script

NINE = once("2027-03-01T09:00")
PLAYFUL = {"personality.traits.playfulness": 90, "personality.traits.formality": 10, "personality.traits.warmth": 80}
SECRET = "oncologist"


def all_that_went_out(kith):
    return str([(each.title, each.body, each.spoken) for each in kith.screen.heard + kith.voice.heard])


async def test_a_reminder_comes_in_the_primarys_words_around_the_users_own(kith):
    primary = await kith.meet(PLAYFUL)
    await kith.add("Water **the** plants", NINE)
    await kith.until("09:00")
    await kith.press("Snooze")
    await kith.until("09:10")

    [message] = await kith.inbox()
    first, again = (nudge(primary, again=again, occasion=message.id) for again in (False, True))
    assert kith.screen.titles == ["Water **the** plants"] * 2
    assert kith.voice.heard[0].spoken == f"{first.lead}: Water the plants. {first.close}"
    assert kith.voice.heard[1].spoken.startswith(f"{again.lead}: Water the plants. It was due")
    for shown, words in zip(kith.screen.heard, (first, again), strict=True):
        assert (shown.body.startswith(words.lead), shown.body.endswith(words.close)) == (True, True)
        assert "9:00" in shown.body


async def test_what_was_missed_and_what_failed_stay_neutral(kith):
    await kith.meet(PLAYFUL)
    await kith.add("tea", NINE)
    await kith.add("sync", NINE, action=script("exit 3"))
    await kith.asleep_until("10:00")

    missed, failed = kith.voice.heard
    assert (missed.body.startswith("Missed."), missed.spoken.startswith("Missed reminder")) == (True, True)
    assert (failed.spoken.startswith("“sync” failed"), failed.background, missed.background) == (True, True, False)


async def test_notifications_take_the_name_and_colour_of_a_new_primary(desktop, tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.env["DBUS_SESSION_BUS_ADDRESS"])
    async with VirtualKith(tmp_path, channels=[NotificationChannel(icons=tmp_path / "icons")]) as kith:
        await kith.engine.messages.notify("one")
        await kith.meet({"core.color": "#0E8F7E"})
        await kith.engine.messages.notify("two")

    before, after = Notifications(desktop).take_all()
    assert (before["appname"], after["appname"]) == ("Kith", "Wren")
    assert 'fill="#0E8F7E"' in Path(after["icon_path"]).read_text()  # noqa: ASYNC240


async def test_speech_is_words_a_chime_or_off_for_all_and_for_each_task(kith):
    for hour, setting in ((9, "words"), (10, "chime"), (11, "off")):
        await kith.engine.settings.change({"notify.speech": setting})
        for own in (None, "words", "chime", "off"):
            await kith.add(f"{own}", once(f"2027-03-01T{hour:02}:00"), speech=own)
        kith.voice.heard.clear()
        await kith.until(f"{hour:02}:00")

        heard = {each.title: "chime" if each.chime else "words" for each in kith.voice.heard}
        assert heard == {"words": "words", "chime": "chime"} | ({} if setting == "off" else {"None": setting})
    assert await kith.speech() == ("muted", "Speech is off for this task.")
    assert len(kith.screen.heard) == 12

    await kith.engine.messages.say("Hello")
    assert (kith.voice.heard[-1].spoken, kith.voice.heard[-1].chime) == ("Hello", False)


async def test_a_private_task_is_only_a_reminder_until_the_user_looks(kith):
    await kith.meet(PLAYFUL)
    task = await kith.add(SECRET, NINE, private=True)
    assert [text for _, text in (await kith.engine.board.glance()).coming] == ["Reminder"]
    await kith.until("09:00")
    [shown], [said] = kith.screen.heard, kith.voice.heard
    assert (shown.title, shown.body, said.spoken) == ("Reminder", "", "Reminder")

    await kith.press("Snooze")
    assert [text for _, text in (await kith.engine.board.glance()).coming] == ["Reminder"]
    for _ in range(4):
        await kith.add(SECRET, once("2027-03-01T10:00"), private=True)
    await kith.asleep_until("11:00")

    assert kith.screen.heard[-1].body == "\n".join(["• Reminder"] * 5)
    assert SECRET not in all_that_went_out(kith)
    assert {message.text for message in await kith.inbox()} == {(await kith.engine.tasks.get(task.id)).description}


async def test_a_private_scripts_output_failures_and_pause_stay_in_the_inbox(kith):
    await kith.add(SECRET, NINE, action=script(f"echo {SECRET}"), private=True)
    await kith.add(SECRET, every(10), action=script(f"echo {SECRET}; exit 1"), private=True)
    await kith.until("09:30")

    assert kith.screen.titles == ["Reminder"] * 2
    assert SECRET not in all_that_went_out(kith)
    assert all(SECRET in message.text for message in await kith.inbox())


async def test_an_outage_does_not_name_a_private_task(kith, monkeypatch):
    monkeypatch.setattr("app.base.database.LOCKED_WAIT_SECONDS", 0.05)
    await kith.off_until("08:01")
    await kith.add(SECRET, NINE, private=True)
    with closing(sqlite3.connect(kith.home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        await kith.until("09:00")

    assert "Due now: Reminder" in kith.screen.heard[0].body


async def test_making_a_task_private_covers_its_snoozed_reminder_and_can_be_undone(kith):
    task = await kith.add(SECRET, NINE)
    await kith.until("09:00")
    await kith.press("Snooze")
    change = await kith.engine.tasks.edit(replace(task, private=True, speech="chime"), reschedule=False)
    await kith.until("09:10")
    await kith.engine.tasks.undo(change)
    await kith.press("Snooze")
    await kith.until("09:20")

    assert [(each.title, each.chime) for each in kith.voice.heard] == [
        (SECRET, False),
        ("Reminder", True),
        (SECRET, False),
    ]


async def test_an_assistant_that_is_disabled_or_has_no_voice_does_not_speak(kith):
    await kith.meet()
    await kith.engine.registry.add("Scout")
    await kith.engine.registry.set_channels("Scout", ["background"])
    await kith.engine.messages.notify("Found it", da="scout")
    with pytest.raises(BadInput, match="voice channel"):
        await kith.engine.messages.say("Found it", da="Scout")
    await kith.engine.registry.set_enabled("Scout", on=False)
    with pytest.raises(BadInput, match="Scout is disabled"):
        await kith.engine.messages.notify("Found it", da="Scout")

    assert (len(await kith.inbox()), kith.screen.titles, kith.voice.heard) == (1, ["Found it"], [])


class Preparing(Witness):
    prepares = True

    async def prepare(self, announcement):
        self.prepared.append(announcement.spoken)


async def test_the_very_words_of_each_ring_and_nag_are_known_seconds_ahead(tmp_path):
    voice = Preparing("voice", fleeting=True)
    voice.prepared = []
    async with VirtualKith(tmp_path, channels=[voice]) as kith:
        await kith.meet(PLAYFUL)
        await kith.add("stretch", cron("0 * * * *"))
        await kith.add("silent", cron("0 * * * *"), speech="off")
        await kith.add("pills", once("2027-03-01T19:42"), must_do=True)
        await kith.until("08:59:50")
        assert voice.prepared == []
        await kith.until("08:59:55")
        assert (len(voice.prepared), voice.heard) == (1, [])

        await kith.until("20:00")
        assert voice.prepared == [each.spoken for each in voice.heard]
        assert len(voice.prepared) == 12 + 4

        await kith.engine.messages.mute(on=True)
        await kith.until(timedelta(hours=1))
        assert len(voice.prepared) == 16
