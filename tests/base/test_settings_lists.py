"""Sections that repeat, changed in a file that its owner has written by hand."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.base.errors import BadInput
from app.base.settings import load_settings, offer_settings
from app.base.settings_edit import write_settings
from app.base.validation import BadField

NOTES = """# My notes
[[mcp_servers]]
name = "notes"  # the vault
command = "notes-server"
args = [
  "--vault",  # where
  '''
[[mcp_servers]]''',
]
later = 1

[mcp_servers.env]
Token = "{secret:notes}"  # rotated in May
# LEVEL = "debug"
"""
HOME = """# The house
[[mcp_servers]]
Name = "home"
url = "http://127.0.0.1:9/mcp"
headers = { Accept = "text/plain" }  # it insists
"""
TOP, BETWEEN, END = '# Mine\nui.theme = "dark"\n', "# Quiet\n[notify]\nsnooze_minutes = 5\n", "# The end\n"
WHOLE = "\n".join([TOP, NOTES, BETWEEN, HOME, END])
NEW = {"name": "new", "command": "run", "args": ["-y"], "env": {"A.b": "1"}, "enabled": False}
NEW_TEXT = '[[mcp_servers]]\nname = "new"\ncommand = "run"\nargs = ["-y"]\nenv = {"A.b" = "1"}\nenabled = false\n'


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text(WHOLE)
    return path


def servers(file):
    return [each.model_dump(mode="json", exclude_defaults=True) for each in load_settings(file).mcp_servers]


def saved(file, entries):
    write_settings(file, {"mcp_servers": entries})
    assert servers(file) == entries
    return file.read_text()


def test_a_new_entry_follows_the_last_and_nothing_else_moves(file):
    assert saved(file, servers(file)) == WHOLE
    assert saved(file, [*servers(file), NEW]) == "\n".join([TOP, NOTES, BETWEEN, HOME, NEW_TEXT, END])


@pytest.mark.parametrize(
    ("kept", "left"),
    [([0], [TOP, NOTES, BETWEEN, END]), ([1], [TOP, BETWEEN, HOME, END]), ([], [TOP, BETWEEN, END])],
)
def test_a_removed_entry_takes_its_own_comments_and_no_others(file, kept, left):
    assert saved(file, [servers(file)[place] for place in kept]) == "\n".join(left)


def test_entries_that_change_places_keep_their_comments(file):
    assert saved(file, servers(file)[::-1]) == "\n".join([TOP, HOME, BETWEEN, NOTES, END])


def test_an_edited_entry_keeps_its_comments_its_spelling_and_a_later_releases_key(file):
    notes, home = servers(file)
    notes |= {"enabled": False, "env": notes["env"] | {"Other": "x"}}
    text = saved(file, [notes, home | {"name": "house", "headers": {"Accept": "*/*"}}])

    assert set(WHOLE.splitlines()) - set(text.splitlines()) == {'Name = "home"', HOME.splitlines()[-1]}
    assert 'Name = "house"' in text
    assert "# it insists" in text


def test_a_nested_table_can_be_emptied(file):
    notes, home = servers(file)
    del notes["env"]
    assert "Token" not in saved(file, [notes, home])


@pytest.mark.parametrize("written", ["[]", '[{ name = "old", command = "x", env = { A = "1" } }]'])
def test_an_inline_array_becomes_tables(file, written):
    file.write_text(f"{TOP}MCP_servers = {written}\n\n{BETWEEN}")
    text = saved(file, [*servers(file), NEW])
    assert text.startswith(f"{TOP}\n{BETWEEN}")
    assert text.endswith(NEW_TEXT)


def test_the_offered_file_comes_back_whole_and_takes_values_beside_a_list(tmp_path):
    offer_settings(file := tmp_path / "config.toml")
    offered = file.read_text()
    file.write_text(offered + NEW_TEXT)
    assert saved(file, []) == offered

    write_settings(file, {"mcp_servers": [NEW], "calendars": [{"source": "~/a.ics"}]})
    write_settings(file, {"web.allowed_hosts": ["HTTP://Wiki.lan/start", "::1"]})
    assert load_settings(file).web.allowed_hosts == ("wiki.lan", "[::1]")
    assert (servers(file), tomllib.loads(file.read_text())["calendars"]) == ([NEW], [{"source": "~/a.ics"}])


def test_a_bad_entry_is_named_and_changes_nothing(file):
    for entries, words in (([{"name": "x"}], 'either a "command" or a "url"'), ([NEW, NEW], "Two servers are called")):
        with pytest.raises(BadField, match=words):
            write_settings(file, {"mcp_servers": entries})
    assert file.read_text() == WHOLE

    file.write_text(f'{NEW_TEXT}\n[[mcp_servers]]\nname = "b"\nurl = "ftp://x"\n')
    with pytest.raises(BadInput, match=r"line 10: .*https://"):
        load_settings(file)


WORDS = st.text("a \"'\\\n#[]=é", min_size=1, max_size=6)
ENTRY = st.fixed_dictionaries(
    {"name": st.sampled_from(["notes", "home", "a", "b"]), "command": st.just("run")},
    optional={
        "args": st.lists(WORDS, min_size=1, max_size=2),
        "env": st.dictionaries(st.sampled_from(["Token", "a.b"]), WORDS, min_size=1),
        "enabled": st.just(False),
    },
)


@settings(max_examples=40)
@given(st.lists(st.lists(ENTRY, max_size=3, unique_by=lambda each: each["name"]), min_size=1, max_size=3))
def test_any_run_of_changes_reads_back_and_leaves_the_rest(tmp_path_factory, changes):
    file = tmp_path_factory.mktemp("home") / "config.toml"
    file.write_text(WHOLE)
    for entries in changes:
        text = saved(file, entries)
        assert all(part in text for part in (TOP, BETWEEN, END))
