"""What the audit trail says of a chain, and of anything else that it records. Results and audio are never in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from chains.execution.chain import Chain, Step
from chains.model import Frozen, Json
from chains.plan.catalog import Catalog, Recipe, highest
from chains.plan.dependencies import strategy_of
from chains.plan.references import HIDDEN
from security.redaction import Redactor
from security.risk import assess, intents_of
from security.sensitive import is_secret_path
from security.visibility import puts_text_to_a_secret

Kind = Literal["chain", "refusal", "signIn", "token", "allowance", "history"]
_LONGEST_TEXT = 2000


class AuditEntry(Frozen):
    kind: Kind
    time: float
    user: str | None = None
    session_id: str | None = None
    chain_id: str | None = None
    details: Json = Field(default_factory=dict)


def stage_of(chain: Chain) -> str | None:
    """Names the point that the chain has reached, if that gets a record: its end, an undo or an interruption."""
    if chain.interrupted:
        return f"{chain.id} interrupted at {chain.stopped_at}"
    return f"{chain.id} ended, undone at {chain.undone_at}" if chain.ended and not chain.undoing else None


def chain_entry(chain: Chain, catalog: Catalog, redactor: Redactor) -> AuditEntry:
    risk, steps = (
        assess(intents_of(chain.plan, catalog), catalog),
        sorted((step.on_record() for step in chain.steps.values()), key=lambda s: s.position),
    )
    flags = {*risk.risk_factors, *chain.consent.flags}
    if chain.failure and chain.failure.denied:
        flags.add("denied")
    dictates = bool(chain.consent.secret_writes) or any(
        puts_text_to_a_secret(call, catalog) for call in chain.plan.calls.values()
    )
    details = {
        "tokenId": chain.started_by.token_id,
        "channel": chain.started_by.channel,
        "lastActedBy": chain.actor.to_json(),
        "workspace": chain.workspace,
        "status": "interrupted" if chain.interrupted else chain.status,
        # A misread sentence has dictated words that are in no argument, so hiding the arguments isn't enough.
        "originalVoiceCommand": HIDDEN if dictates else chain.transcript,
        "detectedCommands": [call.displayed() for call in chain.plan.calls.values()],
        "executionPlan": strategy_of(chain.plan),
        "frameworkUsed": chain.plan.framework,
        "confirmationsRequired": any(result.id for result in chain.consent.results),
        "userConfirmations": [result.to_json() for result in chain.consent.results],
        "individualCommandResults": [_step_record(step) for step in steps],
        "overallResult": _overall(chain),
        "error": chain.failure.message if chain.failure else None,
        "compensationActions": [
            {
                "server": step.server,
                "tool": recipe.tool,
                "arguments": _without_results(recipe, step),
                "status": step.undo_status,
            }
            for step in reversed(steps)
            if step.undo and step.undo_status
            for recipe in step.undo.calls
        ],
        "securityFlags": sorted(flags),
        "systemImpactAssessment": highest([risk.combined_risk_level, chain.consent.worst]).value,
    }
    return AuditEntry(
        kind="chain",
        time=chain.stopped_at or chain.created_at,
        user=chain.user,
        session_id=chain.session_id,
        chain_id=chain.id,
        details=scrubbed(details, redactor.knowing(_written_to_secrets(chain, catalog))),
    )


def scrubbed(details: Json, redactor: Redactor) -> Json:
    """Secrets go first: one that was cut in two wouldn't be recognised."""

    def shortened(text: str) -> str:
        start = redactor.start(text, _LONGEST_TEXT + 1)
        return f"{start[:_LONGEST_TEXT]}… ({len(text):,} characters in all)" if len(start) > _LONGEST_TEXT else start

    cleaned: Json = redactor.data(details, shortened)
    return cleaned


def _written_to_secrets(chain: Chain, catalog: Catalog) -> Iterator[str]:
    """Whatever goes into a secret's file, or comes out of one, is a secret, however it looks."""
    planned = [(call.server, call.tool, call.displayed()["arguments"]) for call in chain.plan.calls.values()]
    made = [(step.server, step.tool, step.arguments) for step in chain.steps.values()]
    for server, tool, arguments in planned + made:
        paths = catalog[server, tool].traits.changes + catalog[server, tool].traits.reveals
        if paths and (
            chain.consent.secret_writes or any(is_secret_path(str(arguments.get(name, ""))) for name in paths)
        ):
            yield from (value for name, value in arguments.items() if name not in paths and isinstance(value, str))
    for step in chain.steps.values():
        traits = catalog[step.server, step.tool].traits
        if any(is_secret_path(str(step.arguments.get(name, ""))) for name in traits.reveals + traits.changes):
            yield from (str(read["content"]) for read in (step.output, step.before) if read and "content" in read)


def _without_results(undo: Recipe, step: Step) -> Json:
    """An undo that is built from a before-image carries what was there, and one of a secret step may carry that."""
    given, plain = step.arguments.values(), step.before is None and not step.withheld
    return {name: value if plain or value in given else HIDDEN for name, value in undo.arguments.items()}


def _step_record(step: Step) -> Json:
    fields = {"index", "server", "tool", "arguments", "status", "error", "attempts", "undo_status", "undo_note"}
    return step.model_dump(mode="json", include=fields) | {"duration": round(step.duration_ms, 1)}


def _overall(chain: Chain) -> Literal["success", "partial_failure", "complete_failure"]:
    statuses = [step.status for step in chain.steps.values()]
    if chain.status == "completed" and not {"failed", "unknown"}.intersection(statuses):
        return "success"
    stands = any(step.status == "completed" and step.undo_status != "undone" for step in chain.steps.values())
    return "partial_failure" if stands or "unknown" in statuses else "complete_failure"
