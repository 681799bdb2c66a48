"""Give each of a tool's parameters the words that suit it best, with no word used twice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from voice.nlu.parsers.router.conversion import value_of
from voice.nlu.parsers.router.evidence import Witness
from voice.nlu.parsers.router.mentions import Mention, joins
from voice.nlu.parsers.router.profiles import Slot
from voice.nlu.parsers.router.weights import Signs, Weights, weigh
from voice.nlu.parsers.router.wordlists import requests

_BEAM, _OPTIONS = 8, 4
_HOPELESS = -2.5


@dataclass(frozen=True, eq=False)
class Pick:
    slot: Slot
    mention: Mention
    value: Any
    score: float
    row: int = -1
    """Its place in the evidence."""
    item: int = 0
    """For a field of a list's items, which item."""


class Filling(NamedTuple):
    score: float
    used: int
    """A bit for each word."""
    picks: tuple[Pick, ...]


class Filler:
    """For one request and one tool. The evidence is weighed once, and serves every way of cutting the request."""

    def __init__(self, witness: Witness, weights: Weights) -> None:
        self.witness, self._weights = witness, weights
        self.evidence = {slot: witness.about(slot) for slot in witness.profile.slots}
        self._ranked = {slot: self._rank(slot) for slot in self.evidence}
        self._filled: dict[tuple[int, int], list[Filling]] = {}
        self._picks: dict[tuple[Slot, int], Pick] = {}
        self._pairs: dict[tuple[Pick, Pick], float] = {}

    def _rank(self, slot: Slot) -> list[tuple[int, float]]:
        evidence = self.evidence[slot]
        if not evidence.table.mentions:
            return []
        weights = self._weights.get(evidence.group, {})
        scores = np.array([weights.get(name, 0) for name in evidence.features]) @ np.array(
            [*evidence.features.values()]
        )
        scores += weigh(standing(slot), weights)
        order = np.argsort(-scores, kind="stable")
        return list(zip(order.tolist(), scores[order].tolist(), strict=True))

    def options(self, slot: Slot, start: int, end: int, least: float = _HOPELESS) -> Iterator[Pick]:
        """Best first. A score is against leaving the parameter out."""
        mentions = self.evidence[slot].table.mentions
        for row, score in self._ranked[slot]:
            if score < least:
                return
            if start <= mentions[row].start and mentions[row].end <= end:
                if (slot, row) not in self._picks:
                    value = value_of(mentions[row], slot.parameter, self.witness.hearing)
                    self._picks[slot, row] = Pick(slot, mentions[row], value, score, row)
                if self._picks[slot, row].value is not None:
                    yield self._picks[slot, row]

    def fill(self, start: int, end: int, taken: int = 0, given: Sequence[Slot] = ()) -> list[Filling]:
        """The best ways, best first. `taken` words and `given` parameters are left alone."""
        if (start, end) not in self._filled:
            self._filled[start, end] = self._fill(start, end, 0, ())
        return self._fill(start, end, taken, given) if taken or given else self._filled[start, end]

    def _fill(self, start: int, end: int, taken: int, given: Sequence[Slot]) -> list[Filling]:
        slots = [slot for slot in self.evidence if slot not in given]
        ways = self._ways(slots, start, end, taken)
        for path in dict.fromkeys(one.parameter.path[: one.parameter.row] for one in slots if one.parameter.row):
            fields = [one for one in slots if one.parameter.path[: one.parameter.row] == path]
            longer = self._with_items(ways[0], fields, start, end, taken)
            ways = [longer] if longer and longer.score > ways[0].score else ways
        return ways

    def _with_items(self, best: Filling, fields: Sequence[Slot], start: int, end: int, taken: int) -> Filling | None:
        """For a list of objects, "2 teas and 3 coffees": each "and" or comma may start another item."""
        text, picks = self.witness.hearing.text, [pick for pick in best.picks if pick.slot not in fields]
        taken |= sum(pick.mention.mask for pick in picks)
        cuts = (at for at in range(start + 1, end) if text.lowers[at] in requests().adders or text.words[at - 1].mark)
        needed, count = {one for one in fields if one.parameter.integral}, 0
        for stop in [*cuts, end]:
            whole = (way for way in self._ways(fields, start, stop, taken) if way.picks and way.score > 0)
            if item := next((way for way in whole if needed <= {pick.slot for pick in way.picks}), None):
                picks += [replace(pick, item=count) for pick in item.picks]
                start, count = stop, count + 1
        used = sum(pick.mention.mask for pick in picks)
        return Filling(sum(pick.score for pick in picks), used, tuple(picks)) if count > 1 else None

    def _ways(self, slots: Sequence[Slot], start: int, end: int, taken: int) -> list[Filling]:
        free = ((one for one in self.options(slot, start, end) if not one.mention.mask & taken) for slot in slots)
        return self.combine([list(islice(picks, _OPTIONS)) for picks in free], _BEAM)

    def combine(self, options: Sequence[Sequence[Pick]], width: int, optional: bool = True) -> list[Filling]:
        beam = [Filling(0, 0, ())]
        for picks in filter(None, options):
            longer = [
                Filling(
                    old.score + pick.score + sum(self._pair(other, pick) for other in old.picks),
                    old.used | pick.mention.mask,
                    (*old.picks, pick),
                )
                for pick in picks
                for old in beam
                if not old.used & pick.mention.mask
            ]
            beam = sorted([*longer, *(beam if optional or not longer else ())], key=lambda one: -one.score)[:width]
        return beam

    def _pair(self, first: Pick, second: Pick) -> float:
        if (first, second) not in self._pairs:
            self._pairs[first, second] = weigh(self.pairing(first, second), self._weights.get("pair", {}))
        return self._pairs[first, second]

    def pairing(self, first: Pick, second: Pick) -> Signs:
        """What speaks for or against two picks together. `first` comes first in the schema."""
        family = first.slot.parameter.family
        if family != second.slot.parameter.family:
            return {}
        early, late = sorted((first.mention, second.mention), key=lambda one: one.start)
        text, swapped = self.witness.hearing.text, early is second.mention
        joined = joins(text, early.end, late.start)
        signs: Signs = {
            f"{family}_swapped": swapped,
            f"{family}_touching": early.end == late.start and not text.words[early.end - 1].mark,
            f"{family}_joined": joined,
        }
        if first.slot.pattern == second.slot.pattern:
            vectors = self.witness.hearing.vectors
            signs |= {"twins_swapped": swapped, "twins_joined": joined}
            signs["twins_alike"] = float(vectors[early.end - 1] @ vectors[late.end - 1])
        return signs


def standing(slot: Slot) -> Signs:
    """What makes a parameter likely to be given at all."""
    parameter = slot.parameter
    return {"required": parameter.required, "many": parameter.many, "field": len(parameter.path) > 1}
