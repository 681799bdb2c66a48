"""The Intent: what was asked for, as a typed tree over the user's own words.

Every parser makes one, the guards check it, and the compiler grounds it into a Plan. An answer, a correction or a
follow-up edits it. It says nothing of what exists, so it can be grounded again once things have changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from chains.model import Json
from chains.plan.dependencies import Timing
from chains.plan.rewriting import FailurePolicy
from voice.language.lexicon import Outcome, Reference
from voice.nlu.phrasebook import Phrase

Kind = Literal["file", "folder"]
Reader = Literal["phrase", "model", "router", "llm", "symbolic"]
T = TypeVar("T")


@dataclass(frozen=True)
class Span:
    """Some words of one turn. `start` and `end` count words, and `at` characters."""

    text: str
    spoken: bool
    start: int
    end: int
    at: tuple[int, int]

    @property
    def said(self) -> str:
        return self.text[self.at[0] : self.at[1]]


# Values


@dataclass(frozen=True)
class Words:
    """To be read as its slot's type has it: as dictation, a number, a noun phrase."""

    span: Span
    within: Value | None = None
    alone: bool = False
    """The parser has set them apart from their sentence, so they may be a name with no noun beside it."""
    kind: Kind | None = None
    extension: str = ""
    casing: str = ""
    """What was said of its capitals."""
    node: Literal["words"] = "words"


@dataclass(frozen=True)
class Name:
    span: Span
    """The whole noun phrase."""
    name: Span
    kind: Kind | None = None
    """What the phrase called it."""
    within: Value | None = None
    bare: bool = False
    """No "called" comes before it."""
    noun_follows: bool = False
    """As in "a config file", where the word may describe the thing rather than name it."""
    extension: str = ""
    """What "a Markdown file" gives a new name that has none."""
    alike: bool = False
    """ "Another one": of the kind that was spoken of last."""
    node: Literal["name"] = "name"


@dataclass(frozen=True)
class Pointer:
    """ "It", "there", "the second one"."""

    span: Span
    reference: Reference
    kind: Kind | None = None
    position: int = 0
    node: Literal["pointer"] = "pointer"


@dataclass(frozen=True)
class Lookup:
    """What a read will find: "all the log files", "the contents of a.txt"."""

    span: Span
    form: Form
    gives: Literal["things", "content"] = "things"
    within: Value | None = None
    """Where to look, if the form doesn't say."""
    node: Literal["lookup"] = "lookup"


@dataclass(frozen=True)
class Result:
    """The text that the command before gave."""

    span: Span
    node: Literal["result"] = "result"


@dataclass(frozen=True)
class Chosen:
    """A path that the user picked from those offered."""

    span: Span
    path: str
    node: Literal["chosen"] = "chosen"


@dataclass(frozen=True)
class Dictated:
    """The answer to "What should it say?", which is text whatever its words are."""

    span: Span
    text: str
    node: Literal["dictated"] = "dictated"


@dataclass(frozen=True)
class Missing:
    """Its span is its command's."""

    span: Span
    ask: str
    dictated: bool = False
    wording: str = "{answer}"
    """How the answer is shown after the command's words."""
    extension: str = ""
    within: Value | None = None
    node: Literal["missing"] = "missing"


Value = Annotated[Words | Name | Pointer | Lookup | Result | Chosen | Dictated | Missing, Field(discriminator="node")]


@dataclass(frozen=True)
class Argument:
    name: str
    type: str
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Form:
    """One way to make a call from a command's words."""

    server: str
    tool: str
    phrase: Phrase
    arguments: tuple[Argument, ...] = ()
    settings: Json = field(default_factory=dict)
    """What its other words stand for."""


# Doubts


@dataclass(frozen=True)
class Hint:
    """What the user has told the router, when asked. `at` is a character of the command that it is for."""

    kind: Literal["server", "tool", "value"]
    at: int = 0
    name: str = ""
    value: str = ""


