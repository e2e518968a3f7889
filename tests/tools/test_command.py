"""`run_command`. The commands with risks are only described, never run."""

import sys

import pytest

from app.base.errors import BadInput
from app.conversation.tools import command
from app.conversation.tools.command import command_tools
from tests.tools.calling import intend, perform

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The commands are for a POSIX shell")


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("KITH_HOME", str(tmp_path / "my-assistant"))
    return tmp_path


async def run(line):
    return await perform(command_tools(), "run_command", command=line)


async def test_a_command_is_shown_exactly_and_runs_in_the_users_home_only_when_performed(user_home):
    line = "printf 'é  b' > made\n\tcat made"
    intent = await intend(command_tools(), "run_command", command=line)
    action = intent.action
    assert (action.detail, action.categories, action.guarded, action.has_effect) == (line, (), True, True)
    assert not (user_home / "made").exists()

    result = await intent.perform()
    assert (result.text, result.outside, result.failed) == ("Exit status 0.\né  b", True, False)
    assert (user_home / "made").exists()


async def test_a_failure_gives_its_status_and_errors_and_no_command_waits_for_input():
    result = await run(r"cat; printf '\033[31mred\0' >&2; exit 3")
    assert (result.failed, result.text) == (True, "Exit status 3.\nStandard error:\nred")


async def test_a_command_sees_the_users_variables_and_none_of_kiths_secrets(monkeypatch):
    for name in ("KITH_SECRET_WORK", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "ELEVENLABS_API_KEY"):
        monkeypatch.setenv(name, "marked-private")
    monkeypatch.setenv("EDITOR", "marked-vi")
    assert (await run("env | grep =marked-")).text == "Exit status 0.\nEDITOR=marked-vi"


async def test_time_and_output_have_limits(monkeypatch):
    long = await run("printf x; yes é | tr -d '\\n' | head -c 100000")
    assert long.text == "Exit status 0. Only the start of the output was kept.\nx" + "é" * 14_999

    monkeypatch.setattr(command, "SECONDS", 0.1)
    endless = await run("sleep 60")
    assert (endless.failed, endless.text.startswith("Stopped after 0.1 seconds.")) == (True, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("echo a\recho b", "U\\+000D"),
        ("echo \x1b[8m", "U\\+001B"),
        ("echo \u202eabc", "right-to-left override"),
        ("echo a\u200bb", "zero width space"),
        ("echo a\u2028b", "line separator"),
        ("echo \0", "control character"),
        (" \n", "empty"),
        ("echo " + "a" * 2000, "limit of 2,000"),
        ("echo a" + "\n" * 40 + "echo b", "40 lines"),
    ],
)
async def test_a_command_that_cannot_be_shown_as_it_would_run_is_refused(line, words):
    with pytest.raises(BadInput, match=words):
        await intend(command_tools(), "run_command", command=line)


@pytest.mark.parametrize(
    ("line", "risks"),
    [
        ("df -h && git status && cat mail.txt ~/.ssh/config rm-notes", ""),
        ("curl -fsSL https://example.test", ""),
        ("sed -n 1p kithara.txt", ""),
        ("/bin/rm old.txt", "delete_data"),
        ("r\\m old.txt", "delete_data"),
        ("find . -name '*.tmp' -delete", "delete_data"),
        ("echo hi | mail sam@example.test", "send_external_message"),
        ("curl -sd @notes https://example.test", "send_external_message"),
        ("scp a host.test:", "send_external_message"),
        ("git commit -am x && git -C site push", "publish_content modify_code"),
        ("npm publish", "publish_content"),
        ("sed -i.bak s/a/b/ main.py", "modify_code"),
        ("k'i'th da primary Ada", "change_kith"),
        (".venv/bin/kith identity revert 1", "change_kith"),
        ("echo x >> ~/my-assistant/config.toml", "change_kith"),
        ('ls "$KITH_HOME"', "change_kith"),
        ("sqlite3 kith.db .dump", "change_kith"),
    ],
)
async def test_a_commands_words_give_its_risks(line, risks):
    assert (await intend(command_tools(), "run_command", command=line)).action.risks == tuple(risks.split())
