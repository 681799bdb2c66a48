"""Read words that are matched to nothing: a pack decides what they mean."""

from __future__ import annotations

import posixpath
from dataclasses import replace

from rapidfuzz import fuzz

from voice.language.grammar import Slot
from voice.language.spelling import looks_like_file, squash, words_of
from voice.nlu import costs
from voice.nlu.grounding.casing import parted, recased
from voice.nlu.grounding.discourse import Discourse, Meaning
from voice.nlu.grounding.lines import code_words
from voice.nlu.grounding.texts import Reader, constant, read_code, read_text
from voice.nlu.sentence import Sentence

_MAY_BE_A_SLIP = 85


def read_pronoun(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """It gives no argument. "Push it" needs nothing to have been spoken of."""
    said = " ".join(sentence.words[slot.start : slot.end])
    return Meaning(()) if said in code_words()["barePronouns"] else None


def read_words(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """As they were given, for a phrase's `builds`."""
    return constant(sentence.said(slot.start, slot.end), costs.NEW_NAME)


def read_absent_file(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """The name of a file that may have been deleted. One that is nearly an existing name is more likely a slip."""
    name = sentence.name(slot.start, slot.end)
    key = squash(posixpath.basename(name))
    if " " in name or not looks_like_file(name) or name in discourse.tree:
        return None
    near = any(fuzz.ratio(key, other) >= _MAY_BE_A_SLIP for other in discourse.tree.snapshot.alike(key))
    return None if near and (sentence.spoken or "/" not in name) else constant(name, costs.NO_SEPARATOR)


def read_message(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """Dictation that ends at a pause, if what follows can be read as a command: "commit as tidy up, push it"."""
    text = read_text(sentence, slot, discourse, clause_end)
    pauses = (at + 1 for at in range(slot.start, slot.end - 1) if sentence.tokens[at].mark)
    if text and any(sentence.words[at] in sentence.lexicon.verbs for at in pauses):
        return replace(text, cost=text.cost + costs.LOOSE_PHRASE)
    return text


def read_code_name(sentence: Sentence, slot: Slot, discourse: Discourse, clause_end: int) -> Meaning | None:
    """A new identifier. One that is typed whole has no more words, and none says where it is to be used."""
    name, casing = parted(sentence.said(slot.start, slot.end))
    if casing and (styled := recased(name, casing, sentence.lexicon.spelling)):
        return constant(styled, costs.NEW_NAME)
    first, *rest = tokens = sentence.tokens[slot.start : slot.end]
    is_whole = "_" in first.text or any(len(words_of(one.text)) > 1 and "-" not in one.text for one in tokens)
    if (rest and is_whole and not sentence.spoken) or any(one.word in code_words()["notInNames"] for one in rest):
        return None
    return read_code(sentence, slot, discourse, clause_end)


READERS: dict[str, Reader] = {
    "code_name": read_code_name,
    "message": read_message,
    "pronoun": read_pronoun,
    "words": read_words,
    "absent_file": read_absent_file,
}
