"""A request for the user's consent, and the consent that a chain holds."""

from __future__ import annotations

import hashlib
import json
from enum import StrEnum
from typing import Literal

from pydantic import Field

from chains.model import Frozen, Json, Record
from chains.plan.catalog import RiskLevel

Channel = Literal["rest", "voice", "handsfree", "socketio", "mcp"]
Flag = Literal["destructive", "irreversible", "secret", "tree", "wiring"]
Resolution = Literal["approved", "approvedAll", "alwaysAllowed", "declined", "amended", "expired", "dropped"]


class Actor(Frozen):
    """Who acted, and the way in that they used."""

    token_id: str = "owner"
    channel: Channel = "rest"
    agent: bool = Field(False, exclude_if=lambda agent: not agent)
    """Its token was an agent's, on a way in that doesn't show that. It is kept, since the token may be revoked."""

    @property
    def is_agent(self) -> bool:
        return self.agent or self.channel == "mcp"


class ConfirmationMode(StrEnum):
    NONE = "none"
    ONCE = "once"
    STEP_BY_STEP = "stepByStep"
    ELEVATED = "elevated"
    CRITICAL = "critical"


class ResolvedCall(Frozen):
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
    flags: frozenset[Flag] = frozenset()
    """What its tool, its arguments and its targets show about it."""
    files: int | None = None
    """How many files the folders that it removes hold."""
    read_back: str | None = None
    """What its preview found that the user may not expect."""
    denied_with: tuple[str, ...] = Field((), exclude=True)
    """Other tools of its server, whose work its preview found that it would do."""
    routine: bool = False
    """Its pack takes it for a test, a check or the like."""
    hidden_digest: str | None = None
    """That of the real call, where `arguments` has a stand-in for a secret."""

    def showing(self, stand_ins: Json) -> ResolvedCall:
        hidden = {"arguments": self.arguments | stand_ins, "hidden_digest": self.digest, "read_back": None}
        return self.model_copy(update=hidden) if stand_ins else self

    @property
    def is_worth_a_warning(self) -> bool:
        """Said of every test run, "That can't be undone" would stop being heard."""
        harms = "destructive" in self.flags or self.risk is RiskLevel.CRITICAL
        return "irreversible" in self.flags and (harms or not self.routine)

    @property
    def digest(self) -> str:
        call = json.dumps([self.index, self.server, self.tool, self.arguments], sort_keys=True)
        return self.hidden_digest or hashlib.sha256(call.encode()).hexdigest()


class ApprovalRequest(Frozen):
    id: str
    mode: ConfirmationMode
    phrase: str
    asked_at: float
    expires_at: float
    calls: tuple[ResolvedCall, ...]
    """What a yes approves."""
    later: tuple[ResolvedCall, ...] = ()
    """What "confirm all" approves besides."""
    stale: bool = False
    """It is asked again because a target changed after the user approved."""
    can_always_allow: bool = False


class Grant(Record):
    uses: int = 0
    undoable: bool = False
    """The user was led to expect that it can be undone."""
    read_back: str | None = None
    """What its preview had the user told."""
    version: str | None = None


class ConfirmationResult(Frozen):
    id: str | None
    """None where a standing "always allow" answered, and nothing was asked."""
    mode: ConfirmationMode
    outcome: Resolution
    time: float
    by: Actor | None = None
    steps: tuple[int, ...] = ()


class Consent(Record):
    assessed: bool = False
    mediums_need_approval: bool = False
    grants: dict[str, Grant] = Field(default_factory=dict)
    """By an ResolvedCall's digest."""
    pending: ApprovalRequest | None = None
    ask_anyway: bool = False
    """Every change needs approval, since the plan is a guess at what was meant."""
    flags: set[Flag] = Field(default_factory=set)
    """Those of every call that has been weighed."""
    past_undoing: set[str] = Field(default_factory=set)
    """Calls, by digest, that were let go although their before-image showed that they have no undo."""
    secret_steps: set[int] = Field(default_factory=set)
    """Calls, by index, that read a secret or were given one."""
    secret_writes: set[int] = Field(default_factory=set)
    """Those that put text into a secret's file, or look for it there."""
    worst: RiskLevel = RiskLevel.LOW
    results: list[ConfirmationResult] = Field(default_factory=list)

    def close(self, outcome: Resolution, now: float, by: Actor | None = None) -> None:
        """End the open question, if there is one, and record how."""
        if request := self.pending:
            calls = request.calls + request.later if outcome == "approvedAll" else request.calls
            steps = tuple(sorted({call.index for call in calls}))
            self.results.append(
                ConfirmationResult(id=request.id, mode=request.mode, outcome=outcome, time=now, by=by, steps=steps)
            )
        self.pending = None
