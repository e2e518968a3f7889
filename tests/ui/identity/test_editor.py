import pytest
from PySide6.QtGui import QColor

from app.identity.changes import with_values
from app.identity.schema import Identity, Part
from tests.support.at_the_windows import buttons, said
from tests.support.waiting import eventually
from ui.theme.style import tokens


@pytest.fixture
async def page(user):
    await user.kith.engine.identities.interview({"principal": "Sam", "name": "Juno", "voice": "system"})
    return await user.open("identity")


def stored(user):
    return user.kith.engine.registry.primary


def leaves(model, prefix=""):
    for name, field in model.model_fields.items():
        kinds = (field.annotation, *getattr(field.annotation, "__args__", ()))
        part = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Part)), None)
        is_list = getattr(field.annotation, "__origin__", None) is tuple
        yield from leaves(part, f"{prefix}{name}.") if part and not is_list else [prefix + name]


async def test_with_no_assistant_the_page_offers_the_interview(user):
    await user.click(await user.open("identity"), "Meet your assistant")

    assert user.shell.wizard.isVisible()


async def test_every_field_of_the_schema_has_an_input(page):
    covered = tuple(path for path in page.form.inputs if path != "relationship")

    assert [path for path in leaves(Identity) if not path.startswith(covered)] == ["schema_version"]


async def test_edits_on_several_tabs_are_saved_as_one_revision_which_can_be_undone(user, page):
    before, inputs = stored(user), page.form.inputs
    assert "Save" not in buttons(page)
    inputs["core.name"].line.setText("Io")
    inputs["companion.name"].line.setText("Biscuit")
    inputs["autonomy.must_ask"].box.appendPlainText("Book flights")
    inputs["voice"].main.dials["volume"][1].setValue(150)
    inputs["voice"].has_second.click()
    inputs["relationship"].load({"scout_dynamic": "Scout digs"})
    await user.click(page, "Save")

    after = stored(user)
    assert (after.core.name, after.companion.name, after.autonomy.must_ask[-1]) == ("Io", "Biscuit", "Book flights")
    assert (after.core.full_name, after.core.display_name) == ("Io", "IO")
    assert (after.voice.main.volume, after.voice.algorithm.volume, after.relationship.others) == (
        1.5,
        1,
        {"scout_dynamic": "Scout digs"},
    )
    assert ("Save" in buttons(page), len(await user.kith.engine.identities.history())) == (False, 2)

    await user.press("Ctrl+Z")
    assert (stored(user), inputs["core.name"].line.text()) == (before, "Juno")


async def test_the_sample_line_follows_a_slider_before_anything_is_saved(user, page):
    page.form.inputs["personality.traits"].sliders.sliders["formality"].setValue(100)
    assert "May I remind you" in page.form.sample.line.text()

    await user.click(page, "Discard")
    assert "May I remind you" not in page.form.sample.line.text()
    assert stored(user).personality.traits.formality == 50


async def test_an_error_stands_beside_its_field_and_keeps_the_input(user, page):
    before, beliefs = stored(user), page.form.inputs["growth.initial_beliefs"]
    beliefs.load([{"topic": "Jazz", "confidence": 7}])
    page.form.inputs["core.role"].line.setText("a poet")
    await user.press("Ctrl+S")

    assert page.tabs.current == "Growth"
    assert page.form.fields["growth.initial_beliefs"].error.text().startswith("Line 1, confidence")
    assert (stored(user), page.form.inputs["core.role"].value()) == (before, "a poet")

    beliefs.rows[0]["confidence"].setText("0.7")
    await user.press("Ctrl+S")
    assert stored(user).growth.initial_beliefs[0].confidence == 0.7


async def test_a_name_that_another_has_is_refused_beside_the_name(user, page):
    await user.kith.engine.registry.add("Scout")
    page.form.inputs["core.name"].line.setText("scout")
    await user.press("Ctrl+S")

    assert page.form.fields["core.name"].error.text() == "Another assistant is named scout."


