"""The real keyring and a real ntfy server."""

import pytest
from PySide6.QtWidgets import QLineEdit

from app.base import keychain
from tests.support.at_the_windows import buttons, said
from tests.support.ntfy import Topic, ntfy  # noqa: F401 (a fixture)
from tests.ui.settings.real_keyring import RealKeyring
from ui.settings.phone.forms import HAND_AHEAD, EmailForm


def lines(window):
    return {each.accessibleName(): each for each in window.findChildren(QLineEdit)}


async def test_ntfy_is_tested_kept_in_the_keyring_and_removed(desktop, at, user, ntfy, monkeypatch):  # noqa: F811
    keyring = RealKeyring(desktop, monkeypatch)
    await at.turn_to("Phone")
    await user.click(at.page, "ntfy")
    fields = lines(user.dialog)
    topic = Topic(ntfy, fields["Topic"].text())
    fields["Server"].setText(f"{ntfy}/not/there")
    await user.click(user.dialog, "Test and add")
    assert "Not saved. 127.0.0.1 did not accept the message (404)." in said(user.dialog)

    fields["Server"].setText(ntfy)
    await user.click(user.dialog, "Test and add")
    assert (user.dialog, at.saved["channels"]) == (None, [{"name": "ntfy", "kind": "ntfy"}])
    assert await keychain.secret("channel-ntfy") == topic.address

    await user.kith.ask("nag me at noon to take my pills")
    buttons(at.page)[HAND_AHEAD].click()
    await user.settle()
    assert ("Holds 1 reminder for later" in at.words, len(topic.held)) == (True, 1)

    keyring.lock()
    at.control("Test ntfy").click()
    await user.settle()
    assert ("Sent." in at.words, len(topic.rung)) == (True, 2)

    at.control("Remove ntfy").click()
    await user.sees(lambda: user.dialog, "the question")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    buttons(user.dialog)["Remove"].click()
    await user.settle()
    assert (topic.held, "channels" in at.saved, "Test" in buttons(at.page)) == ([], False, False)


async def test_following_is_chosen_here(at):
    await at.enter("Idle minutes until I am away", "10")
    await at.choose("Send reminders to my phone", "Always")

    assert at.saved["phone"] == {"idle_minutes": 10, "follow": "always"}
    assert not at.control("Idle minutes until I am away").isEnabled()


@pytest.mark.filterwarnings("ignore:'imghdr' is deprecated")
@pytest.mark.parametrize(
    ("server", "expected"),
    [("", ("smtp.gmail.com", 587, "starttls")), ("mail.example.org:465", ("mail.example.org", 465, "ssl"))],
)
def test_the_email_form_makes_an_address_that_apprise_reads_as_typed(qapp, theme, server, expected):
    from apprise import Apprise

    fields = lines(form := EmailForm())
    for name, text in (
        ("Your address", "sam+k@gmail.com"),
        ("App password", "p@ss/w:rd #?&%41"),
        ("Outgoing server", server),
    ):
        fields[name].setText(text)
    plugin = Apprise.instantiate(form.draft().address)

    assert (plugin.smtp_host, plugin.port, plugin.secure_mode) == expected
    assert (plugin.password, plugin.user, plugin.targets[0][1]) == ("p@ss/w:rd #?&%41", *["sam+k@gmail.com"] * 2)
