"""The one predicate language, used by branches. Predicates are data: nothing is evaluated as code."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

from chains.model import Frozen
from chains.references import Output, Scope, Unresolved, Value, resolve

Operator = Literal["==", "!=", "<", "<=", ">", ">=", "contains"]


class Compare(Frozen):
    kind: Literal["compare"] = "compare"
    left: Value
    operator: Operator
    right: Value


class Succeeded(Frozen):
    kind: Literal["succeeded"] = "succeeded"
    index: int


class Not(Frozen):
    kind: Literal["not"] = "not"
    operand: Predicate


class AllOf(Frozen):
    kind: Literal["all"] = "all"
    operands: tuple[Predicate, ...]


class AnyOf(Frozen):
    kind: Literal["any"] = "any"
    operands: tuple[Predicate, ...]


Predicate = Annotated[Compare | Succeeded | Not | AllOf | AnyOf, Field(discriminator="kind")]
for _model in (Not, AllOf, AnyOf):
    _model.model_rebuild()


def _contains(whole: Any, part: Any) -> bool:
    # Speech has no capitals, so text is compared without them.
    if isinstance(whole, str):
        return str(part).casefold() in whole.casefold()
    return part in whole


_OPERATORS: dict[Operator, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "contains": _contains,
}


def evaluate(predicate: Predicate, scope: Scope) -> bool | None:
    """True, false, or None when it can't be told: then neither side of a branch may run."""
    match predicate:
        case Succeeded():
            return scope.succeeded.get(predicate.index)
        case Not():
            inner = evaluate(predicate.operand, scope)
            return None if inner is None else not inner
        case AllOf() | AnyOf():
            decisive = isinstance(predicate, AnyOf)
            verdicts = [evaluate(operand, scope) for operand in predicate.operands]
            return decisive if decisive in verdicts else None if None in verdicts else not decisive
        case Compare():
            try:
                return _OPERATORS[predicate.operator](resolve(predicate.left, scope), resolve(predicate.right, scope))
            except (Unresolved, TypeError):
                return None


def values_in(predicate: Predicate) -> Iterator[Value]:
    """Everything that the predicate looks at. A step's success counts as its output."""
    match predicate:
        case Succeeded():
            yield Output(index=predicate.index)
        case Not():
            yield from values_in(predicate.operand)
        case AllOf() | AnyOf():
            for operand in predicate.operands:
                yield from values_in(operand)
        case Compare():
            yield from (predicate.left, predicate.right)
