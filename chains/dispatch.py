"""The one place where a call leaves for a server: deadlines, and one change at a time for each server."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio

from chains.catalog import ToolSpec
from chains.limits import ChainLimits
from chains.model import Json
from chains.ports import OutcomeUnknown, ToolResult, Tools


class Dispatcher:
    def __init__(self, tools: Tools, limits: ChainLimits) -> None:
        self._tools, self._limits = tools, limits
        self._change_locks: defaultdict[str, anyio.Lock] = defaultdict(anyio.Lock)

    @asynccontextmanager
    async def turn(self, spec: ToolSpec) -> AsyncIterator[None]:
        """Wait until the call may go. A program can run for half an hour, so it takes no lock."""
        if spec.traits.read_only or spec.traits.program:
            yield
        else:
            async with self._change_locks[spec.server]:
                yield

    async def send(self, spec: ToolSpec, arguments: Json, call_id: str | None = None) -> ToolResult:
        """Raises OutcomeUnknown only for a call that changes things. A read that is lost has simply failed."""
        seconds = self._limits.program_seconds if spec.traits.program else self._limits.tool_seconds
        try:
            with anyio.move_on_after(seconds):
                return await self._tools.call(spec.server, spec.name, arguments, call_id)
            raise OutcomeUnknown(f"No answer came within the limit of {seconds:g} seconds.")
        except OutcomeUnknown as lost:
            if spec.traits.read_only:
                return ToolResult(None, str(lost))
            raise
