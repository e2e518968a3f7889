"""What the model and the gate are told of a server's tools."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.autonomy.categories import named
from app.base.errors import BadInput
from app.conversation.mcp.listing import Listed
from app.conversation.mcp.offering import MAX_SCHEMA, action_of, bounded_schema, risks_of, tool_names

NAMES = st.text("aA_. é", min_size=1, max_size=3) | st.text("ab", min_size=70, max_size=72)


def listed(name):
    return Listed(name, "", {}, destructive=False)


@given(st.lists(st.tuples(NAMES, NAMES), unique=True, max_size=12))
def test_names_are_valid_unique_unlike_a_built_in_and_independent_of_order(pairs):
    names = tool_names(pairs)
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) and "__" in name for name in names)
    assert len(set(names)) == len(pairs)
    assert tool_names(pairs[::-1]) == names[::-1]


def test_a_schema_loses_what_the_model_needs_least():
    title = {"type": "string", "title": "Title", "description": "word " * 100, "default": {"title": "kept"}}
    small = bounded_schema({"title": "Arguments", "anyOf": [], "properties": {"title": title}})
    assert list(small) == ["type", "properties"]
    assert small["properties"]["title"] == {
        "type": "string",
        "description": "word " * 29 + "word…",
        "default": {"title": "kept"},
    }

    wordy = bounded_schema({"properties": {f"p{number}": title for number in range(40)}})
    assert (len(wordy["properties"]), "description" in json.dumps(wordy)) == (40, False)

    huge = {f"{number:064}": {"type": "string", "enum": ["a"] * 99} for number in range(500)}
    shallow = bounded_schema({"properties": huge, "required": [last := f"{499:064}"]})
    assert (shallow["required"], shallow["properties"][last]) == ([last], {"type": "string"})
    assert len(json.dumps(shallow)) <= MAX_SCHEMA


@pytest.mark.parametrize(
    ("name", "risks"),
    [
        ("deleteFile", "delete_data"),
        ("find_and_remove", "delete_data"),
        ("gmail.send-email", "send_external_message"),
        ("create_refund", "financial_action"),
        ("slack_post_message", "send_external_message publish_content"),
        ("list_payment_methods", ""),
        ("get_message", ""),
        ("sender_payload", ""),
    ],
)
def test_a_tools_name_gives_its_risks(name, risks):
    assert risks_of(listed(name)) == tuple(risks.split())


def test_a_server_is_a_category_spelt_as_the_users_lists_are_read():
    assert action_of("a__b", "My Notes", listed("b"), {}).categories == (named("mcp:My Notes"),)


def test_the_arguments_are_shown_whole_with_nothing_unseen():
    arguments = {"to": "é\u202e\n\U000e0041"}
    detail = action_of("a__b", "a", listed("b"), arguments).detail
    assert (detail, json.loads(detail)) == ('{"to": "é\\u202e\\n\\udb40\\udc41"}', arguments)
    with pytest.raises(BadInput, match="limit of 8,000"):
        action_of("a__b", "a", listed("b"), {"text": "a" * 8000})
