"""Ground a condition: the reads that test it, and the predicate over their results."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from chains.plan.conditions import AllOf, AnyOf, Compare, Not, Predicate, Succeeded
from chains.plan.nodes import Node, calls_in
from voice.language.replies import reply
from voice.nlu.compiler.citations import predicate_of
from voice.nlu.compiler.commands import View, assuming, built_calls, chosen_form
from voice.nlu.compiler.scopes import negated
from voice.nlu.grounding.discourse import Discourse, Scope
from voice.nlu.grounding.slots import Filled, SlotReader
from voice.nlu.intent import Argument, Both, Check, Command, Condition, Doubt, Earlier, Finding, Span, within


@dataclass(frozen=True)
class GroundedCondition:
    condition: Condition
    checks: tuple[Node, ...]
    predicate: Predicate
    after: Discourse
    cost: float = 0
    doubts: tuple[Doubt, ...] = ()
    on_success: bool = False
    checked: tuple[str | None, ...] = ()
    """The paths that it asks about."""
    of_existence: bool = False

    @property
    def of_absence(self) -> bool:
        return self.of_existence and isinstance(self.predicate, Not)

    def negated(self, negate: bool) -> GroundedCondition:
        return replace(self, predicate=negated(self.predicate)) if negate else self

    def joined(self, both: Both, second: GroundedCondition) -> GroundedCondition | None:
        """None where "and" and "or" are mixed, since nothing says which binds first."""
        join = AllOf if both.joiner == "and" else AnyOf
        if isinstance(second.condition, Both) and second.condition.joiner != both.joiner:
            return None
        return replace(
            second,
            condition=replace(both, first=self.condition, second=second.condition),
            checks=self.checks + second.checks,
            predicate=join(operands=(self.predicate, second.predicate)),
            cost=self.cost + second.cost,
            doubts=self.doubts + second.doubts,
            checked=self.checked + second.checked,
        )


def ground_condition(condition: Condition, discourse: Discourse, slots: SlotReader) -> GroundedCondition | None:
    match condition:
        case Check():
            filled = chosen_form(condition.command, discourse, slots)
            return ground_check(condition.command, filled, discourse, slots) if filled else None
        case Earlier():
            return ground_earlier(condition, discourse, slots)
        case Finding():
            predicate = predicate_of(condition, discourse)
            return GroundedCondition(condition, (), predicate, discourse) if predicate else None
    first = ground_condition(condition.first, discourse, slots)
    second = first and ground_condition(condition.second, first.after, slots)
    return first and second and first.joined(condition, second)


def ground_check(command: Command, filled: Filled, discourse: Discourse, slots: SlotReader) -> GroundedCondition | None:
    built, test = built_calls(filled, f"{reply('checking')} {command.text}", discourse, slots), filled.entry.phrase.test
    if not (built and built.answer and test):
        return None
    check = Check(replace(command, forms=(filled.form,)))
    if test.field is None:  # "If the tests pass" runs them, unless the sentence already has.
        call = calls_in(built.node)[-1]
        same = [old for old in discourse.calls if old.displayed() == call.displayed()]
        checks, after = ((), discourse) if same else ((built.node,), built.after)
        worked = Succeeded(index=(same or [call])[-1].index)
        return GroundedCondition(check, checks, worked, after, filled.cost, filled.doubts, True).negated(test.negate)
    said = negated(built.answer) if test.negate else built.answer
    types = (*(one.type for one in filled.form.arguments), *filled.entry.phrase.implies.values())
    return GroundedCondition(
        check,
        (built.node,),
        said,
        replace(assuming(built.after, built.subjects), answer=built.answer),
        filled.cost,
        filled.doubts,
        checked=tuple(thing.path for thing in built.subjects),
        of_existence="maybe" in types,
    )


def ground_earlier(earlier: Earlier, discourse: Discourse, slots: SlotReader) -> GroundedCondition | None:
    outcome, catalog = earlier.outcome, slots.sentences.phrasebook.catalog
    if earlier.text:
        text = slots.read(Argument("", "text", (earlier.text,)), discourse, earlier.span)
        if not (text and discourse.content) or text.doubt or text.things[0].lookup:
            return None
        contains = Compare(left=discourse.content, operator="contains", right=text.things[0].value)
        return GroundedCondition(earlier, (), contains, discourse, text.cost, on_success=True).negated(outcome.negate)
    ran_a_program = any(catalog[call.server, call.tool].traits.program for call in discourse.calls[-1:])
    if (outcome.follows == "program" and not ran_a_program) or (outcome.follows == "check" and not discourse.answer):
        return None
    of_a_check = outcome.about == "answer" and discourse.answer is not None
    if (predicate := discourse.answer if of_a_check else discourse.success) is None:
        return None
    on_success = discourse.answer not in (predicate, negated(predicate))
    return GroundedCondition(earlier, (), predicate, discourse, on_success=on_success).negated(outcome.negate)


def seen_from(view: View) -> Iterator[tuple[Discourse, bool]]:
    """For a condition after its command: each way to see things, and whether it suits a test for absence."""
    yield view.if_present, False
    yield view.if_absent, True


def may_mean_the_text(condition: Condition, view: View, slots: SlotReader) -> bool:
    """In "add milk to a.txt unless it is there", "it" may be the milk."""
    words, lexicon = slots.sentences.words(next(within(condition, Span))), slots.sentences.lexicon
    if any(one.type == "query" for one in within(condition, Argument)):
        return False
    return view.edited and not (lexicon.pronouns.isdisjoint(words) or lexicon.place_adverbs.isdisjoint(words))


def after_postposed(condition: GroundedCondition, discourse: Discourse) -> Discourse:
    """Its scope stays open only for an "otherwise"."""
    scope = Scope("then", condition.after, condition.predicate)
    return replace(discourse, next_index=condition.after.next_index, scopes=(*discourse.scopes, scope))


def moot(doubts: tuple[Doubt, ...], checked: tuple[str | None, ...]) -> list[Doubt]:
    """ "Delete old.txt if it exists" isn't let down by there being no old.txt."""
    return [doubt for doubt in doubts if doubt.path and doubt.path in checked and doubt.reason != "which"]
