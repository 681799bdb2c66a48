"""Take an undo with more to it: "undo the rename", "undo the last two things", "undo that, I meant docs"."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from gateway.conversation.history import just_run, reaches_past
from gateway.conversation.outcomes import Outcome, tell
from gateway.conversation.steering import Steering
from gateway.conversation.turn import Turn
from gateway.conversation.understanding import Understanding
from gateway.runs.runner import Runner
from gateway.sessions import Session
from voice.dialogue.corrections import Correction, correction_in, gives_a_value
from voice.dialogue.requests import Deed, Undoing, request_in
from voice.language.replies import reply
from voice.language.spelling import looks_like_file, squash
from voice.nlu.sentence import Sentence

_MOST_LOOKED_BACK = 50


@dataclass
class UndoHandler:
    understanding: Understanding
    runner: Runner
    steering: Steering

    async def undo_deed(self, deed: Deed, turn: Turn, session: Session) -> Outcome:
        """The latest chain is undone if that is all that it did. Any other is named first. Raises Denied."""
        runner, phrasebook = self.runner, self.understanding.mapper.phrasebook
        opening = [reply("superseded")] if await runner.drop_waiting(session) else []
        session.dialogue.change_subject()
        latest = None if runner.running(session) else await self.steering.meant("undo", session, [])
        if latest is None or not turn.caller.may_steer(latest.started_by):
            return await self.steering.by_voice("undo", turn, session)
        history = await runner.journal.history(turn.user, session.id, None, _MOST_LOOKED_BACK)
        if deed.share_of(latest, phrasebook) == 1 and not reaches_past(
            latest, session, history, runner.executor.catalog
        ):
            return await self.steering.by_voice("undo", turn, session)
        own = (one for one in history if one.in_effect and turn.caller.may_steer(one.started_by))
        chain = next((one for one in (latest, *own) if deed.share_of(one, phrasebook)), latest)
        share = deed.share_of(chain, phrasebook)
        question = reply("undoDeed", deed=deed.noun, chain=chain, found=share > 0, whole=share == 1)
        return self.steering.offer_undo(turn, session, chain, " ".join([*opening, question]), named=True)

    async def was_last_change(self, deed: Deed, turn: Turn, session: Session) -> bool:
        """Whether the chain that an undo would take did only this, and nothing has been built on it since."""
        latest = await self.steering.meant("undo", session, [])
        if latest is None or not turn.caller.may_steer(latest.started_by):
            return False
        if deed.share_of(latest, self.understanding.mapper.phrasebook) < 1:
            return False
        return not any(obstacle for _, obstacle in await self.runner.executor.reconciler.obstacles(latest))

    async def can_follow(self, undoing: Undoing, turn: Turn, session: Session) -> bool:
        """Names can only be checked after the undo. Words that nothing reads can be before it."""
        rest = self.understanding.mapper.sentence(undoing.rest)
        if not undoing.rest or request_in(rest) == "undo":
            return True
        if (correction := correction_in(rest)) and correction.explicit:
            # It must be the chain that the undo will take, and the words mustn't be about the undo itself.
            last = await just_run(session, self.runner)
            undoable = last is not None and last.in_effect and not last.past_rollback
            fits = undoable and gives_a_value(correction, rest) and not request_in(rest, correction.new.start)
            return fits and (not undoing.implied or await self._names_a_path(correction, rest, session))
        return await self.understanding.has_known_words(replace(turn, text=undoing.rest), session)

    async def _names_a_path(self, correction: Correction, said: Sentence, session: Session) -> bool:
        """Other words might fit nowhere, and then nobody would have asked for the undo."""
        names = await self.understanding.surveys.names(session.context.working_directory)
        name = said.name(correction.new.start, correction.new.end)
        return " " not in name and (looks_like_file(name) or squash(name) in names.by_name)

    async def in_steps(self, undoing: Undoing, turn: Turn, take: Callable[[Turn], Awaitable[Outcome]]) -> Outcome:
        """Each step is a turn, since the session can't be held while an undo runs."""
        if undoing.times > 1 and not await self._can_count(undoing.times, turn):
            return tell(self.runner.hub, turn, "not_understood", reply("undoHowFar"))
        steps = [replace(turn, is_part=True, request="undo")] * undoing.times
        if undoing.rest:  # It was said of things as they were before the undo, so it is read back.
            steps.append(replace(turn, is_part=True, text=undoing.rest, read_back=True))
        said: list[str] = []
        for step in steps[:-1]:
            answer = await (await take(step)).answer()
            said.append(answer.speech)
            if answer.status != "completed":
                said.append(self.runner.hub.narrate(turn.user, turn.session_id, None, reply("restLeft")))
                return Outcome(answer.model_copy(update={"speech": " ".join(said)}))
        outcome = await take(steps[-1])
        whole = outcome.so_far.model_copy(update={"transcript": turn.text})
        return replace(outcome, so_far=whole, preface=" ".join([*said, outcome.preface]).strip())

    async def _can_count(self, times: int, turn: Turn) -> bool:
        """After a sentence with two commands, "the last two things" may be those, or two sentences."""
        history = await self.runner.journal.history(turn.user, turn.session_id, None, _MOST_LOOKED_BACK)
        latest = [chain for chain in history if chain.in_effect][:times]
        commands = sum(len({call.command for call in chain.plan.calls.values()}) for chain in latest)
        return len(latest) == commands == times
