from datetime import UTC, datetime, timedelta

from tests.support.on_desktop import wait_for


def test_a_notification_is_kept_in_the_inbox_even_with_no_desktop(either):
    either.json("notify", "older")
    sent = either.json("notify", "-", typed="<b>the build</b> is done\n")

    assert (sent["message"], sent["task_id"], sent["missed"]) == ("<b>the build</b> is done", None, False)
    assert {"channel": "desktop", "status": "unavailable"}.items() <= sent["deliveries"][0].items()
    assert [message["message"] for message in either.json("inbox")] == [sent["message"], "older"]
    assert [message["id"] for message in either.json("inbox", "--limit", 1)] == [sent["id"]]
    assert "desktop: unavailable" in either.says("inbox")


def test_an_empty_or_endless_message_is_refused(either):
    assert "empty" in either.refuses("notify", " ")
    assert "the limit is 2,000" in either.refuses("say", "x" * 2001)
    assert either.says("inbox") == "Kith has said nothing yet.\n"


def test_saying_with_no_sound_device_fails_and_saying_while_muted_does_not(either):
    assert either.refuses("say", "hello", status=1)

    assert either.json("mute")["muted"]
    assert either.says("say", "hello").startswith("Not said")
    assert "Speech is muted." in either.says("status")
    assert not either.json("unmute")["muted"]


def test_a_pause_lasts_as_long_as_was_said_or_else_until_resume(either):
    until = datetime.fromisoformat(either.json("pause", "for", "2", "hours")["paused_until"])
    assert timedelta(minutes=110) < until - datetime.now(UTC) <= timedelta(hours=2)

    assert either.says("pause") == "Paused until `kith resume`. Reminders still appear.\n"
    assert either.json("status")["paused"]
    assert either.json("resume") == {"muted": False, "paused": False, "paused_until": None}
    assert either.refuses("pause", "banana")
    assert not either.json("status")["paused"]


def test_a_reminder_reaches_the_inbox_with_its_exact_time(served):
    task = served.json("remind", "in 1 second to stretch")

    [message] = wait_for(lambda: served.json("inbox"), "the reminder")

    assert (message["task_id"], message["message"], message["state"]) == (task["id"], "stretch", "open")
    assert (message["due_at"], message["missed"]) == (task["schedule"]["at"], False)
    assert datetime.fromisoformat(message["sent_at"]) >= datetime.fromisoformat(message["due_at"])
    assert [(each["status"], each["fire_count"]) for each in served.json("schedule", "history")] == [("completed", 1)]


def test_a_question_asked_by_one_process_is_answered_in_the_next(real):
    question = real.json("ask", "remind me to water the plants")
    answer = real.json("ask", "in 3 hours")

    assert (question["reply"][-1], question["cost"], question["task"]) == ("?", 0, None)
    assert answer["task"]["description"] == "water the plants"
    assert answer["reply"].startswith("Saved “water the plants”")


def test_asking_nothing_is_bad_input(either):
    assert "Nothing was said" in either.refuses("ask", "-")
