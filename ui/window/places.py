"""The pages of the main window, in the sidebar's order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ui.quick_key import QuickKey
from ui.window.desk import Desk
from ui.window.health_page import HealthPage
from ui.window.inbox_page import InboxPage
from ui.window.page import Page
from ui.window.task_pages import HISTORY, TASKS, TODAY, TaskPage


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    """As `kith show` takes it."""
    title: str
    icon: str
    build: Callable[[], Page]
    keys: str = ""
    """Empty for the next digit."""


def places(
    desk: Desk, key: QuickKey, show: Callable[[str], None], interview: Callable[[str | None], None]
) -> list[Place]:
    def chat() -> Page:
        from ui.chat.page import ChatPage

        return ChatPage(desk, show)

    def memory() -> Page:
        from ui.memory.page import MemoryPage

        return MemoryPage(desk, show)

    def people() -> Page:
        from ui.people.page import PeoplePage

        return PeoplePage(desk, show)

    def routines() -> Page:
        from ui.routines.page import RoutinesPage

        return RoutinesPage(desk, show)

    def growth() -> Page:
        from ui.growth.page import GrowthPage

        return GrowthPage(desk, show)

    def cost() -> Page:
        from ui.cost.page import CostPage

        return CostPage(desk, show)

    def identity() -> Page:
        from ui.identity.page import IdentityPage

        return IdentityPage(desk, interview)

    def settings() -> Page:
        from ui.settings.page import SettingsPage

        return SettingsPage(desk, key, show)

    today, *lists = (
        Place(view.title.lower(), view.title, view.icon, partial(TaskPage, view, desk, show))
        for view in (TODAY, TASKS, HISTORY)
    )
    every = [
        today,
        Place("chat", "Chat", "chat", chat),
        *lists,
        Place("inbox", "Inbox", "inbox", partial(InboxPage, desk, show)),
        Place("routines", "Routines", "repeat", routines, "Ctrl+Shift+U"),
        Place("people", "People", "people", people, "Ctrl+Shift+P"),
        Place("memory", "Memory", "memory", memory),
        Place("identity", "Assistant", "assistant", identity),
        Place("growth", "Growth", "growth", growth),
        Place("cost", "Cost", "cost", cost),
        Place("settings", "Settings", "settings", settings, "Ctrl+,"),
        Place("health", "Health", "health", partial(HealthPage, desk)),
    ]
    digits = iter("1234567890")
    return [each if each.keys else replace(each, keys=f"Ctrl+{next(digits)}") for each in every]
