"""Make up the workspace in which an example was said: most of its names exist, and so do some of its other words."""

from __future__ import annotations

from random import Random

from training.recipes import recipes
from training.targets import Target
from voice.nlu.parsers.model.decoding import Mark, TaggedClause
from voice.nlu.parsers.model.gazetteer import Gazetteer, key_of, runs


def workspace_for(target: Target, chance: Random) -> Gazetteer:
    odds, words = recipes()["workspaces"], target.said.words
    names: dict[str, set[str]] = {kind: set() for kind in Gazetteer._fields}
    crowding = chance.choice(odds["crowding"])
    for start, end, key in runs(target.said):
        is_common = key in recipes()["names"] or key in recipes()["prefixes"]
        share = max(crowding, odds["common"]) if is_common else crowding / (end - start) ** 3
        for kind, weight in odds["kinds"].items() if crowding else ():
            if chance.random() < share * weight:
                names[kind].add(key)
    made = set[str]()
    for clause, mark in ((one, mark) for one in target.clauses for mark in one.marks):
        said = words[mark.start : mark.end]
        key, kind = key_of(said), _kind_of(clause, mark, words, chance)
        if mark.role == "as" or (clause.act, mark.role) in map(tuple, odds["making"]) or clause.marked("fresh"):
            made.add(key)
        points = set(said) <= {*recipes()["pointers"], "file", "function"}
        if kind and not points and chance.random() < odds["new" if key in made else "exists"]:
            names[kind] |= {key, key_of(said[: said.index("dot")] if "dot" in said else said)}
    return Gazetteer(**names)


def _kind_of(clause: TaggedClause, mark: Mark, words: list[str], chance: Random) -> str | None:
    odds = recipes()["workspaces"]
    near = set(words[max(mark.start - 2, 0) : mark.end + 1])
    if mark.role in ("item", "topic", "named", "except", "as", "oops"):
        told = next((kind for kind, nouns in odds["nouns"].items() if not near.isdisjoint(nouns)), None)
        return told or str(chance.choice(odds["acts"].get(clause.act, ["files"])))
    kinds = odds["roles"].get(mark.role)
    return str(chance.choice(kinds)) if kinds else None
