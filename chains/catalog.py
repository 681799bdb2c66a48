"""The tools that can be called, and what is known about each."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal

from jsonschema import Draft202012Validator
from pydantic import Field

from chains.model import Frozen, Json
from chains.references import Context, dig, join_path


class RiskLevel(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return list(RiskLevel).index(self)


def highest(levels: Iterable[RiskLevel]) -> RiskLevel:
    return max(levels, key=lambda level: level.rank, default=RiskLevel.LOW)


class RiskRule(Frozen):
    """Raises a tool's risk when an argument equals a value or matches a regular expression."""

    argument: str
    equals: Any = None
    matches: re.Pattern[str] | None = None
    risk: RiskLevel
    destructive: bool = False

    def applies(self, arguments: Json) -> bool:
        if self.argument not in arguments:
            return False
        value = arguments[self.argument]
        if self.matches is None:
            return bool(value == self.equals)
        # Quotation marks inside a word vanish when a program line is split, so they must not hide it.
        return any(map(self.matches.search, (str(value), re.sub(r"""["'\\]""", "", str(value)))))


class Recipe(Frozen):
    """A call to make on the same server. An argument that reads `{arguments.x}` or `{result.x}` is filled in."""

    tool: str
    arguments: Json = Field(default_factory=dict)
    then: tuple[Recipe, ...] = ()
    """For an undo: further calls to make after it."""

    @property
    def calls(self) -> list[Recipe]:
        return [self, *(call for later in self.then for call in later.calls)]


_PLACEHOLDER = re.compile(r"\{(\w+(?:\.\w+)*)\}")


def fill(template: Any, **sources: Any) -> Any:
    """Fill in a pack's placeholder. Raises LookupError when there is no such value, or it is null."""
    found = _PLACEHOLDER.fullmatch(template) if isinstance(template, str) else None
    if found is None:
        return template
    value = dig(sources, found[1].split("."))
    if value is None:
        raise LookupError(template)
    return value


class Product(Frozen):
    """Where a tool leaves something new. Each field but `kind` and `suffix` names an argument."""

    at: str | None = None
    of: str | None = None
    """What it is made from, whose kind and name it takes."""
    into: str | None = None
    named: str | None = None
    suffix: str = ""
    kind: Literal["file", "folder"] | None = None

    def path(self, arguments: Json) -> str | None:
        if self.at in arguments:
            return str(arguments[self.at])
        if self.of not in arguments:
            return None
        folder, name = posixpath.split(str(arguments[self.of]))
        return join_path(arguments.get(self.into or "", folder), arguments.get(self.named or "", name + self.suffix))


class Assignment(Frozen):
    """What a successful call sets in the session. Values are placeholders, as in a Recipe."""

    working_directory: str | None = None
    variable: str | None = None
    value: str | None = None

    def apply(self, context: Context, arguments: Json) -> Context:
        if self.working_directory:
            return context.model_copy(update={"working_directory": fill(self.working_directory, arguments=arguments)})
        name, value = fill(self.variable, arguments=arguments), fill(self.value, arguments=arguments)
        return context.model_copy(update={"variables": {**context.variables, name: value}})


class Traits(Frozen):
    """What a pack says about a tool. The defaults describe a tool that nobody has vouched for."""

    risk: RiskLevel = RiskLevel.HIGH
    risk_rules: tuple[RiskRule, ...] = ()
    read_only: bool = False
    destructive: bool = False
    system: bool = False
    program: bool = False
    """It runs a program: it gets the program deadline, and holds up no other change."""
    program_line: str | None = None
    """The argument that holds a program line, which "always allow that" can remember."""
    reveals: tuple[str, ...] = ()
    """Arguments that hold paths whose contents it gives. Reading a likely secret asks first."""
    internal: bool = False
    """Only Saychain calls it: it can't be spoken, and isn't offered on /mcp."""
    refuses_cleanly: bool = False
    """An error that comes with no output means that nothing was done."""
    undo: Recipe | None = None
    reconcile: Recipe | None = None
    """A read that takes `{callId}`, and answers with `inEffect`, the lost `result`, and any `obstacle` to undo."""
    assigns: Assignment | None = None
    reads: tuple[str, ...] | None = None
    """Arguments that hold paths it reads. None, with no `changes` or `produces`, means that it may touch anything."""
    changes: tuple[str, ...] = ()
    removes: tuple[str, ...] = ()
    produces: Product | None = None


class ToolSpec(Frozen):
    server: str
    name: str
    description: str = ""
    input_schema: Json = Field(default_factory=dict)
    traits: Traits = Traits()
    risk_is_lowered: bool = False
    """The user's settings vouch for it, whatever its targets are."""

    def risk(self, arguments: Json) -> RiskLevel:
        return highest([self.traits.risk, *(rule.risk for rule in self.traits.risk_rules if rule.applies(arguments))])

    @property
    def irreversible(self) -> bool:
        return not self.traits.read_only and self.traits.undo is None

    @cached_property
    def _validator(self) -> Draft202012Validator:
        return Draft202012Validator(self.input_schema)

    def argument_faults(self, arguments: Json, pending: Iterable[str] = ()) -> list[str]:
        """How the arguments break the tool's schema. `pending` names arguments whose values come later."""
        later = set(pending)
        errors = self._validator.iter_errors(arguments | dict.fromkeys(later))
        return [
            f"{self.name}: {'.'.join(map(str, error.path)) or 'arguments'}: {error.message}"
            for error in errors
            if not (error.path and error.path[0] in later)
        ]


class Catalog:
    def __init__(self, tools: Iterable[ToolSpec]) -> None:
        self._tools = {(tool.server, tool.name): tool for tool in tools}

    def __iter__(self) -> Iterator[ToolSpec]:
        return iter(self._tools.values())

    def __contains__(self, key: tuple[str, str]) -> bool:
        return key in self._tools

    def get(self, key: tuple[str, str]) -> ToolSpec | None:
        return self._tools.get(key)

    def __getitem__(self, key: tuple[str, str]) -> ToolSpec:
        return self._tools[key]
