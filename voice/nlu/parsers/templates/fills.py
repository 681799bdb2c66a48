"""Find the cheapest of the templates that take the same words, and fill as few of them as that needs."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache

from voice.language.grammar import Match
from voice.nlu import costs
from voice.nlu.compiler.commands import filled_form
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.slots import Filled, SlotReader, form_of
from voice.nlu.phrasebook import Entry
from voice.nlu.sentence import Sentence


class Fills:
    def __init__(self, sentence: Sentence, slots: SlotReader) -> None:
        self._sentence, self._slots, self._filled = sentence, slots, cache(self._fill)

    def cheapest(
        self, matches: list[Match[Entry]], start: int, discourse: Discourse
    ) -> list[tuple[Match[Entry], Filled]]:
        """The cheapest, if any can be filled, and then those that are like it."""
        # Slots only add to a phrase's own cost, so one that is already dearer than the best needn't be filled.
        best = (math.inf, 0)
        for least in sorted((match.payload.phrase.cost, number) for number, match in enumerate(matches)):
            if least < best and (filled := self._filled(matches[least[1]], start, discourse)):
                best = min(best, (filled.cost, least[1]))
        if best[0] == math.inf:
            return []
        alike = ((one, self._filled(one, start, discourse)) for one in matches if _is_alike(one, matches[best[1]]))
        return sorted(((match, filled) for match, filled in alike if filled), key=lambda pair: pair[1].cost)

    def _fill(self, match: Match[Entry], start: int, discourse: Discourse) -> Filled | None:
        sentence = self._sentence
        if not self._slots.may_fill(match, sentence, discourse):
            return None
        filled = filled_form(form_of(match, sentence), sentence.span(start, match.end), discourse, self._slots)
        return replace(filled, cost=filled.cost + costs.QUESTION) if filled and match.payload.phrase.ask else filled


def _is_alike(match: Match[Entry], best: Match[Entry]) -> bool:
    """It cuts the words in the same way, for the same tool or for another server's."""
    spec, its = match.payload.spec, best.payload.spec
    if spec.server == its.server and spec.name != its.name:
        return False
    return [(slot.start, slot.end) for slot in match.slots] == [(slot.start, slot.end) for slot in best.slots]
