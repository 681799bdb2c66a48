"""Take one turn of a conversation, whichever way it came in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from chains.execution.chain import Chain
from chains.execution.ports import Denied
from chains.model import Json
from chains.plan.nodes import Plan
from gateway.auditor import Auditor
from gateway.conversation.agents.base import Agents
from gateway.conversation.agents.handler import AgentHandler
from gateway.conversation.agents.mailbox import Mailboxes
from gateway.conversation.commands import CommandHandler
from gateway.conversation.consent import ALLOWANCE_REQUESTS, ConsentHandler
from gateway.conversation.help import HelpHandler
from gateway.conversation.mending import MendHandler, Mending
from gateway.conversation.outcomes import Outcome, following, tell
from gateway.conversation.prompt_answers import Delivery
from gateway.conversation.replay import ReplayHandler
from gateway.conversation.steering import NotNow, Steering
from gateway.conversation.tool_questions import answer_in_words, answer_with_values
from gateway.conversation.turn import Turn, act_of
from gateway.conversation.understanding import Understanding
from gateway.conversation.undo import UndoHandler
from gateway.conversation.vocabulary import Vocabularies
from gateway.runs.answers import Answer, Status, chain_answer, run_answer
from gateway.runs.hub import EventHub
from gateway.runs.run import Run
from gateway.runs.runner import Runner
from gateway.runs.visibility import asked_for, seen_by
from gateway.sessions import Session, Sessions
from gateway.store.allowances import AllowanceStore
from gateway.store.tokens import TokenStore
from security.permissions import Caller
from voice.dialogue.acts import (
    AcceptUndo,
    Act,
    Amend,
    AnswerTool,
    Approve,
    ApproveNothing,
    Explain,
    Ignore,
    ManageWords,
    ManageWorkflow,
    Mend,
    OverheardYes,
    Refuse,
    Say,
    Situation,
    Steer,
    UndoDeed,
    UndoMore,
)
from voice.dialogue.agents import AgentAct
from voice.dialogue.mending import Unmended
from voice.dialogue.state import REPLAYS
from voice.language.lexicon import Request
from voice.language.replies import reply
from voice.nlu.result import Focus
from voice.responses.reports import interruption_report


class NoSuchChain(Exception):
    pass


class OwnerUnreachable(Exception):
    """Another replica has the session's chains at work, and gives no answer."""


