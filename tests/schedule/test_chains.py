"""Events, gates, pipelines, context and outputs."""

from datetime import timedelta

import pytest

from app.base.errors import BadInput
from app.schedule import kinds, triggers
from app.schedule.task import Outcome
from tests.support.virtual import cron, once, script

NINE, MANUAL = once("2027-03-01T09:00"), {"type": "manual"}
DEPLOY = {"type": "event", "event": "deploy"}


def after(task, **fields):
    return {"type": "after_task", "task": task.id, **fields}


async def texts(kith):
    await kith.until(timedelta())
    return [message.text for message in reversed(await kith.inbox())]


async def test_each_event_fires_once_and_a_repeated_key_not_at_all(kith):
    await kith.add("deployed", DEPLOY)
    results = [await kith.engine.triggers.event("Deploy", payload=f"v{key}", key=key) for key in "121"]
    await kith.engine.triggers.event("other")

    assert [each.repeated for each in results] == [False, False, True]
    assert await texts(kith) == ["deployed\nv1", "deployed\nv2"]
    assert [(each.state, each.outside) for each in await kith.inbox()] == [("open", True)] * 2


async def test_events_that_come_at_once_wait_their_turn_and_outlast_a_stop(kith):
    await kith.add("echo", DEPLOY, action=script("cat"))
    await kith.engine.runner.stop(seconds=0)

    def flood(tx):
        for payload in ("one", "$(two)", "three"):
            triggers.happened(tx, "deploy", now=kith.clock.now(), payload=payload)

    await kith.engine.database.write(flood)
    await kith.off_until("08:30")

    assert await texts(kith) == ["one", "$(two)", "three"]


async def test_an_event_is_awaited_only_while_a_task_listens(kith):
    task = await kith.add("deployed", DEPLOY)
    assert await kith.engine.database.read(lambda tx: triggers.awaited(tx, "deploy"))
    await kith.engine.tasks.hold(task.id)

    assert not await kith.engine.database.read(lambda tx: triggers.awaited(tx, "deploy"))


async def test_done_ahead_does_not_end_a_task_that_waits_for_an_event(kith):
    task = await kith.add("deployed", DEPLOY)
    await kith.engine.answers.done(task.id)
    with pytest.raises(BadInput, match="no time to put off"):
        await kith.engine.answers.snooze(task.id)
    await kith.engine.triggers.event("deploy")

    assert await texts(kith) == ["deployed"]


@pytest.mark.parametrize(
    ("compose", "named"), [("all", ["weekend", "time_between"]), ("first_deny", ["weekend"]), ("any", [])]
)
async def test_gates_compose_and_the_log_names_those_that_held(kith, compose, named):
    gates = ["weekend", "work_day", {"kind": "time_between", "params": {"start": "10pm", "end": "06:00"}}]
    task = await kith.add("stretch", NINE, gates={"compose": compose, "gates": gates})
    await kith.until("09:01")

    [entry, _] = await kith.engine.tasks.log(task.id)
    assert [part.split()[1].rstrip(":") for part in entry.reason.split("; ") if part] == named
    assert (entry.kind, len(await kith.inbox())) == (("held", 0) if named else ("fired", 1))


@pytest.mark.parametrize(
    ("gate", "days"),
    [
        ({"kind": "weekdays", "days": "tue,sat"}, [2, 6]),
        ({"kind": "work_day", "not": True}, [6, 7]),
        ("working_hours", [1, 2, 3, 4, 5]),
        ("outside_quiet_hours", [1, 2, 3, 4, 5, 6, 7]),
        ({"kind": "user_active", "within_minutes": 90}, [1]),
        ({"kind": "user_idle", "minutes": 3 * 1440}, [4, 5, 6, 7]),
    ],
)
async def test_a_gate_lets_through_just_its_days(kith, gate, days):
    await kith.add("stretch", cron("0 9 * * *"), gates=[gate])
    kith.engine.triggers.active()
    await kith.until("2027-03-07T12:00")

    assert [int(at[8:10]) for at in await kith.rings()] == days


