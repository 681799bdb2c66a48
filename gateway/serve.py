"""Run the gateway, or the workspace server alone, until it is told to stop."""

from __future__ import annotations

import signal
import socket
import threading
import webbrowser
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from urllib.parse import quote

import anyio
import uvicorn
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.api.access import SameOriginOnly, refuse, require_user
from gateway.api.app import build_app
from gateway.api.errors import ApiError
from gateway.api.socket_io import EventServer
from gateway.assembly import open_core, sandbox_for
from gateway.settings import Settings, SettingsError, owner_token
from gateway.workspace.server import build_server
from security.tokens import Tokens, new_token

_GRACE_SECONDS = 3


class _Server(uvicorn.Server):
    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        lifespan: bool,
        before_closing: Callable[[], Awaitable[None]] | None = None,
    ):
        config = uvicorn.Config(
            app,
            lifespan="on" if lifespan else "off",
            log_config=None,
            access_log=False,
            ws_max_size=settings.limits.message_bytes,
            ws_per_message_deflate=False,  # Audio doesn't compress, and trying delays it.
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self._before_closing = before_closing

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn's own raises the signal again when it is done, which would cut our clean-up short."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._before_closing:
            await self._before_closing()
        await super().shutdown(sockets)


async def serve(settings: Settings, browser: bool, announce: Callable[[str], None]) -> None:
    with _listen(settings) as listener:
        settings = settings.model_copy(update={"port": listener.getsockname()[1]})
        async with open_core(settings) as core, anyio.create_task_group() as tasks:
            events = EventServer(core, tasks)

            async def wind_down() -> None:
                await core.conversation.runner.stop_all()
                await events.close()

            link = f"{_address(settings)}/#token={quote(owner_token(settings, new_token()), safe='')}"
            # A token that the user chose stays out of logs.
            announce(
                f"Saychain is working in {settings.workspace}\nOpen {_address(settings) if settings.token else link}"
            )
            if browser:
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
            core.speech.start()
            tasks.start_soon(core.upkeep.keep_up)
            await _Server(build_app(core, events), settings, False, wind_down).serve([listener])
            tasks.cancel_scope.cancel()


async def serve_workspace(settings: Settings, http: bool, announce: Callable[[str], None]) -> None:
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    server = build_server(sandbox_for(settings), settings.home)
    if not http:
        await server.run_stdio_async()
        return
    tokens, mcp_app = Tokens(owner_token(settings, new_token())), server.streamable_http_app(host=settings.host)

    async def with_token(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] != "lifespan":
                require_user(HTTPConnection(scope), tokens, settings.port)
        except ApiError as error:
            await refuse(error, scope, receive, send)
        else:
            await mcp_app(scope, receive, send)

    with _listen(settings) as listener:
        settings = settings.model_copy(update={"port": listener.getsockname()[1]})
        announce(f"Serving {settings.workspace} at {_address(settings)}/mcp")
        await _Server(SameOriginOnly(with_token, settings), settings, True).serve([listener])


def _listen(settings: Settings) -> socket.socket:
    try:
        listener = socket.create_server(
            (settings.host, settings.port), family=socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        )
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise SettingsError(
            f"Can't listen on {settings.host}:{settings.port}: {reason}. Try another --port or --host."
        ) from None
    # Connections inherit it. Without it, a small reply can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(settings: Settings) -> str:
    host = "localhost" if settings.host in ("0.0.0.0", "::") else settings.host
    return f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"
