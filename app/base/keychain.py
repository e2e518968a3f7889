"""Secrets. They come from the environment or the system's keyring, and Kith keeps them nowhere else."""

import asyncio
import os
import re
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from app.base.errors import BadInput, KithError, Unavailable
from app.base.home import Home
from app.base.sample import is_sample
from app.base.work import on_own_thread

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "kith"
ELEVENLABS = "elevenlabs"
USUAL_VARIABLES = {"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY", ELEVENLABS: "ELEVENLABS_API_KEY"}
KEYRING = "keyring"
MAX_NAME = 64
MAX_SECRET = 8192
READ_SECONDS = 2
PROMPT_SECONDS = 120
"""For what the user has just asked for, which may bring up the keyring's dialog for its password."""

_PREFIX = "KITH_SECRET_"
# Keyrings cannot be listed, so one entry names the others. No secret can have this name.
_INDEX = "(names)"
_unanswered: set[Future[Any]] = set()
Value = TypeVar("Value")


class Locked(Unavailable):
    """`unlock` asks the user for its password."""


@dataclass(frozen=True, slots=True)
class Secret:
    name: str
    source: str
    """`KEYRING`, or the name of an environment variable."""
    value: str = field(repr=False)


def secret_name(given: str) -> str:
    if not re.fullmatch(rf"\w[\w .@-]{{0,{MAX_NAME - 1}}}", name := given.strip().lower()):
        raise BadInput(
            "That cannot be the name of a secret.", f"Use up to {MAX_NAME} letters, digits and dashes: {ELEVENLABS}."
        )
    return name


def as_pasted(text: str) -> str:
    """Without the line end, and the unseen marks that a web page adds. No error repeats the text."""
    if len(text) > MAX_SECRET:
        raise BadInput(f"The secret is longer than the limit of {MAX_SECRET:,} characters.")
    if not (value := re.sub("[\u200b\ufeff]", "", text).strip()):
        raise BadInput("The secret is empty.")
    if re.search("[\x00-\x1f\ud800-\udfff]", value):
        raise BadInput("The secret has more than one line, or a control character.", "Copy it again, on its own.")
    return value


def variable_for(name: str) -> str:
    return _PREFIX + re.sub("[^A-Z0-9]", "_", name.upper())


def in_environment(name: str) -> Secret | None:
    for variable in (variable_for(name), USUAL_VARIABLES.get(name, "")):
        if value := os.environ.get(variable, "").strip():
            return Secret(name, variable, value)
    return None


async def in_keyring(name: str) -> Secret | None:
    value = await _use(name, lambda keyring: keyring.get_password(SERVICE, name))
    return Secret(name, KEYRING, value) if value else None


async def secret(name: str) -> str | None:
    """Raises `Unavailable` if it is not in the environment, and the keyring is locked, missing or silent."""
    found = in_environment(name) or await in_keyring(name)
    return found.value if found else None


def environment_secrets() -> list[Secret]:
    named = {variable.removeprefix(_PREFIX).lower() for variable in os.environ if variable.startswith(_PREFIX)}
    return [found for name in sorted({*named, *USUAL_VARIABLES}) if (found := in_environment(name))]


async def keyring_names() -> list[str]:
    def stored(keyring: "KeyringBackend") -> list[str]:
        return [name for name in sorted({*_index(keyring), *USUAL_VARIABLES}) if keyring.get_password(SERVICE, name)]

    return await _use("NAME", stored)


async def store(name: str, text: str) -> None:
    value = as_pasted(text)

    def write(keyring: "KeyringBackend") -> None:
        keyring.set_password(SERVICE, name, value)
        keyring.set_password(SERVICE, _INDEX, "/".join(sorted({*_index(keyring), name})))

    await _use(name, write, may_prompt=True)


async def forget(name: str) -> bool:
    """Whether the keyring had it."""

    def remove(keyring: "KeyringBackend") -> bool:
        if keyring.get_password(SERVICE, name) is None:
            return False
        keyring.delete_password(SERVICE, name)
        if others := _index(keyring) - {name}:
            keyring.set_password(SERVICE, _INDEX, "/".join(sorted(others)))
        elif _index(keyring):
            keyring.delete_password(SERVICE, _INDEX)
        return True

    return await _use(name, remove, may_prompt=True)


