"""The HTTP server. It listens on loopback only, and all but `/health` needs the token."""

import hmac
import logging
import socket
from collections.abc import Callable

from app.api.calls import Calls
from app.api.client import LOOPBACK
from app.api.http import Handler, web
from app.api.routes import Routes
from app.api.statuses import own_fault, status_for
from app.base.errors import KithError

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 2
_OWN_HOSTS = (LOOPBACK, "localhost")


class Server:
    def __init__(self, calls: Calls, *, token: str, mode: str) -> None:
        self._routes = Routes(calls, mode)
        self._token = token.encode()
        self._hosts, self._origins = set(_OWN_HOSTS), set[str]()
        self.port = 0
        application = web.Application(middlewares=[self._count, self._guard])
        application.add_routes(self._routes.table())
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)

    async def listen(self, port: int, announce: Callable[[int], None]) -> None:
        """Takes any free port if that one is taken. A former port is given up only once the new one is announced."""
        if self.port and port in (0, self.port):
            return
        if not self.port:
            await self._runner.setup()
        former, listener = self._runner.sites, _listening(port)
        self.port = listener.getsockname()[1]
        self._hosts |= {f"{host}:{self.port}" for host in _OWN_HOSTS}
        self._origins = {f"http://{host}:{self.port}" for host in _OWN_HOSTS}
        await web.SockSite(self._runner, listener).start()
        announce(self.port)
        for site in former:
            await site.stop()

    async def stop(self) -> None:
        self._routes.quitting.set()
        await self._runner.cleanup()

    @web.middleware
    async def _count(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        response, route = await handler(request), request.match_info.route
        # Only the server's own names, so that a caller cannot make the count grow without end.
        self._routes.answered[route.method, route.resource.canonical if route.resource else "", response.status] += 1
        return response

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        origin = request.headers.get("Origin")
        if request.headers.get("Host", "").lower() not in self._hosts or origin not in (None, *self._origins):
            return _refusal(403, KithError("Kith answers only requests from this machine's own programs."))
        if request.path != "/health" and not self._has_token(request):
            refusal = _refusal(401, KithError("The token is missing or wrong.", "Send the file api-token as a Bearer."))
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        try:
            return await handler(request)
        except KithError as error:
            return _refusal(status_for(error), error)
        except web.HTTPException as error:
            return _refusal(error.status, KithError(error.text or error.reason))
        except Exception as error:
            log.exception("%s %s failed", request.method, request.match_info.route.resource)
            return _refusal(500, own_fault(error))

    def _has_token(self, request: web.Request) -> bool:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(errors="replace"), self._token)


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        log.info("Port %d cannot be had (%s), so Kith takes a free one", port, error.strerror)
        return socket.create_server((LOOPBACK, 0))


def _refusal(status: int, error: KithError) -> web.Response:
    return web.json_response({"error": str(error)}, status=status)