@dataclass
class Conversation:
    sessions: Sessions
    understanding: Understanding
    runner: Runner
    hub: EventHub
    help: HelpHandler
    vocabularies: Vocabularies
    allowances: AllowanceStore
    auditor: Auditor
    question_seconds: float
    clock: Callable[[], float]
    mailboxes: Mailboxes
    tokens: TokenStore

    def __post_init__(self) -> None:
        self._steering, self.agents = Steering(self.runner), AgentHandler(Agents(self))
        self._undo = UndoHandler(self.understanding, self.runner, self._steering)
        self._mends = MendHandler(self.runner, self.vocabularies)
        self._consent = ConsentHandler(self.runner, self.allowances, self.auditor)
        self._commands = CommandHandler(
            self.understanding,
            self.runner,
            self.help,
            self._consent,
            self.auditor,
            self.question_seconds,
            self.clock,
        )

    async def take(self, turn: Turn) -> Outcome:
        """Raises Denied if the session isn't the caller's to speak in."""
        async with self.runner.turn_in(turn.user, turn.session_id) as session:
            _enter(session, turn.caller)
            await self.sessions.open_aliases(session, turn.caller)
            waiting, asking = await self.waiting_in(session), self._asking(turn, session)
            session.dialogue.begin_turn(self.clock(), turn.unprompted, turn.began_at)
            situation = Situation(
                session.dialogue,
                consent_asked_at=waiting.consent.pending.asked_at if waiting and waiting.consent.pending else None,
                tool_asked_at=asking.inquiry.asked_at if asking and asking.inquiry else None,
                busy=bool(self.runner.running(session)),
            )
            act = act_of(turn, situation, self.understanding.mapper)
            if isinstance(act, UndoMore) and not await self._undo.can_follow(act.undoing, turn, session):
                act = act.otherwise or Refuse()
            if isinstance(act, UndoDeed) and act.deed.is_a_command:
                act = act if await self._undo.was_last_change(act.deed, turn, session) else Say()
            act = await self.agents.sort(act, turn, session, situation)
            if not (isinstance(act, Ignore) or turn.is_part):
                self.hub.heard(turn.caller, turn.session_id, turn.text)
            deed = await self._mends.prepare(act, turn, session, waiting) if isinstance(act, Mend) else act
            if isinstance(deed, Unmended):
                return self.tell(turn, "needs_input" if session.dialogue.question else "not_understood", deed.speech)
            if not isinstance(deed, UndoMore | Mending | AgentAct):
                return await self._perform(deed, turn, session, waiting, asking if situation.tool_asks else None)
        if isinstance(deed, AgentAct):
            return await self.agents.take(deed, turn)
        if isinstance(deed, Mending):
            return await self._mends.carry_out(deed, turn, lambda one: self.steer(turn.caller, one, "undo"), self.take)
        return await self._undo.in_steps(deed.undoing, turn, self.take)

    async def waiting_in(self, session: Session) -> Chain | None:
        """The chain that waits for the session's consent, unless that has been settled elsewhere."""
        chain_id = session.dialogue.waiting_chain
        chain = await self.runner.find(session.user, chain_id) if chain_id else None
        if chain and chain.consent.pending:
            return chain
        session.dialogue.end_wait(chain_id)
        return None

    async def overhear(self, user: str, session_id: str) -> None:
        """An open microphone heard talk that came to no turn. Only the time is kept."""
        async with self.sessions.edit(user, session_id) as session:
            state = session.dialogue
            asked = state.question or state.undo_offer or state.waiting_chain or state.agent.question
            if asked or await self.runner.is_busy(session):
                state.hear_talk(self.clock())

    async def steer(self, caller: Caller, chain_id: str, request: Request) -> Outcome:
        """Act on one chain, named by its id. Raises NoSuchChain, NotNow and Denied."""
        session_id = (await self.find(caller.user, chain_id)).session_id
        async with self.runner.turn_in(caller.user, session_id) as session:
            turn = Turn(caller, session_id, "", self.clock())
            return await self._steering.act(request, turn, session, await self.find(caller.user, chain_id))

    async def settle(self, caller: Caller, chain_id: str, confirmation_id: str | None, phrase: str | None) -> Outcome:
        """Approve a chain's question with a phrase, or decline it with none. Raises NoSuchChain, NotNow and Denied."""
        session_id = (await self.find(caller.user, chain_id)).session_id
        async with self.runner.turn_in(caller.user, session_id) as session:
            chain = await self.find(caller.user, chain_id)
            turn = Turn(caller, session_id, phrase or "", self.clock(), confirmation_id=confirmation_id)
            if not (caller.has_a_say or (phrase is None and caller.may_steer(chain.started_by))):
                raise Denied(reply("noSay"))
            pending = None if chain.id in self.runner.runs else chain.consent.pending
            if pending is None or confirmation_id not in (None, pending.id):
                raise NotNow(reply("anotherQuestion" if pending else "nothingToConfirm"))
            if chain.workspace != session.workspace:
                raise NotNow(reply("elsewhere"))
            if phrase is None:
                session.dialogue.decline(chain.id)
                await self._consent.close(turn, session, chain, "declined")
                return Outcome(chain_answer(chain))
            return await self._consent.approve(turn, session, chain)

    async def fill_in(self, caller: Caller, chain_id: str, inquiry_id: str, values: Json | None) -> Outcome:
        """Answer a tool's question, or decline it with no values. Raises NoSuchChain, NotNow, Denied and Misfit."""
        chain = await self.find(caller.user, chain_id)
        if not caller.may_steer(chain.started_by):
            raise Denied(reply("notYours"))
        async with self.runner.turn_in(caller.user, chain.session_id):
            run = self.runner.runs.get(chain_id)
            if run is None or run.inquiry is None or run.inquiry.id != inquiry_id:
                raise NotNow(reply("anotherQuestion"))
            return answer_with_values(Turn(caller, chain.session_id, chain.transcript, self.clock()), run, values)

    async def run_plan(self, turn: Turn, plan: Plan, alone: bool = False) -> Outcome:
        """For a plan that didn't come from words. It is assessed, journalled and undoable like any other.

        A session that is `alone` is new and only for this, so there is nothing to check or to keep.
        """
        await self.understanding.current()
        if alone:
            await self.runner.catch_up_journal()
            chain = self.sessions.blank(turn.user, turn.session_id).new_chain(
                turn.text, plan, self.clock(), turn.caller.actor
            )
            return following(turn, self.runner.start(chain, None))
        async with self.runner.turn_in(turn.user, turn.session_id) as session:
            _enter(session, turn.caller)
            await self.sessions.open_aliases(session, turn.caller)
            chain = session.new_chain(turn.text, plan, self.clock(), turn.caller.actor)
            return following(turn, self.runner.start(chain, Focus()))

    async def deliver(self, turn: Turn, chain_id: str, delivery: Delivery) -> Outcome:
        """Unless the delivery answers what its client was asked, the chain stays where it is. Raises Miscounted."""
        runner = self.runner
        async with runner.turn_in(turn.user, turn.session_id):
            chain = await self.find(turn.user, chain_id)
            handover = chain.handover
            if not (handover and chain.awaits_client and chain.id in runner.paused and delivery.answers(handover)):
                return Outcome(self.view(chain), runner.runs.get(chain.id))
            handover.verdicts = delivery.on(handover.criteria) if handover.judging else ()
            handover.output, handover.answered, chain.actor = delivery.output, True, turn.caller.actor
            if self.clock() - (chain.stopped_at or 0) > runner.executor.limits.approval_seconds:
                chain.consent.grants = {}
            return following(turn, runner.start(chain, Focus()))

    async def look_at(self, user: str, chain_id: str, with_secrets: bool = False) -> Outcome:
        """Raises NoSuchChain."""
        return Outcome(self.view(await self.find(user, chain_id), with_secrets))

    async def shown_to(self, caller: Caller, chain_id: str) -> tuple[Chain, Answer]:
        """One chain, with as much of any secret as this caller may see. Raises NoSuchChain."""
        chain = await self.find(caller.user, chain_id)
        if (seen := self.seen_by(caller, chain)) is not chain:
            return seen, chain_answer(seen)
        return chain, await self.view_anywhere(chain, asked_for(caller, chain))

    def seen_by(self, caller: Caller, chain: Chain) -> Chain:
        return seen_by(caller, chain, self.runner.executor.catalog)

    async def tool_asks(self, session: Session) -> bool:
        return any(run.inquiry for run in self.runner.running(session))

    async def view_anywhere(self, chain: Chain, with_secrets: bool = False) -> Answer:
        wanted = chain.status == "running" or (with_secrets and chain.secrets_at is not None)
        if wanted and chain.id not in self.runner.runs:
            return (await self.look_at(chain.user, chain.id, with_secrets)).so_far
        return self.view(chain, with_secrets)

    def view(self, chain: Chain, with_secrets: bool = False) -> Answer:
        run = self.runner.runs.get(chain.id)
        return run_answer(run, with_secrets) if run else chain_answer(chain, with_secrets)

    async def find(self, user: str, chain_id: str) -> Chain:
        chain = await self.runner.find(user, chain_id)
        if chain is None:
            raise NoSuchChain("There is no chain with that id.")
        return chain

    def tell(self, turn: Turn, status: Status, *sentences: str, about: Chain | None = None) -> Outcome:
        return tell(self.hub, turn, status, *sentences, about=about)

    def _asking(self, turn: Turn, session: Session) -> Run | None:
        """The run whose tool asked something last, if the turn may be its answer."""
        asking = [(run.inquiry.asked_at, run) for run in self.runner.running(session) if run.inquiry]
        _, run = max(asking, key=lambda pair: pair[0], default=(0, None))
        may_answer = run and turn.caller.may_steer(run.chain.started_by)
        return run if may_answer and not (turn.confirmation_id or turn.unprompted) else None

    async def _perform(
        self, act: Act, turn: Turn, session: Session, waiting: Chain | None, asking: Run | None
    ) -> Outcome:
        match act:
            case Ignore():
                if act.is_talk:
                    session.dialogue.hear_talk(self.clock())
                return _ignored(turn)
            case OverheardYes():
                return await self._consent.ask_for_pass_phrase(turn, asking.chain if asking else waiting)
            case AnswerTool() if asking:
                return answer_in_words(self.hub, turn, session, asking, act)
            case Amend() if waiting:
                return await self._commands.amend(act.correction, turn, session, waiting)
            case Steer() | AcceptUndo() | UndoDeed():
                return await self._steer_in_words(act, turn, session, waiting)
        preface = self.tell(turn, "paused", *self._news(session)).so_far.speech
        return replace(await self._command_or_consent(act, turn, session, waiting), preface=preface)

    async def _command_or_consent(self, act: Act, turn: Turn, session: Session, waiting: Chain | None) -> Outcome:
        match act:
            case Say():
                return await self._commands.command(act, turn, session, waiting)
            case Refuse():
                return await self._commands.refuse(turn, session, waiting)
            case Explain():
                return await self._commands.explain(act, turn, session, waiting)
            case ManageWorkflow():
                return await self._commands.manage_workflow(act, turn, session, waiting)
            case ManageWords():
                status, speech = await self.vocabularies.answer(act.request, turn)
                return await self._commands.tell_of_words(status, speech, turn, session)
            case Approve() if waiting:
                return await self._consent.approve_in_words(turn, session, waiting)
            case ApproveNothing():
                return await self._consent.approve_nothing(turn, session, act.always)
        raise AssertionError(f"{type(act).__name__} doesn't fit the session.")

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

    async def _steer_in_words(
        self, act: Steer | AcceptUndo | UndoDeed, turn: Turn, session: Session, waiting: Chain | None
    ) -> Outcome:
        request = act.request if isinstance(act, Steer) else "undo"
        session.dialogue.take_request(request)
        if request in REPLAYS:
            return await ReplayHandler(self.runner, self.understanding).answer(request, turn, session, waiting)
        if request == "repeat":
            return await self._commands.repeat(turn, session, waiting)
        if request in ALLOWANCE_REQUESTS:
            return await self._consent.about_allowances(request, turn, session)
        try:
            if isinstance(act, UndoDeed):
                return await self._undo.undo_deed(act.deed, turn, session)
            return await self._steering.in_words(request, turn, session, waiting)
        except Denied as denial:
            await self.auditor.refusal(turn.caller, "forbidden", session.id, transcript=turn.text, message=str(denial))
            return self.tell(turn, "failed", str(denial))


def _ignored(turn: Turn) -> Outcome:
    return Outcome(Answer(session_id=turn.session_id, transcript=turn.text, status="not_understood", speech=""))


def _enter(session: Session, caller: Caller) -> None:
    session.admit(caller)
    session.opened_by = session.opened_by or caller.actor
