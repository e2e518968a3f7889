"""A voice in one word, as commands, answers and lists name it."""

import re


def voice_name(provider: str, voice_id: str) -> str:
    """The provider alone names its usual voice."""
    return f"{provider}:{voice_id}".rstrip(":")


def voice_named(text: str) -> tuple[str, str]:
    """The provider and the id in "piper:en_GB-cori-high". A bare id shows by its form whose it is."""
    provider, _, voice_id = (part.strip() for part in text.partition(":"))
    if provider.lower() in ("elevenlabs", "piper", "system"):
        return provider.lower(), voice_id
    if re.fullmatch(r"[a-z]{2,3}_[A-Z]{2}-\w+-\w+", text):
        return "piper", text
    if re.fullmatch(r"[A-Za-z0-9]{20}", text):
        return "elevenlabs", text
    raise ValueError('write "system", or a voice as `kith voice list` names it, such as "piper:en_GB-cori-high".')
