"""A word from its letters: "q u i l l", "Q-U-I-L-L", "queue you eye double el", or the NATO alphabet."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from rapidfuzz import fuzz

from voice.language.lexicon import english, read_data
from voice.nlu.grounding.index import Pronounce

_PIECE = re.compile(r"(?i:x-ray)|[^\W_]+|(?<=\s)\.(?=\w)|(?<=\w)\.(?=\w{2,4}\W*$)|[_/]")
"""A hyphen, a comma or a stop between letters is only Whisper's way of parting them."""
_LEAST_LETTERS, _SOUNDS_ALIKE, _SOUNDS_THE_SAME = 3, 55, 72


@cache
def mending_data() -> Any:
    return read_data("mending.yaml")


@cache
def alphabet() -> dict[str, str]:
    return {word: word[0] for word in mending_data()["letters"]["alphabet"].replace("/", " ").split()}


def is_spelled_out(text: str) -> bool:
    """Whether the words can be nothing but letters, even with no "spell that" before them."""
    pieces = [piece.lower() for piece in _pieces(text)]
    letters = [piece for piece in pieces if piece in alphabet() or (len(piece) == 1 and piece.isalpha())]
    return len(letters) >= _LEAST_LETTERS and len(letters) >= 0.75 * len(pieces)


def from_letters(text: str, spoken: bool, pronounce: Pronounce) -> str | None:
    """None if any part of it is no letter. Whisper's capitals mean nothing, and nor do a typist's lone ones."""
    data, spelling, pieces = mending_data()["letters"], english().spelling, _pieces(text)
    by_alphabet = sum(piece.lower() in alphabet() for piece in pieces) * 2 >= len(pieces) > 1
    pieces = _rejoined(pieces, pronounce) if by_alphabet and spoken else pieces
    word, capital, times = "", False, 1
    for at, piece in enumerate(pieces):
        key = piece.lower()
        if key in data["capital"] or key in data["repeats"]:
            capital, times = capital or key in data["capital"], data["repeats"].get(key, times)
            continue
        digit = next((alias for alias in spelling.aliases.get(key, ()) if alias.isdecimal()), None)
        if word.endswith(".") and at == len(pieces) - 1:  # An extension may be said whole.
            letters = spelling.extensions.get(key, key)
        elif key == data["space"]:
            letters = " "
        elif known := alphabet().get(key) or spelling.symbols.get(key) or digit or data["names"].get(key):
            letters = known
        elif len(key) == 1 or key.isdecimal() or (piece.isupper() and not by_alphabet):
            letters = key
        elif len(pieces) == 1:  # Whisper has put the letters together itself.
            letters = key if spoken else piece
        elif by_alphabet and spoken and (letter := _nearest_letter(key, pronounce)):
            letters = letter
        else:
            return None
        word += (letters.capitalize() if capital else letters) + letters[0] * (times - 1)
        capital, times = False, 1
    return word.strip() if any(map(str.isalnum, word)) and not capital and times == 1 else None


def _pieces(text: str) -> list[str]:
    examples = "|".join(mending_data()["letters"]["examples"])
    text = re.sub(rf"(?i)\.(?=(?:{'|'.join(alphabet())})\b)", " ", text)
    return _PIECE.findall(re.sub(rf"(?i)\b(\w),? (?:{examples}) \1\w+", r"\1", text))


def _rejoined(pieces: list[str], pronounce: Pronounce) -> list[str]:
    """Whisper may write "sierra" as "see era"."""
    joined: list[str] = []
    for piece in pieces:
        pair = [one.lower() for one in (*joined[-1:], piece)]
        is_loose = len(pair) == 2 and all(one.isalpha() and one not in alphabet() for one in pair)
        score, word = _nearest_word(" ".join(pair), pronounce) if is_loose else (0, "")
        if score >= _SOUNDS_THE_SAME:
            joined[-1] = word
        else:
            joined.append(piece)
    return joined


def _nearest_letter(word: str, pronounce: Pronounce) -> str | None:
    score, nearest = _nearest_word(word, pronounce)
    return alphabet()[nearest] if score >= _SOUNDS_ALIKE else None


def _nearest_word(words: str, pronounce: Pronounce) -> tuple[float, str]:
    return max((fuzz.ratio(pronounce(words), pronounce(one)), one) for one in alphabet())
