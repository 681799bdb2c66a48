"""What a session is waiting to hear, read from its state. A client that missed the asking can show it, or drop it."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from chains.model import Frozen
from gateway.conversation.service import Conversation
from gateway.conversation.steering import NotNow
from gateway.conversation.turn import Turn
from gateway.runs.answers import Answer, Confirmation, InquiryView, chain_answer
from gateway.sessions import Session
from security.permissions import Caller
from voice.dialogue.choices import options_of
from voice.dialogue.state import UndoOffer
from voice.language.replies import reply


class OpenQuestion(Frozen):
    id: str
    kind: Literal["inquiry", "confirmation", "question", "part", "undo", "agent"]
    speech: str
    transcript: str
    """The sentence that it is about, with … for what is missing."""
    expires_at: datetime
    options: tuple[str, ...] = ()
    """What it offers. "Number 2" picks the second."""
    chain_id: str | None = None
    confirmation: Confirmation | None = None
    inquiry: InquiryView | None = None


@dataclass
class OpenQuestions:
    conversation: Conversation

    async def of(self, user: str, session_id: str) -> list[OpenQuestion]:
        """The next words go to the first."""
        conversation, runner = self.conversation, self.conversation.runner
        session = await conversation.sessions.read(user, session_id)
        working = [chain for chain in await runner.at_work_for(user) if chain.session_id == session_id]
        answers = [await conversation.view_anywhere(chain) for chain in working]
        if waiting := session.dialogue.waiting_chain and await runner.find(user, session.dialogue.waiting_chain):
            answers.append(chain_answer(waiting))
        of_chains = {one.id: one for one in map(_of_chain, answers) if one}
        latest_first = sorted(of_chains.values(), key=lambda one: one.expires_at, reverse=True)
        now = datetime.fromtimestamp(conversation.clock(), UTC)
        own = [one for one in (*latest_first, self._of_sentence(session)) if one and now <= one.expires_at]
        return own or [one for one in [await self._of_agent(session)] if one and now <= one.expires_at]

    async def dismiss(self, caller: Caller, session_id: str, question_id: str) -> None:
        """Unlike "cancel", it stops nothing else. Raises NotNow and Denied."""
        conversation = self.conversation
        question = next((one for one in await self.of(caller.user, session_id) if one.id == question_id), None)
        if question and question.chain_id:
            if question.inquiry:
                await conversation.fill_in(caller, question.chain_id, question_id, None)
            else:
                await conversation.settle(caller, question.chain_id, question_id, None)
            return
        async with conversation.sessions.edit(caller.user, session_id) as session:
            session.admit(caller)
            question = self._of_sentence(session)
            asked = session.dialogue.agent.question
            if asked and asked.id == question_id and asked.kind != "consent":
                session.dialogue.note_agent(session.dialogue.agent.answered())
                await conversation.agents.answers.decline(Turn(caller, session_id, "", conversation.clock()), asked)
                return
            if question is None or question.id != question_id:
                raise NotNow(reply("noLongerOpen"))
            if question.kind == "undo":
                session.dialogue.drop_offer()
            else:
                session.dialogue.drop_question()
        conversation.hub.narrate(caller.user, session_id, None, reply("cancelled"))

    async def _of_agent(self, session: Session) -> OpenQuestion | None:
        """One that has been said in this session, and that its agent hasn't withdrawn."""
        conversation, asked = self.conversation, session.dialogue.agent.question
        if asked is None:
            return None
        if asked.kind == "consent":
            chain = await conversation.runner.find(session.user, asked.chain_ids[0])  # It may have been deleted.
            question = _of_chain(chain_answer(chain)) if chain else None
            return question if question and question.id == asked.id else None
        # Even once a `listen` has ended, the next words don't run, and the user must be able to see why.
        return OpenQuestion(
            id=asked.id,
            kind="undo" if asked.kind == "undo" else "agent",
            speech=asked.speech,
            transcript="",
            expires_at=datetime.fromtimestamp(asked.expires_at, UTC),
        )

    def _of_sentence(self, session: Session) -> OpenQuestion | None:
        asked, offer, hidden = session.dialogue.asked, session.dialogue.undo_offer, self.conversation.hub.redactor.text
        if asked is None:
            return _of_offer(offer) if offer else None
        around = asked.question.around
        return OpenQuestion(
            id=f"{asked.asked_at:.6f}",
            kind="part" if asked.is_gap else "question",
            speech=hidden(asked.question.asked),
            transcript=hidden("…".join(around)) if any(around) else "",
            options=() if asked.is_gap else tuple(map(hidden, options_of(asked.question))),
            expires_at=datetime.fromtimestamp(asked.expires_at, UTC),
        )


def _of_offer(offer: UndoOffer) -> OpenQuestion:
    expires_at = datetime.fromtimestamp(offer.expires_at, UTC)
    return OpenQuestion(
        id=f"{offer.asked_at:.6f}", kind="undo", speech=offer.speech, transcript="", expires_at=expires_at
    )


def _of_chain(answer: Answer) -> OpenQuestion | None:
    asked = answer.inquiry or answer.confirmation
    if asked is None:
        return None
    return OpenQuestion(
        id=asked.id,
        kind="inquiry" if answer.inquiry else "confirmation",
        speech=answer.speech,
        transcript=answer.transcript,
        expires_at=asked.expires_at,
        chain_id=answer.chain_id,
        confirmation=answer.confirmation,
        inquiry=answer.inquiry,
    )
