"""Set aside a remark that only explains a command: "the flight is off, so delete flight.txt".

Nothing can tell for sure that a remark holds no qualifier, so a change is always read back.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from voice.language.grammar import Grammar
from voice.language.lexicon import read_data
from voice.language.rephrasings import in_place_of_pronoun
from voice.language.sentence import Sentence
from voice.language.spelling import looks_like_file, squash

_LEAST_WORDS = 2


class _Words(NamedTuple):
    grammars: dict[str, Grammar[None]]
    finite: frozenset[str]
    conditions: frozenset[str]
    doubts: frozenset[str]
    sequels: frozenset[str]


@cache
def _words() -> _Words:
    data = read_data("remarks.yaml")
    rules = {"finite": f"({'|'.join(data['finite'])})"}
    grammars = {name: Grammar[None]() for name in data["templates"]}
    for name, templates in data["templates"].items():
        for template in templates:
            grammars[name].add(template, None, rules)
    return _Words(grammars, *(frozenset(data[name]) for name in ("finite", "conditions", "doubts", "sequels")))


class Remarks:
    def __init__(self, sentence: Sentence, names: Container[str]) -> None:
        """`names` are those that exist, squashed."""
        self._sentence, self._names = sentence, names

    def set_aside(self) -> Iterator[str]:
        """The sentence without a remark at its start, or without one at its end."""
        for cut in range(_LEAST_WORDS, len(self._sentence)):
            yield from filter(None, [self._without_first(cut), self._without_last(cut)])

    def _without_first(self, cut: int) -> str | None:
        sentence = self._sentence
        resume = max(self._ends("therefore", cut), default=cut)
        if resume == len(sentence) or not (resume > cut or sentence.tokens[cut - 1].mark or self._ends("asking", cut)):
            return None
        start = max(at for at in sentence.past_leading(0) if at < cut)
        if not (self._opens_remark(start, cut, resume > cut) and self._only_explains(start, cut, resume > cut)):
            return None
        named, verb = self._named(start, cut), max(sentence.past_leading(resume))
        rest = sentence.text[sentence.tokens[resume].start :]
        if _words().sequels.intersection(sentence.words[verb : sentence.next_separator(verb) + 1]):
            return None
        if verb == len(sentence) or in_place_of_pronoun(sentence, verb, "") is None:
            return rest
        if len(named) == 1:
            return None if self._has_rival(start, cut) else in_place_of_pronoun(sentence, verb, named[0])
        # In "the draft is old, so delete it", "it" mustn't fall back on an earlier turn.
        return rest if not named and sentence.lexicon.pronouns.intersection(sentence.words[start:cut]) else None

    def _without_last(self, cut: int) -> str | None:
        sentence = self._sentence
        start, end = max(self._ends("because", cut), default=cut), len(sentence)
        end = next(at for at in range(start, end + 1) if end in sentence.closings(at))
        if end - start < _LEAST_WORDS or not self._ends("after", start) or self._named(start, end):
            return None
        parted = start > cut or sentence.tokens[cut - 1].mark or end in self._ends("reasons", start)
        return sentence.said(0, cut) if parted and self._only_explains(start, end, outright=start > cut) else None

    def _has_rival(self, start: int, end: int) -> bool:
        """In "notes.txt has a typo, so remove it", "it" needn't be the file."""
        rivals = (past for at in range(start, end) for past in self._ends("rival", at))
        return any(past < end for past in rivals)

    def _ends(self, grammar: str, start: int) -> list[int]:
        return [match.end for match in self._sentence.matches(_words().grammars[grammar], start)]

    def _opens_remark(self, start: int, end: int, outright: bool) -> bool:
        sentence, words = self._sentence, self._sentence.words
        if outright and not any(words[at] in sentence.lexicon.verbs for at in sentence.past_leading(0) if at < end):
            return end - start >= _LEAST_WORDS and not sentence.text[: sentence.tokens[end].start].count("?")
        about_a_file = looks_like_file(words[start]) and words[start + 1] in _words().finite
        shortened = words[start] in sentence.lexicon.articles and words[start + 1].endswith("'s")
        return about_a_file or shortened or any(at < end for at in self._ends("before", start))

    def _only_explains(self, start: int, end: int, outright: bool) -> bool:
        sentence, words = self._sentence, self._sentence.words[start:end]
        if end in self._ends("reasons", start):
            return True
        orders = any(start < at < end and sentence.words[at] in sentence.lexicon.verbs for at in self._openings())
        return not (
            orders or _words().conditions.intersection(words) or (_words().doubts & set(words) and not outright)
        )

    def _openings(self) -> Iterator[int]:
        yield from self._sentence.command_openings
        for at, token in enumerate(self._sentence.tokens):
            yield from self._sentence.past_leading(at + 1) if token.mark else ()

    def _named(self, start: int, end: int) -> list[str]:
        tokens = self._sentence.tokens[start:end]
        return [token.text for token in tokens if looks_like_file(token.word) or squash(token.word) in self._names]
