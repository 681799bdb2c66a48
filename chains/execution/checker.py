"""Decide conditions and gates. A judge is asked once: its verdicts are kept with the chain."""

from __future__ import annotations

from dataclasses import replace

from chains.execution.chain import Chain
from chains.execution.controls import Controls
from chains.execution.prompts import Performer
from chains.execution.secrecy import is_secret
from chains.execution.stepper import Machinery, Stop
from chains.execution.verdicts import GateResult, Verdict
from chains.plan.coercion import as_text, text_of
from chains.plan.conditions import AllOf, AnyOf, Compare, Judged, Not, Predicate, Succeeded, evaluate, leaves, values_in
from chains.plan.nodes import Gate, calls_in
from chains.plan.outputs import is_aside, output_of
from chains.plan.references import Combined, Constant, Output, Scope, Unresolved, Value, display, resolve, sources
from chains.symbolic.problems import warning

_LONGEST_FINDING = 80


class Checker:
    def __init__(self, parts: Machinery, chain: Chain, performer: Performer, controls: Controls) -> None:
        self._parts, self._chain, self._performer, self._controls = parts, chain, performer, controls

    async def holds(self, condition: Predicate, scope: Scope, key: str, index: int) -> bool | None:
        """Raises Stop and ModelFailed. No judge is asked if the plain tests settle it."""
        outcome = evaluate(condition, scope, await self._judged(condition, scope, key, index))
        needed = {one.index for value in values_in(condition) for one in sources(value) if isinstance(one, Output)}
        if outcome is None and needed & scope.undecided:
            self._warn(warning("undecided"))
        elif outcome is None and all(index in scope.outputs for index in needed):
            self._warn(warning("untold", test=self._described(condition)))
        return outcome

    def _warn(self, words: str) -> None:
        self._chain.warnings = tuple(dict.fromkeys([*self._chain.warnings, words]))

    async def check(self, gate: Gate, scope: Scope, key: str, attempts: int) -> GateResult:
        """Raises Stop and ModelFailed. What can't be told has not passed."""
        index = self.checked(gate)[-1]
        judged = await self._judged(gate.condition, scope, f"{key}, try {attempts}", index)
        parts = gate.condition.operands if isinstance(gate.condition, AllOf) else (gate.condition,)
        verdicts = tuple(self._verdict(part, scope, judged) for part in parts)
        passed = all(verdict.passed for verdict in verdicts)
        specs = (self._parts.catalog[call.server, call.tool] for call in calls_in(gate))
        again = attempts <= gate.retries and all(spec.traits.read_only or spec.traits.idempotent for spec in specs)
        again &= any(call.index not in scope.skipped for call in calls_in(gate) if not call.lookup)
        return GateResult(
            index=index, passed=passed, attempts=attempts, retry_required=again and not passed, criteria=verdicts
        )

    @staticmethod
    def checked(gate: Gate) -> list[int]:
        """The calls whose output a gate looks at."""
        value, calls = output_of(gate.body), calls_in(gate)
        found = [one.index for one in sources(value) if isinstance(one, Output)] if value else []
        return found or [call.index for call in calls if not is_aside(call)] or [calls[-1].index]

    async def _judged(self, condition: Predicate, scope: Scope, key: str, index: int) -> dict[str, Verdict]:
        tests = [test for test in leaves(condition) if isinstance(test, Judged)]
        if not tests or evaluate(condition, scope) is not None:
            return {}
        found: dict[str, Verdict] = {}
        for number, subject in enumerate({test.subject.model_dump_json(): test.subject for test in tests}.values()):
            own, place = [test for test in tests if test.subject == subject], f"{key}, text {number}"
            if place not in self._chain.verdicts:
                try:
                    text = text_of(resolve(subject, scope))
                    criteria = tuple(as_text(resolve(test.criterion, scope)) for test in own)
                except Unresolved:
                    continue
                verdicts = await self._performer.judge(place, index, text, criteria)
                if verdicts is None:
                    raise Stop("cancelled" if self._controls.cancelled else "paused")
                if is_secret(subject, self._chain, index):  # A judge's reason may quote what it judged.
                    verdicts = tuple(one.model_copy(update={"reason": ""}) for one in verdicts)
                # Asked again after a crash, a judge might choose the other branch, and then both would run.
                self._chain.verdicts[place] = verdicts
                await self._parts.journal.save_chain(self._chain)
            found |= {test.key: one for test, one in zip(own, self._chain.verdicts[place], strict=True)}
        return found

    def _verdict(self, test: Predicate, scope: Scope, judged: dict[str, Verdict]) -> Verdict:
        if isinstance(test, Judged) and test.key in judged:
            return judged[test.key]
        outcome = evaluate(test, scope, judged)
        reason = "it holds" if outcome else self._finding(test, scope)
        return Verdict(criterion=self._described(test), passed=outcome is True, reason=reason)

    def _finding(self, test: Predicate, scope: Scope) -> str:
        if isinstance(test, Judged):
            return "it wasn't judged"
        test = test.operand if isinstance(test, Not) else test
        if not isinstance(test, Compare) or self._lookup(test):
            return "it doesn't hold"
        try:
            found = resolve(test.left, replace(scope, testing=True))
        except Unresolved as missing:
            return "the step gave nothing to test" if missing.for_want_of_a_step else "the output has no such value"
        # A text may be a secret, and reasons are spoken and audited.
        return f"it is {as_text(found)[:_LONGEST_FINDING]}" if isinstance(found, int | float) else "it doesn't hold"

    def _described(self, test: Predicate) -> str:
        match test:
            case Judged():
                return test.wording
            case Succeeded():
                return "succeeded"
            case Not(operand=Compare(operator="contains" | "is") as inner):
                verb = "does not contain" if inner.operator == "contains" else "is not"
                return f"{_named(inner.left)} {verb} {_named(inner.right)}".strip()
            case Not():
                return f"not {self._described(test.operand)}"
            case AllOf() | AnyOf():
                return (" and " if isinstance(test, AllOf) else " or ").join(map(self._described, test.operands))
        return self._lookup(test) or f"{_named(test.left)} {test.operator} {_named(test.right)}".strip()

    def _lookup(self, test: Compare) -> str:
        call = self._chain.plan.calls.get(test.left.index) if isinstance(test.left, Output) else None
        return call.text if call and call.lookup else ""


def _named(value: Value) -> str:
    if isinstance(value, Combined) and value.how in ("latest", "merged"):
        return ""
    if isinstance(value, Combined) and value.how in ("text", "field"):
        return ".".join(str(part.value) for part in value.parts[1:] if isinstance(part, Constant))
    return ".".join(value.path) if isinstance(value, Output) else as_text(display(value))
