"""The card on the Memory page that says how search works."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.recall import conftest as recall
from tests.support.at_the_windows import buttons, said
from tests.support.recalling import found, note
from tests.support.waiting import eventually
from ui.jobs import Jobs
from ui.memory.meaning import Meaning
from ui.window.desk import Desk

minilm_cache, no_model, provider, hub = recall.minilm_cache, recall.no_model, recall.provider, recall.hub


@pytest.fixture
async def card(theme, kith):
    await note(kith, "Our kitten sleeps all day")
    card = Meaning(Desk(kith.engine, jobs := Jobs()))
    card.show()
    yield card
    card.close()
    await jobs.drain(seconds=1)


async def says(card, words):
    await eventually(lambda: QApplication.processEvents() or words in " ".join(said(card)), words)


async def test_the_model_is_downloaded_on_the_users_word_and_then_used(card, kith, hub):
    await says(card, "Hugging Face")
    buttons(card)["Download (24 MB)"].click()
    await eventually(card.bar.value, "progress")
    buttons(card)["Stop"].click()
    assert not card.bar.isVisible()

    hub["down"] = True
    buttons(card)["Download (24 MB)"].click()
    await says(card, "could not be downloaded")

    hub["down"] = False
    hub["open"].set()
    buttons(card)["Download (24 MB)"].click()
    await says(card, "MiniLM runs on this machine")
    assert await found(kith, "pets") == ["Our kitten sleeps all day"]


async def test_the_providers_model_is_named_tried_again_and_switched_off(card, kith, provider):
    await says(card, "first is sent your memories")
    provider.pages["/v1/embeddings"] = {"data": []}
    card.name.selectAll()
    QTest.keyClicks(card.name, "second")
    QTest.keyClick(card.name, Qt.Key.Key_Return)
    await says(card, "Searching by words for now")

    del provider.pages["/v1/embeddings"]
    buttons(card)["Try again"].click()
    await says(card, "second is sent your memories")

    QTest.keyClick(card.choice, Qt.Key.Key_Down)
    await says(card, "With a model")
    assert kith.engine.settings.now.recall.embeddings == "off"
    assert not card.name.isVisible()
