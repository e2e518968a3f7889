from PySide6.QtWidgets import QApplication

from tests.support.calendars import event, with_file


async def reached(user, *keys):
    names = []
    for key in keys:
        await user.press(key)
        names.append(QApplication.focusWidget().accessibleName())
    return names


async def test_tab_gets_past_the_tabs_of_an_empty_list(user):
    page = await user.open("memory")
    page.tabs.bar.setFocus()

    assert await reached(user, "Tab", "Shift+Tab") == ["Add a memory", "Parts of memory"]


async def test_tab_comes_to_an_account_where_it_stands_and_not_last(user):
    page = await user.open("settings/Accounts")
    await with_file(user.kith, "X-WR-CALNAME:Team", event("Standup", "20270301T100000"))
    await user.open("settings/Accounts")
    page.tabs.bar.setFocus()

    assert await reached(user, "Tab", "Tab") == ["Check Team now", "Edit Team"]
