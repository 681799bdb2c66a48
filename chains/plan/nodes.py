"""The Plan: an immutable, serialisable tree of tool calls."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from chains.model import Frozen, Json
from chains.plan.conditions import Predicate, values_in
from chains.plan.references import Secret, Value, display

OnFailure = Literal["rollback", "halt", "continue"]
MOST_RETRIES, MOST_GATE_RETRIES = 10, 3


class _Node(Frozen):
    on_failure: OnFailure | None = None
    """None takes the enclosing node's."""


class Call(_Node):
    kind: Literal["call"] = "call"
    index: int
    """Its number in written order, by which references name it."""
    command: int
    """Which of the user's commands it serves. A list of targets is several calls and one command."""
    server: str
    tool: str
    arguments: dict[str, Value] = Field(default_factory=dict)
    retries: int = Field(0, ge=0, le=MOST_RETRIES)
    """Further tries after a failure. A call whose outcome is unknown is never tried again."""
    backoff_ms: float = 500
    """The wait before the first retry. It doubles each time."""
    text: str = ""
    """The words that it came from."""
    group: str = ""
    """What the user called the set that it finds or acts on, such as "log"."""
    target_kind: Literal["file", "folder"] | None = None
    lookup: bool = False
    """It only finds targets for another call, so its result isn't news."""

    def displayed(self) -> Json:
        arguments = {name: display(value) for name, value in self.arguments.items()}
        return {"server": self.server, "tool": self.tool, "arguments": arguments}


class Sequence(_Node):
    kind: Literal["sequence"] = "sequence"
    steps: tuple[Node, ...]


class Parallel(_Node):
    kind: Literal["parallel"] = "parallel"
    steps: tuple[Node, ...]


class Branch(_Node):
    kind: Literal["branch"] = "branch"
    condition: Predicate
    then: Node
    otherwise: Node | None = None


class ForEach(_Node):
    kind: Literal["forEach"] = "forEach"
    items: Value
    body: Node


class Fallback(_Node):
    """Tries each step in turn until one succeeds. What a failed one had already done is kept, and can be undone."""

    kind: Literal["fallback"] = "fallback"
    steps: tuple[Node, ...]


class Gate(_Node):
    """Checks what its body gave. The body is only tried again if all of it is safe to repeat."""

    kind: Literal["gate"] = "gate"
    body: Node
    condition: Predicate
    retries: int = Field(1, ge=0, le=MOST_GATE_RETRIES)


class Group(_Node):
    """An inlined workflow. It succeeds or fails as one: "continue" goes on after it, and not inside it."""

    kind: Literal["group"] = "group"
    body: Node
    name: str = ""
    resources: tuple[str, ...] = ()
    timeout_ms: float | None = Field(None, gt=0)
    aside: bool = False
    """It runs for another's sake, as a requirement does, so its output isn't passed on."""


Node = Annotated[Call | Sequence | Parallel | Branch | ForEach | Fallback | Gate | Group, Field(discriminator="kind")]
for _model in (Sequence, Parallel, Branch, ForEach, Fallback, Gate, Group):
    _model.model_rebuild()


class Plan(Frozen):
    root: Node
    on_failure: OnFailure = "rollback"
    framework: str | None = None
    """It guides this Plan's prompt steps and judges."""
    glosses: tuple[tuple[str, str], ...] = ()
    """Words of the sentence, each with the argument that it was taken for, or `ignored`. They are only for showing."""

    @cached_property
    def calls(self) -> dict[int, Call]:
        """Every call by its index, in written order."""
        return {call.index: call for call in sorted(calls_in(self.root), key=lambda call: call.index)}

    @cached_property
    def secrets(self) -> dict[int, list[Any]]:
        """The values of its Secrets, by the index of the call that has them."""
        found = {
            index: [one.value for one in call.arguments.values() if isinstance(one, Secret)]
            for index, call in self.calls.items()
        }
        return {index: values for index, values in found.items() if values}


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Call():
            return ()
        case Branch():
            return (node.then,) if node.otherwise is None else (node.then, node.otherwise)
        case ForEach() | Gate() | Group():
            return (node.body,)
        case _:
            return node.steps


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in running order."""
    yield node
    for child in children(node):
        yield from walk(child)


def calls_in(node: Node) -> list[Call]:
    return [found for found in walk(node) if isinstance(found, Call)]


def inputs(node: Node) -> list[Value]:
    """The values that the node itself uses, without its children's."""
    match node:
        case Call():
            return list(node.arguments.values())
        case Branch() | Gate():
            return list(values_in(node.condition))
        case ForEach():
            return [node.items]
        case _:
            return []


def in_sequence(nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else Sequence(steps=tuple(nodes))
