"""What the user's two lists allow."""

import pytest

from app.autonomy.action import Action
from app.autonomy.categories import meant_by
from app.autonomy.gate import enforced, reason_to_ask
from app.identity.schema import CAN_INITIATE, MUST_ASK, Autonomy

FETCH = Action("web_fetch", "", "", ("routine_checks",))
CANCEL = Action("cancel_task", "", "", ("create_reminder",), guarded=True)
COMMAND = Action("run_command", "", "", guarded=True)
DELETING = Action("run_command", "", "", risks=("delete_data",), guarded=True)
NOTES = Action("notes__read", "", "", ("mcp:notes",), guarded=True)


def asks(action, *, can=(), never=(), outside=False):
    autonomy = Autonomy(can_initiate=(*CAN_INITIATE, *can), must_ask=(*MUST_ASK, *never))
    return bool(reason_to_ask(action, autonomy, outside=outside))


def test_by_default_looking_and_reminders_go_ahead_and_the_rest_asks():
    assert [asks(each) for each in (FETCH, CANCEL, COMMAND, NOTES)] == [False, False, True, True]


@pytest.mark.parametrize(
    ("action", "entry"),
    [(COMMAND, "run_command"), (COMMAND, "Run command"), (NOTES, "mcp:notes"), (NOTES, "notes__read")],
)
def test_the_user_can_allow_anything_but_not_with_outside_text_in_view(action, entry):
    assert not asks(action, can=[entry])
    assert asks(action, can=[entry], outside=True)
    assert asks(action, can=[entry], never=[entry])


def test_a_phrase_never_allows():
    assert asks(COMMAND, can=["run any shell commands you like"])


def test_a_risk_must_be_allowed_as_well():
    assert asks(DELETING, can=["run_command"])
    assert reason_to_ask(DELETING, Autonomy(can_initiate=("run_command",), must_ask=()), outside=False)
    assert reason_to_ask(DELETING, Autonomy(can_initiate=("delete_data",), must_ask=()), outside=False)
    assert not reason_to_ask(
        DELETING, Autonomy(can_initiate=("run_command", "delete_data"), must_ask=()), outside=False
    )


def test_no_list_allows_changing_kith_itself():
    assert asks(Action("run_command", "", "", risks=("change_kith",)), can=["run_command", "change_kith"])


@pytest.mark.parametrize(
    ("phrase", "categories"),
    [
        ("Spend money", {"financial_action"}),
        ("buy things.", {"financial_action"}),
        ("email my boss", {"send_external_message"}),
        ("delete files", {"delete_data"}),
        ("delete my reminders", {"delete_data", "cancel_task"}),
        ("set reminders", {"create_reminder"}),
        ("browse the web", {"web"}),
        ("run shell commands", {"run_command"}),
        ("post on social media", {"publish_content"}),
        ("remember my health details", {"log_learning"}),
        ("send_notification", {"send_notification"}),
        ("wear a hat", set()),
    ],
)
def test_a_never_phrase_maps_to_categories(phrase, categories):
    assert meant_by(phrase) == categories


def test_a_never_phrase_is_enforced():
    assert asks(FETCH, never=["go online"])
    assert asks(CANCEL, never=["cancel my reminders"])
    assert asks(NOTES, can=["mcp:notes"], never=["anything"])
    assert not asks(FETCH, never=["cancel my reminders"])


def test_what_is_enforced_can_be_shown():
    shown = enforced(Autonomy(can_initiate=(*CAN_INITIATE, "mcp:notes"), must_ask=("browse the web", "wear a hat")))

    standings = {each.category.name: (each.alone, each.because) for each in shown.standings}
    assert standings["web"] == (False, ("browse the web",))
    assert standings["delegate"] == (True, ())
    assert standings["run_command"] == (False, ())
    assert (shown.others_allowed, shown.only_told) == (("mcp:notes",), ("wear a hat",))
