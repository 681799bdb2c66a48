"""Take up a chain that waits for an MCP client's model to perform a prompt, or to give a verdict."""

from __future__ import annotations

from dataclasses import dataclass

from chains.chain import Chain
from chains.performing import want_of_a_judge
from chains.verdicts import Handover, Verdict
from gateway.conversation.decisions import Turn
from gateway.conversation.outcomes import Outcome, following
from gateway.conversation.service import Conversation
from voice.language.result import Focus


class Miscounted(Exception):
    """There are more or fewer verdicts than criteria."""


@dataclass(frozen=True)
class Delivery:
    """What the client sends back. It is only ever data."""

    output: str | None = None
    verdicts: tuple[bool, ...] = ()
    reason: str = ""
    number: int | None = None
    """Of the handover that it answers, if the client says."""

    def answers(self, handover: Handover) -> bool:
        if not handover.shown or self.number not in (None, handover.number):
            return False
        return bool(self.verdicts) if handover.judging else self.output is not None or not handover.needs_output

    def on(self, criteria: tuple[str, ...]) -> tuple[Verdict, ...]:
        """One verdict stands for all the criteria."""
        each = self.verdicts * len(criteria) if len(self.verdicts) == 1 else self.verdicts
        if len(each) != len(criteria):
            raise Miscounted(f"Send one verdict, or one for each of the {len(criteria)} criteria.")
        pairs = zip(criteria, each, strict=True)
        return tuple(Verdict(criterion=criterion, passed=passed, reason=self.reason) for criterion, passed in pairs)


@dataclass(frozen=True)
class Handovers:
    conversation: Conversation

    async def meant(self, turn: Turn, in_its_session: bool) -> Chain | None:
        """The caller's latest unfinished chain with these words, if it goes step by step. No words fit any."""
        runner = self.conversation.runner
        held = [*runner.paused.values(), *(run.chain for run in runner.runs.values())]
        mine = [
            chain
            for chain in (*held, *await runner.journal.waiting_for_consent(turn.user))
            if (chain.user, chain.started_by) == (turn.user, turn.caller.actor)
            and (chain.session_id == turn.session_id or not in_its_session)
            and turn.text.split() in ([], chain.transcript.split())
            and (chain.variables_digest == turn.variables_digest or (in_its_session and not turn.variables))
            and self._goes_step_by_step(chain)
            and not (chain.ended or chain.undoing or self._is_stale(chain))
        ]
        return max(mine, key=lambda chain: chain.created_at, default=None)

    async def go_on(self, turn: Turn, chain: Chain, delivery: Delivery) -> Outcome:
        """Unless the delivery answers what was asked, the chain stays where it is. Raises Miscounted."""
        conversation, runner = self.conversation, self.conversation.runner
        await runner.catch_up_journal()
        async with conversation.sessions.edit(chain.user, chain.session_id):
            chain = await conversation.find(chain.user, chain.id)
            handover = chain.handover
            if not (handover and chain.awaits_client and chain.id in runner.paused and delivery.answers(handover)):
                return Outcome(conversation.view(chain), runner.runs.get(chain.id))
            handover.verdicts = delivery.on(handover.criteria) if handover.judging else ()
            handover.output, handover.answered, chain.actor = delivery.output, True, turn.caller.actor
            if conversation.clock() - (chain.stopped_at or 0) > runner.executor.limits.approval_seconds:
                chain.consent.grants = {}
            return following(turn, runner.start(chain, Focus()))

    async def shown(self, chain: Chain) -> None:
        """Only what the client has seen can it answer: a step that came up while it was away isn't passed over."""
        runner = self.conversation.runner
        async with self.conversation.sessions.edit(chain.user, chain.session_id):
            if chain.handover and runner.paused.get(chain.id) is chain and not chain.handover.shown:
                chain.handover.shown = True
                await runner.journal.save_chain(chain)

    def _goes_step_by_step(self, chain: Chain) -> bool:
        catalog = self.conversation.runner.executor.catalog
        prompts = any(catalog[call.server, call.tool].kind == "prompt" for call in chain.plan.calls.values())
        return prompts or chain.handover is not None or want_of_a_judge(chain.plan, has_one=False) is not None

    def _is_stale(self, chain: Chain) -> bool:
        now, pending = self.conversation.clock(), chain.consent.pending
        waited = now - (chain.stopped_at or now) > self.conversation.runner.executor.limits.waiting_seconds
        return waited or (pending is not None and now > pending.expires_at and not chain.steps)
