"""ElevenLabs, through its SDK. Only the child imports this.

No error repeats the words of the server or of a library, since they may hold the key.
"""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import httpx
from elevenlabs import VoiceSettings
from elevenlabs.client import ElevenLabs
from elevenlabs.core.api_error import ApiError
from elevenlabs.core.request_options import RequestOptions

from app.base.errors import BadInput, KithError, Unavailable
from app.base.keychain import ELEVENLABS, secret
from app.base.text import one_line
from app.voice.line import Line, Sound

RATE = 24000
ANSWER_SECONDS = 10
PAGE_SIZE, MOST_PAGES = 100, 100
ONCE: RequestOptions = {"max_retries": 0}
KEY_REMEDY = "Copy a key from your ElevenLabs account into Kith's settings."
QUOTA = ("The ElevenLabs quota is used up.", "Add credits to the account, or wait until they are renewed.")


def connect(url: str, key: str | None = None) -> ElevenLabs:
    """With the stored key, unless one is given."""
    if not (key := (asyncio.run(secret(ELEVENLABS)) or "" if key is None else key).strip()):
        raise Unavailable("There is no ElevenLabs key.", KEY_REMEDY)
    if not re.fullmatch(r"[!-~]+", key):
        raise BadInput("That is not an ElevenLabs key: it has spaces or special characters.", KEY_REMEDY)
    return _client(url, key)


@cache
def _client(url: str, key: str) -> ElevenLabs:
    # A redirect would take the key along.
    client = ElevenLabs(base_url=url, api_key=key, timeout=ANSWER_SECONDS, follow_redirects=False)
    # The SDK imports a part at its first use, which must not count as the server's silence.
    _ = client.voices
    return client


def synthesize(client: ElevenLabs, line: Line) -> Iterator[Sound]:
    settings = VoiceSettings(
        stability=line.stability, similarity_boost=line.similarity_boost, style=line.style, speed=line.speed
    )
    with _plain_errors():
        for samples in client.text_to_speech.stream(
            line.voice_id or _usual_voice(client),
            text=line.text,
            model_id=line.model,
            voice_settings=settings,
            output_format="pcm_24000",
            request_options=ONCE,
        ):
            yield Sound(samples, RATE)


def voices(client: ElevenLabs) -> Iterator[tuple[str, str, str]]:
    """The id, the name and a description of each."""
    token = None
    with _plain_errors():
        for _ in range(MOST_PAGES):
            page = client.voices.search(page_size=PAGE_SIZE, next_page_token=token, request_options=ONCE)
            for voice in page.voices:
                labels = ", ".join(str(label).replace("_", " ") for label in (voice.labels or {}).values() if label)
                yield voice.voice_id, one_line(voice.name or voice.voice_id, width=100), one_line(labels, width=200)
            if not (page.has_more and (token := page.next_page_token)):
                return


def try_key(client: ElevenLabs) -> str:
    """Spends nothing."""
    with _plain_errors():
        try:
            plan = client.user.subscription.get(request_options=ONCE)
        except ApiError as error:
            if "permission" not in _cause(error.body):
                raise
            return "The key works. It may not read the account's quota."
        if (left := plan.character_limit - plan.character_count) > 0:
            return f"The key works, with {left:,} of {plan.character_limit:,} credits left."
        if plan.can_extend_character_limit and plan.allowed_to_extend_character_limit:
            return "The key works. The plan's credits are used up, and ElevenLabs bills what goes beyond them."
    raise KithError(*QUOTA)


@cache
def _usual_voice(client: ElevenLabs) -> str:
    """The account's first, since ElevenLabs retires its own voices from time to time."""
    for voice_id, _, _ in voices(client):
        return voice_id
    raise KithError("The ElevenLabs account has no voices.", "Add one to it.")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except KithError:
        raise
    except ApiError as error:
        raise _refusal(error.status_code, _cause(error.body)) from None
    except (httpx.ConnectError, httpx.TimeoutException, httpx.ProxyError):
        raise Unavailable("ElevenLabs cannot be reached.", "Check your connection.") from None
    except httpx.TransportError:
        raise KithError("The connection to ElevenLabs broke off.", "Check your connection.") from None
    except Exception:
        raise KithError("ElevenLabs gave an answer that Kith cannot read.", "Check voice.elevenlabs_url.") from None


def _cause(body: Any) -> str:
    detail = body.get("detail") if isinstance(body, dict) else None
    return f"{detail.get('status')} {detail.get('code')}" if isinstance(detail, dict) else ""


def _refusal(status: int | None, cause: str) -> KithError:
    # A used-up quota comes with 401, just as a bad key does.
    if "quota" in cause or "credits" in cause:
        return KithError(*QUOTA)
    if status == httpx.codes.PAYMENT_REQUIRED:
        return KithError("The ElevenLabs plan does not cover this.", "Choose another voice, or change the plan.")
    if "permission" in cause:
        return KithError("The ElevenLabs key lacks a permission.", "Allow it Text to Speech, and to read Voices.")
    if status == httpx.codes.UNAUTHORIZED or "api_key" in cause:
        return KithError("ElevenLabs refused the key.", KEY_REMEDY)
    if status == httpx.codes.TOO_MANY_REQUESTS:
        return KithError("ElevenLabs is busy, or has had too many requests.", "Try again in a minute.")
    if "voice_not_found" in cause:
        return KithError("The ElevenLabs account has no such voice.", "Choose another voice.")
    if "model" in cause:
        return KithError("ElevenLabs refused the model.", "Check voice.elevenlabs_model.")
    return KithError(f"ElevenLabs refused the request (status {status}).", "Try again later.")
