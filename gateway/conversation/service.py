"""Take one turn of a conversation, whichever way it came in."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from dataclasses import dataclass

from chains.chain import Chain
from gateway.conversation.answers import Answer, Status, chain_answer, confirmation_of
from gateway.conversation.decisions import Decision, Turn, decide
from gateway.conversation.hub import EventHub
from gateway.conversation.runner import Run, Runner
from gateway.conversation.session import Session, Sessions
from gateway.conversation.understanding import Understanding
from security.confirmation import grant
from voice.language.discourse import Memory
from voice.language.replies import reply


@dataclass(frozen=True)
class Outcome:
    """A turn that has been taken. If it set a chain going, its answer is yet to come."""

    so_far: Answer
    run: Run | None = None

    async def answer(self) -> Answer:
        if self.run is None:
            return self.so_far
        await self.run.stopped.wait()
        return chain_answer(self.run.chain, transcript=self.so_far.transcript)


@dataclass
class Conversation:
    sessions: Sessions
    understanding: Understanding
    runner: Runner
    hub: EventHub
    question_seconds: float
    clock: Callable[[], float]

    async def take(self, turn: Turn) -> Outcome:
        async with self.sessions.edit(turn.user, turn.session_id) as session:
            waiting = await self.runner.find(turn.user, session.waiting_chain) if session.waiting_chain else None
            if waiting is None or waiting.consent.pending is None:
                waiting = session.waiting_chain = None
            pending, now = waiting.consent.pending if waiting else None, self.clock()
            asked = session.question is not None and now <= session.question_expires_at
            decision = decide(turn, pending, asked, self.understanding.mapper, self.runner.executor.catalog, now)
            if decision is Decision.IGNORE:
                return Outcome(Answer(session_id=session.id, transcript=turn.text, status="not_understood", speech=""))
            self.hub.publish(turn.user, session.id, "transcript", {"text": turn.text, "transcript": turn.text})
            return await self._act(decision, turn, session, waiting)

    def tell(self, turn: Turn, status: Status, *sentences: str, about: Chain | None = None) -> Outcome:
        """Answer a turn that starts no chain."""
        for sentence in sentences:
            self.hub.publish(turn.user, turn.session_id, "narration", {"chainId": about and about.id, "text": sentence})
        speech = " ".join(sentences)
        if about:
            return Outcome(chain_answer(about, transcript=turn.text, status=status, speech=speech))
        return Outcome(Answer(session_id=turn.session_id, transcript=turn.text, status=status, speech=speech))

    async def _act(self, decision: Decision, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        match decision:
            case Decision.APPROVE | Decision.APPROVE_ALL if waiting:
                grant(waiting.consent, everything=decision is Decision.APPROVE_ALL)
                session.waiting_chain = None
                return self._following(turn, self.runner.start(waiting, session.waiting_focus))
            case Decision.ASK_AGAIN if waiting:
                return self.tell(
                    turn, "needs_confirmation", reply("tooWeak", request=waiting.consent.pending), about=waiting
                )
            case Decision.EXPIRED if waiting:
                session.waiting_chain = None
                await self.runner.cancel_waiting(waiting, [reply("expired")])
                return Outcome(chain_answer(waiting, transcript=turn.text))
            case Decision.CANCEL:
                return await self._cancel(turn, session, waiting)
            case Decision.UNDO:
                return await self._undo(turn, session, waiting)
            case Decision.NOTHING_TO_CONFIRM:
                return self.tell(turn, "not_understood", reply("nothingToConfirm"))
        return await self._command(turn, session, waiting)

    async def _command(self, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        result = await self.understanding.read(turn.text, turn.spoken, session, self.clock())
        if result.status == "not_understood" or waiting:
            session.memory = Memory()  # The user's "it" now lies in words that came to nothing.
        pending = waiting.consent.pending if waiting else None
        if result.status == "not_understood" and waiting and pending and self.clock() <= pending.expires_at:
            told = self.tell(turn, "not_understood", result.speech, reply("stillWaiting", request=pending))
            return Outcome(told.so_far.model_copy(update={"confirmation": confirmation_of(waiting)}))
        opening = [reply("superseded")] if await self.runner.drop_waiting(session) else []
        session.question = result.question
        session.question_expires_at = self.clock() + self.question_seconds if result.question else 0
        if result.plan is None:
            return self.tell(turn, "needs_input" if result.question else "not_understood", *opening, result.speech)
        chain = Chain(
            id=uuid.uuid4().hex,
            user=turn.user,
            session_id=session.id,
            workspace=session.workspace,
            transcript=result.transcript,
            plan=result.plan,
            created_at=self.clock(),
            start_context=session.context,
            context=session.context,
        )
        return self._following(turn, self.runner.start(chain, result.focus, opening))

    def _following(self, turn: Turn, run: Run) -> Outcome:
        return Outcome(chain_answer(run.chain, transcript=turn.text, speech=""), run)

    async def _cancel(self, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        asked, session.question, session.waiting_chain, session.memory = session.question, None, None, Memory()
        if waiting:
            await self.runner.cancel_waiting(waiting)
            return Outcome(chain_answer(waiting, transcript=turn.text))
        if runs := [] if asked else self.runner.running(session):
            for run in runs:
                run.controls.cancel()
            return self._following(turn, runs[-1])
        return self.tell(turn, "cancelled", reply("cancelled" if asked else "nothingToCancel"))

    async def _undo(self, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        if self.runner.running(session):
            return self.tell(turn, "failed", reply("busy"))
        if session.question or (waiting and not waiting.compensation_available):
            return await self._cancel(turn, session, waiting)  # "That" is the command that hasn't run yet.
        await self.runner.drop_waiting(session)
        chain = await self.runner.journal.last_in_effect(turn.user, session.id)
        if chain is None:
            return self.tell(turn, "failed", reply("nothingToUndo"))
        if chain.context != chain.start_context:
            session.context = chain.start_context
        session.memory = Memory()
        whole, sentences = await self.runner.undo(chain)
        return self.tell(turn, "completed" if whole else "failed", *sentences, about=chain)
