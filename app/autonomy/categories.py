"""The kinds of action that the gate tells apart, and which of them a user's own words mean."""

import re
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Category:
    name: str
    label: str
    covers: str
    signs: str
    """A pattern for the phrases that mean it."""


_TASKS = r"(reminder|task|alarm|schedul)"
_REMOVING = r"(delet|remov|eras|wip|destroy|trash|purg|drop|cancel|throw|get rid)"
CATEGORIES = (
    Category(
        "create_reminder",
        "Set reminders",
        "Adding and cancelling your tasks",
        rf"(creat|set|add|mak|chang|mov|touch)\w*\b.*\b{_TASKS}|schedul|reschedul",
    ),
    Category("cancel_task", "Cancel reminders", "Only the cancelling", rf"cancel|{_REMOVING}.*\b({_TASKS}|anything)"),
    Category("log_learning", "Remember things", "Saving a memory", r"remember|memori[sz]|memory|keep notes"),
    Category("send_notification", "Speak up", "Nudges that a model decides on", r"notif|nudg|interrupt|disturb"),
    Category("routine_checks", "Look things up", "Your tasks, calendar, mail, memories and the web", r"routine check"),
    Category("web", "Use the web", "Only searching and reading pages", r"web|brows|internet|online|google"),
    Category("delegate", "Delegate", "Only handing work to another assistant", r"delegat"),
    Category(
        "run_command",
        "Run commands",
        "Any shell command, with all your rights",
        r"(command|shell|terminal|script|sudo|install|execut)|run\w*\b.*\b(program|code|anything)",
    ),
    Category(
        "send_external_message",
        "Send messages",
        "Messages to other people, and commands and MCP tools that seem to send or upload",
        r"send|e-?mail|mail|text|messag|repl(y|ies)|contact|call|phon|upload|shar(e|ing)|forward|writ\w* to",
    ),
    Category(
        "financial_action",
        "Spend money",
        "Commands and MCP tools that seem to pay or buy",
        r"money|spend|pay|buy|purchas|order|financ|bank|card|invest|trad(e|ing)|subscri|book|transfer|donat",
    ),
    Category("delete_data", "Delete data", "Commands and MCP tools that seem to delete", rf"{_REMOVING}|overwrit"),
    Category(
        "modify_code",
        "Change code",
        "Commands that seem to edit or commit files",
        r"cod(e|ing)|commit|merg|repo(s|sitor\w*)?\b|(edit|chang|modif|touch)\w*\b.*\bfile",
    ),
    Category(
        "publish_content",
        "Publish",
        "Commands and MCP tools that seem to publish or push",
        r"publish|post|tweet|blog|social|deploy|releas|push|public",
    ),
)
LABELS = {category.name: category.label for category in CATEGORIES}
WITHIN = {"cancel_task": "create_reminder", "web": "routine_checks", "delegate": "routine_checks"}
"""Those that are allowed with a wider one, unless they are forbidden by themselves."""
TOOLS_WITHIN = {"web_fetch": "web", "web_search": "web"}
_EXACT = re.compile(r"[\w.:-]*[_:][\w.:-]*")
_EVERYTHING = re.compile(r"(do )?(anything|everything)( at all| alone| without asking( me)?( first)?)?")


def named(entry: str) -> str:
    """An entry of a list, as the name that it would be: "Run command" is `run_command`."""
    return "_".join(entry.casefold().strip(" .").split())


def meant_by(entry: str) -> frozenset[str]:
    """What an entry of `must_ask` forbids. Reading a phrase widely can only make Kith ask more."""
    phrase = " ".join(entry.casefold().strip(" .").split())
    if named(entry) in LABELS or _EXACT.fullmatch(phrase):
        return frozenset({named(entry)})
    if _EVERYTHING.fullmatch(phrase):
        return frozenset({*LABELS, "mcp"})
    return frozenset(each.name for each in CATEGORIES if re.search(rf"\b(?:{each.signs})", phrase))


def forbidden(must_ask: Iterable[str]) -> frozenset[str]:
    return frozenset(name for entry in must_ask for name in (named(entry), *meant_by(entry)))
