"""Where a request could be cut into commands, and how each piece opens."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from chains.plan.dependencies import Timing
from voice.language.grammar import Grammar
from voice.nlu.parsers.router.wordlists import Cut, compiled, requests
from voice.nlu.parsers.router.words import Text

Joint = Literal["start", "firm", "stop", "and", "comma", "none"]
Opening = Literal["order", "wish", "question", "yesno", "statement", "other"]
_REQUESTS = ("order", "wish", "question", "yesno")


@dataclass(frozen=True)
class Piece:
    start: int
    """Past the separator."""
    body: int
    """Past "please" and "could you" too."""
    end: int
    joint: Joint
    opening: Opening
    timing: Timing = "after"

    @property
    def requests(self) -> bool:
        return self.opening in _REQUESTS


@cache
def _separators() -> Grammar[Cut]:
    return compiled((cut.say, cut) for cut in requests().separators)


def pieces(text: Text, verbs: Container[str]) -> list[Piece]:
    found: list[Piece] = []
    at = 0
    while at < len(text):
        before = text.text[: text.words[at].start]
        piece = None if at and before.count("[") > before.count("]") else _piece_at(text, at, verbs)
        if piece is None:
            at += 1
            continue
        if found:
            found[-1] = replace(found[-1], end=at)
        found.append(piece)
        at = piece.body + 1
    return found


def _piece_at(text: Text, at: int, verbs: Container[str]) -> Piece | None:
    before = text.words[at - 1]
    cut = max(_separators().matches(text.lowers, at), key=lambda match: match.end, default=None)
    # "You also want" goes on with one clause.
    midway = at > 0 and not before.mark and before.lower in requests().subjects | requests().auxiliaries
    midway = midway and before.lower not in requests().anaphors and text.lowers[at] not in requests().list_joiners
    if cut and (cut.end == len(text) or midway or _joins_numbers(text, at, cut.end)):
        cut = None
    counted = at > 0 and before.ends_sentence and text.lowers[at] in requests().counters and text.words[at].mark == ","
    start = cut.end if cut else at + (counted and at + 1 < len(text))
    body, opening = _opening(text, start, verbs)
    joint: Joint
    if at == 0:
        joint = "start"
    elif counted or (cut and cut.payload.firm):
        joint = "firm"
    elif before.ends_sentence:
        joint = "stop"
    elif cut or "," in before.mark:
        joint = "and" if cut else "comma"
    elif _is_abrupt(text, at, body, opening, verbs):
        joint = "none"
    else:
        return None
    return Piece(start, body, len(text), joint, opening, cut.payload.timing if cut else "after")


def _joins_numbers(text: Text, end: int, start: int) -> bool:
    """ "3 and 5" is no place to cut, though "3 and 5 more" may be."""
    digits = start == end + 1 and all(text.lower(at).lstrip("-$")[:1].isdecimal() for at in (end - 1, start))
    return digits and (bool(text.words[start].mark) or start + 1 == len(text) or not text.words[start + 1].content)


def _is_abrupt(text: Text, at: int, body: int, opening: Opening, verbs: Container[str]) -> bool:
    """Whether a command may start here with nothing to set it off."""
    before, word = text.words[at - 1], text.words[at]
    plain = opening != "order" or body > at or word.lower in verbs
    after_an_end = before.content or before.lower in requests().anaphors or body > at
    # Somebody who writes in sentences would have marked the cut.
    if before.lower in requests().relatives | requests().dictation_cues or text.prose:
        return False
    return opening in _REQUESTS and plain and after_an_end and not word.capital and body < len(text) - 1


def _opening(text: Text, start: int, verbs: Container[str]) -> tuple[int, Opening]:
    known, at, asked = requests(), start, False
    while (end := max(text.past("leading", at), asking := text.past("asking", at))) > at and end < len(text):
        at, asked = end, asked or asking > at
    word = text.lowers[at]
    if word in verbs:
        return at, "order"
    if (
        word in known.relatives
        and at
        and not text.words[at - 1].ends_sentence
        and text.lower(at + 1) in known.subjects | known.articles
    ):
        return at, "other"
    if word in known.question_words:
        return at, "question"
    unmarked = text.words[at].content and not (text.words[at].mark or text.words[at].capital)
    if unmarked and word.isalpha() and not word.endswith(known.inflections) and text.lower(at + 1) in known.objects:
        return at, "order"
    if asked:
        return at, "wish"
    return at, "yesno" if word in known.auxiliaries else "statement" if word in known.subjects else "other"


def is_preamble(text: Text, piece: Piece) -> bool:
    """ "Can you help me with my trip?", and whatever comes before "First, …", only say what the requests are for."""
    words, firsts = text.words, requests().firsts
    listing = next((at for at in range(1, len(text)) if words[at - 1].ends_sentence and words[at].lower in firsts), 0)
    helps = any(any(text.matches("preambles", at)) for at in range(piece.start, piece.body + 1))
    whole_sentence = piece.end == len(text) or words[piece.end - 1].ends_sentence
    return (text.prose and helps and whole_sentence) or piece.end <= listing


def opens_with_request(said: str, verbs: Container[str]) -> bool:
    text = Text(said)
    return bool(len(text)) and _opening(text, 0, verbs)[1] in _REQUESTS