@dataclass(frozen=True)
class Doubt:
    """Why an Intent can't be run as it stands. `reason` names a reply."""

    reason: str
    heard: str = ""
    options: tuple[str, ...] = ()
    working_directory: str = "."
    answerable: bool = True
    ask: str | None = None
    dictated: bool = False
    path: str | None = None
    about: Span | None = None
    """The value, or the step, that an answer would change."""
    hint: Hint | None = None
    """The answer is plain words, which complete this."""
    partial: bool = False
    """The words were plainly meant for a tool."""
    caveat: str | None = None
    """It only asks whether the call is meant. A confirmation can ask that too, after these words."""


def refusal(reason: str, heard: str = "", ask: str | None = None) -> Doubt:
    return Doubt(reason, heard, answerable=False, ask=ask)


# Steps


@dataclass(frozen=True)
class Cue:
    """Words to which a parser gave a meaning, other than as a value."""

    role: str
    span: Span


@dataclass(frozen=True)
class Command:
    span: Span
    text: str
    """Its words, as they are shown."""
    forms: tuple[Form, ...]
    """The first that can be grounded is the one meant: "copy it to x" is into a folder, or else to a new name."""
    timing: Timing = "after"
    reader: Reader = "phrase"
    confidence: float = 1
    cues: tuple[Cue, ...] = ()
    unsure: bool = False
    node: Literal["command"] = "command"


@dataclass(frozen=True)
class Citation:
    """A language model's mention of what `tool` gave, so many calls `back`. With none, it is a loop's element."""

    tool: str = ""
    back: int = 0
    path: tuple[str, ...] = ()


@dataclass(frozen=True)
class ProposedCall:
    server: str
    tool: str
    each: tuple[Json, ...]
    """The arguments, for each of its targets."""
    text: str
    timing: Timing = "after"
    confidence: float = 0
    piped: str | None = None
    """The argument that takes the text of the command before, or a loop's element."""
    stray_words: int = 0
    citations: dict[str, Citation] = field(default_factory=dict)
    """By how each is written in the arguments."""


@dataclass(frozen=True)
class Proposal:
    """Commands whose values a parser has worked out by itself, from the tools' schemas."""

    span: Span
    calls: tuple[ProposedCall, ...]
    reader: Reader
    timing: Timing = "after"
    doubts: tuple[Doubt, ...] = ()
    hints: tuple[Hint, ...] = ()
    node: Literal["proposal"] = "proposal"


@dataclass(frozen=True)
class Check:
    """A condition that a tool can test."""

    command: Command
    node: Literal["check"] = "check"


@dataclass(frozen=True)
class Earlier:
    """A condition on the command before: "if that fails"."""

    span: Span
    outcome: Outcome
    text: Value | None = None
    node: Literal["earlier"] = "earlier"


FindingTest = Literal["true", "empty", "succeeded", "contains", "equals", "above", "below"]


@dataclass(frozen=True)
class Finding:
    """A condition that a language model has put on an earlier result."""

    span: Span
    subject: Citation
    test: FindingTest
    value: str | int | float | None = None
    node: Literal["finding"] = "finding"


@dataclass(frozen=True)
class Both:
    joiner: Literal["and", "or"]
    first: Condition
    second: Condition
    node: Literal["both"] = "both"


Condition = Annotated[Check | Earlier | Finding | Both, Field(discriminator="node")]


@dataclass(frozen=True)
class If:
    condition: Condition
    negate: bool = False
    then: tuple[Step, ...] = ()
    otherwise: tuple[Step, ...] | None = None
    postposed: bool = False
    """It was said after its one command: "delete it if it exists"."""
    node: Literal["if"] = "if"


@dataclass(frozen=True)
class ForEach:
    items: tuple[Value, ...]
    body: tuple[Step, ...] = ()
    over: Citation | None = None
    """A language model's list, in place of `items`."""
    node: Literal["forEach"] = "forEach"


@dataclass(frozen=True)
class OrElse:
    """The second runs only if the first fails."""

    first: Step
    second: Step
    node: Literal["orElse"] = "orElse"


@dataclass(frozen=True)
class OnFailure:
    span: Span
    policy: FailurePolicy
    whole: bool = False
    """For every command, and not only for the one before."""
    node: Literal["onFailure"] = "onFailure"


@dataclass(frozen=True)
class Place:
    """ "In docs, …": the working directory for the rest of the sentence."""

    folder: Value
    node: Literal["place"] = "place"


