"""The server behind variables and aliases. Its pack stores each value in the session, so it keeps nothing itself."""

from __future__ import annotations

from typing import Any

from mcp.server.mcpserver import MCPServer


def build_session_server() -> MCPServer[None]:
    server = MCPServer[None]("saychain-session", log_level=None)

    @server.tool()
    async def set_variable(name: str, value: str) -> dict[str, Any]:
        """Give a value a name for the rest of the session."""
        return {"name": name, "value": value}

    @server.tool()
    async def set_alias(name: str, path: str) -> dict[str, Any]:
        """Give a file or a folder a name of your own, for good. With no path, forget the name."""
        return {"name": name, "path": path}

    return server
