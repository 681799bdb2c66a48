"""Run chains in the background, so that no chain depends on the request or the socket that started it."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

import anyio
from anyio.abc import TaskGroup

from chains.chain import Chain, Failure
from chains.controls import Controls
from chains.executor import ChainExecutor
from chains.timings import Timings
from gateway.conversation.hub import EventHub
from gateway.conversation.reporting import Reporter
from gateway.conversation.session import Session, Sessions
from gateway.store.journal import SqlJournal
from voice.language.narration import Narrator, undo_report
from voice.language.phrasebook import Phrasebook
from voice.language.replies import reply
from voice.language.result import Focus

log = logging.getLogger("saychain.chains")


@dataclass
class Run:
    chain: Chain
    controls: Controls = field(default_factory=Controls)
    stopped: anyio.Event = field(default_factory=anyio.Event)


@dataclass
class Runner:
    executor: ChainExecutor
    journal: SqlJournal
    sessions: Sessions
    hub: EventHub
    phrasebook: Phrasebook
    spoken_characters: int
    tasks: TaskGroup

    def __post_init__(self) -> None:
        self._runs: dict[str, Run] = {}
        self._timings = Timings(self.executor.catalog)

    def running(self, session: Session) -> list[Run]:
        return [
            run for run in self._runs.values() if (run.chain.user, run.chain.session_id) == (session.user, session.id)
        ]

    async def find(self, user: str, chain_id: str) -> Chain | None:
        run = self._runs.get(chain_id)
        return run.chain if run and run.chain.user == user else await self.journal.get(user, chain_id)

    def start(self, chain: Chain, focus: Focus, opening: Sequence[str] = ()) -> Run:
        """`opening` is said first."""
        chain.status = "running"
        run = self._runs[chain.id] = Run(chain)
        self.tasks.start_soon(self._run, run, focus, opening)
        return run

    async def cancel_waiting(self, chain: Chain, opening: Sequence[str] = ()) -> None:
        reporter = self._reporter(chain)
        chain.status, chain.consent.pending, chain.consent.grants = "cancelled", None, {}
        reporter.say(opening)
        chain.speech = reporter.conclude()
        await self.journal.save_chain(chain)
        reporter.stopped()

    async def drop_waiting(self, session: Session) -> bool:
        """Quietly cancel the chain that waits for the session's consent, if there is one."""
        chain = await self.journal.get(session.user, session.waiting_chain) if session.waiting_chain else None
        session.waiting_chain = None
        if chain is None or chain.ended:
            return False
        chain.status, chain.consent.pending, chain.consent.grants = "cancelled", None, {}
        await self.journal.save_chain(chain)
        self._reporter(chain).stopped()
        return True

    async def undo(self, chain: Chain) -> tuple[bool, list[str]]:
        """Whether all that could be undone was, and what to say."""
        moved = chain.context != chain.start_context
        tried = await self.executor.undo(chain, self._reporter(chain).follow)
        whole = bool(tried or moved) and all(step.undo_status == "undone" for step in tried)
        return whole, undo_report(chain, tried, moved)

    async def stop_all(self) -> None:
        """Let each call in flight settle, end any program, and start nothing more."""
        while self._runs:
            runs = list(self._runs.values())
            for run in runs:
                run.controls.cancel()
            for run in runs:
                await run.stopped.wait()

    def _reporter(self, chain: Chain) -> Reporter:
        return Reporter(chain, self.hub, Narrator(self.phrasebook, self.spoken_characters), self._timings)

    async def _run(self, run: Run, focus: Focus, opening: Sequence[str]) -> None:
        chain, reporter = run.chain, self._reporter(run.chain)
        try:
            reporter.started()
            reporter.say(opening)
            await self.executor.run(chain, reporter.follow, run.controls)
            async with self.sessions.edit(chain.user, chain.session_id) as session:
                if run.controls.cancelled and not chain.ended:
                    chain.status, chain.consent.pending, chain.consent.grants = "cancelled", None, {}
                session.absorb(chain, focus)
                if chain.consent.pending:
                    # There is only ever one open question, so a "yes" can't go astray.
                    await self.drop_waiting(session)
                    session.waiting_chain, session.waiting_focus, session.question = chain.id, focus, None
                chain.speech = reporter.conclude()
                await self.journal.save_chain(chain)
                del self._runs[chain.id]
        except Exception:  # One chain's fault must not end the others, nor leave its caller waiting.
            log.exception("Chain %s stopped on an internal error", chain.id)
            chain.status, chain.consent.pending, chain.speech = "failed", None, reply("crashed")
            chain.failure = Failure(
                index=max((step.index for step in chain.steps.values()), default=0), message=chain.speech
            )
            reporter.say([chain.speech])
        finally:
            self._runs.pop(chain.id, None)
            run.stopped.set()
        reporter.stopped()
