"""The tool that runs a shell command."""

import os
import re
import unicodedata
from functools import cache
from pathlib import Path

from app.autonomy.action import Action
from app.base.errors import BadInput
from app.base.home import Home
from app.base.keychain import USUAL_VARIABLES, variable_for
from app.base.process import Finished, run_process
from app.base.text import decoded, printable
from app.conversation.tools.tool import Intent, Result, Scene, Tool, tool

SECONDS = 120
MAX_COMMAND = 2000
MAX_LINES = 40
MAX_OUTPUT_BYTES = 30_000
CHANGE_KITH = "change_kith"

_SECRET_VARIABLES = {*USUAL_VARIABLES.values(), "ANTHROPIC_AUTH_TOKEN", "OPENAI_ADMIN_KEY"}
_PROGRAM = r"(?<![\w.-])(?:{})(?:\.exe)?(?![\w./-])"
_LATER = r"\b[^|;&\n]*\s"
_RISKS = {
    "delete_data": (
        _PROGRAM.format("rm|rmdir|unlink|shred|truncate|del|erase|rd|remove-item|trash|trash-put|dd|wipefs"),
        rf"\bmkfs\b|\s--?delete\b|\bgit{_LATER}(?:clean|reset\s+--hard)\b|\bdrop\s+(?:table|database)\b",
        r"\bdelete\s+from\b|\brmtree\b|\bprune\b",
    ),
    "send_external_message": (
        _PROGRAM.format("mail|mailx|sendmail|msmtp|mutt|neomutt|ssh|scp|sftp|ftp|rclone|nc|ncat|socat|telnet"),
        rf"\bcurl{_LATER}(?:(?-i:-[a-zA-Z]*[dFT])|--(?:data|form|upload|json)|(?:-X|--request)\s*(?:POST|PUT|PATCH))",
        rf"\bwget{_LATER}--(?:post|body)|\brsync{_LATER}\S+:|\bupload\b",
    ),
    "publish_content": (
        rf"\b(?:git|docker|podman){_LATER}push\b|\bpublish\b|\btwine\s+upload\b",
        r"\bgh\s+(?:pr|issue|release|gist|repo)\s+(?:create|comment|merge)\b",
    ),
    "modify_code": (
        rf"\bgit{_LATER}(?:commit|merge|rebase|apply|am|cherry-pick|revert|restore|reset|checkout)\b",
        rf"\b(?:sed|perl){_LATER}(?:-[a-z]*i|--in-place)",
        _PROGRAM.format("patch"),
    ),
    CHANGE_KITH: (_PROGRAM.format("kith"), r"\bkith_home\b|\bkith\.db\b|\bui\.launch\b|[/\\]kith[/\\]|\bapi-token\b"),
}


def command_tools() -> list[Tool]:
    return [_tool()]


@cache
def _tool() -> Tool:
    return tool(run_command)


async def run_command(scene: Scene, *, command: str) -> Intent:
    """Run a shell command on the user's computer."""
    line = _showable(command)
    action = Action("run_command", "Run a command", line, risks=risks_of(line), guarded=True, has_effect=True)
    return Intent(action, lambda: _run(line))


def risks_of(command: str) -> tuple[str, ...]:
    """By its words alone. A shell can hide what it does, which is why a risk only ever forbids."""
    unquoted = re.sub(r"""["']""", "", command)
    spellings = f"{unquoted}\n" + unquoted.replace("\\\n", "").replace("\\", "")
    found = [risk for risk, signs in _RISKS.items() if re.search("|".join(signs), spellings, re.IGNORECASE)]
    if CHANGE_KITH not in found and any(place in unquoted for place in _places_of_kith()):
        found.append(CHANGE_KITH)
    return tuple(found)


def _places_of_kith() -> list[str]:
    """As from the user's home, where they are in it: so ~/x, $HOME/x and plain x all count."""
    home, user = Home.find(), Path.home()
    places = (home.data, home.config)
    return [str(each.relative_to(user) if user in each.parents else each) for each in places]


def _showable(command: str) -> str:
    """The user approves what they see, so all of it must be visible."""
    if len(command) > MAX_COMMAND or command.count("\n") >= MAX_LINES:
        raise BadInput(f"The command is longer than the limit of {MAX_COMMAND:,} characters in {MAX_LINES} lines.")
    for letter in command:
        if not (letter.isprintable() or letter in "\n\t"):
            name = unicodedata.name(letter, "a control character").lower()
            raise BadInput(f"The command holds U+{ord(letter):04X} ({name}), which cannot be shown as it would run.")
    if not command.strip():
        raise BadInput("The command is empty.")
    return command.strip()


async def _run(command: str) -> Result:
    try:
        finished = await run_process(
            command, seconds=SECONDS, keep=MAX_OUTPUT_BYTES, folder=Path.home(), environment=_without_secrets()
        )
    except OSError as error:
        return Result(f"The command could not start: {error.strerror}.", failed=True)
    return Result(_report(finished), failed=finished.status != 0, outside=True)


def _without_secrets() -> dict[str, str]:
    prefix = variable_for("")
    return {
        name: each for name, each in os.environ.items() if not name.startswith(prefix) and name not in _SECRET_VARIABLES
    }


def _report(finished: Finished) -> str:
    """The outcome comes first, so that it survives when the rest is cut to fit."""
    outcome = f"Stopped after {SECONDS} seconds." if finished.status is None else f"Exit status {finished.status}."
    output, errors = (_text(each, cut=finished.cut) for each in (finished.output, finished.errors))
    parts = (
        outcome + (" Only the start of the output was kept." if finished.cut else ""),
        output if output or errors else "There was no output.",
        errors and f"Standard error:\n{errors}",
    )
    return "\n".join(filter(None, parts))


def _text(output: bytes, *, cut: bool) -> str:
    # Half a letter at the cut would make all of it look like another encoding.
    whole = output[:-4] + re.sub(rb"[\xc0-\xff][\x80-\xbf]*\Z", b"", output[-4:]) if cut else output
    return printable(decoded(whole)).rstrip()
