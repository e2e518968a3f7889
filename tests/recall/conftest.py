import asyncio
import os
from unittest import mock

import pytest

from app.base.errors import KithError
from app.memory.recall import minilm_files
from app.memory.recall.link import Link
from app.voice.piper_files import cache
from tests.conftest import NO_DOWNLOAD


@pytest.fixture(scope="session")
def minilm_cache():
    """Where the real model is. It is kept apart from the user's cache, where any home would start to use it."""

    async def download():
        try:
            await link.ask("download", stay=0, seconds=None)
        finally:
            await link.end()

    if minilm_files.files():
        return cache()
    link = Link()
    with mock.patch.dict(os.environ, HF_HUB_CACHE=str(cache().with_name("kith-tests"))):
        try:
            minilm_files.files() or asyncio.run(download())
        except KithError as error:
            pytest.skip(f"{NO_DOWNLOAD}: {error}")
        return cache()


@pytest.fixture(autouse=True)
def no_model(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))


@pytest.fixture
def minilm(minilm_cache, no_model, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(minilm_cache))


@pytest.fixture
async def provider(kith):
    """A scripted embedding endpoint, to which texts that share words are near each other."""
    from tests.support.scripted_model import ScriptedModel

    with ScriptedModel() as model:
        await model.connect(kith)
        await kith.engine.settings.change({"recall.embeddings": "provider", "recall.provider_model": "first"})
        yield model


@pytest.fixture
async def hub(minilm_cache, monkeypatch):
    """Serves the real model's files. While `open` is not set it stalls half-way, and while `down` it refuses."""
    import hashlib

    from aiohttp import web

    async def serve(request):
        if state["down"]:
            return web.Response(status=403)
        [file] = minilm_cache.glob(f"*MiniLM-L6-v2/snapshots/*/{request.match_info['file']}")
        content = file.read_bytes()
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": "a" * 40}
        response = web.StreamResponse(headers=headers | {"Content-Length": str(len(content))})
        await response.prepare(request)
        if request.method == "GET":
            await response.write(content[: 2**23])
            if len(content) > 2**23:
                await state["open"].wait()
            await response.write(content[2**23 :])
        return response

    state, app = {"open": asyncio.Event(), "down": False}, web.Application()
    app.router.add_get(f"/{minilm_files.REPOSITORY}/resolve/main/{{file:.*}}", serve)
    await (runner := web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{runner.addresses[0][1]}")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield state
    await runner.cleanup()
