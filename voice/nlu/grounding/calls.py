"""Turn a filled form into calls, and work out what they do to the discourse."""

from __future__ import annotations

from dataclasses import dataclass, replace

from chains.model import Json
from chains.plan.catalog import Product
from chains.plan.conditions import AllOf, Compare, Predicate, Succeeded
from chains.plan.nodes import Call, ForEach, Node, calls_in, in_sequence
from chains.plan.references import Combined, Constant, Item, Output, Value, constants, display, source
from voice.nlu.grounding.builds import built
from voice.nlu.grounding.code import IN_CODE
from voice.nlu.grounding.discourse import Cursor, Discourse, Thing
from voice.nlu.grounding.locations import Locator
from voice.nlu.grounding.paths import Wanted
from voice.nlu.grounding.slots import WANTED, Filled, group_kind
from voice.nlu.intent import Kind
from voice.nlu.phrasebook import Entry


@dataclass(frozen=True)
class Built:
    node: Node
    after: Discourse
    subjects: tuple[Thing, ...]
    """What it acts on, as things stood before it."""
    products: tuple[Thing, ...]
    answer: Predicate | None = None
    """What makes its result a yes, if it is a check. Any "not" in the words is left to the caller."""
    others: tuple[Thing, ...] = ()
    """What else it names, such as where to."""
    overwrites: bool = False
    """It does more because its target exists."""


