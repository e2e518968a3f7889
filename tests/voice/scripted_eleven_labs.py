"""A loopback server that answers as the ElevenLabs API does, for the real SDK."""

import asyncio
import math
from array import array

from aiohttp import web

KEY = "sk_0123456789abcdef"
LEVEL = 8000
TONE_SECONDS = 0.4
TONE = array("h", (int(LEVEL * math.sin(step / 9)) for step in range(int(24000 * TONE_SECONDS)))).tobytes()


class ScriptedElevenLabs:
    """`spoken` holds each request for speech. Set `refusal` to a status and its cause, or `stream` to a method."""

    def __init__(self):
        self.spoken, self.refusal, self.stream, self.used = [], None, self.whole, 1000
        self.go_on = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(middlewares=[self._guard])
        app.router.add_post("/v1/text-to-speech/{voice}/stream", self._speak)
        app.router.add_get("/v2/voices", self._voices)
        app.router.add_get("/v1/user/subscription", self._subscription)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def stop(self):
        await self._runner.cleanup()

    async def whole(self, request, response):
        await response.write(TONE)

    async def in_two_parts(self, request, response):
        """The first ends in the middle of a sample."""
        await response.write(TONE[:-1])
        await self.go_on.wait()
        await response.write(TONE[-1:] + TONE)

    async def silent(self, request, response):
        await self.go_on.wait()

    async def cut(self, request, response):
        await response.write(TONE[:4096])
        request.transport.close()

    @web.middleware
    async def _guard(self, request, handler):
        key = request.headers.get("xi-api-key")
        if refusal := self.refusal if key == KEY else (401, "invalid_api_key"):
            detail = {"status": refusal[1], "message": f"Refused, with the key {key}"}
            return web.json_response({"detail": detail}, status=refusal[0])
        return await handler(request)

    async def _speak(self, request):
        self.spoken.append({"voice": request.match_info["voice"], **request.query, **await request.json()})
        response = web.StreamResponse(headers={"Content-Type": "audio/pcm"})
        await response.prepare(request)
        await self.stream(request, response)
        return response

    async def _voices(self, request):
        start, total = int(request.query.get("next_page_token") or 0), 230
        end = min(start + int(request.query["page_size"]), total)
        labels = {"accent": "british", "age": "middle_aged"}
        voices = [{"voice_id": f"v{each}", "name": f"Voice {each}", "labels": labels} for each in range(start, end)]
        page = {"voices": voices, "has_more": end < total, "total_count": total, "next_page_token": str(end)}
        return web.json_response(page)

    async def _subscription(self, request):
        plan = {"tier": "free", "character_count": self.used, "character_limit": 10000}
        return web.json_response(
            plan | {"can_extend_character_limit": False, "allowed_to_extend_character_limit": False}
        )
