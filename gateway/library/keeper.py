"""The server that saves and deletes workflows. As steps of a chain, those are asked about, audited and undoable."""

from __future__ import annotations

import hashlib
import os
import uuid
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent

from gateway.library.library import Library
from gateway.settings import write_privately
from gateway.upstream.packfile import Pack, read_pack

KEEPER = "saychain-library"
_DELETED = ".deleted"


def keeper_pack() -> Pack:
    return read_pack(Path(__file__).with_name("keeper.yaml"))


def build_keeper(library: Library) -> MCPServer[None]:
    server, tools = MCPServer[None](KEEPER, log_level=None), _Tools(library)
    for tool in (tools.save_workflow, tools.delete_workflow, tools.restore_workflow):
        server.add_tool(tool)
    return server


class _Tools:
    def __init__(self, library: Library) -> None:
        self._library = library

    async def save_workflow(self, name: str, markdown: str) -> CallToolResult:
        """Keep a new workflow. It never replaces one."""
        self._library.refresh()
        if self._library.files_of(name):
            return _refused("There is already a workflow of that name. Delete it first, or choose another.")
        try:
            write_privately(self._library.new_file(name), markdown.encode())
        except OSError as error:
            return _refused(f"{error.strerror}.")
        return self._done(name=name, digest=_digest([markdown.encode()]))

    async def delete_workflow(self, name: str, digest: str = "") -> CallToolResult:
        """Put every version of a workflow aside. With a digest, only if it is still as it was saved."""
        self._library.refresh()
        files, place = self._library.files_of(name), self._library.workflows_folder / _DELETED / uuid.uuid4().hex
        if not files:
            return _refused(f"There is no workflow called {name}.")
        if digest and digest != _digest([file.read_bytes() for file in files]):
            return _refused("It has changed since.")
        place.mkdir(parents=True)
        for file in files:
            os.rename(file, place / file.name)
        return self._done(name=name, place=place.name)

    async def restore_workflow(self, name: str, place: str) -> CallToolResult:
        """Bring back a workflow that was put aside."""
        self._library.refresh()
        kept = self._library.workflows_folder / _DELETED / Path(place).name
        if self._library.files_of(name) or not kept.is_dir():
            return _refused("Another workflow has that name now." if kept.is_dir() else "It is no longer kept.")
        for file in sorted(kept.iterdir()):
            os.rename(
                file,
                self._library.new_file(name)
                if (self._library.workflows_folder / file.name).exists()
                else self._library.workflows_folder / file.name,
            )
        return self._done(name=name)

    def _done(self, **data: Any) -> CallToolResult:
        self._library.refresh()
        return CallToolResult(content=[], structured_content=data)


def _refused(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=message)], is_error=True)


def _digest(contents: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()
