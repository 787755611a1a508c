"""Stands before every endpoint: checks the token and the rate before any body is read."""

import time
from collections import Counter

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from brogue.store.database import DatabaseDown
from brogue.web.config import Limits
from brogue.web.metrics import Metrics
from brogue.web.problems import problem
from brogue.web.sessions import Sessions

COOKIE = "brogue_session"
LOGIN, STATIC = "/login", "/static/"
# These show no data without a token, or check Twilio's signature. Every other path is closed.
OPEN_PATHS, OPEN_FOLDERS = ("/", "/docs", "/health"), (STATIC, "/twilio/")
CALL_FOLDERS = ("/calls/", "/audiosocket/")  # `limits.calls` bounds these, not the request rate
GUESSES_PER_MINUTE = 60  # requests without a valid token, from one address
HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class Gate:
    def __init__(self, app: ASGIApp, sessions: Sessions, limits: Limits, metrics: Metrics) -> None:
        self._app, self._sessions, self._limits, self._metrics = app, sessions, limits, metrics
        self._minute = 0
        self._counts: Counter[tuple[str, str]] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def finish(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
                endpoint = getattr(scope.get("route"), "path", "other")
                self._metrics.requests.labels(endpoint, message["status"]).inc()
            await send(message)

        try:
            refusal = await self._refusal(HTTPConnection(scope))
        except DatabaseDown as error:
            refusal = problem(503, str(error))
        if refusal and scope["type"] == "websocket":
            return await send({"type": "websocket.close"})  # The handshake gets a 403.
        return await (refusal or self._app)(scope, receive, finish)

    async def _refusal(self, request: HTTPConnection) -> Response | None:
        path: str = request.scope["path"]
        if path == LOGIN:
            return self._too_fast(request, "sign-in", GUESSES_PER_MINUTE)
        if path in OPEN_PATHS or path.startswith(OPEN_FOLDERS):
            return None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if not (scheme.lower() == "bearer" and self._sessions.is_token(token)):
            if not await run_in_threadpool(self._sessions.is_open, request.cookies.get(COOKIE, "")):
                message = "the token is missing or wrong. Send `Authorization: Bearer TOKEN`."
                too_many = self._too_fast(request, "guess", GUESSES_PER_MINUTE)
                return too_many or problem(401, message, {"WWW-Authenticate": "Bearer"})
            if not _from_own_page(request):
                return problem(403, "another site sent this. A proxy must pass on the Host header.")
        length, most = request.headers.get("content-length", ""), self._limits.upload_megabytes
        if length.isdecimal() and int(length) > most * 1e6:
            return problem(
                413, f"the upload is over {most:g} MB. Compress it, or send it in parts."
            )
        if path.startswith(CALL_FOLDERS):
            return None
        return self._too_fast(request, "request", self._limits.requests_per_minute)

    def _too_fast(self, request: HTTPConnection, kind: str, limit: int) -> Response | None:
        minute, second = divmod(int(time.monotonic()), 60)
        if minute != self._minute:
            self._minute, self._counts = minute, Counter()
        key = (kind, request.client.host if request.client else "")
        self._counts[key] += 1
        if self._counts[key] <= limit:
            return None
        message = f"over {limit} such requests in a minute. Wait {60 - second} s."
        return problem(429, message, {"Retry-After": str(60 - second)})


def _from_own_page(request: HTTPConnection) -> bool:
    """A browser sends our cookie from other pages too, even those of another port of this host."""
    if origin := request.headers.get("origin"):
        return origin.partition("://")[2] == request.headers.get("host")
    fetched_by = request.headers.get("sec-fetch-site", "none")
    return fetched_by in ("none", "same-origin")
