"""Take one turn of a conversation, whichever way it came in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from chains.chain import Chain
from chains.plan import Plan
from gateway.conversation.answers import Answer, Status, chain_answer, confirmation_of
from gateway.conversation.decisions import Decision, Turn, decide
from gateway.conversation.hub import EventHub
from gateway.conversation.outcomes import Outcome, following, tell
from gateway.conversation.runner import Runner
from gateway.conversation.session import Session, Sessions
from gateway.conversation.steering import Steering
from gateway.conversation.understanding import Understanding
from security.confirmation import grant
from voice.language.discourse import Memory
from voice.language.lexicon import Request
from voice.language.replies import reply
from voice.language.reports import interruption_report
from voice.language.result import Focus


class NoSuchChain(Exception):
    pass


@dataclass
class Conversation:
    sessions: Sessions
    understanding: Understanding
    runner: Runner
    hub: EventHub
    question_seconds: float
    clock: Callable[[], float]

    def __post_init__(self) -> None:
        self._steering = Steering(self.runner)

    async def take(self, turn: Turn) -> Outcome:
        await self.runner.catch_up_journal()
        async with self.sessions.edit(turn.user, turn.session_id) as session:
            waiting = await self.runner.find(turn.user, session.waiting_chain) if session.waiting_chain else None
            if waiting is None or waiting.consent.pending is None:
                waiting = session.waiting_chain = None
            pending, now = waiting.consent.pending if waiting else None, self.clock()
            if session.question and now > session.question_expires_at:
                session.question, session.memory = None, Memory()
            asked = session.question is not None
            decision = decide(turn, pending, asked, self.understanding.mapper, self.runner.executor.catalog, now)
            if decision is Decision.IGNORE:
                return Outcome(Answer(session_id=session.id, transcript=turn.text, status="not_understood", speech=""))
            self.hub.publish(turn.user, session.id, "transcript", {"text": turn.text, "transcript": turn.text})
            if not isinstance(decision, Decision):
                return await self._request(decision, turn, session, waiting)
            preface = self.tell(turn, "paused", *self._news(session)).so_far.speech
            return replace(await self._act(decision, turn, session, waiting), preface=preface)

    async def steer(self, user: str, chain_id: str, request: Request) -> Outcome:
        """Act on one chain, named by its id. Raises NoSuchChain and NotNow."""
        await self.runner.catch_up_journal()
        session_id = (await self.find(user, chain_id)).session_id
        async with self.sessions.edit(user, session_id) as session:
            turn = Turn(user, session_id, "", self.clock())
            return await self._steering.act(request, turn, session, await self.find(user, chain_id))

    async def run_plan(self, turn: Turn, plan: Plan) -> Outcome:
        """For a plan that didn't come from words. It is assessed, journalled and undoable like any other."""
        await self.runner.catch_up_journal()
        session = await self.sessions.read(turn.user, turn.session_id)
        return following(turn, self.runner.start(session.new_chain(turn.text, plan, self.clock()), Focus()))

    async def find(self, user: str, chain_id: str) -> Chain:
        chain = await self.runner.find(user, chain_id)
        if chain is None:
            raise NoSuchChain("There is no chain with that id.")
        return chain

    def tell(self, turn: Turn, status: Status, *sentences: str, about: Chain | None = None) -> Outcome:
        return tell(self.hub, turn, status, *sentences, about=about)

    def _news(self, session: Session) -> list[str]:
        """A session hears of its own interrupted chains once."""
        own = (
            chain
            for chain in self.runner.paused.values()
            if (chain.user, chain.session_id) == (session.user, session.id)
        )
        untold = [chain for chain in own if chain.interrupted and chain.id not in session.heard_of]
        session.heard_of = [
            *(known for known in session.heard_of if known in self.runner.paused),
            *(chain.id for chain in untold),
        ]
        return [interruption_report(chain) for chain in untold]

    async def _act(self, decision: Decision, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        match decision:
            case Decision.APPROVE | Decision.APPROVE_ALL if waiting:
                grant(waiting.consent, everything=decision is Decision.APPROVE_ALL)
                session.waiting_chain = None
                return following(turn, self.runner.start(waiting, session.waiting_focus))
            case Decision.ASK_AGAIN if waiting:
                return self.tell(
                    turn, "needs_confirmation", reply("tooWeak", request=waiting.consent.pending), about=waiting
                )
            case Decision.ANOTHER_QUESTION if waiting:
                return self.tell(turn, "needs_confirmation", reply("anotherQuestion"), waiting.speech, about=waiting)
            case Decision.EXPIRED if waiting:
                session.waiting_chain = None
                await self.runner.cancel_idle(waiting, [reply("expired")])
                return Outcome(chain_answer(waiting, transcript=turn.text))
            case Decision.NOTHING_TO_CONFIRM:
                return self.tell(turn, "not_understood", reply("nothingToConfirm"))
        return await self._command(turn, session, waiting)

    async def _request(self, request: Request, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        # With a question open, "that" is the command that hasn't run yet.
        unrun = session.question is not None or (waiting is not None and not waiting.compensation_available)
        if request in ("cancel", "decline") or (request == "undo" and unrun):
            asked, session.question, session.waiting_chain, session.memory = session.question, None, None, Memory()
            if (waiting or asked) and not (request == "cancel" and self.runner.running(session)):
                return (
                    await self._steering.act("cancel", turn, session, waiting)
                    if waiting
                    else self.tell(turn, "cancelled", reply("cancelled"))
                )
            if waiting:
                await self.runner.cancel_idle(waiting, aloud=False)
            request = "cancel"
        elif waiting and request in ("undo", "previewUndo", "status") and waiting.id not in self.runner.runs:
            return await self._steering.act(request, turn, session, waiting)
        return await self._steering.by_voice(request, turn, session)

    async def _command(self, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        result = await self.understanding.read(turn, session, self.clock())
        if result.status == "not_understood" or waiting:
            session.memory = Memory()  # The user's "it" now lies in words that came to nothing.
        pending = waiting.consent.pending if waiting else None
        if result.status == "not_understood" and waiting and pending and self.clock() <= pending.expires_at:
            told = self.tell(turn, "not_understood", result.speech, reply("stillWaiting", request=pending))
            return Outcome(told.so_far.model_copy(update={"confirmation": confirmation_of(waiting)}))
        opening = [reply("superseded")] if await self.runner.drop_waiting(session) else []
        session.question = result.question
        session.question_expires_at = self.clock() + self.question_seconds if result.question else 0
        session.question_policy = (turn.on_failure or session.question_policy) if result.question else None
        if result.plan is None:
            return self.tell(turn, "needs_input" if result.question else "not_understood", *opening, result.speech)
        chain = session.new_chain(result.transcript, result.plan, self.clock())
        return following(turn, self.runner.start(chain, result.focus, opening))
