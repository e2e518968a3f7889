import subprocess
import sys
from datetime import timedelta
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from app.base.sections.phone import MAX_CHANNEL_NAME
from app.base.settings import MAX_ENTRIES
from app.delivery.phone import apprise, held, ntfy, outgoing, relays, topic, wording
from app.delivery.splitting import split, utf8_bytes, utf16_units
from app.schedule import handover

PAGE = (Path(__file__).parents[2] / "docs" / "phone.md").read_text("utf-8")


@given(st.text("ab .\n💊é", max_size=200), st.integers(4, 40), st.sampled_from([len, utf8_bytes, utf16_units]))
def test_splitting_loses_only_white_space_and_every_part_fits(text, limit, size):
    parts = split(text, limit, size=size)

    assert all(0 < size(part) <= limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_cut_falls_between_paragraphs_if_it_can():
    assert split("One two three.\n\nFour five. Six", 25) == ["One two three.", "Four five. Six"]


def test_the_documented_limits_are_those_in_force():
    gaps = ", ".join(str(gap // timedelta(minutes=1)) for gap in relays.NAG_GAPS[:-1])
    for row in (
        f"| Channels | {MAX_ENTRIES}, each with a name of up to {MAX_CHANNEL_NAME} characters |",
        f"| One message | {wording.MAX_BODY:,} characters, in about {outgoing.MOST_PARTS} parts at most |",
        f"| One part on ntfy | {ntfy.PART_BYTES:,} bytes |",
        f"| Waiting for a service | {topic.SILENT_SECONDS} s of silence from ntfy; {apprise.SEND_SECONDS} s in all",
        f"| Minutes between nags | {gaps}, then a day |",
        f"| Handed ahead | The next {handover.MOST_HANDED} rings, from {held.LEAST_AHEAD.seconds} s to "
        f"{handover.HORIZON // timedelta(hours=1)} hours ahead |",
    ):
        assert row in PAGE


def test_no_channel_s_code_is_loaded_with_the_engine():
    heavy = ("apprise", "app.delivery.phone.outgoing", "app.delivery.phone.setup", "app.schedule.handover")
    program = f"import sys, app.engine; print([name for name in {heavy} if name in sys.modules])"

    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"
