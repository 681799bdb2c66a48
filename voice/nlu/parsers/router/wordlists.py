"""The shapes of router.yaml and measures.yaml, which explain each entry."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Annotated, Any, TypeVar

import snowballstemmer
from pydantic import BeforeValidator

from chains.model import Frozen, Json
from chains.plan.dependencies import Timing
from voice.language.grammar import Grammar
from voice.language.lexicon import read_data
from voice.nlu.guards.weighty import listed

Payload = TypeVar("Payload")


def _split(text: Any) -> Any:
    return text.split() if isinstance(text, str) else text


Words = Annotated[frozenset[str], BeforeValidator(_split)]


class Cut(Frozen):
    say: str
    firm: bool = False
    timing: Timing = "after"


class Role(Frozen):
    names: Words
    cues: Words


class Sort(Role):
    examples: str


class Requests(Frozen):
    function_words: Words
    fillers: Words
    articles: Words
    links: Words
    name_links: Words
    list_joiners: Words
    adders: Words
    prepositions: Words
    pointers: Words
    anaphors: Words
    dictation_cues: Words
    leading: list[str]
    asking: list[str]
    preambles: list[str]
    question_words: Words
    relatives: Words
    auxiliaries: Words
    subjects: Words
    separators: list[Cut]
    counters: Words
    firsts: Words
    objects: Words
    inflections: tuple[str, ...]
    verbs: dict[str, Words]
    handing: list[str]
    handed: frozenset[str]
    harmless: frozenset[str]
    vague_verbs: frozenset[str]
    opposed: list[tuple[str, str]]
    akin: list[tuple[str, str]]
    purposes: frozenset[str]
    light_verbs: Words
    hollow_verbs: Words
    first_persons: Words
    opposites: list[tuple[str, str]]
    prohibitions: list[str]
    reports: list[str]
    negations: Words
    switches: dict[str, bool]
    omissions: Words
    unfinished: Words
    conditions: Words
    supposing: str
    courtesies: list[str]
    denying_prefix: str
    today: str
    range_links: Words
    former: Words
    hedges: Words
    steps: Words
    step_size: str
    comparisons: list[str]
    corrections: list[str]
    timings: list[str]
    orderings: list[str]
    outputs: list[str]
    servers: list[str]
    tools: list[str]
    abbreviations: dict[str, str]
    vague_names: Words
    roles: dict[str, Role]
    sorts: dict[str, Sort]
    sample_cues: list[str]
    default_cues: list[str]
    fraction_cues: list[str]
    percent_cues: list[str]
    code_cues: list[str]
    region_cues: list[str]
    gloss_cues: list[str]
    coded_names: Words
    id_names: Words
    selector_cues: list[str]
    cell_range: str
    indifferent: Words

    def classes_of(self, verb: str) -> frozenset[str]:
        return frozenset(name for name, verbs in self.verbs.items() if verb in verbs)


class Dimension(Frozen):
    names: Words
    units: dict[str, tuple[float, Words]]


class Measures(Frozen):
    ordinals: dict[str, int]
    multipliers: dict[str, int]
    money_multipliers: dict[str, int]
    minus: Words
    implied: dict[str, float]
    amounts: dict[str, float]
    and_a_half: str
    dimensions: dict[str, Dimension]
    year_names: Words
    count_names: Words
    months: list[Words]
    weekdays: list[str]
    date_lists: dict[str, dict[str, Json]]
    date_rules: dict[str, str]
    moments: list[str]
    clock_cues: Words
    format_parts: dict[str, str]
    currencies: dict[str, str]
    zones: dict[str, str]
    cities: dict[str, tuple[str, str]]
    countries: dict[str, str]
    states: dict[str, str]


@cache
def requests() -> Requests:
    own = read_data("router.yaml")
    shared = {"reports": "report", "timings": "timing", "corrections": "retraction", "conditions": "condition"}
    negations = [*listed("negation"), *own.pop("denials").split()]
    return Requests.model_validate(
        own | {name: listed(kind) for name, kind in shared.items()} | {"negations": negations}
    )


@cache
def measures() -> Measures:
    return Measures.model_validate(read_data("measures.yaml"))


@cache
def templates(name: str) -> Grammar[None]:
    """One of the lists of templates in router.yaml."""
    return compiled((say, None) for say in getattr(requests(), name))


def compiled(entries: Iterable[tuple[str, Payload]]) -> Grammar[Payload]:
    grammar = Grammar[Payload]()
    for say, payload in entries:
        grammar.add(say, payload)
    return grammar


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
