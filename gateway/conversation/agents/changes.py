"""Tell what an agent has done, take it back, and stop it."""

from __future__ import annotations

import secrets
from contextlib import suppress
from dataclasses import dataclass

from chains.execution.chain import Chain
from chains.execution.ports import Denied
from gateway.conversation.agents.base import Agents
from gateway.conversation.outcomes import Outcome
from gateway.conversation.steering import NotNow
from gateway.conversation.turn import Turn
from gateway.runs.answers import Status
from voice.dialogue.agent_state import AgentQuestion
from voice.language.replies import reply
from voice.responses.agents import action_of, age_of, agent_reply, time_of, undo_report, what_it_did

_MOST_LOOKED_BACK, _MOST_UNDONE = 20, 500
_RECENT_SECONDS = 3600
"""An older change is named before it is undone. It is also how far back "everything" goes, unless a time is given."""
_STOPPED_SECONDS = 600


@dataclass
class Changes:
    agents: Agents

    async def tell(self, turn: Turn) -> Outcome:
        agents = self.agents
        latest = await self._at_work(turn) or await agents.chains(turn.caller, "all", _MOST_LOOKED_BACK)
        if not latest:
            return agents.tell(turn, "completed", agent_reply("didNothing"))
        chain = latest[0]
        said = what_it_did(chain, await self._name(chain), agents.now, agents.phrasebook)
        if chain.ended and not (chain.in_effect or chain.undone_at):
            changes = await agents.chains(turn.caller, "changes", _MOST_LOOKED_BACK)
            if change := next((one for one in changes if one.in_effect), None):
                chain = change
                said.append(await self._sentence("lastChange", chain))
        await agents.speak_of(turn, chain.id)
        return agents.tell(turn, "completed", *said)

    async def tell_since(self, turn: Turn, seconds: float) -> Outcome:
        actions = list(map(self._action, await self._since(turn, seconds)))
        await self.agents.speak_of(turn)
        said = agent_reply("didSince" if actions else "noChange", time=time_of(seconds), actions=actions)
        return self.agents.tell(turn, "completed", said)

    async def undo_last(self, turn: Turn) -> Outcome:
        """At once only if there is no doubt which change is meant. Another is named first."""
        agents, said = self.agents, list[str]()
        if any(chain.status == "running" and chain.in_effect for chain in await self._at_work(turn)):
            return agents.tell(turn, "failed", agent_reply("stillAtWork"))
        for chain in await agents.chains(turn.caller, "changes", _MOST_LOOKED_BACK):
            if not _has_changes(chain):
                continue
            if obstacle := await self._obstacle(chain):
                said = said or [obstacle]
            elif said or chain.undone_at or not 0 <= age_of(chain, turn.began_at) <= _RECENT_SECONDS:
                return await self._offer(turn, [chain], *said, await self._sentence("offerOne", chain))
            else:
                return await self.undo(turn, chain.id)
        await agents.speak_of(turn)
        return agents.tell(turn, "failed", *said or [agent_reply("noChange")])

    async def undo_since(self, turn: Turn, seconds: float | None) -> Outcome:
        """Of the agent that changed something last. The yes covers these very chains, and no later one."""
        agents, seconds = self.agents, seconds or _RECENT_SECONDS
        found = await self._since(turn, seconds)
        if len(found) > _MOST_UNDONE:
            return agents.tell(turn, "failed", agent_reply("tooMany", count=_MOST_UNDONE))
        if not found:
            return agents.tell(turn, "failed", agent_reply("noChange", time=time_of(seconds)))
        own = _of_the_latest_agent(found)
        return await self._offer_all(turn, own, time=time_of(seconds), others=len(own) < len(found))

    async def undo_several(self, turn: Turn, count: int) -> Outcome:
        """As `undo_since`, for a number of changes."""
        if count > _MOST_UNDONE:
            return self.agents.tell(turn, "failed", agent_reply("tooMany", count=_MOST_UNDONE))
        found = await self._since(turn, self.agents.now, most=2 * _MOST_UNDONE)
        if not found:
            return self.agents.tell(turn, "failed", agent_reply("noChange"))
        own = _of_the_latest_agent(found)[:count]
        others = found.index(own[-1]) >= len(own)
        return await self._offer_all(turn, own, fewer=len(own) < count, others=others)

    async def _offer_all(self, turn: Turn, own: list[Chain], **values: object) -> Outcome:
        undoable, agent = [one for one in own if one.compensation_available], await self._name(own[0])
        lasting = list(dict.fromkeys(self._action(one) for one in own if not one.compensation_available))
        warning = agent_reply("noUndo", agent=agent, actions=lasting) if lasting else ""
        if not undoable:
            return self.agents.tell(turn, "failed", warning)
        actions = list(map(self._action, undoable))
        return await self._offer(
            turn, undoable, agent_reply("offerAll", agent=agent, actions=actions, lasting=warning, **values)
        )

    async def undo(self, turn: Turn, *chain_ids: str) -> Outcome:
        """In this order. Each leaves what has changed since, so an earlier one on the same file is left too."""
        agents, conversation = self.agents, self.agents.conversation
        outcomes: list[tuple[Chain, str | None]] = []
        for chain_id in chain_ids:
            try:
                answer = await (await conversation.steer(turn.caller, chain_id, "undo")).answer()
                reason = None if answer.status == "completed" else answer.speech
            except (NotNow, Denied) as refusal:
                reason = str(refusal)
            chain = conversation.seen_by(turn.caller, await conversation.find(turn.user, chain_id))
            notes = [step.undo_note for step in chain.steps.values() if step.undo_note]
            if chain.past_rollback:  # It may have been undone as far as it can be, but that isn't all of it.
                notes.append(agent_reply("lasts", partly=any(step.undo for step in chain.steps.values())))
            is_gone = not (chain.compensation_available or notes) and chain.undone_at is not None
            outcomes.append((chain, None if is_gone else next(iter(notes), reason)))
        await agents.speak_of(turn, *chain_ids)
        status: Status = "completed" if all(reason is None for _, reason in outcomes) else "failed"
        said = undo_report(outcomes, agents.phrasebook)
        return agents.tell(turn, status, *said) if chain_ids[1:] else agents.tell_of(turn, chain, status, *said)

    async def stop(self, turn: Turn, *closing: str) -> Outcome:
        """An agent's calls are over in a moment, so to end those in flight would stop nothing."""
        agents, conversation = self.agents, self.agents.conversation
        async with conversation.mailboxes.edit(turn.user) as mailbox:
            mailbox.stop(agents.now + _STOPPED_SECONDS)
        unfinished = [*await self._at_work(turn), *await agents.chains(turn.caller, "unfinished")]
        stopped: dict[str, Chain] = {}
        for chain in {one.id: one for one in unfinished}.values():
            with suppress(NotNow):  # It has just ended.
                await conversation.steer(turn.caller, chain.id, "cancel")
                stopped[chain.id] = chain
        allowed = [one for one in await conversation.allowances.all(turn.user, self._workspace) if one.agent]
        for allowance in allowed:
            await conversation.allowances.revoke(allowance, agents.now)
        await agents.speak_of(turn, *list(stopped)[:1])
        actions, lines = list(dict.fromkeys(map(self._action, stopped.values()))), [one.line for one in allowed]
        said = agent_reply("stopped", actions=actions, lines=lines, time=time_of(_STOPPED_SECONDS))
        return agents.tell(turn, "cancelled", said, *closing)

    async def go_on(self, turn: Turn) -> Outcome:
        async with self.agents.conversation.mailboxes.edit(turn.user) as mailbox:
            mailbox.stopped_until = 0
        return self.agents.tell(turn, "completed", agent_reply("goesOn"))

    async def _since(self, turn: Turn, seconds: float, most: int | None = None) -> list[Chain]:
        """The changes that stand, newest first."""
        now = self.agents.now
        found = await self.agents.chains(turn.caller, "changes", most, since=now - seconds)
        recent = (one for one in found if age_of(one, now) <= seconds and _has_changes(one))
        return sorted(recent, key=lambda one: age_of(one, now))

    async def _offer(self, turn: Turn, chains: list[Chain], *sentences: str) -> Outcome:
        agents = self.agents
        async with agents.session(turn.caller, turn.session_id) as session:
            opening = [reply("superseded")] if await agents.conversation.runner.drop_waiting(session) else []
            told, state = agents.tell(turn, "needs_input", *opening, *sentences), session.dialogue
            question = AgentQuestion(
                kind="undo",
                id=secrets.token_hex(8),
                speech=told.so_far.speech,
                said_at=agents.now,
                expires_at=agents.now + agents.conversation.question_seconds,
                chain_ids=tuple(chain.id for chain in chains),
            )
            state.change_subject()
            state.note_agent(state.agent.asking(question))
        return told

    async def _obstacle(self, chain: Chain) -> str | None:
        """Why none of it can be undone."""
        if not chain.compensation_available:
            return agent_reply("noUndo", agent=await self._name(chain), actions=[self._action(chain)])
        conversation = self.agents.conversation
        whole = await conversation.find(chain.user, chain.id)  # A list has only the start of what is large.
        obstacles = [why for _, why in await conversation.runner.executor.reconciler.obstacles(whole)]
        return await self._sentence("inTheWay", chain, reason=obstacles[0]) if all(obstacles) else None

    async def _at_work(self, turn: Turn) -> list[Chain]:
        """Newest first. One that has only just begun isn't in the journal."""
        conversation = self.agents.conversation
        running = [one for one in await conversation.runner.at_work_for(turn.user) if one.started_by.is_agent]
        return [conversation.seen_by(turn.caller, one) for one in sorted(running, key=lambda one: -one.created_at)]

    async def _sentence(self, key: str, chain: Chain, **more: object) -> str:
        age = age_of(chain, self.agents.now)
        return agent_reply(key, agent=await self._name(chain), action=self._action(chain), age=age, **more)

    async def _name(self, chain: Chain) -> str:
        return await self.agents.name_of(chain.started_by.token_id)

    def _action(self, chain: Chain) -> str:
        return action_of(chain, self.agents.phrasebook)

    @property
    def _workspace(self) -> str:
        return self.agents.conversation.mailboxes.workspace


def _of_the_latest_agent(newest_first: list[Chain]) -> list[Chain]:
    return [one for one in newest_first if one.started_by.token_id == newest_first[0].started_by.token_id]


def _has_changes(chain: Chain) -> bool:
    """Not so one that only changed its own session's directory."""
    return chain.compensation_available or chain.past_rollback
