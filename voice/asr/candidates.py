"""Expected words that sound like a part of a transcript, each written into its place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from voice.asr.word_frequency import commonness
from voice.language.lexicon import read_data
from voice.language.spelling import looks_like_file, squash, words_of
from voice.nlu.grounding.index import Pronounce

_UNIT = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_MOST_UNITS, _MOST_FOR_A_SPAN, _MOST_COUNTED_FOR_A_SPAN = 5, 3, 8
_FARTHEST = 0.45
"""The share of a word's sounds that may differ."""
_FARTHEST_IF_COMMON, _COMMON = 2, 150
"""Whisper often writes one little word for another, as "and" for "in". So this many sounds of a common one may."""
_FOR_ITS_COUNT = 0.3


@cache
def data() -> Any:
    return read_data("rescoring.yaml")


@cache
def _coarsening() -> dict[int, str]:
    return {ord(phoneme): group[0] for group in data()["alike"] for phoneme in group}


def sound_of(text: str, pronounce: Pronounce) -> str:
    """Word by word, so that it doesn't depend on punctuation, and each word is looked up once."""
    return "".join(pronounce(word) for unit in _UNIT.findall(text) for word in _parts(unit))


def coarse(sound: str) -> str:
    return sound.translate(_coarsening())


def _parts(unit: str) -> list[str]:
    return words_of(unit) if unit.isalnum() else [unit.lower()]


class Terms:
    def __init__(self, terms: Iterable[str], pronounce: Pronounce, counts: Mapping[str, int] | None = None) -> None:
        """`counts` say how often each term is said, where that is known."""
        # Whisper may take a spoken "dot" for a part of a word, as in "stored pie".
        ways = dict.fromkeys((term, said) for term in terms for said in (term, _with_marks_said(term)))
        self._terms, self._pronounce = [term for term, _ in ways], pronounce
        self._sounds = [sound_of(said, pronounce) for _, said in ways]
        self._coarse = list(map(coarse, self._sounds))
        self._lengths = np.array(list(map(len, self._sounds)))
        self._extra_words = np.array([term.count(" ") for term in self._terms])
        self._counts = np.array([(counts or {}).get(term, 1) for term in self._terms])
        self._most_for_a_span = _MOST_COUNTED_FOR_A_SPAN if counts else _MOST_FOR_A_SPAN

    def like(self, word: str) -> dict[str, float]:
        """Each with how many of its sounds differ."""
        if not self._terms:
            return {}
        apart, shares = self._compared([sound_of(word, self._pronounce)])
        return {self._terms[at]: float(apart[0, at]) for at in np.flatnonzero(shares[0] <= _FARTHEST)}

    def _compared(self, heard: list[str]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """How many sounds differ, and what share of them, for each of these with each term."""
        apart = process.cdist(heard, self._sounds, scorer=Levenshtein.distance) / 2
        apart += process.cdist(list(map(coarse, heard)), self._coarse, scorer=Levenshtein.distance) / 2
        return apart, apart / np.maximum(np.array(list(map(len, heard)))[:, None], self._lengths).clip(3)

    def edits(self, text: str, surprises: Sequence[float]) -> Iterator[tuple[float, str]]:
        """Each with how far-fetched it is: less so where Whisper was unsure. `surprises` is by character."""
        units = [unit.span() for unit in _UNIT.finditer(text)]
        spans = [(first[0], last[1]) for at, first in enumerate(units) for last in units[at : at + _MOST_UNITS]]
        if not (spans and self._terms):
            return
        apart, shares = self._compared([sound_of(text[start:end], self._pronounce) for start, end in spans])
        for row, (start, end) in enumerate(spans):
            unsure = min(sum(surprises[start : end + 1]), 2)
            reach = apart[row] / 2 + 2 * shares[row] + 0.3 * self._extra_words - unsure / 2
            is_little = (self._counts >= _COMMON) & (apart[row] <= _FARTHEST_IF_COMMON) & (shares[row] < 1)
            near = np.flatnonzero((shares[row] <= _FARTHEST) | is_little)
            order = np.argsort(reach[near] - _FOR_ITS_COUNT * np.log(self._counts[near]), kind="stable")
            for column in near[order][: self._most_for_a_span]:
                term = self._terms[column]
                if _is_a_change(text[start:end], term, text[start - 1 : start] + text[end : end + 2]):
                    yield float(reach[column]), _written_in(text, start, end, term)


def _with_marks_said(term: str) -> str:
    return re.sub(r"[./](?=\w)", lambda mark: f" {data()['marks'][mark[0]]} ", term)


def _is_a_change(said: str, term: str, around: str) -> bool:
    """A word that is right already is only worth parting from its neighbour. Adding or dropping one mends nothing."""
    if squash(said) == squash(term):
        return said.lower() != term.lower() or bool(re.search(r"[.-]\w", around))
    if term.startswith(".") and looks_like_file(said):  # An extension doesn't take the place of a whole name.
        return not (commonness().is_extension(term[1:]) and commonness().is_extension(said.rpartition(".")[2]))
    old, new = said.lower().split(), term.lower().split()
    return not (set(old) <= set(new) or set(new) <= set(old))


def _written_in(text: str, start: int, end: int, term: str) -> str:
    before, after = re.sub(r"(?<=\w)[.-]$", " ", text[:start]), re.sub(r"^[.-](?=\w)", " ", text[end:])
    before = before.rstrip() if term.startswith(".") and commonness().is_extension(term[1:]) else before
    opens = not before.strip() and text[:1].isupper() and "." not in term
    return before + (term[0].upper() + term[1:] if opens else term) + after
