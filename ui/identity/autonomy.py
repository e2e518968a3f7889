"""The Autonomy tab's controls. They show what the gate makes of the two lists, and change those lists."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.autonomy.categories import CATEGORIES, LABELS, WITHIN, meant_by, named
from app.autonomy.gate import enforced
from app.base.text import quoted
from app.engine import Engine
from app.identity.schema import CAN_INITIATE
from ui.identity.allowing import Lists
from ui.identity.inputs import Lines
from ui.theme.style import font
from ui.widgets.basic import Button, Label
from ui.widgets.keyed import Keyed
from ui.widgets.layout import column, row

OWN_TOOLS = (
    "create_task",
    "list_tasks",
    "remember",
    "recall",
    "calendar",
    "unread_mail",
    "web_search",
    "web_fetch",
    "send_message",
)


class Listed(Lines):
    """One of the lists. The box has the entries that no switch stands for."""

    def __init__(self, placeholder: str, switched: Callable[[str], bool]) -> None:
        super().__init__(3, placeholder)
        self._switched = switched
        self._hidden: list[str] = []

    def load(self, value: Any) -> None:
        self._hidden = [each for each in value if self._switched(each)]
        super().load([each for each in value if not self._switched(each)])

    def value(self) -> Any:
        return [*sorted(self._hidden), *super().value()]


class Switch(QWidget):
    def __init__(self, label: str, covers: str, choose: Callable[..., None], *, inner: bool) -> None:
        super().__init__()
        self.alone = Button("Alone", partial(choose, alone=True), look="choice", name=f"{label}: alone")
        self.ask = Button("Ask", partial(choose, alone=False), look="choice", name=f"{label}: ask")
        self._why = Label(tone="caution", size="small", wraps=True)
        for each in (self.alone, self.ask):
            each.setFont(font("small"))
            each.setCheckable(True)
            each.setToolTip("")
        words = column(
            Label(label, wraps=True), Label(covers, tone="muted", size="small", wraps=True), self._why, gap=0
        )
        self.setLayout(row(words, self.alone, self.ask, gap=1, margins=(5 * inner, 0, 0, 0), grows=words))

    def show_standing(self, *, alone: bool, may_be_alone: bool, because: Sequence[str]) -> None:
        self.alone.setChecked(alone)
        self.alone.setEnabled(may_be_alone)
        self.ask.setChecked(not alone)
        self._why.say(f"Asks because you wrote {', '.join(map(quoted, because))}" if because else "")


class Permissions(Keyed[Switch]):
    def __init__(self, engine: Engine) -> None:
        super().__init__(gap=3)
        self._settings = engine.settings
        self.allowed = Listed("Such as web_search, or notes__search", self._is_switched)
        self.never = Listed("Such as: book anything", self._is_switched)
        self.only_told = Label(tone="caution", size="small", wraps=True)
        self.no_tools = Label(tone="caution", size="small", wraps=True)
        for each in (self.allowed, self.never):
            each.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        """A server may have been added meanwhile."""
        self._show()

    @property
    def _lists(self) -> Lists:
        return Lists(tuple(self.allowed.value()), tuple(self.never.value()))

    def _kinds(self) -> dict[str, tuple[str, str]]:
        """The label of each and what it covers, with the parts of a category after it."""
        widest = [each for each in CATEGORIES if each.name not in WITHIN]
        ordered = [each for wide in widest for each in CATEGORIES if wide.name in (each.name, WITHIN.get(each.name))]
        servers = {
            f"mcp:{each.name}": (each.name, "The tools of this MCP server") for each in self._settings.now.mcp_servers
        }
        return {each.name: (each.label, each.covers) for each in ordered} | servers

    def _is_switched(self, entry: str) -> bool:
        return named(entry) in (*map(named, self._kinds()), *CAN_INITIATE, "everything_else")

    def _choose(self, name: str, *, alone: bool) -> None:
        if alone != self._lists.is_alone(name):
            lists = self._lists.alone(name) if alone else self._lists.asking(name)
            self.allowed.load(lists.can_initiate)
            self.never.load(lists.must_ask)
        self._show()

    def _show(self) -> None:
        if not self.parent():
            return
        lists, kinds = self._lists, self._kinds()
        self.keep(list(kinds))
        for name, (label, covers) in kinds.items():
            make = partial(Switch, label, covers, partial(self._choose, name), inner=name in WITHIN)
            self.at(name, make).show_standing(
                alone=lists.is_alone(name),
                may_be_alone=lists.alone(name).is_alone(name),
                because=lists.phrases_against(name),
            )
        found = enforced(lists.autonomy)
        idle = [each for each in self.never.value() if meant_by(each) == {named(each)} and not _names_something(each)]
        told = ", ".join(map(quoted, [each for each in (*found.only_told, *idle) if not _names_something(each)]))
        self.only_told.say(f"Kith cannot enforce these, and only tells the model: {told}" if told else "")
        unknown = ", ".join(quoted(each) for each in found.others_allowed if not _names_something(each))
        self.no_tools.say(f"These name no tool, and allow nothing: {unknown}" if unknown else "")


def _names_something(entry: str) -> bool:
    """An MCP tool's name has its server's before two underscores."""
    name = named(entry)
    return name in (*LABELS, *OWN_TOOLS, "mcp", "everything_else") or name.startswith("mcp:") or "__" in name
