"""An argument's values that come from another tool's result: a page's links, a database's tables.

A read offers a list of named entries. Here a name is matched to them by its spelling, both when a sentence is planned
and when its Plan runs, since an earlier step may have changed the list by then.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from chains.model import Frozen, Json
from chains.plan.references import Unresolved
from chains.plan.templates import fill

_MOST_NAMED = 4


class Offer(Frozen):
    """A list that a tool's result holds."""

    entries: str
    """An expression over `result`. Each entry has a `name`, and may have a `value` (else the name) and a `kind`.
    Those alike in name, kind and `same` count once."""
    arguments: Json = Field(default_factory=dict)
    """For the read."""
    place: str = ""
    """Where the entries are, to follow "I can't find it": "on the page"."""
    kinds: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The nouns for each kind of entry. The first is the one that is said."""
    label: str | None = None
    """An argument that takes the entry's name and noun."""
    also: tuple[str, ...] = ()
    """Further arguments, which the entries have as fields."""
    joiner: str = " "
    """What stands between the words of a name that can't be checked, such as that of a table yet to be made."""
    plurals: bool = False
    """Whether "order" and "orders" are one name."""
    fleeting: bool = False
    """Its values soon go stale, so the Plan reads the list again just before it uses one. `builds` can't use them."""
    added_by: dict[str, str] = Field(default_factory=dict)
    """For a tool, an expression over its `arguments` for the entries that it adds."""

    def choices(self, result: Json | None) -> tuple[Choice, ...]:
        """Raises LookupError."""
        return self.named(fill(self.entries, result=result))

    def named(self, entries: Any) -> tuple[Choice, ...]:
        """Entries that come to the same count once, and others of one name are numbered."""
        if not isinstance(entries, list) or not all(isinstance(one, dict) for one in entries):
            raise LookupError(f"{self.entries} gives no list of entries.")
        found: dict[str, Choice] = {}
        for entry in entries:
            name, nouns = str(entry.get("name") or ""), self.kinds.get(entry.get("kind", ""), ())
            if not (name or nouns):  # With a noun, it still counts towards "the second tab".
                continue
            fields = {"value": entry.get("value", name)} | {field: entry[field] for field in self.also}
            choice = Choice(name, nouns, " ".join([name, *nouns[:1]]).strip(), fields, self.plurals)
            found.setdefault(repr((choice.label, entry.get("same") or fields)), choice)
        totals, seen, choices = Counter(one.label for one in found.values()), Counter[str](), []
        for one in found.values():
            seen[one.label] += 1
            choices.append(replace(one, label=f"{one.label} {seen[one.label]}") if totals[one.label] > 1 else one)
        return tuple(choices)


@dataclass(frozen=True)
class Choice:
    name: str
    nouns: tuple[str, ...]
    label: str
    """What tells it from the others: "Read more link 2"."""
    fields: Json
    plural: bool = False
    """It may be said with or without a plural's ending."""


def spelled(said: str, choices: Sequence[Choice], noun: str = "", in_part: bool = True) -> list[Choice]:
    """Those that fit best. A `noun` only tells alike ones apart, since people call a link a button."""
    words = _words(said)
    key = "".join(words)
    found = (
        [one for one in choices if said == one.label and (not noun or noun in one.nouns)]
        or [one for one in choices if key and key in ("".join(_words(one.name)), "".join(_words(one.label)))]
        or [one for one in choices if key and one.plural and _singular(key) == _singular("".join(_words(one.name)))]
        or [one for one in choices if key and in_part and set(words) <= set(_words(one.name))]
    )
    return [one for one in found if noun in one.nouns] or found


def pick(offers: Mapping[str, Offer], result: Json, sort: str, said: str, noun: str, field: str) -> Any:
    """A field of the one entry that the words name. Raises Unresolved."""
    try:
        offer = offers[sort]
        found = spelled(said, offer.choices(result), noun)
        if len(found) == 1:
            return found[0].fields[field]
    except LookupError:
        raise Unresolved(f'I couldn\'t look for "{said}".') from None
    if found:
        raise Unresolved(f"That could be {' or '.join(one.label for one in found[:_MOST_NAMED])}.")
    raise Unresolved(f'I can\'t find "{said}" {offer.place}'.strip() + ".")


def _words(name: str) -> list[str]:
    plain = "".join(one for one in unicodedata.normalize("NFKD", name) if not unicodedata.combining(one))
    return re.findall(r"[^\W_]+", plain.replace("&", " and ").casefold())


def _singular(key: str) -> str:
    return re.sub(r"ies$", "y", key).removesuffix("s")
