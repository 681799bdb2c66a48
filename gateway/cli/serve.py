"""Run the gateway, or the workspace server alone, until it is told to stop."""

from __future__ import annotations

import signal
import socket
import sys
import threading
import uuid
import webbrowser
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import anyio
import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp

from gateway.api.access import UNAUTHORIZED, bearer_of
from gateway.api.app import build_app
from gateway.api.edge import Edge
from gateway.api.errors import ApiError
from gateway.api.mcp.endpoint import McpEndpoint
from gateway.api.sockets.socket_io import EventServer
from gateway.assembly import open_core, sandbox_for
from gateway.cli.commands.common import lasting_objects
from gateway.hosts import EVERYWHERE, is_loopback, network_addresses
from gateway.logs import start_logging
from gateway.metrics import follow_lag
from gateway.runfiles import has_clients, noted, withdraw
from gateway.settings import Settings, SettingsError, owner_token, write_privately
from gateway.upstream.remote_workspace import ABOUT_PATH, About
from gateway.workspace.server import build_server
from security.redaction import Redactor
from security.tokens import OwnerKey, new_token
from voice.asr.biasing import load_words
from voice.language.replies import frequent_replies

_GRACE_SECONDS, _CLIENT_CHECK_SECONDS = 3, 0.2
_DRAIN_SECONDS, _DRAIN_CHECK_SECONDS = 2, 0.02
_SWITCH_SECONDS = 0.001
"""After each system call, the event loop waits this long for a thread that is reading a sentence. By default, 5 ms."""
_KEEP_ALIVE_SECONDS = 75
"""Longer than a client's, or a call could go out on a connection that is just being closed, and be left unknown."""
Tls = tuple[Path, Path] | None


class _Server(uvicorn.Server):
    def __init__(
        self,
        app: ASGIApp,
        settings: Settings,
        tls: Tls,
        lifespan: bool,
        before_closing: Callable[[], Awaitable[None]] | None = None,
    ):
        config = uvicorn.Config(
            app,
            lifespan="on" if lifespan else "off",
            ssl_certfile=tls[0] if tls else None,
            ssl_keyfile=tls[1] if tls else None,
            log_config=None,
            access_log=False,
            ws_max_size=settings.limits.message_bytes,
            ws_per_message_deflate=False,  # Audio doesn't compress, and trying delays it.
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self._before_closing, self._has_peers = before_closing, settings.is_replica

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn's own raises the signal again when it is done, which would cut our clean-up short."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)
        yield

    async def exit_without_clients(self, settings: Settings) -> None:
        while has_clients(settings):  # noqa: ASYNC110
            await anyio.sleep(_CLIENT_CHECK_SECONDS)
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._has_peers:
            await self._drain()
        if self._before_closing:
            await self._before_closing()
        await super().shutdown(sockets)

    async def _drain(self) -> None:
        """Have the proxy send new requests to another replica, and let short ones end. Their chains would pause."""
        for server in self.servers:
            server.close()
        with anyio.move_on_after(_DRAIN_SECONDS):
            while self.server_state.connections:  # noqa: ASYNC110
                await anyio.sleep(_DRAIN_CHECK_SECONDS)


async def serve(
    settings: Settings,
    redactor: Redactor,
    browser: bool,
    announce: Callable[[str], None],
    for_clients: bool = False,
) -> None:
    """`for_clients` is how `saychain mcp` runs it: on any port if its own is taken, and until its last client goes."""
    start_logging(redactor, settings.log_format == "json")
    sys.setswitchinterval(_SWITCH_SECONDS)
    tls = _tls(settings)
    with listen(settings, or_any_port=for_clients) as listener, ExitStack() as starting:
        starting.enter_context(lasting_objects())
        settings = settings.model_copy(update={"port": listener.getsockname()[1]})
        async with open_core(settings, redactor=redactor) as core, anyio.create_task_group() as tasks:
            settings = core.settings
            events, mcp = EventServer(core, tasks), McpEndpoint(core)
            mcp_sessions = await tasks.start(mcp.run)

            async def wind_down() -> None:
                withdraw(settings)
                await core.conversation.runner.stop_all()
                await events.close()
                mcp_sessions.cancel()

            sign_in = f"/#token={quote(owner_token(settings, new_token()), safe='')}"
            if browser:
                threading.Thread(target=webbrowser.open, args=(_address(settings, tls) + sign_in,), daemon=True).start()
            core.speech.start(frequent_replies(), lambda: load_words(core.conversation.understanding.mapper.pronounce))
            server = _Server(build_app(core, events, mcp), settings, tls, False, wind_down)
            tasks.start_soon(core.upkeep.keep_up)
            tasks.start_soon(core.roster.follow)
            tasks.start_soon(core.conversation.understanding.follow)
            tasks.start_soon(follow_lag)
            tasks.start_soon(core.conversation.understanding.surveys.names, ".")  # A large workspace takes a while.
            if for_clients:
                tasks.start_soon(server.exit_without_clients, settings)
            with noted(settings, _address(settings, tls), tls and tls[0], for_clients):
                starting.close()
                # A token that the user chose stays out of logs.
                announce(_greeting(settings, tls, "" if settings.token or for_clients else sign_in))
                await server.serve([listener])
            tasks.cancel_scope.cancel()


async def serve_workspace(settings: Settings, http: bool, announce: Callable[[str], None]) -> None:
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    server = build_server(sandbox_for(settings), settings.home)
    if not http:
        await server.run_stdio_async()
        return
    key, tls = OwnerKey(owner_token(settings, new_token())), _tls(settings)

    async def check(connection: HTTPConnection) -> None:
        """It asks nothing and knows no roles, so only the owner's token will do."""
        if not key.is_token(bearer_of(connection) or ""):
            raise ApiError(401, "unauthorized", UNAUTHORIZED)

    about = About(workspace=settings.workspace, trash_id=_trash_id(settings.home))

    @server.custom_route(ABOUT_PATH, ["GET"])  # type: ignore[untyped-decorator]
    async def tell_about(_: Request) -> Response:
        return JSONResponse(about.to_json())

    # A call may hold all of an earlier step's output, with its escapes.
    most = max(settings.limits.message_bytes, 4 * settings.limits.output_bytes)
    with listen(settings) as listener:
        limits = settings.limits.model_copy(update={"message_bytes": most})
        settings = settings.model_copy(update={"port": listener.getsockname()[1], "limits": limits})
        announce(f"Serving {settings.workspace} at {_address(settings, tls)}/mcp")
        unguarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)  # The edge checks Host and Origin.
        app = server.streamable_http_app(max_request_body_size=most, transport_security=unguarded)
        await _Server(Edge(app, settings, check), settings, tls, True).serve([listener])


