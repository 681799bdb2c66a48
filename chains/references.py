"""Values in a Plan. References are typed nodes, so no text from a user or a tool can ever be taken for one."""

from __future__ import annotations

import posixpath
from collections import ChainMap
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from chains.model import Frozen, Json


class Constant(Frozen):
    kind: Literal["constant"] = "constant"
    value: Any


class Output(Frozen):
    """A part of what the call numbered `index` returned."""

    kind: Literal["output"] = "output"
    index: int
    path: tuple[str, ...] = ()


class Variable(Frozen):
    kind: Literal["variable"] = "variable"
    name: str


class Item(Frozen):
    """The current element of the nearest enclosing for-each."""

    kind: Literal["item"] = "item"


class WorkingDirectory(Frozen):
    kind: Literal["workingDirectory"] = "workingDirectory"


class PathIn(Frozen):
    kind: Literal["pathIn"] = "pathIn"
    folder: Value
    name: str


Value = Annotated[Constant | Output | Variable | Item | WorkingDirectory | PathIn, Field(discriminator="kind")]
PathIn.model_rebuild()


class Context(Frozen):
    """What a session carries from one command to the next."""

    working_directory: str = "."
    variables: Json = Field(default_factory=dict)


class Unresolved(Exception):
    def __init__(self, message: str, for_want_of_a_step: bool = False) -> None:
        super().__init__(message)
        self.for_want_of_a_step = for_want_of_a_step
        """The step that gives the value was skipped, failed or has yet to run."""


@dataclass
class Scope:
    """Everything that a reference can reach at one point of a run."""

    context: Context
    outputs: ChainMap[int, Json] = field(default_factory=ChainMap)
    succeeded: ChainMap[int, bool] = field(default_factory=ChainMap)
    items: list[tuple[int, Any]] = field(default_factory=list)
    """The position and element of each enclosing loop, outermost first."""
    unassigned: frozenset[str | None] = frozenset()
    """Variables, and None for the working directory, that a step failed to set. The old value isn't what was meant."""

    def key(self, index: int) -> str:
        """Name one run of a call: `3`, or `3.7` in a loop's eighth round."""
        return ".".join(map(str, [index, *(position for position, _ in self.items)]))

    def rounds(self, elements: list[Any]) -> Generator[None, None, None]:
        """Enter each round of a loop in turn. A round sees no other round's outputs.

        Afterwards, a call in the loop has succeeded if it did so every time.
        """
        always: dict[int, bool] = {}
        for position, element in enumerate(elements):
            outer = self.outputs, self.succeeded, self.items
            self.outputs, self.succeeded = self.outputs.new_child(), self.succeeded.new_child()
            self.items = [*self.items, (position, element)]
            try:
                yield
            finally:
                always |= {index: ok and always.get(index, True) for index, ok in self.succeeded.maps[0].items()}
                self.outputs, self.succeeded, self.items = outer
        self.succeeded.update(always)


def resolve(value: Value, scope: Scope) -> Any:
    match value:
        case Constant():
            return value.value
        case WorkingDirectory() if None not in scope.unassigned:
            return scope.context.working_directory
        case PathIn():
            return join_path(str(resolve(value.folder, scope)), value.name)
        case Item() if scope.items:
            return scope.items[-1][1]
        case Variable() if value.name in scope.context.variables.keys() - scope.unassigned:
            return scope.context.variables[value.name]
        case Output() if value.index in scope.outputs:
            try:
                return dig(scope.outputs[value.index], value.path)
            except LookupError:
                raise Unresolved(f"There is no value for {display(value)}.") from None
    raise Unresolved(f"There is no value for {display(value)}.", for_want_of_a_step=True)


def resolve_all(arguments: Mapping[str, Value], scope: Scope) -> Json:
    return {name: resolve(value, scope) for name, value in arguments.items()}


def constants(arguments: Mapping[str, Value]) -> Json:
    """The arguments that are known before anything runs."""
    return {name: value.value for name, value in arguments.items() if isinstance(value, Constant)}


def display(value: Value) -> Any:
    """How a value is shown to people and programs. This form is never parsed back."""
    match value:
        case Constant():
            return value.value
        case Output():
            return "{" + ".".join(["output", str(value.index), *value.path]) + "}"
        case Variable():
            return f"{{variables.{value.name}}}"
        case Item():
            return "{item}"
        case WorkingDirectory():
            return "{context.workingDirectory}"
        case PathIn():
            return f"{display(value.folder)}/{value.name}"


def source(value: Value) -> Value:
    """The node that a value ultimately comes from."""
    return source(value.folder) if isinstance(value, PathIn) else value


def dig(data: Any, path: tuple[str, ...] | list[str]) -> Any:
    for part in path:
        if isinstance(data, list) and part.isdecimal():
            data = data[int(part)]
        elif isinstance(data, dict):
            data = data[part]
        else:
            raise LookupError(part)
    return data


def join_path(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))
