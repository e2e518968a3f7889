"""The pages in docs/ say what the program does."""

import re
from pathlib import Path

import pytest

from app.api import routes
from app.base import chord, documents, keychain, settings
from app.base.text import MEGABYTE
from app.cli import commands, tasks, when
from app.cli.commands import parts, upkeep
from app.cli.parser import build_parser
from app.conversation import replies, requests
from app.identity import registry, schema
from app.schedule import agenda, form, runner, script
from app.schedule.tasks import MAX_AT_ONCE
from app.voice.spoken import MAX_SPOKEN_CHARACTERS
from app.when import limits
from app.when.reading import MAX_TEXT

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def rows(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines() if line.startswith("| ")]


def fields_under(heading):
    """The names in the first column of the table that follows."""
    table = re.search(rf"{re.escape(heading)}.*?\|---[-|]*\n(.*?)\n\n", page("commands.md"), re.DOTALL)[1]
    return {name for row in rows(table) for name in re.findall(r"`(\w+)`", row[0])}


def usages(table, words=("kith",)):
    for command in table:
        if command.run:
            yield " ".join([*words, command.name, *map(usage_of, command.arguments)]), command.help
        yield from usages(command.commands, (*words, command.name))


def usage_of(argument):
    name, options = argument
    value = options.get("metavar", name.lstrip("-").upper())
    if name.startswith("--"):
        return f"[{name}]" if "action" in options else f"[{name} {value}]"
    return f"[{value}]" if options.get("nargs") in ("?", "*") else value


def test_every_command_is_described_with_its_arguments():
    described = {row[0].strip("`"): row[1] for row in rows(page("commands.md")) if re.match("`kith [a-z]", row[0])}
    helps = dict(usages(commands.COMMANDS))

    assert described.keys() == helps.keys()
    assert [usage for usage, help_text in helps.items() if not described[usage].startswith(help_text)] == []
    assert re.findall(r"`([a-z-]+)`", described["kith show WINDOW"]) == list(upkeep.WINDOWS)


def test_every_command_has_its_help(capsys):
    for usage, help_text in usages(commands.COMMANDS):
        words = re.match(r"kith((?: [a-z][a-z-]*)+)", usage)[1].split()
        with pytest.raises(SystemExit, match="0"):
            build_parser(only=words[0]).parse_args([*words, "--help"])
        assert help_text.replace(" ", "") in "".join(capsys.readouterr().out.split())


def test_the_example_can_be_added_and_every_field_is_described(served):
    example = re.search(r"```json\n(.*?)```", page("commands.md"), re.DOTALL)[1]

    task, _ = served.json("schedule", "add", "-", typed=example)

    assert fields_under("### Task") == task.keys()
    assert fields_under("| Field of `schedule`") == {name.rstrip("_") for name in form.ScheduleForm.model_fields}
    assert fields_under("| Field of `action`") == form.ActionForm.model_fields.keys()
    assert fields_under("### Reading") == served.json("when", "at 5pm stretch").keys()
    assert fields_under("### Message") == served.json("notify", "hello").keys()
    assert fields_under("### Assistant") == served.json("da", "add", "Scout").keys()
    assert fields_under("### Status") == served.json("status").keys()


def test_every_setting_is_described_with_its_default():
    described = [row for row in rows(page("settings.md")) if re.fullmatch(r"`[a-z]+\.\w+`", row[0]) and len(row) == 3]

    assert described == [[f"`{each.name}`", f"`{each.default}`", each.help] for each in settings.every_setting()]


@pytest.mark.parametrize(
    ("what", "numbers"),
    {
        "A sentence, a description or a message": [MAX_TEXT],
        "A task file": [tasks.MAX_FILE_BYTES / MEGABYTE],
        "Tasks added in one call": [MAX_AT_ONCE],
        "The input of `when --batch`": [when.MAX_BATCH_BYTES / MEGABYTE],
        "An HTTP body": [routes.MAX_BODY_BYTES / MEGABYTE],
        "`config.toml`": [settings.MAX_FILE_BYTES / MEGABYTE],
        "`--limit`": [parts.MAX_LIMIT],
        "Days of an agenda": [agenda.MAX_DAYS],
        "Entries of an agenda": [agenda.MAX_ITEMS],
        "The hotkey": [chord.MAX_LENGTH],
        "A key's name, and the key": [keychain.MAX_NAME, keychain.MAX_SECRET],
        "Any time": [limits.FIRST_YEAR, limits.LAST_YEAR],
        "`every_seconds`": [limits.MIN_INTERVAL_SECONDS, limits.MAX_INTERVAL_SECONDS],
        "Lines in `cron` or `rrule`": [limits.MAX_LINES],
        "One such line": [limits.MAX_LINE_LENGTH],
        "`count`": [limits.MAX_COUNT],
        "Entries in `except`": [limits.MAX_EXCEPTIONS],
        "Entries in `tags`": [form.MAX_TAGS],
        "A tag, `idempotency_key` or `created_by`": [form.MAX_LABEL],
        "`command`": [form.MAX_COMMAND],
        "`timeout_seconds`": [form.MAX_TIMEOUT_SECONDS],
        "An identity file, or a file of answers": [documents.MAX_BYTES, documents.MAX_VALUES, documents.MAX_DEPTH],
        "A name": [schema.MAX_NAME],
        "A role, or an item of a list": [schema.MAX_LINE],
        "Other prose": [schema.MAX_PROSE],
        "The backstory": [schema.MAX_BACKSTORY],
        "Items in a list": [schema.MAX_ITEMS],
        "Assistants": [registry.MAX_ASSISTANTS],
        "A script's output": [script.KEPT_OUTPUT_BYTES],
        "Scripts running at once": [runner.SCRIPTS_AT_ONCE],
        "Speech": [MAX_SPOKEN_CHARACTERS],
        "Reminders listed in a reply": [replies.MOST_LISTED],
        'Choices in "Which one?"': [requests.MOST_OFFERED],
    }.items(),
)
def test_a_stated_limit_is_the_one_in_force(what, numbers):
    stated = dict(rows(page("limits.md")))[what]

    assert [int(number) for number in re.findall(r"\d+", stated.replace(",", ""))] == numbers
