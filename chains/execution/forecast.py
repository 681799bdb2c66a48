"""Look ahead through a Plan for the changes it will make, so that the user can be asked about real targets.

Reads that later steps rely on are tried now. A wrong guess is harmless: approval is bound to exact calls,
so a call that wasn't foreseen is asked about when its turn comes.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from chains.execution.approval import Flag, ResolvedCall
from chains.execution.chain import Chain, Step
from chains.model import Json
from chains.plan.catalog import Catalog, RiskLevel, ToolSpec
from chains.plan.conditions import evaluate
from chains.plan.footprint import Footprint, footprint, outermost
from chains.plan.nodes import Branch, Call, Fallback, ForEach, Gate, Node, calls_in, children, inputs, walk
from chains.plan.offers import pick
from chains.plan.references import Item, Output, Scope, Unresolved, display, resolve, sources
from chains.plan.templates import fill, holds

Peek = Callable[[ResolvedCall], Awaitable[Json | None]]
"""Makes a read-only call outside the journal, and gives its output if it worked."""


def elements_of(loop: ForEach, scope: Scope, catalog: Catalog) -> Any:
    """Raises Unresolved. What is in a folder is moved or deleted with it, so it has no round of its own."""
    elements, call = resolve(loop.items, scope), loop.body
    if not (isinstance(call, Call) and isinstance(elements, list)):
        return elements
    removed = (call.arguments.get(name) for name in catalog[call.server, call.tool].traits.removes)
    return outermost(elements) if Item() in removed else elements


def intent(call: Call, spec: ToolSpec, arguments: Json) -> ResolvedCall:
    spec = spec.for_call(arguments)
    traits = spec.traits
    targets = tuple(str(arguments[name]) for name in traits.changes + traits.removes if name in arguments)
    flags: dict[Flag, bool] = {
        "destructive": traits.destructive or any(r.destructive and r.applies(arguments) for r in traits.risk_rules),
        "irreversible": spec.irreversible,
    }
    return ResolvedCall(
        index=call.index,
        command=call.command,
        server=call.server,
        tool=call.tool,
        arguments=arguments,
        risk=spec.risk(arguments),
        targets=targets,
        tries=1 + call.retries,
        routine=bool(traits.routine_if and holds(traits.routine_if, arguments=arguments)),
        flags=frozenset(flag for flag, present in flags.items() if present),
    )


def absorb(step: Step, spec: ToolSpec, scope: Scope) -> None:
    """Make what a settled step produced visible to the steps after it."""
    step.show_to(scope)
    _note_traits(step.index, step.output, spec, scope)
    undecided_if = spec.traits.undecided_if
    if undecided_if and step.attempts and holds(undecided_if, arguments=step.arguments, result=step.output):
        scope.undecided.add(step.index)
    if assigns := spec.traits.assigns:
        name = fill(assigns.variable, arguments=step.arguments)
        if step.status == "completed":
            scope.context, scope.unassigned = assigns.apply(scope.context, step.arguments), scope.unassigned - {name}
        else:
            scope.unassigned |= {name}


def _note_traits(index: int, output: Json | None, spec: ToolSpec, scope: Scope) -> None:
    scope.inconclusive.discard(index)
    if spec.traits.offers:
        scope.pickers[index] = partial(pick, spec.traits.offers)
    if spec.traits.inconclusive_if and holds(spec.traits.inconclusive_if, result=output):
        scope.inconclusive.add(index)


def gate_key(gate: Gate, scope: Scope) -> str:
    return f"gate {scope.key(calls_in(gate)[0].index)} at depth {len(scope.tries)}"


async def forecast(chain: Chain, catalog: Catalog, peek: Peek, most: int) -> list[ResolvedCall]:
    """The calls to come that change things or may be risky, in running order; at most one more than `most`."""
    walker = _Walker(chain, catalog, peek, most)
    await walker.visit(chain.plan.root, conditional=False)
    return walker.intents


class _Walker:
    def __init__(self, chain: Chain, catalog: Catalog, peek: Peek, most: int) -> None:
        self.intents: list[ResolvedCall] = []
        self._steps, self._catalog, self._peek, self._most = chain.steps, catalog, peek, most
        self._scope, self._skipped = Scope(chain.start_context), chain.skipped
        self._written: set[str] = set()
        self._gates = chain.gates
        self._relied_on = {
            index for node in walk(chain.plan.root) if not isinstance(node, Gate) for index in _outputs_used(node)
        }
        self._guessed: set[int] = set()
        self._changes_ahead = False

    async def visit(self, node: Node, conditional: bool) -> None:
        if len(self.intents) > self._most:
            return
        match node:
            case Call():
                await self._call(node, conditional)
            case Branch():
                await self._branch(node, conditional)
            case ForEach():
                await self._loop(node, conditional)
            case Gate():
                result, outer = self._gates.get(gate_key(node, self._scope)), self._scope.tries
                self._scope.tries = (*outer, result.attempts - (not result.retry_required) if result else 0)
                await self.visit(node.body, conditional)
                self._scope.tries = outer
            case Fallback():
                for tried, option in enumerate(node.steps):
                    await self.visit(option, conditional or tried > 0)
            case _:
                for child in children(node):
                    await self.visit(child, conditional)

    async def _branch(self, node: Branch, conditional: bool) -> None:
        doubtful = not self._guessed.isdisjoint(_outputs_used(node))
        verdict = None if doubtful else evaluate(node.condition, self._scope)
        for side, taken_when in ((node.then, True), (node.otherwise, False)):
            if side is not None and verdict in (taken_when, None):
                await self.visit(side, conditional or verdict is None)

    async def _loop(self, node: ForEach, conditional: bool) -> None:
        try:
            elements = elements_of(node, self._scope, self._catalog)
        except Unresolved:
            elements = None
        if not isinstance(elements, list):
            await self.visit(node.body, conditional)
            return
        for _ in self._scope.rounds(elements):
            await self.visit(node.body, conditional)

    async def _call(self, call: Call, conditional: bool) -> None:
        spec = self._catalog[call.server, call.tool]
        if step := self._steps.get(self._scope.key(call.index)):
            absorb(step, spec, self._scope)
            return
        if call.command in self._skipped:
            return
        known: Json = {}
        for name, value in call.arguments.items():
            with suppress(Unresolved):
                known[name] = spec.resolved(name, value, self._scope)
        pending = call.arguments.keys() - known.keys()
        spec = spec if pending else spec.for_call(known)
        if spec.traits.assigns and not pending:
            self._scope.context = spec.traits.assigns.apply(self._scope.context, known)
        if not spec.traits.read_only or spec.traits.reveals or spec.risk(known) is not RiskLevel.LOW:
            shown = {name: known[name] if name in known else display(value) for name, value in call.arguments.items()}
            self._expect(intent(call, spec, shown), footprint(spec, known, pending), not pending, conditional)
        self._changes_ahead |= not spec.traits.read_only
        # What is picked from a page that is about to change would only be asked about twice.
        stale = self._changes_ahead and any(offer.fleeting for offer in spec.traits.offers.values())
        if spec.traits.read_only and spec.kind == "tool" and call.index in self._relied_on and not (pending or stale):
            await self._try_read(intent(call, spec, known))

    async def _try_read(self, read: ResolvedCall) -> None:
        output = await self._peek(read)
        if output is not None:
            self._scope.outputs[read.index] = output
            _note_traits(read.index, output, self._catalog[read.server, read.tool], self._scope)
        if self._changes_ahead:
            self._guessed.add(read.index)

    def _expect(self, change: ResolvedCall, touched: Footprint, resolved: bool, conditional: bool) -> None:
        steady = resolved and not any(map(self._changed_earlier, change.targets))
        update = {"resolved": resolved, "conditional": conditional, "targets": change.targets if steady else ()}
        self.intents.append(change.model_copy(update=update))
        for path in touched.writes:
            self._written.update([path, *(f"{folder}/" for folder in _folders_above(path))])

    def _changed_earlier(self, target: str) -> bool:
        """`_written` holds each changed path, and each folder above one with a slash after it.

        What a program might touch doesn't count: if it does change a target, the user is asked again.
        """
        return not self._written.isdisjoint([target, f"{target}/", *_folders_above(target)])


def _outputs_used(node: Node) -> list[int]:
    return [one.index for value in inputs(node) for one in sources(value) if isinstance(one, Output)]


def _folders_above(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]
