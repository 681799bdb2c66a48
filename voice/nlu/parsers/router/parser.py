"""The router as a parser. It takes the words up to the next place where the packs' phrases can go on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from chains.plan.catalog import ToolSpec
from chains.plan.dependencies import Timing
from chains.plan.nodes import Call
from voice.language.tokens import QUOTE_PAIRS
from voice.nlu import costs
from voice.nlu.compiler.commands import after_calls, ground_proposal, piped_value
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.numbers import number_in
from voice.nlu.grounding.slots import SlotReader
from voice.nlu.guards.weighty import weighty_in
from voice.nlu.intent import Doubt, Hint, Intent, Proposal, Refused, Span, Unparsed, refusal, within
from voice.nlu.parsers.router.profiles import Offer, ToolIndex
from voice.nlu.parsers.router.router import Router, Routing, route
from voice.nlu.parsers.router.segments import opens_with_request
from voice.nlu.parsers.router.wordlists import requests
from voice.nlu.parsers.templates.clauses import Clause, ClauseReader
from voice.nlu.parsers.templates.search import best_reading
from voice.nlu.phrasebook import Phrasebook, Wording
from voice.nlu.sentence import Sentence

_OPENING_WORDS, _CORRECTION_WORDS = 8, 3
_ROUTING_STEPS = 10_000
"""What one run of the router takes from the sentence's budget."""


@dataclass(frozen=True)
class RouterParser:
    router: Router
    now: datetime

    def parse(self, words: Unparsed, discourse: Discourse, slots: SlotReader) -> Intent | None:
        said, model = slots.sentences.apart(words.span), self.router.model
        index = self.router.index(model.options.wait_seconds)
        if index is None:
            return Intent(
                said.text, (Refused(refusal("routerFailed" if model.failed else "routerLoading", said.text)),)
            )
        if words.hints:
            routing = route(words.span.said, index, self.now, piped_value(discourse) is not None, words.hints)
            return Intent(said.text, (_proposal(routing, words.span, words.timing, words.hints),))
        if corrected := self._corrected(said, index, piped_value(discourse) is not None):
            return corrected
        text = said.text.strip()
        pasted_in_quotes = not said.spoken and (text[0], text[-1]) in QUOTE_PAIRS
        inner = slots.sentences.of(text[1:-1], False) if pasted_in_quotes else said
        sentence = inner if len(inner) else said
        clauses = RoutingClauseReader(sentence, slots, index, self.now)
        reading = best_reading(sentence, ClauseReader(sentence, slots), discourse, clauses)
        intent = reading.intent(sentence.text)
        if reading.refused and clauses.refusals:
            return Intent(said.text, (Refused(replace(clauses.refusals[0], partial=True)),), cost=reading.cost)
        return intent if any(within(intent, Proposal)) else None

    def _corrected(self, said: Sentence, index: ToolIndex, piping: bool) -> Intent | None:
        """For one request and a new value: "the weather in Lima, I mean Quito". Only one argument may be like it."""
        marker = next((one for one in weighty_in(said, 1, len(said) - 1) if one.kind == "retraction"), None)
        if marker is None or len(said) - marker.end > _CORRECTION_WORDS or said.words[marker.end] in said.lexicon.verbs:
            return None
        span, number = said.span(0, marker.start), number_in(said.words[marker.end :], said.lexicon)
        first, new = (
            route(span.said, index, self.now, piping),
            said.said(marker.end, len(said)) if number is None else number,
        )
        calls = [(call, each) for call in first.commands for each in call.each]
        alike = [
            name
            for _, each in calls
            for name, old in each.items()
            if type(old) in ((str,) if number is None else (int, float))
        ]
        if len(calls) != 1 or len(alike) != 1 or first.doubts or any(weighty_in(said, marker.end, len(said))):
            return None
        call = replace(calls[0][0], each=(calls[0][1] | {alike[0]: new},), text=said.said(0, len(said)))
        return Intent(said.text, (Proposal(said.span(0, len(said)), (call,), "router"),), read_back=True)


def offers_in(phrasebook: Phrasebook) -> list[Offer]:
    """The catalog, as the router sees it."""
    closed = {pack.server for pack in phrasebook.packs if not pack.routed}
    wordings = ((spec, phrasebook.wordings.get((spec.server, spec.name), Wording())) for spec in phrasebook.catalog)
    return [
        Offer(_without_defaults(spec), own.routed and spec.server not in closed, own.examples)
        for spec, own in wordings
        if spec.kind == "tool"
    ]


