"""The shape of english.yaml, which explains each entry."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import Any, Literal

import yaml

from chains.dependencies import Timing
from chains.model import Frozen, Json
from chains.plan import OnFailure

Request = Literal[
    "cancel",
    "decline",
    "undo",
    "redo",
    "previewUndo",
    "pause",
    "resume",
    "skip",
    "status",
    "listAllowed",
    "stopAllowing",
    "stopAllowingAll",
]
Control = Literal["if", "unless", "check", "otherwise", "each", "then"]


class Separator(Frozen):
    say: str
    timing: Timing = "after"
    closes: bool = False
    """What follows is outside any open condition or loop."""
    fallback: bool = False
    """The next command runs only if the last one fails."""
    weak: bool = False
    """It is an everyday word too, so it is no sign that a command follows."""


class Reference(Frozen):
    say: str
    to: Literal["thing", "things", "place", "here", "parent", "root"]
    role: str = ""
    far: bool = False
    """It may reach back past the last turn."""


class Outcome(Frozen):
    say: str
    about: Literal["success", "answer", "content"]
    negate: bool = False


class FailureRule(Frozen):
    say: str
    action: OnFailure | None = None
    retry: bool = False


class Answers(Frozen):
    agree: str
    padding: frozenset[str]
    lead: str
    evasions: str
    ordinals: dict[str, int]


class Spelling(Frozen):
    symbols: dict[str, str]
    wrappers: dict[str, str]
    extensions: dict[str, str]
    aliases: dict[str, list[str]]
    conventional: list[str]


class Lexicon(Frozen):
    contractions: dict[str, str]
    hesitations: frozenset[str]
    spoken_quotes: dict[Literal["open", "close"], list[str]]
    mishearings: dict[str, list[str]]
    separators: list[Separator]
    leading: list[str]
    courtesy: list[str]
    trailing: list[str]
    rules: dict[str, str]
    lists: dict[str, dict[str, Json]]
    names: list[str]
    references: list[Reference]
    place_adverbs: frozenset[str]
    content_references: list[str]
    variable_references: list[str]
    vague_texts: list[str]
    control: dict[Control, str]
    outcomes: list[Outcome]
    failure_rules: list[FailureRule]
    name_fillers: frozenset[str]
    requests: dict[Request, list[str]]
    answers: Answers
    barriers: frozenset[str]
    articles: frozenset[str]
    program_stops: frozenset[str]
    determiners: frozenset[str]
    qualifiers: list[str]
    speakers: frozenset[str]
    verbs: frozenset[str]
    spelling: Spelling
    file_types: dict[str, list[str]]
    extensions: frozenset[str]
    durations: dict[str, float]
    sizes: dict[str, int]
    articles_as_one: frozenset[str]
    list_joiners: frozenset[str]


def read_data(name: str) -> Any:
    return yaml.safe_load(files("voice.language").joinpath(name).read_bytes())


@cache
def english() -> Lexicon:
    return Lexicon.model_validate(read_data("english.yaml"))
