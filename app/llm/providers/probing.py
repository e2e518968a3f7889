"""Asks an OpenAI-compatible server about its models. Each kind tells in its own way, and some not at all."""

import re
from contextlib import suppress

import httpx2

from app.llm.providers.faults import Refused, Unreachable
from app.llm.providers.provider import PROBE_SECONDS, Json, Served, count_at, part, parts, text_at
from app.llm.route import Server, converses, relayed_by_ollama

MAX_MODELS = 2000
_CONTEXT_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length")


async def listed(http: httpx2.AsyncClient, server: Server) -> list[Json]:
    found = await _fetch(http, f"{server.url}/models")
    if "data" not in found:
        raise Unreachable("nonsense")
    return [each for each in parts(found, "data") if text_at(each, "id")][:MAX_MODELS]


async def served(http: httpx2.AsyncClient, server: Server, model: str) -> Served:
    """With no name given, of the first model there that can converse."""
    if server.own:
        return Served(model)
    entries = parts(await _if_told(http, f"{server.url}/models"), "data")
    if not model and server.nearby:
        names = (text_at(each, "id") for each in entries if not each.get("remote_host"))
        model = next((name for name in names if name and converses(name) and not relayed_by_ollama(name)), "")
    entry = next((each for each in entries if each.get("id") == model), {})
    context = next(filter(None, (count_at(entry, name) for name in _CONTEXT_FIELDS)), None)
    if context or not server.nearby:
        options = entry.get("supported_parameters")
        return Served(model, context, tools=not isinstance(options, list) or "tools" in options)
    root = server.url.removesuffix("/v1")
    return await _llama_cpp(http, root, model) or await _ollama(http, root, model) or Served(model)


async def _llama_cpp(http: httpx2.AsyncClient, root: str, model: str) -> Served | None:
    properties = await _if_told(http, str(httpx2.URL(f"{root}/props", params={"model": model} if model else None)))
    if not (context := count_at(part(properties, "default_generation_settings"), "n_ctx")):
        return None
    return Served(model, context, tools=part(properties, "chat_template_caps").get("supports_tool_calls") is not False)


async def _ollama(http: httpx2.AsyncClient, root: str, model: str) -> Served | None:
    """Only a model that is loaded, or that sets its own, has a context to tell."""
    if "models" not in (running := await _if_told(http, f"{root}/api/ps")):
        return None
    shown = await _if_told(http, f"{root}/api/show", {"model": model})
    loaded = next((each for each in parts(running, "models") if each.get("name") in (model, f"{model}:latest")), {})
    own = re.search(r"^num_ctx\s+(\d{1,8})\s*$", text_at(shown, "parameters"), re.MULTILINE)
    context = count_at(loaded, "context_length") or (int(own[1]) if own else None)
    can = shown.get("capabilities")
    tools = not isinstance(can, list) or "tools" in can
    relayed = bool(shown.get("remote_host")) or relayed_by_ollama(model)
    return Served(model, context, tools, truncates=not relayed, relayed=relayed)


async def _if_told(http: httpx2.AsyncClient, url: str, body: Json | None = None) -> Json:
    try:
        return await _fetch(http, url, body)
    except Refused as refusal:
        if refusal.loading or (refusal.status == 401 and url.endswith("/models")):
            raise
    except (Unreachable, httpx2.ReadTimeout, httpx2.RemoteProtocolError, httpx2.ReadError):
        pass
    return {}


async def _fetch(http: httpx2.AsyncClient, url: str, body: Json | None = None) -> Json:
    response = await http.request("POST" if body else "GET", url, json=body, timeout=PROBE_SECONDS)
    found: object = response.text
    with suppress(ValueError, RecursionError):
        found = response.json()
    if response.status_code != 200:
        raise Refused.of(response.status_code, found, response.headers)
    return {"data": found} if isinstance(found, list) else part(found)
