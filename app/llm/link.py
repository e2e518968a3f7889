"""The connection to one server: its SDK, its key, what it serves, and the tries that a request gets."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from app.base import keychain
from app.base.errors import Unavailable
from app.llm.draft import Draft
from app.llm.errors import BadKey, ModelError, NoModel
from app.llm.loading import loaded
from app.llm.providers.faults import Fault, Refused, Unreachable, key_error
from app.llm.request import Request
from app.llm.route import WHERE, Server

if TYPE_CHECKING:
    from app.llm.providers.provider import Json, Provider, Served

log = logging.getLogger(__name__)
RETRIES = 2
BACKOFF_SECONDS = 1.0
LOCAL_BACKOFF_SECONDS = 0.02
LONGEST_WAIT_SECONDS = 20
"""A server that asks for more is not waited for."""
COLD_LOAD_SECONDS = 180
LOAD_POLL_SECONDS = 0.25
CALL_SECONDS = 600
FRESH_SECONDS = 300
"""How long the key, and what the server has told of a model, are taken on trust."""
UNNAMED_MODEL = "default"
Value = TypeVar("Value")


class Link:
    def __init__(self, server: Server, *, key: str | None = None) -> None:
        """A key that is given is the only one tried."""
        self.server = server
        self.users = 0
        self._given_key = key
        self._provider: Provider | None = None
        self._loading = asyncio.Lock()
        self._served: dict[str, Served] = {}
        self._fresh_until = 0.0
        self._wants_key = not server.local or server.protocol == "anthropic"
        self._keyring_problem: Unavailable | None = None

    async def provider(self) -> "Provider":
        async with self._loading:
            if self._provider is None:
                self._provider = await loaded(self._build)
            if time.monotonic() >= self._fresh_until:
                self._served.clear()
                await self._find_key(self._provider)
                self._fresh_until = time.monotonic() + FRESH_SECONDS
            return self._provider

    async def ready(self) -> "Provider":
        """Raises `BadKey` where there is none and the server is known to want one."""
        provider = await self.provider()
        if self.server.own and not provider.key:
            self.forget()
            if problem := self._keyring_problem:
                raise BadKey(f"The key for {self.server.name} cannot be read. {problem.title}", problem.remedy)
            raise key_error(self.server, refused=False)
        return provider

    def forget(self) -> None:
        self._fresh_until = 0.0

    async def served(self, model: str) -> "Served":
        provider = await self.provider()
        if (served := self._served.get(model)) is None:
            served = await self._tried(lambda: provider.served(model), model, retries=0)
            if not served.model and (served.truncates or not self.server.nearby):
                raise NoModel(f"No model is chosen at {self.server.name}.", f"Choose one {WHERE}.")
            served = self._served[model] = replace(served, model=served.model or UNNAMED_MODEL)
        return replace(served, tools=served.tools and provider.takes_tools(served.model))

    async def models(self) -> list[str]:
        return await self._tried((await self.ready()).models, "", retries=0)

    async def answer(self, request: Request, served: "Served", schema: "Json | None", draft: Draft) -> None:
        provider = await self.ready()
        await self._tried(
            lambda: provider.answer(request, served, schema, draft),
            served.model,
            draft=draft,
            adapts=lambda refusal: provider.adapts(served.model, request, schema, refusal),
        )
        if served.truncates and served.context is None:
            # Now that Ollama has loaded the model, it can tell.
            self._served.clear()

    async def embed(self, texts: Sequence[str], model: str, draft: Draft) -> tuple[list[list[float]], int]:
        provider = await self.ready()
        return await self._tried(lambda: provider.embed(texts, model), model, draft=draft)

    async def close(self) -> None:
        provider, self._provider = self._provider, None
        self.forget()
        if provider:
            await provider.close()

    def _build(self) -> "Provider":
        try:
            if self.server.protocol == "anthropic":
                from app.llm.providers.claude import Claude

                return Claude(self.server)
            from app.llm.providers.compatible import Compatible

            return Compatible(self.server)
        except (ImportError, ValueError, OSError) as error:
            log.exception("The model's client could not be built")
            raise ModelError(
                f"Kith cannot set up a connection to {self.server.name} ({type(error).__name__}).",
                "Check the system's proxy settings. The log has the details.",
            ) from None

    async def _find_key(self, provider: "Provider") -> None:
        """Few local servers want a key, so the keyring is left alone until one does."""
        name, key, self._keyring_problem = self.server.key_name, self._given_key, None
        try:
            if not key and (self._wants_key or keychain.in_environment(name)):
                key = await keychain.secret(name)
        except Unavailable as error:
            # A keyring that has locked itself since must not end a conversation.
            key, self._keyring_problem = provider.key, error
        if not key and self._wants_key and self.server.local:
            # A relay on this machine that insists on a key is most likely passing it on to the protocol's owner.
            key = usual.value if (usual := keychain.in_environment(self.server.protocol)) else None
        if key and not (key.isascii() and key.isprintable()):
            raise BadKey(f"The key for {self.server.name} has a character that no key has.", "Copy it again.")
        provider.key = key

    async def _tried(
        self,
        attempt: Callable[[], Awaitable[Value]],
        model: str,
        *,
        retries: int = RETRIES,
        draft: Draft | None = None,
        adapts: Callable[[Refused], bool] = lambda _: False,
    ) -> Value:
        """Nothing is tried again once the model has written: that would be shown twice, and paid twice."""
        provider, draft = await self.provider(), draft or Draft()
        started, failures = time.monotonic(), 0
        while True:
            try:
                return await _once(attempt, draft, seconds=started + CALL_SECONDS - time.monotonic())
            except Fault as caught:
                fault = caught
            if draft.begun or (draft.reported.input and isinstance(fault, Unreachable)):
                break
            if isinstance(fault, Refused):
                if fault.loading and time.monotonic() - started < COLD_LOAD_SECONDS:
                    await asyncio.sleep(LOAD_POLL_SECONDS if fault.wait is None else min(fault.wait + 0.01, 5))
                    continue
                if await self._has_other_key(provider, fault) or (_about_an_option(fault) and adapts(fault)):
                    continue
            if not fault.passing or failures >= retries or (fault.wait or 0) > LONGEST_WAIT_SECONDS:
                break
            await asyncio.sleep(self._backoff(failures) if fault.wait is None else fault.wait)
            failures += 1
        self._served.clear()
        raise fault.explained(self.server, model, provider.key)

    async def _has_other_key(self, provider: "Provider", refusal: Refused) -> bool:
        if not refusal.bad_key:
            return False
        refused, self._wants_key = provider.key, True
        await self._find_key(provider)
        return provider.key not in (None, refused)

    def _backoff(self, failures: int) -> float:
        first = LOCAL_BACKOFF_SECONDS if self.server.local else BACKOFF_SECONDS
        return first * 3.0**failures * random.uniform(0.75, 1.25)


def _about_an_option(refusal: Refused) -> bool:
    """llama.cpp refuses tools with a 500, and OpenRouter with a 404."""
    return refusal.status in (400, 404, 422, 500, 501) and not refusal.too_long


async def _once(attempt: Callable[[], Awaitable[Value]], draft: Draft, *, seconds: float) -> Value:
    sent_before, draft.sent, draft.stop = draft.sent, True, None
    try:
        try:
            async with asyncio.timeout(seconds):
                return await attempt()
        except TimeoutError:
            raise Unreachable("silence") from None
    except Fault as fault:
        cause = fault.cause if isinstance(fault, Unreachable) else None
        draft.silent = cause == "silence"
        draft.sent = sent_before or draft.begun or cause in ("silence", "cut")
        raise
