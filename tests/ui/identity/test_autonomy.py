from hypothesis import given
from hypothesis import strategies as st

from app.autonomy.action import Action
from app.autonomy.categories import LABELS, WITHIN
from app.autonomy.gate import reason_to_ask
from tests.support.at_the_windows import said
from ui.identity.allowing import Lists
from ui.identity.autonomy import OWN_TOOLS

NAMES = st.sampled_from([*LABELS, "mcp:notes"])
ENTRIES = st.lists(NAMES, unique=True).map(tuple)


@given(ENTRIES, ENTRIES, NAMES, st.booleans())
def test_a_switch_has_its_effect_and_frees_nothing_but_its_own_parts(allowed, forbidden, name, alone):
    before = Lists(allowed, forbidden)
    after = before.alone(name) if alone else before.asking(name)

    assert after.is_alone(name) == alone
    for other in LABELS:
        if name not in (other, WITHIN.get(other)):
            assert after.is_alone(other) == before.is_alone(other)


async def test_the_switches_change_what_the_gate_lets_through(user):
    await user.kith.meet()
    await user.kith.engine.settings.change({"mcp_servers": [{"name": "notes", "command": "notes", "enabled": False}]})
    page = await user.open("identity/Autonomy")
    switches = page.form.permissions.shown
    for button in (switches["run_command"].alone, switches["mcp:notes"].alone, switches["web"].ask):
        button.click()
    await user.press("Ctrl+S")

    actions = [("run_command", ()), ("notes__find", ("mcp:notes",)), ("web_search", ("routine_checks",))]
    autonomy = user.kith.engine.registry.primary.autonomy
    asks = [bool(reason_to_ask(Action(name, "", "", kinds), autonomy, outside=False)) for name, kinds in actions]
    assert (asks, page.unsaved) == ([False, False, True], False)


async def test_it_says_which_phrases_are_enforced_and_which_are_only_told(user):
    await user.kith.meet({"autonomy.can_initiate": ["web", "water plants"]})
    page = await user.open("identity/Autonomy")
    page.form.permissions.never.box.setPlainText("Browse the web\nBe rude")

    web = page.form.permissions.shown["web"]
    assert (web.ask.isChecked(), web.alone.isEnabled()) == (True, False)
    assert {
        "Asks because you wrote “Browse the web”",
        "Kith cannot enforce these, and only tells the model: “Be rude”",
        "These name no tool, and allow nothing: “water plants”",
    } <= set(said(page))


async def test_each_tool_that_a_model_is_offered_can_be_allowed_by_its_name(kith, llm):
    llm.say("Hello.")
    await kith.ask("hello")

    assert set() < set(llm.requests[0].tools) <= {*OWN_TOOLS, *LABELS}
