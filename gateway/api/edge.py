"""What is checked of every request before any route sees it: its Host, its Origin and its size."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from gateway.api.errors import ApiError, past_limit
from gateway.hosts import as_address, is_loopback, machine_names
from gateway.settings import Settings

_MEASURE_THEMSELVES = ("/v1/commands", "/v1/plans")
Check = Callable[[HTTPConnection], Awaitable[None]]


async def refuse(error: ApiError, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await WebSocket(scope, receive, send).send_denial_response(error.response())
    else:
        await error.response()(scope, receive, send)


class Edge:
    """Turns away other sites' pages, and host names that were pointed at this machine to pass for ours."""

    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        check: Check,
        record: Callable[[HTTPConnection, ApiError], Awaitable[None]] | None = None,
    ) -> None:
        self._app, self._check, self._record = app, check, record
        self._local, self._most_bytes = is_loopback(settings.host), settings.limits.message_bytes
        names = [*settings.allowed_hosts, *([] if self._local else [settings.host, *machine_names()])]
        self._names = {name.strip().lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            connection = HTTPConnection(scope)
            try:
                self._check_site(connection)
                await self._check(connection)
                if scope["type"] == "http" and scope["path"] not in _MEASURE_THEMSELVES:
                    receive = await self._bounded(receive)
            except ApiError as error:
                if self._record:
                    await self._record(connection, error)
                await refuse(error, scope, receive, send)
                return
        await self._app(scope, receive, send)

    def _check_site(self, connection: HTTPConnection) -> None:
        host, origin = connection.headers.get("host", "").lower(), connection.headers.get("origin")
        try:
            name, source = urlsplit(f"//{host}").hostname or "", urlsplit((origin or "").lower())
        except ValueError:
            raise ApiError(400, "bad_request", "The Host or Origin header is malformed.") from None
        # An address can't be rebound, and a server that listens widely may be reached by any.
        if not (is_loopback(name) or name in self._names or (as_address(name) and not self._local)):
            message = "Saychain doesn't answer to that host name. See the allowed_hosts setting."
            raise ApiError(403, "forbidden_host", message)
        if origin is not None and source.netloc != host:
            raise ApiError(403, "forbidden_origin", "Pages from other origins can't call Saychain.")

    async def _bounded(self, receive: Receive) -> Receive:
        """Read the whole body here, since each library has its own idea of what to do with one that is too long."""
        messages, size = [await receive()], 0
        while (size := size + len(messages[-1].get("body", b""))) <= self._most_bytes:
            if not messages[-1].get("more_body"):
                whole = messages[-1]["type"] == "http.request"
                return replaying(b"".join(one.get("body", b"") for one in messages), receive) if whole else receive
            messages.append(await receive())
        raise past_limit("That message", f"{self._most_bytes:,} bytes")


def replaying(body: bytes, receive: Receive) -> Receive:
    """For a body that has been read already."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again
