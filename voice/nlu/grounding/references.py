"""Work out what "it", "them", "that file" and "there" point at."""

from __future__ import annotations

import posixpath
from collections.abc import Container
from fnmatch import fnmatchcase

from chains.plan.references import Constant, Item, Output
from voice.language.lexicon import Reference
from voice.nlu.grounding.discourse import Discourse, Thing
from voice.nlu.intent import Kind


def referent(reference: Reference, kind: Kind | None, discourse: Discourse, taken: Container[str]) -> Thing | None:
    """`taken` holds paths that other slots of the same command already name."""
    match reference.to:
        case "here":
            return discourse.at(discourse.cwd, "folder")
        case "root":
            return discourse.at(".", "folder")
        case "parent":
            return discourse.at(".." if discourse.cwd == "." else posixpath.dirname(discourse.cwd) or ".", "folder")
        case "element":
            element = next((thing for thing in discourse.things if isinstance(thing.value, Item)), None)
            return element if element and (None in (kind, element.kind) or kind == element.kind) else None
        case "read":
            return next((thing for thing in discourse.things if thing.read and thing.path not in taken), None)
        case "place":
            kind = "folder"
    return _file_at_cursor(reference, kind, discourse, taken) or _latest(reference, kind, discourse, taken)


def means_its_lines(thing: Thing, discourse: Discourse) -> bool:
    """After "read line 5 of a.py", "delete it" isn't about the file."""
    return discourse.cursor is not None and discourse.cursor.leads and discourse.cursor.is_in(thing)


def _file_at_cursor(
    reference: Reference, kind: Kind | None, discourse: Discourse, taken: Container[str]
) -> Thing | None:
    cursor = discourse.cursor
    if cursor is None or reference.to != "thing" or reference.role or kind == "folder" or cursor.file.path in taken:
        return None
    in_a_loop = any(scope.kind == "loop" for scope in discourse.scopes)
    return cursor.file if (cursor.leads or (reference.far and kind == "file")) and not in_a_loop else None


def _latest(reference: Reference, kind: Kind | None, discourse: Discourse, taken: Container[str]) -> Thing | None:
    for thing in discourse.things:
        in_reach = reference.far or thing.age <= 1
        # Inside a loop, "each one" is the element in hand.
        right_number = thing.many == (reference.to == "things") or isinstance(thing.value, Item)
        right_kind = kind is None or thing.kind in (kind, None)
        right_role = reference.role in ("", thing.role)
        if in_reach and right_number and right_kind and right_role and not (thing.path and thing.path in taken):
            lost = thing.many and isinstance(thing.value, Constant) and not (thing.value.value or thing.members)
            return None if lost and not thing.lookup else thing
        if thing.many and reference.to == "thing" and right_kind and not reference.role:
            # "It" doesn't reach back past "them", but a search may have found just one.
            alone = in_reach and isinstance(thing.value, Constant) and len(thing.value.value or ()) == 1
            only = member(0, None, discourse) if alone else _only_match(thing, discourse)
            return only if only and kind in (None, only.kind) and only.path not in taken else None
    return None


def _only_match(found: Thing, discourse: Discourse) -> Thing | None:
    """In "find the deploy script and read it", the names show that the search will find one file."""
    tree = discourse.tree

    def matches(path: str) -> bool:
        name = posixpath.basename(path).casefold()
        return all(any(fnmatchcase(name, one.casefold()) for one in patterns) for patterns in found.patterns)

    paths = [
        path
        for path in tree.snapshot.kinds
        if found.patterns and matches(path) and found.kind in (None, tree.kind(path))
    ]
    if len(paths) != 1 or paths[0] not in tree or tree.uncertain or not isinstance(found.value, Output):
        return None
    # By the search's own result, in case things have changed by then.
    return Thing(Output(index=found.value.index, path=(*found.value.path, "0")), kind=tree.kind(paths[0]))


def member(position: int, kind: Kind | None, discourse: Discourse) -> Thing | None:
    """ "The second one", of the latest list. "The second file" counts only its files."""
    listed = next((thing for thing in discourse.things if thing.many), None)
    if listed is None:
        return None
    if isinstance(listed.value, Output):
        # The list is yet to be made, so nothing can be said of its length or of a mix of kinds.
        known = position >= 0 and listed.kind is not None and kind in (None, listed.kind)
        inside = Output(index=listed.value.index, path=(*listed.value.path, str(position)))
        return Thing(inside, kind=listed.kind) if known else None
    paths = listed.value.value if isinstance(listed.value, Constant) else None
    kinds = {path: discourse.tree.kind(path) or listed.kind for path in paths or () if path}
    # A listing is said with its folders first, which is not the order that it is kept in.
    if kind is None and len(set(kinds.values())) > 1:
        return None
    chosen = [path for path in kinds if kind in (None, kinds[path])]
    if not -len(chosen) <= position < len(chosen) or len(kinds) < len(paths or ()):
        return None
    return Thing(Constant(value=chosen[position]), chosen[position], kinds[chosen[position]])