class CallBuilder:
    """Builds one command. Calls are numbered as they are made."""

    def __init__(self, discourse: Discourse, text: str) -> None:
        self.discourse, self._text = discourse, text
        self.nodes: list[Node] = []
        self._listings: dict[str, Call] = {}
        self._products: list[Thing] = []
        self._several = self._overwrites = False

    def look_up(self, thing: Thing) -> Thing:
        """Add the read that finds the thing, if it needs one."""
        lookup = thing.lookup
        if lookup is None:
            return thing
        call = self._listings.get(lookup.entry.spec.name) if lookup.picks else None
        if call is None:
            call = self._listings[lookup.entry.spec.name] = self._call(lookup.entry, lookup.arguments, thing.group)
            self.nodes.append(call.model_copy(update={"lookup": True, "text": lookup.text}))
        if lookup.picks:
            parts = (Output(index=call.index), *(Constant(value=one) for one in (*lookup.picks, lookup.field)))
            return replace(thing, value=Combined(how="picked", parts=parts), lookup=None)
        return replace(thing, value=Output(index=call.index, path=(lookup.field,)), lookup=None)

    def build(self, filled: Filled, group: str) -> Built | None:
        entry, test = filled.entry, filled.entry.phrase.test
        slots = {name: [self.look_up(thing) for thing in meaning.things] for name, meaning in filled.arguments.items()}
        limit = slots.pop(test.slot, None) if test and test.slot else None
        compared = limit[0].value if limit else Constant(value=test.value if test else None)
        plural = [name for name, things in slots.items() if len(things) > 1 or things[0].many]
        if len(plural) > 1 or (plural and test):
            return None
        fixed = {name: things[0] for name, things in slots.items()}
        named = (one.name for one in filled.form.arguments if one.type in WANTED and one.name in slots)
        implied = (name for name, kind in entry.phrase.implies.items() if kind not in IN_CODE)
        nouns = list(dict.fromkeys([*implied, *named, *slots.keys() & {entry.wording.in_file or ""}]))
        subject = next(iter(plural or nouns), "")
        if any(one.many for one in slots.get(subject, ())) and any(
            source(one.value) == Item() for one in fixed.values()
        ):
            return None  # Inside its own loop, the outer loop's element is out of reach.
        self._several = bool(plural)
        first = len(self.nodes)
        variants = [fixed | {subject: one} for one in slots[subject]] if subject else [fixed]
        focus = _gathered([self._act(filled, things, subject, group) for things in variants])
        spoken_of = (*focus, *(fixed[name] for name in nouns if name != subject))
        self.discourse = self.discourse.mentioning(*map(_as_named, spoken_of))
        if not nouns:  # After "run ls", "that text" is no longer a file's.
            self.discourse = replace(
                self.discourse, things=tuple(replace(t, read=False) for t in self.discourse.things)
            )

        # After another server's things, "it" is no longer an earlier file.
        if entry.given and (entry.phrase.gathers or not nouns):
            self.discourse = self.discourse.forgetting()

        made = [call.index for node in self.nodes[first:] for call in calls_in(node)]
        success: Predicate = (
            AllOf(operands=tuple(Succeeded(index=index) for index in made)) if made[1:] else Succeeded(index=made[0])
        )
        if test and test.field:
            success = Compare(left=Output(index=made[0], path=(test.field,)), operator=test.operator, right=compared)
        after = replace(self.discourse, success=success, next_command=self.discourse.next_command + 1)
        after = _with_cursor(after, entry, None if plural else made[0], fixed)
        # Whatever another server's read gives can be passed on.
        reads_elsewhere = entry.given and (entry.spec.traits.read_only or entry.spec.traits.read_only_if)
        if field := entry.wording.yields.content or ("content" if reads_elsewhere else None):
            after = replace(after, content=None if plural else Output(index=made[0], path=(field,)))
        return Built(
            in_sequence(self.nodes),
            after,
            tuple(slots.get(subject, ())),
            tuple(self._products),
            success if test else None,
            tuple(fixed[name] for name in nouns if name != subject),
            self._overwrites,
        )

    def _act(self, filled: Filled, things: dict[str, Thing], subject: str, group: str) -> list[Thing]:
        """Add the call, or the loop, for one target. Returns what can be spoken of afterwards, foremost first."""
        entry, target = filled.entry, things.get(subject)
        arguments = {name: thing.value for name, thing in things.items()}
        must_be_new = any(
            one.name == subject and WANTED.get(one.type, Wanted()).exists == "new" for one in filled.form.arguments
        )
        if target and not must_be_new and (target.path is None or target.path in self.discourse.tree):
            self._overwrites |= not entry.wording.when_existing.keys() <= arguments.keys()
            arguments = {name: Constant(value=value) for name, value in entry.wording.when_existing.items()} | arguments
        if target and target.many:
            call = self._call(entry, arguments | {subject: Item()}, target.group, target.kind)
            self.nodes.append(ForEach(items=target.value, body=call))
            self._unsettle(not entry.spec.traits.read_only)
            # A set that has been moved has no name any more, and "them" must not fall back on an older one.
            return [replace(target, value=Constant(value=None)) if entry.spec.traits.removes else target]
        call = self._call(entry, arguments, target.group or group if target else group, target.kind if target else None)
        self.nodes.append(call)
        return self._foresee(filled, call, things, target)

    def _foresee(self, filled: Filled, call: Call, things: dict[str, Thing], target: Thing | None) -> list[Thing]:
        entry = filled.entry
        traits, yields = entry.spec.traits, entry.wording.yields
        known = {name: thing.value.value for name, thing in things.items() if isinstance(thing.value, Constant)}
        known |= {name: thing.path for name, thing in things.items() if thing.path}
        focus = [replace(target, read=bool(yields.content and traits.read_only))] if target else []
        if traits.produces:
            focus = self._produce(entry, traits.produces, call, things, known)
        for path in (known[name] for name in traits.removes if name in known):
            if not (traits.produces and path == focus[0].path):  # Moved to where it already is.
                self.discourse = replace(self.discourse, tree=self.discourse.tree.minus(path))
        if yields.things:
            listed = Output(index=call.index, path=(yields.things,))
            schemas = entry.spec.input_schema.get("properties", {})
            limits = {name for name, value in known.items() if schemas.get(name, {}).get("default") != value}
            by_name = limits <= {*yields.named_by, *entry.wording.here, yields.kind_from}
            patterns = tuple(tuple(known[name]) for name in yields.named_by if name in known and by_name)
            found = Thing(listed, None, group_kind(filled), True, group=call.group, patterns=patterns)
            focus.insert(len(focus) * entry.wording.keeps_focus, found)
            if known.get(yields.limited_by or "") == 1:  # "Find the biggest file and read it".
                focus.insert(0, Thing(Output(index=call.index, path=(yields.things, "0")), kind=found.kind))
            if target and target.kind == "folder":
                self.discourse = replace(self.discourse, browsed=target)
        is_whole = not any(doubt.reason == "incomplete" for doubt in filled.doubts)
        if traits.assigns and is_whole and known.keys() == things.keys():
            moved = self.discourse.moved or traits.assigns.working_directory is not None
            context = traits.assigns.apply(self.discourse.context, known | constants(call.arguments))
            self.discourse = replace(self.discourse, context=context, moved=moved, browsed=None)
        self._unsettle(traits.program)
        return focus

    def _produce(
        self, entry: Entry, product: Product, call: Call, things: dict[str, Thing], known: Json
    ) -> list[Thing]:
        origin = things.get(product.of or "")
        kind = product.kind or (origin.kind if origin else None)
        path = product.path(known) if known.keys() == things.keys() or product.at in known else None
        if path:
            self.discourse = replace(
                self.discourse, tree=self.discourse.tree.plus(path, kind, origin.path if origin else None)
            )
        self._unsettle(path is None)
        made = Thing(Output(index=call.index, path=(entry.wording.yields.thing or "",)), path, kind, role="made")
        self._products.append(made)
        if origin is None:
            return [made]
        if entry.spec.traits.removes:
            return [replace(made, role=origin.role, origin=origin.origin or origin.path)]
        original = replace(origin, role="original")
        if entry.wording.keeps_focus or self._several or origin.path is None:
            return [original, made]
        return [replace(made, rival=origin.path), original]

    def _unsettle(self, unforeseeable: bool) -> None:
        if unforeseeable:
            self.discourse = replace(self.discourse, tree=replace(self.discourse.tree, uncertain=True))

    def _call(self, entry: Entry, arguments: dict[str, Value], group: str, kind: Kind | None = None) -> Call:
        discourse = self.discourse
        call = Call(
            index=discourse.next_index,
            command=discourse.next_command,
            server=entry.spec.server,
            tool=entry.spec.name,
            arguments=built(entry, arguments),
            text=self._text,
            group=group,
            target_kind=kind,
        )
        self.discourse = replace(discourse, next_index=call.index + 1, calls=(*discourse.calls, call))
        return call


