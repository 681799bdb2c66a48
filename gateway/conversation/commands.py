"""Take a turn that gives a command: afresh, amended or repeated."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from chains.execution.chain import Chain
from chains.plan.nodes import Plan
from gateway.auditor import Auditor
from gateway.conversation.consent import ConsentHandler
from gateway.conversation.help import HelpHandler
from gateway.conversation.history import just_run, last_chain
from gateway.conversation.outcomes import Outcome, following, tell
from gateway.conversation.steering import Steering
from gateway.conversation.turn import Turn
from gateway.conversation.understanding import Chains, Understanding, guesses_a_change
from gateway.conversation.workflows import WorkflowHandler
from gateway.metrics import STAGES
from gateway.runs.answers import Status, chain_answer, confirmation_of
from gateway.runs.runner import Runner
from gateway.runs.visibility import seen_by
from gateway.sessions import Session
from voice.dialogue.acts import Explain, ManageWorkflow, Say
from voice.dialogue.corrections import Correction
from voice.language.replies import reply
from voice.nlu.describing import refused
from voice.nlu.intent import refusal
from voice.nlu.result import Focus, MultiCommandResult


@dataclass
class CommandHandler:
    understanding: Understanding
    runner: Runner
    help: HelpHandler
    consent: ConsentHandler
    auditor: Auditor
    question_seconds: float
    clock: Callable[[], float]

    async def command(self, act: Say, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        turn = replace(turn, read_back=turn.read_back or act.read_back)
        chains = Chains(waiting, partial(last_chain, session, self.runner), confirms=turn.caller.speaks_for_user)
        with STAGES.labels("understanding").time():
            result = await self.understanding.read(turn, session, self.clock(), None, chains)
        if result.reasons == {"notAnUndo"} and not waiting and (offer := await self._offer_undo(turn, session)):
            return offer
        return await self._take(result, turn, session, waiting)

    async def _offer_undo(self, turn: Turn, session: Session) -> Outcome | None:
        """A model has found the request, so it only leads to a question."""
        steering = Steering(self.runner)
        chain = None if self.runner.running(session) else await steering.meant("undo", session, [])
        if chain is None or session.dialogue.question or not turn.caller.may_steer(chain.started_by):
            return None
        return steering.offer_undo(turn, session, chain, reply("undoThat", chain=chain), named=False)

    async def refuse(self, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        result = refused(
            turn.text, "unknown", doubt=refusal("unknown", turn.text), partial=False, again=False, example=None
        )
        return await self._take(result, turn, session, waiting)

    async def _take(self, result: MultiCommandResult, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        self._note(result, turn, session)
        if waiting and result.amends:
            await self.consent.close(turn, session, waiting, "amended")
            return self._begin(result, turn, session, [], amended=waiting)
        if result.status == "not_understood":
            # An open microphone hears talk that wasn't meant for Saychain, and that is nobody's business.
            words = {} if turn.hands_free else {"transcript": turn.text, "message": result.speech}
            await self.auditor.refusal(turn.caller, "not_understood", session.id, **words)
        pending = waiting.consent.pending if waiting else None
        if result.status == "not_understood" and waiting and pending and self.clock() <= pending.expires_at:
            told = tell(self.runner.hub, turn, "not_understood", result.speech, reply("stillWaiting", request=pending))
            seen = seen_by(turn.caller, waiting, self.runner.executor.catalog)
            return Outcome(told.so_far.model_copy(update={"confirmation": confirmation_of(seen)}))
        return self._begin(result, turn, session, await self._supersede(session))

    async def explain(self, act: Explain, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        answer = await self.help.answer(act.aside, turn, session)
        if answer is None:
            return await self.command(act.otherwise, turn, session, waiting)
        opening = await self._supersede(session)  # A "yes" after this might be meant for what was only described.
        session.dialogue.change_subject()
        session.dialogue.refuse(self.clock())
        return tell(self.runner.hub, turn, answer[0], *opening, answer[1])

    async def manage_workflow(
        self, act: ManageWorkflow, turn: Turn, session: Session, waiting: Chain | None
    ) -> Outcome:
        answer = await WorkflowHandler(self.understanding, self.runner).answer(act.request, turn, session)
        if answer is None:
            return await self.command(act.otherwise, turn, session, waiting)
        opening = await self._supersede(session)
        session.dialogue.change_subject()
        if isinstance(answer, Plan):
            chain = session.new_chain(turn.text, answer, self.clock(), turn.caller.actor)
            return following(turn, self.runner.start(chain, Focus(), opening))
        if act.request.kind != "save" and answer[0] != "completed":  # "Save that" may be tried again.
            session.dialogue.refuse(self.clock())
        return tell(self.runner.hub, turn, answer[0], *opening, answer[1])

    async def tell_of_words(self, status: Status, speech: str, turn: Turn, session: Session) -> Outcome:
        opening = await self._supersede(session)
        session.dialogue.change_subject()
        session.dialogue.refuse(self.clock())  # "Undo that" mustn't take back some older change unasked.
        return tell(self.runner.hub, turn, status, *opening, speech)

    async def amend(self, correction: Correction, turn: Turn, session: Session, waiting: Chain) -> Outcome:
        result = await self.understanding.amend(waiting, correction, turn, session)
        if result is None:
            session.dialogue.decline(waiting.id)
            opening = [reply("notAmended", words=correction.new.said)] if correction.explicit else []
            await self.consent.close(turn, session, waiting, "declined", *opening)
            return Outcome(chain_answer(waiting, transcript=turn.text))
        self._note(result, turn, session)
        await self.consent.close(turn, session, waiting, "amended")
        if waiting.compensation_available or waiting.past_rollback:
            session.move_to(waiting.context)
        return self._begin(result, turn, session, [], amended=waiting)

    async def repeat(self, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        """The same plan as a new chain, so it is asked about afresh. Only if nothing else could be "that"."""
        state = session.dialogue
        last = None if waiting else await just_run(session, self.runner)
        if last is None or not turn.caller.may_steer(last.started_by):
            state.refuse(self.clock())
            return tell(self.runner.hub, turn, "not_understood", reply("repeatWhat"))
        chain = session.new_chain(last.transcript, last.plan, self.clock(), turn.caller.actor)
        state.start_chain(chain.id, state.intent_of(last))
        chain.consent.ask_anyway = last.consent.ask_anyway or turn.read_back
        return following(turn, self.runner.start(chain, Focus(memory=state.memory)))

    async def _supersede(self, session: Session) -> list[str]:
        return [reply("superseded")] if await self.runner.drop_waiting(session) else []

    def _note(self, result: MultiCommandResult, turn: Turn, session: Session) -> None:
        policy = turn.on_failure.to_json() if turn.on_failure else None
        session.dialogue.take_reading(result, self.clock(), self.question_seconds, policy, turn.hands_free)

    def _begin(
        self, result: MultiCommandResult, turn: Turn, session: Session, opening: list[str], amended: Chain | None = None
    ) -> Outcome:
        if result.plan is None:
            asks = result.question or (result.problems and result.status == "needs_input")
            told = tell(self.runner.hub, turn, "needs_input" if asks else "not_understood", *opening, result.speech)
            return Outcome(told.so_far.model_copy(update={"problems": result.problems}))
        plan = result.plan.model_copy(update={"on_failure": amended.plan.on_failure}) if amended else result.plan
        chain = session.new_chain(result.transcript, plan, self.clock(), turn.caller.actor)
        guessed = amended is not None or result.read_back
        chain.consent.ask_anyway = guessed or guesses_a_change(result, self.runner.executor.catalog)
        chain.warnings, chain.variables_digest = result.warnings, turn.variables_digest
        run = self.runner.start(chain, result.focus, [*opening, *result.warnings])
        session.dialogue.start_chain(chain.id, result.intent)
        if chain.plan.secrets:
            session.dialogue.forget_words()
        return following(turn, run)
