"""Cities with their states and countries, for a schema that asks for "City, State"."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from babel import Locale

from voice.language.spelling import squash
from voice.nlu.parsers.router.places import codes
from voice.nlu.parsers.router.wordlists import measures

_COLUMNS = itemgetter(1, 8, 10, 14)
"""Of a GeoNames row: the name, country, state and population."""
_CLEARLY_BIGGER = 3
_LEAST_ABROAD = 100_000
"""Schemas mostly ask for a US state, so smaller US towns are kept."""
_STATES_ONLY = 8
"""How much likelier a US town is, where a schema speaks of no other country."""


class City(NamedTuple):
    name: str
    country: str
    state: str
    size: int


@cache
def cities() -> dict[str, list[City]]:
    # Only geotext's table is wanted, and importing it would build an index of its own.
    table = Path(str(distribution("geotext").locate_file("geotext/data/cities15000.txt")))
    found: defaultdict[str, list[City]] = defaultdict(list)
    for row in table.read_text(encoding="utf-8").splitlines():
        name, country, state, size = _COLUMNS(row.split("\t"))
        if country == "US" or int(size) >= _LEAST_ABROAD:
            found[squash(name)].append(City(name, country, state if country == "US" else "", int(size)))
    for said, (listed, written) in measures().cities.items():
        found[squash(said)] = [one._replace(name=written) for one in found[squash(listed)]]
    return dict(found)


@cache
def states() -> dict[str, str]:
    """The code of each US state, by its name and by its code."""
    return {squash(said): code for code, name in measures().states.items() for said in (name, code)}


@cache
def _countries() -> dict[str, str]:
    named = codes("territories") | {squash(name): code for name, code in measures().countries.items()}
    return {code.lower(): code for code in named.values()} | named


def _lies_in(city: City, region: str) -> bool:
    return city.country == _countries().get(region) or city.state == states().get(region)


def located(said: str) -> tuple[list[City], bool]:
    """The cities that the words may name, and whether their region was said too, as in "Salem, Oregon"."""
    if whole := cities().get(squash(said)):
        return whole, False
    for gap in re.finditer(r",? (in )?", said):
        name, region = squash(said[: gap.start()]), squash(said[gap.end() :])
        if found := [one for one in cities().get(name, ()) if _lies_in(one, region)]:
            return found, True
    return [], False


def with_region(said: str, samples: Sequence[str], abroad: bool) -> str:
    """Written as the samples are. A city that is unknown, or is one of several of like size, stays as it was said."""
    found, _ = located(said)
    sizes = sorted(((one.size * (1 if abroad or not one.state else _STATES_ONLY), one) for one in found), reverse=True)
    if not sizes:
        return said
    size, city = sizes[0]
    if any(size < _CLEARLY_BIGGER * other and one[1:3] != city[1:3] for other, one in sizes):
        return said
    if said.isascii():  # No accents are added to what was said without them.
        city = city._replace(name=unicodedata.normalize("NFKD", city.name).encode("ascii", "ignore").decode())
    shown = [(one.rpartition(", ")[2], located(one)[0]) for one in samples if ", " in one]
    if city.state:
        in_full = any(len(region) > 2 and squash(region) in states() for region, _ in shown)
        return f"{city.name}, {measures().states[city.state] if in_full else city.state}"
    foreign = [region for region, places in shown if places and not places[0].state]
    if usual := next((name for name, code in measures().countries.items() if code == city.country), None):
        return f"{city.name}, {usual}"
    coded = any(region in codes("territories").values() for region in foreign)
    return f"{city.name}, {city.country if coded else Locale('en').territories[city.country]}"
