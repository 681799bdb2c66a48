"""Read an utterance in its session: as a command, or as the answer to an open question."""

from __future__ import annotations

from datetime import datetime

import anyio

from chains.plan import Node
from gateway.conversation.decisions import Turn
from gateway.conversation.policies import PolicyFault, with_policy
from gateway.conversation.session import Session
from gateway.upstream.servers import Servers
from security.confirmation import is_approval
from voice.language.discourse import Memory
from voice.language.mapper import VoiceCommandMapper
from voice.language.names import NameIndex
from voice.language.result import MultiCommandResult
from voice.language.tokens import Utterance
from voice.language.vocabulary import vocabulary_prompt


class Understanding:
    def __init__(self, mapper: VoiceCommandMapper, servers: Servers) -> None:
        self.mapper, self._servers = mapper, servers

    async def read(
        self, turn: Turn, session: Session, now: float, mapper: VoiceCommandMapper | None = None
    ) -> MultiCommandResult:
        """Raises PolicyFault."""
        names = await self._servers.names(session.context.working_directory)
        return await anyio.to_thread.run_sync(_read_with_policy, mapper or self.mapper, turn, session, names, now)

    async def vocabulary(self, session: Session, mapper: VoiceCommandMapper | None = None) -> str:
        cwd = session.context.working_directory
        names = await self._servers.names(cwd)
        return await anyio.to_thread.run_sync(
            vocabulary_prompt, (mapper or self.mapper).phrasebook, names, cwd, is_approval
        )


def _read_with_policy(
    mapper: VoiceCommandMapper, turn: Turn, session: Session, names: NameIndex, now: float
) -> MultiCommandResult:
    result = _read(mapper, turn.text, turn.spoken, session, names, now)
    answered = session.question is not None and result.transcript.startswith(session.question.before)
    policy = turn.on_failure or (session.question_policy if answered else None)
    if policy is None or result.plan is None:
        return result

    def fallback(words: str, index: int, command: int) -> Node:
        spare = mapper.map(words, names, session.context, Memory(), first=(index, command))
        if spare.plan is None:
            raise PolicyFault(f"The fallback can't be run. {spare.speech}")
        return spare.plan.root

    return mapper.with_plan(result, with_policy(result.plan, policy, fallback))


def _read(
    mapper: VoiceCommandMapper, text: str, spoken: bool, session: Session, names: NameIndex, now: float
) -> MultiCommandResult:
    # What is remembered is from before the sentence that is waiting, so a new "it" can't mean any of it.
    memory = Memory() if session.question or session.waiting_chain else session.memory
    today = datetime.fromtimestamp(now).astimezone()
    alone = mapper.map(text, names, session.context, memory, spoken, now=today)
    question = session.question if now <= session.question_expires_at else None
    # After "What should it say?", even a command is dictation. Otherwise a whole command starts afresh.
    if question is None or (alone.stands_alone and not question.dictated):
        return alone
    completed = question.completed(Utterance(text, mapper.idioms.lexicon, spoken), mapper.idioms)
    if completed is None:
        return alone.model_copy(update={"status": "needs_input", "speech": question.asked, "question": question})
    answered = mapper.map(completed, names, session.context, session.memory, spoken or question.spoken, now=today)
    return alone if answered.status == "not_understood" else answered
