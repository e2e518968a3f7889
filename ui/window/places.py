"""The pages of the main window, in the sidebar's order."""

from collections.abc import Callable
from dataclasses import dataclass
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


def places(
    desk: Desk, key: QuickKey, show: Callable[[str], None], interview: Callable[[str | None], None]
) -> list[Place]:
    def chat() -> Page:
        from ui.chat.page import ChatPage

        return ChatPage(desk, show)

    def memory() -> Page:
        from ui.memory.page import MemoryPage

        return MemoryPage(desk, show)

    def cost() -> Page:
        from ui.cost.page import CostPage

        return CostPage(desk, show)

    def identity() -> Page:
        from ui.identity.page import IdentityPage

        return IdentityPage(desk, interview)

    def settings() -> Page:
        from ui.settings.page import SettingsPage

        return SettingsPage(desk, key, show)

    quick_ask = partial(show, "quick-ask")
    today, *lists = (
        Place(view.title.lower(), view.title, view.icon, partial(TaskPage, view, desk, quick_ask))
        for view in (TODAY, TASKS, HISTORY)
    )
    return [
        today,
        Place("chat", "Chat", "chat", chat),
        *lists,
        Place("inbox", "Inbox", "inbox", partial(InboxPage, desk)),
        Place("memory", "Memory", "memory", memory),
        Place("identity", "Assistant", "assistant", identity),
        Place("cost", "Cost", "cost", cost),
        Place("settings", "Settings", "settings", settings),
        Place("health", "Health", "health", partial(HealthPage, desk)),
    ]
