"""Split by meaning: search for the cuts whose parts best read as clauses.

It goes left to right, and keeps the few cheapest readings of the words so far. Each carries its own discourse,
so a later name can be matched to what an earlier step will create.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from voice.nlu import costs
from voice.nlu.compiler.conditions import moot
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.slots import SlotReader
from voice.nlu.intent import Command, Doubt, ForEach, Intent, Proposal, Refused, Unparsed, refusal
from voice.nlu.parsers.parts import Instead, Open, Otherwise, Part, folded
from voice.nlu.parsers.templates.clauses import Clause, ClauseReader, closing
from voice.nlu.parsers.templates.plain import PlainCuts
from voice.nlu.sentence import Joint, Sentence

_BEAM = 3
_HOPELESS = 12.0
"""A reading this much dearer than the best one to the same word isn't pursued."""
_STRAINED = 1.0
"""A command that costs less can't be bettered by cutting it where nothing marks a cut."""


@dataclass(frozen=True)
class Reading:
    discourse: Discourse
    cost: float = 0
    parts: tuple[Part, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    separator: str = ""
    last: Clause | None = None
    verb: tuple[str, ...] = ()
    read_back: bool = False
    strain: float = 0
    """Its dearest command's."""

    @property
    def refused(self) -> bool:
        return not all(doubt.answerable for doubt in self.doubts)

    @property
    def expecting(self) -> bool:
        return self.last is not None and self.last.kind == "opener"

    def intent(self, transcript: str) -> Intent:
        return Intent(transcript, folded(self.parts), self.read_back, self.separator, self.cost)


class TemplateParser:
    def parse(self, words: Unparsed, discourse: Discourse, slots: SlotReader) -> Intent | None:
        sentence = slots.sentences.apart(words.span)
        if words.hints:
            return None
        clauses = ClauseReader(sentence, slots, plain := PlainCuts(sentence, slots))
        reading = best_reading(sentence, clauses, discourse)
        if plain.passed_over and (reading.doubts or reading.strain >= _STRAINED):
            clauses.cuts = None
            reading = best_reading(sentence, clauses, discourse)
        return reading.intent(sentence.text)


def best_reading(
    sentence: Sentence, clauses: ClauseReader, opening: Discourse, routing: ClauseReader | None = None
) -> Reading:
    """`routing` is slower than `clauses`, so it takes their place only while a reading can still be run."""
    reached: defaultdict[int, list[Reading]] = defaultdict(list, {0: [Reading(opening)]})
    finished: list[Reading] = []
    to_beat = math.inf
    for position in range(len(sentence) + 1):
        for reading in _pruned(reached.pop(position, [])):
            if reading.cost - _may_regain(reading) > to_beat:
                continue
            tail = sentence.closings(position).get(len(sentence)) if position else None
            if tail is not None:
                finished.append(_finish(reading, tail))
            reader = routing if routing and not reading.refused else clauses
            for end, longer in _extensions(reading, position, sentence, reader):
                reached[end].append(longer)
                if end == len(sentence) and not longer.expecting:
                    to_beat = min(to_beat, longer.cost)
    return min(finished, key=lambda reading: reading.cost)


def _may_regain(reading: Reading) -> float:
    """Costs only grow, but for a missing name that "if it exists" may yet excuse."""
    return costs.QUESTION * sum(doubt.path is not None for doubt in reading.last.doubts) if reading.last else 0


def _pruned(readings: list[Reading]) -> list[Reading]:
    ranked = sorted(readings, key=lambda reading: reading.cost)[:_BEAM]
    return [reading for reading in ranked if reading.cost < ranked[0].cost + _HOPELESS]


def _finish(reading: Reading, tail: float) -> Reading:
    if not reading.expecting:
        return replace(reading, cost=reading.cost + tail)
    return replace(reading, cost=reading.cost + costs.NOT_FOUND, doubts=(*reading.doubts, refusal("clipped")))


def _extensions(
    reading: Reading, position: int, sentence: Sentence, clauses: ClauseReader
) -> Iterator[tuple[int, Reading]]:
    if position == len(sentence):
        return
    joints = sentence.joints(position)
    if reading.expecting:
        linking = [m.end for m in sentence.matches(sentence.idioms.control, position) if m.payload == "then"]
        starts = [at for start in (position, *linking) for at in sentence.past_leading(start) if at < len(sentence)]
        joints = [Joint(start, 0, None) for start in starts]
    for joint in joints:
        for clause, joined in _clauses_after(reading, joint, position, sentence, clauses):
            yield clause.end, _extended(joined, joint, clause)
    yield _giving_up(reading, position, joints, sentence)


def _clauses_after(
    reading: Reading, joint: Joint, position: int, sentence: Sentence, clauses: ClauseReader
) -> Iterator[tuple[Clause, Reading]]:
    separator, last, start = joint.separator, reading.last, joint.end
    guarded = last is not None and last.kind == "guard"
    outside = reading
    if guarded or (separator and separator.closes):
        keep = 0 if separator and separator.closes else len(reading.discourse.scopes) - 1
        closes, discourse = closing(reading.discourse, keep)
        outside = replace(reading, parts=reading.parts + closes, discourse=discourse)
    if separator and separator.fallback:
        yield from ((clause, outside) for clause in _fallbacks(start, outside, clauses))
        return
    if not reading.expecting:
        yield from ((clause, outside) for clause in clauses.failure_rules(start, outside.discourse))
    abrupt = costs.NO_SEPARATOR if position and not (separator or reading.expecting) else 0
    timing = separator.timing if separator else "after"
    causative = abrupt and last and _is_causative(last, sentence)
    for clause in () if causative else clauses.commands(start, outside.discourse, timing):
        yield replace(clause, cost=clause.cost + abrupt), outside
    word, lexicon = sentence.words[start], sentence.lexicon
    if separator and not separator.weak and outside.verb and word not in lexicon.verbs | lexicon.barriers:
        for clause in clauses.commands(start, outside.discourse, timing, outside.verb):
            yield replace(clause, cost=clause.cost + costs.IMPLIED_VERB), outside
    view = last.view if last and not separator and sentence.tokens[position - 1].mark not in (".", ";") else None
    for clause in clauses.openers(start, outside.discourse, view, reading.expecting):
        if not (guarded and _is_otherwise(clause)):
            yield replace(clause, cost=clause.cost + abrupt * _opens_a_loop(clause)), outside
    if guarded:
        yield from (
            (clause, reading)
            for clause in clauses.openers(start, reading.discourse, None, False)
            if _is_otherwise(clause)
        )


def _is_causative(clause: Clause, sentence: Sentence) -> bool:
    """Whether a verb straight after it is what its file is to do: "make a.py print the date"."""
    if clause.slots != 1 or sentence.tokens[clause.end - 1].mark:
        return False
    words, lexicon = sentence.words[clause.start : clause.end], sentence.lexicon
    named_outright = any(
        any(sentence.matches(sentence.idioms.kind_nouns, at)) for at in range(clause.start, clause.end)
    )
    follows = sentence.words[clause.end] in lexicon.verbs - lexicon.causatives
    return words[0] in lexicon.causatives and follows and not named_outright


def _opens_a_loop(clause: Clause) -> bool:
    return isinstance(opener := clause.parts[-1], Open) and isinstance(opener.block, ForEach)


def _is_otherwise(clause: Clause) -> bool:
    return isinstance(clause.parts[-1], Otherwise)


def _fallbacks(start: int, reading: Reading, clauses: ClauseReader) -> Iterator[Clause]:
    """Inside a condition, or after a check, "or else" means "otherwise"."""
    discourse = reading.discourse
    acted = bool(reading.parts) and isinstance(reading.parts[-1], Command | Proposal)
    for clause in (
        clauses.commands(start, discourse, "after") if acted and not (discourse.scopes or discourse.answer) else ()
    ):
        if len(clause.parts) == 1 and isinstance(step := clause.parts[0], Command | Proposal):
            after = replace(clause.after.forgetting(), success=None, content=None)
            yield replace(clause, parts=(Instead(step),), after=after, view=None)


def _extended(reading: Reading, joint: Joint, clause: Clause) -> Reading:
    excused = moot(reading.last.doubts, clause.checked) if reading.last else []
    doubts = tuple(doubt for doubt in reading.doubts if doubt not in excused)
    return Reading(
        clause.after,
        reading.cost + joint.cost + clause.cost + costs.CLAUSE - costs.QUESTION * len(excused),
        reading.parts + clause.parts,
        doubts + clause.doubts,
        reading.separator or (joint.said if reading.last else ""),
        clause,
        clause.verb if clause.view or clause.verb else reading.verb,
        reading.read_back or clause.read_back,
        max(reading.strain, clause.strain),
    )


def _giving_up(reading: Reading, position: int, joints: list[Joint], sentence: Sentence) -> tuple[int, Reading]:
    """Admit that the words up to the next separator aren't understood."""
    start = max((joint.end for joint in joints if joint.separator), default=position)
    end, parts = sentence.next_separator(start), reading.parts
    dangling = (position, len(sentence)) in sentence.separator_spans
    if dangling:
        start, end = position, len(sentence)
    cost = costs.UNKNOWN + costs.UNKNOWN_WORD * min(end - start, 20)
    if parts and isinstance(before := parts[-1], Unparsed):
        # Two such parts in a row are one part, with a separator in it.
        start, parts, cost, dangling = before.span.start, parts[:-1], costs.QUESTION, False
    elif start == position and position and not dangling:
        cost += costs.NO_SEPARATOR
    step = Refused(refusal("clipped")) if dangling else Unparsed(sentence.span(start, end))
    doubts = (*reading.doubts, refusal("unknown"))
    return end, replace(reading, cost=reading.cost + cost, parts=(*parts, step), doubts=doubts, last=None)
