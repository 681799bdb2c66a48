"""The clauses that can start at a word: a command, a condition, "otherwise", or the head of a loop."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from chains.plan.dependencies import Timing
from chains.plan.nodes import MOST_RETRIES
from chains.plan.references import display
from chains.plan.rewriting import DEFAULT_RETRIES, FailurePolicy
from voice.language.grammar import Match
from voice.language.lexicon import FailureRule, Outcome
from voice.nlu import costs
from voice.nlu.compiler.commands import GroundedCommand, View, ground_command, with_rivals
from voice.nlu.compiler.conditions import (
    GroundedCondition,
    after_postposed,
    ground_check,
    ground_earlier,
    may_mean_the_text,
    seen_from,
)
from voice.nlu.compiler.scopes import closed, in_folder, in_loop, negated, other_side, uses_element
from voice.nlu.grounding.discourse import Discourse, Scope
from voice.nlu.grounding.paths import Wanted
from voice.nlu.grounding.slots import TEXTS, WANTED, Filled, SlotReader
from voice.nlu.guards.dictation import has_several_words
from voice.nlu.intent import Argument, Both, Command, Doubt, Earlier, ForEach, Form, If, OnFailure, Place, Words
from voice.nlu.parsers.parts import Close, Open, Otherwise, Part
from voice.nlu.parsers.templates.fills import Fills
from voice.nlu.parsers.templates.other_sides import may_be_either, may_be_other_side
from voice.nlu.parsers.templates.plain import PlainCuts
from voice.nlu.parsers.templates.questions import completions
from voice.nlu.phrasebook import Entry, Use
from voice.nlu.sentence import Sentence


@dataclass(frozen=True)
class Clause:
    end: int
    parts: tuple[Part, ...]
    after: Discourse
    cost: float = 0
    doubts: tuple[Doubt, ...] = ()
    kind: Literal["command", "opener", "guard"] = "command"
    """An opener needs a command after it. A guard is a condition on the command before it."""
    view: View | None = None
    checked: tuple[str | None, ...] = ()
    """Paths that its condition asks about."""
    start: int = 0
    slots: int = 0
    verb: tuple[str, ...] = ()
    """Its opening words, which the next command may leave out."""
    loose: bool = False
    strain: float = 0
    """What a command's own words cost, apart from how it is joined to the one before."""
    read_back: bool = False


@dataclass(frozen=True)
class _Fit:
    """The cheapest template that ends at some word."""

    match: Match[Entry]
    filled: Filled
    forms: tuple[Form, ...]


_Test = tuple[int, GroundedCondition]
"""A condition, and where it ends."""


def closing(discourse: Discourse, keep: int) -> tuple[tuple[Part, ...], Discourse]:
    return (Close(),) * (len(discourse.scopes) - keep), closed(discourse, keep)


def failure_rule(
    match: Match[FailureRule], start: int, sentence: Sentence, slots: SlotReader, discourse: Discourse
) -> OnFailure | None:
    """ "Keep going if that fails", and the like."""
    times = match.settings.get("times", DEFAULT_RETRIES)
    for slot in match.slots:
        number = slots.read(Argument("", slot.type, (Words(sentence.span(slot.start, slot.end)),)), discourse)
        times = display(number.things[0].value) if number else None
    if times not in range(1, MOST_RETRIES + 1):
        return None
    policy = FailurePolicy(action=match.payload.action, retries=int(times) if match.payload.retry else None)
    return OnFailure(sentence.span(start, match.end), policy, match.settings.get("whole", False))


