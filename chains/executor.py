"""The one executor. It walks a Plan, takes finished steps from the journal, and returns whenever it must wait."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import anyio

from chains.approval import Intent
from chains.catalog import Catalog
from chains.chain import Chain, ChainStatus, Failure, Step
from chains.compensation import Compensator
from chains.conditions import evaluate
from chains.controls import Controls
from chains.dispatch import Dispatcher
from chains.events import Listener
from chains.forecast import absorb
from chains.images import Images
from chains.limits import ChainLimits
from chains.plan import Branch, Call, Fallback, ForEach, Node, OnFailure, Parallel, Sequence, calls_in
from chains.ports import Authorizer, Denied, Journal
from chains.reconciliation import Reconciler
from chains.references import Scope, Unresolved, resolve
from chains.stepping import Machinery, Stepper, Stop


class ChainExecutor:
    def __init__(
        self,
        catalog: Catalog,
        dispatcher: Dispatcher,
        journal: Journal,
        authorizer: Authorizer,
        limits: ChainLimits,
        clock: Callable[[], float],
    ) -> None:
        self.catalog, self.authorizer, self.limits, self.clock = catalog, authorizer, limits, clock
        self.reconciler = Reconciler(catalog, dispatcher, journal)
        self._parts = Machinery(catalog, dispatcher, Images(catalog, dispatcher), journal, authorizer, limits, clock)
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
            await _Walk(self._parts, chain, stepper, controls).visit(chain.plan.root, scope, chain.plan.on_failure)
        except Stop as stopped:
            stop = stopped
        except Denied as denial:
            stop = Stop("failed", Failure(index=0, message=str(denial), denied=True))
        stepper.stop_clock()
        chain.failure, chain.context = stop.failure, scope.context
        if stepper.journal_failure:
            raise stepper.journal_failure
        if stop.roll_back and not chain.past_rollback:
            await self.undo(chain, listener, "failed")
            return
        chain.stop(stop.status, self.clock())

    async def foresee(self, chain: Chain) -> list[Intent]:
        """What a chain that hasn't started would change. It only makes the reads that those changes rely on."""
        return await Stepper(self._parts, chain, lambda _: None, Controls()).forecast()

    async def undo(self, chain: Chain, listener: Listener, then: ChainStatus | None = None) -> list[Step]:
        """Take back what can be taken back, and return the steps that were tried. An unfinished chain is cancelled."""
        chain.undoing = then or chain.undoing or (chain.status if chain.ended else "cancelled")
        await self._parts.journal.save_chain(chain)
        tried = await self._compensator.undo(chain, listener)
        chain.stop(chain.undoing, self.clock())
        chain.undoing, chain.undone_at, chain.context = None, self.clock(), chain.start_context
        await self._parts.journal.save_chain(chain)
        return tried


class _Walk:
    def __init__(self, parts: Machinery, chain: Chain, stepper: Stepper, controls: Controls) -> None:
        self._parts, self._chain, self._stepper, self._controls = parts, chain, stepper, controls

    async def visit(self, node: Node, scope: Scope, inherited: OnFailure) -> None:
        policy = node.on_failure or inherited
        match node:
            case Call():
                await self._call(node, scope, policy)
            case Sequence():
                for step in node.steps:
                    await self.visit(step, scope, policy)
            case Parallel():
                await self._parallel(node, scope, policy)
            case Branch():
                await self._branch(node, scope, policy)
            case ForEach():
                await self._loop(node, scope, policy)
            case Fallback():
                await self._fallback(node, scope, policy)

    async def _call(self, call: Call, scope: Scope, policy: OnFailure) -> None:
        step = await self._stepper.settle(call, scope)
        absorb(step, self._parts.catalog[call.server, call.tool], scope)
        if step.status == "failed" and self._controls.cancelled:
            raise Stop("cancelled")
        if step.status == "failed":
            _fail(call.index, step.error or "", policy)
        if step.status in ("unknown", "sent") and not step.passed_over:
            # Nothing may build on a step that may or may not have happened, unless the user says so.
            if self._controls.paused:
                raise Stop("paused")
            raise Stop("failed", Failure(index=call.index, message=step.error or "It was interrupted."))

    async def _parallel(self, node: Parallel, scope: Scope, policy: OnFailure) -> None:
        stops: list[Stop] = []
        before = scope.context

        async def settle(step: Node) -> None:
            own = replace(scope)  # Shares outputs, but a loop in one sibling must not move another's position.
            try:
                await self.visit(step, own, policy)
            except Stop as stop:
                stops.append(stop)
            if own.context is not before:
                scope.context = own.context

        async with anyio.create_task_group() as group:
            for step in node.steps:
                group.start_soon(settle, step)
        if stops:
            rank = ("paused", "needs_confirmation", "failed", "cancelled").index
            raise max(stops, key=lambda stop: (rank(stop.status), stop.final, not stop.roll_back))

    async def _branch(self, node: Branch, scope: Scope, policy: OnFailure) -> None:
        verdict = evaluate(node.condition, scope)
        sides = {True: node.then, False: node.otherwise}
        for taken_when, side in sides.items():
            if side is not None and verdict is not taken_when:
                await self._skip(side, scope)
        if verdict is not None and (chosen := sides[verdict]) is not None:
            await self.visit(chosen, scope, policy)

    async def _fallback(self, node: Fallback, scope: Scope, policy: OnFailure) -> None:
        for tried, option in enumerate(node.steps[:-1], 1):
            try:
                await self.visit(option, scope, "halt")
            except Stop as stop:
                if stop.final:
                    raise
            else:
                for unneeded in node.steps[tried:]:
                    await self._skip(unneeded, scope)
                return
        await self.visit(node.steps[-1], scope, policy)

    async def _loop(self, node: ForEach, scope: Scope, policy: OnFailure) -> None:
        calls = calls_in(node.body)
        try:
            elements = resolve(node.items, scope)
            if not isinstance(elements, list):
                raise Unresolved("There is no list to go through.")
        except Unresolved as missing:
            if not missing.for_want_of_a_step:
                _fail(calls[0].index, str(missing), policy)
            elements = []
        if not elements:
            await self._skip(node.body, scope)
            return
        most, needed = self._parts.limits.calls, len(elements) * len(calls)
        begun = any(f"{scope.key(call.index)}.0" in self._chain.steps for call in calls)
        if not begun and len(self._chain.steps) + needed > most:
            message = f"That would take {needed} calls, and the limit for one chain is {most}."
            raise Stop("failed", Failure(index=calls[0].index, message=message), roll_back=policy == "rollback")
        rounds = scope.rounds(elements)
        try:
            for _ in rounds:
                await self.visit(node.body, scope, policy)
        finally:
            rounds.close()  # A fallback may go on with this scope.

    async def _skip(self, node: Node, scope: Scope) -> None:
        for call in calls_in(node):
            await self._stepper.skip(call, scope)


def _fail(index: int, message: str, policy: OnFailure) -> None:
    if policy != "continue":
        raise Stop("failed", Failure(index=index, message=message), roll_back=policy == "rollback", final=False)
