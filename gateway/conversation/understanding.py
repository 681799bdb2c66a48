"""Read an utterance in its session: as a command, or as the answer to an open question."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

import anyio

from chains.execution.chain import Chain
from chains.plan.catalog import Catalog
from chains.plan.nodes import Node
from chains.symbolic.compiler import Compiler
from chains.workflows.definition import WORKFLOWS
from gateway.conversation.frameworks import FrameworkChoices
from gateway.conversation.outages import outage_for, with_outages
from gateway.conversation.policies import ChainPolicy, PolicyFault, with_policy
from gateway.conversation.scripts import Scripts, compiler_for, is_written, minding_braces
from gateway.conversation.turn import Turn
from gateway.llm.planner import Planner
from gateway.sessions import Session
from gateway.settings import Settings
from gateway.upstream.internal_calls import Surveys
from gateway.upstream.offers import with_lists
from gateway.upstream.servers import Servers
from security.allowances import is_a_read
from security.sensitive import is_secret_name
from voice.dialogue.caveats import left_to_confirmation
from voice.dialogue.corrections import Correction
from voice.dialogue.questions import read_back, which_was_said, with_runner_up
from voice.dialogue.turns import Earlier, Setting, read_correction, read_follow_up, read_mended, read_turn
from voice.dialogue.unchecked import with_unchecked
from voice.language.replies import reply
from voice.nlu.grounding.discourse import Memory
from voice.nlu.grounding.index import NameIndex
from voice.nlu.grounding.offered import lists_used
from voice.nlu.intent import Intent
from voice.nlu.mapper import VoiceCommandMapper
from voice.nlu.phrasebook import Phrasebook
from voice.nlu.result import MultiCommandResult
from voice.responses.narration import Narrator

T = TypeVar("T")
_READERS = 3
"""More threads would only take the interpreter from the event loop, and so from "abort"."""
_ABOUT_NAMES = {"noFile", "noFolder", "didYouMean", "notHere", "which", "twin"}


@dataclass(frozen=True)
class Chains:
    """Those of a session that its next words may be about."""

    waiting: Chain | None = None
    last: Callable[[], Awaitable[Chain | None]] | None = None
    """It is only looked up for words that may lean on it."""
    confirms: bool = False
    """The reading will be run, and its speaker can be asked to confirm it."""


_NONE = Chains()


class Understanding:
    def __init__(
        self,
        mapper: VoiceCommandMapper,
        servers: Servers,
        surveys: Surveys,
        planner: Planner,
        settings: Settings,
        frameworks: FrameworkChoices,
    ) -> None:
        self.mapper, self._servers, self.surveys = mapper, servers, surveys
        self.planner, self._spoken_characters = planner, settings.limits.spoken_characters
        self._settings, self.frameworks, self.library = settings, frameworks, frameworks.library
        self._compiled: tuple[VoiceCommandMapper, Compiler, list[str]] | None = None
        self._revision, self._rebuilding = servers.revision, anyio.Lock()
        self._readers = anyio.CapacityLimiter(_READERS)

    @property
    def settings(self) -> Settings:
        return self._settings

    async def current(self) -> VoiceCommandMapper:
        """The mapper, once it has caught up with the servers' tools."""
        self.library.refresh()
        if self._revision != self._servers.revision:
            async with self._rebuilding:
                if (revision := self._servers.revision) != self._revision:
                    parts = self._servers.wordings, self._servers.offered, self.mapper.idioms.lexicon
                    self.mapper = await anyio.to_thread.run_sync(
                        lambda: self.mapper.with_phrasebook(Phrasebook(*parts))
                    )
                    self._revision = revision
        return self.mapper

    async def follow(self) -> None:
        """Catch up as soon as the servers' tools change, so that no sentence has to wait for them to be indexed."""
        while True:
            await self._servers.next_change(self._revision)
            await self._servers.just_started()
            await self.current()

    async def scripts(self, user: str, mapper: VoiceCommandMapper | None = None) -> Scripts:
        """What reads and prints symbolic text."""
        mapper = mapper or await self.current()
        unready = self._servers.unready
        compiled = self._compiled
        if compiled is None or compiled[0] is not mapper or compiled[2] != unready:
            parts = mapper, self._servers.catalog, self.library, self._settings, unready
            compiled = self._compiled = mapper, await anyio.to_thread.run_sync(compiler_for, *parts), unready
        return Scripts(mapper, compiled[1], await self.frameworks.of(user))

    def narrator(self) -> Narrator:
        return Narrator(self.mapper.phrasebook, self._spoken_characters, is_secret_name)

    async def read(
        self, turn: Turn, session: Session, now: float, mapper: VoiceCommandMapper | None = None, chains: Chains = _NONE
    ) -> MultiCommandResult:
        """Raises PolicyFault. Words that come to nothing may be for a server that is about to be ready."""
        session = session.seen_by(turn.caller)
        result = await self._read_once(turn, session, now, mapper, chains)
        while result.status == "not_understood" and not mapper and await self._servers.next_arrival():
            result = await self._read_once(turn, session, now, None, chains)
        if not mapper and (outage := outage_for(result, turn, self._servers, self.mapper)):
            return outage
        # A failure policy names steps by number, which nobody can know of a model's plan.
        asking = session.dialogue.question or session.dialogue.waiting_chain
        if self.planner.could_improve(result) and not (turn.on_failure or asking):
            result = await self._second_opinion(result, turn, session, now, mapper)
        if result.status != "not_understood":
            return result
        result = result if mapper else with_outages(result, self._servers)
        starting = [] if mapper or result.plan else [one.name for one in self._servers.starting]
        said = f"{result.speech} {reply('stillStarting', servers=starting)}" if starting else result.speech
        return result.model_copy(update={"speech": said})

    async def _read_once(
        self, turn: Turn, session: Session, now: float, mapper: VoiceCommandMapper | None, chains: Chains = _NONE
    ) -> MultiCommandResult:
        current, state = mapper or await self.current(), session.dialogue.as_of(now)
        scripts = await self.scripts(turn.user, current) if not turn.mended and is_written(turn.text) else None
        symbolic = scripts is not None and scripts.takes(turn.text, state.question)
        needs_names = not symbolic or turn.on_failure
        names = await self.surveys.names(session.context.working_directory) if needs_names else NameIndex({})
        setting = setting_of(current, session, names, now, _earlier(chains.waiting, session, turn))
        if scripts and symbolic:
            result = await self._in_thread(scripts.read, turn.text, session.context, turn.variables)
        else:
            result = await self._read_words(turn, session, setting, chains)
            while not mapper and (wanted := lists_used(result.intent) - setting.names.live.keys()):
                names = await with_lists(setting.names, wanted, self._servers, self._settings.tools, turn.caller)
                setting = replace(setting, names=names)
                result = await self._read_words(replace(turn, reading=None), session, setting, chains)
        if chains.confirms and result.question:
            result = await self._in_thread(left_to_confirmation, result, setting)
        kept = state.asked.policy if state.asked and result.answers else None
        policy = turn.on_failure or (ChainPolicy.model_validate(kept) if kept else None)
        result = minding_braces(result)
        calls = result.plan.calls.values() if result.plan else ()
        if policy is None and all(call.server != WORKFLOWS for call in calls):
            return result
        scripts = scripts or await self.scripts(turn.user, current)
        return await self._in_thread(_finished, result, symbolic, policy, scripts, setting)

    async def _read_words(self, turn: Turn, session: Session, setting: Setting, chains: Chains) -> MultiCommandResult:
        if turn.mended:
            result = await self._in_thread(read_mended, turn.mended, setting)
            return read_back(result) if turn.read_back else result
        reading = turn.reading
        if reading is None or not reading.holds_for(turn.text, turn.spoken, setting):
            reading = await self._in_thread(read_turn, turn.text, turn.spoken, setting)
        result = reading.result
        chain = await chains.last() if reading.may_follow_up and session.dialogue.last and chains.last else None
        if last := _earlier(chain, session, turn):
            result = await self._in_thread(read_follow_up, reading, last)
        result = with_unchecked(result, setting.mapper.phrasebook.catalog, setting.names)
        if turn.read_back:
            result = read_back(result)
        if turn.runner_up and result.plan:
            result = with_runner_up(result, turn.runner_up)
        if turn.rival and result.plan:
            rival = await self._in_thread(read_turn, turn.rival, True, setting)
            result = which_was_said(result, rival.result.intent or Intent(turn.rival, ()), turn.read_back)
        return result

    async def _in_thread(self, work: Callable[..., T], *arguments: object) -> T:
        return await anyio.to_thread.run_sync(work, *arguments, limiter=self._readers)

    async def _second_opinion(
        self, offline: MultiCommandResult, turn: Turn, session: Session, now: float, mapper: VoiceCommandMapper | None
    ) -> MultiCommandResult:
        """The offline answer stands, unless the LLM gives a plan that passes every check."""
        scripts, folder = await self.scripts(turn.user, mapper), session.context.working_directory
        names = await self.surveys.names(folder)
        if offline.intent is None:
            return offline
        reader, today = setting_of(scripts.mapper, session, names, now).reader(), datetime.fromtimestamp(now)
        opinion = await anyio.to_thread.run_sync(
            self.planner.opinion, reader, offline.intent, turn.spoken, names, today.astimezone()
        )
        if opinion.result:
            return scripts.inlined(opinion.result, session.context)
        if opinion.failure and offline.status == "not_understood":
            return offline.model_copy(update={"speech": f"{offline.speech} {opinion.failure}"})
        return offline

    async def amend(
        self, chain: Chain, correction: Correction, turn: Turn, session: Session
    ) -> MultiCommandResult | None:
        scripts, names = await self.scripts(turn.user), await self.surveys.names(chain.context.working_directory)
        setting = setting_of(scripts.mapper, session, names, turn.began_at)
        earlier = _earlier(chain, session, turn) or Earlier(chain, Intent("", ()))
        result = await self._in_thread(
            read_correction, correction, earlier, setting, session.dialogue.waiting_focus.memory
        )
        return result and scripts.inlined(result, chain.context).model_copy(update={"amends": True})

    async def has_known_words(self, turn: Turn, session: Session) -> bool:
        """Whether it reads as commands, whatever becomes of its names."""
        result = await self._read_once(turn, session, turn.began_at, None)
        return result.status != "not_understood" or (bool(result.reasons) and result.reasons <= _ABOUT_NAMES)


