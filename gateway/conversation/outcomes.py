"""What taking a turn gives: an answer, or a run that will have one."""

from __future__ import annotations

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import anyio

from chains.execution.chain import Chain
from gateway.conversation.turn import Turn
from gateway.runs.answers import Answer, Status, chain_answer, run_answer
from gateway.runs.hub import EventHub
from gateway.runs.run import Run
from security.visibility import reply_to
from voice.responses.verbosity import Line


@dataclass(frozen=True)
class Outcome:
    so_far: Answer
    run: Run | None = None
    patience: float = math.inf
    """How many seconds to wait for the run to stop."""
    preface: str = ""
    """What was said before the turn was taken."""
    later: Callable[[], Awaitable[Answer]] | None = None
    """In place of `so_far`, as for a run that is on another replica."""

    async def answer(self) -> Answer:
        answer = await self.later() if self.later else self.so_far
        if self.run:
            with anyio.move_on_after(self.patience):
                await self.run.needs_attention()
                answer = run_answer(self.run, not self.run.undoing, transcript=answer.transcript)
        return answer.model_copy(update={"speech": f"{self.preface} {answer.speech}".strip()})


def following(turn: Turn, run: Run) -> Outcome:
    has_told_a_secret = run.chain.plan.secrets and run.chain.stopped_at is None
    words = run.chain.transcript if has_told_a_secret else turn.text
    return Outcome(chain_answer(run.chain, transcript=words, status="running", speech=""), run)


def tell(hub: EventHub, turn: Turn, status: Status, *sentences: str | Line, about: Chain | None = None) -> Outcome:
    """Answer a turn that starts no run."""
    chain_id, origin = about.id if about else None, reply_to(turn.caller)
    speech = [hub.narrate(turn.user, turn.session_id, chain_id, one, origin, status) for one in sentences]
    said = {"session_id": turn.session_id, "transcript": turn.text, "status": status, "speech": " ".join(speech)}
    return Outcome(chain_answer(about, **said) if about else Answer.model_validate(said))
