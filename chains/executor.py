"""The one executor. It walks a Plan, takes finished steps from the journal, and returns whenever it must wait."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

import anyio

from chains.approval import Intent
from chains.catalog import Catalog, ToolSpec
from chains.chain import Chain, ChainStatus, Failure, Step, StepStatus
from chains.compensation import Compensator, inverse
from chains.conditions import evaluate
from chains.controls import Controls
from chains.dispatch import Dispatcher
from chains.events import Listener, StepEvent
from chains.forecast import absorb, forecast, intent
from chains.limits import ChainLimits
from chains.model import Json
from chains.plan import Branch, Call, ForEach, Node, OnFailure, Parallel, Sequence, calls_in
from chains.ports import Authorizer, Journal, OutcomeUnknown, ToolResult, Tools
from chains.references import Scope, Unresolved, resolve, resolve_all


class _Stop(Exception):
    """Unwinds the walk. Siblings in a parallel group settle first."""

    def __init__(self, status: ChainStatus, failure: Failure | None = None, roll_back: bool = False) -> None:
        self.status, self.failure, self.roll_back = status, failure, roll_back


class ChainExecutor:
    def __init__(
        self,
        catalog: Catalog,
        tools: Tools,
        journal: Journal,
        authorizer: Authorizer,
        limits: ChainLimits,
        clock: Callable[[], float],
    ) -> None:
        self.catalog, self.journal, self.authorizer = catalog, journal, authorizer
        self.limits, self.clock = limits, clock
        self.dispatcher = Dispatcher(tools, limits)
        self._compensator = Compensator(catalog, self.dispatcher, journal, authorizer)

    async def run(self, chain: Chain, listener: Listener, controls: Controls | None = None) -> None:
        """Run the chain, or carry on with it, until it ends or needs the user. The outcome is left in `chain`."""
        chain.status, chain.consent.pending = "running", None
        await self.journal.save_chain(chain)
        run = _Run(self, chain, listener, controls or Controls())
        status: ChainStatus
        try:
            await run.visit(chain.plan.root, run.scope, chain.plan.on_failure)
            status, chain.context = "completed", run.scope.context
        except _Stop as stop:
            status, chain.failure, chain.context = stop.status, stop.failure, run.scope.context
            if stop.roll_back and not chain.past_rollback:
                await self.undo(chain, listener)
        run.stop_clock()
        chain.status = status
        if chain.ended:
            chain.consent.grants, chain.consent.pending = {}, None
        await self.journal.save_chain(chain)

    async def undo(self, chain: Chain, listener: Listener) -> list[Step]:
        """Take back what can be taken back. Returns the steps that were tried."""
        tried = await self._compensator.undo(chain, listener)
        chain.undone_at, chain.context = self.clock(), chain.start_context
        await self.journal.save_chain(chain)
        return tried


class _Run:
    """One stretch of a chain, from its start or a resumption to the next stop."""

    def __init__(self, executor: ChainExecutor, chain: Chain, listener: Listener, controls: Controls) -> None:
        self.scope = Scope(chain.start_context)
        self._executor, self._chain, self._listener, self._controls = executor, chain, listener, controls
        self._started, self._program_ms = executor.clock(), 0.0
        self._slots = anyio.Semaphore(executor.limits.parallel_calls)
        self._asking = anyio.Lock()

    def stop_clock(self) -> None:
        self._chain.charged_ms = self._charged_ms()
        self._chain.duration_ms += self._since(self._started)

    def _since(self, moment: float) -> float:
        return (self._executor.clock() - moment) * 1000

    def _charged_ms(self) -> float:
        return self._chain.charged_ms + max(0.0, self._since(self._started) - self._program_ms)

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

    async def _parallel(self, node: Parallel, scope: Scope, policy: OnFailure) -> None:
        stops: list[_Stop] = []
        before = scope.context

        async def settle(step: Node) -> None:
            own = replace(scope)  # Shares outputs, but a loop in one sibling must not move another's position.
            try:
                await self.visit(step, own, policy)
            except _Stop as stop:
                stops.append(stop)
            if own.context is not before:
                scope.context = own.context

        async with anyio.create_task_group() as group:
            for step in node.steps:
                group.start_soon(settle, step)
        if stops:
            raise max(stops, key=lambda stop: (stop.status == "cancelled", stop.status == "failed", not stop.roll_back))

    async def _branch(self, node: Branch, scope: Scope, policy: OnFailure) -> None:
        verdict = evaluate(node.condition, scope)
        sides = {True: node.then, False: node.otherwise}
        for taken_when, side in sides.items():
            if side is not None and verdict is not taken_when:
                await self._skip(side, scope)
        if verdict is not None and (chosen := sides[verdict]) is not None:
            await self.visit(chosen, scope, policy)

    async def _loop(self, node: ForEach, scope: Scope, policy: OnFailure) -> None:
        calls = calls_in(node.body)
        try:
            elements = resolve(node.items, scope)
            if not isinstance(elements, list):
                raise Unresolved("There is no list to go through.")
        except Unresolved as missing:
            self._fail(calls[0].index, str(missing), policy)
            elements = []
        if not elements:
            await self._skip(node.body, scope)
            return
        most = self._executor.limits.calls
        begun = any(f"{scope.key(call.index)}.0" in self._chain.steps for call in calls)
        if not begun and len(self._chain.steps) + len(elements) * len(calls) > most:
            message = f"That would take {len(elements) * len(calls)} calls, and the limit for one chain is {most}."
            self._fail(calls[0].index, message, "halt" if policy == "continue" else policy)
        for _ in scope.rounds(elements):
            await self.visit(node.body, scope, policy)

    async def _skip(self, node: Node, scope: Scope) -> None:
        for call in calls_in(node):
            if scope.key(call.index) not in self._chain.steps:
                await self._record(self._new_step(call, scope, call.displayed()["arguments"], "skipped"))

    async def _call(self, call: Call, scope: Scope, policy: OnFailure) -> None:
        spec = self._executor.catalog[call.server, call.tool]
        step = self._chain.steps.get(scope.key(call.index))
        if step is None:
            async with self._slots:
                step = await self._attempt(call, spec, scope)
        absorb(step, spec, scope)
        if step.status == "failed" and self._controls.cancelled:
            raise _Stop("cancelled")
        if step.status in ("unknown", "sent"):
            # Nothing may build on a step that may or may not have happened.
            self._fail(call.index, step.error or "It was interrupted.", "halt")
        if step.status == "failed":
            self._fail(call.index, step.error or "", policy)

    def _fail(self, index: int, message: str, policy: OnFailure) -> None:
        if policy != "continue":
            raise _Stop("failed", Failure(index=index, message=message), roll_back=policy == "rollback")

    async def _attempt(self, call: Call, spec: ToolSpec, scope: Scope) -> Step:
        self._check_may_go_on(call)
        try:
            arguments = resolve_all(call.arguments, scope)
            problem = " ".join(spec.argument_faults(arguments))
        except Unresolved as missing:
            arguments, problem = call.displayed()["arguments"], str(missing)
        if problem:
            step = self._new_step(call, scope, arguments, "failed")
            step.error = problem
            return await self._record(step)
        await self._authorize(intent(call, spec, arguments))
        async with self._executor.dispatcher.turn(spec):
            self._check_may_go_on(call)
            step = await self._record(self._new_step(call, scope, arguments, "sent"))
            await self._send(step, spec)
            return await self._record(step)

    def _check_may_go_on(self, call: Call) -> None:
        if self._controls.cancelled:
            raise _Stop("cancelled")
        seconds = self._executor.limits.chain_seconds
        if self._charged_ms() > seconds * 1000:
            self._fail(call.index, f"The chain ran past its limit of {seconds:g} seconds.", "halt")

    async def _authorize(self, call: Intent) -> None:
        # One at a time, so that parallel siblings raise a single question, and none slips past it.
        async with self._asking:
            consent = self._chain.consent
            if consent.pending is None:
                consent.pending = await self._executor.authorizer.authorize(self._chain, call, self._forecast)
            if consent.pending is not None:
                raise _Stop("needs_confirmation")

    async def _forecast(self) -> list[Intent]:
        return await forecast(self._chain, self._executor.catalog, self._peek, self._executor.limits.calls)

    async def _peek(self, read: Intent) -> Json | None:
        if await self._executor.authorizer.authorize(self._chain, read, self._forecast):
            return None
        result = await self._executor.dispatcher.send(self._executor.catalog[read.server, read.tool], read.arguments)
        return result.output if result.error is None else None

    async def _send(self, step: Step, spec: ToolSpec) -> None:
        started = self._executor.clock()
        result = ToolResult(None, "It was stopped.")
        try:
            with self._controls.stoppable() if spec.traits.program else nullcontext():
                result = await self._executor.dispatcher.send(spec, step.arguments, self._chain.call_id(step))
        except OutcomeUnknown as lost:
            step.status, step.error = "unknown", str(lost)
        else:
            step.status = "completed" if result.error is None else "failed"
            step.output, step.error = result.output, result.error
            step.undo = inverse(spec, step.arguments, result.output) if result.error is None else None
        step.irreversible = spec.irreversible
        step.duration_ms = self._since(started)
        if spec.traits.program:
            self._program_ms += step.duration_ms

    def _new_step(self, call: Call, scope: Scope, arguments: Json, status: StepStatus) -> Step:
        return Step(
            key=scope.key(call.index),
            index=call.index,
            position=len(self._chain.steps),
            server=call.server,
            tool=call.tool,
            arguments=arguments,
            status=status,
        )

    async def _record(self, step: Step) -> Step:
        self._chain.steps[step.key] = step
        await self._executor.journal.save_step(self._chain, step)
        self._listener(StepEvent(self._chain, step, "starting" if step.status == "sent" else step.status))
        return step
