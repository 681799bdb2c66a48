"""Parse hassil templates, and follow their rules and lists."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from hassil import expression as syntax
from hassil import parse_sentence

from chains.model import Json

Rules = Mapping[str, str]
Lists = Mapping[str, Mapping[str, Json]]
_MOST_RULE_DEPTH = 20
_MARKS = re.compile(r"[][(){}<>|;\\ ]")


class Terms(NamedTuple):
    """What a template may refer to."""

    rules: Rules
    lists: Lists


def slots_in(template: str, rules: Rules, lists: Lists) -> list[tuple[str, str]]:
    """The type and name of each. Raises ValueError, or one of hassil's errors, if the template can't be used."""
    parts = leaves(template, Terms(rules, lists), 0, set())
    return [(part.list_name, part.slot_name) for part in parts if isinstance(part, syntax.ListReference)]


def leaves(
    template: str, terms: Terms, depth: int, seen: set[tuple[str, int, int, int]]
) -> Iterator[syntax.Expression]:
    """Its texts and slots, through its rules and lists. One that has been `seen` isn't gone through again."""
    key = template, id(terms.rules), id(terms.lists), depth
    pending = [] if key in seen else [parsed(template)]
    while pending:
        match part := pending.pop():
            case syntax.Group():
                pending += reversed(part.items)
            case syntax.ListReference() if part.list_name in terms.lists:
                for say in terms.lists[part.list_name]:
                    yield from leaves(say, terms, depth, seen)
            case syntax.TextChunk() | syntax.ListReference():
                yield part
            case _:
                yield from leaves(rule_text(part, terms, depth), terms, depth + 1, seen)
    seen.add(key)


def rule_text(part: syntax.Expression, terms: Terms, depth: int) -> str:
    if isinstance(part, syntax.RuleReference) and part.rule_name in terms.rules and depth < _MOST_RULE_DEPTH:
        return terms.rules[part.rule_name]
    raise ValueError(f"<{getattr(part, 'rule_name', part)}> is not a rule, or refers to itself")


@lru_cache(maxsize=4096)
def split_opening(template: str) -> tuple[str, str]:
    """At the first space outside brackets, if the two sides can be parsed apart."""
    text, depth, cut = template.strip(), 0, None
    for mark in _MARKS.finditer(text):
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
        if mark[0] == "\\" or (depth == 0 and mark[0] in "|;"):
            return text, ""
        if cut is None and depth == 0 and mark[0] == " ":
            cut = mark.start()
    return (text, "") if cut is None else (text[:cut], text[cut + 1 :])


@lru_cache(maxsize=4096)
def parsed(template: str) -> syntax.Expression:
    return parse_sentence(template).expression
