"""`saychain mcp`: /mcp over stdio. It uses the server that is running, or runs one for as long as its client stays."""

from __future__ import annotations

import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
import httpx2
from anyio.abc import TaskGroup
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.types import INTERNAL_ERROR, CallToolRequestParams, ElicitationCapability, ElicitResult, Tool
from mcp.types.version import LATEST_MODERN_VERSION

from gateway.api.mcp_server.asking import Context, Reply, can_ask, in_either_era
from gateway.api.mcp_server.base import ToolServer
from gateway.api.mcp_server.results import error_result
from gateway.assembly import HomeInUse
from gateway.running import Running, find_running
from gateway.serve import serve
from gateway.settings import Settings, SettingsError
from gateway.store.database import StoreError
from security.redaction import Redactor

log = logging.getLogger("saychain.mcp")
_START_SECONDS, _POLL_SECONDS, _RELISTEN_SECONDS = 60, 0.05, 1
_LOST = "Saychain stopped while this call was in flight, so it may or may not have run. See list_chains."


async def bridge(settings: Settings, exact: set[str], redactor: Redactor) -> None:
    """`exact` names the settings that flags gave, which a running server must share."""
    async with anyio.create_task_group() as tasks:
        gateway = _Gateway(settings, exact, redactor, tasks)
        try:
            await gateway.reach()
        except SettingsError as error:
            failure: SettingsError | None = error
        else:
            failure = None
            await _serve_stdio(gateway)
        await gateway.close()
    if failure:
        raise failure


async def _serve_stdio(gateway: _Gateway) -> None:
    server = ToolServer(gateway.tools, gateway.call)
    async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as tasks:
        tasks.start_soon(gateway.follow_tools, server)
        await server.run(incoming, outgoing, server.create_initialization_options())
        tasks.cancel_scope.cancel()


class _Gateway:
    def __init__(self, settings: Settings, exact: set[str], redactor: Redactor, tasks: TaskGroup) -> None:
        self._settings, self._exact, self._redactor, self._tasks = settings, exact, redactor, tasks
        self._reaching, self._done = anyio.Lock(), anyio.Event()
        self._hosting = False
        self._failure: SettingsError | None = None
        self._link: tuple[Running, httpx2.AsyncClient] | None = None

    async def tools(self, _: Context) -> list[Tool]:
        async with self._client() as client:
            return (await client.list_tools()).tools

    async def call(self, context: Context, params: CallToolRequestParams) -> Reply:
        progress = context.session.report_progress if "progress_token" in (context.meta or {}) else None

        async def forward(one: CallToolRequestParams) -> Reply:
            async with self._client(asks=can_ask(context)) as client:
                try:
                    return await client.session.call_tool(
                        one.name,
                        one.arguments,
                        progress_callback=progress,
                        input_responses=one.input_responses,
                        request_state=one.request_state,
                        allow_input_required=True,
                    )
                except MCPError as error:
                    return error_result(_LOST if isinstance(error, ConnectionClosedError) else error.message)

        return await in_either_era(context, params, forward)

    async def follow_tools(self, server: ToolServer) -> None:
        while True:
            if self._link and self._link[0] == find_running(self._settings):  # Only a call may start a server.
                with suppress(Exception):
                    async with self._client() as client, client.listen(tools_list_changed=True) as changes:
                        async for _ in changes:
                            await server.announce_change()
            await anyio.sleep(_RELISTEN_SECONDS)

    async def reach(self) -> tuple[Running, httpx2.AsyncClient]:
        """Raises SettingsError."""
        async with self._reaching:
            running = find_running(self._settings) or await self._started()
            if self._link is None or self._link[0] != running:
                self._check(running)
                http = httpx2.AsyncClient(**running.client_options(self._settings))
                if (await http.get(f"{running.url}/v1/status")).status_code == httpx2.codes.UNAUTHORIZED:
                    await http.aclose()
                    raise SettingsError(f"The Saychain at {running.url} doesn't accept this token. Set SAYCHAIN_TOKEN.")
                old, self._link = self._link, (running, http)
                await old[1].aclose() if old else None
            return self._link

    async def close(self) -> None:
        await self._link[1].aclose() if self._link else None
        self._done.set()

    @asynccontextmanager
    async def _client(self, asks: bool = False) -> AsyncIterator[Client]:
        """The newest protocol has no handshake and no session, so a client for each call costs nothing."""
        try:
            running, http = await self.reach()
        except (SettingsError, httpx2.HTTPError) as error:
            raise MCPError(INTERNAL_ERROR, str(error)) from None
        transport = streamable_http_client(
            f"{running.url}/mcp", http_client=http, max_sse_event_size=None, keep_open_on_network_error=True
        )
        asking: dict[str, Any] = {
            "elicitation_callback": _never_asked,
            "elicitation_capabilities": ElicitationCapability(),
        }
        async with Client(
            transport, mode=LATEST_MODERN_VERSION, validate_tool_results=False, **asking if asks else {}
        ) as client:
            yield client

    def _check(self, running: Running) -> None:
        settings = self._settings
        other_folder = "workspace" in self._exact and running.workspace != settings.workspace
        if other_folder or ("mcp_config" in self._exact and not set(settings.mcp_config) <= set(running.mcp_config)):
            raise SettingsError(
                f"The Saychain at {running.url} works in {running.workspace}, with other flags than these. "
                "Stop it, or give this one its own SAYCHAIN_HOME."
            )

    async def _started(self) -> Running:
        """Several editors may start at once. One wins the home folder, and the others find its server."""
        self._failure = None
        with anyio.move_on_after(_START_SECONDS):
            while not self._failure:
                if running := find_running(self._settings):
                    return running
                if not self._hosting:
                    self._hosting = True
                    self._tasks.start_soon(self._host)
                await anyio.sleep(_POLL_SECONDS)
        raise self._failure or SettingsError(f"Another Saychain is using {self._settings.home}, and doesn't answer.")

    async def _host(self) -> None:
        def announce(greeting: str) -> None:
            log.info("%s", greeting.splitlines()[-1].partition("/#")[0])  # An editor's log is no place for the token.

        try:
            await serve(self._settings, self._redactor, False, announce, self._done)
        except HomeInUse:
            await anyio.sleep(_RELISTEN_SECONDS)
        except (SettingsError, StoreError) as error:
            self._failure = SettingsError(str(error))
        else:
            if not self._done.is_set():
                os._exit(0)  # It was signalled, and has wound down. A thread that reads stdin can't be cancelled.
        self._hosting = False


async def _never_asked(*_: Any) -> ElicitResult:
    """It is only there to declare that questions can be asked. They go on to the client as results."""
    return ElicitResult(action="cancel")
