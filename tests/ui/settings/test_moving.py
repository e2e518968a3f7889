from tests.support.at_the_windows import buttons, said
from tests.support.virtual import VirtualKith, every, script
from tests.transfer.leaving import export


async def test_everything_is_exported_from_settings_into_a_folder_of_its_own(user, tmp_path):
    await user.kith.add("stretch", every(60))
    await user.click(await user.open("settings/Advanced"), "Export…")
    dialog = user.dialog
    dialog.place.setText(str(tmp_path))

    await user.click(dialog, "Export")
    await user.sees(lambda: any("needs a folder to itself" in each for each in said(dialog)), "the refusal")

    dialog.choose(str(tmp_path))
    await user.click(dialog, "Export")
    await user.sees(lambda: "Done" in buttons(dialog), "the end")
    assert any(each.startswith("Exported") and "1 task" in each for each in said(dialog))
    assert (tmp_path / "kith-export-2027-03-01/schedule.ics").exists()
    await user.click(dialog, "Done")
    assert not user.dialog


async def test_the_import_asks_whether_an_export_is_trusted(user, tmp_path):
    async with VirtualKith(tmp_path / "old") as old:
        await old.add("sync", every(600), action=script("true"))
        folder = await export(old)
    await user.click(await user.open("settings/Advanced"), "Import…")
    step = user.dialog.step

    step.choose(str(folder))
    await user.sees(lambda: step.trust.isVisible() and buttons(step)["Import"].isEnabled(), "the question")
    assert not step.trust.isChecked()
    step.trust.click()
    await user.sees(lambda: buttons(step)["Import"].isEnabled(), "the new preview")
    await user.click(step, "Import")
    await user.sees(lambda: "Done" in buttons(step), "the end")

    assert [each.status for each in await user.kith.engine.tasks.active()] == ["active"]
