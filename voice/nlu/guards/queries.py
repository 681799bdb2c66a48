"""Whether the words in a search's slot say what to look for, and aren't themselves the text."""

from __future__ import annotations

from functools import cache

from chains.plan.references import Constant
from voice.language.grammar import Slot
from voice.language.lexicon import read_data
from voice.language.spelling import looks_like_file, squash
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.slots import Filled
from voice.nlu.guards.dictation import is_cued, slots_of
from voice.nlu.intent import Span
from voice.nlu.phrasebook import Frame
from voice.nlu.sentence import Sentence

_MOST_OPEN_WORDS = 4


@cache
def _words() -> dict[str, frozenset[str]]:
    return {name: frozenset(words) for name, words in read_data("queries.yaml").items()}


def soaks_up_a_description(sentence: Sentence, command: Span, filled: Filled, discourse: Discourse) -> bool:
    """To say that such words aren't in any file would be the answer to another question."""
    for slot in slots_of(filled.form, command, ["query"]):
        thing = filled.arguments[slot.name].things[0]
        if sentence.is_quoted(slot.start, slot.end) or thing.lookup or not isinstance(thing.value, Constant):
            continue
        if _has_a_limit(sentence, slot) or _names_a_server(sentence, slot, filled.form.server):
            return True
        if is_cued(sentence, slot.start):
            continue
        in_a_file = any(one.kind == "file" for meaning in filled.arguments.values() for one in meaning.things)
        # The tagger has chosen between a text and a file, so only the plainest signs of a file count against it.
        most = _MOST_OPEN_WORDS if isinstance(filled.form.phrase, Frame) else 1
        may_want_files = not in_a_file and _may_want_files(sentence, slot, discourse, most)
        if may_want_files or _describes(sentence, slot, in_a_file):
            return True
    return False


def _has_a_limit(sentence: Sentence, slot: Slot) -> bool:
    tokens = sentence.tokens[slot.start : slot.end]
    set_apart = len(tokens) > 1 and any(token.quoted or token.text.startswith("(") for token in tokens)
    return set_apart or any(token.word in _words()["limits"] for token in tokens[1:])


def _names_a_server(sentence: Sentence, slot: Slot, own: str) -> bool:
    """ "Search for tea on GitHub" isn't for the workspace. A server that is known not to search doesn't count."""
    book = sentence.phrasebook
    unknown = {spec.server for spec in book.catalog if spec.kind == "tool"} - {pack.server for pack in book.packs}
    searching = {server for (server, _), wording in book.wordings.items() if wording.searches}
    others = set(map(squash, (unknown | searching) - {own}))
    words = [word for word in sentence.words[slot.start : slot.end] if word not in _words()["serverFillers"]]
    places = (at + 1 for at, word in enumerate(words) if at and word in _words()["serverLeads"])
    return any(squash("".join(words[at:])) in others for at in places)


def _describes(sentence: Sentence, slot: Slot, in_a_file: bool) -> bool:
    first, *rest = sentence.words[slot.start : slot.end]
    if rest and first in _words()["quantifiers"] | sentence.lexicon.determiners - _words()["textOpeners"]:
        return True
    # "File not found" opens with such a word, and a description has it further on.
    named = [part for word in (rest if in_a_file or rest else [first]) for part in word.split("/")]
    return not _words()["things"].isdisjoint(named)


def _may_want_files(sentence: Sentence, slot: Slot, discourse: Discourse, most_after_find: int) -> bool:
    """ "Find" and "search for" ask for files as often as for text."""
    before, words = set(sentence.words[max(slot.start - 2, 0) : slot.start]), sentence.words[slot.start : slot.end]
    by_name = not _words()["nameCues"].isdisjoint(before)
    if not (by_name or not _words()["openCues"].isdisjoint(before)) or _words()["textCues"] & before:
        return False
    if len(words) > (most_after_find if by_name else _MOST_OPEN_WORDS) or words[0] in _words()["things"]:
        return True
    said = sentence.name(slot.start, slot.end)
    exists = squash(said) in discourse.tree.snapshot.by_name
    return "*" in said or (exists and (by_name or looks_like_file(said)))
