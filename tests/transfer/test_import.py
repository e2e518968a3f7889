"""What arrives from each program, and the promises that hold for all of them."""

import asyncio
import json
import sqlite3
import threading
from contextlib import closing
from datetime import date, timedelta

import pytest
from sqlalchemy import text

from app.base.errors import BadInput, KithError
from app.identity.schema import MUST_ASK
from app.transfer.readers import pa_mode
from app.transfer.report import CAME_BEFORE, WAITING
from app.transfer.writer import steps, waiting
from tests.support.virtual import once
from tests.transfer import moving
from tests.transfer.moving import bring, cron, job, jobs, names, pulse, reasons, snapshot


def stored(kith):
    with closing(sqlite3.connect(kith.home.database)) as connection:
        return list(connection.iterdump())


async def remembered(kith):
    return {each.text: each for each in await kith.engine.memories.keeping.listed()}


async def tasks(kith):
    return {each.description: each for each in await kith.engine.tasks.active()}


async def test_an_openclaw_folder_arrives_whole(kith):
    report = await bring(kith, moving.OPENCLAW)

    identity = kith.engine.registry.primary
    assert (identity.core.name, identity.core.role) == ("Zoë", "a lighthouse keeper")
    assert (identity.personality.base_description, identity.relationship.principal) == ("dry and steady", "Renée")
    assert identity.backstory == "## Core\n\nSay the hard thing first, and kindly."
    memories = await remembered(kith)
    assert set(memories) == {
        "Takes café au lait\nwithout sugar",
        "Tomas: Allergic to walnuts",
        "Name: Renée Falk",
        "Cycles to work",
        "The boiler was serviced",
    }
    assert memories["The boiler was serviced"].at.date() == date(2027, 2, 11)
    assert {name: task.status for name, task in (await tasks(kith)).items()} == {
        "Stand-up": "active",
        "Dentist": "active",
        "Morning news": "paused",
    }
    assert "never fires" in reasons(report, "task")["Leap"]
    assert [each.text for each in await kith.engine.heartbeat.watches.all()] == ["Any email from the landlord"]
    checklist = (kith.home.pulses / "heartbeat-checklist" / "PULSE.md").read_text()
    assert "Is the ferry running?" in checklist
    assert "enabled: false" in checklist
    assert names(report.refused, "checklist") == ["Renew the passport"]


async def test_an_imported_reminder_rings_and_a_prompt_or_command_waits(kith, llm):
    await bring(kith, moving.OPENCLAW)
    await bring(kith, moving.HERMES, folder="hermes")
    await kith.until("2027-03-02T10:00")

    assert await kith.rings() == ["2027-03-01T15:00+01:00"]
    assert not [each for each in llm.unscripted if each.tools]


async def test_a_hermes_folder_arrives_whole(kith, tmp_path):
    await bring(kith, moving.HERMES)

    identity, arrived = kith.engine.registry.primary, await tasks(kith)
    assert (identity.core.name, identity.relationship.principal) == ("Juniper", "Idris")
    assert "The NAS is in the hall cupboard.\nIt has four bays." in await remembered(kith)
    assert arrived["Digest"].schedule.tz == "Asia/Tokyo"
    assert arrived["Disk"].status == "paused"
    assert arrived["Disk"].action.command == f"bash '{tmp_path / 'theirs' / 'scripts' / 'disk check.sh'}'"


async def test_nanobots_template_and_own_heartbeat_stay_behind(kith):
    report = await bring(kith, moving.NANOBOT, part="workspace")

    identity = kith.engine.registry.primary
    assert (identity.core.name, identity.relationship.principal) == ("Pip", "")
    assert set(await remembered(kith)) == {"Brief answers", "Bins go out on Tuesday"}
    assert list(await tasks(kith)) == ["Water"]
    assert "own upkeep" in reasons(report, "task")["heartbeat"]