def guesses_a_change(result: MultiCommandResult, catalog: Catalog) -> bool:
    """Such a change is read back first. The settings can vouch for a tool to the router, but not to an LLM."""
    calls = ((one.reader, catalog[one.mcp_call["server"], one.mcp_call["tool"]]) for one in result.individual_results)
    changes = ((reader, spec) for reader, spec in calls if not spec.traits.read_only)
    return any(
        result.read_back or reader == "llm" or (reader == "router" and not (spec.risk_is_lowered or is_a_read(spec)))
        for reader, spec in changes
    )


def _earlier(chain: Chain | None, session: Session, turn: Turn) -> Earlier | None:
    """An edit of its Intent would tell what was dictated, so only those who may steer the chain get it."""
    intent = session.dialogue.intent_of(chain) if chain and turn.caller.may_steer(chain.started_by) else None
    return Earlier(chain, intent) if chain and intent else None


def setting_of(
    mapper: VoiceCommandMapper, session: Session, names: NameIndex, now: float, waiting: Earlier | None = None
) -> Setting:
    state = session.dialogue.as_of(now)
    return Setting(
        mapper,
        names,
        session.context,
        state.memory.model_copy(update={"server": state.last_server}),
        now,
        question=state.question,
        gap=state.gap,
        waiting=waiting,
        is_waiting=state.waiting_chain is not None,
        previous_directory=state.previous_directory,
        kept=state.kept,
    )


def _finished(
    result: MultiCommandResult, symbolic: bool, policy: ChainPolicy | None, scripts: Scripts, setting: Setting
) -> MultiCommandResult:
    """With its workflows put in place, and the failure policy laid over it."""
    result = result if symbolic else scripts.inlined(result, setting.context)
    if policy is None or result.plan is None:
        return result

    def fallback(words: str, index: int, command: int) -> Node:
        spare = setting.mapper.map(words, setting.names, setting.context, Memory(), first=(index, command))
        if spare.plan is None:
            raise PolicyFault(f"The fallback can't be run. {spare.speech}")
        if any(call.server == WORKFLOWS for call in spare.plan.calls.values()):
            raise PolicyFault("A fallback can't name a workflow here. Write it as `>>a || b`.")
        return spare.plan.root

    return scripts.with_plan(result, with_policy(result.plan, policy, fallback))
