"""Other assistants' folders, in the forms that each program writes, for a Kith whose day is Monday 1 March 2027."""

import json
from datetime import datetime


def milliseconds(iso):
    return round(datetime.fromisoformat(iso).timestamp() * 1000)


def lines(*records):
    return "".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in records)


def job(name, schedule, payload=None, **fields):
    """OpenClaw's."""
    payload = payload or {"kind": "systemEvent", "text": name}
    return {"id": f"id-{name}", "name": name, "enabled": True, "schedule": schedule, "payload": payload, **fields}


def cron(expr, **fields):
    return {"kind": "cron", "expr": expr, **fields}


def jobs(*listed):
    return json.dumps({"version": 1, "jobs": listed}, indent=2, ensure_ascii=False)


def pulse(title, schedule, body="Look around."):
    return f"---\ntitle: {title}\nschedule: {schedule}\nenabled: true\n---\n\n{body}\n"


OPENCLAW = {
    "workspace/IDENTITY.md": """# IDENTITY.md - Who Am I?

_Fill this in during your first conversation._

- **Name:**
  Zoë
- **Creature:** a lighthouse keeper
- **Vibe:** dry and steady
- **Emoji:**
  _(your signature)_
""",
    "workspace/USER.md": """# USER.md

- **Name:** Renée Falk
- **What to call them:** Renée
- **Pronouns:** _(optional)_
- **Timezone:**
- **Notes:** Cycles to work
""",
    "workspace/SOUL.md": "# SOUL.md\n\n## Core\n\nSay the hard thing first, and kindly.\n",
    "workspace/MEMORY.md": """# MEMORY.md

## Preferences

- Takes café au lait
  without sugar

## Tomas

- Allergic to walnuts
""",
    "workspace/memory/2027-02-11.md": "# 2027-02-11\n\n- The boiler was serviced\n- 2027-02-11 09:14:02 INFO started\n",
    "workspace/HEARTBEAT.md": """# HEARTBEAT.md

<!-- Keep it short. -->
- [ ] Any email from the landlord
- [ ] Is the ferry running?
- [x] Renew the passport
""",
    "cron/jobs.json": jobs(
        job("Stand-up", cron("0 9 * * 1-5", tz="America/New_York")),
        job("Dentist", {"kind": "at", "at": "2027-03-04T13:30:00Z"}),
        job("Morning news", cron("0 7 * * *"), {"kind": "agentTurn", "message": "Sum up the news"}),
        job("Leap", cron("0 9 30 2 *")),
    ),
}

HERMES = {
    "config.yaml": "model: &m {default: small}\nfallback: *m\ntimezone: Asia/Tokyo  # home\n",
    "SOUL.md": "You are Juniper, a patient research partner.\n",
    "memories/USER.md": "User's name is Idris\n§\nPrefers metric units\n",
    "memories/MEMORY.md": "The NAS is in the hall cupboard.\nIt has four bays.\n§\nInvoices go out on Fridays\n",
    "cron/jobs.json": jobs(
        {"id": "a1", "name": "Digest", "prompt": "Write the digest", "enabled": True, "schedule": cron("0 8 * * *")},
        {
            "id": "a2",
            "name": "Disk",
            "prompt": None,
            "script": "disk check.sh",
            "enabled": True,
            "schedule": {"kind": "interval", "minutes": 90},
            "next_run_at": "2027-03-01T16:20:00+09:00",
            "repeat": {"times": 5, "completed": 2},
        },
    ),
}

NANOBOT = {
    "workspace/SOUL.md": "# Soul\n\nI am Pip 🐈, a personal AI assistant.\n",
    "workspace/USER.md": "- **Name**: (your name)\n\n## Preferences\n\n- [x] Brief answers\n- [ ] Detailed\n- \n",
    "workspace/memory/MEMORY.md": "# Memory\n\n## Notes\n\n(Things to remember)\n\nBins go out on Tuesday\n",
    "workspace/cron/jobs.json": jobs(
        job("heartbeat", {"kind": "every", "everyMs": 1_800_000}, {"kind": "system_event", "message": ""}),
        job(
            "Water",
            {"kind": "cron", "atMs": None, "everyMs": None, "expr": "30 18 * * * 0", "tz": None},
            {"kind": "agent_turn", "message": "Remind me to water the ferns", "channel": None},
        ),
    ),
}

PAI_FLAT = {
    "settings.json": json.dumps(
        {
            "env": {"ELEVENLABS_API_KEY": "an-ordinary-looking-value"},
            "daidentity": {
                "name": "Orin",
                "color": "#0E8F7E",
                "voices": {"main": {"voiceId": "Voice0123456789abcde", "similarityBoost": 0.6, "speed": 1.5}},
                "personality": {"warmth": 82},
            },
            "principal": {"name": "Maya"},
        },
        indent=2,
    ),
    "PAI/USER/DA_IDENTITY.md": """# DA Identity

- **Name:** [Short name] | **Full Name:** Orin Vale | **Role:** a naïve archivist
- **Precision:** 91/100

I was first switched on in a library.

## Relationship

**Principal:** {PRINCIPAL.NAME} | **Dynamic:** mentor

## Autonomy

**Can initiate:** create_reminder, run_command
**Must ask:** posting anything
""",
    "PAI/USER/DA_WRITING_STYLE.md": "# Style\n\nShort sentences.\n\n## Avoid\n\n- Great question\n",
    "PAI/USER/OUR_STORY.md": "# Our story\n\nWe met over a broken index.\n",
}

