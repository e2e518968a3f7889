"""PAI's assistants: the folder of each under a registry, or the older flat files and settings."""

import re
from pathlib import Path

from app.base.errors import BadInput
from app.identity.schema import MAX_NAME, TRAITS, Voice
from app.transfer.arrival import FIRST, Found, UserName, item, refusal
from app.transfer.readers import growth, persona
from app.transfer.readers.draft import Draft
from app.transfer.readers.fields import Fields, as_text, folded
from app.transfer.readers.markdown import name_in
from app.transfer.readers.notes import read_notes
from app.transfer.readers.source import File, Source

SETTINGS = r"lifeos_config\.toml|settings\.json|pai_config\.ya?ml"
IDENTITY = r"da_identity\.ya?ml"
CARD = r"da_?identity\.md"
STYLE = r"(?:da_?)?writing_?style\.md"
STORY = r"our_?story\.md"
USER = r"principal_identity\.md|about_?me\.md|basic_?info\.md"
REGISTRY = r"_registry\.ya?ml"
NAMES = "|".join((SETTINGS, IDENTITY, CARD, STYLE, STORY, USER, REGISTRY, growth.NAMES))
SUPERSEDED = "The assistant's own folder has taken its place."
BOOTSTRAP_NAME = "PAI"


def read_pai(source: Source) -> Found:
    settings = [each for file in _in_order(source.named(SETTINGS)) if any(each := _sections(source, file))]
    drafts = _registered(source)
    folders = {file.folder for file in source.named(IDENTITY)}
    cards = [each for each in source.named(CARD) if each.folder not in folders]
    main = drafts[0][0] if drafts else Draft(str(cards[0].folder if cards else source.root), "PAI")
    if drafts:
        yield from (refusal("file", source.shown(each.path), SUPERSEDED) for each in cards)
    else:
        yield from _flat(source, main, [assistant for assistant, _ in settings], cards)
    _prose(source, main, migrated=bool(drafts))
    for draft, standing in drafts or [(main, {})] * (not main.empty):
        source.comes_from("PAI")
        yield from draft.finished(source, **standing)
    yield from _user(source, [principal for _, principal in settings])
    yield from _unlisted(source, folders)
    archived = source.named(r".*\.jsonl", lambda each: each.folder.name.lower() == "diary-archive")
    for file in dict.fromkeys(source.named(growth.NAMES) + archived):
        source.comes_from("PAI")
        folder = file.folder.parent if file in archived else file.folder
        if folder in folders or not folders:
            yield from growth.read_growth(source, file, str(folder) if folders else FIRST)
        else:
            yield refusal("file", source.shown(file.path), "There is no DA_IDENTITY.yaml beside it to say whose it is.")


def registry_of(source: Source) -> Fields:
    return next((Fields(source.yaml(file).data) for file in source.named(REGISTRY)), Fields(None))


def _registered(source: Source) -> list[tuple[Draft, dict[str, object]]]:
    """Each with its standing, the primary first."""
    registry, found = registry_of(source), []
    for file in source.named(IDENTITY):
        draft, key = Draft(str(file.folder), "PAI"), folded(file.folder.name)
        draft.take(source.yaml(file))
        listed = registry.inner("das").inner(key)
        role = "primary" if key == registry.word("primary") else listed.word("role")
        if role == "primary" and registry.word("primary") not in ("", key):
            role = "worker"
        standing: dict[str, object] = {"enabled": listed.word("enabled") not in ("false", "no", "off")}
        standing |= {"role": role} if role in ("primary", "worker", "specialist") else {}
        draft.offer("growth.created_at", listed.get("created"))
        background = "everything_else" in as_text(draft.get("autonomy.must_ask"))
        found.append(((role != "primary", bool(role), background), draft, standing))
    return [(draft, standing) for _, draft, standing in sorted(found, key=lambda each: each[0])]


