import codecs
import os
import time
import tomllib

import pytest

from app.base.errors import BadInput, KithError
from app.base.events import Events
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.settings import Settings, every_setting, load_settings, offer_settings
from app.base.settings_edit import write_settings
from app.base.validation import BadField
from tests.support.waiting import eventually

DARK = {"ui.theme": "dark"}
posix = pytest.mark.skipif(os.name != "posix", reason="This test needs links and modes.")


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config.toml"


@pytest.fixture
def live(config):
    config.write_text("[notify]\nsnooze_minutes = 5\n")
    events = Events()
    live = LiveSettings(config, load_settings(config), events)
    live.heard = []
    events.subscribe(SettingsChanged, live.heard.append)
    live.refresh()
    return live


def saved_a_while_ago(config, text):
    config.write_text(text)
    os.utime(config, (time.time() - 60,) * 2)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '[ui]\ntheme = "dark"\n'),
        ('# mine\n[ui]  # looks\ntheme   = "light"  # why\n', '# mine\n[ui]  # looks\ntheme   = "dark"  # why\n'),
        ("[ui]\r\n# mine\r\nhotkey = ''\r\n", "[ui]\r\n# mine\r\nhotkey = ''\r\ntheme = \"dark\"\r\n"),
        ("\ufeff# café\n[UI]\nTheme = 'light'", "\ufeff# café\n[UI]\nTheme = 'dark'"),
        ('ui.hotkey = ""\napi.port = 0\n', 'ui.hotkey = ""\nui.theme = "dark"\napi.port = 0\n'),
        ('# ui.theme = "system"  # try it\n', 'ui.theme = "dark"  # try it\n'),
        ('# ui.hotkey = ""\n\n[api]\nport = 0\n', '# ui.hotkey = ""\nui.theme = "dark"\n\n[api]\nport = 0\n'),
        ('# ui.theme = "system"\n[ui]\n', '# ui.theme = "system"\n[ui]\ntheme = "dark"\n'),
        ('[api]\n# ui.theme = "system"\n', '[api]\n# ui.theme = "system"\n\n[ui]\ntheme = "dark"\n'),
        ('ui = { theme = "light" } # short\n', 'ui = { theme = "dark" } # short\n'),
        ("[[gardens]]\nweight = nan", '[[gardens]]\nweight = nan\n\n[ui]\ntheme = "dark"\n'),
    ],
)
def test_a_change_leaves_the_rest_of_the_file_as_its_owner_wrote_it(config, before, after):
    config.write_bytes(before.encode())
    write_settings(config, DARK)

    assert config.read_bytes().decode() == after


def test_a_setting_joins_an_inline_table(config):
    config.write_text('ui = { hotkey = "" } # short\n')
    write_settings(config, DARK)

    assert tomllib.loads(config.read_text()) == {"ui": {"hotkey": "", "theme": "dark"}}
    assert config.read_text().endswith("} # short\n")


def test_a_file_saved_as_utf_16_keeps_its_words(config):
    config.write_bytes(codecs.BOM_UTF16_LE + "# café\r\n".encode("utf-16-le"))
    write_settings(config, DARK)

    assert config.read_bytes().decode() == '# café\r\n\r\n[ui]\r\ntheme = "dark"\r\n'


def test_after_any_change_the_offered_files_other_lines_can_still_be_uncommented(tmp_path):
    for setting in every_setting():
        offer_settings(config := tmp_path / setting.name)
        offered = config.read_text("utf-8")
        write_settings(config, {setting.name: tomllib.loads(f"value = {setting.default}")["value"]})

        assert config.read_text("utf-8") == offered.replace(f"# {setting.name} =", f"{setting.name} =")


def test_values_are_written_as_the_manual_spells_them(config):
    device = 'Zoë\'s "USB" \\ #1\n[api]'
    write_settings(config, {"time.morning": "7am", "ui.hotkey": "alt-ctrl-k", "voice.output_device": device})

    assert tomllib.loads(config.read_text("utf-8")) == {
        "time": {"morning": "07:00"},
        "ui": {"hotkey": "Ctrl+Alt+K"},
        "voice": {"output_device": device},
    }


@posix
def test_a_link_into_the_dotfiles_stays_a_link_and_the_file_keeps_its_mode(config, tmp_path):
    (theirs := tmp_path / "dotfiles.toml").write_text("")
    theirs.chmod(0o644)
    config.symlink_to(theirs)
    write_settings(config, DARK)

    assert (config.is_symlink(), theirs.stat().st_mode & 0o777, load_settings(theirs).ui.theme) == (True, 0o644, "dark")


def test_a_read_only_file_is_not_replaced(config):
    config.write_text("# mine\n")
    config.chmod(0o444)

    with pytest.raises(KithError, match="is read-only"):
        write_settings(config, DARK)
    assert (config.read_text(), list(config.parent.iterdir())) == ("# mine\n", [config])


async def test_a_change_applies_at_once_and_is_announced_once(live):
    await live.change(DARK)
    live.refresh()

    [change] = live.heard
    assert (change.before.ui.theme, change.after.ui.theme, live.now.notify.snooze_minutes) == ("system", "dark", 5)


async def test_one_bad_value_keeps_all_of_a_change_out(live, config):
    with pytest.raises(BadField, match="no time of day 25:00"):
        await live.change(DARK | {"time.night": "25:00"})

    assert (config.read_text(), live.heard) == ("[notify]\nsnooze_minutes = 5\n", [])


async def test_a_broken_file_is_not_written_to_and_the_last_good_settings_stay(live, config):
    config.write_text(broken := "[notify]\nsnooze_minutes = soon\n")

    with pytest.raises(BadInput, match="line 2"):
        await live.change(DARK)
    assert (config.read_text(), live.now.notify.snooze_minutes) == (broken, 5)
    assert "line 2" in str(live.problem)


def test_a_mistake_is_announced_once_and_so_is_its_mending(live, config):
    for text in ("[notify\n", "[notify\n# still\n", "[notify]\nsnooze_minutes = 5\n"):
        saved_a_while_ago(config, text)
        live.refresh()

    assert [change.problem is None for change in live.heard] == [False, True]


@pytest.mark.parametrize("meanwhile", [None, "", "[notify]\nsnooze_min"])
def test_a_file_that_is_being_saved_changes_nothing_until_it_is_whole(live, config, meanwhile):
    config.unlink() if meanwhile is None else config.write_text(meanwhile)
    live.refresh()
    config.write_text("[notify]\nsnooze_minutes = 7\n")
    live.refresh()

    assert [(change.after.notify.snooze_minutes, change.problem) for change in live.heard] == [(7, None)]


async def test_a_file_that_stays_deleted_brings_back_the_defaults(live, config):
    config.unlink()

    await eventually(lambda: live.refresh() or live.now == Settings(), "the defaults")
    assert not live.outdated