async def test_a_broken_gate_loses_no_reminder_and_lets_no_script_run(kith, monkeypatch):
    monkeypatch.setitem(kinds.GATES, "broken", kinds.Kind(lambda *_: 1 / 0, lambda _: "it works"))
    await kith.add("pills", NINE, gates=["broken"])
    await kith.add("wipe", NINE, gates=["broken"], action=script("echo wiped"))
    await kith.until("09:01")

    assert await texts(kith) == ["pills"]


async def test_a_run_by_hand_passes_no_gate(kith):
    task = await kith.add("stretch", MANUAL, gates=["weekend"])
    await kith.engine.runner.run_now(task.id)

    assert await texts(kith) == ["stretch"]


@pytest.mark.parametrize(("answer", "then"), [("done", "hang it up"), ("skip", "buy socks")])
async def test_a_pipeline_follows_the_answer_once_however_often_it_is_reopened(kith, answer, then):
    await kith.add("hang it up", MANUAL, idempotency_key="hang")
    task = await kith.add("laundry", NINE, pipeline={"on_complete": "hang", "on_skip": {"description": "buy socks"}})
    await kith.until("09:01")
    for _ in range(2):
        await getattr(kith.engine.answers, answer)(task.id)
        await kith.until(timedelta(minutes=1))
        await kith.engine.answers.reopen((await kith.inbox())[-1].id)

    assert await texts(kith) == ["laundry", then]


async def test_a_script_completes_or_fails_by_its_status(kith):
    pipeline = {"on_complete": [{"description": "it worked"}], "on_fail": [{"description": "it broke"}]}
    await kith.add("good", NINE, action=script("true"), pipeline=pipeline, output="log")
    await kith.add("bad", once("2027-03-01T09:30"), action=script("false"), pipeline=pipeline)
    await kith.until("10:00")

    assert await texts(kith) == ["it worked", "“bad” failed: it ended with status 1.", "it broke"]


async def test_after_task_waits_its_delay_and_ends_with_a_one_off(kith):
    first = await kith.add("start the machine", NINE)
    second = await kith.add("empty it", after(first, delay_minutes=50))
    await kith.until("09:10")
    await kith.engine.answers.done(first.id)
    await kith.off_until("09:30")
    await kith.until("12:00")

    assert await kith.rings() == ["2027-03-01T09:00+01:00", "2027-03-01T10:00+01:00"]
    assert (await kith.engine.tasks.get(second.id)).status == "completed"


async def test_undoing_done_takes_back_what_was_to_follow(kith):
    first = await kith.add("start the machine", NINE)
    await kith.add("empty it", after(first, delay_minutes=50))
    await kith.until("09:10")
    await kith.engine.tasks.undo(await kith.engine.answers.done(first.id))
    await kith.until("12:00")
    assert await texts(kith) == ["start the machine"]

    await kith.engine.answers.done(first.id)
    await kith.until("13:00")
    assert await texts(kith) == ["start the machine", "empty it"]


@pytest.mark.parametrize(
    "links",
    [
        [{"pipeline": {"on_complete": "a"}}],
        [{"pipeline": {"on_complete": "b"}}, {"pipeline": {"on_skip": "c"}}, {"pipeline": {"on_fail": "a"}}],
        [{"schedule": {"type": "after_task", "task": "b"}, "pipeline": {"on_complete": "b"}}, {}],
        [{"pipeline": {"on_complete": {"description": "between", "pipeline": {"on_complete": "a"}}}}],
    ],
)
async def test_a_cycle_is_refused_and_nothing_is_added(kith, links):
    forms = [
        {"id": name, "description": name, "schedule": MANUAL} | link for name, link in zip("abc", links, strict=False)
    ]
    with pytest.raises(BadInput, match=r"a cycle: “.” starts"):
        await kith.engine.tasks.add(forms)

    assert await kith.engine.tasks.active() == []


async def test_a_task_that_another_names_is_not_purged(kith):
    first = await kith.add("first", MANUAL)
    await kith.add("second", MANUAL, pipeline={"on_complete": first.id})
    await kith.engine.answers.done(first.id)

    assert await kith.engine.tasks.purge(older_than=timedelta()) == []


