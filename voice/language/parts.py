"""A sentence as a flat row of parts, and the Plan that they fold into."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from chains.catalog import Catalog
from chains.conditions import AllOf, AnyOf, Not, Predicate, Succeeded
from chains.dependencies import Timing, schedule
from chains.plan import Branch, Call, ForEach, Node, Parallel, Plan, Sequence, in_sequence, walk
from chains.references import Value


@dataclass(frozen=True)
class Do:
    node: Node
    timing: Timing


@dataclass(frozen=True)
class If:
    """Opens a branch. `checks` run first."""

    checks: tuple[Node, ...]
    condition: Predicate


@dataclass(frozen=True)
class OnlyIf(If):
    """A condition that came after its command."""


@dataclass(frozen=True)
class Otherwise:
    pass


@dataclass(frozen=True)
class Each:
    lookups: tuple[Node, ...]
    items: Value


@dataclass(frozen=True)
class Close:
    pass


Part = Do | If | Otherwise | Each | Close


@dataclass
class _Block:
    opener: If | Each | None
    sides: list[list[tuple[Timing, Node]]] = field(default_factory=lambda: [[]])


def assemble(parts: Iterable[Part], catalog: Catalog) -> Plan:
    stack = [_Block(None)]

    for part in parts:
        match part:
            case Do():
                stack[-1].sides[-1].append((part.timing, part.node))
            case OnlyIf():
                stack.append(_Block(part, [[stack[-1].sides[-1].pop()]]))
            case If() | Each():
                stack.append(_Block(part))
            case Otherwise():
                stack[-1].sides.append([])
            case Close():
                _close(stack, catalog)
    while len(stack) > 1:
        _close(stack, catalog)
    root = schedule(stack[0].sides[0], catalog)
    tested = {index for node in walk(root) if isinstance(node, Branch) for index in _tested(node.condition)}
    return Plan(root=_tolerating(root, tested))


def _close(stack: list[_Block], catalog: Catalog) -> None:
    block = stack.pop()
    first, *other = (schedule(side, catalog) for side in block.sides)
    if isinstance(block.opener, If):
        branch = Branch(condition=block.opener.condition, then=first, otherwise=next(iter(other), None))
        stack[-1].sides[-1].append(("after", in_sequence([*block.opener.checks, branch])))
    elif block.opener:
        loop = ForEach(items=block.opener.items, body=first)
        stack[-1].sides[-1].append(("after", in_sequence([*block.opener.lookups, loop])))


def _tested(predicate: Predicate) -> list[int]:
    match predicate:
        case Succeeded():
            return [predicate.index]
        case Not():
            return _tested(predicate.operand)
        case AllOf() | AnyOf():
            return [index for operand in predicate.operands for index in _tested(operand)]
    return []


def _tolerating(node: Node, tested: set[int]) -> Node:
    """A step whose success a condition asks about may fail: a false condition is no failure of the chain."""
    match node:
        case Call():
            return node.model_copy(update={"on_failure": "continue"}) if node.index in tested else node
        case Sequence() | Parallel():
            return node.model_copy(update={"steps": tuple(_tolerating(step, tested) for step in node.steps)})
        case ForEach():
            return node.model_copy(update={"body": _tolerating(node.body, tested)})
        case Branch():
            otherwise = node.otherwise and _tolerating(node.otherwise, tested)
            return node.model_copy(update={"then": _tolerating(node.then, tested), "otherwise": otherwise})
