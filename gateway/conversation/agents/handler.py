"""Take a turn that is about an agent, or for one."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from chains.execution.approval import Actor, ConfirmationMode
from chains.execution.chain import Chain
from chains.execution.ports import Denied
from gateway.conversation.agents.allowing import Allowing
from gateway.conversation.agents.answers import Answers
from gateway.conversation.agents.base import Agents
from gateway.conversation.agents.changes import Changes
from gateway.conversation.agents.questions import Questions
from gateway.conversation.outcomes import Outcome
from gateway.conversation.steering import NotNow, Steering
from gateway.conversation.turn import Turn
from gateway.sessions import Session
from security.confirmation import pass_phrase
from voice.dialogue.acts import Act, ApproveNothing, Ignore, Situation, Steer, UndoDeed, UndoMore
from voice.dialogue.agent_state import AgentQuestion
from voice.dialogue.agents import AgentAct
from voice.language.lexicon import Request
from voice.language.replies import reply
from voice.responses.agents import agent_reply, what_it_did


@dataclass
class AgentHandler:
    agents: Agents

    def __post_init__(self) -> None:
        self.questions, self._changes = Questions(self.agents), Changes(self.agents)
        self.answers = Answers(self.agents, self.questions)
        self._allowing = Allowing(self.agents, self.answers)

    async def names_for(self, chains: Iterable[Chain]) -> dict[Actor, str]:
        """Of the agents that started any of these."""
        starters = {chain.started_by for chain in chains if chain.started_by.is_agent}
        return {actor: await self.agents.name_of(actor.token_id) for actor in starters}

    async def sort(self, act: Act, turn: Turn, session: Session, situation: Situation) -> Act:
        """With the session locked. Any turn of the user's closes an agent's question, so a later yes can't go to it."""
        if isinstance(act, AgentAct) and act.kind == "ignore":
            return Ignore()
        if isinstance(act, Ignore | UndoMore) or not turn.caller.speaks_for_user:
            return act
        state, is_free = session.dialogue.agent, situation.asked_at is None
        if is_free and isinstance(act, ApproveNothing) and await self._awaits_consent(turn):
            act = AgentAct("unheard")
        if (
            is_free and act == ApproveNothing(always=True) and state.topic
        ):  # It isn't about the user's own last program.
            act = AgentAct("allow")
        if is_free and (request := await self._of_the_topic(act, turn, session, situation.busy)):
            act = AgentAct("steer", request=request)
        if not isinstance(act, AgentAct):
            keeps_topic = isinstance(act, ApproveNothing) or act == Steer("sayAgain")
            session.dialogue.note_agent(state.answered() if keeps_topic else state.moved_on())
            return act
        session.dialogue.note_agent(state.answered())
        if is_free:
            session.dialogue.turn_to_agent(self.agents.now)
        topic = state.topic if is_free and turn.began_at >= state.mentioned_at else ()
        return replace(act, question=state.question if is_free else None, topic=topic, busy=situation.busy)

    async def take(self, act: AgentAct, turn: Turn) -> Outcome:
        """With no session locked."""
        agents, conversation = self.agents, self.agents.conversation
        if not turn.caller.speaks_for_user:
            await conversation.auditor.refusal(turn.caller, "approval_not_permitted", turn.session_id)
            return agents.tell(turn, "failed", agent_reply("onlyAPerson"))
        if act.question and (act.approves or act.kind == "answer") and (held := await self._held(turn, act.question)):
            return held
        if act.question and act.kind in ("approve", "doubtful", "decline", "cancel", "answer", "again"):
            return await self._reply(act, turn, act.question)
        return await self._request(act, turn)

    async def _request(self, act: AgentAct, turn: Turn) -> Outcome:
        agents, conversation = self.agents, self.agents.conversation
        match act.kind:
            case "wants":
                return await self.questions.say(turn, act.question.id if act.question else None)
            case "tell":
                return await self.answers.pass_on(turn, act.words, act.question, addressed=True)
            case "allow":
                return await self._allowing.allow(act, turn)
            case "steer" if act.request:
                return await self._steer(act.request, turn, act.topic)
            case "unheard":
                await conversation.auditor.refusal(turn.caller, "nothing_to_confirm", turn.session_id)
                return agents.tell(turn, "not_understood", agent_reply("notAsked"))
            case "unclear":
                return agents.tell(turn, "not_understood", agent_reply("unclear"))
            case "stop":
                return await self._changes.stop(turn, *[reply("restLeft")] if act.words else [])
        plain: dict[str, Callable[[Turn], Awaitable[Outcome]]] = {
            "did": partial(self._changes.tell_since, seconds=act.seconds) if act.seconds else self._changes.tell,
            "undoSince": partial(self._changes.undo_since, seconds=act.seconds),
            "undoSeveral": partial(self._changes.undo_several, count=act.count),
            "undoLast": self._changes.undo_last,
            "goOn": self._changes.go_on,
            "listAllowed": self._allowing.listed,
            "disallow": self._allowing.revoke,
        }
        return await plain[act.kind](turn)

    async def _held(self, turn: Turn, asked: AgentQuestion) -> Outcome | None:
        """If the words can't be taken for an answer to this question."""
        if turn.confirmation_id in (None, asked.id) and asked.was_taken_in(turn.began_at, turn.spoken):
            return None
        await self.agents.conversation.auditor.refusal(turn.caller, "approval_misplaced", turn.session_id)
        if turn.confirmation_id not in (None, asked.id):
            return self.agents.tell(turn, "not_understood", reply("anotherQuestion"))
        return await self.questions.say(turn, asked.id, agent_reply("tooSoon"), only_that=True)

    async def _reply(self, act: AgentAct, turn: Turn, asked: AgentQuestion) -> Outcome:
        conversation = self.agents.conversation
        match act.kind:
            case "answer":
                return await self.answers.pass_on(turn, act.words, asked, addressed=asked.kind == "dictation")
            case "approve" if asked.kind == "undo":
                return await self._changes.undo(turn, *asked.chain_ids)
            case "approve":
                return await self.answers.approve(turn, asked, turn.text)
            case "doubtful":
                await conversation.auditor.refusal(turn.caller, "approval_too_weak", turn.session_id)
                chain = await conversation.find(turn.user, asked.chain_ids[0])
                pending = chain.consent.pending if asked.kind == "consent" else None
                phrase = pending.phrase if pending else pass_phrase(ConfirmationMode.ONCE)
                return await self.answers.ask_on(turn, asked, agent_reply("passPhrase", phrase=phrase))
            case "again" if asked.is_an_agents:
                return await self.questions.say(turn, asked.id, only_that=True)
            case "again":
                return await self.answers.ask_on(turn, asked, asked.speech)
        outcome = await self.answers.decline(turn, asked)
        # "Cancel" always counts: for the user's own chains, and for one that was approved elsewhere meanwhile.
        if act.kind == "cancel" and (act.busy or outcome.so_far.status != "cancelled"):
            rest = await conversation.take(replace(turn, is_part=True, request="cancel"))
            return replace(rest, preface=f"{outcome.so_far.speech} {rest.preface}".strip())
        return outcome

    async def _awaits_consent(self, turn: Turn) -> bool:
        return any(isinstance(one.what, Chain) for one in await self.questions.waiting(turn.caller))

    async def _of_the_topic(self, act: Act, turn: Turn, session: Session, busy: bool) -> Request | None:
        """What is asked, if the "that" of "undo that" or "cancel that" is an agent's chain."""
        conversation, state = self.agents.conversation, session.dialogue.agent
        if not (state.topic and isinstance(act, Steer | UndoDeed)) or busy or turn.began_at < state.mentioned_at:
            return None
        own = await conversation.runner.journal.last_in_effect(turn.user, session.id)
        chain = await conversation.runner.find(turn.user, state.topic[0])
        if chain is None or (own and (own.stopped_at or 0) > state.mentioned_at):
            return None
        if isinstance(act, UndoDeed):
            return "undo" if not state.topic[1:] and act.deed.share_of(chain, self.agents.phrasebook) == 1 else None
        applies: dict[Request, bool] = {
            "undo": not state.topic[1:] and (chain.in_effect or chain.compensation_available or not chain.ended),
            "previewUndo": not state.topic[1:] and chain.in_effect,
            "redo": chain.redoable,
            "cancel": not chain.ended,
            "decline": chain.status == "running",
            "status": not chain.ended,
        }
        return act.request if applies.get(act.request) else None

    async def _steer(self, request: Request, turn: Turn, topic: tuple[str, ...]) -> Outcome:
        agents, conversation = self.agents, self.agents.conversation
        chain = await conversation.find(turn.user, topic[0])
        try:
            if request == "undo" and (chain.in_effect or chain.compensation_available or not chain.consent.pending):
                return await self._changes.undo(turn, chain.id)
            if request == "status":
                name, seen = await agents.name_of(chain.started_by.token_id), conversation.seen_by(turn.caller, chain)
                return agents.tell(turn, "completed", *what_it_did(seen, name, agents.now, agents.phrasebook))
            if request in ("redo", "previewUndo"):
                return await self._here(request, turn, chain, several=len(topic) > 1)
            outcome = await conversation.steer(turn.caller, chain.id, "cancel")
            return self.answers.following(turn, outcome)
        except (NotNow, Denied) as refusal:
            return agents.tell(turn, "failed", str(refusal))

    async def _here(self, request: Request, turn: Turn, chain: Chain, several: bool) -> Outcome:
        """A redo is the user's own chain, so it is asked about in their own session."""
        if several:
            raise NotNow(agent_reply("redoOne"))
        async with self.agents.conversation.runner.turn_in(turn.user, turn.session_id) as session:
            if request == "redo":
                session.dialogue.note_agent(session.dialogue.agent.moved_on())
            return await Steering(self.agents.conversation.runner).act(request, turn, session, chain)
