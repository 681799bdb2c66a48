"""Utterances about commands: "what can I say?" and "what would happen if…"."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any, Literal

from chains.plan.catalog import ToolSpec
from voice.language.grammar import Grammar
from voice.language.lexicon import Lexicon, read_data
from voice.language.replies import reply
from voice.language.spelling import squash, words_of
from voice.language.tokens import Utterance
from voice.nlu.phrasebook import Phrasebook

Kind = Literal["help", "aliases", "rehearse"]
_KINDS: tuple[Kind, ...] = ("help", "aliases", "rehearse")


@dataclass(frozen=True)
class Aside:
    kind: Kind
    words: str = ""
    """The topic, or the command."""


@cache
def _data() -> Any:
    return read_data("help.yaml")


@cache
def _grammar() -> Grammar[Kind]:
    grammar = Grammar[Kind]()
    for kind in _KINDS:
        for template in _data()[kind]:
            grammar.add(template, kind)
    return grammar


def aside_in(text: str, lexicon: Lexicon) -> Aside | None:
    said = Utterance(text, lexicon)
    matches = _grammar().matches(said.words, 0, (len(said),), lambda _, start: range(start + 1, len(said) + 1))
    match = min(matches, key=lambda one: sum(slot.end - slot.start for slot in one.slots), default=None)
    if match is None or not match.slots:
        return Aside(match.payload) if match else None
    (slot,) = match.slots
    if said.is_quoted(slot.start, slot.end):
        return Aside(match.payload, said.tokens[slot.start].text)
    return Aside(match.payload, _in_the_present(said, slot.start, slot.end, lexicon))


def _in_the_present(said: Utterance, start: int, end: int, lexicon: Lexicon) -> str:
    text = said.text[: said.tokens[end - 1].end]
    for at in reversed(range(start, end)):
        token, before = said.tokens[at], said.tokens[at - 1]
        if at == start or before.mark or before.word in _data()["beforeVerbs"]:
            word = token.word
            stems = (word[:-1], word[:-2], word[:-3], f"{word[:-3]}y") if word.endswith("ed") else ()
            if verb := _data()["past"].get(word) or next((stem for stem in stems if stem in lexicon.verbs), None):
                text = text[: token.start] + verb + text[token.end :]
    return text[said.tokens[start].start :]


def _varied(specs: list[ToolSpec]) -> list[ToolSpec]:
    """Only the first few are said, so reads and changes take turns."""
    reads, changes = ([one for one in specs if one.traits.read_only == looks] for looks in (True, False))
    return [one for pair in zip_longest(reads, changes) for one in pair if one]


def what_can_be_said(topic: str, phrasebook: Phrasebook, usable: Iterable[ToolSpec]) -> str | None:
    """From the tools that the caller may use now. None if the topic is no server's, nor any tool's."""
    specs = [spec for spec in usable if not spec.traits.assigns]

    def sayings(tools: Iterable[ToolSpec]) -> list[str]:
        wordings = [(spec, phrasebook.wordings.get((spec.server, spec.name))) for spec in _varied(list(tools))]
        examples = [wording.examples[0] for _, wording in wordings if wording and wording.examples]
        plain = [" ".join(words_of(spec.name)) for spec, wording in wordings if not wording]
        return [reply("quoted", text=text) for text in examples + plain]

    by_server = {
        name: sayings(spec for spec in specs if spec.server == name) for name in dict.fromkeys(s.server for s in specs)
    }
    if not topic:
        return reply("help", servers={name: said for name, said in by_server.items() if said})
    wanted = {word.removesuffix("s") for word in words_of(topic)}
    named = [spec for spec in specs if squash(topic) in (squash(spec.server), f"{squash(spec.server)}s")]
    about = [
        spec for spec in specs if wanted <= {w.removesuffix("s") for w in words_of(f"{spec.name} {spec.description}")}
    ]
    called = [spec for spec in about if wanted <= {word.removesuffix("s") for word in words_of(spec.name)}]
    found = sayings(named) or [*sayings(called), *sayings(spec for spec in about if spec not in called)]
    return reply("helpWith", topic=topic, sayings=found) if found else None
