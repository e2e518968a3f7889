"""What set-up does about a missing system package. Its PATH holds only installers that note how they were called."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest
import setup_needs
from setup_checkout import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")

DRIVER = """
import os, sys
import setup_needs, setup_system

os.geteuid = lambda: int(sys.argv[1])
needs = [setup_needs.program("espeak-ng", "speech"), setup_needs.program("git", "tests")]
setup_system.provide(setup_needs.missing(needs if "tests" in sys.argv else needs[:1]), again="again" in sys.argv)
"""
APT = "apt-get install --no-install-recommends --no-remove"
ROOT_USER, ORDINARY_USER = 0, 1000


class Machine:
    def __init__(self, folder):
        self.bin, self.log = folder / "bin", folder / "log"
        self.packaging = shutil.copytree(ROOT / "packaging", folder / "packaging")
        self.bin.mkdir()
        self.log.touch()
        for tool in ("env", "ln"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.add("sudo", '[ "$1" = --validate ] || exec "$@"')

    def add(self, program, script=""):
        (self.bin / program).write_text(f'#!/bin/sh\necho "{program} $*" >>"{self.log}"\necho chatter\n{script}\n')
        (self.bin / program).chmod(0o755)

    def add_working_apt(self):
        self.add("apt-get", f'case "$*" in *espeak-ng) ln -s env "{self.bin}/espeak-ng";; esac')

    def calls(self, program):
        return [line for line in self.log.read_text().splitlines() if line.startswith(program)]

    def set_up(self, user, *words, typed=None, **variables):
        """Returns what the user reads. With `typed`, they sit at a terminal."""
        command = [sys.executable, "-c", DRIVER, str(user), *words]
        options = {"cwd": self.packaging, "env": {"PATH": str(self.bin), **variables}, "timeout": 60, "check": True}
        if typed is None:
            result = subprocess.run(command, input="yes\n", capture_output=True, text=True, **options)
            assert result.stdout == ""
            return result.stderr
        keyboard, terminal = os.openpty()
        with os.fdopen(keyboard, "r+b", 0) as user_side, os.fdopen(terminal, "wb", 0) as program_side:
            user_side.write(typed.encode())
            result = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, **options)
            assert result.stdout == b""
            program_side.write(b"<end>\n")
            screen = b""
            while b"<end>" not in screen:
                screen += user_side.read(4096)
            return screen.decode()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize(
    ("installer", "command"),
    [
        ("apt-get", f"sudo apt-get update && sudo {APT} espeak-ng"),
        ("dnf", "sudo dnf install espeak-ng"),
        ("pacman", "sudo pacman -S --needed espeak-ng"),
        ("zypper", "sudo zypper install --no-recommends espeak-ng"),
    ],
)
def test_with_no_root_and_no_terminal_the_exact_command_is_printed_once(machine, installer, command):
    machine.add(installer)

    first, second = machine.set_up(ORDINARY_USER), machine.set_up(ORDINARY_USER)

    assert first.splitlines() == [
        "Reminders are shown but not spoken without espeak-ng.",
        "To install what is missing, run:",
        f"  {command}",
    ]
    assert second == ""
    assert machine.calls("") == []


def test_an_unknown_system_is_told_what_is_missing(machine):
    assert "your system's package manager. Debian's names are: espeak-ng" in machine.set_up(ROOT_USER)


def test_root_gets_the_package_without_a_question(machine):
    machine.add_working_apt()

    said = machine.set_up(ROOT_USER)

    refresh, install = machine.calls("")
    assert refresh == "apt-get update"
    assert re.fullmatch(f"{APT} -y .* espeak-ng", install)
    assert "missing" not in said


def test_root_can_forbid_installing(machine):
    machine.add_working_apt()

    assert f"  apt-get update && {APT} espeak-ng" in machine.set_up(ROOT_USER, KITH_SETUP_NO_INSTALL="1")
    assert machine.calls("") == []


def test_a_failed_install_is_tried_again_only_on_request(machine):
    machine.add("apt-get", "exit 100")

    assert "Still missing: espeak-ng" in machine.set_up(ROOT_USER)
    assert machine.set_up(ROOT_USER) == ""
    assert len(machine.calls(APT)) == 1
    machine.set_up(ROOT_USER, "again")
    assert len(machine.calls(APT)) == 2


def test_trouble_with_the_tests_packages_does_not_hold_back_kiths_own(machine):
    machine.add_working_apt()

    said = machine.set_up(ROOT_USER, "tests")

    assert [call.split()[-1] for call in machine.calls(APT)] == ["espeak-ng", "git"]
    assert "Still missing: git." in said


def test_a_user_who_agrees_gets_the_package_through_sudo(machine):
    machine.add_working_apt()
    machine.set_up(ORDINARY_USER)

    screen = machine.set_up(ORDINARY_USER, typed="y\n")

    assert screen.index(f"sudo {APT} espeak-ng") < screen.index("Run this now?")
    assert APT in machine.calls("sudo")[-1]
    assert (machine.bin / "espeak-ng").exists()


@pytest.mark.parametrize("answer", ["n\n", "what?\n", "\x04"])
def test_a_user_who_does_not_agree_is_not_asked_again(machine, answer):
    machine.add_working_apt()

    assert "Run this now?" in machine.set_up(ORDINARY_USER, typed=answer)
    assert "espeak-ng" not in machine.set_up(ORDINARY_USER, typed="y\n")
    assert machine.calls("") == []


def test_a_refused_password_is_asked_for_once(machine):
    machine.add_working_apt()
    machine.add("sudo", "exit 1")

    assert "To install what is missing" in machine.set_up(ORDINARY_USER, typed="\n")
    assert machine.calls("") == ["sudo --validate"]


def test_a_python_without_ensurepip_or_pip_names_debians_package(machine, tmp_path):
    machine.add("apt-get")
    for name in ("pyproject.toml", "sitecustomize.py"):
        (tmp_path / name).write_text("import sys; sys.modules.update(ensurepip=None, pip=None)")
    variables = {"PATH": str(machine.bin), "PYTHONPATH": str(tmp_path), "KITH_SETUP_NO_INSTALL": "1"}

    command = [sys.executable, machine.packaging / "bootstrap.py", "run"]
    result = subprocess.run(command, env=variables, capture_output=True, text=True)

    assert result.returncode == 1
    assert f"{APT} python3.{sys.version_info.minor}-venv\n" in result.stderr
    assert not (tmp_path / ".venv").exists()


def test_a_library_is_missing_only_if_it_does_not_load():
    packages = setup_needs.Packages("any")
    needs = [setup_needs.library(name, "windows", packages) for name in ("libm.so.6", "libkith-absent.so.1")]

    assert [need.name for need in setup_needs.missing(needs)] == ["libkith-absent.so.1"]


def test_the_test_desktops_packages_are_read_from_its_script():
    names = setup_needs.desktop_packages()

    assert {"xvfb", "dunst", "libxcb-cursor0"} <= set(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9.+-]+", name) for name in names)


def test_set_up_knows_every_library_that_the_locked_qt_links_against():
    qt = Path(PySide6.__file__).parent / "Qt"
    unread = [qt / "plugins/platforms/libqxcb.so", qt / "plugins/platforms/libqwayland.so"]
    unread += [qt / "lib/libQt6Widgets.so.6", qt / "lib/libQt6Svg.so.6"]
    linked = set()
    while unread:
        names = {name.decode() for name in re.findall(rb"\0(lib[\w.+-]+\.so\.\d+)(?=\0)", unread.pop().read_bytes())}
        unread += [qt / "lib" / name for name in names - linked if name.startswith("libQt6")]
        linked |= names
    outside = {name for name in linked if not (qt / "lib" / name).exists()}
    on_every_system = {"libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "libstdc++", "libz", "libzstd"}

    assert "libxcb-cursor.so.0" in outside
    unknown = outside - set(setup_needs.QT_LIBRARIES) - set(setup_needs.WAYLAND_LIBRARIES)
    assert {name for name in unknown if name.partition(".so")[0] not in on_every_system} == set()
