import shutil
import subprocess

import pytest

from tests.support.process import QuickKith

COMPLETE = """
eval "$(cat)"
read -ra COMP_WORDS <<< "$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
$(complete -p kith | sed 's/.*-F \\([^ ]*\\).*/\\1/')
echo "${COMPREPLY[*]}"
"""


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("kith sched", "schedule"),
        ("kith schedule sn", "snooze"),
        ("kith inbox --li", "--limit"),
        ("kith show qu", "quick-ask"),
        ("kith restore ho", "home"),
    ],
)
def test_bash_completes_commands_flags_choices_and_files(tmp_path, typed, offered):
    if not shutil.which("bash"):
        pytest.skip("bash is not installed.")
    script = QuickKith(tmp_path).says("completion", "bash")

    asked = ["bash", "-c", COMPLETE, "bash", typed]
    assert subprocess.check_output(asked, input=script, text=True, cwd=tmp_path).split() == [offered]