async def unlock(name: str) -> None:
    """Brings up the keyring's own dialog, for the sake of that secret."""
    await _use(name, _index, may_prompt=True)


async def check_keyring() -> str:
    await _use("NAME", _index)
    return "The keyring is unlocked."


def _index(keyring: "KeyringBackend") -> set[str]:
    return set(filter(None, (keyring.get_password(SERVICE, _INDEX) or "").split("/")))


async def _use(name: str, use: "Callable[[KeyringBackend], Value]", *, may_prompt: bool = False) -> Value:
    if is_sample(Home.find()):
        raise Unavailable("A sample does not use your keyring.", f"Give the key in {variable_for(name)}.")
    try:
        # Loading is slow on a busy machine, and must not count as the keyring's silence.
        await asyncio.to_thread(import_module, "keyring.backends.SecretService")
        return await _within(PROMPT_SECONDS if may_prompt else READ_SECONDS, lambda: _attempt(use, may_prompt))
    except KithError as error:
        way_out = f"or give the key in the environment variable {variable_for(name)}."
        kind = Locked if isinstance(error, Locked) else Unavailable
        raise kind(error.title, f"{error.remedy}, {way_out}") from None


async def _within(seconds: float, work: Callable[[], Value]) -> Value:
    """A keyring that hangs costs one wait."""
    silent = KithError("The keyring does not answer.", "Answer its dialog if one is open")
    if _unanswered:
        raise silent
    outcome = on_own_thread(work)
    try:
        return await asyncio.wait_for(asyncio.wrap_future(outcome), seconds)
    except TimeoutError:
        _unanswered.add(outcome)
        outcome.add_done_callback(_unanswered.discard)
        raise silent from None


def _attempt(use: "Callable[[KeyringBackend], Value]", may_prompt: bool) -> Value:
    from keyring.errors import KeyringLocked

    try:
        keyring = _safe_keyring()
        if not _is_open(keyring, may_prompt):
            raise KeyringLocked
        return use(keyring)
    except KithError:
        raise
    except KeyringLocked:
        raise Locked("The keyring is locked.", "Unlock it") from None
    except Exception as error:
        # Each backend lets through the errors of the library beneath it.
        cause = str(error).rstrip(".") or type(error).__name__
        raise KithError(f"The keyring cannot be used: {cause}.", "Mend it") from None


def _safe_keyring() -> "KeyringBackend":
    """Chosen anew each time: `keyring` would remember for good that there was none just after login."""
    from keyring import backend, core
    from keyring.backends.chainer import ChainerBackend

    backend.get_all_keyring()  # Loads the plug-ins.
    found = []
    # A backend that cannot work here says so with a RuntimeError.
    with suppress(RuntimeError):
        chosen = core.load_env() or core.load_config()
        found = [chosen] if chosen else [kind() for kind in backend.KeyringBackend.get_viable_backends()]
    # The chainer would pass a secret on to any of the others, and those that rank at 0 or below store nothing.
    real = [each for each in found if not isinstance(each, ChainerBackend) and each.priority > 0]
    if safe := [each for each in real if core.recommended(each) and "plain" not in type(each).__name__.lower()]:
        return max(safe, key=lambda each: each.priority)
    install = "Reminders do not need one. Install GNOME Keyring, KWallet or KeePassXC"
    if real:
        raise KithError(f"The only keyring here, {real[0].name}, may keep keys as plain text.", install)
    raise KithError("There is no keyring on this desktop.", install)


def _is_open(keyring: "KeyringBackend", may_prompt: bool) -> bool:
    """`keyring` would ask for the password at any time, and nobody should trust a dialog that comes unbidden."""
    if type(keyring).__module__ != "keyring.backends.SecretService" or hasattr(keyring, "preferred_collection"):
        return True
    service = import_module("secretstorage")
    with closing(service.dbus_init()) as bus:
        try:
            collection = service.get_default_collection(bus) if may_prompt else service.Collection(bus)
        except (service.ItemNotFoundException, service.exceptions.PromptDismissedException):
            raise KithError(
                "No keyring has been set up yet.", "Save a key and accept the desktop's offer of one"
            ) from None
        if may_prompt and collection.is_locked():
            collection.unlock()
        return not collection.is_locked()
