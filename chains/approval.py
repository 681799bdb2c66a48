"""A request for the user's consent, and the consent that a chain holds."""

from __future__ import annotations

import hashlib
import json
from enum import StrEnum

from pydantic import Field

from chains.catalog import RiskLevel
from chains.model import Frozen, Json, Record


class ConfirmationMode(StrEnum):
    NONE = "none"
    ONCE = "once"
    STEP_BY_STEP = "stepByStep"
    ELEVATED = "elevated"
    CRITICAL = "critical"


class Intent(Frozen):
    """A call that is about to be made, or is expected to be, with its arguments resolved."""

    index: int
    command: int
    server: str
    tool: str
    arguments: Json
    risk: RiskLevel
    resolved: bool = True
    """False when an argument will only be known later. Such a call can't be approved ahead."""
    conditional: bool = False
    tries: int = 1
    targets: tuple[str, ...] = ()
    """Existing things that it will change. Empty if the chain itself changes one of them first."""
    version: str | None = None
    """The state of those targets when the user was asked."""

    @property
    def digest(self) -> str:
        call = json.dumps([self.index, self.server, self.tool, self.arguments], sort_keys=True)
        return hashlib.sha256(call.encode()).hexdigest()


class ApprovalRequest(Frozen):
    id: str
    mode: ConfirmationMode
    phrase: str
    asked_at: float
    expires_at: float
    calls: tuple[Intent, ...]
    """What a yes approves."""
    later: tuple[Intent, ...] = ()
    """What "confirm all" approves besides."""
    stale: bool = False
    """It is asked again because a target changed after the user approved."""


class Grant(Record):
    uses: int = 0
    version: str | None = None


class Consent(Record):
    assessed: bool = False
    mediums_need_approval: bool = False
    grants: dict[str, Grant] = Field(default_factory=dict)
    """By an Intent's digest."""
    pending: ApprovalRequest | None = None
