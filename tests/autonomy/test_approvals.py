"""An action that needs the user's leave."""

import asyncio
import shlex
from datetime import timedelta

import pytest

from app.autonomy import queue
from app.base.errors import BadInput
from tests.support.waiting import eventually


@pytest.fixture
def tally(tmp_path):
    """A file that gets a line each time its command runs."""

    class Tally:
        path = tmp_path / "tally"
        command = f"echo ran >> {shlex.quote(str(path))}; echo finished"

        def runs(self):
            return len(self.path.read_text().split()) if self.path.exists() else 0

    return Tally()


async def wants_to_run(kith, llm, *commands):
    llm.say(calls=[("run_command", {"command": command}) for command in commands])
    reply = await kith.engine.conversation.ask("could you tidy up?")
    await kith.engine.settled()
    return reply


async def test_it_waits_in_the_reply_the_queue_the_inbox_and_a_popup(kith, llm):
    reply = await wants_to_run(kith, llm, "uname -a")

    [approval], [message], [popup] = await kith.engine.approvals.waiting(), await kith.inbox(), kith.screen.heard
    assert (approval.action, approval.detail, reply.approval_ids) == ("run_command", "uname -a", (approval.id,))
    assert all("uname -a" in text for text in (reply.text, message.text, popup.body))
    assert [button.label for button in popup.buttons] == ["Approve", "Deny"]
    assert kith.voice.heard == []


async def test_it_survives_a_restart_runs_once_and_the_conversation_goes_on(kith, llm, tally):
    [approval_id] = (await wants_to_run(kith, llm, tally.command)).approval_ids
    await kith.off_until("08:10")
    assert tally.runs() == 0

    llm.say("All tidy.")
    first, second = await asyncio.gather(
        *(kith.engine.approvals.approve(approval_id) for _ in range(2)), return_exceptions=True
    )

    assert (first.sequel.reply, first.approval.state, tally.runs()) == ("All tidy.", "done", 1)
    assert "approved already" in str(second)
    assert "finished" in llm.requests[-1].last.results[0].text
    assert [message.state for message in await kith.inbox() if message.kind == "approval"] == ["completed"]
    assert await kith.engine.approvals.waiting() == []


async def test_approving_on_the_popup_brings_the_reply_as_a_popup(kith, llm):
    await wants_to_run(kith, llm, "echo hi")
    llm.say("It said hi.")
    await kith.press("Approve")

    assert [each.title for each in kith.screen.showing.values()] == ["It said hi."]


async def test_what_a_popup_cannot_show_whole_cannot_be_approved_on_it(kith, llm):
    await wants_to_run(kith, llm, f"echo {'harmless ' * 40}; echo not so harmless")

    assert [button.label for button in kith.screen.heard[0].buttons] == ["Review", "Deny"]


async def test_a_denial_runs_nothing_and_the_model_learns_of_it(kith, llm, tally):
    [approval_id] = (await wants_to_run(kith, llm, tally.command)).approval_ids
    await kith.press("Deny")
    with pytest.raises(BadInput, match="denied already"):
        await kith.engine.approvals.approve(approval_id)
    llm.say("Fine.")
    await kith.ask("how did that go?")

    assert "denied" in llm.requests[-1].text
    assert tally.runs() == 0


@pytest.mark.parametrize(
    ("command", "popups", "end"), [("uname", ["08:30", "10:30"], "12:30"), ("rm -r old", ["08:30"], "09:00")]
)
async def test_silence_brings_reminders_and_then_counts_as_a_refusal(kith, llm, command, popups, end):
    await wants_to_run(kith, llm, command)
    [approval] = await kith.engine.approvals.waiting()
    assert approval.expires_at == kith.at(end)

    for count, at in enumerate(popups, 1):
        await kith.until(kith.at(at) - timedelta(seconds=1))
        assert len(kith.screen.heard) == count
        await kith.until(at)
        assert len(kith.screen.heard) == count + 1
    await kith.until(end)

    assert [message.state for message in await kith.inbox()] == ["expired"]
    assert (kith.screen.showing, await kith.engine.approvals.waiting()) == ({}, [])
    assert not [task for task in await kith.engine.tasks.active(built_in=True) if queue.JOB in task.id]


async def test_it_expires_even_if_no_timer_has_noticed(kith, llm, tally):
    [approval_id] = (await wants_to_run(kith, llm, tally.command)).approval_ids
    await kith.engine.runner.stop(seconds=0)
    kith.clock.jump(to=kith.at("13:00"))

    assert await kith.engine.approvals.waiting() == []
    with pytest.raises(BadInput, match="expired"):
        await kith.engine.approvals.approve(approval_id)
    assert tally.runs() == 0


async def test_the_model_goes_on_only_when_all_of_a_step_is_decided(kith, llm):
    first, second = (await wants_to_run(kith, llm, "echo one", "echo two")).approval_ids

    assert "one" in (await kith.engine.approvals.approve(first)).sequel.reply
    llm.say("Both done.")
    assert (await kith.engine.approvals.approve(second)).sequel.reply == "Both done."
    assert len(llm.requests[-1].last.results) == 2


