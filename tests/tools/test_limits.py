import re
from pathlib import Path

from app.base import settings
from app.base.sections import tools
from app.base.text import MEGABYTE
from app.conversation.mcp import connection, listing, offering, pool, snippet
from app.conversation.tools import command, web
from app.conversation.web import address, child, download, link

MANUAL = (Path(__file__).parents[2] / "docs" / "tools.md").read_text("utf-8")


def test_the_limits_in_the_manual_are_those_in_force():
    table = MANUAL.partition("## Limits")[2].partition("\n## ")[0]
    assert [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", table)] == [
        *(web.MAX_QUERY, child.RESULTS, address.MAX_ADDRESS, download.MAX_REDIRECTS, download.SECONDS),
        *(download.MAX_BYTES / MEGABYTE, link.SECONDS, child.MAX_TEXT, tools.MAX_HOSTS),
        *(command.MAX_COMMAND, command.MAX_LINES, command.SECONDS, command.MAX_OUTPUT_BYTES),
        *(settings.MAX_ENTRIES, snippet.MAX_SNIPPET, connection.MAX_TOOLS, listing.MAX_OFFERED),
        *(offering.MAX_DESCRIPTION, offering.MAX_SCHEMA, offering.MAX_ARGUMENTS, connection.MAX_RESULT),
        *(connection.START_SECONDS, pool.FIRST_WAIT_SECONDS, pool.IDLE.seconds / 60, pool.RETRY.seconds / 60),
    ]


def test_the_manuals_settings_are_valid(tmp_path):
    (file := tmp_path / "config.toml").write_text("".join(re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)))
    assert settings.check_settings(file) == f"Read from {file}."
    assert [each.name for each in settings.load_settings(file).mcp_servers] == ["notes", "home"]