def _tls(settings: Settings) -> Tls:
    if not (settings.https or settings.certificate or settings.key):
        return None
    from gateway.tls import certificate_files

    return certificate_files(settings, datetime.now(UTC))


def _trash_id(home: Path) -> str:
    if not (file := home / "trash-id").exists():
        write_privately(file, uuid.uuid4().hex.encode())
    return file.read_text()


def listen(settings: Settings, or_any_port: bool = False) -> socket.socket:
    try:
        listener = socket.create_server(
            (settings.host, settings.port), family=socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        )
    except OSError as error:
        if or_any_port and settings.port:
            return listen(settings.model_copy(update={"port": 0}))
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise SettingsError(
            f"Can't listen on {settings.host}:{settings.port}: {reason}. Try another --port or --host."
        ) from None
    # Connections inherit it. Without it, a small reply can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _greeting(settings: Settings, tls: Tls, sign_in: str) -> str:
    lines = [f"Saychain is working in {settings.workspace}"]
    if settings.host in EVERYWHERE:
        lines += [f"From another device: {_address(settings, tls, host)}{sign_in}" for host in network_addresses()]
    if tls and not settings.certificate:
        from gateway.tls import fingerprint

        lines.append(f"Your browser will warn about the certificate. Its SHA-256 is {fingerprint(tls[0])}")
    if not tls and not is_loopback(settings.host):
        lines.append(
            "Without --https, tokens cross the network in the clear, and other devices can't use a microphone."
        )
    return "\n".join([*lines, f"Open {_address(settings, tls)}{sign_in}"])


def _address(settings: Settings, tls: Tls, host: str | None = None) -> str:
    host = host or ("localhost" if settings.host in EVERYWHERE else settings.host)
    return f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{settings.port}"
