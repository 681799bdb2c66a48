"""Find the numbers in a request, in digits or in words, with their units."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from text_to_num import alpha2digit, text2num

from voice.nlu.parsers.router.wordlists import measures
from voice.nlu.parsers.router.words import Text

_DIGITS = re.compile(
    r"(?P<sign>[-+−]?)[#]?(?P<currency>[$€£¥]?)(?P<number>-?(?:\d[\d,]{0,24}(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?)"
    r"(?:/(?P<below>[1-9]\d{0,5})|[x*]10\^(?P<power>-?\d{1,2}))?(?P<ordinal>st|nd|rd|th)?"
    r"-?(?P<unit>(?:[^\W\d]|[%°/-])*(?:\^\d)?)"
)
_MOST_NUMBER_WORDS = 8
_DAYS_A_YEAR = 365


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: str
    size: float
    """0 if it converts to nothing."""


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    value: float
    unit: Unit | None = None
    suffix: str = ""
    """What is written onto the digits: the "day" of "5-day"."""
    ordinal: bool = False
    implied: bool = False

    def in_unit(self, wanted: Unit | None) -> float:
        own = self.unit
        if not (own and wanted and own.size and wanted.size and own.dimension == wanted.dimension):
            return self.value
        # A year is listed as twelve months of thirty days.
        ratio = _DAYS_A_YEAR if (own.name, wanted.name) == ("year", "day") else own.size / wanted.size
        return round(self.value * ratio, 9)


@cache
def units() -> dict[str, Unit]:
    return {
        said: Unit(name, dimension, size)
        for dimension, entry in measures().dimensions.items()
        for name, (size, forms) in entry.units.items()
        for said in forms
    }


def quantities(text: Text) -> list[Quantity]:
    found: list[Quantity] = []
    at = 0
    while at < len(text):
        one = _in_digits(text, at) or _amount_of_time(text, at) or _in_words(text, at)
        if one is None:
            at += 1
            continue
        one = _completed(text, one)
        if found and _continues(text, found[-1], one):
            first = found.pop()
            one = replace(one, start=first.start, value=first.in_unit(one.unit) + one.value)
        found.append(one)
        at = one.end
    return found


def _in_digits(text: Text, at: int) -> Quantity | None:
    match = _DIGITS.fullmatch(text.words[at].text.casefold())
    if match is None:
        return None
    digits = match["number"].replace(",", "")
    value: float = int(digits) if digits.lstrip("-").isdecimal() else float(digits)
    if match["below"] or match["power"]:
        value = float(f"{value / int(match['below'] or 1):f}e{match['power'] or 0}")
    suffix = match["unit"]
    if match["currency"] and suffix in measures().money_multipliers:
        value, suffix = value * measures().money_multipliers[suffix], ""
    value = -value if match["sign"] in ("-", "−") else value
    unit = units().get(match["currency"] or suffix)
    return Quantity(at, at + 1, value, unit, suffix, bool(match["ordinal"])) if math.isfinite(value) else None


def _amount_of_time(text: Text, at: int) -> Quantity | None:
    """ "Half an hour", "next week"."""
    for said, amount in measures().amounts.items():
        end = at + said.count(" ") + 1
        unit = units().get(text.lower(end))
        if unit and unit.dimension == "time" and " ".join(text.lowers[at:end]) == said:
            return Quantity(at, end, amount, implied=amount == 1)
    return None


def _in_words(text: Text, at: int) -> Quantity | None:
    words, known = text.lowers, measures()
    head, _, tail = words[at].partition("-")
    if words[at] in known.ordinals:
        return Quantity(at, at + 1, known.ordinals[words[at]], ordinal=True)
    if words[at] in known.implied:
        return Quantity(at, at + 1, known.implied[words[at]], implied=True)
    if not head.isalpha() or (first := _whole(head)) is None:
        return None
    for end in range(min(at + _MOST_NUMBER_WORDS, len(words)), at, -1):
        if all(word.lower and not word.mark for word in text.words[at : end - 1]) and words[end - 1]:
            digits = re.fullmatch(r"(\d+(?:\.\d+)?)(st|nd|rd|th)?", alpha2digit(" ".join(words[at:end]), "en", 0))
            if digits and units().get(words[end - 1]) is None:
                return Quantity(at, end, float(digits[1]), ordinal=bool(digits[2]))
    return Quantity(at, at + 1, first, units().get(tail), tail)


def _whole(word: str) -> int | None:
    with suppress(ValueError):
        return int(text2num(word, "en"))
    return None


def _completed(text: Text, one: Quantity) -> Quantity:
    """With the sign before it, and the multiplier and the unit after it."""
    known = measures()
    # In "90 minus 14", neither is negative.
    if text.lower(one.start - 1) in known.minus and not _is_bare(text, one.start - 2):
        one = replace(one, start=one.start - 1, value=-one.value)
    if not text.words[one.end - 1].mark and text.lower(one.end) in known.multipliers:
        one = replace(one, end=one.end + 1, value=round(one.value * known.multipliers[text.lower(one.end)], 6))
    one = _with_half(text, one)
    if one.unit or one.suffix or one.ordinal or text.words[one.end - 1].mark:
        return one
    unit = units().get(text.lower(one.end))
    if unit and unit.dimension == "time":
        longer = _with_half(text, replace(one, end=one.end + 1, unit=unit))
        return longer if longer.value != one.value else replace(one, unit=unit)
    return replace(one, unit=unit)


def _is_bare(text: Text, at: int) -> bool:
    return text.lower(at)[-1:].isdecimal() and not text.words[at].mark


def _with_half(text: Text, one: Quantity) -> Quantity:
    half = measures().and_a_half.split()
    if text.lowers[one.end : one.end + len(half)] != half:
        return one
    return replace(one, end=one.end + len(half), value=one.value + 0.5, implied=False)


def _continues(text: Text, first: Quantity, second: Quantity) -> bool:
    """ "An hour and ten minutes" is one quantity."""
    if not (first.unit and second.unit and first.unit.dimension == second.unit.dimension):
        return False
    between = text.lowers[first.end + (not first.suffix) : second.start]
    return between in ([], ["and"]) and 0 < second.unit.size * second.value < first.unit.size
