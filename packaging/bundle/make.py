"""Builds the bundle, tries it, and wraps it for this platform. It runs in `.venv`, and is given the extras."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))

from icons import write_icons
from setup_checkout import ROOT, SetupError, say

from app import VERSION

HERE, WORK, DIST = Path(__file__).parent, ROOT / "build" / "bundle", ROOT / "dist"
BUNDLE, APP, ICONS = DIST / "kith", DIST / "Kith.app", WORK / "icons"


def make(extras: list[str]) -> Path:
    shutil.rmtree(WORK, ignore_errors=True)
    write_icons(ICONS)
    options = ("--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={DIST}")
    say("Building the bundle. This takes some minutes.")
    _run("PyInstaller failed", sys.executable, "-m", "PyInstaller", *options, HERE / "kith.spec", "--", *extras)
    program = {"darwin": APP / "Contents" / "MacOS" / "kith", "win32": BUNDLE / "kith.exe"}.get(sys.platform)
    os.environ["KITH_BUNDLE"] = str(program or BUNDLE / "kith")
    os.environ["KITH_BUNDLE_EXTRAS"] = " ".join(extras)
    _run("The bundle does not work", sys.executable, "-m", "pytest", "-q", "tests/bundle")
    return _wrapped()


def _wrapped() -> Path:
    if sys.platform == "darwin":
        made = DIST / f"Kith-{VERSION}.dmg"
        _run("hdiutil failed", "hdiutil", "create", "-ov", "-volname", "Kith", "-srcfolder", APP, made)
    elif sys.platform == "win32" and (inno := shutil.which("iscc")):
        made = DIST / f"Kith-{VERSION}-setup.exe"
        _run("Inno Setup failed", inno, "/Qp", f"/DVersion={VERSION}", f"/DRoot={ROOT}", HERE / "kith.iss")
    elif sys.platform == "linux" and shutil.which("dpkg-deb"):
        import debian

        made = debian.package(BUNDLE, ICONS, WORK, DIST)
    else:
        say("No installer is made, as that needs Inno Setup on Windows and dpkg-deb on Linux.")
        made = BUNDLE
    return made


def _run(failure: str, *command: str | Path) -> None:
    if subprocess.call(command, cwd=ROOT):
        raise SetupError(f"{failure}, for the reason above.")


if __name__ == "__main__":
    try:
        say(f"Made {make(sys.argv[1:])}.")
    except SetupError as error:
        sys.exit(str(error))
