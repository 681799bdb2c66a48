"""Fit the weights that say which words fill which parameter."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from gateway.cli.evaluation import ExpectedCall, same
from training.router.examples import Example, Fitted, accepted_values
from training.router.ranking import Contest, fit
from voice.nlu.parsers.router.evidence import Witness
from voice.nlu.parsers.router.filling import Filler, Filling, Pick, standing
from voice.nlu.parsers.router.weights import Signs

_ROUNDS, _WIDTH, _SHRINKAGE = 1, 30, 6.0


class _FillingTask:
    """One call: the ways to fill it that have been tried so far, each with its number of mistakes."""

    def __init__(self, witness: Witness, call: ExpectedCall, alone: bool) -> None:
        self._witness, self.contest = witness, Contest()
        filler, hearing = Filler(witness, {}), witness.hearing
        self._accepted = {slot: accepted_values(call.arguments, slot.parameter) for slot in filler.evidence}
        self._right = {
            slot: [pick for pick in filler.options(slot, 0, len(hearing.text), -math.inf) if self._is_right(pick)]
            for slot in filler.evidence
        }
        self._span = (0, len(hearing.text)) if alone else self._own_words()

    def _is_right(self, pick: Pick) -> bool:
        accepted = self._accepted[pick.slot]
        if pick.slot.parameter.many and pick.slot.parameter.family == "choice":
            accepted = [[item] for values in accepted if isinstance(values, list) for item in values]
        return any(same(pick.value, value) for value in accepted if value != "")

    def _own_words(self) -> tuple[int, int]:
        """Of a sentence with several commands, the fewest pieces that hold the most of this one's values."""
        pieces = self._witness.hearing.pieces
        starts = [piece.start for piece in pieces if piece.joint in ("start", "stop", "firm") or piece.requests]

        def merit(span: tuple[int, int]) -> tuple[int, int]:
            inside = (
                any(span[0] <= p.mention.start and p.mention.end <= span[1] for p in right)
                for right in self._right.values()
            )
            return sum(inside), span[0] - span[1]

        return max(((start, end) for start in starts for end in [*starts, pieces[-1].end] if start < end), key=merit)

    def explore(self, weights: Fitted) -> None:
        filler = Filler(self._witness, weights)
        options = {slot: list(filler.options(slot, *self._span, -math.inf)) for slot in filler.evidence}
        right = {slot: [pick for pick in picks if self._is_right(pick)] for slot, picks in options.items()}
        needed = {slot for slot, picks in right.items() if picks and "" not in self._accepted[slot]}
        best = filler.combine([right[slot] for slot in right if slot in needed], 4, optional=False)
        tried = [*best, *filler.combine([picks[:6] for picks in options.values()], _WIDTH)]
        for slot, picks in options.items():
            others = tuple(pick for pick in best[0].picks if pick.slot is not slot)
            taken = sum(pick.mention.mask for pick in others)
            free = islice((pick for pick in picks if not pick.mention.mask & taken), 10)
            tried += [Filling(0, 0, picks) for picks in [others, *((*others, pick) for pick in free)]]
        for filling in tried:
            picks = sorted(filling.picks, key=lambda pick: list(options).index(pick.slot))
            mistakes = sum(not self._is_right(pick) for pick in picks) + len(needed - {pick.slot for pick in picks})
            key = tuple((pick.slot, pick.row) for pick in picks)
            if key not in self.contest:
                self.contest[key] = (_filling_signs(filler, picks), mistakes)


def _filling_signs(filler: Filler, picks: Sequence[Pick]) -> Signs:
    signs: defaultdict[str, float] = defaultdict(float)
    for at, pick in enumerate(picks):
        evidence = filler.evidence[pick.slot]
        own = {name: float(values[pick.row]) for name, values in evidence.features.items()} | standing(pick.slot)
        for name, value in own.items():
            signs[f"{evidence.group}.{name}"] += value
        for earlier in picks[:at]:
            for name, value in filler.pairing(earlier, pick).items():
                signs[f"pair.{name}"] += value
    return signs


def fit_filling(all_examples: Sequence[Example], expected: Fitted) -> Fitted:
    tasks = [
        _FillingTask(Witness(example.hearing, profile), call, len(example.calls) == 1)
        for example in all_examples
        for call in example.calls
        for profile in example.hearing.index.profiles
        if profile.spec.name == call.tool
    ]
    weights = {group: dict(own) for group, own in expected.items()}
    priors = {f"{group}.{name}": value for group, own in expected.items() for name, value in own.items()}
    for _ in range(_ROUNDS):
        for task in tasks:
            task.explore(weights)
        for key, value in fit([task.contest for task in tasks], priors, _SHRINKAGE).items():
            group, _, name = key.partition(".")
            weights[group][name] = value
    return weights
