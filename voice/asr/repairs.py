"""Transcripts that are made from others: with run-together words parted, or with a word respelled."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache

from rapidfuzz.distance import Levenshtein

from voice.asr.candidates import Terms, coarse, data, sound_of
from voice.asr.features import Sense
from voice.asr.word_frequency import commonness
from voice.language.spelling import words_of
from voice.nlu.grounding.index import Pronounce

_LETTERS, _WORD = re.compile(r"[^\W\d_]{4,40}"), re.compile(r"[^\W_]+")
_EXPECTED, _FAMILIAR, _UNKNOWN = 1.0, 2.0, 4.0
"""What a piece of a parted word costs."""
_SHORTEST_PIECE, _MOST_COST = 3, 6.0
_MOST_LIKE, _FARTHEST_FROM_A_WORD = 4, 1.5
_MOST_LOST_SOUNDS, _LEAST_KEPT, _MOST_DRIFT = 2, 0.65, 0.25


def loses_words(old: Sequence[str], new: Sequence[str], taught: Collection[str], pronounce: Pronounce) -> bool:
    """Whether some stretch has far fewer sounds than it had. Those `taught` may: the user has said what they are."""

    def sounds(words: Sequence[str]) -> int:
        return len(sound_of(" ".join(words), pronounce))

    places: list[tuple[int, int, int, int]] = []
    for kind, start, end, its_start, its_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        # Sounds may pass over a little word, as from "to jq.txt" to "job to q.txt".
        if places and places[-1][0] == places[-1][1] == start - 1 and end < len(old):
            places[-1] = (start - 1, end, places[-1][2], its_end)
        else:
            places.append((start, end, its_start, its_end))
    for start, end, its_start, its_end in places:
        had, has = sounds(old[start:end]), sounds(new[its_start:its_end])
        if (
            has < min(had - _MOST_LOST_SOUNDS, had * _LEAST_KEPT)
            and " ".join(words_of(" ".join(old[start:end]))) not in taught
        ):
            return True
    return False


def strays(text: str, heard: Iterable[str], pronounce: Pronounce) -> bool:
    """Whether it sounds like none of those. Enough small steps would lead from any words to some command."""
    sound = coarse(sound_of(text, pronounce))
    return all(Levenshtein.normalized_distance(sound, coarse(sound_of(one, pronounce))) > _MOST_DRIFT for one in heard)


def parted(text: str, is_expected: Callable[[str], bool]) -> Iterator[str]:
    """ "Copynotes.txt" is "Copy notes.txt", and "a.cinb.h" is "a.c in b.h". Each place alone, and then all at once."""
    words = commonness()

    def apart(run: re.Match[str]) -> str:
        word, after_dot = run[0].lower(), run.string[run.start() - 1 : run.start()] == "."
        if is_expected(word) or words.is_familiar(word) or (after_dot and words.is_extension(word)):
            return run[0]
        return " ".join(_pieces(word, after_dot, is_expected)) or run[0]

    for run in _LETTERS.finditer(text):
        if (pieces := apart(run)) != run[0]:
            yield text[: run.start()] + pieces + text[run.end() :]
    if (whole := _LETTERS.sub(apart, _WORD.sub(lambda word: _off_its_number(word[0]), text))) != text:
        yield whole
    for digit in re.finditer(r"(?<=\.)([a-z]+)(\d)(?=[^\d]|$)", text):  # "a.txt2docs" is "a.txt to docs".
        for word in data()["digitsAsWords"].get(int(digit[2]), ()) if words.is_extension(digit[1]) else ():
            yield f"{text[: digit.start(2)]} {word} {text[digit.end() :]}".strip()
    # "To prod.wait no" and "un-copy it".
    for mark in re.finditer(r"(?<=[^\W\d_])[.-]([^\W\d_]+)", text):
        if is_expected(word := mark[1].lower()) and not words.is_extension(word):
            yield f"{text[: mark.start()]} {text[mark.start(1) :]}"


def _off_its_number(word: str) -> str:
    """ "Line12in" is three words, and "day2" one."""
    pieces = re.findall(r"\d+|\D+", word)
    is_glued = any(piece.lower().endswith(tuple(data()["beforeNumbers"])) for piece in pieces[:-1])
    return " ".join(pieces) if is_glued else word


def _pieces(word: str, after_dot: bool, is_expected: Callable[[str], bool]) -> tuple[str, ...]:
    words = commonness()

    def cost(start: int, end: int) -> float:
        piece = word[start:end]
        if (after_dot and not start and words.is_extension(piece)) or (len(piece) > 1 and is_expected(piece)):
            return _EXPECTED + 1 / len(piece)
        if len(piece) < _SHORTEST_PIECE or end - start == len(word):
            return _MOST_COST + 1
        return _FAMILIAR if words.is_familiar(piece) else _UNKNOWN

    @cache
    def cheapest(start: int) -> tuple[float, tuple[str, ...]]:
        ways = (
            (cost(start, end) + cheapest(end)[0], (word[start:end], *cheapest(end)[1]))
            for end in range(start + 1, len(word) + 1)
        )
        return min(ways, default=(0, ()))

    total, pieces = cheapest(0)
    return pieces if total <= _MOST_COST and len(pieces) > 1 and any(map(is_expected, pieces)) else ()


def confused(text: str) -> Iterator[str]:
    """With one short word for another that Whisper often writes in its place, and is sure of."""
    for word in re.finditer(r"(?<![\w.-])\w+(?=,? )", text):
        for other in data()["writtenFor"].get(word[0].lower(), ()):
            yield text[: word.start()] + other + text[word.end() :]


def conventional(text: str, sense: Sense, learned: Collection[str]) -> str:
    """With names as developers write them, which is not as they say them. A word that was taught stays as it is."""
    names = {name.lower() for name in sense.new_names}.difference(learned)
    for said, written in data()["writtenNames"].items():
        # One word may well be meant as it is, unless it is a whole name.
        if said in names or (" " in said and sense.coined.issuperset(words_of(said))):
            pattern = r"(?:[ .-]| dot )".join(words_of(said))
            text = re.sub(rf"(?i)(?<![\w.-]){pattern}(?![\w-]|\.\w| dot )", written, text)
    return text


def respelled(
    text: str, free: Collection[str], extensions: Collection[str], learned: Collection[str], pronounce: Pronounce
) -> Iterator[tuple[str, float]]:
    """With a likelier word for one of the `free` ones, wherever it stands. Each with how many sounds differ.

    A free one may be two words, as "help us" is for "helpers".
    """
    words = commonness()
    for word in sorted(free):
        if re.search(rf"\.{re.escape(word)}\b", text, re.IGNORECASE):
            others = [] if words.is_extension(word) else words.extensions_like(word, extensions)[:_MOST_LIKE]
            likes = {other: float(Levenshtein.distance(word, other)) for other in others}
        elif len(word) > 1 and word.replace(" ", "").isalpha():
            likes = _developers_words(pronounce).like(word) | Terms(learned, pronounce).like(word)
            if not words.is_familiar(word):
                likes |= Terms(words.spelled_like(word.replace(" ", "")), pronounce).like(word)
        else:
            continue
        for other in sorted(likes.keys() - {word}, key=lambda other: (likes[other], other))[:_MOST_LIKE]:
            if words.is_familiar(word) and likes[other] > _FARTHEST_FROM_A_WORD:
                break
            yield re.sub(rf"\b{re.escape(word)}\b", other, text, flags=re.IGNORECASE), likes[other]


@cache
def _developers_words(pronounce: Pronounce) -> Terms:
    return Terms(sorted(commonness().developers), pronounce)