async def test_pais_flat_files_make_one_identity(kith):
    await bring(kith, moving.PAI_FLAT)

    identity = kith.engine.registry.primary
    assert (identity.core.name, identity.core.full_name, identity.core.color) == ("Orin", "Orin Vale", "#0E8F7E")
    assert (identity.personality.traits.warmth, identity.personality.traits.precision) == (82, 91)
    voice = identity.voice.main
    assert (identity.voice.provider, voice.voice_id, voice.speed) == ("elevenlabs", "Voice0123456789abcde", 1.2)
    assert (identity.writing.style, identity.writing.avoid) == ("Short sentences.", ("Great question",))
    assert (identity.relationship.principal, identity.relationship.dynamic) == ("Maya", "mentor-student")
    assert identity.backstory == "I was first switched on in a library.\n\n## Our story\n\nWe met over a broken index."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("LIFEOS_CONFIG.toml", '[principal]\nname = "Ada"\n[da]\nname = "Orin"\n[da.voices.main]\nvoice_id = "v1"\n'),
        ("PAI_CONFIG.yaml", "PRINCIPAL:\n  NAME: Ada\nDA:\n  NAME: Orin\n  VOICE_ID: v1\n"),
        ("settings.json", '{"daidentity": {"name": "Orin", "voiceId": "v1"}, "principal": {"name": "Ada"}}'),
        ("DAIDENTITY.md", "- **Name:** Orin\n- **Voice (main):** `v1` (calm)\n\n**Principal:** Ada\n"),
        (
            "DA_IDENTITY.md",
            "---\ncore: {name: Orin}\nvoice: {main: {voice_id: v1}}\nrelationship: {principal: Ada}\n---\n# Orin\n",
        ),
    ],
)
async def test_each_release_of_pai_is_understood(kith, name, content):
    await bring(kith, {f"USER/{name}": content})

    identity = kith.engine.registry.primary
    assert (identity.core.name, identity.voice.main.voice_id, identity.relationship.principal) == ("Orin", "v1", "Ada")


async def test_pais_folder_brings_its_assistants_with_their_past(kith):
    report = await bring(kith, moving.PAI_FOLDER)

    vesper, scout = await kith.engine.registry.everyone()
    assert [(each.name, each.role, each.enabled) for each in (vesper, scout)] == [
        ("Vesper", "primary", True),
        ("Scout", "specialist", False),
    ]
    assert vesper.identity.personality.traits.curiosity == 88
    assert vesper.identity.relationship.dynamic == "commander-executor"
    assert "Being called a chatbot" in vesper.identity.backstory
    assert "DA_IDENTITY.yaml, line 7" in reasons(report, "field")["personality.traits.warmth"]
    [entry] = await kith.engine.growth.diary.entries()
    assert (entry.interaction_count, entry.mood, entry.avg_rating, entry.topics) == (8, "positive", 6.4, ("taxes",))
    assert "diary.jsonl, line 2" in reasons(report, "diary")["2027-02-30"]
    [opinion] = await kith.engine.growth.opinions.held()
    assert (opinion.confidence, opinion.source, opinion.evidence_count) == (0.85, "stated", 7)
    assert (await tasks(kith))["Review"].said == "Time to review"
    assert await kith.next_fire((await tasks(kith))["Call the bank"]) == "2027-03-02T10:00"
    assert [each.description for each in await kith.engine.tasks.history()] == ["Old"]


async def test_growth_from_before_the_import_is_shown_but_cannot_be_undone(kith):
    await bring(kith, moving.PAI_FOLDER)

    formed, first = await kith.engine.growth.log.events()
    assert [(each.type, each.undoable) for each in (formed, first)] == [("opinion_formed", False), ("milestone", False)]
    with pytest.raises(BadInput, match="before the import"):
        await kith.engine.growth.log.undo(formed.id)


async def test_of_more_opinions_than_there_is_room_for_the_weakest_are_archived(kith):
    listed = [{"topic": f"t{number}", "belief": "b", "confidence": number / 100} for number in range(53)]
    await bring(kith, {"opinions.yaml": json.dumps({"opinions": listed})})

    held = await kith.engine.growth.opinions.held(archived=True)
    assert (len(held), [each.topic for each in held if each.archived]) == (53, ["t2", "t1", "t0"])


