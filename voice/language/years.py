"""Write a year that is said in words as its number: "taxes twenty twenty four" is "taxes 2024"."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress

from text_to_num import text2num

_YEARS_OF_A_CENTURY = range(10, 100)


def with_years(name: str, centuries: Mapping[str, int]) -> str:
    for century in (word for word in centuries if word in name.lower()):
        for size in (2, 1):
            for said in re.finditer(
                rf"(?<![a-z])(?=({century}((?: [a-z]+){{{size}}})\b))", name.replace("-", " "), re.I
            ):
                # A name that is typed with hyphens is as it was meant.
                if " " in name[slice(*said.span(1))] and (year := _year_in(said[2])):
                    rest = with_years(name[said.end(1) :], centuries)
                    return f"{name[: said.start()]}{centuries[century] + year}{rest}"
    return name


def _year_in(words: str) -> int | None:
    with suppress(ValueError):
        number = int(text2num(words.strip().lower(), "en"))
        return number if number in _YEARS_OF_A_CENTURY else None
    return None
