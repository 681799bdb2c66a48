"""What the executor needs from the world."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from chains.approval import ApprovalRequest, Intent
from chains.chain import Chain, Step
from chains.model import Json


@dataclass(frozen=True)
class ToolResult:
    output: Json | None
    error: str | None = None


class OutcomeUnknown(Exception):
    """The call may have reached the tool, but no answer came back."""


class JournalFailed(Exception):
    """A record couldn't be made durable, as when the disk is full."""


class Tools(Protocol):
    async def call(self, server: str, tool: str, arguments: Json, call_id: str | None = None) -> ToolResult:
        """Make one call, once. `call_id` lets a server recognise it later. Raises OutcomeUnknown."""


class Journal(Protocol):
    """Each method returns only when the record is durable, or raises JournalFailed."""

    async def save_chain(self, chain: Chain) -> None: ...

    async def save_step(self, chain: Chain, step: Step) -> None: ...

    async def forget_step(self, chain: Chain, step: Step) -> None: ...


Forecast = Callable[[], Awaitable[list[Intent]]]


class Authorizer(Protocol):
    async def authorize(self, chain: Chain, call: Intent, forecast: Forecast | None) -> ApprovalRequest | None:
        """Let the call go (None), or say what to ask the user first. An undo call has no forecast."""
