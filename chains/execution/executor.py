"""The one executor. It walks a Plan, takes finished steps from the journal, and returns whenever it must wait."""

from __future__ import annotations

from collections.abc import Callable

from chains.execution.approval import ResolvedCall
from chains.execution.chain import Chain, ChainStatus, Failure, Step
from chains.execution.controls import Controls
from chains.execution.dispatch import Dispatcher
from chains.execution.events import Listener
from chains.execution.ports import Authorizer, Denied, Journal, Model
from chains.execution.queues import Queues
from chains.execution.secrecy import RESULT_GONE, lacking
from chains.execution.stepper import Machinery, Stepper, Stop
from chains.execution.walker import Walk
from chains.plan.catalog import Catalog
from chains.plan.limits import ChainLimits
from chains.plan.references import NOT_KEPT, Scope
from chains.undo.before_images import Images
from chains.undo.compensation import Compensator, steps_to_undo
from chains.undo.reconciliation import Reconciler


class ChainExecutor:
    def __init__(
        self,
        catalog: Catalog,
        dispatcher: Dispatcher,
        journal: Journal,
        authorizer: Authorizer,
        limits: ChainLimits,
        clock: Callable[[], float],
        model: Model,
    ) -> None:
        self.catalog, self.authorizer, self.limits, self.clock = catalog, authorizer, limits, clock
        self.reconciler = Reconciler(catalog, dispatcher, journal)
        self._parts = Machinery(
            catalog, dispatcher, Images(catalog, dispatcher), journal, authorizer, limits, clock, model
        )
        self._queues = Queues(dispatcher.locks)
        self._compensator = Compensator(catalog, dispatcher, journal, authorizer)

    async def run(self, chain: Chain, listener: Listener, controls: Controls | None = None) -> None:
        """Run the chain, or carry on with it, until it ends or must wait. The outcome is left in `chain`.

        Raises JournalFailed, with `chain` true to what has happened, if that can't be recorded.
        """
        await self.advance(chain, listener, controls or Controls())
        await self._parts.journal.save_chain(chain)

    async def advance(self, chain: Chain, listener: Listener, controls: Controls) -> None:
        """As `run`, for a caller who has more to add to the chain, and will save it."""
        chain.status, chain.consent.pending, chain.interrupted = "running", None, False
        if chain.stopped_at is not None:  # A new one is saved with its first step.
            await self._parts.journal.save_chain(chain)
        stepper, scope = Stepper(self._parts, chain, listener, controls), Scope(chain.start_context)
        stop = Stop("completed")
        try:
            if not chain.steps:
                await self._parts.authorizer.admit(chain)
                stepper.performer.admit()
            if lost := lacking(chain):
                scope.context = chain.context
                raise Stop("failed", Failure(index=lost.index, message=NOT_KEPT if lost.forgotten else RESULT_GONE))
            walk = Walk(self._parts, chain, stepper, controls, self._queues)
            await walk.visit(chain.plan.root, scope, chain.plan.on_failure)
        except Stop as stopped:
            stop = stopped
        except Denied as denial:
            stop = Stop("failed", Failure(index=0, message=str(denial), denied=True))
        stepper.stop_clock()
        chain.failure, chain.context = stop.failure, scope.context
        if stepper.journal_failure:
            raise stepper.journal_failure
        partway = any(step.status == "failed" and step.undoable for step in chain.steps.values())
        if stop.roll_back and not (chain.past_rollback or partway):
            await self.undo(chain, listener, "failed")
            return
        chain.stop(stop.status, self.clock())

    async def foresee(self, chain: Chain) -> list[ResolvedCall]:
        """What a chain that hasn't started would change. It only makes the reads that those changes rely on."""
        return await Stepper(self._parts, chain, lambda _: None, Controls()).forecast()

    async def undo(self, chain: Chain, listener: Listener, then: ChainStatus | None = None) -> list[Step]:
        """Take back what can be taken back, and return the steps that were tried. An unfinished chain is cancelled."""
        chain.undoing = then or chain.undoing or (chain.status if chain.ended else "cancelled")
        chain.undoing_steps |= {step.key for step in steps_to_undo(chain)}
        await self._parts.journal.save_chain(chain)
        await self._compensator.undo(chain, listener)
        tried = sorted((chain.steps[key] for key in chain.undoing_steps), key=lambda step: -step.position)
        chain.undoing_steps = set()
        chain.stop(chain.undoing, self.clock())
        chain.undoing, chain.undone_at, chain.context = None, self.clock(), chain.start_context
        await self._parts.journal.save_chain(chain)
        return tried
