# PyInstaller's recipe. `python3 packaging/bootstrap.py bundle` runs it, and names the extras as its arguments.
import sys
from pathlib import Path

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parent)]

import contents
from app import VERSION
from setup_checkout import ROOT
from ui.desktop.command import APP_ID

ICONS = ROOT / "build" / "bundle" / "icons"
wanted = contents.distributions(extras=sys.argv[1:])
found = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(ROOT)],
    hiddenimports=contents.modules(wanted),
    datas=contents.data(wanted),
    excludes=contents.left_out(wanted),
)
found.binaries = [each for each in found.binaries if contents.keeps(each[0], Path(each[1]))]
found.datas = [each for each in found.datas if contents.keeps_data(each[0], each[1], found.binaries)]
# These hooks load Qt or GLib at the start of every command, and PySide finds its plugins without them.
scripts = [each for each in found.scripts if not each[0].startswith(contents.NEEDLESS_HOOKS)]

code = PYZ(found.pure)
icon = {"win32": str(ICONS / "kith.ico"), "darwin": str(ICONS / "kith.icns")}.get(sys.platform)
# On Windows a program has a console or has none, so the Start menu and the login get one of their own.
names = {"kith": True, "kithw": False} if sys.platform == "win32" else {"kith": sys.platform != "darwin"}
programs = [EXE(code, scripts, exclude_binaries=True, name=n, console=c, icon=icon) for n, c in names.items()]
folder = COLLECT(*programs, found.binaries, found.datas, name="kith")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Kith.app",
        icon=icon,
        bundle_identifier=APP_ID,
        version=VERSION,
        info_plist={
            "LSMinimumSystemVersion": "14.0",
            "NSHighResolutionCapable": True,
            "NSMicrophoneUsageDescription": "Kith listens only while you dictate.",
        },
    )
