"""Whether words that a command would write into a file may have been meant otherwise than as its text."""

from __future__ import annotations

import posixpath
from functools import cache

from chains.references import Constant
from voice.language.grammar import Match, Slot
from voice.language.lexicon import read_data
from voice.language.phrasebook import Entry
from voice.language.sentence import Sentence
from voice.language.slots import Filled

_TEXT_TYPES = ("text", "bare_text")


@cache
def _words() -> dict[str, frozenset[str]]:
    lists = read_data("dictation.yaml") | {"finite": read_data("remarks.yaml")["finite"]}
    return {name: frozenset(words) for name, words in lists.items()}


def edits_a_file(match: Match[Entry]) -> bool:
    types = {slot.type for slot in match.slots}
    return bool(match.payload.spec.traits.changes) and not types.isdisjoint(_TEXT_TYPES) and "new_file" not in types


def may_be_misread(sentence: Sentence, match: Match[Entry], filled: Filled) -> bool:
    changed = (filled.arguments.get(name) for name in match.payload.spec.traits.changes)
    paths = [thing.path or "" for meaning in changed if meaning for thing in meaning.things]
    texts = [slot for slot in match.slots if slot.type in _TEXT_TYPES]
    loose = [slot for slot in texts if paths and _is_loose(sentence, slot, filled)]
    if len(texts) > 1:
        joiners = _words()["joiners"] | sentence.lexicon.barriers
        return any(
            (len(words) > 1 and not joiners.isdisjoint(words)) or _describes(sentence, slot)
            for slot in loose
            for words in [sentence.words[slot.start : slot.end]]
        )
    in_a_program = any(posixpath.splitext(path)[1][1:] in _words()["programFiles"] for path in paths)
    return any(_describes(sentence, slot) or (in_a_program and _is_prose(sentence, slot)) for slot in loose)


def _is_loose(sentence: Sentence, slot: Slot, filled: Filled) -> bool:
    """Neither quoted, nor a reference to a text from elsewhere."""
    thing = filled.arguments[slot.name].things[0]
    return isinstance(thing.value, Constant) and not thing.lookup and not sentence.is_quoted(slot.start, slot.end)


def _is_cued(sentence: Sentence, slot: Slot) -> bool:
    return sentence.words[slot.start - 1] in _words()["cues"]


def _describes(sentence: Sentence, slot: Slot) -> bool:
    words = sentence.words[slot.start : slot.end]
    described = words[0] in _words()["describers"] and _words()["finite"].isdisjoint(words)
    return words[0] in _words()["partOf"] or (described and not _is_cued(sentence, slot))


def _is_prose(sentence: Sentence, slot: Slot) -> bool:
    return not _is_cued(sentence, slot) and sentence.said(slot.start, slot.end).replace(" ", "").isalpha()