async def test_a_change_from_elsewhere_shows_at_once_and_never_costs_an_edit(user, page):
    async def elsewhere(values):
        await user.kith.engine.identities.edit(with_values(stored(user), values).data())
        await user.settle()

    await elsewhere({"core.role": "a poet"})
    assert page.form.inputs["core.role"].value() == "a poet"
    page.form.inputs["backstory"].box.setPlainText("Found in a teapot.")
    page.form.inputs["personality.traits"].sliders.sliders["energy"].setValue(7)
    await elsewhere({"personality.traits.warmth": 5, "core.role": "a cook"})
    assert page.form.inputs["core.role"].value() == "a cook"
    await user.press("Ctrl+S")

    assert (stored(user).backstory, stored(user).personality.traits.warmth) == ("Found in a teapot.", 5)
    assert stored(user).personality.traits.energy == 7


async def test_quitting_asks_about_an_edit_that_is_not_saved(user, page):
    page.form.inputs["core.role"].line.setText("a poet")
    user.shell.menu.actions()[-1].trigger()
    await eventually(lambda: user.dialog, "the question")
    buttons(user.dialog)["Go back"].click()
    await user.settle()

    assert (user.quit, page.form.inputs["core.role"].value()) == (False, "a poet")


async def test_the_history_compares_and_goes_back(user, page):
    await user.kith.engine.identities.edit(
        with_values(stored(user), {"personality.traits.warmth": 5}).data(), author="growth"
    )
    page.tabs.turn_to("History")
    page.history.setFocus()
    await user.settle()
    assert page.history.rows.content.face(0).title == "2. Edited, by growth"

    await user.press("End", "Return")
    assert "What has changed since\nwarmth: 85 → 5" in user.dialog.text.toPlainText()
    await user.click(user.dialog, "Go back to this")
    assert stored(user).personality.traits.warmth == 85


async def test_switching_the_primary_changes_the_name_and_the_colour_everywhere_at_once(user, page):
    page.tabs.turn_to("Everyone")
    page.roster.name.setText("R&D <b>")
    await user.click(page, "Add")
    page.roster.setFocus()
    await user.press("End", "Ctrl+Return")

    window, green = user.shell.window, tokens().fill
    assert (window.windowTitle(), "R&D <b>" in said(window), "Open R&D <b>" in user.menu) == ("R&D <b>", True, True)
    assert QColor(green).hslHue() == pytest.approx(QColor(stored(user).core.color).hslHue(), abs=3)
    assert user.tray.icon().pixmap(64).toImage().pixelColor(32, 8) == QColor(green)
    assert user.tray.toolTip() == "RD b: nothing is scheduled"
    assert "Open R&&D <b>" in buttons(await user.open("quick-ask"))


async def test_another_assistant_is_edited_only_once_the_present_edit_is_settled(user, page):
    await user.kith.engine.registry.add("Scout")
    page.form.inputs["core.role"].line.setText("a poet")
    page.tabs.turn_to("Everyone")
    page.roster.setFocus()
    await user.settle()
    await user.press("End", "Return")
    assert "Save or discard the changes to Juno first." in said(user.shell.window)

    await user.click(page, "Discard")
    await user.press("Return")
    assert (page.form.inputs["core.name"].value(), page.subtitle.text()) == ("Scout", "Scout, a worker")


async def test_when_it_last_grew_is_typed_as_local_time_and_is_no_news_in_the_history(user, page):
    moment = page.form.inputs["growth.last_growth_update"]
    moment.line.setText("2027-02-28 09:30")
    await user.press("Ctrl+S")

    assert stored(user).growth.last_growth_update == "2027-02-28T08:30:00+00:00"
    assert moment.line.text() == "2027-02-28 09:30"
    assert page.history.rows.content.face(0).note == "Only its counters moved"
