"""Find the words that no parser may pass over: negations, exceptions, conditions, delays, reports and retractions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from voice.language.grammar import Grammar
from voice.language.lexicon import english, read_data
from voice.nlu.sentence import Sentence


@dataclass(frozen=True)
class Weighty:
    kind: str
    start: int
    end: int


@cache
def guard_words() -> Any:
    return read_data("guards.yaml")


def listed(kind: str) -> list[str]:
    """The templates of one kind of weighty words."""
    return list(guard_words()["weighty"][kind])


@cache
def _weighty() -> Grammar[str]:
    grammar = Grammar[str]()
    for kind, templates in guard_words()["weighty"].items():
        for template in templates:
            grammar.add(template, kind, guard_words()["rules"])
    return grammar


@cache
def _idioms() -> Grammar[None]:
    grammar, lexicon = Grammar[None](), english()
    everyday = (*lexicon.leading, *lexicon.trailing, *(one.say for one in lexicon.separators))
    for template in (*guard_words()["idioms"], *everyday):
        grammar.add(template, None, lexicon.rules | guard_words()["rules"])
    return grammar


def weighty_in(sentence: Sentence, start: int, end: int) -> Iterator[Weighty]:
    """But for those in an idiom, such as "if you don't mind"."""
    words = sentence.words[:end]
    found = [
        Weighty(match.payload, at, match.end)
        for at in range(start, end)
        for match in _weighty().matches(words, at, None, lambda _, slot: [slot + 1])
    ]
    idioms = [(at, match.end) for at in range(start, end) if found for match in _idioms().matches(words, at)]
    # "Next" is a separator, and "next week" isn't.
    idle = {one.start for one in found if any(first <= one.start and one.end <= past for first, past in idioms)}
    return (one for one in found if one.start not in idle)
