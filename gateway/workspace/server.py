"""Put the workspace's tools together as an MCP server."""

from __future__ import annotations

import inspect
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import anyio
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from pydantic import ValidationError

from gateway.workspace.changes import Changing, Previews
from gateway.workspace.code.editing import CodeEdits, CodePreviews
from gateway.workspace.code.index import SymbolIndex
from gateway.workspace.code.project import Project
from gateway.workspace.code.reading import CodeViews
from gateway.workspace.find import Selecting
from gateway.workspace.git.keeper import Unfinished
from gateway.workspace.git.tools import GitTools
from gateway.workspace.ledger import CALL_ID, Ledger
from gateway.workspace.names import NameTable, Naming
from gateway.workspace.orphans import Strays
from gateway.workspace.programs import Programs
from gateway.workspace.reads import Reading
from gateway.workspace.runs import Runs, RunViews
from gateway.workspace.sandbox import Refused, Sandbox
from gateway.workspace.search import Finding
from gateway.workspace.secret_tools import SecretChanges, SecretViews
from gateway.workspace.services import ServiceChanges, ServiceViews, Supervisor
from gateway.workspace.system import System
from gateway.workspace.testing.failures import Failures
from gateway.workspace.testing.tools import Testing
from gateway.workspace.trash import TrashChanges, TrashViews
from gateway.workspace.words import Words

log = logging.getLogger("saychain.workspace")
CALL_ID_KEY = "saychain/callId"


class WorkspaceServer(MCPServer[None]):
    def __init__(self, tools: list[Tool], **options: Any) -> None:
        super().__init__("saychain-workspace", version=version("saychain"), log_level=None, tools=tools, **options)
        self.plain_tools = {tool.name: tool for tool in tools if not (tool.is_async or tool.context_kwarg)}
        """Those that neither report progress nor ask anything, and so need no client."""

    async def call_plain(self, name: str, arguments: dict[str, Any], call_id: str | None) -> CallToolResult:
        """For a caller in this process. MCP's layers would cost more than most tools do."""
        tool = self.plain_tools[name]

        def call() -> CallToolResult:
            CALL_ID.set(call_id)
            try:
                valid = tool.fn_metadata.validate_arguments(arguments)
            except ValidationError as error:
                return _failure(f"Error executing tool {name}: {error}")
            try:
                return cast(CallToolResult, tool.fn_metadata.convert_result(tool.fn(**valid)))
            except (Unfinished, Refused, OSError) as error:
                return _foreseen(error)
            except Exception:
                log.exception("Tool %r raised an unexpected exception", name)
                return _failure(f"Error executing tool {name}")

        # A thread can't be stopped. One that only reads is left behind, so that "abort" needn't wait for it.
        only_reads = bool(tool.annotations and tool.annotations.read_only_hint)
        return await anyio.to_thread.run_sync(call, abandon_on_cancel=only_reads)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Pass the caller's id on to the ledger, and word foreseen errors for the user."""
        meta: dict[str, Any] = dict(context.request_context.meta or {}) if context else {}
        token = CALL_ID.set(str(meta[CALL_ID_KEY]) if CALL_ID_KEY in meta else None)
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            if not isinstance(error.__cause__, Unfinished | Refused | OSError):
                raise
            return _foreseen(error.__cause__)
        finally:
            CALL_ID.reset(token)


def _foreseen(error: Exception) -> CallToolResult:
    if isinstance(error, Unfinished):
        return CallToolResult(content=[TextContent(text=str(error))], structured_content=error.result, is_error=True)
    message = f"{error.strerror}." if isinstance(error, OSError) and error.strerror else str(error)
    return _failure(message.encode(errors="replace").decode())  # It may quote a name that isn't UTF-8.


def _failure(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=message)], is_error=True)


def build_server(sandbox: Sandbox, home: Path) -> MCPServer[None]:
    strays = Strays(home / "programs")
    ledger, supervisor = Ledger(sandbox, home), Supervisor(sandbox, strays)
    names = NameTable(sandbox, SymbolIndex(sandbox, ledger.marks))
    code = Project(sandbox, ledger.marks, names)
    kept, failures = Runs(), Failures(sandbox, ledger.marks)
    git = GitTools(sandbox, ledger, strays, home)

    @asynccontextmanager
    async def lifespan(_: MCPServer[None]) -> AsyncIterator[None]:
        strays.end_all()
        ledger.recover()
        git.keeper.recover()
        try:
            yield
        finally:
            names.symbols.close()
            await supervisor.stop_all()

    tools: list[Tool] = []
    looks = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    changes = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)
    runs = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True)
    for group, hints in (
        (Reading(sandbox), looks),
        (Selecting(sandbox), looks),
        (Finding(sandbox, ledger.marks), looks),
        (SecretViews(sandbox, ledger.marks), looks),
        (SecretChanges(sandbox, ledger.marks), changes),
        (Naming(sandbox, names, lambda: supervisor.lists() | git.names.lists()), looks),
        (Words(sandbox, ledger.marks), looks),
        (CodeViews(code), looks),
        (CodePreviews(code), looks),
        (CodeEdits(code, ledger), changes),
        (Previews(sandbox), looks),
        (System(sandbox), looks),
        (TrashViews(sandbox, ledger), looks),
        (ServiceViews(supervisor), looks),
        (RunViews(kept), looks),
        (Testing(sandbox, kept, failures), looks),
        (Changing(sandbox, ledger), changes),
        (TrashChanges(sandbox, ledger), changes),
        (ServiceChanges(supervisor), runs),
        (Programs(sandbox, strays, kept, failures), runs),
        *((group, looks) for group in git.views),
        *((group, runs) for group in git.changes),
    ):
        for tool in _public_methods(group):
            tools.append(Tool.from_function(tool, description=inspect.getdoc(tool), annotations=hints))
    return WorkspaceServer(tools, lifespan=lifespan)


def _public_methods(group: object) -> list[Callable[..., Any]]:
    return [getattr(group, name) for name in vars(type(group)) if not name.startswith("_")]
