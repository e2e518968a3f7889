"""Servers as READMEs give them and as people type them."""

import re

import pytest

from app.base.errors import BadInput
from app.base.sections.tools import SECRET_MARK, McpServer
from app.conversation.mcp.secrets import sifted
from app.conversation.mcp.snippet import as_typed, is_snippet, servers_in, typed_server

ENTRY = '"notes": {"command": "npx", "args": ["-y", "a//b, ]", 8], "env": {"PORT": 80, "DEBUG": true}}'
NOTES = McpServer(name="notes", command="npx", args=("-y", "a//b, ]", "8"), env={"PORT": "80", "DEBUG": "true"})
RANDOM = "ghp_a1B2c3D4e5F6g7H8i9J0k1L2"


@pytest.mark.parametrize(
    "snippet",
    [
        f'{{"mcpServers": {{{ENTRY}}}}}',
        f'{{"theme": "dark", "mcp": {{"inputs": [], "servers": {{{ENTRY}}}}}}}',
        f'"mcpServers": {{{ENTRY}}}',
        f"{ENTRY},",
        f'\ufeff```json\r\n{{ // mine\r\n\u00a0"mcpServers": {{ /* all */ {ENTRY},\r\n ... }},\r\n}}\r\n```',
        re.sub('"([^"]*)"', "\u201c\\1\u201d", ENTRY),
    ],
)
def test_a_snippet_is_read_however_it_was_copied(snippet):
    assert is_snippet(snippet)
    assert servers_in(snippet) == [NOTES]


def test_other_programs_spell_a_server_in_their_own_ways():
    far, listed, joined = servers_in("""{"mcpServers": {
        "far (beta)": {"type": "http", "serverUrl": "https://a.test/mcp", "headers": {"X": "1"}, "disabled": true},
        "listed": {"command": ["uvx", "tool"], "environment": {"A": "b"}},
        "joined": {"command": "uvx tool"}}}""")
    assert (far.name, far.url, far.headers, far.enabled) == ("far beta", "https://a.test/mcp", {"X": "1"}, False)
    assert (listed.command, listed.args, listed.env, joined.args) == ("uvx", ("tool",), {"A": "b"}, ("tool",))


@pytest.mark.parametrize(
    ("snippet", "words"),
    [
        ('{\n"a": {"command": "x"\n"args": []}}', "line 3"),
        ('{"mcpServers": {}}', "names no server"),
        ('{"a": {"command": "x", "args": "y"}}', "“a” cannot be used.*should be a list"),
        ('{"a": ' * 5000, "cannot be read"),
        (" " * 100_001, "limit of 100,000"),
    ],
    ids=range(5),
)
def test_a_snippet_that_cannot_be_used_says_why(snippet, words):
    with pytest.raises(BadInput, match=words):
        servers_in(snippet)


@pytest.mark.parametrize(
    ("way_in", "name"),
    [
        ("npx -y @modelcontextprotocol/server-filesystem@latest '/My Notes'", "filesystem"),
        ("LEVEL=2 uvx \\\n mcp-server-time --config '{\"a\": {}}'", "time"),
        ("https://mcp.linear.test/mcp", "linear"),
    ],
)
def test_a_typed_server_gets_a_name_and_reads_back_the_same(way_in, name):
    server = typed_server("", way_in, '\nexport A="b c"\nB: x=y')
    assert (server.name, is_snippet(way_in)) == (name, False)
    assert (server.env | server.headers).items() >= {"A": "b c", "B": "x=y"}.items()
    assert typed_server(name, *as_typed(server)) == server


@pytest.mark.parametrize(
    ("way_in", "extras", "token"),
    [
        ("run", "GITHUB_PERSONAL_ACCESS_TOKEN=hunter2", "hunter2"),
        ("run", f"GITHUB={RANDOM}", RANDOM),
        ("run", 'HEADERS={"Authorization": "Bearer hunter2", "Version": "1"}', "hunter2"),
        ("run --api-key hunter2 --port 80", "", "hunter2"),
        ("run --token=hunter2", "", "hunter2"),
        ("docker run -e DB_PASSWORD=hunter2 image", "", "hunter2"),
        ("run --header 'Authorization: Bearer hunter2'", "", "hunter2"),
        ("run postgresql://me:hunter2@db.test/main", "", "hunter2"),
        ("https://a.test/mcp?apiKey=hunter2&v=1", "", "hunter2"),
        (f"https://a.test/s/{RANDOM}/mcp", "", RANDOM),
        ("https://a.test/mcp", "Authorization: Bearer hunter2\nAccept: text/plain", "hunter2"),
    ],
)
def test_a_token_is_taken_out_wherever_it_stands_and_nothing_else_is(way_in, extras, token):
    typed = typed_server("My notes", way_in, extras)
    found = sifted(typed)
    written = found.server.model_dump_json()

    assert (list(found.secrets.values()), token in written) == ([token], False)
    assert re.sub(SECRET_MARK, lambda mark: found.secrets[mark[1]], written) == typed.model_dump_json()
    assert sifted(McpServer.model_validate_json(written)).secrets == {}


def test_what_is_no_token_stays_and_a_name_in_use_is_not_taken():
    harmless = "docker run -e API_TOKEN --no-auth --key ~/.ssh/id image@sha256:" + "a1" * 32 + " 'Authorization:${A}'"
    assert sifted(typed_server("a", harmless, "MAX_TOKENS=100\nUSE_AUTH=true\nKEY=/etc/key.pem\nA=b")).secrets == {}
    assert sifted(typed_server("a", "run", "KEY=new"), taken=["mcp-a-key"]).secrets == {"mcp-a-key-2": "new"}


@pytest.mark.parametrize("value", ["<YOUR_TOKEN>", "your-api-key-here", "${input:token}"])
def test_a_readmes_placeholder_is_not_taken_for_a_token(value):
    with pytest.raises(BadInput, match="Put your own value in place of"):
        sifted(typed_server("a", "run", f"TOKEN={value}"))
