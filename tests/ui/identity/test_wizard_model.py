import pytest
from PySide6.QtWidgets import QLineEdit

from app.identity.schema import TRAITS
from tests.support.at_the_windows import buttons, said
from tests.support.scripted_model import ScriptedModel


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


async def describing(user):
    wizard = await user.open("interview")
    await user.press(*["Return"] * 4)
    await user.click(wizard, "Shape it further")
    await user.type("serious")
    return wizard


async def test_a_model_is_connected_on_the_way_and_reads_the_sentence_when_it_is_finished(user, model):
    wizard = await describing(user)
    await user.click(wizard, "Use a model")
    await user.click(wizard, "Another server")
    next(each for each in wizard.findChildren(QLineEdit) if each.accessibleName() == "Address").setFocus()
    await user.type(model.url)
    model.say("OK")
    await user.press("Return")
    assert (wizard.step.line.text(), len(model.requests), "Ask the model" in buttons(wizard)) == ("serious", 1, True)

    wizard.step.traits.sliders["warmth"].setValue(77)
    model.say(dict.fromkeys(TRAITS, 11))
    await user.press("Return")
    assert wizard.step.traits.sliders["curiosity"].value() == 11
    await user.press(*["Ctrl+Return"] * 5)

    traits = user.kith.engine.registry.primary.personality.traits
    assert (traits.curiosity, traits.warmth, len(model.requests)) == (11, 77, 2)


async def test_a_model_that_fails_or_is_slow_holds_nobody_up(user, model):
    await model.connect(user.kith)
    wizard = await describing(user)
    await user.press("Return")
    assert "The model gave no usable answer. Understood: serious." in said(wizard)

    await user.type(" and calm")
    held = model.hold()
    buttons(wizard)["Ask the model"].click()
    await held.reached()
    buttons(wizard)["Next"].click()
    await user.settle()
    assert (wizard.step.question.key, wizard.talk.result.personality.traits.playfulness < 30) == ("never", True)


async def test_the_last_page_offers_a_model_and_not_now_returns_to_it(user):
    wizard = await user.open("interview")
    await user.press(*["Return"] * 5)
    await user.click(wizard, "Connect a model")
    assert "Ollama" in buttons(wizard)

    await user.click(wizard, "Not now")
    await user.press("Return")
    assert (wizard.isVisible(), user.kith.engine.gateway.connected) == (False, False)
