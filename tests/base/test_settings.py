import re
from datetime import time

import pytest

from app.base.errors import BadInput
from app.base.health import Caution
from app.base.settings import Settings, check_settings, load_settings, offer_settings

SAMPLE = '# Zoë\'s settings\n[ui]\nhotkey = "ctrl+alt+k"\n\n[time]\nmorning = "7:30 am"\n'


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_settings_read_the_same_however_they_were_saved(config, encoding, line_end):
    config.write_bytes(SAMPLE.replace("\n", line_end).encode(encoding))

    settings = load_settings(config)

    assert (settings.ui.hotkey, settings.time.morning, settings.api.port) == ("Ctrl+Alt+K", time(7, 30), 31337)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("[ui]\nhotkey = Ctrl+K\n", 2, "Invalid value"),
        ("[ui]\ntheme = \u201cdark\u201d\n", 2, "straight quotes"),
        ("[api]\nport\u00a0= 1\n", 2, "special space"),
        ("[api]\nport = 1\n\n[api]\nport = 2\n", 4, "twice"),
        ('[ui]\ntheme = "dark', 2, "Unterminated"),
        ("# port = 1\n[api]\n\nport = true\n", 4, "a number, not true"),
        ('ui.theme = "pink"\n', 1, "'system', 'light' or 'dark'"),
        ('[ui]\nhotkey = "Ctrl+Banana"\n', 2, "Banana"),
        ('[time]\nmorning = "9:00"\nnight = "25:00"\n', 3, "no time of day 25:00"),
        ('[time]\nlanguages = ["German"]\n', 2, "German"),
        ("\napi = 8080\n", 2, '"api"'),
    ],
)
def test_a_mistake_is_named_with_its_line(config, text, line, cause):
    config.write_text(text, encoding="utf-8")

    with pytest.raises(BadInput, match=f"line {line}: .*{re.escape(cause)}"):
        load_settings(config)


def test_a_later_releases_settings_are_pointed_out_and_do_no_harm(config):
    config.write_text('[notify]\ndoorbell = ""\nsnooze_minutes = 5\n[[doorbells]]\nsource = "a.ics"\n')

    assert load_settings(config).notify.snooze_minutes == 5
    with pytest.raises(Caution, match=r'Line 2: "notify\.doorbell".*Line 4: "doorbells"'):
        check_settings(config)


def test_the_offered_file_holds_the_defaults_ready_to_be_uncommented(config):
    offer_settings(config)
    assert load_settings(config) == Settings()

    uncommented = re.sub(r"(?m)^# (?=\S+ = )", "", config.read_text("utf-8"))
    config.write_text(uncommented, encoding="utf-8")
    offer_settings(config)

    assert "\napi.port = 31337\n" in config.read_text("utf-8")
    assert (load_settings(config), check_settings(config)) == (Settings(), f"Read from {config}.")