async def test_output_goes_where_it_is_sent(kith, tmp_path):
    file = tmp_path / "notes" / "log.md"
    await kith.add("filed", cron("0 9,10 * * *"), kind="output", output={"destination": "file", "target": str(file)})
    await kith.add("silent", NINE, output="inbox")
    await kith.add("spoken", NINE, output={"destination": "channel", "target": "voice"})
    await kith.add("logged", NINE, kind="recap", output="log")
    await kith.until("10:01")

    assert file.read_text() == "## 2027-03-01 09:00\n\nfiled\n\n## 2027-03-01 10:00\n\nfiled\n"
    assert (kith.screen.titles, kith.voice.titles) == ([], ["spoken"])
    assert sorted(await texts(kith)) == ["filed", "filed", "silent", "spoken"]


async def test_a_file_that_cannot_be_written_loses_no_text(kith, tmp_path):
    await kith.add("sum", NINE, action=script("echo 42"), output={"destination": "file", "target": str(tmp_path)})
    await kith.until("09:01")

    assert await texts(kith) == ["“sum” failed: its output's target is not a file.\n42"]
    assert len(kith.screen.heard) == 1


async def test_the_users_own_words_are_remembered_and_a_scripts_are_not(kith):
    await kith.add("I am vegetarian", NINE, kind="output", output="memory")
    await kith.add("fetch", NINE, action=script("echo I love spam"), output="memory")
    await kith.until("09:01")

    assert [memory.text for memory in await kith.engine.memories.keeping.listed()] == ["I am vegetarian"]


async def test_a_watcher_with_nothing_to_say_posts_nothing(kith):
    task = await kith.add("disk", NINE, kind="watcher", action=script("true"))
    await kith.until("09:01")

    assert (await kith.inbox(), await kith.log(task)) == ([], ["added", "fired", "silent"])


async def test_a_prompt_is_given_the_context_that_it_asks_for(kith):
    given = []

    async def prompter(task, run):
        given.append(task)
        return Outcome("done")

    kith.engine.runner.prompter = prompter
    await kith.engine.memories.keeping.add("I live in Leeds")
    await kith.add("pills", NINE)
    await kith.add("secret", NINE, private=True)
    await kith.add("sum up", once("2027-03-01T10:00"), action={"type": "prompt"}, context=["tasks", "owner_facts"])
    await kith.add("react", DEPLOY, action={"type": "prompt"})
    await kith.until("10:01")
    await kith.engine.triggers.event("deploy", payload="v2 is out")
    await kith.until("10:02")

    recap, reaction = (task.action.prompt for task in given)
    assert ("pills (today at 09:00): open" in recap, "Leeds" in recap, "secret" in recap) == (True, True, False)
    assert reaction.endswith("\nv2 is out")
    assert [task.outside for task in given] == [False, True]


async def test_a_hidden_task_rings_and_is_in_no_list(kith):
    task = await kith.add("stretch", cron("0 9 * * *"), hidden=True)
    await kith.until("09:01")

    assert kith.screen.titles == ["stretch"]
    assert (await kith.engine.tasks.active(), await kith.engine.agenda.days()) == ([], [])
    assert (await kith.engine.board.glance()).overdue == 0
    assert task.id in [each.id for each in await kith.engine.tasks.active(built_in=True)]


async def test_a_meeting_holds_a_task_back_until_it_ends(kith, tmp_path):
    lines = ["BEGIN:VCALENDAR", "BEGIN:VEVENT", "UID:1", "SUMMARY:Review", "DTSTART:20270301T080000Z"]
    (feed := tmp_path / "work.ics").write_text("\n".join([*lines, "DURATION:PT30M", "END:VEVENT", "END:VCALENDAR"]))
    kith.home.config.write_text(f"[[calendars]]\nsource = '{feed}'\n")
    kith.engine.settings.refresh()
    await kith.add("water", {"type": "window", "window": "09:00-12:00"}, gates=["not_in_meeting"])
    await kith.until("09:40")

    [water] = [message for message in await kith.inbox() if message.text == "water"]
    assert kith.on_the_wall(water.sent_at) == "2027-03-01T09:30"
