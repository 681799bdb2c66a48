"""How much each sign counts. `python -m training.router` writes router_weights.yaml."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache

from voice.language.lexicon import read_data

Weights = Mapping[str, Mapping[str, float]]
"""By group, then by sign."""
Signs = dict[str, float]


@cache
def fitted() -> Weights:
    weights: Weights = read_data("router_weights.yaml")
    return weights


def weigh(signs: Signs, weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0) for name, value in signs.items())


def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -50)))
