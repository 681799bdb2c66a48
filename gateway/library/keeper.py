"""The server that saves, changes and deletes workflows. As steps of a chain, those are audited and undoable."""

from __future__ import annotations

import hashlib
import os
import uuid
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent

from chains.symbolic.names import folded
from chains.symbolic.problems import listed
from chains.workflows.frontmatter import Malformed, with_name
from chains.workflows.reading import read_workflow
from gateway.library.library import Library
from gateway.library.shelf import Shelf
from gateway.settings import write_privately
from gateway.textfiles import with_text
from gateway.upstream.packfile import Pack, read_pack

KEEPER = "saychain-library"
HAND_OVER = "hand_over"
_DELETED = ".deleted"
_TAKEN = "There is already a workflow of that name. Delete it first, or choose another."


def keeper_pack() -> Pack:
    return read_pack(Path(__file__).with_name("keeper.yaml"))


def build_keeper(library: Library) -> MCPServer[None]:
    server, tools = MCPServer[None](KEEPER, log_level=None), _Tools(library)
    for tool in (tools.save_workflow, tools.delete_workflow, tools.restore_workflow, hand_over):
        server.add_tool(tool)
    for change in (tools.edit_workflow, tools.rename_workflow, tools.revert_workflow):
        server.add_tool(change)
    return server


async def hand_over(reason: str) -> CallToolResult:
    """Fail, so that the chain stops and the user takes over."""
    return CallToolResult(content=[TextContent(text=reason)], structured_content={"reason": reason}, is_error=True)


class _Tools:
    def __init__(self, library: Library) -> None:
        self._library = library

    async def save_workflow(self, name: str, markdown: str) -> CallToolResult:
        """Keep a new workflow. It never replaces one."""
        self._library.refresh()
        if self._library.files_of(name):
            return _refused(_TAKEN)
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
            former = self._library.workflows_folder / file.name
            os.rename(file, self._library.new_file(name) if former.exists() else former)
        return self._done(name=name)

    async def edit_workflow(self, name: str, markdown: str, digest: str) -> CallToolResult:
        """Give new text to the file that has this digest."""
        library = self._library
        library.refresh()
        versions = {file: one for file, one in library.workflows.items() if file in library.files_of(name)}
        file = next((file for file, one in versions.items() if one.digest == digest), None)
        if file is None:
            return _refused("Its file has changed since you opened it.")
        version = read_workflow(markdown, name).version
        if any(one.version == version for other, one in versions.items() if other != file):
            return _refused("Another of its files has that version.")
        return self._rewrite(name, {file: markdown}, moves=False)

    async def rename_workflow(self, name: str, to: str) -> CallToolResult:
        """Give every version of a workflow another name."""
        library = self._library
        library.refresh()
        files, moves = library.files_of(name), folded(to) != folded(name)
        if not files or any(file not in library.workflows for file in files):
            return _refused("One of its files can't be used." if files else f"There is no workflow called {name}.")
        if moves and library.files_of(to):
            return _refused(_TAKEN)
        if moves and (users := library.users_of(name)):
            return _refused(f"It is named in {listed(users)}. Change that first.")
        texts = {file: with_name(library.workflows[file].markdown, to) for file in files}
        if not all(_is_called(text, to) for text in texts.values()):
            return _refused("Its name is written in a way that I can't change. Edit its file.")
        return self._rewrite(to, texts, moves)

    async def revert_workflow(self, name: str, digest: str, place: str, files: dict[str, str]) -> CallToolResult:
        """Take back an edit or a renaming. `files` has the former name of each of its files."""
        library = self._library
        library.refresh()
        folder, now = library.workflows_folder, library.files_of(name)
        kept = folder / _DELETED / Path(place).name
        if digest != _digest([file.read_bytes() for file in now]):
            return _refused("It has changed since.")
        if not kept.is_dir():
            return _refused("It is no longer kept.")
        former = Shelf(kept, read_workflow)
        former.refresh()
        rivals = {file for one in former.things.values() for file in library.files_of(one.name)} - {*now}
        if rivals or any(_is_there(folder / old) for new, old in files.items() if new != old):
            return _refused("Another workflow has its former name now.")
        for new, old in files.items():
            _write(folder / new, (kept / old).read_bytes())
            os.rename(folder / new, folder / old)
        return self._done(name=name)

    def _rewrite(self, name: str, texts: dict[Path, str], moves: bool) -> CallToolResult:
        """What was there is kept first."""
        place, files = self._library.workflows_folder / _DELETED / uuid.uuid4().hex, {}
        try:
            for file in texts:
                write_privately(place / file.name, file.read_bytes())
            for file, text in texts.items():
                _write(file, with_text(file, text))
                new = self._library.new_file(name) if moves else file
                os.rename(file, new)
                files[new.name] = file.name
        except OSError as error:
            return _refused(f"{error.strerror}.")
        self._library.refresh()
        digest = _digest([file.read_bytes() for file in self._library.files_of(name)])
        return self._done(name=name, receipt={"digest": digest, "place": place.name, "files": files})

    def _done(self, **data: Any) -> CallToolResult:
        self._library.refresh()
        return CallToolResult(content=[], structured_content=data)


def _write(file: Path, data: bytes) -> None:
    """Whole or not at all. A link stays a link, and the file keeps its permissions."""
    real = file.resolve()
    mode = real.stat().st_mode
    write_privately(real, data)
    real.chmod(mode)


def _is_there(file: Path) -> bool:
    return os.path.lexists(file)


def _is_called(markdown: str, name: str) -> bool:
    try:
        return read_workflow(markdown, "").name == " ".join(name.split())
    except Malformed:
        return False


def _refused(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=message)], is_error=True)


def _digest(contents: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()
