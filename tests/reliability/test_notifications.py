"""`kith serve` and a real notification service."""

from tests.support.on_desktop import end, wait_for
from tests.support.served import in_seconds


def start_muted(served):
    process = served.serve()
    served.call("mute", on=True)
    return process


def wait_for_state(served, text, state):
    wait_for(lambda: served.message(text)["state"] == state, f"{text!r} to be {state}")


def test_a_reminder_stays_on_screen_as_text_and_its_buttons_work(served, screen):
    start_muted(served)
    served.add("tea\n<b>hot</b> & sweet", in_seconds(0))
    screen.wait_until(1)
    served.delivery("tea\n<b>hot</b> & sweet", "desktop")
    screen.press("Snooze")
    wait_for_state(served, "tea\n<b>hot</b> & sweet", "snoozed")
    screen.wait_until(0)

    [shown] = screen.take_all()
    assert (shown["appname"], shown["summary"], shown["timeout"]) == ("Kith", "tea", 0)
    assert shown["body"].startswith("&lt;b&gt;hot&lt;/b&gt; &amp; sweet")


def test_done_by_command_and_quitting_leave_no_dead_buttons(served, screen):
    process = start_muted(served)
    tea, _ = served.add("tea", in_seconds(0)), served.add("toast", in_seconds(0))
    screen.wait_until(2)
    served.call("tasks.done", task_id=tea["id"])
    screen.wait_until(1)
    end(process)

    assert (process.returncode, screen.count()) == (0, 0)


def test_a_service_that_starts_after_kith_is_picked_up(served, screen):
    screen.stop_service()
    start_muted(served)
    served.add("tea", in_seconds(0))
    failure = served.delivery("tea", "desktop")
    assert (failure["status"], "No notification service" in failure["detail"]) == ("failed", True)

    screen.start_service()
    wait_for(lambda: served.delivery("tea", "desktop")["status"] == "delivered", "the retry")
    assert screen.count() == 1
    screen.press("Done")
    wait_for_state(served, "tea", "completed")


def test_a_service_that_restarts_gets_back_what_it_showed_with_working_buttons(served, screen):
    start_muted(served)
    dismissed = served.add("dismissed", in_seconds(0))
    served.delivery("dismissed", "desktop")
    screen.take_all()
    served.add("tea", in_seconds(0))
    served.delivery("tea", "desktop")
    screen.stop_service()
    screen.start_service()
    screen.wait_until(1)

    # The new service gave "tea" the number that "dismissed" had.
    served.call("tasks.done", task_id=dismissed["id"])
    screen.press("Done")
    wait_for_state(served, "tea", "completed")
    served.add("toast", in_seconds(0))
    served.delivery("toast", "desktop")
    assert [shown["summary"] for shown in screen.take_all()] == ["tea", "toast"]


def test_the_doctor_checks_each_part_and_names_the_remedy(served, screen):
    start_muted(served)
    sound = {check["name"]: check["status"] for check in served.call("doctor")}
    screen.stop_service()
    [broken] = [check for check in served.call("doctor") if check["name"] == "notifications"]

    assert {sound[name] for name in ("runner", "database", "notifications", "sound", "keyring")} == {"ok"}
    assert (broken["status"], "notification service" in broken["remedy"]) == ("warning", True)
