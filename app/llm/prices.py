"""What tokens cost, and the most that a call can."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from app.llm.errors import NoPrice
from app.llm.request import Request
from app.llm.route import WHERE, Route, Server

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

MILLION = 1_000_000
AROUND_A_PART = 8
AROUND_A_PROMPT = 64
AROUND_TOOLS = 600
"""Providers add instructions of their own to a prompt that has tools or a schema."""
# genai-prices 0.4 lacks this one, which costs the same.
_PRICED_AS = {"claude-sonnet-5-6": "claude-sonnet-5-5"}
_WORD = re.compile(r" ?(?<![\w+/])(?![A-Za-z]*?[^\WaeiouyAEIOUY]{4})[A-Za-z][a-z]{1,13}(?![\w+/])", re.ASCII)
_REMEMBERED_TEXTS = 2000
_counted: dict[int, int] = {}
"""By a text's hash, so that a conversation's earlier turns are neither counted again nor kept."""


@dataclass(frozen=True, slots=True)
class Usage:
    input: int = 0
    """All of the prompt, whether it was read from the cache, written to it or neither."""
    output: int = 0
    cache_read: int = 0
    cache_written: int = 0


@dataclass(frozen=True, slots=True)
class Rates:
    """In dollars for a million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float


@dataclass(frozen=True, slots=True)
class Price:
    rates: Rates
    long: tuple[tuple[int, Rates], ...] = ()
    """The rates for a prompt of more than so many tokens, in rising order."""

    @property
    def free(self) -> bool:
        return not (self.rates.input or self.rates.output or self.long)

    def of(self, usage: Usage) -> float:
        rates = self._for(usage.input)
        plain = max(0, usage.input - usage.cache_read - usage.cache_written)
        cached = usage.cache_read * rates.cache_read + usage.cache_written * rates.cache_write
        return (plain * rates.input + cached + usage.output * rates.output) / MILLION

    def at_most(self, usage: Usage) -> float:
        rates = self._for(usage.input)
        return (usage.input * max(rates.input, rates.cache_write) + usage.output * rates.output) / MILLION

    def output_within(self, prompt: int, limit: float) -> int:
        """The most tokens of answer with which the call cannot cost more."""
        rate = self._for(prompt).output
        return int((limit - self.at_most(Usage(prompt))) * MILLION / rate) if rate else 0

    def _for(self, prompt: int) -> Rates:
        return next((rates for start, rates in reversed(self.long) if prompt > start), self.rates)


FREE = Price(Rates(0, 0, 0, 0))


def price_of(route: Route, model: str, now: datetime) -> Price:
    """Raises `NoPrice`. For a hosted model `load_prices` must have run."""
    if (given := route.given_price(model)) is not None:
        # Claude charges a quarter more for what it caches. What others take off for a cache is not known.
        read, write = (0.1, 1.25) if route.server.protocol == "anthropic" else (1, 1)
        return Price(Rates(given[0], given[1], given[0] * read, given[0] * write))
    if not route.hosts(model):
        return FREE
    if (listed := listing(route.server, model)) and (price := _listed_price(listed, now)):
        return price
    raise NoPrice(
        f"Kith does not know what {model} costs, so it could not keep to the budget.",
        f"Give its price {WHERE}. If it is free, give 0.",
        model=model,
    )


def load_prices() -> None:
    """The list that comes with the library. It is never updated over the network."""
    from genai_prices.data_snapshot import get_snapshot

    get_snapshot()


def listing(server: Server, model: str) -> "ModelInfo | None":
    from genai_prices.data_snapshot import get_snapshot

    relayed = "anthropic" if server.protocol == "anthropic" and server.local else None
    for name in (model, _PRICED_AS.get(re.sub(r"-\d{8}$", "", model))):
        with suppress(LookupError):
            if name:
                return get_snapshot().find_provider_model(name, None, relayed, None if relayed else server.url)[1]
    return None


def _listed_price(listed: "ModelInfo", now: datetime) -> Price | None:
    known = vars(listed.get_prices(now))
    if (sent := known.get("input_mtok")) is None:
        return None
    kinds = [sent, known.get("output_mtok") or 0, known.get("cache_read_mtok") or sent]
    kinds.append(known.get("cache_write_mtok") or sent)

    def rates(prompt: int) -> Rates:
        return Rates(*(_rate(kind, prompt) for kind in kinds))

    starts = sorted({tier.start for kind in kinds for tier in getattr(kind, "tiers", ())})
    return Price(rates(0), tuple((start, rates(start + 1)) for start in starts))


def _rate(kind: Any, prompt: int) -> float:
    passed = [tier.price for tier in getattr(kind, "tiers", ()) if prompt > tier.start]
    return float(passed[-1] if passed else getattr(kind, "base", kind))


def most_tokens_in(text: str) -> int:
    """No token is shorter than a byte. Only a word that can be pronounced counts for less: two letters a token."""
    if (count := _counted.get(key := hash(text))) is None:
        if len(_counted) >= _REMEMBERED_TEXTS:
            _counted.clear()
        saved = sum(len(word) - (len(word.lstrip()) + 1) // 2 for word in _WORD.findall(text))
        count = _counted[key] = len(text.encode(errors="replace")) - saved
    return count


def most_usage(request: Request, schema: Mapping[str, Any] | None = None) -> Usage:
    parts = [request.system, request.situation, json.dumps(schema) if schema else ""]
    parts += (f"{tool.name} {tool.description} {json.dumps(tool.parameters)}" for tool in request.tools)
    for said in request.messages:
        parts += (said.text, *(f"{call.id} {call.name} {call.arguments}" for call in said.calls))
        parts += (f"{result.call_id} {result.text}" for result in said.results)
    replayed = sum(getattr(said.replay, "tokens", 0) for said in request.messages)
    around = AROUND_A_PROMPT + AROUND_A_PART * len(parts) + (AROUND_TOOLS if request.tools or schema else 0)
    return Usage(sum(map(most_tokens_in, parts)) + replayed + around, request.max_output)
