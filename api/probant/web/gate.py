"""The one layer that every request passes, whatever serves it: who may call, from where, and with how much."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from urllib.parse import quote

from probant.model.errors import ProbantError
from probant.model.policy.access import Role
from probant.web.callers import LOCAL_CALLER, Caller, Doorkeeper
from probant.web.problems import MEDIA_TYPE, RequestError, log_fault, problem_body
from probant.web.rate_limit import RateLimit

__all__ = ["BODY_LIMIT", "CALLER", "LOCAL_CALLER", "App", "Caller", "Gate", "Role"]

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

CALLER = "probant.caller"  # Where the ASGI scope holds the `Caller`, or None for a stranger on an open path.
CSRF_IS_DUE = "probant.csrf_is_due"  # Set for a form, whose token is in a body that only Flask reads.
TURNED_AWAY = "probant.turned_away"  # A failure that Flask is to show as a page, in place of any route.
CSRF_FIELD = "csrf_token"
SIGN_IN = "/sign-in"
BODY_LIMIT = 2**20
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")


class TurnedAwayError(RequestError):
    """A failure whose reply needs headers of its own."""

    def __init__(self, status: int, cause: str, next_step: str, headers: Mapping[str, str]) -> None:
        super().__init__(status, cause, next_step)
        self.headers = headers


class Gate:
    """ASGI middleware. `uploads` gives the paths that take more than `BODY_LIMIT` bytes, with their own limit."""

    def __init__(self, app: App, doorkeeper: Doorkeeper, uploads: Mapping[str, int] | None = None) -> None:
        self.app, self.doorkeeper, self.uploads = app, doorkeeper, uploads or {}
        per_minute = doorkeeper.policy.requests_per_minute
        self._rate_limit = RateLimit(per_minute) if per_minute else None

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        try:
            if self.doorkeeper.is_stale:
                await asyncio.to_thread(self.doorkeeper.refresh)
            scope[CALLER] = self._admit(scope, headers)
            _check_size(int(headers.get("content-length", 0)), self.uploads.get(scope["path"], BODY_LIMIT))
            if "transfer-encoding" in headers:
                receive = await _gather_chunks(scope, receive)
        except ProbantError as error:
            log_fault(error, scope.get("method"), scope["path"])
            if error.http_status in (413, 429) and "text/html" in headers.get("accept", ""):
                return await self.app(_page_about(error, scope), _no_body, send)
            return await _turn_away(error, send)
        return await self.app(scope, receive, send)

    def _admit(self, scope: Message, headers: Mapping[str, str]) -> Caller | None:
        address = scope["client"][0] if scope.get("client") else None
        caller = self.doorkeeper.identify(headers, address)
        _check_origin(headers)
        if not _is_free(scope["path"]):
            self._count(f"caller {caller.name}" if caller else f"address {address}")
        if is_open(scope["path"]):
            return caller
        if caller is None:
            raise _stranger(scope, headers)
        if caller.csrf_token and scope["method"] not in ("GET", "HEAD", "OPTIONS"):
            if "x-csrf-token" not in headers and headers.get("content-type", "").startswith(_FORMS):
                scope[CSRF_IS_DUE] = True
            else:
                check_csrf(caller, headers.get("x-csrf-token", ""))
        return caller

    def _count(self, who: str) -> None:
        if self._rate_limit and (wait := self._rate_limit.wait_s(who)):
            cause = f"The policy allows {self._rate_limit.per_minute:,} requests a minute."
            raise TurnedAwayError(429, cause, f"Try again in {wait} s.", {"retry-after": str(wait)})


def is_open(path: str) -> bool:
    """Whether a stranger may call it. A webhook checks its own signature."""
    return _is_free(path) or path == SIGN_IN or path.startswith("/webhooks/")


def check_csrf(caller: Caller, shown: str) -> None:
    if not hmac.compare_digest(caller.csrf_token.encode(), shown.encode("utf-8", "replace")):
        raise RequestError(403, "The request lacks a valid CSRF token.", "Reload the page, and try again.")


def _is_free(path: str) -> bool:
    return path == "/healthz" or path.startswith("/static/")


def _check_origin(headers: Mapping[str, str]) -> None:
    host = headers.get("host", "").lower()
    if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
        raise RequestError(403, "The request comes from a page of another origin.", "Use this server's own pages.")


def _stranger(scope: Message, headers: Mapping[str, str]) -> TurnedAwayError:
    if "text/html" in headers.get("accept", "") and "authorization" not in headers:
        query = scope.get("query_string", b"").decode("latin-1")
        back = quote(scope["path"]) + (f"?{query}" if query else "") if scope["method"] == "GET" else "/"
        return TurnedAwayError(303, "You are not signed in.", "Sign in.", {"location": f"{SIGN_IN}?next={quote(back)}"})
    cause = "The token is unknown, expired or revoked." if "authorization" in headers else "This server needs a token."
    next_step = f"Send `Authorization: Bearer TOKEN`, or sign in at {SIGN_IN}. `probant token create` makes one."
    return TurnedAwayError(401, cause, next_step, {"www-authenticate": "Bearer"})


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        next_step = f"Nothing was kept. Send at most {limit / 2**20:.0f} MB at a time."
        raise RequestError(413, f"The request's body is over {limit:,} bytes.", next_step)


def _page_about(error: ProbantError, scope: Message) -> Message:
    kept = [header for header in scope["headers"] if header[0] in (b"host", b"accept", b"accept-language", b"cookie")]
    plain = {"method": "GET", "path": "/", "raw_path": b"/", "query_string": b"", "headers": kept}
    return {CALLER: None, **scope, **plain, CSRF_IS_DUE: False, TURNED_AWAY: error}


async def _no_body() -> Message:
    return {"type": "http.request", "body": b""}


async def _gather_chunks(scope: Message, receive: Receive) -> Receive:
    """Read a body of unstated length, and pass it on with its length, which WSGI needs."""
    body, more = bytearray(), True
    while more:
        message = await receive()
        if message["type"] != "http.request":
            raise RequestError(400, "The request was cut short.")
        body += message.get("body", b"")
        more = message.get("more_body", False)
        _check_size(len(body), BODY_LIMIT)
    others = [header for header in scope["headers"] if header[0] not in (b"transfer-encoding", b"content-length")]
    scope["headers"] = [*others, (b"content-length", b"%d" % len(body))]
    waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def receive_whole() -> Message:
        return waiting.pop() if waiting else await receive()

    return receive_whole


async def _turn_away(error: ProbantError, send: Send) -> None:
    body = problem_body(error)
    headers = {"content-type": MEDIA_TYPE, "content-length": str(len(body)), "cache-control": "no-store"}
    headers.update(error.headers if isinstance(error, TurnedAwayError) else {})
    raw_headers = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": error.http_status, "headers": raw_headers})
    await send({"type": "http.response.body", "body": body})
