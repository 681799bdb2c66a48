"""The one predicate language, used by branches and gates. Predicates are data: nothing is evaluated as code."""

from __future__ import annotations

import operator
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field

from chains.execution.verdicts import Verdict
from chains.model import Frozen
from chains.plan.coercion import as_data, as_text, as_truth, is_empty
from chains.plan.references import Output, Scope, Unresolved, Value, display, resolve, sources

Operator = Literal["==", "!=", "<", "<=", ">", ">=", "contains", "matches", "is"]
"""All that a value can be tested to be, with "is", is "empty"."""


class Compare(Frozen):
    kind: Literal["compare"] = "compare"
    left: Value
    operator: Operator
    right: Value


class Succeeded(Frozen):
    kind: Literal["succeeded"] = "succeeded"
    index: int


class Judged(Frozen):
    """Free text, which only a model can hold against the subject."""

    kind: Literal["judged"] = "judged"
    subject: Value
    criterion: Value

    @property
    def wording(self) -> str:
        return as_text(display(self.criterion))

    @property
    def key(self) -> str:
        return self.model_dump_json()


class Not(Frozen):
    kind: Literal["not"] = "not"
    operand: Predicate


class AllOf(Frozen):
    kind: Literal["all"] = "all"
    operands: tuple[Predicate, ...]


class AnyOf(Frozen):
    kind: Literal["any"] = "any"
    operands: tuple[Predicate, ...]


Predicate = Annotated[Compare | Succeeded | Judged | Not | AllOf | AnyOf, Field(discriminator="kind")]
for _model in (Not, AllOf, AnyOf):
    _model.model_rebuild()


def _contains(whole: Any, part: Any) -> bool:
    # Speech has no capitals, so text is compared without them.
    if isinstance(whole, str):
        return _folded(str(part)) in _folded(whole)
    return part in whole


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


@lru_cache(maxsize=256)
def pattern_of(text: str) -> Any:
    """Raises ValueError. RE2 takes linear time, so no pattern can hold up the gateway."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(f"(?m){text}", options)
    except re2.error as error:
        reason = error.args[0]
        raise ValueError(reason.decode(errors="replace") if isinstance(reason, bytes) else reason) from None


def _matches(text: Any, pattern: Any) -> bool:
    return pattern_of(as_text(pattern)).search(as_text(text)) is not None


def _compared(test: Compare, scope: Scope) -> bool:
    scope = replace(scope, testing=True)
    sides = [resolve(test.left, scope), resolve(test.right, scope)]
    if test.operator not in ("contains", "matches", "is") and any(isinstance(side, int | float) for side in sides):
        read = as_truth if any(isinstance(side, bool) for side in sides) else as_data
        sides = [read(side) if isinstance(side, str) else side for side in sides]  # Tools give numbers as text.
        if any(isinstance(side, str) for side in sides):
            raise TypeError("A word is neither equal nor unequal to a number.")
    return _OPERATORS[test.operator](*sides)


_OPERATORS: dict[Operator, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "contains": _contains,
    "matches": _matches,
    "is": lambda value, _: is_empty(value),
}


def evaluate(predicate: Predicate, scope: Scope, judged: Mapping[str, Verdict] | None = None) -> bool | None:
    """True, false, or None when it can't be told: then neither side of a branch may run."""
    match predicate:
        case Compare() | Judged() if _is_inconclusive(predicate, scope):
            return None
        case Succeeded():
            return None if predicate.index in scope.undecided else scope.succeeded.get(predicate.index)
        case Judged():
            return judged[predicate.key].passed if judged and predicate.key in judged else None
        case Not():
            inner = evaluate(predicate.operand, scope, judged)
            return None if inner is None else not inner
        case AllOf() | AnyOf():
            decisive = isinstance(predicate, AnyOf)
            verdicts = [evaluate(operand, scope, judged) for operand in predicate.operands]
            return decisive if decisive in verdicts else None if None in verdicts else not decisive
        case Compare():
            try:
                return _compared(predicate, scope)
            except (Unresolved, TypeError, ValueError):
                return None


def _is_inconclusive(test: Predicate, scope: Scope) -> bool:
    used = (one for value in values_in(test) for one in sources(value))
    return any(isinstance(one, Output) and one.index in scope.inconclusive for one in used)


def leaves(predicate: Predicate) -> Iterator[Compare | Succeeded | Judged]:
    match predicate:
        case Not():
            yield from leaves(predicate.operand)
        case AllOf() | AnyOf():
            for operand in predicate.operands:
                yield from leaves(operand)
        case _:
            yield predicate


def values_in(predicate: Predicate) -> Iterator[Value]:
    """Everything that the predicate looks at. A step's success counts as its output."""
    for test in leaves(predicate):
        match test:
            case Succeeded():
                yield Output(index=test.index)
            case Judged():
                yield from (test.subject, test.criterion)
            case Compare():
                yield from (test.left, test.right)
