import asyncio
import os
from datetime import datetime, timedelta

import pytest

from app.base.home import Home
from app.base.sample import is_sample
from app.base.settings import load_settings
from app.base.virtual_clock import VirtualClock
from app.base.zones import instant, zone_named
from app.cli.demo import MAX_DAYS
from app.cli.main import main
from app.demo import making
from app.demo.opening import open_quietly
from tests.support.process import QuickKith
from tests.support.virtual import VirtualKith

DAYS, ZONE = 28, "Pacific/Auckland"
# Auckland's clocks went back on 4 April.
NOW = "2027-04-15T12:00"


def clock_at(now):
    return VirtualClock(instant(datetime.fromisoformat(now), zone_named(ZONE)), zone_named(ZONE))


class Screen:
    def __init__(self, lacking=""):
        self.lacking, self.opened = lambda: lacking, []

    def run(self, home, *, background):
        self.opened.append((home, is_sample(home), os.environ["KITH_HOME"]))


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("KITH_HOME", str(tmp_path / "own"))
    return tmp_path / "own"


async def test_a_month_leaves_a_diary_grown_traits_and_an_offer_and_opens_in_silence(tmp_path, own):
    made = await making.make(home := Home.at(tmp_path / "sample"), DAYS, clock_at(NOW))
    settings, later = load_settings(home.config), "2027-04-18T20:00"
    await open_quietly(home, settings, clock_at(later))

    async with VirtualKith(home.data, now=later, zone=ZONE, settings=settings) as kith:
        growth = kith.engine.growth
        first, *_, last = await growth.log.traits()
        moves = [abs(last.traits[name] - score) for name, score in first.traits.items()]
        newest, *_ = await growth.diary.entries()
        assert made.diary_entries >= 0.8 * DAYS
        assert str(newest.date) == NOW[:10]
        assert sum(map(bool, moves)) >= 3
        assert max(moves) <= 5 * -((first.at - last.at) // timedelta(days=30))
        assert "from 07:00 to 07:30" in (await growth.offers.waiting())[0].text
        assert (await kith.engine.moods.keeping.standing()).familiarity > 0
        assert (await kith.engine.gateway.costs.overview(90)).ever is False
        assert kith.screen.heard == kith.voice.heard == []
    assert (settings.ui.hotkey, settings.api.port, settings.notify.speech) == ("", 0, "off")
    assert not own.exists()


def test_a_throw_away_sample_is_opened_and_then_removed(own):
    screen = Screen()

    assert main(["demo", "--days", "1"], screen) == 0

    [(home, marked, named)] = screen.opened
    assert (marked, named) == (True, str(home.data))
    assert not home.data.exists()
    assert not own.exists()


def test_a_kept_sample_is_read_by_the_usual_commands(tmp_path):
    with QuickKith(tmp_path) as kith:
        made = kith.json("demo", "--days", "2", "--into", str(folder := tmp_path / "a sample é"))

        assert len(kith.json("diary", KITH_HOME=str(folder))) == made["diary_entries"] >= 2
        assert not kith.home.database.exists()


def test_a_sample_that_is_cut_short_leaves_nothing(tmp_path, own, monkeypatch):
    async def interrupted(self):
        raise asyncio.CancelledError

    monkeypatch.setattr(making.User, "plan_ahead", interrupted)
    (folder := tmp_path / "empty").mkdir()

    assert main(["demo", "--days", "1", "--into", str(folder)], Screen()) == 130
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--into", "{}"], 2, "is not empty"),
        (["--into", "{}/notes.txt"], 2, "is not a folder"),
        (["--into", ""], 2, "needs a folder"),
        (["--days", "0"], 2, "from 1 to 1,830"),
        (["--days", str(MAX_DAYS + 1)], 2, "from 1 to 1,830"),
        ([], 1, "--into DIR"),
    ],
)
def test_it_refuses_before_it_makes_anything(tmp_path, own, capsys, words, status, cause):
    (notes := tmp_path / "notes.txt").write_text("mine")

    assert main(["demo", *(word.format(tmp_path) for word in words)], Screen("There is no display.")) == status
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [notes]
