from pathlib import Path

from app.heartbeat import context, judging, nudge, quieting, scene, store, watching
from app.sources import work


def test_the_documented_limits_are_those_in_force():
    page = (Path(__file__).parents[2] / "docs" / "heartbeat.md").read_text("utf-8")
    rows = [line for line in page.partition("## Limits")[2].partition("##")[0].splitlines() if line.startswith("| ")]

    assert [int(row.split("|")[2].replace(",", "")) for row in rows[1:]] == [
        context.MOST_TOKENS,
        store.BEATS_KEPT,
        nudge.NUDGES_KEPT,
        scene.NEWS_FOR.days,
        scene.JUDGED_FOR.days,
        judging.MOST_AT_ONCE,
        store.MOST_BAD_ANSWERS,
        watching.MAX_WATCHES,
        watching.MAX_WATCH,
        quieting.MAX_QUIETED,
        work.MAX_TITLE,
        work.MAX_PHASE,
    ]