def _unlisted(source: Source, folders: set[Path]) -> Found:
    there = {folded(each.name) for each in folders}
    for file in source.named(REGISTRY)[:1]:
        source.comes_from("PAI")
        data = source.yaml(file).data
        listed = data.get("das") if isinstance(data, dict) else None
        for name in listed if isinstance(listed, dict) else ():
            if folded(name) not in there:
                yield refusal("assistant", name, "The registry lists it, but its DA_IDENTITY.yaml is not there.")


def _flat(source: Source, draft: Draft, settings: list[Fields], cards: list[File]) -> Found:
    """The settings outrank the Markdown, but for the name that a fresh install has."""
    for assistant in settings:
        _settings(draft, assistant, names=assistant.text("name") != BOOTSTRAP_NAME)
    for card in cards[:1]:
        persona.read_card(source, card, draft)
    for assistant in settings:
        _settings(draft, assistant, names=draft.get("core.name") in (None, assistant.text("name")))
    for other in cards[1:]:
        yield refusal("file", source.shown(other.path), f"{source.shown(cards[0].path)} was read in its place.")


def _prose(source: Source, draft: Draft, *, migrated: bool) -> None:
    for file in source.named(STYLE)[:1]:
        if not (migrated and "DEPRECATED" in source.markdown(file)[:200]):
            persona.read_style(source, file, draft)
    # Only its name is used, since the path may lead anywhere.
    told = re.split(r"[/\\]", as_text(draft.get("relationship.history_file")).lower())[-1]
    for file in source.named(f"{STORY}|{re.escape(told)}" if told.endswith(".md") else STORY)[:1]:
        persona.read_story(source, file, draft)


def _user(source: Source, settings: list[Fields]) -> Found:
    for principal in settings:
        given = principal.get("name")
        if isinstance(given, str) and 0 < len(name := name_in(as_text(given))) <= MAX_NAME:
            yield item("user", name, UserName(name), name)
            break
        if given:
            yield refusal("name", as_text(given), "It is a placeholder, so you are not called by it.")
    for file in source.named(USER):
        yield from read_notes(source, file, about_user=True)


def _in_order(files: list[File]) -> list[File]:
    """The newest release's file first."""
    return sorted(files, key=lambda file: "lsp".index(file.name[0]))


def _sections(source: Source, file: File) -> tuple[Fields, Fields]:
    """The assistant's and the user's. Nothing else is taken from a file of settings, which also holds the keys."""
    if file.name.endswith(".toml"):
        data = source.toml(file)
    elif file.name.endswith(".json"):
        try:
            data = next((value for _, value in source.values(file)), {})
        except BadInput:
            # Many a program has a file of that name.
            if file.folder == source.root or file.folder.name == ".claude":
                raise
            data = {}
    else:
        data = source.yaml(file, cleaned=False).data
    whole = Fields(data)
    assistant, principal = (source.cleaned(whole.get(*names), file) for names in (("daidentity", "da"), ("principal",)))
    if assistant or principal:
        source.comes_from("PAI")
    return Fields(assistant), Fields({"name": principal} if isinstance(principal, str) else principal)


def _settings(draft: Draft, given: Fields, *, names: bool) -> None:
    for field in ("name", "full_name", "display_name") if names else ():
        draft.offer(f"core.{field}", given.get(folded(field)))
    draft.offer("core.color", given.get("color", "colour"))
    voices = given.inner("voices") or given.inner("voice")
    for which, voice in (("main", voices.inner("main") or voices), ("algorithm", voices.inner("algorithm"))):
        for field in Voice.model_fields:
            draft.offer(f"voice.{which}.{field}", voice.get(folded(field)))
    draft.offer("voice.main.voice_id", given.get("voiceid", "mainvoiceid", "maindavoiceid"))
    personality = given.inner("personality")
    for trait in TRAITS:
        draft.offer(f"personality.traits.{trait}", (personality.inner("traits") or personality).get(trait))
    draft.offer("personality.base_description", personality.get("basedescription", "basevoice"))
