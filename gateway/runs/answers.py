"""The public shapes of a turn's answer and of its steps."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field

from chains.execution.approval import ConfirmationMode
from chains.execution.chain import Chain, Step
from chains.execution.verdicts import GateResult
from chains.model import Frozen, Json
from chains.plan.catalog import RiskLevel, highest
from chains.plan.nodes import Group, walk
from chains.plan.outputs import last_text
from chains.symbolic.parser import is_symbolic, slashed_name
from chains.symbolic.problems import Problem
from gateway.runs.run import Inquiry, Run

Status = Literal[
    "completed", "failed", "cancelled", "running", "paused", "needs_confirmation", "needs_input", "not_understood"
]
Part = Literal["result", "arguments", "error"]
_SHOWN_AS: dict[str, Part] = {"output": "result", "blocks": "result", "arguments": "arguments", "error": "error"}


class StepView(Frozen):
    key: str
    index: int
    text: str
    server: str
    tool: str
    arguments: Json
    status: Literal["pending", "running", "completed", "failed", "skipped", "unknown", "undone"]
    result: Json | None = None
    error: str | None = None
    duration: float = 0
    attempts: int = 0
    withheld: bool = False
    """Its result is a secret, which only whoever asked for it is shown, and only for a while."""
    stopped: bool = False
    """It failed only in that the user ended it."""
    rounds: int | None = None
    """In a loop, how often its call is to be made."""
    truncated: tuple[Part, ...] = ()
    """The fields that are too large for a list, or were only kept whole for a while, and so have just their start."""


class Effect(Frozen):
    """What one of a question's calls would do."""

    irreversible: bool
    secret: bool
    conditional: bool
    files: int | None
    """How many files the folders that it removes hold."""
    routine: bool = False
    """It has no undo, but is only a test, a check or the like, so that needs no warning."""
    read_back: str | None = None
    """What its preview found that the user may not expect."""


class Confirmation(Frozen):
    id: str
    phrase: str
    expires_at: datetime
    calls: tuple[Json, ...]
    later_calls: tuple[Json, ...] = ()
    """What "confirm all" approves besides."""
    chain_id: str = ""
    mode: ConfirmationMode = ConfirmationMode.ONCE
    high_risk_commands: tuple[Json, ...] = ()
    total_commands: int = 0
    estimated_impact: RiskLevel = RiskLevel.HIGH
    requires_elevated_confirmation: bool = False
    risk_factors: tuple[str, ...] = ()
    can_always_allow: bool = False
    effects: tuple[Effect, ...] = ()
    """One for each of `calls`, then one for each of `laterCalls`."""


class InquiryView(Frozen):
    id: str
    server: str
    message: str
    requested_schema: Json
    expires_at: datetime


class GateValidation(Frozen):
    passed: bool
    retry_required: bool
    reasons: tuple[str, ...]
    gate_results: tuple[GateResult, ...]


class Answer(Frozen):
    session_id: str
    chain_id: str | None = None
    transcript: str
    status: Status
    speech: str
    steps: tuple[StepView, ...] = ()
    confirmation: Confirmation | None = None
    inquiry: InquiryView | None = None
    compensation_available: bool = False
    interrupted: bool = False
    pausing: bool = False
    """It will pause after the step in flight."""
    created_at: datetime | None = None
    output: str | None = None
    framework_used: str | None = None
    gate_validation: GateValidation | None = None
    warnings: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    agent: str | None = Field(None, exclude_if=lambda agent: agent is None)
    """What the agent that started it is called. Only details and the list of open questions say."""


def result_of(step: Step) -> Json | None:
    """Its output, with any images, audio and resources as MCP gave them."""
    attachments = [block for block in step.blocks if block["type"] != "text"]
    return {"attachments": attachments} | (step.output or {}) if attachments else step.output


def step_view(chain: Chain, step: Step, with_secrets: bool = False) -> StepView:
    undone = step.undo_status == "undone"
    in_doubt = step.undo_status == "unknown"
    shown = {"sent": "running", "waiting": "skipped" if chain.ended else "pending"}
    status: Any = "failed" if step.gate_error else shown.get(step.status, step.status)
    return StepView(
        key=step.key,
        index=step.index,
        text=chain.plan.calls[step.index].text,
        server=step.server,
        tool=step.tool,
        arguments=step.arguments | step.stand_ins,
        status="undone" if undone else "unknown" if in_doubt else status,
        result=result_of(step if with_secrets else step.on_record()),
        withheld=step.withheld,
        stopped=step.stopped,
        rounds=chain.rounds.get(step.index) or None,
        truncated=tuple(dict.fromkeys(shown_as for part, shown_as in _SHOWN_AS.items() if part in step.truncated)),
        error=step.error or step.undo_note or step.gate_error,
        attempts=step.attempts,
        duration=round(step.duration_ms, 1),
    )


