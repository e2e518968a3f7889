from dataclasses import replace

import pytest

from app.heartbeat.service import can_join
from tests.support.calendars import calendar, event, with_file
from tests.support.heartbeats import REFRESH, beats, change, headlines, nudges

LINK = "https://meet.google.com/abc-defg-hij"


@pytest.mark.parametrize(("allowed", "provider"), [(False, "piper"), (True, "elevenlabs")])
async def test_a_hosted_voice_is_given_a_title_only_if_its_calendar_allows_that(kith, allowed, provider):
    identity = await kith.meet({"voice.provider": "elevenlabs"})
    await with_file(kith, event("Oncologist", "20270301T081000"), hosted_model=allowed)

    [alert] = kith.voice.heard
    assert (alert.voices or identity.voice).provider == provider


async def test_a_meeting_is_announced_at_its_moment_once_and_can_be_joined(kith, browser):
    await kith.meet({"personality.traits.formality": 95, "personality.traits.warmth": 60})
    await with_file(
        kith,
        event("R&D <sync>", "20270301T083700", f"DESCRIPTION:Join at {LINK}", "LOCATION:Room 4"),
        event("Focus time", "20270301T083000", "TRANSP:TRANSPARENT"),
        event("Holiday", ";VALUE=DATE:20270301"),
    )
    await kith.until("08:25")
    await kith.off_until("08:26")
    await kith.until("08:36")

    [alert] = await nudges(kith)
    assert kith.on_the_wall(alert.sent_at) == "2027-03-01T08:22"
    assert alert.text == "R&D <sync> starts in 15 minutes\n08:37 to 09:07 · Room 4"
    assert (alert.source, alert.outside, alert.confidential) == ("assistant", True, True)
    assert kith.voice.heard[0].spoken.startswith(
        ("Your presence is expected, Sam: R", "An engagement awaits you, Sam: R")
    )
    assert [button.label for button in kith.screen.heard[0].buttons] == ["Join", "Why?", "Less like this"]
    await kith.engine.heartbeat.join(alert.id)
    assert browser == [LINK]
    for link in ("file:///etc/passwd", "javascript:alert(1)", "https://a.example -x", "https:///x", None):
        assert not can_join(replace(alert, link=link))


async def test_the_calendar_is_asked_again_so_a_moved_meeting_is_announced_only_for_its_new_time(kith):
    path = await with_file(kith, event("Review", "20270301T081800"), event("Demo", "20270301T081800"))
    path.write_text(calendar(event("Review", "20270301T084000")))
    await kith.until("08:30")

    assert await headlines(kith) == ["Review starts in 15 minutes"]
    assert await kith.rings() == ["2027-03-01T08:25+01:00"]
    assert "moved or cancelled" in (await beats(kith))[0].reason


async def test_short_notice_is_announced_at_once_a_new_name_is_not_and_a_new_time_is(kith):
    path = await with_file(kith, event("Lunch", "20270301T120000"))
    for title, start in (("Call", "0814"), ("Call with Jo", "0814"), ("Call with Jo", "0825")):
        path.write_text(calendar(event(title, f"20270301T{start}00", uid="call")))
        await kith.until(REFRESH)

    assert await headlines(kith) == ["Call starts in 9 minutes", "Call with Jo starts in 10 minutes"]
    assert [each.title for each in kith.screen.showing.values()] == ["Call with Jo starts in 10 minutes"]


async def test_after_a_sleep_only_a_meeting_that_can_still_be_joined_is_announced(kith):
    over, long_begun = event("Over", "20270301T104500", minutes=10), event("Workshop", "20270301T090000", minutes=300)
    await with_file(kith, over, long_begun, event("Begun", "20270301T105600"))
    await kith.asleep_until("11:00")

    assert await headlines(kith) == ["Begun started 4 minutes ago"]
    await kith.asleep_until("12:00")
    assert not kith.screen.showing


async def test_an_alert_ignores_quiet_hours_and_the_daily_limit_but_not_the_pause(kith):
    await kith.engine.settings.change({"notify.quiet_hours": "07:00-12:00"})
    await change(kith, nudges_per_day=0, meeting_lead_minutes=5)
    await with_file(kith, event("First", "20270301T081000", minutes=5), event("Second", "20270301T083000"))
    await kith.until("08:20")
    await kith.engine.pause.begin("12 minutes")
    await kith.until("08:35")

    assert kith.screen.titles == kith.voice.titles == ["First starts in 5 minutes"]
    assert any("paused" in each.reason for each in await beats(kith))


@pytest.mark.parametrize("length", ["7 minutes", ""], ids=["runs out", "is ended"])
async def test_an_alert_that_falls_in_a_pause_comes_if_the_pause_ends_before_the_meeting(kith, length):
    await change(kith, meeting_lead_minutes=5)
    await with_file(kith, event("Review", "20270301T083000"))
    await kith.until("08:20")
    await kith.engine.pause.begin(length)
    await kith.until("08:26")
    assert kith.screen.titles == []

    await kith.until("08:27")
    if not length:
        await kith.engine.pause.end()
    await kith.until("08:45")

    assert kith.screen.titles == ["Review starts in 3 minutes"]


@pytest.mark.parametrize("wanted", [True, False])
async def test_during_a_meeting_speech_becomes_a_chime_unless_it_was_asked_for(kith, wanted):
    await change(kith, chime_in_meetings=wanted)
    await with_file(kith, event("Standup", "20270301T081500", minutes=10))
    await kith.remind("at 8:20am to take the pills")
    await kith.remind("at 8:26am to stretch")
    await kith.until("08:21")
    assert ("in a meeting" in (await kith.speech())[1]) == wanted
    await kith.engine.messages.say("Testing")
    await kith.until("08:27")

    assert [(each.title, each.chime) for each in kith.voice.heard[1:]] == [
        ("take the pills", wanted),
        ("Testing", False),
        ("stretch", False),
    ]


async def test_less_like_this_quiets_meetings_of_that_name_until_it_is_undone(kith):
    await with_file(kith, event("Lunch", "20270301T081500", "RRULE:FREQ=DAILY"), event("Board", "20270302T081500"))
    await kith.press("Less like this")
    assert kith.screen.titles[-1] == "No more nudges about meetings called “Lunch”."
    undo = kith.screen.heard[-1].buttons[0]
    await kith.asleep_until("2027-03-02T08:00")
    undo.press()
    await kith.asleep_until("2027-03-03T08:00")

    assert [line.split()[0] for line in await headlines(kith)] == ["Lunch", "Board", "Lunch"]
