"""How much each sign counts. `python -m training.router` writes router_weights.yaml."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from voice.language.lexicon import read_data
from voice.nlu.parsers.router.encoder import Matrix

Weights = Mapping[str, Mapping[str, Any]]
"""By group, then by sign. The group "probe" has a weight for each of the encoder's dimensions."""
Signs = dict[str, float]
PROBES = ("valued", "opens", "closes")


@cache
def fitted() -> Weights:
    weights: Weights = read_data("router_weights.yaml")
    return weights


def probe_of(weights: Weights) -> Matrix:
    return np.array([weights["probe"][name] for name in PROBES], np.float32)


def weigh(signs: Signs, weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0) for name, value in signs.items())
