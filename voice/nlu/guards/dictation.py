"""Whether words that a command would write into a file may have been meant otherwise than as its text."""

from __future__ import annotations

import posixpath
from collections.abc import Container
from functools import cache

from chains.plan.references import Constant
from voice.language.grammar import Slot
from voice.language.lexicon import read_data
from voice.language.spelling import looks_like_file
from voice.nlu.grounding.numbers import number_in
from voice.nlu.grounding.slots import Filled
from voice.nlu.intent import Form, Span, Words
from voice.nlu.sentence import Sentence

_TEXT_TYPES = ("text", "bare_text")


@cache
def _words() -> dict[str, frozenset[str]]:
    lists = read_data("dictation.yaml")
    return {name: frozenset(words) for name, words in lists.items()}


def edits_a_file(filled: Filled) -> bool:
    types = {one.type for one in filled.form.arguments}
    creates = not types.isdisjoint(("new_file", "missing_file"))
    return bool(filled.entry.spec.traits.changes) and not types.isdisjoint(_TEXT_TYPES) and not creates


def misdescribed(sentence: Sentence, command: Span, filled: Filled) -> str | None:
    """The reply that refuses an edit whose words name a place in the file, or a character."""
    if not edits_a_file(filled):
        return None
    texts, words = slots_of(filled.form, command, _TEXT_TYPES), sentence.words
    for slot in (slot for slot in texts if _is_loose(sentence, slot, filled)):
        if len(texts) > 1 and _names_characters(words[slot.start : slot.end]) and not is_cued(sentence, slot.start):
            return "namesCharacters"
        placed = not _words()["placings"].isdisjoint(words[slot.start + 1 : slot.end - 1])
        numbered = (words[at : at + 2] for at in range(slot.start + 1, slot.end - 1))
        placed |= any(one in ("line", "lines") and number_in([two], sentence.lexicon) for one, two in numbered)
        if len(texts) == 1 and placed and slot.end < command.end and words[slot.end] in _words()["insides"]:
            return "namesPosition"
    return None


def may_be_misread(sentence: Sentence, command: Span, filled: Filled) -> bool:
    changed = (filled.arguments.get(name) for name in filled.entry.spec.traits.changes)
    paths = [thing.path or "" for meaning in changed if meaning for thing in meaning.things]
    texts = slots_of(filled.form, command, _TEXT_TYPES)
    loose = [slot for slot in texts if paths and _is_loose(sentence, slot, filled)]
    if any(
        _has_loose_edge(sentence, slot)
        or _may_hold_an_end(sentence, slot)
        or (slot.end == command.end and _may_end_elsewhere(sentence, slot, edits_a_file(filled)))
        for slot in loose
    ):
        return True
    if len(texts) > 1:
        joiners = _words()["joiners"] | sentence.lexicon.barriers
        return any(
            (len(words) > 1 and not joiners.isdisjoint(words)) or _describes(sentence, slot)
            for slot in loose
            for words in [sentence.words[slot.start : slot.end]]
        )
    if any(slot.type == "bare_text" for slot in loose) and not edits_a_file(filled):
        return True  # "Save changes in new.txt".
    in_a_program = any(posixpath.splitext(path)[1][1:] in _words()["programFiles"] for path in paths)
    return any(_describes(sentence, slot) or (in_a_program and _is_prose(sentence, slot)) for slot in loose)


def has_several_words(form: Form, command: Span) -> bool:
    """With no verb of its own, such a text may start with one that isn't known."""
    return any(slot.end - slot.start > 1 for slot in slots_of(form, command, _TEXT_TYPES))


def slots_of(form: Form, command: Span, types: Container[str]) -> list[Slot]:
    """The arguments of those types that are words of the command itself, and no answer to a question."""
    given = ((one, one.values[0]) for one in form.arguments if one.type in types)
    own = ((one, value.span) for one, value in given if isinstance(value, Words) and value.span.text == command.text)
    return [Slot(one.type, one.name, span.start, span.end) for one, span in own]


def _names_characters(words: list[str]) -> bool:
    return words[-1] in _words()["characters"] and _words()["characterLeads"].issuperset(words[:-1])


def _has_loose_edge(sentence: Sentence, slot: Slot) -> bool:
    tail = slot.end - slot.start > 1 and sentence.words[slot.end - 1] in _words()["tails"]
    return sentence.words[slot.start - 1] in _words()["weakCues"] or (tail and not is_cued(sentence, slot.start))


def _may_hold_an_end(sentence: Sentence, slot: Slot) -> bool:
    """In "save a backup of a.txt then … to b.txt", one command may have ended, and the next not been understood."""
    return any(
        looks_like_file(sentence.words[at - 1]) and any(at < joint.end < slot.end for joint in sentence.joints(at))
        for at in range(slot.start + 1, slot.end)
    )


def _may_end_elsewhere(sentence: Sentence, slot: Slot, edits: bool) -> bool:
    """With nothing to close it, "if you can" may be a part of it, and "after lunch" may not."""
    cut_short = not sentence.tokens[slot.end - 1].mark and any(sentence.closings(slot.end).values())
    inner = sentence.words[slot.start + 1 : slot.end - 1]
    runs_on = not (_words()["placings"] | _words()["timings"]).isdisjoint(inner)
    # After a comma or a mere "and" there may be a verb that isn't known. That is worth a question if the file exists.
    pauses = edits and any(token.mark in (",", ";") for token in sentence.tokens[slot.start : slot.end - 1])
    goes_on = pauses or any(
        slot.start < at and past < slot.end and (past - at > 1 or sentence.words[at] != "and" or edits)
        for at, past in sentence.separator_spans
    )
    return cut_short or goes_on or (runs_on and not is_cued(sentence, slot.start))


def _is_loose(sentence: Sentence, slot: Slot, filled: Filled) -> bool:
    """Neither quoted, nor a reference to a text from elsewhere."""
    thing = filled.arguments[slot.name].things[0]
    return isinstance(thing.value, Constant) and not thing.lookup and not sentence.is_quoted(slot.start, slot.end)


def is_cued(sentence: Sentence, start: int) -> bool:
    """Whether the word before shows that a text starts here."""
    return sentence.words[start - 1] in _words()["cues"]


def _describes(sentence: Sentence, slot: Slot) -> bool:
    words = sentence.words[slot.start : slot.end]
    described = words[0] in _words()["describers"] and _words()["finite"].isdisjoint(words)
    return words[0] in _words()["partOf"] or (described and not is_cued(sentence, slot.start))


def _is_prose(sentence: Sentence, slot: Slot) -> bool:
    if sentence.words[slot.start - 1] in _words()["behaviours"]:
        return True
    return not is_cued(sentence, slot.start) and sentence.said(slot.start, slot.end).replace(" ", "").isalpha()
