"""Enter and leave branches and loops, and keep track of what can be spoken of in each."""

from __future__ import annotations

from dataclasses import replace

from chains.plan.conditions import Not, Predicate
from chains.plan.nodes import Node, calls_in, inputs, walk
from chains.plan.references import Item, Output, Value, source
from voice.nlu.grounding.calls import CallBuilder
from voice.nlu.grounding.discourse import Discourse, Scope, Thing


def negated(predicate: Predicate) -> Predicate:
    return predicate.operand if isinstance(predicate, Not) else Not(operand=predicate)


def closed(discourse: Discourse, keep: int) -> Discourse:
    """With all but the outermost `keep` scopes closed."""
    after = replace(discourse, scopes=discourse.scopes[:keep])
    loop = next((scope for scope in discourse.scopes[keep:] if scope.kind == "loop"), None)
    if loop is None:
        return after
    return replace(after, things=loop.before.things, content=None)


def other_side(discourse: Discourse, depth: int) -> Discourse:
    """Nothing that the first side did has happened there."""
    scope = discourse.scopes[depth]
    before = replace(scope.before, next_index=discourse.next_index, next_command=discourse.next_command)
    scopes = (*discourse.scopes[:depth], replace(scope, kind="otherwise", before=before))
    return replace(before, things=_with_those_named(before, discourse), scopes=scopes, moved=discourse.moved)


def _with_those_named(before: Discourse, first_side: Discourse) -> tuple[Thing, ...]:
    """The first side's own names can still be spoken of: "copy a.txt to docs, or else copy b.txt there"."""
    named = [one for one in first_side.things if not one.age and one.path in before.tree.snapshot.kinds]
    sources = (first_side.at(one.origin, one.kind) for one in first_side.things if one.origin and not one.age)
    recent = [one for one in before.things if not one.age]
    known = {one.path for one in recent}
    return (*recent, *(one for one in (*sources, *named) if one.path not in known), *before.things[len(recent) :])


def in_loop(things: tuple[Thing, ...], discourse: Discourse) -> tuple[list[Node], Value, Discourse] | None:
    """The reads that find the items, the items, and the discourse inside."""
    builder = CallBuilder(discourse, "")
    if len(things) == 1:
        items = builder.look_up(things[0])
    elif all(thing.path for thing in things):
        items = Thing.of(things)
    else:
        return None
    before = builder.discourse.mentioning(items)
    element = Thing(Item(), kind=items.kind, group=items.group)
    after = replace(before.mentioning(element), scopes=(*discourse.scopes, Scope("loop", before)))
    return builder.nodes, items.value, after


def in_folder(folder: str, discourse: Discourse) -> Discourse:
    context = discourse.context.model_copy(update={"working_directory": folder})
    return replace(discourse, context=context, placed=True, browsed=None)


def uses_element(node: Node, loop: Scope) -> bool:
    """Whether it acts on the loop's element, or on what an earlier step of the loop made of it."""
    used = [source(value) for one in walk(node) for value in inputs(one)]
    own, first = {call.index for call in calls_in(node)}, loop.before.next_index
    earlier = any(isinstance(value, Output) and value.index >= first and value.index not in own for value in used)
    return earlier or (Item() in used and not any(one.kind == "forEach" for one in walk(node)))