def step_views(chain: Chain, with_secrets: bool = False) -> tuple[StepView, ...]:
    """Every step that has been reached, and every call that hasn't, in written order."""
    reached = {step.index for step in chain.steps.values()}
    views = [step_view(chain, step, with_secrets) for step in chain.steps.values()]
    views += [
        StepView(
            key=str(index),
            index=index,
            text=call.text,
            status="skipped" if chain.ended else "pending",
            **call.displayed(),
        )
        for index, call in chain.plan.calls.items()
        if index not in reached
    ]
    return tuple(sorted(views, key=lambda view: view.index))


def confirmation_of(chain: Chain) -> Confirmation | None:
    request = chain.consent.pending
    if request is None:
        return None
    shown, later = (
        [call.model_dump(mode="json", include={"server", "tool", "arguments"}) for call in calls]
        for calls in (request.calls, request.later)
    )
    return Confirmation(
        id=request.id,
        phrase=request.phrase,
        expires_at=datetime.fromtimestamp(request.expires_at, UTC),
        calls=tuple(shown),
        later_calls=tuple(later),
        chain_id=chain.id,
        mode=request.mode,
        high_risk_commands=tuple(
            one for one, call in zip(shown, request.calls, strict=True) if call.risk.rank >= RiskLevel.HIGH.rank
        ),
        total_commands=len(chain.plan.calls),
        estimated_impact=highest(call.risk for call in request.calls),
        requires_elevated_confirmation=request.mode in (ConfirmationMode.ELEVATED, ConfirmationMode.CRITICAL),
        risk_factors=tuple(sorted({flag for call in request.calls for flag in call.flags})),
        can_always_allow=request.can_always_allow,
        effects=tuple(
            Effect(
                irreversible="irreversible" in call.flags,
                routine="irreversible" in call.flags and not call.is_worth_a_warning,
                secret="secret" in call.flags,
                conditional=call.conditional,
                files=call.files,
                read_back=call.read_back,
            )
            for call in (*request.calls, *request.later)
        ),
    )


def chain_answer(chain: Chain, with_secrets: bool = False, /, **changes: object) -> Answer:
    has_output = chain.status == "completed" and _is_scripted(chain)
    answer = Answer(
        session_id=chain.session_id,
        chain_id=chain.id,
        transcript=chain.transcript,
        status="needs_input" if chain.awaits_client else chain.status,
        speech=chain.speech,
        steps=step_views(chain, with_secrets),
        confirmation=confirmation_of(chain),
        compensation_available=chain.compensation_available,
        interrupted=chain.interrupted,
        created_at=datetime.fromtimestamp(chain.created_at, UTC),
        output=last_text(chain if with_secrets else _on_record(chain)) if has_output else None,
        framework_used=chain.plan.framework,
        gate_validation=_gate_validation(chain),
        warnings=chain.warnings,
    )
    return answer.model_copy(update=changes)


def without_secrets(answer: Answer) -> Answer:
    """Fit to be stored."""
    steps = tuple(step.model_copy(update={"result": None}) if step.withheld else step for step in answer.steps)
    return answer.model_copy(update={"steps": steps, "output": None}) if steps != answer.steps else answer


def _on_record(chain: Chain) -> Chain:
    return chain.model_copy(update={"steps": {key: step.on_record() for key, step in chain.steps.items()}})


def _is_scripted(chain: Chain) -> bool:
    written = is_symbolic(chain.transcript) or slashed_name(chain.transcript)
    return bool(written) or any(isinstance(node, Group) for node in walk(chain.plan.root))


def _gate_validation(chain: Chain) -> GateValidation | None:
    results = tuple(chain.gates.values())
    passed = all(one.passed for one in results)
    reasons = tuple(reason for one in results if one.passed == passed for reason in one.reasons)
    again = any(one.retry_required for one in results) and not chain.ended
    return (
        GateValidation(passed=passed, retry_required=again, reasons=reasons, gate_results=results) if results else None
    )


def inquiry_view(inquiry: Inquiry) -> InquiryView:
    return InquiryView(
        id=inquiry.id,
        server=inquiry.server,
        message=inquiry.message,
        requested_schema=inquiry.form.schema,
        expires_at=datetime.fromtimestamp(inquiry.expires_at, UTC),
    )


def run_answer(run: Run, with_secrets: bool = False, /, **changes: object) -> Answer:
    if run.inquiry:
        changes |= {"status": "needs_input", "speech": run.inquiry.speech, "inquiry": inquiry_view(run.inquiry)}
    return chain_answer(run.chain, with_secrets, pausing=run.pausing, **changes, **run.verdict)
