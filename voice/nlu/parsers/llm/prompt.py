"""What a language model is told. It must fit a small model's context, with room left for the answer."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import TypeVar

from jinja2 import Environment, Template

from chains.model import Json
from chains.plan.catalog import ToolSpec
from voice.language.lexicon import read_data
from voice.language.spelling import words_of
from voice.nlu.parsers.llm.schemas import simplified
from voice.nlu.phrasebook import Phrasebook, Wording

T = TypeVar("T")
MOST_TOKENS = 2400
"""For both messages. The chat template adds a few."""
_PATH_TOKENS, _LONGEST_DESCRIPTION, _LONGEST_NOTE, _NOTED_TOOLS, _STEM = 250, 160, 70, 5, 5
_PIECE = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|[^ ]| (?=[ \d])")
Wordings = Mapping[tuple[str, str], Wording]


@dataclass(frozen=True)
class Situation:
    now: datetime
    folder: str
    paths: Sequence[str]
    in_a_loop: bool


@cache
def _instructions() -> Template:
    return Environment().from_string(read_data("llm.yaml")["instructions"])


def tokens_in(text: str) -> int:
    """The model's tokenizer isn't at hand, so this errs high: one for a syllable or so, a sign, or a foreign byte."""
    return sum(1 if piece.isascii() else len(piece.encode(errors="replace")) for piece in _PIECE.findall(text))


def ranked(text: str, phrasebook: Phrasebook) -> list[ToolSpec]:
    """By the words that they share with the sentence. A rare word counts for more, and so does one in a name."""

    def stems(*texts: str) -> set[str]:
        return {word.removesuffix("s")[:_STEM] for one in texts for word in words_of(one) if len(word) > 2}

    specs, said = [spec for spec in phrasebook.catalog if spec.traits.assigns is None], stems(text)
    shared = {}
    for spec in specs:
        examples = phrasebook.wordings.get((spec.server, spec.name), Wording()).examples
        shared[id(spec)] = said & stems(spec.server, spec.name, spec.description, *examples)
    counts = Counter(stem for some in shared.values() for stem in some)

    def score(spec: ToolSpec) -> float:
        return sum(math.log1p(len(specs) / counts[stem]) for stem in (*shared[id(spec)], *said & stems(spec.name)))

    def phrases(spec: ToolSpec) -> int:
        return len(phrasebook.wordings.get((spec.server, spec.name), Wording()).phrases)

    # On a tie, the everyday tools are those that have the most ways to be said.
    return sorted(specs, key=lambda spec: (score(spec), phrases(spec)), reverse=True)


def prompt_for(
    text: str, specs: Sequence[ToolSpec], wordings: Wordings, situation: Situation
) -> tuple[str, dict[str, ToolSpec]]:
    """The system message, and those of the tools that fit in it, by `server.tool`. The likeliest come first."""

    def told(lines: Iterable[str], paths: Sequence[str]) -> str:
        return _instructions().render(
            tools="\n".join(lines),
            now=f"{situation.now:%A %Y-%m-%d %H:%M %z}",
            folder=situation.folder,
            paths=", ".join(paths),
            in_a_loop=situation.in_a_loop,
        )

    said = set(words_of(text))
    nearest = sorted(filter(str.isprintable, situation.paths), key=lambda path: said.isdisjoint(words_of(path)))
    paths = list(_within(_PATH_TOKENS, {path: json.dumps(path, ensure_ascii=False) for path in nearest}).values())
    named = {f"{spec.server}.{spec.name}": spec for spec in specs}
    offered = {
        name: _line(name, spec, wordings.get((spec.server, spec.name), Wording()), noted=at < _NOTED_TOOLS)
        for at, (name, spec) in enumerate(named.items())
    }
    lines = _within(MOST_TOKENS - tokens_in(told([], paths)) - tokens_in(text), offered)
    # In a steady order, so that the endpoint can reuse its work on the last prompt.
    return told((lines[name] for name in sorted(lines)), paths), {name: named[name] for name in sorted(lines)}


def _within(room: int, texts: Mapping[T, str]) -> dict[T, str]:
    kept = {}
    for key, text in texts.items():
        if (size := tokens_in(text) + 1) <= room:
            kept[key], room = text, room - size
    return kept


def _line(name: str, spec: ToolSpec, wording: Wording, noted: bool) -> str:
    """Only a few tools are `noted`: each of their arguments comes with its description."""
    about = spec.input_schema.get("properties", {}) if noted else {}
    notes = {
        key: str(one["description"]) for key, one in about.items() if isinstance(one, dict) and "description" in one
    }
    tests = (phrase.test for phrase in (*wording.phrases, *wording.conditions, *wording.frames) if phrase.test)
    fields = dict.fromkeys(filter(None, [wording.yields.thing, wording.yields.things, *(one.field for one in tests)]))
    parts = [f"{name}({', '.join(_members(simplified(spec.input_schema), notes))})"]
    parts.append(_start(spec.description, _LONGEST_DESCRIPTION))
    if fields:
        parts.append(f"-> {', '.join(fields)}")
    return " ".join(filter(None, parts))


def _members(schema: Json, notes: Mapping[str, str]) -> Iterator[str]:
    for name, inner in schema.get("properties", {}).items():
        mark, kind = "" if name in schema.get("required", ()) else "?", _kind(inner)
        member = f"{name}{mark}" if kind == "string" else f"{name}{mark}: {kind}"
        yield f"{member} ({_start(notes[name], _LONGEST_NOTE).rstrip('.')})" if name in notes else member


def _kind(schema: Json) -> str:
    if "enum" in schema:
        return "|".join(json.dumps(one, ensure_ascii=False) for one in schema["enum"])
    if "anyOf" in schema:
        return "|".join(dict.fromkeys(map(_kind, schema["anyOf"])))
    if "properties" in schema:
        return f"{{{', '.join(_members(schema, {}))}}}"
    return f"[{_kind(schema['items'])}]" if "items" in schema else str(schema.get("type", "any"))


def _start(text: str, most: int) -> str:
    """Its first sentence, cut at a word."""
    first = re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])", " ".join(text.split()), maxsplit=1)[0]
    return first if len(first) <= most else first[:most].rpartition(" ")[0]