async def test_pa_mode_brings_what_was_said_and_no_tools_result(kith):
    await bring(kith, moving.PA_MODE)

    decision = (await remembered(kith))["Keep logs as text"]
    assert (decision.category, decision.rationale, decision.origin) == ("decisions", "Easy to search", "imported")
    assert await kith.engine.memories.keeping.instructions() == "Answer in British English"
    [listed] = await kith.engine.memories.past.listed()
    shown = await kith.engine.memories.past.show(listed.id)
    assert [each.text for each in shown.turns] == ["How long do I boil marmalade?", "Until it sets."]
    assert shown.topics == ("marmalade",)
    assert shown.turns[0].text in [each.text for each in await kith.engine.recall.search("marmalade")]
    assert kith.engine.registry.primary is None


async def test_a_turn_that_is_cut_short_is_told_of(kith):
    log = moving.lines({"role": "user", "content": "word " * (pa_mode.MAX_TEXT // 4)})
    report = await bring(kith, {"history/2027-01-05_09-30-00.jsonl": log})

    assert [each.note for each in report.imported] == [pa_mode.CUT]


async def test_a_conversation_that_went_on_gains_only_its_new_turns(kith):
    await bring(kith, moving.PA_MODE)
    log = "state/personal-assistant/history/2027-01-05_09-30-00.jsonl"
    report = await bring(kith, {log: moving.PA_MODE[log] + moving.lines({"role": "user", "content": "It set"})})

    [listed] = await kith.engine.memories.past.listed()
    assert [each.kind for each in report.imported] == ["conversation"]
    assert len((await kith.engine.memories.past.show(listed.id)).turns) == 3


async def test_clawas_pulses_arrive_switched_off_and_a_workers_stay_its_own(kith):
    worker = {
        "clawas/fern/CLAW.md": "- **Name:** Fern\n",
        "clawas/fern/pulses/garden/PULSE.md": pulse("Hers", "manual"),
    }
    report = await bring(kith, moving.CLAWA | worker)

    assert [each.name for each in await kith.engine.registry.everyone()] == ["Moss", "Fern"]
    assert set(await remembered(kith)) == {"They usually dislike: long preambles"}
    garden = kith.home.pulses / "garden"
    assert (garden / "PULSE.md").read_text() == moving.CLAWA["pulses/garden/PULSE.md"].replace("true", "false")
    assert (garden / "AGENTS.md").read_text() == "Mind the frost.\n"
    assert (kith.home.pulses / "@fern" / "garden" / "PULSE.md").exists()
    assert "every 0m" in reasons(report, "pulse")["odd"]


async def test_a_pulse_of_the_same_name_is_not_replaced(kith):
    moving.lay_out(kith.home.pulses, {"garden/PULSE.md": (mine := pulse("Mine", "manual"))})
    await bring(kith, moving.CLAWA)

    assert (kith.home.pulses / "garden" / "PULSE.md").read_text() == mine
    assert "Garden" in (kith.home.pulses / "garden-2" / "PULSE.md").read_text()


async def test_of_a_programs_instructions_only_the_users_own_are_kept(kith):
    agents = "# Agents\n\n## Start\n\nRead SOUL.md first.\n\n## House rules\n\n- Never book before ten\n"
    report = await bring(kith, {"SOUL.md": "Be kind.", "AGENTS.md": agents})

    assert await kith.engine.memories.keeping.instructions() == "- Never book before ten"
    assert names(report.refused, "instruction") == ["AGENTS.md: Start"]


@pytest.mark.parametrize("program", moving.EVERYONE)
async def test_the_preview_is_the_import_and_a_second_import_adds_nothing(kith, tmp_path, program):
    source = moving.lay_out(tmp_path / "theirs", moving.EVERYONE[program])
    files, empty = snapshot(source), stored(kith)
    preview = await kith.engine.imports.run(str(source), dry_run=True)
    assert (stored(kith), kith.home.pulses.exists()) == (empty, False)

    report = await bring(kith, {})
    assert report == preview
    assert report.imported
    assert snapshot(source) == files

    kept, pulses = stored(kith), snapshot(kith.home.pulses)
    again = await bring(kith, moving.EVERYONE[program], folder="a copy elsewhere")
    assert not again.imported
    assert sum(each.reason == CAME_BEFORE for each in again.refused) == len(report.imported)
    assert (stored(kith), snapshot(kith.home.pulses)) == (kept, pulses)


async def test_what_was_finished_changed_or_forgotten_does_not_come_back(kith):
    await bring(kith, moving.OPENCLAW)
    arrived = await tasks(kith)
    await kith.engine.tasks.cancel(arrived["Stand-up"].id)
    await kith.engine.tasks.resume(arrived["Morning news"].id)
    await kith.engine.tasks.purge(older_than=timedelta())
    await kith.engine.memories.forgetting.memory((await remembered(kith))["Cycles to work"].id)
    await kith.meet({"core.name": "Zed"})

    later = jobs(job("Stand-up", cron("0 10 * * 1-5")), job("New", cron("0 6 * * *")))
    report = await bring(kith, moving.OPENCLAW | {"cron/jobs.json": later, "workspace/SOUL.md": "Changed."})

    assert [each.name for each in report.imported] == ["New"]
    assert (await tasks(kith))["Morning news"].status == "active"


async def test_where_there_is_a_primary_it_stays_and_another_is_added(kith):
    mine = await kith.meet({"core.name": "Zoë"})
    report = await bring(kith, moving.OPENCLAW)

    assert kith.engine.registry.primary == mine
    assert [(each.name, each.role) for each in await kith.engine.registry.everyone()][1:] == [("Zoë 2", "worker")]
    assert "calls you Sam" in reasons(report, "user")["Renée"]


async def test_autonomy_is_only_ever_tightened_unless_the_user_trusts_it(kith):
    report = await bring(kith, moving.PAI_FLAT)
    await bring(kith, moving.PAI_FOLDER, folder="second")
    await bring(kith, {"DA_IDENTITY.md": "**Name:** Rex\n\n**Can initiate:** run_command"}, folder="third", trust=True)

    orin, vesper, _, rex = (each.identity.autonomy for each in await kith.engine.registry.everyone())
    assert (orin.can_initiate, orin.must_ask) == (("create_reminder",), ("posting anything", *MUST_ASK))
    assert names(report.refused, "autonomy") == ["Orin: run_command"]
    assert (vesper.can_initiate, vesper.cost_ceiling_per_action) == ((), 0.1)
    assert vesper.must_ask[0] == "Spending money, of any amount"
    assert rex.can_initiate == ("run_command",)


async def test_a_list_of_bans_that_cannot_be_read_leaves_nothing_allowed(kith):
    await bring(kith, {"DA_IDENTITY.yaml": f"core: {{name: Rex}}\nautonomy:\n  must_ask: [{'x' * 501}]\n"})

    assert kith.engine.registry.primary.autonomy.can_initiate == ()


@pytest.mark.parametrize(
    "placeholder",
    [
        "[Short name]",
        "{DA.NAME}",
        "{{DA_NAME}}",
        "YOUR_NAME_HERE",
        "_(pick one)_",
        "*pick one you like*",
        "`[name]`",
        "User",
    ],
)
async def test_a_placeholder_never_becomes_a_name(kith, placeholder):
    card = f"- **Name:**\n  {placeholder}\n- **Vibe:** calm\n"
    await bring(kith, {"IDENTITY.md": card, "USER.md": f"- **Name:** {placeholder}\n"})

    identity = kith.engine.registry.primary
    assert (identity.core.name, identity.relationship.principal, identity.backstory) == ("Kith", "", "")
    assert not await remembered(kith)


async def test_when_the_last_step_fails_nothing_has_arrived(kith, monkeypatch):
    def fail(*_):
        raise KithError("The disk is full.")

    before = stored(kith)
    monkeypatch.setattr(steps, "STEPS", (*steps.STEPS, fail))
    with pytest.raises(KithError, match="full"):
        await bring(kith, moving.OPENCLAW)

    assert (stored(kith), kith.home.pulses.exists(), kith.engine.registry.primary) == (before, False, None)


async def test_when_the_commit_fails_the_pulses_are_taken_out_again(kith, monkeypatch):
    def spoil(writing, _):
        writing.tx.execute(text("PRAGMA defer_foreign_keys=ON"))
        writing.tx.execute(text("INSERT INTO imported VALUES ('key', 'nobody')"))

    before = stored(kith)
    monkeypatch.setattr(steps, "STEPS", (*steps.STEPS, spoil))
    with pytest.raises(Exception, match="FOREIGN KEY"):
        await bring(kith, moving.CLAWA)

    assert (stored(kith), kith.home.pulses.exists()) == (before, False)


async def test_when_the_pulses_cannot_be_written_nothing_else_is_kept(kith):
    kith.home.pulses.write_text("in the way")
    before = stored(kith)
    with pytest.raises(KithError, match="cannot write"):
        await bring(kith, moving.CLAWA)

    assert stored(kith) == before


async def test_an_import_that_is_cancelled_midway_keeps_nothing(kith, monkeypatch):
    loop, midway, cancelled = asyncio.get_running_loop(), asyncio.Event(), threading.Event()

    def wait(*_):
        loop.call_soon_threadsafe(midway.set)
        cancelled.wait(60)

    monkeypatch.setattr(steps, "STEPS", (*steps.STEPS[:3], wait, *steps.STEPS[3:]))
    running = asyncio.ensure_future(bring(kith, moving.OPENCLAW))
    await midway.wait()
    running.cancel()
    await asyncio.wait([running])
    cancelled.set()
    await kith.engine.database.write(lambda _: None)

    assert (await tasks(kith), await kith.engine.registry.everyone()) == ({}, [])


async def test_62_notes_are_62_memories_and_progress_is_told(kith):
    told = []
    notes = "".join(f"- The key to shed {number} is under pot {number}\n" for number in range(62))
    await bring(kith, {"MEMORY.md": notes}, progress=told.append)

    assert len(await remembered(kith)) == 62
    assert (told[-1].done, told[-1].total) == (62, 62)


async def test_a_note_keeps_whom_it_is_about(kith):
    notes = """## Family
- Ana
  - Allergic to bananas
  - Her son
\t\t- Plays chess
 - Tom snores

| Thing | Where |
|:---|---|
| Keys | hall |
"""
    files = {
        "MEMORY.md": notes,
        "memory/old-car.md": "- Needs new tyres",
        "memory/people/b.md": "# Bruno\n\n- Is vegan",
        "memory/projects/shed.md": "- The roof leaks",
    }
    report = await bring(kith, files)

    assert set(await remembered(kith)) == {
        "Family: Ana",
        "Family: Ana: Allergic to bananas",
        "Family: Ana: Her son",
        "Family: Ana: Her son: Plays chess",
        "Family: Tom snores",
        "Family: Keys: hall",
        "old car: Needs new tyres",
        "Bruno: Is vegan",
        "shed: The roof leaks",
    }
    assert names(report.refused, "memory") == ["Thing: Where"]


async def test_a_long_import_lets_a_reminder_ring_first_but_waits_no_more_than_a_minute(kith, monkeypatch):
    monkeypatch.setattr(waiting, "ITEMS_IN_A_SECOND", 1 / 600)
    await kith.add("pills", once("2027-03-01T08:00:30"))
    await kith.add("stretch", once("2027-03-01T08:05"))
    told = asyncio.Queue()
    running = asyncio.ensure_future(bring(kith, {"MEMORY.md": "- The boiler is new"}, progress=told.put_nowait))

    assert (await told.get()).doing == WAITING
    await kith.until(timedelta(seconds=31))
    assert (kith.screen.titles, await remembered(kith)) == (["pills"], {})

    await kith.until(timedelta(seconds=2))
    assert names((await running).imported, "memory") == ["The boiler is new"]
