"""Who is calling, and whether another site's page is making them."""

from __future__ import annotations

import ipaddress
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from gateway.api.errors import ApiError
from gateway.settings import Settings
from security.tokens import Tokens

UNAUTHORIZED = "Send the token as Authorization: Bearer, or open the link that `saychain serve` prints."


def cookie_name(port: int) -> str:
    """Cookies ignore ports, so two servers on one machine would otherwise share one."""
    return f"saychain_{port}"


def user_of(headers: Mapping[str, str], cookies: Mapping[str, str], tokens: Tokens, port: int) -> str | None:
    if "authorization" in headers:
        scheme, _, token = headers["authorization"].partition(" ")
        return tokens.user_of_token(token.strip()) if scheme.lower() == "bearer" else None
    return tokens.user_of_cookie(cookies.get(cookie_name(port), ""))


def require_user(connection: HTTPConnection, tokens: Tokens, port: int) -> str:
    user = user_of(connection.headers, connection.cookies, tokens, port)
    if user is None:
        raise ApiError(401, "unauthorized", UNAUTHORIZED)
    return user


async def refuse(error: ApiError, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await WebSocket(scope, receive, send).send_denial_response(error.response())
    else:
        await error.response()(scope, receive, send)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class SameOriginOnly:
    """Turns away other sites' pages, and host names that were pointed at loopback to pass for ours."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._local, self._allowed = (
            app,
            is_loopback(settings.host),
            {h.lower() for h in settings.allowed_hosts},
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (error := self._fault(HTTPConnection(scope).headers)):
            await refuse(error, scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _fault(self, headers: Mapping[str, str]) -> ApiError | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name, source = urlsplit(f"//{host}").hostname or "", urlsplit((origin or "").lower())
        except ValueError:
            return ApiError(400, "bad_request", "The Host or Origin header is malformed.")
        if self._local and not is_loopback(name) and name not in self._allowed:
            return ApiError(
                403, "forbidden_host", "Saychain doesn't answer to that host name. See the allowed_hosts setting."
            )
        if origin is not None and source.netloc != host:
            return ApiError(403, "forbidden_origin", "Pages from other origins can't call Saychain.")
        return None
