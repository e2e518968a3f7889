"""What goes into the bundle, beyond what PyInstaller finds by following imports, and what stays out."""

import sys
import tomllib
from collections.abc import Collection, Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from setup_checkout import PYPROJECT, ROOT

NEEDLESS_HOOKS = ("pyi_rth_pyside6", "pyi_rth_g")
_OWN = ("app", "ui", "resources")
# They import their parts by name, when these are first used.
_LATE = {
    "anthropic": "anthropic",
    "anyio": "anyio",
    "apprise": "apprise",
    "dbus-fast": "dbus_fast",
    "ddgs": "ddgs",
    "desktop-notifier": "desktop_notifier.resources",
    "elevenlabs": "elevenlabs",
    "huggingface-hub": "huggingface_hub",
    "icalendar": "icalendar",
    "openai": "openai",
}
_WITH_DATA = {
    "desktop-notifier": "desktop_notifier",
    "faster-whisper": "faster_whisper",
    "justext": "justext",
    "piper-tts": "piper",
    "trafilatura": "trafilatura",
}
# readline is under the GPL.
_UNUSED = ("readline", "hf_xet", "tkinter", "PySide6.QtNetwork", "PySide6.QtTest")
# What Python's own modules link against differs from one Linux to the next. Other libraries must be the desktop's.
_PYTHONS_LIBRARIES = ("libpython", "libssl", "libcrypto", "libsqlite3", "libffi", "libbz2", "liblzma", "libmpdec")
_UNUSED_PLUGINS = ("egldeviceintegrations", "generic", "libqeglfs", "libqlinuxfb", "libqvnc", "libqvkkhr", "libqpdf")
_UNUSED_QT = "libQt6EglF"


def distributions(*, extras: Sequence[str]) -> set[str]:
    """Those that Kith needs on this platform, directly or not."""
    project = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]
    lines = project["dependencies"] + [line for extra in extras for line in project["optional-dependencies"][extra]]
    waiting, seen = [(Requirement(line), "") for line in lines], set[tuple[str, str]]()
    while waiting:
        wanted, extra = waiting.pop()
        if wanted.marker and not wanted.marker.evaluate({"extra": extra}):
            continue
        for part in {(str(canonicalize_name(wanted.name)), each) for each in ("", *wanted.extras)} - seen:
            seen.add(part)
            waiting += [(Requirement(line), part[1]) for line in metadata.requires(part[0]) or ()]
    return {name for name, _ in seen}


def modules(wanted: Collection[str]) -> list[str]:
    files = (file.relative_to(ROOT) for package in _OWN for file in (ROOT / package).rglob("*.py"))
    own = [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files]
    late = (collect_submodules(package, _is_no_test) for name, package in _LATE.items() if name in wanted)
    return [name for name in own if ".migrations" not in name] + [name for each in late for name in each]


def data(wanted: Collection[str]) -> list[tuple[str, str]]:
    """With each package's record, which holds its licence, its version and its entry points."""
    files = [file for file in (ROOT / "resources").rglob("*") if file.is_file() and file.suffix not in (".py", ".pyc")]
    files += [*(ROOT / "app" / "base" / "migrations").rglob("*.py"), ROOT / "LICENSE"]
    found = [(str(file), str(file.parent.relative_to(ROOT))) for file in files]
    found += [each for name, package in _WITH_DATA.items() if name in wanted for each in collect_data_files(package)]
    # It finds its plug-ins by listing their folder.
    found += collect_data_files("apprise", include_py_files=True)
    return found + [each for name in sorted(wanted) for each in copy_metadata(name)]


def left_out(wanted: Collection[str]) -> list[str]:
    """The environment also has the tools and the extras, which a library's optional import would bring along."""
    provided = metadata.packages_distributions().items()
    others = (module for module, names in provided if not any(canonicalize_name(each) in wanted for each in names))
    return [module for module in others if module.isidentifier() and module not in _OWN] + list(_UNUSED)


def keeps(name: str, source: Path) -> bool:
    if source.name.startswith(_UNUSED_QT) or any(
        part.startswith(_UNUSED_PLUGINS) for part in Path(name).parts if "plugins" in name
    ):
        return False
    if sys.platform != "linux" or source.is_relative_to(sys.prefix) or "lib-dynload" in source.parts:
        return True
    return source.name.startswith(_PYTHONS_LIBRARIES)


def keeps_data(name: str, source: str, binaries: Sequence[tuple[str, str, str]]) -> bool:
    """Kith speaks English only. A link to a library that was left out goes with it."""
    is_link = not Path(source).is_absolute()
    return "translations" not in Path(name).parts and (not is_link or any(source == each[0] for each in binaries))


def _is_no_test(module: str) -> bool:
    return {"tests", "cli"}.isdisjoint(module.split("."))
