"""What comes in and goes out, without a server."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.conversation import arrival, turns
from app.conversation.bridges import connection, handoff, intake, matrix_link, pairing, posting, sending, store
from app.conversation.bridges.answers import label_meant
from app.conversation.bridges.markup import as_html
from app.conversation.bridges.matrix_events import heard_in, privacy_of
from tests.cli.test_manual import page, rows
from tests.support.telegram import shown_of

NOW = datetime(2027, 3, 1, tzinfo=UTC)
ME, SAM = "@wren:a.test", "@sam:a.test"
PIECES = ["**", "*", "`", "```", "\n", "\n\n", "# ", "- ", "1. ", "> ", "~~", "[a](http://b)", "<b>", "&", "x", " "]


def test_markdown_keeps_its_shape_and_hides_no_address():
    said = (
        "# Plan\nSee [this](https://a.test/?a&b) <b>\n\n- *one*\n- `<two>`\n\n![x](https://a.test/i)\n```\na < b\n```"
    )

    assert as_html(said) == (
        "<b>Plan</b>\n\nSee this (https://a.test/?a&amp;b) &lt;b&gt;\n\n"
        "• <i>one</i>\n• <code>&lt;two&gt;</code>\n\nx\n\n<pre>a &lt; b</pre>"
    )


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_markdown_is_html_that_telegram_takes(text):
    assert shown_of(as_html(text)) is not None


def test_only_a_plain_answer_presses_a_button():
    assert [label_meant(each, ["Approve", "Deny"]) for each in ("Yes!", "👍🏽", "no", "yes, but not now")] == [
        *("Approve", "Approve", "Deny", "")
    ]
    assert [label_meant(each, ["Done", "Snooze"]) for each in ("DONE", "ok", "👍", "yes")] == ["Done", "", "", ""]


def event(kind="m.room.message", sender=SAM, state_key=None, **content):
    made = {"type": kind, "sender": sender, "event_id": "$1", "content": content, "unsigned": {"age": 90_000}}
    return made if state_key is None else made | {"state_key": state_key}


def test_matrix_events_as_clients_and_others_write_them():
    pill = f'<a href="https://matrix.to/#/{ME}">Wren B</a>: hello'
    events = [
        event(msgtype="m.text", body="before the invitation"),
        event("m.room.member", state_key=ME, membership="invite"),
        event(msgtype="m.text", body="Wren B: hello", formatted_body=pill),
        event(msgtype="m.notice", body="another bot"),
        event(sender=ME, msgtype="m.text", body="its own"),
        event(),
        event(msgtype="m.image", body="remind me at 5.png"),
        event(msgtype="m.text", body="* new", **{"m.relates_to": {"rel_type": "m.replace"}}),
        event(msgtype="m.text", body=7, formatted_body=[], **{"m.relates_to": "x", "m.mentions": {"user_ids": 3}}),
    ]

    heard = heard_in("!a", events, ME, NOW)

    assert [(each.text, each.addressed) for each in heard] == [
        *(("hello", True), ("attachment", False), ("edited", False), ("", False))
    ]
    assert heard[0].sent_at == NOW - timedelta(seconds=90)


@pytest.mark.parametrize(
    ("more", "privacy"),
    [
        (event("m.room.member", state_key="@eve:a.test", membership="leave"), "private"),
        (event("m.room.member", state_key="@eve:a.test", membership="invite"), "shared"),
        (event("m.room.join_rules", state_key="", join_rule="restricted"), "shared"),
        (event("m.room.history_visibility", state_key="", history_visibility="world_readable"), "shared"),
        (event("m.room.third_party_invite", state_key="token", display_name="e…"), "shared"),
        (event("m.room.encryption", state_key=""), "encrypted"),
    ],
)
def test_a_room_is_private_only_if_nobody_else_can_read_it(more, privacy):
    two = [event("m.room.member", state_key=each, membership="join") for each in (ME, SAM)]

    assert privacy_of([*two, more], ME, SAM) == privacy


def test_the_documented_limits_are_those_in_force():
    minute = timedelta(minutes=1)
    limits = {
        "A pairing code": [pairing.CODE_LASTS / minute, pairing.MOST_GUESSES],
        "A message to Kith": [turns.MAX_SAID],
        "One message from Kith": [posting.LONGEST_POST],
        "`send_message`": [sending.MAX_MESSAGE],
        "A message counts as having waited": [arrival.WAITED_AFTER / minute],
        "A waiting “done” is no longer obeyed": [arrival.STALE_AFTER / minute],
        "Events fetched for one Matrix room after an absence": [matrix_link.PAGE * matrix_link.MOST_PAGES],
        "A reply or reaction answers a post": [store.KEPT_FOR.days],
        "A shared room's talk in view": [intake.LINES_KEPT],
        "Taking part in a shared room": [handoff.TAKES_PART_FOR / minute],
        "Waiting for a silence": [handoff.LONGEST_SILENCE / 24 / 60],
        "Between attempts to connect": [connection.BACK_OFF_SECONDS[0], connection.BACK_OFF_SECONDS[-1]],
    }
    table = rows(page("chat-apps.md").partition("## Limits")[2].partition("\n## ")[0])[1:]

    assert {what: [int(x.replace(",", "")) for x in re.findall(r"\d[\d,]*", limit)] for what, limit in table} == limits
