"""The Debian package, made from the bundle."""

import platform
import shutil
import subprocess
from pathlib import Path

from setup_checkout import ROOT
from setup_needs import QT_LIBRARIES, WAYLAND_LIBRARIES

from app import VERSION
from app.cli.completion import script_for
from ui.desktop.command import APP_ID
from ui.desktop.desktop_entry import packaged_entry

PROGRAM = "/usr/bin/kith"
_COMPLETIONS = {
    "bash": "bash-completion/completions/kith",
    "zsh": "zsh/vendor-completions/_kith",
    "fish": "fish/vendor_completions.d/kith.fish",
}
_CONTROL = """\
Package: kith
Version: {version}
Architecture: {architecture}
Section: utils
Priority: optional
Maintainer: The Kith project <kith@localhost>
Installed-Size: {kilobytes}
Depends: {depends}
Recommends: espeak-ng, libportaudio2, fonts-dejavu-core, {wayland}
Description: personal assistant in the desktop's tray
 Kith keeps reminders typed in plain English, watches calendar and mail,
 talks and remembers. All that it knows is in one file on your machine.
"""


def package(bundle: Path, icons: Path, work: Path, into: Path) -> Path:
    tree, share = work / "debian", work / "debian" / "usr" / "share"
    shutil.copytree(bundle, tree / "usr" / "lib" / "kith", symlinks=True)
    shutil.copytree(icons / "hicolor", share / "icons" / "hicolor")
    (tree / "usr" / "bin").mkdir()
    (tree / PROGRAM[1:]).symlink_to("../lib/kith/kith")
    _put(share / "applications" / f"{APP_ID}.desktop", packaged_entry(PROGRAM))
    _put(share / "doc" / "kith" / "copyright", (ROOT / "LICENSE").read_text("utf-8"))
    for shell, place in _COMPLETIONS.items():
        _put(share / place, script_for(shell))

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    depends = [
        f"libc6 (>= {platform.libc_ver()[1]})",
        "ca-certificates",
        "libexpat1",
        "libstdc++6",
        "libuuid1",
        "zlib1g",
    ]
    control = _CONTROL.format(
        version=VERSION,
        architecture=architecture,
        kilobytes=sum(file.lstat().st_size for file in tree.rglob("*")) // 1024,
        depends=", ".join(depends + sorted({each.apt for each in QT_LIBRARIES.values()})),
        wayland=", ".join(each.apt for each in WAYLAND_LIBRARIES.values()),
    )
    _put(tree / "DEBIAN" / "control", control)
    # Whatever the builder's umask, everyone may run it and only root may change it.
    for file in (tree, *tree.rglob("*")):
        if not file.is_symlink():
            file.chmod(0o755 if file.is_dir() or file == tree / "usr" / "lib" / "kith" / "kith" else 0o644)
    made = into / f"kith_{VERSION}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", tree, made], check=True, stdout=2)
    return made


def _put(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
