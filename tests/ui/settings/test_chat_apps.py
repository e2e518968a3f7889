"""The real keyring, and the real library against a scripted Telegram."""

import re

from PySide6.QtWidgets import QLineEdit

from app.base import keychain
from tests.support.at_the_windows import buttons, said
from tests.support.telegram import TOKEN, ScriptedTelegram
from tests.ui.settings.real_keyring import RealKeyring


async def test_telegram_is_tested_paired_seen_in_the_chat_and_removed(desktop, at, user, monkeypatch):
    RealKeyring(desktop, monkeypatch)
    with ScriptedTelegram(lambda: user.kith.clock.now().timestamp()) as telegram:
        await at.settings.change({"telegram.server": telegram.url})
        await at.turn_to("Phone")
        at.control("Set up Telegram").click()
        [token] = user.dialog.findChildren(QLineEdit)
        token.setText("1:wrong")
        await user.click(user.dialog, "Test and save")
        assert "Not saved. Telegram refused the bot's token." in said(user.dialog)
        assert await keychain.secret("telegram") is None

        token.setText(f" {TOKEN}\u200b")
        await user.click(user.dialog, "Test and save")
        assert (user.dialog, at.saved["telegram"]["enabled"], await keychain.secret("telegram")) == (None, True, TOKEN)
        code = re.search(r"\d{3}-\d{3}-\d{3}", at.words)[0]
        go = at.control("Copy the code and open Telegram")
        await user.sees(lambda: go.visibleRegion().boundingRect() == go.rect(), "the code to be in view")
        assert go.window().focusWidget() is go
        await telegram.ask(code)
        await user.sees(lambda: "Connected · @wren_bot · Paired with Sam" in at.words, "the pairing")
        assert code not in at.words

        at.control("Test Telegram").click()
        assert "It works" in (await telegram.next()).text
        await telegram.ask("remind me at 5pm to stretch")
        assert "On Telegram" in said(await user.open("chat"))

        await user.open("settings")
        at.control("Remove Telegram").click()
        await user.sees(lambda: user.dialog, "the question")
        buttons(user.dialog)["Remove"].click()
        await user.settle()
        assert (at.saved["telegram"]["enabled"], await keychain.secret("telegram")) == (False, None)
        assert at.control("Set up Telegram").isVisible()
