"""The connected MCP servers, as the executor's Tools."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, cast

import anyio
from mcp import Client
from mcp.server.mcpserver import MCPServer
from mcp.types import RequestParamsMeta, TextContent, Tool

from chains.catalog import Catalog, ToolSpec, Traits
from chains.model import Json
from chains.ports import OutcomeUnknown, ToolResult
from gateway.upstream.packfile import Pack
from gateway.workspace.server import CALL_ID_KEY
from security.permissions import ToolPolicy
from security.weighing import Measure
from voice.language.names import Kind, NameIndex

log = logging.getLogger("saychain.upstream")


class Servers:
    def __init__(self, clients: Mapping[str, Client], packs: Mapping[str, Pack], catalog: Catalog) -> None:
        self._clients, self.packs, self.catalog = clients, packs, catalog
        self._last_names: tuple[list[Json], NameIndex] = [], NameIndex({})

    async def call(self, server: str, tool: str, arguments: Json, call_id: str | None = None) -> ToolResult:
        meta = cast(RequestParamsMeta, {CALL_ID_KEY: call_id}) if call_id else None
        try:
            result = await self._clients[server].call_tool(tool, arguments, meta=meta)
        except Exception as error:  # The SDK raises the same errors whether or not the call arrived.
            log.warning("No answer from %s.%s: %r", server, tool, error)
            raise OutcomeUnknown(f"The {server} server gave no answer.") from error
        text = "\n".join(block.text for block in result.content if isinstance(block, TextContent))
        structured = result.structured_content if isinstance(result.structured_content, dict) else None
        if result.is_error:
            return ToolResult(structured, text or "The tool failed.")
        return ToolResult({"content": text} if structured is None else structured)

    async def names(self, working_directory: str) -> NameIndex:
        """What exists now. The index is only built again when that has changed."""
        listings = []
        for pack in self.packs.values():
            if pack.names:
                listing = await self._ask(pack.server, pack.names, {"near": working_directory})
                listings.append(listing or {"files": [], "folders": [], "unexplored": ["."]})
        if listings != self._last_names[0]:
            kinds: dict[str, Kind] = {}
            for listing in listings:
                kinds |= dict.fromkeys(listing["folders"], "folder") | dict.fromkeys(listing["files"], "file")
            unexplored = (path for one in listings for path in one["unexplored"])
            lists = {kind: names for one in listings for kind, names in one.get("lists", {}).items()}
            problem = next((one["problem"] for one in listings if "problem" in one), None)
            self._last_names = listings, NameIndex(kinds, unexplored, lists, problem)
        return self._last_names[1]

    async def versions(self, server: str, targets: tuple[str, ...]) -> str | None:
        tool = self.packs[server].versions if server in self.packs else None
        answer = await self._ask(server, tool, {"paths": list(targets)}) if tool else None
        return str(answer["version"]) if answer else None

    async def measure(self, server: str, paths: list[str]) -> Measure:
        tool = self.packs[server].measure if server in self.packs else None
        return Measure.model_validate((await self._ask(server, tool, {"paths": paths}) if tool else None) or {})

    async def prune(self, kept_days: float) -> int:
        """Returns the bytes that the servers' trash still holds."""
        tools = [(pack.server, pack.prune) for pack in self.packs.values() if pack.prune]
        answers = [await self._ask(server, tool, {"kept_days": kept_days}) for server, tool in tools]
        return sum(answer["bytes"] for answer in answers if answer)

    async def _ask(self, server: str, tool: str, arguments: Json) -> Json | None:
        try:
            result = await self.call(server, tool, arguments)
        except OutcomeUnknown:
            return None
        return result.output if result.error is None else None


@asynccontextmanager
async def connect(
    servers: Mapping[str, MCPServer[Any]], packs: Mapping[str, Pack], seconds: float, policy: ToolPolicy | None = None
) -> AsyncIterator[Servers]:
    """One task must enter and leave this, as it must each client."""
    async with AsyncExitStack() as stack:
        # A result that misses its output schema would raise after the tool has already run.
        clients = {
            name: await stack.enter_async_context(Client(server, validate_tool_results=False))
            for name, server in servers.items()
        }
        with anyio.fail_after(seconds):
            specs = [
                (policy or ToolPolicy()).applied(spec(name, tool, packs.get(name)))
                for name, client in clients.items()
                for tool in await _all_tools(client)
            ]
        yield Servers(clients, packs, Catalog(specs))


def spec(server: str, tool: Tool, pack: Pack | None) -> ToolSpec:
    traits = pack.tools.get(tool.name) if pack else None
    return ToolSpec(
        server=server,
        name=tool.name,
        description=tool.description or "",
        input_schema=tool.input_schema,
        traits=traits or Traits(),
    )


async def _all_tools(client: Client) -> list[Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools
