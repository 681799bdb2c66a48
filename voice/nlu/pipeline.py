"""One turn's way from words to a Plan: parsers, guards, grounding. It goes one way, on one budget."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from chains.model import Json
from voice.nlu.compiler.confidence import doubts_of_confidence
from voice.nlu.compiler.walk import Compiled, compile_intent
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.slots import SlotReader
from voice.nlu.guards.suspects import cuts_alike, is_suspect
from voice.nlu.guards.words import check
from voice.nlu.intent import Command, Intent, Narrowing, Proposal, Repeat, Step, Unparsed, edited, given_value, within
from voice.nlu.parsers.base import Parser

_MOST_PARTS, _OVERRULES = 10, 0.6
_OF_THE_WORDS = {
    "unknown",
    "clipped",
    "noReferent",
    "namesPosition",
    "describesCode",
    "noLine",
    "noSymbol",
    "noFile",
    "noFolder",
    "wrongKind",
    "notListed",
    "unclearCorrection",
}
"""A template refuses for these when it may have cut the words wrongly. Any other reason is one that it meant."""


class Rank(IntEnum):
    """How good a parser's reading is. A later parser is asked only if it could do better."""

    SURE = auto()
    SUSPECT = auto()
    """By a template, and it stands unless the tagger has another plan."""
    ROUTED = auto()
    GUARDED = auto()
    """By a template that reads its change back."""
    SURE_QUESTION = auto()
    ROUTED_QUESTION = auto()
    LOOSE = auto()
    UNSURE = auto()
    QUESTION = auto()
    UNSURE_QUESTION = auto()
    ROUTED_REFUSAL = auto()
    REFUSED = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Stage:
    parser: Parser
    asked_from: frozenset[Rank]
    """It is asked when the best reading so far is one of these."""
    leaves_parts: bool = False
    """It cuts a sentence well, so the other parsers are offered each part that it can't read."""


class Pipeline:
    def __init__(self, stages: Sequence[Stage], slots: SlotReader, opening: Discourse) -> None:
        self._stages, self.slots, self._opening = stages, slots, opening

    def read(self, words: Unparsed) -> Compiled:
        """Raises Exhausted."""
        return self._best(words, self._opening, self._stages) or self.ground(Intent(words.span.text, (words,)))

    def ground(self, intent: Intent, discourse: Discourse | None = None) -> Compiled:
        compiled = compile_intent(intent, discourse or self._opening, self.slots)
        refusals, read_back = check(intent, self.slots.sentences)
        compiled.doubts = [*refusals, *compiled.doubts, *doubts_of_confidence(compiled, self.slots.sentences)]
        compiled.read_back |= read_back
        return compiled

    def complete(
        self, intent: Intent, discourse: Discourse | None = None, stages: Sequence[Stage] | None = None
    ) -> Compiled:
        """Ground it, with the parts that are still unparsed offered to the parsers."""
        compiled = self.ground(intent, discourse)
        for _ in range(_MOST_PARTS):
            part, there = next(iter(compiled.unparsed), (None, None))
            found = part and there and self._best(part, there, stages or self._stages)
            if not (part and found) or any(within(found.intent, Unparsed)):
                break
            compiled = self.ground(_with_part(compiled.intent, part, found.intent), discourse)
        return compiled

    def _best(self, words: Unparsed, discourse: Discourse, stages: Sequence[Stage]) -> Compiled | None:
        best, rank = None, Rank.UNKNOWN
        for stage in stages:
            intent = stage.parser.parse(words, discourse, self.slots) if rank in stage.asked_from else None
            if intent is None and best and rank is Rank.SUSPECT:
                return self._settled(best, None, discourse)
            if intent is None:
                continue
            others = [one for one in stages if not one.leaves_parts]
            compiled = (
                self.complete(intent, discourse, others) if stage.leaves_parts else self.ground(intent, discourse)
            )
            its = _rank(compiled)
            if best is None and its in (Rank.SURE, Rank.GUARDED) and is_suspect(compiled.intent, self.slots.sentences):
                its = Rank.SUSPECT
            if best and rank is Rank.SUSPECT:
                return self._settled(best, compiled, discourse)
            if best is None or its < rank or (its is rank is Rank.UNKNOWN and _unread(compiled) < _unread(best)):
                best, rank = compiled, its
        return best

    def _settled(self, phrased: Compiled, tagged: Compiled | None, discourse: Discourse) -> Compiled:
        """Where they differ, the tagger is right ten times as often. Either may be wrong, so a change is read back."""
        is_alike = tagged and cuts_alike(phrased.intent, tagged.intent, self.slots.sentences)
        if is_alike or (tagged and _calls(tagged) == _calls(phrased)):
            return phrased
        winner = tagged if tagged and _overrules(tagged) else phrased
        return self.ground(replace(winner.intent, read_back=True), discourse)


def _overrules(tagged: Compiled) -> bool:
    is_whole = tagged.plan is not None and all(one.reason == "unsure" for one in tagged.doubts)
    return is_whole and all(one.confidence >= _OVERRULES for one in within(tagged.intent, Command))


def _rank(compiled: Compiled) -> Rank:
    commands, fatal = list(within(compiled.intent, Command)), [one for one in compiled.doubts if not one.answerable]
    tagged = any(one.reader == "model" for one in commands)
    if fatal:
        unread = any(one.reason == "unknown" for one in fatal)
        if any(one.partial for one in fatal):
            return Rank.ROUTED_REFUSAL
        meant = bool(commands) and not tagged and not any(one.reason in _OF_THE_WORDS for one in fatal)
        return Rank.SURE if meant else Rank.UNKNOWN if unread else Rank.REFUSED
    if any(within(compiled.intent, Proposal)) and not tagged:
        return Rank.ROUTED_QUESTION if compiled.doubts else Rank.ROUTED
    loose = any(form.phrase.loose for one in commands for form in one.forms[:1])
    if tagged and (compiled.doubts or not loose):
        sure = not any(one.unsure for one in commands)
        asks = any(one.reason != "unsure" for one in compiled.doubts)
        return (Rank.SURE_QUESTION if asks else Rank.SURE) if sure else Rank.UNSURE_QUESTION if asks else Rank.UNSURE
    if compiled.doubts:
        return Rank.QUESTION
    return Rank.LOOSE if loose else Rank.GUARDED if compiled.read_back else Rank.SURE


def _calls(compiled: Compiled) -> list[Json]:
    return [call.displayed() for call in compiled.plan.calls.values()] if compiled.plan else []


def _unread(compiled: Compiled) -> int:
    steps = compiled.intent.steps
    follows_up = any(isinstance(step, Narrowing | Repeat) for step in steps) or given_value(compiled.intent)
    if follows_up and not compiled.unparsed:
        return 0  # It has been read, and only lacks the turn before.
    return sum(len(one.heard) for one in compiled.doubts if one.reason == "unknown")


def _with_part(intent: Intent, part: Unparsed, found: Intent) -> Intent:
    first, *rest = found.steps
    steps: tuple[Step, ...] = (
        replace(first, timing=part.timing) if isinstance(first, Command | Proposal) else first,
        *rest,
    )
    whole = edited(intent, lambda node: steps if node == part else None)
    return replace(whole, read_back=intent.read_back or found.read_back)
