"""A first try at a sentence, with only the cuts that its words point to.

Most of a full search goes on clauses that stop in mid-phrase, and on names that run on into the next command. Neither
can win while a reading without them has no doubts and no dear command.
"""

from __future__ import annotations

from functools import cache
from itertools import chain
from typing import Any

from voice.language.grammar import Grammar, Match, Slot
from voice.language.spelling import squash
from voice.nlu.grounding.code import IN_CODE
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.slots import WANTED, SlotReader
from voice.nlu.intent import Argument, Words
from voice.nlu.phrasebook import Entry, Use
from voice.nlu.sentence import Sentence


class PlainCuts:
    def __init__(self, sentence: Sentence, slots: SlotReader) -> None:
        self._sentence, self._slots = sentence, slots
        self.passed_over = False
        """Whether a full search would have tried anything more."""
        self._is_marked, self._parts_names = cache(self._has_a_mark), cache(self._is_in_no_name)

    def allow(self, use: Use, match: Match[Entry], discourse: Discourse) -> bool:
        ends_plainly = use == "conditions" or self._is_marked(match.end)  # Nothing need mark a condition's end.
        allowed = ends_plainly and not any(self._runs_on(slot, discourse) for slot in match.slots)
        self.passed_over |= not allowed
        return allowed

    def _has_a_mark(self, end: int) -> bool:
        """Whether anything shows that a command ends here."""
        sentence, idioms = self._sentence, self._sentence.idioms
        if end == len(sentence) or sentence.tokens[end - 1].mark:
            return True
        if sentence.words[end - 1] in sentence.lexicon.list_joiners:
            return False  # It is halfway through "and then".
        signs: tuple[Grammar[Any], ...] = (idioms.separators, idioms.closing, idioms.control, idioms.failure_rules)
        return any(any(sentence.matches(sign, at)) for at in sentence.past_leading(end) for sign in signs)

    def _runs_on(self, slot: Slot, discourse: Discourse) -> bool:
        in_code = slot.type in IN_CODE
        verb = self._sentence.hidden_command(slot.start, slot.end) if in_code or slot.type in WANTED else None
        return verb is not None and self._parts_names(verb, discourse, in_code)

    def _is_in_no_name(self, verb: int, discourse: Discourse, in_code: bool) -> bool:
        """There may be a "sort and merge notes.txt", and "the cache and test files" may be one set."""
        sentence, tree = self._sentence, discourse.tree
        as_a_type = Argument("", "file_type", (Words(sentence.span(verb, verb + 1)),))
        if sentence.words[verb] not in sentence.lexicon.verbs or self._slots.read(as_a_type, discourse):
            return False
        joined = squash(sentence.words[verb - 1] + sentence.words[verb])
        paths = chain(tree.snapshot.by_name, tree.added.by_name, map(squash, discourse.variables))
        return not any(joined in name for name in (tree.snapshot.symbols.by_key if in_code else paths))
