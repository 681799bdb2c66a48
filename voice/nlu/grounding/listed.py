"""Read a name from a list that a server offers, such as its tasks, its services or its branches."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache
from typing import Any

from rapidfuzz import fuzz, process

from chains.plan.references import Constant, constants
from voice.language.grammar import Slot
from voice.language.lexicon import Lexicon, read_data
from voice.language.spelling import squash, words_of
from voice.nlu import costs
from voice.nlu.grounding.discourse import Discourse, Meaning, Thing
from voice.nlu.grounding.index import Pronounce
from voice.nlu.intent import Doubt, refusal
from voice.nlu.sentence import Sentence

WHOLE, PART, LOOSE = "named_", "partly_named_", "loosely_named_"
"""Prefixes of slot types. After one comes the list's name: {named_task:command}."""
_POINTER = ":"
"""An entry whose name starts with it is never said. It is what words such as "the previous branch" stand for."""
_MOST_WORDS, _MOST_HEARD = 6, 50
_SOUNDS_ALIKE, _CLEAR_LEAD = 75, 10


def is_listed(slot_type: str) -> bool:
    return slot_type.startswith((WHOLE, PART, LOOSE))


def read_listed(sentence: Sentence, slot: Slot, discourse: Discourse, pronounce: Pronounce) -> Meaning | None:
    """ "The tests" is `test`, and "deploy to staging" is `deploy:staging`. In part, "the server" is `dev server`."""
    if slot.type.startswith(LOOSE):
        return _read_loosely(sentence, slot, discourse, pronounce)
    names, lexicon = discourse.tree.snapshot, sentence.lexicon
    kind, heard = slot.type.removeprefix(PART).removeprefix(WHOLE), sentence.name(slot.start, slot.end)
    heard = heard.removesuffix("'s").removesuffix("’s")
    said, entries = _key(heard, lexicon), names.lists.get(kind, {})
    entries = {name: arguments for name, arguments in entries.items() if not name.startswith(_POINTER)}
    if not said or sentence.words[slot.end - 1] in lexicon.name_fillers:
        return None
    found = [name for name in entries if name == heard] or [
        name for name in entries if "".join(_key(name, lexicon)) == "".join(said)
    ]
    if not found and slot.type.startswith(PART):
        found = [name for name in entries if said[-1:] == (key := _key(name, lexicon))[-1:] and set(said) <= set(key)]
    choices = [name for at, name in enumerate(found) if all(entries[name] != entries[other] for other in found[:at])]
    unknown = Meaning((Thing(Constant(value="")),), costs.NOT_FOUND + costs.UNKNOWN_WORD * len(said), 0)
    if len(choices) == 1:
        arguments = entries[choices[0]]
        return Meaning((Thing(Constant(value=arguments.get(slot.name))),), also=arguments)
    if choices:
        return replace(unknown, doubt=Doubt("whichListed", heard, tuple(choices), answerable=False))
    if (
        slot.type.startswith(PART)
        and not lexicon.barriers.intersection(said)
        and len(said) <= 3
        and sentence.next_separator(slot.start) >= slot.end
    ):
        doubt = Doubt("notListed", heard, tuple(entries), answerable=False, ask=names.problem)
        return replace(unknown, doubt=doubt)
    return None


def implied_listed(slot_type: str, discourse: Discourse, heard: str) -> Meaning:
    """For a name that goes unsaid, as in "create a branch called x and switch": the last that this sentence gave."""
    kind = slot_type.removeprefix(LOOSE)
    named = _named_so_far(kind, discourse)
    return _sure(named[-1], costs.GROUP) if named else _doubtful(refusal("noReferent", heard))


def _read_loosely(sentence: Sentence, slot: Slot, discourse: Discourse, pronounce: Pronounce) -> Meaning | None:
    """By any of its words, by sound, or by pointing back. An entry has one argument, with the list's name."""
    kind, lexicon, words = slot.type.removeprefix(LOOSE), sentence.lexicon, sentence.words[slot.start : slot.end]
    entries, heard = discourse.tree.snapshot.lists.get(kind), sentence.name(slot.start, slot.end)
    if len(words) > _MOST_WORDS or sentence.next_separator(slot.start) < slot.end:
        return None
    if entries is None:
        return _doubtful(Doubt("notListed", heard, answerable=False, ask=_data()["missing"].get(kind)))
    earlier = _named_so_far(kind, discourse)
    values = {name: name for name in earlier} | {name: one[kind] for name, one in entries.items() if kind in one}
    names = [name for name in values if not name.startswith(_POINTER)]
    telling = " ".join(word for word in words if word != kind and word not in lexicon.articles - {"this"})
    pointer = next((name for name, ways in _data()["pointers"].items() if telling in ways), None)
    if pointer and heard not in names:
        value = earlier[-1] if earlier and pointer == "latest" else values.get(_POINTER + pointer)
        return _sure(value, costs.GROUP) if value else _doubtful(refusal("noReferent", heard))
    found, cost = _matches(heard, names, lexicon)
    if not found and sentence.spoken:
        found, cost = _by_sound(heard, names, pronounce), costs.MISHEARD_LIST
    # A remote's copy of a branch is only meant if the remote is said.
    found = [name for name in found if not any(name.endswith(f"/{other}") for other in found)]
    if len(found) == 1:
        return _sure(values[found[0]], cost)
    return _doubtful(Doubt("whichListed" if found else "notListed", heard, tuple(found or names), answerable=False))


def _matches(heard: str, names: list[str], lexicon: Lexicon) -> tuple[list[str], float]:
    """Those that fit best, and what that way of fitting costs."""
    said = _key(heard, lexicon)
    if heard in names:
        return [heard], 0
    if respelled := [name for name in names if squash(name) == squash(heard)]:
        return respelled, 0
    keys = {name: _key(name, lexicon) for name in names if said}
    if whole := [name for name, key in keys.items() if "".join(key) == "".join(said)]:
        return whole, 0
    return [name for name, key in keys.items() if set(said) <= set(key)], costs.GROUP


def _by_sound(heard: str, names: list[str], pronounce: Pronounce) -> list[str]:
    """Numbers must agree: release-1 is never release-2."""
    fitting = [name for name in names if re.findall(r"\d+", name) == re.findall(r"\d+", heard)]
    nearest = (name for name, _, _ in process.extract(heard, fitting, limit=_MOST_HEARD))
    sound = pronounce(" ".join(words_of(heard)))
    scores = {name: fuzz.ratio(sound, pronounce(" ".join(words_of(name)))) for name in nearest}
    best = max(scores.values(), default=0)
    return [name for name, score in scores.items() if best >= _SOUNDS_ALIKE and score > best - _CLEAR_LEAD]


def _named_so_far(kind: str, discourse: Discourse) -> list[str]:
    """By this sentence's earlier calls, which may be about to make them."""
    given = (constants(call.arguments).get(kind) for call in discourse.calls)
    return [name for name in given if isinstance(name, str)]


def _sure(value: str, cost: float) -> Meaning:
    return Meaning((Thing(Constant(value=value)),), cost)


def _doubtful(doubt: Doubt) -> Meaning:
    cost = costs.NOT_FOUND + costs.UNKNOWN_WORD * len(doubt.heard.split())
    return Meaning((Thing(Constant(value="")),), cost, 0, doubt)


@cache
def _data() -> Any:
    return read_data("listed.yaml")


def _key(name: str, lexicon: Lexicon) -> list[str]:
    words = (word for word in words_of(name) if word not in lexicon.name_fillers)
    return [lexicon.spelling.aliases.get(word, [word])[0].removesuffix("s") for word in words]
