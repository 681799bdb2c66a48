"""What is learnt from each case: as written, in lower case without punctuation, and without a tool that it needs."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from mcp.types import Tool

from gateway.cli.evaluation import Case, ExpectedCall
from gateway.upstream.binding import unvouched
from voice.nlu.parsers.router.encoder import Encoder
from voice.nlu.parsers.router.parameters import Parameter
from voice.nlu.parsers.router.profiles import Offer, ToolIndex, profiles_of
from voice.nlu.parsers.router.request import Hearing
from voice.nlu.parsers.router.words import Text

Fitted = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Example:
    hearing: Hearing
    calls: Sequence[ExpectedCall]
    order: Sequence[str | None]
    """The tool of each command. None is one that the catalog lacks."""
    exact: bool
    """If not, the commands may be in another order, and one may stand for several calls."""


def unquoted(case: Case) -> str:
    """As the router is given a request that was pasted in quotation marks."""
    return case.text.strip().strip('"') if case.text.startswith('"') else case.text


def examples(cases: Sequence[Case], encoder: Encoder) -> Iterator[Example]:
    indexes: dict[tuple[str, ...], ToolIndex] = {}
    chance = random.Random(0)

    def heard(text: str, tools: Sequence[Tool], case: Case) -> Hearing:
        key = tuple(f"{tool.name} {tool.description} {tool.input_schema}" for tool in tools)
        if key not in indexes:
            indexes[key] = ToolIndex(profiles_of((Offer(unvouched("cases", tool)) for tool in tools), encoder), encoder)
        return Hearing(Text(text), indexes[key], case.now or datetime.now(UTC))

    for case in (case for case in cases if case.tools):
        tools, calls, text = case.tools or [], case.calls or [], unquoted(case)
        order, exact = case.tool_order or [call.tool for call in calls], case.tool_order is not None
        bare = re.sub(r"[.,?!](?=\s|$)|(?<!\w)['\"]|['\"](?!\w)", "", text.lower())
        for said in dict.fromkeys([text, *([bare] if len(text) < 200 else [])]):
            yield Example(heard(said, tools, case), calls, order, exact)
        if order and len(tools) > 1:
            lacking = chance.choice(order)
            fewer = heard(text, [tool for tool in tools if tool.name != lacking], case)
            yield Example(fewer, [], [None if name == lacking else name for name in order], exact)


def accepted_values(arguments: Any, parameter: Parameter) -> list[Any]:
    """For a field of a list's items, those of any item."""
    values = [arguments]
    for name in parameter.path:
        objects = [one for value in values for one in (value if isinstance(value, list) else [value])]
        inner = [one.get(name, [""]) for one in objects if isinstance(one, dict)] or [[""]]
        values = [value for one in inner for value in (one if isinstance(one, list) else [one])]
    return values
