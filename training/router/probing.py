"""Fit the probe: from a word's embedding in its sentence, whether it is in a value, opens one or closes one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gateway.cli.evaluation import Case, same
from training.router.examples import unquoted
from voice.nlu.parsers.router.encoder import Encoder
from voice.nlu.parsers.router.request import in_context
from voice.nlu.parsers.router.weights import PROBES
from voice.nlu.parsers.router.words import Text

_MOST_WORDS, _SHRINKAGE = 12, 8.0


def fit_probe(cases: Sequence[Case], encoder: Encoder) -> dict[str, list[float]]:
    """Ridge regression. Numbers and function words are left out, since their spelling says enough."""
    vectors, marks = [], []
    for case in cases:
        whole = [value for call in case.calls or () for value in _strings(call.arguments) if value]
        # "Tucson" gave "Tucson, AZ".
        if values := [*whole, *(value.partition(", ")[0] for value in whole)]:
            text = Text(unquoted(case))
            own = np.zeros((len(text), len(PROBES)))
            for start in range(len(text)):
                for end in range(start + 1, min(start + _MOST_WORDS, len(text)) + 1):
                    if any(same(text.value(start, end), value) for value in values):
                        own[start:end, 0] = own[start, 1] = own[end - 1, 2] = 1
            kept = [at for at, word in enumerate(text.words) if word.content and not word.text[:1].isdigit()]
            vectors.append(in_context(text, encoder)[kept])
            marks.append(own[kept])
    table, wanted = np.concatenate(vectors), np.concatenate(marks)
    weights = np.linalg.solve(table.T @ table + _SHRINKAGE * np.eye(encoder.size), table.T @ (wanted - wanted.mean(0)))
    return dict(zip(PROBES, weights.T.round(2).tolist(), strict=True))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