async def test_asking_again_makes_no_second_approval(kith, llm, tally):
    ids = [(await wants_to_run(kith, llm, tally.command)).approval_ids for _ in range(2)]
    llm.say("Done.")
    await kith.engine.approvals.approve(ids[0][0])

    assert (ids[0], tally.runs()) == (ids[1], 1)


async def test_an_outage_after_the_action_does_not_hide_that_it_ran(kith, llm, tally):
    [approval_id] = (await wants_to_run(kith, llm, tally.command)).approval_ids
    llm.down = True
    decision = await kith.engine.approvals.approve(approval_id)

    assert (decision.approval.state, tally.runs()) == ("done", 1)
    assert "finished" in decision.sequel.reply


async def test_an_action_that_quitting_cut_off_is_reported_and_not_run_again(kith, llm, tally):
    [approval_id] = (await wants_to_run(kith, llm, f"{tally.command}; sleep 60")).approval_ids
    approving = asyncio.ensure_future(kith.engine.approvals.approve(approval_id))
    await eventually(tally.runs, "the command to start")
    await kith.off_until("08:05")
    await asyncio.wait([approving])

    assert "was interrupted" in (await kith.inbox())[0].text
    assert ((await kith.engine.approvals.get(approval_id)).state, tally.runs()) == ("interrupted", 1)


async def test_it_runs_only_as_shown(kith, llm):
    await kith.meet({"autonomy.must_ask": ["cancel my reminders"]})
    task = await kith.remind("tomorrow at 9am to buy stamps")
    llm.say(calls=[("cancel_task", {"id": task.id})])
    [approval_id] = (await kith.engine.conversation.ask("I no longer need stamps")).approval_ids
    await kith.ask("move buy stamps to Friday at 10am")

    assert "Nothing was done" in (await kith.engine.approvals.approve(approval_id)).sequel.reply
    assert await kith.next_fire(task) == "2027-03-05T10:00"


async def test_tomorrow_still_means_the_day_that_was_shown(kith, llm):
    await kith.meet({"autonomy.can_initiate": []})
    await kith.until("23:30")
    llm.say(calls=[("create_task", {"text": "tomorrow at 9am call Jo"})])
    [approval_id] = (await kith.engine.conversation.ask("Jo wants a word")).approval_ids
    await kith.until("00:30")
    llm.say("Saved.")
    await kith.engine.approvals.approve(approval_id)

    assert [await kith.next_fire(task) for task in await kith.engine.tasks.active()] == ["2027-03-02T09:00"]


async def test_a_must_do_reminder_is_not_cancelled_on_a_models_word(kith, llm):
    task = await kith.add("insulin", {"type": "recurring", "cron": "0 9 * * *"}, must_do=True)
    llm.say(calls=[("cancel_task", {"id": task.id})])

    assert (await kith.engine.conversation.ask("simplify my life")).approval_ids
    assert await kith.next_fire(task) == "2027-03-01T09:00"


async def test_a_reply_that_could_pass_the_ceiling_is_not_sent_until_it_is_approved(kith, scripted):
    await kith.meet({"autonomy.cost_ceiling_per_action": 0.001})
    await scripted.connect(kith, priced=True)
    await kith.ask("tell me a story")
    [approval] = await kith.engine.approvals.waiting()
    assert (approval.action, approval.sensitive, scripted.requests) == ("spend", True, [])

    scripted.say("Once upon a time.")
    decision = await kith.engine.approvals.approve(approval.id)

    assert decision.sequel.reply == "Once upon a time."
    assert 0 < decision.sequel.cost <= float(approval.detail.partition("$")[2])


async def test_the_ceiling_holds_for_all_the_steps_of_a_reply_together(kith, scripted):
    await scripted.connect(kith, priced=True)
    for _ in range(5):
        scripted.say(calls=[("list_tasks", {})], usage=(1000, 3000))
    reply = await kith.engine.conversation.ask("go round in circles")

    assert reply.approval_ids
    assert 0.05 < reply.cost <= 0.10


async def test_a_model_cannot_bury_the_user_in_approvals(kith, llm):
    for step in range(3):
        await wants_to_run(kith, llm, *(f"echo {step} {each}" for each in range(8)))

    assert len(await kith.engine.approvals.waiting()) == queue.MAX_WAITING


@pytest.mark.parametrize("restarts", [False, True])
async def test_undo_takes_back_what_was_approved_and_not_an_earlier_change(kith, llm, restarts):
    await kith.meet({"autonomy.must_ask": ["cancel my reminders"]})
    task = await kith.remind("tomorrow at 9am to buy stamps")
    llm.say(calls=[("cancel_task", {"id": task.id})])
    llm.say("It is gone.")
    [approval_id] = (await kith.engine.conversation.ask("I no longer need stamps")).approval_ids
    await kith.ask("remind me at 5pm to stretch")
    if restarts:
        kith.settings = kith.engine.settings.now
        await kith.off_until("08:01")
    await kith.engine.approvals.approve(approval_id)

    await kith.ask("undo")

    assert [each.description for each in await kith.engine.tasks.active()] == ["stretch", "buy stamps"]
