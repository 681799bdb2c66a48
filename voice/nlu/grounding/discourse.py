"""What is known at one point of a sentence: what will exist, and what "it" and "there" mean."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from chains.model import Frozen, Json
from chains.plan.conditions import Predicate
from chains.plan.footprint import is_within
from chains.plan.nodes import Call
from chains.plan.references import Constant, Context, PathIn, Value, WorkingDirectory
from voice.nlu import intent
from voice.nlu.grounding.index import NameIndex, Tree
from voice.nlu.grounding.locations import Location, Locator, Trail
from voice.nlu.grounding.recall import Kept
from voice.nlu.intent import Doubt, Kind
from voice.nlu.phrasebook import Entry

_MOST_REMEMBERED = 8


@dataclass(frozen=True)
class PendingRead:
    """A read that a command needs first, and that hasn't been given its number yet."""

    entry: Entry
    arguments: dict[str, Value]
    field: str
    text: str
    picks: tuple[str, ...] = ()
    """A list that the read offers, a name and a noun. Then `field` is one of that entry's."""


@dataclass(frozen=True)
class Thing:
    """A slot's value, with what is known of it before anything runs."""

    value: Value
    path: str | None = None
    kind: Kind | None = None
    many: bool = False
    """The value is a list."""
    members: tuple[Thing, ...] = ()
    group: str = ""
    lookup: PendingRead | None = None
    role: str = ""
    rival: str | None = None
    """Another path that "it" could as well mean."""
    origin: str | None = None
    """Where it was, before this sentence moved it."""
    age: int = 0
    """How many turns ago it was spoken of."""
    read: bool = False
    """Its text has just been told."""
    patterns: tuple[tuple[str, ...], ...] = ()
    """For a list that a search by name will find: its names match one pattern of each."""
    loose: bool = False
    """It goes by a name that is only near the one given, so a change to it is read back."""

    @staticmethod
    def of(members: Sequence[Thing]) -> Thing:
        kinds = {thing.kind for thing in members}
        paths = Constant(value=[thing.path for thing in members])
        return Thing(paths, None, kinds.pop() if len(kinds) == 1 else None, many=True, members=tuple(members))


@dataclass(frozen=True)
class Meaning:
    things: tuple[Thing, ...]
    cost: float = 0
    confidence: float = 1
    doubt: Doubt | None = None
    place: Meaning | None = None
    """The folder that the words said it is in."""
    also: Json = field(default_factory=dict)
    """Other arguments that come with it."""
    values: tuple[intent.Value, ...] = ()
    """What its words turned out to be: the names of a list, a pronoun, a set."""


class Remembered(Frozen):
    paths: tuple[str, ...]
    kind: Kind | None
    many: bool = False
    role: str = ""
    rival: str | None = None
    age: int = 0
    read: bool = False


class Memory(Frozen):
    """What earlier turns spoke of, most recent first."""

    things: tuple[Remembered, ...] = ()
    server: str = ""
    """The one that the last command was for."""
    trail: Trail = Trail()

    def cleared(self, but_for_the_file: bool = False) -> Memory:
        """ "It" means nothing. "Next one" still goes on, and "line 5" is still in the file in hand."""
        trail = self.trail
        file = trail.current.model_copy(update={"end_line": 0}) if trail.current else None
        doubted = trail.doubted or not but_for_the_file
        return Memory(trail=Trail(current=file, doubted=doubted, locations=trail.locations, position=trail.position))


@dataclass(frozen=True)
class Cursor:
    """The first place that a call gave, or will give."""

    file: Thing
    line: Value
    known: Location | None = None
    """None until the call has run."""
    subject: str = ""
    leads: bool = False
    """The last command was about these lines, more than about their file."""

    @staticmethod
    def at(location: Location, subject: str = "", leads: bool = False) -> Cursor:
        file = Thing(Constant(value=location.path), location.path, "file")
        return Cursor(file, Constant(value=location.line), location, subject, leads)

    def is_in(self, thing: Thing) -> bool:
        return thing.value == self.file.value or (thing.path is not None and thing.path == self.file.path)


@dataclass(frozen=True)
class Scope:
    """An open condition or loop."""

    kind: Literal["then", "otherwise", "loop"]
    before: Discourse
    condition: Predicate | None = None
    on_success: bool = False
    subject: str = ""
    """The word that its condition starts with."""


@dataclass(frozen=True, eq=False)
class Discourse:
    tree: Tree
    context: Context
    things: tuple[Thing, ...] = ()
    """Most recent first."""
    moved: bool = False
    """The working directory changes in this plan, so paths must follow it."""
    placed: bool = False
    """After "in docs, …", `cwd` is that folder for the rest of the sentence, though the session doesn't go there."""
    browsed: Thing | None = None
    """The folder that this sentence last looked into."""
    content: Value | None = None
    success: Predicate | None = None
    answer: Predicate | None = None
    scopes: tuple[Scope, ...] = ()
    calls: tuple[Call, ...] = ()
    """Those made so far."""
    kept: Mapping[str, Kept] = field(default_factory=dict)
    """From the calls of earlier turns."""
    next_index: int = 0
    next_command: int = 0
    cursor: Cursor | None = None
    """None once another file has been spoken of."""
    trail: Trail = field(default_factory=Trail)
    """As the turn before left it."""
    locators: tuple[Locator, ...] = ()
    earlier_server: str = ""

    @staticmethod
    def opening(names: NameIndex, context: Context, memory: Memory) -> Discourse:
        things = []
        for old in memory.things:
            path = None if old.many else old.paths[0]
            value = Constant(value=list(old.paths) if old.many else path)
            thing = Thing(value, path, old.kind, old.many, role=old.role, rival=old.rival, age=old.age + 1)
            things.append(replace(thing, read=old.read))
        trail = memory.trail
        cursor = Cursor.at(trail.current, trail.subject, trail.leads) if trail.current else None
        if cursor and trail.doubted:
            cursor = replace(cursor, file=replace(cursor.file, loose=True))
        return Discourse(Tree(names), context, tuple(things), cursor=cursor, trail=trail, earlier_server=memory.server)

    @property
    def server(self) -> str:
        """The one that the command before was for."""
        return self.calls[-1].server if self.calls else self.earlier_server

    @property
    def cwd(self) -> str:
        return self.context.working_directory

    @property
    def variables(self) -> Json:
        return self.context.variables

    def at(self, path: str, kind: Kind | None) -> Thing:
        if self.placed or not (self.moved and path) or not is_within(path, self.cwd) or path.startswith(("/", "..")):
            return Thing(Constant(value=path), path, kind)
        name = posixpath.relpath(path, self.cwd)
        return Thing(WorkingDirectory() if name == "." else PathIn(folder=WorkingDirectory(), name=name), path, kind)

    def forgetting(self) -> Discourse:
        """A later "it" can't reach back past this point."""
        return replace(self, things=(), cursor=None)

    def mentioning(self, *things: Thing) -> Discourse:
        """The first of `things` becomes the most recent. A known path is pinned, whatever changes later."""
        fresh = [replace(t, age=0, value=t.value if t.path is None else Constant(value=t.path)) for t in things]
        roles = {old.path: old.role for old in self.things if old.path}
        fresh = [replace(thing, role=thing.role or roles.get(thing.path or "", "")) for thing in fresh]
        values = [thing.value for thing in fresh]
        older = [thing for thing in self.things if thing.value not in values]
        cursor = self.cursor
        if cursor and not all(thing.kind == "folder" or cursor.is_in(thing) for thing in fresh):
            cursor = None
        return replace(self, things=(*fresh, *older)[:_MOST_REMEMBERED], cursor=cursor)