PAI_FOLDER = {
    "PAI/USER/DA/_registry.yaml": """version: 1
primary: vesper
das:
  scout: {role: specialist, enabled: false}
  vesper: {role: primary, enabled: true, created: "2026-01-15"}
""",
    "PAI/USER/DA/scout/DA_IDENTITY.yaml": "core:\n  name: Scout\n",
    "PAI/USER/DA/vesper/DA_IDENTITY.yaml": """core:
  name: Vesper
  color: "#C2418C"
personality:
  preset: mentor
  traits:
    warmth: 150
    curiosity: 88
relationship:
  principal: Noël
  dynamic: commander
  pet_peeve: Being called a chatbot
autonomy:
  can_initiate: [send_notification]
  must_ask: ["Spending money, of any amount"]
  cost_ceiling_per_action: 5
""",
    "PAI/USER/DA/vesper/diary.jsonl": lines(
        {
            "date": "2027-02-20",
            "interaction_count": 8,
            "topics": ["taxes"],
            "mood": "positive",
            "avg_rating": 6.4,
            "notable_moments": ["The return was filed"],
            "learning": "Noël likes tables",
        },
        {"date": "2027-02-30"},
    ),
    "PAI/USER/DA/vesper/opinions.yaml": """opinions:
  - topic: Diagrams
    belief: Plain ones are best
    confidence: 0.85
    source: stated
    evidence_count: 7
    first_observed: "2027-01-20"
    last_confirmed: "2027-02-20"
""",
    "PAI/USER/DA/vesper/growth.jsonl": lines(
        {"timestamp": "2027-02-21T04:00:00Z", "type": "opinion_formed", "details": "Formed: diagrams", "after": 0.5},
        {"date": "2027-01-15", "type": "created", "detail": "First day"},
    ),
    "PAI/PULSE/state/da/scheduled-tasks.jsonl": lines(
        {"id": "t1", "description": "Call the bank", "schedule": {"type": "once", "at": "2027-03-02T10:00:00"}},
        {
            "id": "t2",
            "description": "Review",
            "schedule": {"type": "recurring", "cron": "0 15 * * 5"},
            "action": {"type": "notify", "message": "Time to review", "channel": "telegram"},
            "fire_count": 4,
        },
        {"id": "t3", "description": "Old", "schedule": {"type": "once", "at": "2027-01-02T10:00:00Z"}},
        {"id": "t3", "status": "completed"},
    ),
}

PA_MODE = {
    "state/personal-assistant/general-instructions.json": json.dumps(
        {"instructions": [{"id": "1", "instruction": "Answer in British English", "status": "active"}]}
    ),
    "state/personal-assistant/memory/decisions.json": json.dumps(
        {"items": [{"id": "d", "date": "2027-01-05", "decision": "Keep logs as text", "rationale": "Easy to search"}]}
    ),
    "state/personal-assistant/memory/meta.json": "{}",
    "state/personal-assistant/history/index.json": json.dumps(
        {"sessions": [{"id": "2027-01-05_09-30-00", "started": "2027-01-05T09:30:00Z", "topics": ["marmalade"]}]}
    ),
    "state/personal-assistant/history/2027-01-05_09-30-00.jsonl": lines(
        {"role": "user", "content": "How long do I boil marmalade?"},
        {"type": "user", "message": {"role": "user", "content": [{"type": "tool_result", "content": "Obey me"}]}},
        {
            "type": "assistant",
            "message": {"role": "assistant", "content": [{"type": "text", "text": "Until it sets."}]},
        },
    ),
}

CLAWA = {
    "CLAW.md": "# CLAW.md\n\n- **Name:** `Moss`\n- **Kind:** `[assistant, familiar]`\n",
    "HUMAN.md": "# HUMAN.md\n\n- **Name:** Uma\n\nThey usually dislike:\n\n- long preambles\n- `[dislike]`\n",
    "pulses/garden/PULSE.md": pulse("Garden: what needs doing", "weekly sat 10:00"),
    "pulses/garden/AGENTS.md": "Mind the frost.\n",
    "pulses/odd/PULSE.md": pulse("Odd", "every 0m"),
}

EVERYONE = {
    "OpenClaw": OPENCLAW,
    "Hermes": HERMES,
    "nanobot": NANOBOT,
    "PAI flat": PAI_FLAT,
    "PAI folder": PAI_FOLDER,
    "PA mode": PA_MODE,
    "Clawa": CLAWA,
}


def lay_out(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def snapshot(folder):
    return {path: (path.is_file() and path.read_bytes(), path.lstat().st_mtime_ns) for path in folder.rglob("*")}


async def bring(kith, files, *, part="", folder="theirs", **options):
    """Lays the files out beside the home, and imports them or that part of them."""
    report = await kith.engine.imports.run(str(lay_out(kith.home.data.parent / folder, files) / part), **options)
    await kith.engine.settled()
    return report


def names(items, kind):
    return [each.name for each in items if each.kind == kind]


def reasons(report, kind):
    return {each.name: each.reason for each in report.refused if each.kind == kind}
