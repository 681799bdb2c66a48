"""Run and undo chains in the background, so that none depends on the request or the socket that started it."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

import anyio
from anyio.abc import TaskGroup

from chains.execution.chain import Chain, Failure
from chains.execution.concealing import conceal
from chains.execution.executor import ChainExecutor
from chains.execution.ports import JournalFailed, Superseded
from chains.execution.timings import Timings
from chains.plan.references import Context
from chains.plan.rewriting import redo_plan
from gateway import metrics
from gateway.logs import CHAIN_ID
from gateway.runs.counters import count_stop, count_undo
from gateway.runs.floor import Floors
from gateway.runs.hub import EventHub
from gateway.runs.microphones import Microphones
from gateway.runs.queue import TurnQueue
from gateway.runs.reporter import Reporter
from gateway.runs.run import Run
from gateway.runs.tool_relay import RunAttendant
from gateway.sessions import Session, Sessions
from gateway.store.journal import SqlJournal
from voice.language.replies import reply
from voice.nlu.grounding.aliases import aliases_in, with_aliases
from voice.nlu.result import Focus
from voice.responses.narration import Narrator
from voice.responses.reports import interruption_report, undo_report

log = logging.getLogger("saychain.chains")
_PROGRAM_GRACE_SECONDS = 3


@dataclass
class Runner:
    executor: ChainExecutor
    journal: SqlJournal
    sessions: Sessions
    hub: EventHub
    narrator: Callable[[], Narrator]
    tasks: TaskGroup

    def __post_init__(self) -> None:
        self.runs: dict[str, Run] = {}
        self.paused: dict[str, Chain] = {}
        self.timings = Timings(self.executor.catalog)
        self._unsaved: dict[str, Chain] = {}
        self._catching_up = anyio.Lock()
        self._closing = False
        self.floors = Floors()
        self.queue = TurnQueue(self.runs, self.executor.clock)
        self.microphones = Microphones()

    def running(self, session: Session) -> list[Run]:
        return [
            run for run in self.runs.values() if (run.chain.user, run.chain.session_id) == (session.user, session.id)
        ]

    async def find(self, user: str, chain_id: str) -> Chain | None:
        run = self.runs.get(chain_id)
        held = run.chain if run else self.paused.get(chain_id) or self._unsaved.get(chain_id)
        return held if held and held.user == user else await self.journal.get(user, chain_id)

    async def paused_of(self, user: str) -> list[Chain]:
        return [chain for chain in self.paused.values() if chain.user == user]

    async def at_work_for(self, user: str) -> list[Chain]:
        return [run.chain for run in self.runs.values() if run.chain.user == user]

    async def is_busy(self, session: Session) -> bool:
        return bool(self.running(session))

    @asynccontextmanager
    async def turn_in(self, user: str, session_id: str) -> AsyncIterator[Session]:
        """The session, for a turn that may start or steer its chains."""
        await self.catch_up_journal()
        async with self.sessions.edit(user, session_id) as session:
            yield session

    async def catch_up_journal(self) -> None:
        """Record what couldn't be recorded before. A turn must wait for that, or it would act on stale history."""
        for chain in list(self._unsaved.values()):
            async with self._catching_up:
                if chain.id in self._unsaved:
                    try:
                        await self.journal.save_whole(chain)
                    except Superseded:
                        self.paused.pop(chain.id, None)
                    await self._release(chain)
                    del self._unsaved[chain.id]

    async def recover(self, workspace: str) -> None:
        """Take up the chains that an earlier process left. Nothing resumes unasked."""
        for chain in reversed(await self.journal.unfinished()):
            if chain.workspace == workspace:
                await self.take_up(chain)

    async def take_up(self, chain: Chain) -> None:
        chain.consent.grants = {}  # What was approved may have changed while nobody was watching.
        if chain.status == "running" or chain.undoing:
            await self.executor.reconciler.reconcile(chain)
            chain.stop("paused", self.executor.clock())
            chain.interrupted = True
            metrics.TAKEOVERS.inc()
        if chain.interrupted:
            chain.speech = self.hub.redactor.text(interruption_report(chain))
            log.warning("%s", chain.speech, extra={"details": {"chainId": chain.id}})
        if chain.status == "paused":
            self.paused[chain.id] = chain
        await self.journal.save_chain(chain)

    def start(self, chain: Chain, focus: Focus | None, opening: Sequence[str] = ()) -> Run:
        """`opening` is said first. With no `focus`, its session has no further turn, so needn't learn how it ended."""
        if chain.stopped_at is None:
            conceal(chain, self.executor.catalog)
        chain.status = "running"
        return self._launch(Run(chain), partial(self._go_forward, focus, opening))

    def undo(self, chain: Chain) -> Run:
        if chain.status == "needs_confirmation":  # Its question is closed from this moment.
            chain.stop("paused", self.executor.clock())
        return self._launch(Run(chain, undoing=True), self._go_back)

    async def cancel_idle(self, chain: Chain, opening: Sequence[str] = (), aloud: bool = True) -> None:
        """End a chain that is paused, or waiting for consent."""
        reporter = self._reporter(chain)
        self.paused.pop(chain.id, None)
        chain.stop(chain.undoing or "cancelled", self.executor.clock())
        chain.undoing, chain.undoing_steps = None, set()
        if aloud:
            reporter.say(opening)
            chain.speech = reporter.conclude()
        await self.journal.save_chain(chain)
        if chain.redo_of and not chain.steps and (original := await self.find(chain.user, chain.redo_of)):
            original.redoable, original.redone = True, original.redone - chain.redoes
            await self.journal.save_chain(original)
        count_stop(chain, had_ended=False)
        reporter.stopped()

    async def drop_waiting(self, session: Session) -> bool:
        """Quietly cancel the chain that waits for the session's consent, if there is one."""
        chain_id = session.dialogue.waiting_chain
        chain = await self.journal.get(session.user, chain_id) if chain_id else None
        session.dialogue.end_wait(chain_id)
        if chain is None or chain.status != "needs_confirmation":
            return False
        await self.cancel_idle(chain, aloud=False)
        return True

    async def stop_all(self) -> None:
        """Let each call in flight settle, and leave the rest to be resumed. A program only gets a moment."""
        self._closing = True
        for run in self.runs.values():
            run.controls.paused = True
        with anyio.move_on_after(_PROGRAM_GRACE_SECONDS):
            await self._all_stopped()
        for run in self.runs.values():
            run.controls.cut_short()
        await self._all_stopped()

    async def _all_stopped(self) -> None:
        while self.runs:
            await next(iter(self.runs.values())).stopped.wait()

    def _reporter(self, chain: Chain) -> Reporter:
        return Reporter(chain, self.hub, self.narrator(), self.timings, self.executor.catalog)

    def _launch(self, run: Run, job: Callable[[Run, Reporter], Awaitable[None]]) -> Run:
        assert run.chain.id not in self.runs
        self.paused.pop(run.chain.id, None)
        self.runs[run.chain.id], run.controls.paused = run, self._closing
        self.tasks.start_soon(self._supervise, run, job)
        return run

    async def _claim(self, chain: Chain) -> None:
        """Make it this process's. With only one, it is."""

    async def _release(self, chain: Chain) -> None:
        """It is at rest, and all of it is recorded."""

    async def _supervise(self, run: Run, job: Callable[[Run, Reporter], Awaitable[None]]) -> None:
        chain, reporter, had_ended = run.chain, self._reporter(run.chain), run.chain.ended
        CHAIN_ID.set(chain.id)
        try:
            await self._attempt(run, job, reporter)
        finally:
            run.closing = True
            if chain.id not in self._unsaved:
                with anyio.CancelScope(shield=True):
                    await self._release(chain)
            del self.runs[chain.id]
            if chain.status == "paused" and not run.superseded:
                self.paused[chain.id] = chain
            run.claimed.set()
            run.finish()
            self.queue.look_again()
        if not run.superseded:
            count_stop(chain, had_ended)
            reporter.undone() if run.undoing and chain.ended else reporter.stopped()

    async def _attempt(self, run: Run, job: Callable[[Run, Reporter], Awaitable[None]], reporter: Reporter) -> None:
        chain = run.chain
        try:
            await self._claim(chain)
            run.claimed.set()
            await job(run, reporter)
        except Superseded:
            log.warning("Chain %s stopped here, since another replica has acted on it.", chain.id)
            run.superseded, run.verdict = (
                True,
                {"speech": reply("takenOver")} | ({"status": "failed"} if run.undoing else {}),
            )
            chain.stop("failed", self.executor.clock())
            with suppress(JournalFailed):
                run.chain = await self.journal.get(chain.user, chain.id) or chain
        except JournalFailed as failure:
            log.error("Chain %s couldn't be recorded: %s", chain.id, failure)
            self._unsaved[chain.id] = chain
            if chain.undoing or not chain.ended:
                chain.stop("paused", self.executor.clock())
                chain.interrupted = True
            chain.speech = reporter.said_after(reply("unrecorded", reason=str(failure), paused=not chain.ended))
            run.verdict = {"status": "failed"} if run.undoing and chain.ended and not chain.undone_at else {}
        except Exception:  # One chain's fault must not end the others, nor leave its caller waiting.
            log.exception("Chain %s stopped on an internal error", chain.id)
            self._unsaved[chain.id] = chain
            chain.stop("failed", self.executor.clock())
            chain.speech = reporter.said_after(reply("crashed"))
            chain.failure = Failure(
                index=max((step.index for step in chain.steps.values()), default=0), message=reply("crashed")
            )

    async def _go_forward(self, focus: Focus | None, opening: Sequence[str], run: Run, reporter: Reporter) -> None:
        chain, controls = run.chain, run.controls
        controls.attendant = RunAttendant(run, reporter, self.executor.limits.approval_seconds, self.executor.clock)
        controls.user_is_quiet = partial(self.floors.until_free, chain.user, chain.session_id)
        await self.executor.authorizer.foresee_secrets(chain)
        reporter.started()
        reporter.say(opening)
        while True:
            await self.executor.advance(chain, reporter.follow, controls)
            count_undo(chain.steps.values())  # Only a rollback has tried any.
            if focus is None and chain.ended:
                chain.speech = reporter.conclude()
                await self.journal.save_chain(chain)
                return
            async with self.sessions.edit(chain.user, chain.session_id) as session:
                # The user may have spoken again while the executor was stopping.
                if controls.cancelled and not chain.ended:
                    chain.stop("cancelled", self.executor.clock())
                if chain.status == "paused" and not (controls.paused or chain.awaits_client):
                    continue
                chain.interrupted = chain.status == "paused" and self._closing and not chain.awaits_client
                if chain.interrupted:  # As after a restart, which another replica may never have.
                    chain.consent.grants = {}
                session.absorb(chain, focus or Focus())
                session.dialogue.keep_from(chain, self.executor.catalog)
                if chain.consent.pending:
                    if await self.drop_waiting(session) or session.dialogue.question:
                        reporter.say([reply("superseded")])
                    session.opened_by = session.opened_by or chain.started_by
                    session.dialogue.ask_consent(chain.id, focus or Focus())
                chain.speech = reporter.conclude()
                await self.journal.save_chain(chain)
            return

    async def _go_back(self, run: Run, reporter: Reporter) -> None:
        chain, reached = run.chain, run.chain.context
        await self.executor.reconciler.reconcile(chain)
        chain.redoable = True
        tried = await self.executor.undo(chain, reporter.follow)
        count_undo(tried)
        moved = reached != chain.start_context
        async with self.sessions.edit(chain.user, chain.session_id) as session:
            session.dialogue.end_undo()
            if moved and _same(session.context, reached):
                session.move_to(chain.start_context)
        undone = [step for step in chain.steps.values() if step.undo_status == "undone"]
        if redo_plan(chain, self.executor.catalog) is None:
            chain.redoable = False
        whole = all(step.undo_status == "undone" for step in tried) and bool(undone or moved or not chain.past_rollback)
        speech = reporter.said_after(*undo_report(chain, tried, moved))
        run.verdict = {"status": "completed" if whole else "failed", "speech": speech}
        await self.journal.save_chain(chain)


def _same(one: Context, other: Context) -> bool:
    """An alias that a chain has forgotten is empty there, and is gone from its session."""
    return with_aliases(one, aliases_in(one)) == with_aliases(other, aliases_in(other))
