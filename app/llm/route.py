"""Which server and models the settings mean, and whether they may be used. It contacts nothing."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from app.base.keychain import MAX_NAME
from app.base.sections.model import Model, reach_of
from app.llm.errors import NoModel
from app.llm.request import Tier

Protocol = Literal["anthropic", "openai"]
OWN_SERVERS: dict[Protocol, str] = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
USUAL_MODELS: dict[Protocol, tuple[str, str]] = {
    "anthropic": ("claude-haiku-5-5", "claude-sonnet-5-6"),
    "openai": ("gpt-6-luna", "gpt-6-sol"),
}
WHERE = "under Settings, Models, or with `kith model connect`"
_NOT_FOR_TALK = re.compile(
    r"embed|rerank|minilm|\bbge-|whisper|\btts\b|dall-e|moderation|transcribe|realtime|-image|-audio|\bsora\b"
)


@dataclass(frozen=True, slots=True)
class Server:
    protocol: Protocol
    url: str

    @property
    def own(self) -> bool:
        """Whether it is the provider's own."""
        return self.url == OWN_SERVERS[self.protocol]

    @property
    def local(self) -> bool:
        return reach_of(self.url) == "machine"

    @property
    def nearby(self) -> bool:
        """On this machine or the user's own network."""
        return reach_of(self.url) != "internet"

    @property
    def name(self) -> str:
        if self.own:
            return "Anthropic" if self.protocol == "anthropic" else "OpenAI"
        return urlsplit(self.url).netloc

    @property
    def key_name(self) -> str:
        """A secret is named for its server, so no change of address can send it to another.

        Anthropic's also goes to a relay on this machine that speaks Anthropic's protocol.
        """
        if self.own or (self.protocol == "anthropic" and self.local):
            return self.protocol
        return "model-" + self.name.strip("[").replace("]", "").replace(":", "-")[: MAX_NAME - len("model-")]


@dataclass(frozen=True, slots=True)
class Route:
    server: Server
    fast: str
    smart: str
    """Both are "" where the server is to be asked what it has."""
    settings: Model
    relayed: bool = False
    """Whether the server has said that it passes the request on."""

    def model(self, tier: Tier) -> str:
        return self.fast if tier == "fast" else self.smart

    def given_price(self, model: str) -> tuple[float, float] | None:
        return next(((sent, back) for name, sent, back in reversed(self.settings.prices) if name == model), None)

    def hosts(self, model: str) -> bool:
        """A server on this machine may be a relay. A price gives that away, and so do some names."""
        if self.relayed or not self.server.local or relayed_by_ollama(model):
            return True
        if (given := self.given_price(model)) is not None:
            return any(given)
        return self.server.protocol == "anthropic" and is_claude(model)

    @property
    def hosted(self) -> bool:
        return self.hosts(self.fast) or self.hosts(self.smart)


def converses(model: str) -> bool:
    return not _NOT_FOR_TALK.search(model.lower())


def is_claude(model: str) -> bool:
    return model.lower().startswith("claude-")


def relayed_by_ollama(model: str) -> bool:
    return model.lower().endswith(("-cloud", ":cloud"))


def route_of(settings: Model) -> Route | None:
    if (protocol := settings.provider) == "none":
        return None
    server = Server(protocol, _url(protocol, settings.base_url))
    fast, smart = settings.fast, settings.smart
    if server.own or (protocol == "anthropic" and all(is_claude(name) for name in (fast, smart) if name)):
        usual = USUAL_MODELS[protocol]
        return Route(server, fast or usual[0], smart or usual[1], settings)
    return Route(server, fast or smart, smart or fast, settings)


def allowed_route(settings: Model) -> Route:
    """Raises `NoModel`, saying why."""
    if (route := route_of(settings)) is None:
        raise NoModel("No model is connected.", f"Connect one {WHERE}.")
    if settings.local_only and route.hosted:
        raise blocked(route.smart if route.hosts(route.smart) else route.fast, route.server)
    return route


def blocked(model: str, server: Server) -> NoModel:
    return NoModel(
        f"“Local only” is on, and {model or server.name} runs outside this machine.",
        "Switch it off, or choose a local model, under Settings, Models.",
    )


def _url(protocol: Protocol, given: str) -> str:
    """People paste the root, the base or the whole route. Anthropic's SDK adds /v1 by itself."""
    if not given:
        return OWN_SERVERS[protocol]
    if protocol == "anthropic":
        return given.removesuffix("/messages").removesuffix("/v1")
    base = given.removesuffix("/chat/completions")
    return base if urlsplit(base).path else f"{base}/v1"