class ClauseReader:
    def __init__(self, sentence: Sentence, slots: SlotReader, cuts: PlainCuts | None = None) -> None:
        self._sentence, self._slots, self.cuts = sentence, slots, cuts
        # A second search takes up the first one's clauses, and so all that has been worked out for what follows them.
        self._fills, self._made = Fills(sentence, slots), dict[Hashable, Clause | None]()

    def commands(
        self, start: int, discourse: Discourse, timing: Timing, implied: Sequence[str] = ()
    ) -> Iterator[Clause]:
        yield from self._phrased(start, discourse, timing, implied)
        if not implied and start in self._sentence.command_openings:
            yield from self._placed(start, discourse, timing)

    def failure_rules(self, start: int, discourse: Discourse) -> Iterator[Clause]:
        sentence = self._sentence
        matches = sentence.matches(sentence.idioms.failure_rules, start, sentence.clause_ends)
        for match in matches if discourse.calls else ():
            if rule := failure_rule(match, start, sentence, self._slots, discourse):
                yield Clause(match.end, (rule,), discourse)

    def openers(self, start: int, discourse: Discourse, view: View | None, expecting: bool) -> Iterator[Clause]:
        """`view` is there when a command has just ended. `expecting` says that a block has just been opened."""
        for match in self._sentence.matches(self._sentence.idioms.control, start):
            if match.payload in ("if", "unless") or (match.payload == "orIf" and discourse.scopes):
                negate = match.payload == "unless"
                made = {thing.path for thing in view.products} if view else set()
                for end, condition in self._conditions(match.end, discourse):
                    # Nobody makes a thing and then asks whether it exists.
                    pointless = condition.of_existence and made.intersection(condition.checked)
                    clause = self._branch(end, condition, negate, discourse, expecting)
                    yield replace(clause, cost=clause.cost + costs.QUESTION * bool(pointless))
                if view and match.payload != "orIf":
                    yield from self._guards(match.end, negate, discourse, view)
            elif match.payload == "otherwise" and not expecting:
                yield from self._otherwise(start, match.end, discourse)
            elif match.payload == "each" and match.end in self._sentence.clause_ends:
                items = Words(self._sentence.span(match.slots[0].start, match.slots[0].end))
                meaning = self._slots.read(Argument("", "set", (items,)), discourse)
                if meaning and (entered := in_loop(meaning.things, discourse)):
                    doubts = (meaning.doubt,) if meaning.doubt else ()
                    yield Clause(
                        match.end, (Open(ForEach(meaning.values)),), entered[2], meaning.cost, doubts, "opener"
                    )

    def _placed(self, start: int, discourse: Discourse, timing: Timing) -> Iterator[Clause]:
        """ "In docs, create a.txt"."""
        sentence = self._sentence
        for match in sentence.matches(sentence.idioms.fronted_place, start, sentence.clause_ends):
            words = Words(sentence.span(match.slots[0].start, match.slots[0].end))
            place = self._slots.read(Argument("", "folder", (words,)), discourse)
            if place is None or place.doubt or (folder := place.things[0].path) is None:
                continue
            inside = in_folder(folder, discourse)
            for clause in (
                one for at in sentence.past_leading(match.end) for one in self._phrased(at, inside, timing, ())
            ):
                parts = (*clause.parts[:-1], Place(place.values[0]), clause.parts[-1])
                yield replace(clause, parts=parts, cost=clause.cost + place.cost + costs.GROUP)

    def _phrased(self, start: int, discourse: Discourse, timing: Timing, implied: Sequence[str]) -> Iterator[Clause]:
        sources: list[tuple[Use, int]] = [("phrases", start)]
        if not implied:
            controls = self._sentence.matches(self._sentence.idioms.control, start)
            sources += [("conditions", match.end) for match in controls if match.payload == "check"]
        for use, at in sources:
            for fit in self._fits(use, at, discourse, implied):
                key = fit.match, len(fit.forms), fit.filled.cost, start, discourse, timing
                if key not in self._made:
                    self._made[key] = self._command(fit, start, discourse, timing, implied)
                if clause := self._made[key]:
                    yield clause

    def _fits(self, use: Use, start: int, discourse: Discourse, implied: Sequence[str] = ()) -> Iterator[_Fit]:
        sentence, by_end = self._sentence, defaultdict[int, list[Match[Entry]]](list)
        for match in sentence.matches(sentence.phrasebook.grammars[use], start, sentence.command_ends, implied):
            if match.end > start and (self.cuts is None or self.cuts.allow(use, match, discourse)):
                by_end[match.end].append(match)
        for end, matches in by_end.items():
            if not (found := self._fills.cheapest(matches, start, discourse)):
                continue
            (match, best), *others = found
            if ask := match.payload.phrase.ask:
                forms = completions(match, best.form, start, sentence, implied)
                doubts = (*best.doubts, Doubt("incomplete", ask=ask, answerable=bool(forms)))
                yield _Fit(match, replace(best, doubts=doubts), forms or (best.form,))
                continue
            # With another name in it, the same words may need another of the tool's forms.
            alike = [one for its, one in others if not its.payload.phrase.ask]
            best = with_rivals(best, alike, sentence.span(start, end))
            kept = (one for one in alike if one.form.tool == best.form.tool and not one.form.phrase.refuse)
            rivals = (one for one in alike if one.form.server != best.form.server and best.doubts)
            yield _Fit(match, best, (best.form, *(one.form for one in (*kept, *rivals))))

    def _command(
        self, fit: _Fit, start: int, discourse: Discourse, timing: Timing, implied: Sequence[str]
    ) -> Clause | None:
        sentence, match = self._sentence, fit.match
        if implied and timing == "and" and [WANTED.get(slot.type, Wanted()).exists for slot in match.slots] == ["must"]:
            return None  # That would be a list of targets, and lists have their own rules.
        opens_freely = any(slot.start == start and slot.type not in WANTED for slot in match.slots)
        if implied and opens_freely and sentence.may_be_command(start, match.end):
            return None
        span = sentence.span(start, match.end)
        command = Command(span, " ".join([*implied, span.said]), fit.forms, timing)
        grounded = ground_command(command, fit.filled, discourse, self._slots)
        clause = self.within_loops(match.end, command, grounded, discourse) if grounded else None
        if clause is None:
            return None
        verb = (*implied, *sentence.words[start : min((slot.start for slot in match.slots), default=start)])
        if match.payload.spec.kind == "workflow":
            verb = ()  # "With text salt and pepper" must not run it twice.
        return replace(
            clause,
            start=start,
            slots=len(match.slots),
            # After "except a.txt", "and also b.txt" must not become a target.
            verb=() if sentence.has_exception(start, match.end) else verb,
            loose=match.payload.phrase.loose,
            strain=clause.cost,
            read_back=bool(implied) and has_several_words(fit.filled.form, span),
        )

    def within_loops(self, end: int, step: Part, grounded: GroundedCommand, before: Discourse) -> Clause | None:
        """A loop lasts as long as the commands go on speaking of its element."""
        clause = Clause(end, (step,), grounded.after, grounded.cost, grounded.doubts, view=grounded.view)
        depth = next((at for at, scope in enumerate(before.scopes) if scope.kind == "loop"), None)
        if depth is None or any(uses_element(node, before.scopes[depth]) for _, node in grounded.nodes):
            return clause
        if before.next_index in (before.scopes[depth].before.next_index, before.scopes[-1].before.next_index):
            return None
        closes, after = closing(clause.after, depth)
        spoken_of = [thing for thing in clause.after.things if thing not in before.things]
        return replace(clause, parts=(*closes, step), after=after.mentioning(*spoken_of))

    def _guards(self, start: int, negate: bool, discourse: Discourse, view: View) -> Iterator[Clause]:
        for seen, absence in seen_from(view):
            for end, said in self._conditions(start, seen):
                condition = said.negated(negate)
                if condition.of_absence == absence and not may_mean_the_text(said.condition, view, self._slots):
                    parts, after = (
                        (Open(If(said.condition, negate, postposed=True)),),
                        after_postposed(condition, discourse),
                    )
                    yield Clause(end, parts, after, said.cost, said.doubts, "guard", checked=said.checked)

    def _conditions(self, start: int, discourse: Discourse) -> Iterator[_Test]:
        words = self._sentence.words
        for end, first in self._simple_conditions(start, discourse):
            yield end, first
            for joiner in ("and", "or"):
                for last, rest in self._conditions(end + 1, first.after) if words[end : end + 1] == [joiner] else ():
                    if both := first.joined(Both(joiner, first.condition, rest.condition), rest):
                        yield last, both

    def _simple_conditions(self, start: int, discourse: Discourse) -> Iterator[_Test]:
        sentence = self._sentence
        for match in sentence.matches(sentence.idioms.outcomes, start, sentence.clause_ends):
            if condition := self._earlier(match, start, discourse):
                yield match.end, replace(condition, cost=condition.cost + self._overrun(match))
        for fit in self._fits("conditions", start, discourse):
            span = sentence.span(start, fit.match.end)
            if check := ground_check(Command(span, span.said, fit.forms), fit.filled, discourse, self._slots):
                yield fit.match.end, replace(check, cost=check.cost + self._overrun(fit.match))

    def _earlier(self, match: Match[Outcome], start: int, discourse: Discourse) -> GroundedCondition | None:
        sentence, outcome = self._sentence, match.payload
        text = next((Words(sentence.span(slot.start, slot.end)) for slot in match.slots), None)
        earlier = Earlier(sentence.span(start, match.end), outcome, text)
        condition = ground_earlier(earlier, discourse, self._slots)
        scope = next((scope for scope in discourse.scopes[-1:] if scope.kind == "then"), None)
        if condition and scope and scope.condition and may_be_other_side(outcome, scope, sentence, start, discourse):
            unclear = may_be_either(scope, sentence, start, discourse)
            return None if unclear else replace(condition, predicate=negated(scope.condition))
        return condition

    def _overrun(self, match: Match[Entry] | Match[Outcome]) -> float:
        """Nothing marks where a condition's text ends and its command starts, so a verb in it is suspect."""
        texts = (self._sentence.words[slot.start + 1 : slot.end] for slot in match.slots if slot.type in TEXTS)
        return costs.NO_SEPARATOR * sum(word in self._sentence.lexicon.verbs for words in texts for word in words)

    def _branch(self, end: int, said: GroundedCondition, negate: bool, discourse: Discourse, expecting: bool) -> Clause:
        scopes, condition = discourse.scopes, said.negated(negate)
        for depth in reversed(range(len(scopes))) if not expecting else ():
            if scopes[depth].kind == "then" and scopes[depth].condition == negated(condition.predicate):
                return replace(_other_side(discourse, depth, end), cost=condition.cost)
        # A condition that follows "if that works" stays inside it: when in doubt, do less.
        keep = len(scopes)
        while keep and not (
            expecting or condition.on_success or scopes[keep - 1].on_success or scopes[keep - 1].kind == "loop"
        ):
            keep -= 1
        closes, after = closing(condition.after, keep)
        subject = self._slots.sentences.words(said.condition.span)[0] if isinstance(said.condition, Earlier) else ""
        scope = Scope("then", after, condition.predicate, condition.on_success, subject)
        parts = (*closes, Open(If(said.condition, negate)))
        return Clause(end, parts, replace(after, scopes=(*after.scopes, scope)), said.cost, said.doubts, "opener")

    def _otherwise(self, start: int, end: int, discourse: Discourse) -> Iterator[Clause]:
        for depth in reversed(range(len(discourse.scopes))):
            if discourse.scopes[depth].kind == "then":
                yield _other_side(discourse, depth, end)
                return
        failed = Earlier(self._sentence.span(start, end), Outcome(say="", about="success", negate=True))
        if not discourse.scopes and (condition := ground_earlier(failed, discourse, self._slots)):
            yield self._branch(end, replace(condition, on_success=True), False, discourse, False)


def _other_side(discourse: Discourse, depth: int, end: int) -> Clause:
    closes, _ = closing(discourse, depth + 1)
    return Clause(end, (*closes, Otherwise()), other_side(discourse, depth), kind="opener")
