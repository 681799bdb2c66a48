"""The tools that can be called, and what is known about each."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from chains.model import Frozen, Json
from chains.plan.coercion import Shape
from chains.plan.offers import Offer
from chains.plan.references import Constant, Context, Scope, Value, join_path, resolve
from chains.plan.templates import fill, holds

if TYPE_CHECKING:
    from jsonschema.protocols import Validator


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
    """A call to make on the same server. Its arguments are templates over `arguments`, `result` and `before`."""

    tool: str
    arguments: Json = Field(default_factory=dict)
    when: str | None = None
    """For an undo: the call is only made if this expression holds."""
    then: tuple[Recipe, ...] = ()
    """For an undo: further calls to make after it."""

    @property
    def calls(self) -> list[Recipe]:
        return [self, *(call for later in self.then for call in later.calls)]


class Watch(Recipe):
    """A read that is made after a call, and again before its undo. If the two differ, undo leaves it."""

    part: str | None = None
    """An expression for the part of the read, `now`, that matters."""


class Preview(Recipe):
    """A read that tells what a call would do."""

    read_back: str
    """A template over `arguments` and the read's `result`. If it gives any words, the user is asked, with them."""
    denied_with: dict[str, str] = Field(default_factory=dict)
    """Tools of its server, each with an expression over the same. If that holds, its denial denies the call."""


class Product(Frozen):
    """Where a tool leaves something new. Each field but `kind` and `suffix` names an argument."""

    at: str | None = None
    of: str | None = None
    """What it is made from, whose kind and name it takes."""
    into: str | None = None
    named: str | None = None
    extension: str | None = None
    suffix: str = ""
    kind: Literal["file", "folder"] | None = None

    def path(self, arguments: Json) -> str | None:
        if self.at in arguments:
            return str(arguments[self.at])
        if self.of not in arguments:
            return None
        folder, name = posixpath.split(str(arguments[self.of]))
        if self.extension in arguments:
            name = f"{posixpath.splitext(name)[0]}.{str(arguments[self.extension]).removeprefix('.')}"
        return join_path(arguments.get(self.into or "", folder), arguments.get(self.named or "") or name + self.suffix)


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
    """A change with no `undo` is at least high, whatever this says."""
    risk_rules: tuple[RiskRule, ...] = ()
    read_only: bool = False
    read_only_if: str | None = None
    """An expression over `arguments`. If it holds, that call is a low-risk read."""
    low_risk_if: str | None = None
    """An expression over `arguments`. If it holds, that call is harmless, and runs unasked though it has no undo."""
    offers: dict[str, Offer] = Field(default_factory=dict)
    """Lists in its result, from which other tools' arguments are picked by name."""
    hides: re.Pattern[str] | None = None
    """What its first group matches in a result's text is a secret, and is left out."""
    idempotent: bool = False
    """Making the same call again changes nothing more, so a failed gate may retry it, unless its server denies that."""
    destructive: bool = False
    """It deletes."""
    system: bool = False
    """It acts on the machine."""
    program: bool = False
    """It runs a program: it gets the program deadline, and holds up no other change."""
    program_line: str | None = None
    """The argument that holds a program line, which "always allow that" can remember."""
    routine_if: str | None = None
    """An expression over `arguments`, for a call that nobody would want undone. Its question doesn't warn of that."""
    keeps: dict[str, str | None] = Field(default_factory=dict)
    """Fields of its result that the session keeps, each under a name that a phrase `recalls`. Null drops one."""
    reveals: tuple[str, ...] = ()
    """Arguments that hold paths whose contents it gives. Reading a likely secret asks first."""
    secret_if: dict[str, str] = Field(default_factory=dict)
    """Arguments, each with an expression over `arguments` as they are shown. If that holds, its value is a secret."""
    diff_of: str | None = None
    """It gives a unified diff of the folder in this argument. The changes to likely secrets are left out."""
    denied_with: tuple[str, ...] = ()
    """Tools of its server that give the same. Whoever is denied one of them is denied this."""
    internal: bool = False
    """Only Saychain calls it: it can't be spoken, and isn't offered on /mcp."""
    refuses_cleanly: bool = False
    """An error that comes with no output means that nothing was done."""
    fails_partway: bool = False
    """An error that comes with output has left a change, as a conflict does. The chain halts, and offers undo."""
    fails_if: str | None = None
    """An expression over `result`, for a tool that reports its errors as success."""
    inconclusive_if: str | None = None
    """An expression over `result`, for a read that may not have seen everything. A test of it then can't be told."""
    undecided_if: str | None = None
    """An expression over `arguments` and `result`, for a check that never got to its verdict. A condition on whether
    it worked then takes neither branch."""
    preview: Preview | None = None
    """If this read fails, its `result` is none, and a `lowRiskIf` call is asked about."""
    defaults: Json = Field(default_factory=dict)
    """Values for arguments that a call leaves out."""
    before: Recipe | None = None
    """A read to make, and to record, just before the call."""
    undoable: str | None = None
    """An expression over `before`, which is none if that read failed. By default, undo needs it to have worked."""
    undo: Recipe | None = None
    """The inverse. A placeholder whose value is null means that nothing changed."""
    unchanged: Watch | None = None
    """By default it is the whole of the `before` read."""
    reconcile: Recipe | None = None
    """A read that takes `{callId}`, and answers with `inEffect`, the lost `result`, and any `obstacle` to undo."""
    assigns: Assignment | None = None
    reads: tuple[str, ...] | None = None
    """Arguments that hold paths it reads. None, with no `changes` or `produces`, means that it may touch anything."""
    changes: tuple[str, ...] = ()
    """Arguments that hold paths it changes."""
    removes: tuple[str, ...] = ()
    """Arguments that hold paths it removes."""
    produces: Product | None = None
    confined: bool = False
    """It changes only its own server's data, which no other server uses."""

    def at_risk(self, level: RiskLevel) -> Traits:
        """As the user's own rules have it, which no call's arguments lower."""
        update: Json = (
            {"risk": level} if level is RiskLevel.LOW else {"risk": level, "read_only_if": None, "low_risk_if": None}
        )
        return self.model_copy(update=update)

    @property
    def path_arguments(self) -> set[str]:
        made = self.produces or Product()
        places = filter(None, (made.at, made.of, made.into, made.named))
        return {*(self.reads or ()), *self.reveals, *self.changes, *self.removes, *places}


