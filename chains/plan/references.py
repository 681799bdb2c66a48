"""Values in a Plan. References are typed nodes, so no text from a user or a tool can ever be taken for one."""

from __future__ import annotations

import posixpath
from collections import ChainMap
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from chains.formats.tables import data_in, table_in
from chains.model import Frozen, Json
from chains.plan.coercion import as_text, field_of, text_of, values_of

HIDDEN = "[hidden]"
NOT_KEPT = "The secret that this needs is no longer held, since secrets aren't stored. Give the command again."


class Constant(Frozen):
    kind: Literal["constant"] = "constant"
    value: Any


class Secret(Frozen):
    """A constant that is never stored or shown. A Plan that has been read back has None for it."""

    kind: Literal["secret"] = "secret"
    value: Any = Field(None, exclude=True, repr=False)

    def reveal(self) -> Any:
        if self.value is None:
            raise Unresolved(NOT_KEPT)
        return self.value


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


How = Literal["text", "joined", "list", "table", "field", "latest", "merged", "outputs", "state", "picked"]


class Combined(Frozen):
    """A value that is made from others. A table's parts are names and values in turn."""

    kind: Literal["combined"] = "combined"
    how: How
    parts: tuple[Value, ...]


Value = Annotated[
    Constant | Secret | Output | Variable | Item | WorkingDirectory | PathIn | Combined, Field(discriminator="kind")
]
PathIn.model_rebuild()
Combined.model_rebuild()


class Context(Frozen):
    """What a session carries from one command to the next."""

    working_directory: str = "."
    variables: Json = Field(default_factory=dict)


class Unresolved(Exception):
    def __init__(self, message: str, for_want_of_a_step: bool = False) -> None:
        super().__init__(message)
        self.for_want_of_a_step = for_want_of_a_step
        """The step that gives the value was skipped, failed or has yet to run."""


@dataclass(frozen=True)
class Note:
    """What is known of a step that has run, beside its output."""

    name: str
    duration_ms: float
    error: str | None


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
    skipped: set[int] = field(default_factory=set)
    inconclusive: set[int] = field(default_factory=set)
    """Steps that didn't see all that they were asked about, so no test of their output can be told."""
    undecided: set[int] = field(default_factory=set)
    """Checks that never got to their verdict, so they have neither worked nor failed."""
    pickers: dict[int, Callable[..., Any]] = field(default_factory=dict)
    """For steps whose output offers lists: see offers.py."""
    notes: dict[int, Note] = field(default_factory=dict)
    tries: tuple[int, ...] = ()
    """How often each enclosing gate has sent its stage back."""
    shortfalls: tuple[str, ...] = ()
    """Why the nearest one did."""
    most_characters: int = 2**24
    testing: bool = False
    """A text is wanted for a test, so it holds only what steps gave: no headings, and no names of fields."""

    def key(self, index: int) -> str:
        """Name one run of a call: `3`, `3.7` in a loop's eighth round, or `3r1` in a gate's first retry."""
        retry = "".join(f"r{count}" for count in self.tries) if any(self.tries) else ""
        return ".".join([f"{index}{retry}", *(str(position) for position, _ in self.items)])

    def forget(self, index: int) -> None:
        self.outputs.maps[0].pop(index, None)
        self.succeeded.maps[0].pop(index, None)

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
        case Secret():
            return value.reveal()
        case WorkingDirectory() if None not in scope.unassigned:
            return scope.context.working_directory
        case PathIn():
            return join_path(str(resolve(value.folder, scope)), value.name)
        case Combined():
            return _combined(value, scope)
        case Item() if scope.items:
            return scope.items[-1][1]
        case Variable() if value.name in scope.context.variables.keys() - scope.unassigned:
            return scope.context.variables[value.name]
        case Output() if value.index in scope.outputs:
            return _output(value, scope)
    raise Unresolved(f"There is no value for {display(value)}.", for_want_of_a_step=True)


def _output(value: Output, scope: Scope) -> Any:
    if value.path == ("content",):
        return _content(value.index, scope)
    try:
        return field_of(scope.outputs[value.index], value.path)
    except LookupError:
        raise Unresolved(f"There is no value for {display(value)}.") from None


def _content(index: int, scope: Scope) -> Any:
    """Any result can be passed on. One with no text of its own gives its table, or else its data."""
    output = scope.outputs[index]
    table = None if "content" in output else table_in(data_in(output))
    if index in scope.inconclusive or (table and table.partial):
        raise Unresolved("That result was cut short, so I haven't passed it on.")
    try:
        return field_of(output, ["content"])
    except LookupError:
        return table.as_text() if table else text_of(output)


