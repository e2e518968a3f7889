"""`voice`: listing, downloading and trying voices."""

import json
import sys
from argparse import Namespace

from app.base.errors import BadInput
from app.cli.session import Json, Session
from app.cli.table import table
from app.identity.voice_names import voice_name, voice_named

SAMPLE = "Hello. This is how I sound."
WITHOUT_A_KEY = ("piper", "system")


def list_(session: Session, given: Namespace) -> None:
    def in_words(voices: list[Json]) -> list[str]:
        rows = [(each["voice"], each["name"], described(each)) for each in voices]
        return table(("VOICE", "NAME", "ABOUT"), rows, empty="That provider has no voices here.")

    found = offered(session, (given.provider.lower(),) if given.provider else WITHOUT_A_KEY)
    session.show(json.dumps(found[: given.limit], ensure_ascii=False), in_words)


def download(session: Session, given: Namespace) -> None:
    provider, voice_id = _named(given.voice)
    if provider != "piper":
        raise BadInput("Only Piper's voices are downloaded.", "`kith voice list` shows them.")
    fetch(session, voice_id)
    session.show(json.dumps({"voice": voice_name(provider, voice_id)}), lambda _: "The voice is ready.")


def play(session: Session, given: Namespace) -> None:
    sample(session, given.voice, SAMPLE)
    session.show(json.dumps({"voice": given.voice}), lambda _: "Played.")


def devices(session: Session, given: Namespace) -> None:
    names = json.loads(session.call("voices.devices"))[: given.limit]
    session.show(json.dumps(names, ensure_ascii=False), lambda _: names or "There is no output device.")


def stop(session: Session, given: Namespace) -> None:
    session.call("voices.stop")
    session.show("{}", lambda _: "Stopped.")


def offered(session: Session, providers: tuple[str, ...]) -> list[Json]:
    found = [each for provider in providers for each in json.loads(session.call("voices.list", provider=provider))]
    return [{"voice": voice_name(each["provider"], each["id"])} | each for each in found]


def described(voice: Json) -> str:
    return str(voice["detail"]) + ("" if voice["ready"] else f" (a download of {voice['megabytes']} MB)")


def sample(session: Session, voice: str, text: str) -> None:
    provider, voice_id = _named(voice)
    session.call("voices.preview", provider=provider, voice={"voice_id": voice_id}, text=text)


def fetch(session: Session, voice_id: str) -> None:
    """In this process, which can show the progress. The engine finds the voice in the shared cache."""
    import asyncio

    from app.api.local import download_here

    def progress(share: float) -> None:
        if sys.stderr.isatty():
            print(f"\rDownloading: {share:.0%}", end="\n" if share == 1 else "", file=sys.stderr, flush=True)

    asyncio.run(download_here(session.home, voice_id, progress))


def _named(text: str) -> tuple[str, str]:
    try:
        return voice_named(text)
    except ValueError as error:
        raise BadInput(f"{text[:60]!r} is no voice: {error}") from None
