"""Installs missing system packages: as root, or through sudo with consent. Otherwise it prints the command."""

import os
import shlex
import subprocess
import sys
from typing import Literal, NamedTuple

from setup_checkout import ROOT, STATE, say
from setup_needs import Need, Purpose, missing, on_path

Way = Literal["install", "ask", "print"]

CONSEQUENCES: dict[Purpose, str] = {
    "set-up": "Set-up needs",
    "windows": "Kith's commands work, but its tray icon and windows need",
    "speech": "Reminders are shown but not spoken without",
    "tests": "Some tests are skipped without",
}


class Installer(NamedTuple):
    name: str
    install: tuple[str, ...]
    unattended: tuple[str, ...]
    refresh: tuple[str, ...] = ()


INSTALLERS = (
    # apt would otherwise settle a conflict by removing, say, the user's sound server.
    Installer(
        "apt",
        ("apt-get", "install", "--no-install-recommends", "--no-remove"),
        ("-y", "-qq", "-o", "DPkg::Lock::Timeout=120"),
        refresh=("apt-get", "update"),
    ),
    Installer("dnf", ("dnf", "install"), ("-y",)),
    Installer("pacman", ("pacman", "-S", "--needed"), ("--noconfirm",)),
    Installer("zypper", ("zypper", "install", "--no-recommends"), ("-y",)),
)


def provide(needs: list[Need], *, remind: bool = False, again: bool = False) -> None:
    """Deals with each missing thing once. With `remind` it repeats the advice, and with `again` the attempt too."""
    installer = next((installer for installer in INSTALLERS if on_path(installer.install[0])), None)
    way = _way() if installer and _batches(installer, needs) else "print"
    notes = {f"{way} {need.name}" for need in needs}
    is_news = again or not notes <= _read_notes()
    if not needs or not (is_news or remind):
        return
    _describe(needs)
    if installer and is_news and (way == "install" or (way == "ask" and _consents(installer, needs))):
        _install(installer, needs)
        if needs := missing(needs):
            say(f"Still missing: {', '.join(need.name for need in needs)}.")
    if needs:
        _advise(installer, needs)
        _add_notes({f"{noted} {need.name}" for need in needs for noted in (way, "print")})


def _command_to_type(installer: Installer, needs: list[Need]) -> str:
    commands = [installer.refresh, *((*installer.install, *batch) for batch in _batches(installer, needs))]
    return " && ".join(shlex.join([*_sudo(), *command]) for command in commands if command)


def _batches(installer: Installer, needs: list[Need]) -> list[list[str]]:
    """Kith's own packages go in first and alone, so that a conflict over the tests' cannot hold them back."""
    own = {getattr(need.packages, installer.name) for need in needs if need.purpose != "tests"}
    rest = {getattr(need.packages, installer.name) for need in needs} - own
    return [sorted(names) for names in (own - {""}, rest - {""}) if names]


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def _sudo() -> list[str]:
    return [] if _is_root() else ["sudo"]


def _way() -> Way:
    if os.environ.get("KITH_SETUP_NO_INSTALL"):
        return "print"
    if _is_root():
        return "install"
    return "ask" if os.isatty(0) and os.isatty(2) and on_path("sudo") else "print"


def _describe(needs: list[Need]) -> None:
    for purpose, consequence in CONSEQUENCES.items():
        if names := [need.name for need in needs if need.purpose == purpose]:
            say(f"{consequence} {', '.join(names)}.")


def _advise(installer: Installer | None, needs: list[Need]) -> None:
    if installer and _batches(installer, needs):
        say(f"To install what is missing, run:\n  {_command_to_type(installer, needs)}")
    else:
        names = " ".join(sorted({need.packages.apt for need in needs}))
        say(f"Install what is missing with your system's package manager. Debian's names are: {names}")


def _consents(installer: Installer, needs: list[Need]) -> bool:
    say(f"  {_command_to_type(installer, needs)}")
    print("Run this now? [Y/n] ", end="", file=sys.stderr, flush=True)
    # A terminal hands over one line for each read, so whatever is typed next is left for Kith.
    answer = os.read(0, 1024)
    return bool(answer) and answer.strip().lower() in (b"", b"y", b"yes")


def _install(installer: Installer, needs: list[Need]) -> None:
    say("Installing system packages.")
    if _sudo() and subprocess.call(["sudo", "--validate"], stdout=sys.stderr):
        return
    prefix = [*_sudo(), "env", "DEBIAN_FRONTEND=noninteractive"]
    installs = [(*installer.install, *installer.unattended, *batch) for batch in _batches(installer, needs)]
    # One broken source fails the refresh, and the lists may be good enough all the same: go on regardless.
    for command in filter(None, [installer.refresh, *installs]):
        subprocess.call([*prefix, *command], stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=ROOT)


def _read_notes() -> set[str]:
    try:
        return set((STATE / "system-packages").read_text("utf-8", "replace").splitlines())
    except OSError:
        return set()


def _add_notes(notes: set[str]) -> None:
    try:
        STATE.mkdir(parents=True, exist_ok=True)
        (STATE / "system-packages").write_text("\n".join(sorted(notes | _read_notes())), "utf-8")
    except OSError as error:
        say(f"This advice will be repeated, since set-up cannot note that it was given: {error}")