class RoutingClauseReader(ClauseReader):
    def __init__(self, sentence: Sentence, slots: SlotReader, index: ToolIndex, now: datetime) -> None:
        super().__init__(sentence, slots)
        self._index, self._now = index, now
        self._route = cache(self._route_words)
        self.refusals: list[Doubt] = []
        """Why words that were plainly meant for a tool can't be run."""

    def commands(
        self, start: int, discourse: Discourse, timing: Timing, implied: Sequence[str] = ()
    ) -> Iterator[Clause]:
        phrases = list(super().commands(start, discourse, timing, implied))
        yield from (replace(one, cost=one.cost + costs.LOOSE_PHRASE * one.loose) for one in phrases)
        if implied or not self._may_start(start, discourse) or any(self._settles_it(one) for one in phrases):
            return
        for end in self._ends(start, discourse):
            routing = self._route(start, end, piped_value(discourse) is not None)
            if routing.commands and all(doubt.answerable for doubt in routing.doubts):
                proposal = _proposal(routing, self._sentence.span(start, end), timing)
                grounded = ground_proposal(proposal, discourse, self._sentence.phrasebook)
                if clause := self.within_loops(end, proposal, grounded, discourse):
                    yield clause

    def _route_words(self, start: int, end: int, piping: bool) -> Routing:
        self._sentence.budget.spend(_ROUTING_STEPS)
        routing = route(self._sentence.said(start, end), self._index, self._now, piping)
        self.refusals += [doubt for doubt in routing.doubts if not doubt.answerable]
        return routing

    def _may_start(self, start: int, discourse: Discourse) -> bool:
        """The router reads "could you" itself, so of the places where a command could start it needs only the first."""
        sentence = self._sentence
        if any(at <= start < end for at, end in sentence.separator_spans):
            return False
        # In "delete a.txt, tomorrow", the last word is no command, however well it fits a calendar.
        separated = not start or any(start == end for _, end in sentence.separator_spans)
        if not separated and not opens_with_request(
            sentence.said(start, min(start + _OPENING_WORDS, len(sentence))), self._index.verbs
        ):
            return False
        if any(start in sentence.past_leading(at)[1:] for at in range(max(start - 5, 0), start)):
            return False
        return not any(
            _sound(one) for at in sentence.past_leading(start) for one in self.openers(at, discourse, None, False)
        )

    def _settles_it(self, phrase: Clause) -> bool:
        """A whole command that a phrase has read is not for the router, even if a name in it needs a question."""
        sentence = self._sentence
        whole = len(sentence) in sentence.closings(phrase.end) or sentence.next_separator(phrase.end - 1) == phrase.end
        whole = whole or bool(sentence.tokens[phrase.end - 1].mark)
        return whole and _sound(phrase) and not phrase.loose and phrase.cost < costs.SWALLOWED_COMMAND

    def _ends(self, start: int, discourse: Discourse) -> Iterator[int]:
        sentence = self._sentence
        # What the routed commands will leave behind, as far as it decides whether a phrase can follow.
        placeholder = Call(index=discourse.next_index, command=discourse.next_command, server="", tool="")
        after = after_calls(discourse, [placeholder], "content")
        for end in range(start + 1, len(sentence)):
            if end not in sentence.clause_ends or any(at < end < past for at, past in sentence.separator_spans):
                continue
            joints = [joint for joint in sentence.joints(end) if not joint.cost]
            if any(joint.separator and (joint.separator.fallback or joint.separator.closes) for joint in joints):
                yield end
                return
            set_off = sentence.tokens[end - 1].mark
            likely = (joint for joint in joints if joint.separator or set_off or self._is_abrupt(end, joint.end))
            going_on = [joint for joint in likely if self._goes_on(joint.end, after)]
            if any(joint.separator or set_off for joint in going_on) or self._opens(end, after):
                yield end
                return
            if going_on and requests().dictation_cues.isdisjoint(sentence.words[start:end]):
                yield end
        yield len(sentence)

    def _is_abrupt(self, end: int, start: int) -> bool:
        words, lexicon = self._sentence.words, self._sentence.lexicon
        return words[start] in lexicon.verbs and words[end - 1] not in requests().function_words

    def _goes_on(self, start: int, discourse: Discourse) -> bool:
        phrases = super().commands(start, discourse, "after")
        return any(_sound(one) and not one.loose for one in phrases) or self._opens(start, discourse)

    def _opens(self, start: int, discourse: Discourse) -> bool:
        sentence = self._sentence
        if not any(
            rules.starts_with(sentence.words[start])
            for rules in (sentence.idioms.control, sentence.idioms.failure_rules)
        ):
            return False
        return any(map(_sound, [*self.openers(start, discourse, None, False), *self.failure_rules(start, discourse)]))


def _sound(clause: Clause) -> bool:
    return all(doubt.answerable for doubt in clause.doubts)


def _proposal(routing: Routing, span: Span, timing: Timing, hints: tuple[Hint, ...] = ()) -> Proposal:
    doubts = routing.doubts if routing.commands or routing.doubts else (refusal("unknown", span.said),)
    return Proposal(span, routing.commands, "router", timing, tuple(replace(one, about=span) for one in doubts), hints)


def _without_defaults(spec: ToolSpec) -> ToolSpec:
    """What a pack fills in, such as the repository, isn't for the router to find among the words."""
    if not spec.traits.defaults:
        return spec
    said = {
        name: one for name, one in spec.input_schema.get("properties", {}).items() if name not in spec.traits.defaults
    }
    return spec.model_copy(update={"input_schema": spec.input_schema | {"properties": said}})
