"""The kinds of server that a newcomer is offered, for the window and the terminal alike."""

from dataclasses import dataclass

from app.base import keychain
from app.llm.route import Protocol, Server


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    label: str
    detail: str
    protocol: Protocol
    address: str = ""
    """The usual one."""
    help: str = ""

    @property
    def hosted(self) -> bool:
        """Whether it is a provider's own server."""
        return self.name == self.protocol

    @property
    def offered_key(self) -> str:
        """The environment variable in which a key for it lies."""
        found = keychain.in_environment(self.protocol) if self.hosted else None
        return found.source if found else ""


KINDS = {
    kind.name: kind
    for kind in (
        Kind(
            "anthropic",
            "Anthropic",
            "Claude. Hosted, and paid by use",
            "anthropic",
            help="Make a key at platform.claude.com.",
        ),
        Kind("openai", "OpenAI", "GPT. Hosted, and paid by use", "openai", help="Make a key at platform.openai.com."),
        Kind(
            "ollama",
            "Ollama",
            "On this computer: free and private",
            "openai",
            "http://127.0.0.1:11434/v1",
            "Install it from ollama.com, and pull a model.",
        ),
        Kind(
            "llama.cpp",
            "llama.cpp",
            "On this computer, with a model file of your own",
            "openai",
            "http://127.0.0.1:8080/v1",
            "Start it with: llama-server -m MODEL.gguf --jinja",
        ),
        Kind(
            "other",
            "Another server",
            "Any that speaks OpenAI's protocol",
            "openai",
            help="Such as vLLM, LM Studio or OpenRouter. It usually ends in /v1.",
        ),
    )
}


def kind_of(server: Server) -> Kind:
    """A server at the usual port of Ollama or llama.cpp is taken for that."""
    if server.own or server.protocol == "anthropic":
        return KINDS[server.protocol]
    port = server.name.rpartition(":")[2]
    return next((kind for kind in KINDS.values() if server.nearby and f":{port}/" in kind.address), KINDS["other"])
