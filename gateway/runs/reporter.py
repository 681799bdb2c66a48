"""Turn what the executor does into public events, and into sentences to say."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from chains.execution.chain import Chain, Step
from chains.execution.events import StepEvent
from chains.execution.secrecy import without
from chains.execution.timings import Timings
from chains.plan.catalog import Catalog
from gateway.runs.answers import chain_answer, confirmation_of, result_of, step_view, step_views
from gateway.runs.counters import count_step
from gateway.runs.hub import EventHub
from gateway.runs.outlines import outline_of
from security.redaction import masked
from security.visibility import Origin, origin_of
from voice.dialogue.workflows import said
from voice.responses.narration import Narrator
from voice.responses.verbosity import Line


class Reporter:
    """Follows one run of one chain."""

    def __init__(self, chain: Chain, hub: EventHub, narrator: Narrator, timings: Timings, catalog: Catalog) -> None:
        self._chain, self._hub, self._narrator, self._timings = chain, hub, narrator, timings
        self._said: list[str] = []
        self._earlier_warnings = chain.warnings
        if chain.narration is None:
            chain.narration = chain.speech if chain.ended else ""
        self._catalog, self._origin = catalog, origin_of(chain, catalog)

    def started(self) -> None:
        chain = self._chain
        steps = [view.to_json() for view in step_views(chain)]
        self.publish(
            "chain_started",
            transcript=chain.transcript,
            totalCommands=len(chain.plan.calls),
            steps=steps,
            redoOf=chain.redo_of,
            concealed=bool(chain.plan.secrets) and chain.stopped_at is None,
            outline=outline_of(chain.plan, chain.transcript).to_json(),
        )

    def follow(self, event: StepEvent) -> None:
        chain, step = self._chain, event.step
        count_step(event)
        if step.attempts:
            self._origin = self._origin.model_copy(update={"tools": self._origin.tools | {(step.server, step.tool)}})
        view = step_view(chain, step).model_dump(mode="json", exclude={"result"})
        if event.stage in ("skipped", "undone"):
            self.publish(f"step_{event.stage}", commandIndex=step.index, step=view)
        else:
            if event.stage == "completed":
                self._timings.record(step)
            self.publish(
                "chain_progress",
                commandIndex=step.index,
                totalCommands=len(chain.plan.calls),
                currentCommand=chain.plan.calls[step.index].text,
                status="failed" if event.stage == "unknown" else event.stage,
                estimatedTimeRemaining=self._timings.remaining_ms(chain, step),
                intermediateResult=result_of(step.on_record()),
                step=view,
            )
        news = self._narrator.follow(_fit_to_say(event))
        self.say([one for one in news if not (step.is_retry and self._hub.redactor.text(one.text) in self._said)])

    def is_program(self, step: Step) -> bool:
        return self._catalog[step.server, step.tool].traits.program

    def say(self, sentences: Iterable[str | Line]) -> None:
        chain, said = self._chain, list(map(self._narrate, sentences))
        self._said += said
        if news := [one for one in said if one not in chain.warnings]:
            chain.narration = " ".join([chain.narration or "", *news]).lstrip()

    def aside(self, *sentences: str) -> str:
        """Say something that won't be part of the run's last word, and return it."""
        return " ".join(map(self._narrate, sentences))

    def conclude(self) -> str:
        """Say what is left, and return all that this run said."""
        if self._chain.awaits_client:
            return self.said_after(said("handedOver"))
        self.say(self._narrator.release(self._chain))
        self.say([one for one in self._chain.warnings if one not in self._earlier_warnings])
        return self.said_after(*self._narrator.last_word(self._chain))

    def said_after(self, *sentences: str) -> str:
        """Say the chain's last word, and return all that this run said."""
        said = list(map(self._narrate, sentences))
        self._said += said
        self._chain.last_word = " ".join(said)
        return " ".join(self._said)

    def undone(self) -> None:
        self.publish("chain_undone", compensationAvailable=self._chain.compensation_available)

    def stopped(self) -> None:
        chain = self._chain
        steps, self._origin = chain.steps.values(), origin_of(chain, self._catalog)
        if chain.status == "completed":
            failed = {step.index for step in steps if step.status == "failed"}
            self.publish(
                "chain_completed",
                totalCommands=len(chain.plan.calls),
                successfulCommands=len({step.index for step in steps if step.status == "completed"} - failed),
                failedCommands=len(failed),
                totalDuration=round(chain.duration_ms),
                finalResult=chain_answer(chain).to_json(),
            )
        elif chain.status == "failed" and chain.failure:
            self.publish(
                "chain_failed",
                failedAtCommand=chain.failure.index,
                errorMessage=chain.failure.message,
                partialResults=[step_view(chain, step).to_json() for step in steps if step.status == "completed"],
                compensationAvailable=chain.compensation_available,
            )
        elif confirmation := confirmation_of(chain):
            self.publish("chain_needs_confirmation", confirmation=confirmation.to_json())
        else:
            self.publish(f"chain_{chain.status}", compensationAvailable=chain.compensation_available)

    def publish(self, kind: str, **fields: object) -> None:
        chain = self._chain
        self._hub.publish(chain.user, chain.session_id, kind, {"chainId": chain.id, **fields}, self._origin_now())

    def _narrate(self, sentence: str | Line) -> str:
        chain = self._chain
        return self._hub.narrate(chain.user, chain.session_id, chain.id, sentence, self._origin_now())

    def _origin_now(self) -> Origin:
        """It is kept up step by step, since working it out afresh for each event would slow a long chain."""
        return self._origin.model_copy(update={"dictated": True}) if self._chain.consent.secret_writes else self._origin


def _fit_to_say(event: StepEvent) -> StepEvent:
    """What is said is published and stored, so it has no more of a secret than the names in it."""
    step = event.step
    if not step.withheld:
        return event
    content, shown = (step.output or {}).get("content"), step.arguments | step.stand_ins
    given = [step.arguments[name] for name in step.stand_ins]

    def fit(value: object) -> object:
        if isinstance(value, dict):
            return {name: fit(inner) for name, inner in value.items()}
        if isinstance(value, list):
            return list(map(fit, value))
        if not isinstance(value, str) or value in shown.values():
            return value
        return masked(value) if isinstance(content, str) and value in content else without(value, given)

    return replace(event, step=step.model_copy(update={"arguments": shown, "output": fit(step.output), "before": None}))