@dataclass(frozen=True)
class Topic:
    """Things that are named ahead of the command that calls them "it"."""

    things: tuple[Value, ...]
    node: Literal["topic"] = "topic"


@dataclass(frozen=True)
class Ignored:
    span: Span
    why: Literal["chat", "retracted", "skipped"] = "chat"
    node: Literal["ignored"] = "ignored"


@dataclass(frozen=True)
class Unparsed:
    """Words that one parser leaves for another."""

    span: Span
    timing: Timing = "after"
    hints: tuple[Hint, ...] = ()
    node: Literal["unparsed"] = "unparsed"


@dataclass(frozen=True)
class Refused:
    doubt: Doubt
    node: Literal["refused"] = "refused"


@dataclass(frozen=True)
class Swap:
    """A value for a slot of one of these types."""

    types: tuple[str, ...]
    value: Words


@dataclass(frozen=True)
class Repeat:
    """ "Do the same with b.txt", for a command of the turn before."""

    span: Span
    targets: tuple[Value, ...]
    swaps: tuple[Swap, ...] = ()
    node: Literal["repeat"] = "repeat"


@dataclass(frozen=True)
class Narrowing:
    """ "Older than a week", for a set of the turn before. Its command would find such files."""

    command: Command
    node: Literal["narrowing"] = "narrowing"


Aside = OnFailure | Place | Topic | Ignored | Unparsed | Refused | Repeat | Narrowing
"""The steps that make no call."""
Step = Annotated[Command | Proposal | If | ForEach | OrElse | Aside, Field(discriminator="node")]


@dataclass(frozen=True)
class Intent:
    transcript: str
    """The sentence as it is shown, with any edits written in. Nothing parses it."""
    steps: tuple[Step, ...]
    read_back: bool = False
    """Some of it is a guess, so the user hears any change before it is made."""
    separator: str = ""
    """The words between its first two commands."""
    cost: float = 0
    """How unlikely its parser found this reading, as costs.py counts."""


def given_value(intent: Intent) -> Value | None:
    """The one thing that it names, if it does nothing more."""
    named = [thing for step in intent.steps if isinstance(step, Topic) for thing in step.things]
    for repeat in (step for step in intent.steps if isinstance(step, Repeat)):  # "Into docs, please".
        named += [*repeat.targets, *(swap.value for swap in repeat.swaps)]
    is_bare = all(isinstance(step, Topic | Ignored | Refused | Repeat) for step in intent.steps)
    is_refused = any(step.doubt.reason != "unknown" for step in intent.steps if isinstance(step, Refused))
    return named[0] if len(named) == 1 and is_bare and not is_refused else None


_LEAVES = (Span, Doubt, Hint, ProposedCall)


def within(tree: object, kind: type[T]) -> Iterator[T]:
    """The nodes of one kind, outermost first, in the order said."""
    pending = [tree]
    while pending:
        if isinstance(node := pending.pop(), kind):
            yield node
        if isinstance(node, tuple):
            pending += reversed(node)
        else:
            pending += reversed(_children(node).values())


def edited(tree: T, edit: Callable[[Any], Any]) -> T:
    """`edit` gives a node's replacement, or None to look inside it. In a row, a tuple takes one node's place."""
    if isinstance(tree, tuple):
        made = (edited(child, edit) for child in tree)
        row: Any = tuple(one for child in made for one in (child if isinstance(child, tuple) else (child,)))
        return row  # type: ignore[no-any-return]
    if (new := edit(tree)) is not None:
        return new  # type: ignore[no-any-return]
    changes = {name: edited(child, edit) for name, child in _children(tree).items()}
    return replace(tree, **changes) if changes else tree  # type: ignore[type-var]


def _children(node: Any) -> dict[str, Any]:
    return {name: part for name in _fields_of(node.__class__) if _is_a_part((part := getattr(node, name)).__class__)}


@cache
def _fields_of(kind: type) -> tuple[str, ...]:
    return tuple(one.name for one in fields(kind)) if is_dataclass(kind) and not issubclass(kind, _LEAVES) else ()


@cache
def _is_a_part(kind: type) -> bool:
    return issubclass(kind, tuple) or is_dataclass(kind)