class ToolSpec(Frozen):
    server: str
    name: str
    kind: Literal["tool", "prompt", "workflow"] = "tool"
    description: str = ""
    input_schema: Json = Field(default_factory=dict)
    output_schema: Json = Field(default_factory=dict)
    traits: Traits = Traits()
    read_only_hint: bool | None = None
    """What its server says of it. That alone lowers no risk."""
    risk_is_lowered: bool = False
    """The user's settings vouch for it, whatever its targets are."""
    gives_way: bool = False
    """It is built in, and its bare name is left to anything else that has it."""
    seconds: float | None = None
    """Its server's own deadline for a call."""

    def for_call(self, arguments: Json) -> ToolSpec:
        """As it is with these arguments. One tool may run any statement, of which some only read."""
        traits = self.traits
        if traits.read_only_if and holds(traits.read_only_if, arguments=arguments):
            traits = traits.model_copy(update={"risk": RiskLevel.LOW, "read_only": True, "destructive": False})
        elif traits.low_risk_if and holds(traits.low_risk_if, arguments=arguments):
            traits = traits.model_copy(update={"risk": RiskLevel.LOW})
        return self if traits is self.traits else self.model_copy(update={"traits": traits})

    def risk(self, arguments: Json) -> RiskLevel:
        traits = self.for_call(arguments).traits
        return highest([traits.risk, *(rule.risk for rule in traits.risk_rules if rule.applies(arguments))])

    @property
    def prefixed_name(self) -> str:
        """`server__tool`, in the characters that model APIs allow."""
        letters = unicodedata.normalize("NFKD", f"{self.server}__{self.name}")
        return re.sub(r"[^A-Za-z0-9_-]", "_", "".join(one for one in letters if not unicodedata.combining(one)))

    @property
    def irreversible(self) -> bool:
        return not self.traits.read_only and self.traits.undo is None

    @cached_property
    def _validator(self) -> Validator:
        from jsonschema.validators import Draft202012Validator, validator_for
        from referencing import Registry

        # With an empty registry, a server's schema can't make us fetch an address.
        return validator_for(self.input_schema, Draft202012Validator)(self.input_schema, registry=Registry())

    def resolved(self, name: str, value: Value, scope: Scope) -> Any:
        """Raises Unresolved. What an earlier step gave takes the type that this tool asks for."""
        found = resolve(value, scope)
        return found if isinstance(value, Constant) else Shape(self.input_schema).member(name).fit(found)

    def argument_faults(self, arguments: Json, pending: Iterable[str] = ()) -> list[str]:
        """How the arguments break the tool's schema. `pending` names arguments whose values come later."""
        from referencing.exceptions import Unresolvable

        later = set(pending)
        try:
            errors = list(self._validator.iter_errors(arguments | dict.fromkeys(later)))
        except (Unresolvable, re.error, RecursionError):  # Its server may manage what we can't, and checks them too.
            return []
        return [
            f"{self.name}: {'.'.join(map(str, error.path)) or 'arguments'}: {error.message}"
            for error in errors
            if not (error.path and error.path[0] in later)
        ]


class Catalog:
    """It changes as servers do. A chain may outlive a tool, so one that has gone can still be looked up by key."""

    def __init__(self, tools: Iterable[ToolSpec]) -> None:
        self._tools = {(tool.server, tool.name): tool for tool in tools}
        self._gone: dict[tuple[str, str], ToolSpec] = {}

    def __iter__(self) -> Iterator[ToolSpec]:
        return iter(self._tools.values())

    def __contains__(self, key: tuple[str, str]) -> bool:
        return key in self._tools

    def get(self, key: tuple[str, str]) -> ToolSpec | None:
        return self._tools.get(key)

    def __getitem__(self, key: tuple[str, str]) -> ToolSpec:
        return self._tools.get(key) or self._gone.get(key) or ToolSpec(server=key[0], name=key[1])

    def replace(self, server: str, tools: Iterable[ToolSpec]) -> None:
        """With a new table, since another thread may be going through the old one."""
        self._gone |= {key: tool for key, tool in self._tools.items() if tool.server == server}
        others = {key: tool for key, tool in self._tools.items() if tool.server != server}
        self._tools = others | {(tool.server, tool.name): tool for tool in tools}