def _picked(value: Combined, scope: Scope) -> Any:
    """Its parts are a step, one of the lists that it offers, a name, a noun and a field."""
    result, *words = (resolve(part, scope) for part in value.parts)
    match value.parts:
        case (Output(index=index), _, _, _, _) if index in scope.pickers:
            return scope.pickers[index](result, *map(as_text, words))
    raise Unresolved(f"There is no value for {display(value)}.")


def _combined(value: Combined, scope: Scope) -> Any:
    if value.how == "picked":
        return _picked(value, scope)
    if value.how in ("latest", "merged", "outputs", "state"):
        return _gathered(value, scope)
    parts, size = [], 0
    for part in value.parts:
        parts.append(resolve(part, scope))
        size += 0 if value.how in ("text", "field") else len(as_text(parts[-1]))
        if size > scope.most_characters:
            raise Unresolved(f"A value would be past the limit of {scope.most_characters:,} characters.")
    match value.how:
        case "text":
            return values_of(parts[0]) if scope.testing else text_of(parts[0])
        case "joined":
            return "".join(map(as_text, parts))
        case "table":
            return dict(zip(map(as_text, parts[::2]), parts[1::2], strict=False))
        case "field":
            try:
                return field_of(parts[0], map(as_text, parts[1:]))
            except LookupError:
                raise Unresolved(f"There is no value for {display(value)}.") from None
    return parts


def _gathered(value: Combined, scope: Scope) -> Any:
    """From those of some steps that weren't skipped."""
    made = ((part, [one.index for one in sources(part) if isinstance(one, Output)]) for part in value.parts)
    ran = [(part, kept) for part, indexes in made if (kept := [i for i in indexes if i not in scope.skipped])]
    if value.how == "latest" and ran:
        return resolve(ran[-1][0], scope)
    if value.how == "latest" or any(index not in scope.notes for _, indexes in ran for index in indexes):
        raise Unresolved(f"There is no value for {display(value)}.", for_want_of_a_step=True)
    results = []
    for part, indexes in ran:
        notes = [scope.notes[index] for index in dict.fromkeys(indexes)]
        output = resolve(part, scope) if indexes[-1] in scope.outputs else {"content": notes[-1].error or ""}
        results.append((notes[-1], sum(note.duration_ms for note in notes), output))
    if value.how == "outputs":
        return [{"command": note.name, "output": output} for note, _, output in results]
    if value.how == "state":
        return {name: one for _, _, output in results if isinstance(output, dict) for name, one in output.items()}
    if scope.testing:
        return _pooled([output for note, _, output in results if not note.error])
    sections = (
        f"## {note.name} ({ms:.0f} ms{', failed' if note.error else ''})\n\n{text_of(output)}"
        for note, ms, output in results
    )
    return {"content": "\n\n".join(sections)}


def _pooled(outputs: list[Any]) -> Json:
    if not outputs:
        raise Unresolved("No step gave anything to test.", for_want_of_a_step=True)
    try:
        count = sum(field_of(output, ["count"]) for output in outputs)
    except (LookupError, TypeError):
        count = None
    return {"content": values_of(outputs), "count": count}


def constants(arguments: Mapping[str, Value]) -> Json:
    """The arguments that are known before anything runs."""
    return {name: value.value for name, value in arguments.items() if isinstance(value, Constant)}


def display(value: Value) -> Any:
    """How a value is shown to people and programs. This form is never parsed back."""
    match value:
        case Constant():
            return value.value
        case Secret():
            return HIDDEN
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
    return _displayed(value)


def _displayed(value: Combined) -> Any:
    parts = [display(part) for part in value.parts]
    match value.how:
        case "list":
            return parts
        case "table":
            return dict(zip(map(as_text, parts[::2]), parts[1::2], strict=False))
        case "joined" | "text":
            return "".join(map(as_text, parts))
        case "picked" if parts[2:]:
            return "{" + f"{as_text(parts[0]).strip('{}')}: {parts[2]}" + "}"
    return "{" + f"{value.how}({', '.join(as_text(part).strip('{}') for part in parts)})" + "}"


def source(value: Value) -> Value:
    """The node that a value ultimately comes from."""
    return source(value.folder) if isinstance(value, PathIn) else value


def sources(value: Value) -> Iterator[Value]:
    """As `source`, for a value that may have several."""
    value = source(value)
    if isinstance(value, Combined):
        for part in value.parts:
            yield from sources(part)
    else:
        yield value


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
