from PySide6.QtWidgets import QListView

from tests.support.at_the_windows import buttons
from ui.window.main import LEAST_SIZE


async def test_every_page_and_every_tab_can_be_reached_in_the_smallest_window(user):
    await user.kith.meet()
    await user.open("today")
    window = user.shell.window
    window.resize(*LEAST_SIZE)
    titles = []
    for number in range(1, 11):
        await user.press(f"Ctrl+{number % 10}")
        titles.append(window.page.title)
        assert window.page.minimumSizeHint().width() <= window.page.width(), window.page.title
    assert (titles[:3], len(set(titles))) == (["Today", "Chat", "Tasks"], 10)
    assert window.findChild(QListView, "places").verticalScrollBar().maximum() == 0

    tabs = (await user.open("settings")).tabs
    for action in buttons(tabs)["All tabs"].menu().actions():
        action.trigger()
        await user.settle()
        assert tabs.current == action.text()
        assert tabs.bar.rect().contains(tabs.bar.tabRect(tabs.bar.currentIndex()).center())
