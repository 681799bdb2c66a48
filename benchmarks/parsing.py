"""What the trained parser costs beside the templates, and how planning grows with a list's length."""

from __future__ import annotations

import statistics
import time

import anyio
import psutil

from benchmarks.mapping import built_in
from chains.plan.references import Context
from voice.nlu.grounding.discourse import Memory
from voice.nlu.grounding.index import NameIndex
from voice.nlu.mapper import VoiceCommandMapper
from voice.nlu.parsers.model.gazetteer import Gazetteer
from voice.nlu.parsers.model.tagger import WEIGHTS, Tagger

_ROUNDS = 40
_PLAIN = "list files in src, back up package.json and then move notes.txt to Documents"
_LOOSE = "let's have a nose around src, knock out a backup of package.json and then park notes.txt in Documents"


def _milliseconds(mapper: VoiceCommandMapper, text: str, names: NameIndex, reader: str) -> float:
    times = []
    for _ in range(_ROUNDS):
        began = time.perf_counter()
        result = mapper.map(text, names, Context(), Memory())
        times.append((time.perf_counter() - began) * 1000)
    assert {one.reader for one in result.individual_results} == {reader}, result.speech
    return statistics.median(times)


def main() -> None:
    mapper, names = anyio.run(built_in)
    before = psutil.Process().memory_info().rss
    tagger = Tagger(WEIGHTS)
    tagger.taggings(mapper.sentence(_LOOSE), Gazetteer())
    grown = (psutil.Process().memory_info().rss - before) / 1e6
    plain, loose = _milliseconds(mapper, _PLAIN, names, "phrase"), _milliseconds(mapper, _LOOSE, names, "model")
    print("Parsing three commands")
    print(f"  by templates {plain:.1f} ms, by the model {loose:.1f} ms: {loose / plain:.1f} times, {grown:.0f} MB more")
    files = [f"part{number}.txt" for number in range(50)]
    many = NameIndex(dict.fromkeys(files, "file"))
    few, lots = (_milliseconds(mapper, f"back up {', '.join(files[:size])}", many, "phrase") for size in (5, 50))
    print(f"  a list of 5 names {few:.1f} ms, of 50 {lots:.1f} ms: {lots / few:.1f} times")