def _with_cursor(discourse: Discourse, entry: Entry, index: int | None, things: dict[str, Thing]) -> Discourse:
    """`index` is the call's, if the command makes only one."""
    yields = entry.wording.yields
    if not yields.places:
        return replace(discourse, cursor=discourse.cursor and replace(discourse.cursor, leads=False))
    # Most programs give no places, so "that file" stays the one that the sentence has named.
    if index is None or (entry.spec.traits.program and any(not one.age for one in discourse.things)):
        return replace(discourse, cursor=None)
    first = (yields.places, "0")
    named = (thing for thing in things.values() if thing.kind == "file" and thing.path)
    # A test fails in whatever file it may.
    file = None if entry.spec.traits.program else next(named, None)
    cursor = Cursor(
        file or Thing(Output(index=index, path=(*first, "path")), kind="file"),
        Output(index=index, path=(*first, "line")),
        subject=next((str(display(thing.value)) for thing in things.values() if thing.role == "symbol"), ""),
        leads=not entry.wording.keeps_focus,
    )
    locator = Locator(index=index, field=yields.places, keeps_list=yields.keeps_list, lists_files=bool(yields.things))
    return replace(discourse, cursor=cursor, locators=(*discourse.locators, locator))


def _as_named(thing: Thing) -> Thing:
    """Names that one call takes as a list are still spoken of as "it" or "them"."""
    if thing.many or not thing.members:
        return thing
    return Thing.of(thing.members) if thing.members[1:] else thing.members[0]


def _gathered(results: list[list[Thing]]) -> list[Thing]:
    """After a list of targets, "them" is what each call left foremost."""
    if len(results) == 1:
        return results[0]
    members = [thing for result in results for thing in result[:1]]
    members = [replace(thing, value=Constant(value=thing.path)) if thing.path else thing for thing in members]
    return [Thing.of(members)]
