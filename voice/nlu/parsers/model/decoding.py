"""From the chances of each word's labels to whole readings of a sentence, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import pairwise
from math import prod
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float32]
T = TypeVar("T")
IDLE_ROLES = ["", "files", "anycase", "deep"]
"""These mostly say what would be so anyway, so a doubt between them is no doubt about the command."""
_CUES = {
    *("flat", "empty", "up", "root", "newest", "oldest", "biggest", "smallest"),
    *("failed", "functions", "classes", "background", "around"),
}
"""Only whether a clause has one counts, and not where it starts and ends."""
_VAGUE_AT_THE_EDGES = {*_CUES, "oops", "cant", "result"}
_MOST_READINGS, _WORTH_A_TRY = 10, 0.08


@dataclass(frozen=True)
class Mark:
    role: str
    start: int
    end: int


@dataclass(frozen=True)
class TaggedClause:
    start: int
    end: int
    link: str
    act: str
    marks: tuple[Mark, ...]
    confidence: float = 1
    """The chance of its least likely label."""

    def marked(self, *roles: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.role in roles]


class Tagging(NamedTuple):
    chance: float
    clauses: list[TaggedClause]


class Decoder:
    def __init__(self, labels: Mapping[str, list[str]], roles: Mapping[str, list[str]]) -> None:
        """`roles` are those that each act may have."""
        self._labels, self._idle = labels, np.isin(labels["role"], IDLE_ROLES)
        self._allowed = {act: np.isin(labels["role"], ["", *own]) for act, own in roles.items()}

    def taggings(self, chances: Mapping[str, Chances]) -> list[Tagging]:
        best, opens = set(_cuts(chances)), chances["opens"]
        doubted = [at for at in range(1, len(opens)) if opens[at, int(at not in best)] >= _WORTH_A_TRY]
        found = []
        for cuts in (best, *(best ^ {at} for at in doubted)):
            of_cuts = prod(float(opens[at, int(at in cuts)]) for at in doubted)
            each = [list(self._clauses(chances, start, end)) for start, end in pairwise(sorted(cuts))]
            found += [Tagging(of_cuts * chance, clauses) for chance, clauses in _likeliest(each)]
        return nlargest(_MOST_READINGS, found, key=itemgetter(0))

    def _clauses(self, chances: Mapping[str, Chances], start: int, end: int) -> Iterator[tuple[float, TaggedClause]]:
        acts, links = (self._options(head, chances[head][start:end].mean(axis=0)) for head in ("act", "link"))
        for of_act, act in acts:
            words = chances["role"][start:end] * self._allowed[act]
            cued = [one for at in words.argmax(axis=1) if (one := self._labels["role"][at]) in _CUES]
            for of_roles, roles in _likeliest([self._roles(word, cued) for word in words]):
                marks = _marks([role for _, role in roles], start, chances["begins"])
                sureties = [chance for chance, _ in roles]
                for mark in (one for one in marks if one.role in _VAGUE_AT_THE_EDGES):
                    own = slice(mark.start - start, mark.end - start)
                    sureties[own] = [max(sureties[own])] * (mark.end - mark.start)
                sureties = [] if act == "chat" else sureties  # What a remark names is for grounding to judge.
                for of_link, link in links:
                    clause = TaggedClause(start, end, link, act, marks, min(of_act, of_link, *sureties))
                    yield of_act * of_link * of_roles, clause

    def _roles(self, word: Chances, cued: list[str]) -> list[tuple[float, tuple[float, str]]]:
        """The idle roles are one option."""
        idle = self._idle | np.isin(self._labels["role"], cued) if cued else self._idle
        merged = word * ~idle
        merged[(word * idle).argmax()] = word[idle].sum()
        return [(chance, (chance, role)) for chance, role in self._options("role", merged)]

    def _options(self, head: str, chances: Chances) -> list[tuple[float, str]]:
        worthy = np.flatnonzero(chances >= min(chances.max(), _WORTH_A_TRY))
        return [(float(chances[at]), self._labels[head][at]) for at in worthy]


def _cuts(chances: Mapping[str, Chances]) -> list[int]:
    """The cuts that are likeliest together with the acts, since a clause has only one."""
    size = len(chances["act"])
    acts = np.vstack([np.zeros_like(chances["act"][0]), np.log(chances["act"]).cumsum(axis=0)])
    odds = np.log(chances["opens"][:, 1] / chances["opens"][:, 0])
    best: list[tuple[float, list[int]]] = [(0, [0])]
    for end in range(1, size + 1):
        totals = np.array([one[0] for one in best]) + odds[:end] + (acts[end] - acts[:end]).max(axis=1) / 2
        start = int(totals.argmax())
        best.append((totals[start], [*best[start][1], end]))
    return best[-1][1]


def _marks(roles: Sequence[str], start: int, begins: Chances) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    for at, role in enumerate(roles, start):
        goes_on = marks and (marks[-1].role, marks[-1].end) == (role, at) and begins[at].argmax() == 0
        if role:
            marks.append(Mark(role, marks.pop().start if goes_on else at, at + 1))
    return tuple(marks)


def _likeliest(choices: Sequence[Sequence[tuple[float, T]]]) -> list[tuple[float, list[T]]]:
    """The best ways to take one option of each choice."""
    beam: list[tuple[float, list[T]]] = [(1, [])]
    for options in choices:
        longer = ((chance * own, [*taken, one]) for chance, taken in beam for own, one in options)
        beam = nlargest(_MOST_READINGS, longer, key=itemgetter(0))
    return beam
