"""Ground one command: choose among its forms, and make its calls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from chains.plan.conditions import AllOf, Predicate, Succeeded
from chains.plan.dependencies import Timing
from chains.plan.nodes import Call, Node, calls_in, in_sequence
from chains.plan.references import Item, Output, Value
from voice.language.replies import reply
from voice.nlu import costs
from voice.nlu.compiler.citations import cited_values, with_citations
from voice.nlu.compiler.programs import handed_on
from voice.nlu.compiler.scopes import negated
from voice.nlu.grounding.calls import Built, CallBuilder
from voice.nlu.grounding.discourse import Discourse, Thing
from voice.nlu.grounding.slots import Filled, SlotReader
from voice.nlu.guards.dictation import edits_a_file, may_be_misread, misdescribed
from voice.nlu.guards.queries import soaks_up_a_description
from voice.nlu.intent import Command, Doubt, Form, Hint, Proposal, ProposedCall, Span, refusal
from voice.nlu.phrasebook import Phrasebook

_AS_CHEAP = 0.01


@dataclass(frozen=True)
class View:
    """How a condition that follows a command sees things: as they were before it.

    "Copy a.txt to docs if it exists" asks about the original, and "unless it is already there" about the copy.
    """

    if_present: Discourse
    if_absent: Discourse
    products: tuple[Thing, ...] = ()
    edited: bool = False
    """It puts text in a file, so "it is there" may be said of either."""


@dataclass(frozen=True)
class GroundedCommand:
    nodes: tuple[tuple[Timing, Node], ...]
    after: Discourse
    view: View
    cost: float = 0
    doubts: tuple[Doubt, ...] = ()
    confidence: dict[int, float] = field(default_factory=dict)
    """By call index."""
    read_back: bool = False


def filled_form(form: Form, span: Span, discourse: Discourse, slots: SlotReader) -> Filled | None:
    """With the doubts of the guards on open slots."""
    filled, sentence = slots.fill(form, span, discourse), slots.sentences.around(span)
    if filled is None or soaks_up_a_description(sentence, span, filled, discourse):
        return None
    if form.phrase.refuse:
        return replace(filled, doubts=(refusal("twoMeanings", ask=form.phrase.refuse),))
    reason = misdescribed(sentence, span, filled)
    return replace(filled, doubts=(refusal(reason),)) if reason else filled


def chosen_form(command: Command, discourse: Discourse, slots: SlotReader) -> Filled | None:
    """The first that is sound or that refuses, and else the one with the smallest doubt."""
    tried: list[Filled] = []
    for at, form in enumerate(command.forms):
        filled = filled_form(form, command.span, discourse, slots)
        if filled and not filled.doubts:
            others = (one for one in command.forms[at + 1 :] if one.server != form.server)
            rivals = filter(None, (filled_form(one, command.span, discourse, slots) for one in others))
            return with_rivals(filled, rivals, command.span)
        if filled and form.phrase.refuse:
            return filled
        tried += [filled] if filled else []
    return min(tried, key=lambda one: one.cost, default=None)


def with_rivals(filled: Filled, others: Iterable[Filled], span: Span) -> Filled:
    """When the same words fit tools on two servers equally well, ask which is meant."""
    servers = sorted({one.form.server for one in (filled, *others) if one.cost < filled.cost + _AS_CHEAP})
    if len(servers) < 2 or filled.doubts:
        return filled
    doubt = Doubt(
        "incomplete", "", tuple(servers), ask=reply("whichServer", servers=servers), about=span, hint=Hint("server")
    )
    return replace(filled, cost=filled.cost + costs.QUESTION, confidence=0, doubts=(doubt,))


def built_calls(filled: Filled, text: str, discourse: Discourse, slots: SlotReader) -> Built | None:
    builder = CallBuilder(discourse, text)
    meant = handed_on(filled, builder, slots.sentences.phrasebook, text)
    return builder.build(meant, slots.group_name(filled.form)) if meant else None


def ground_command(command: Command, filled: Filled, discourse: Discourse, slots: SlotReader) -> GroundedCommand | None:
    built = built_calls(filled, command.text, discourse, slots)
    phrase = filled.entry.phrase
    # "Not the cart tests" must not run them.
    if built is None or (phrase.feeds and phrase.test and phrase.test.negate):
        return None
    after = built.after
    if built.answer:
        said = negated(built.answer) if phrase.test and phrase.test.negate else built.answer
        after = replace(assuming(after, built.subjects), answer=said, success=said)
    elif not discourse.scopes:
        after = replace(after, answer=None)
    # "Run the tests, and commit if they pass". After anything but a program, "it works" may as well be this command.
    ran = [slots.sentences.phrasebook.catalog[one.server, one.tool].traits.program for one in discourse.calls[-1:]]
    before = replace(discourse, next_index=after.next_index, success=discourse.success if any(ran) else None)
    view = View(
        before.mentioning(*built.subjects, *built.others),
        before.mentioning(*built.products or built.subjects, *built.others),
        built.products,
        edits_a_file(filled),
    )
    confidence = {call.index: filled.confidence * command.confidence for call in calls_in(built.node)}
    misread = may_be_misread(slots.sentences.around(command.span), command.span, filled)
    # Only a template shows for certain that "write" was meant, and not "add".
    risky = filled.cost >= costs.SWALLOWED_COMMAND or (built.overwrites and command.reader != "phrase")
    read_back = phrase.read_back or misread or risky or _changes_a_near_match(filled)
    return GroundedCommand(
        ((command.timing, built.node),), after, view, filled.cost, filled.doubts, confidence, read_back
    )


def ground_proposal(proposal: Proposal, before: Discourse, phrasebook: Phrasebook) -> GroundedCommand:
    after, nodes, confidence = before, list[tuple[Timing, Node]](), dict[int, float]()
    doubts = proposal.doubts
    for proposed in proposal.calls:
        if proposed.citations.keys() - cited_values(proposed.citations, after):
            doubts += (refusal("unknown", proposal.span.said),)
        calls, wording = _calls(proposed, after), phrasebook.wordings.get((proposed.server, proposed.tool))
        after = after_calls(after, calls, (wording.yields.content if wording else None) or "content")
        nodes.append((proposed.timing if nodes else proposal.timing, in_sequence([*calls])))
        confidence |= {call.index: proposed.confidence for call in calls}
    cost = costs.ROUTED_WITH_QUESTION if proposal.doubts else costs.ROUTED
    seen = replace(before, next_index=after.next_index, things=(), success=None, answer=None)
    return GroundedCommand(tuple(nodes), after, View(seen, seen), cost, doubts, confidence)


def piped_value(discourse: Discourse) -> Value | None:
    """What "it" is to a tool that takes text: what the command before gave, or a loop's element."""
    return discourse.content or (Item() if any(scope.kind == "loop" for scope in discourse.scopes) else None)


def after_calls(discourse: Discourse, calls: Sequence[Call], content: str) -> Discourse:
    """For a tool of which little is known. Afterwards "it" must not reach back to a file that was spoken of before."""
    worked: list[Predicate] = [Succeeded(index=call.index) for call in calls]
    return replace(
        discourse,
        things=tuple(thing for thing in discourse.things if thing.value == Item()),
        cursor=None,
        answer=discourse.answer if discourse.scopes else None,
        content=None if calls[1:] else Output(index=calls[0].index, path=(content,)),
        success=AllOf(operands=tuple(worked)) if worked[1:] else worked[0],
        calls=(*discourse.calls, *calls),
        next_index=calls[-1].index + 1,
        next_command=discourse.next_command + 1,
    )


def assuming(discourse: Discourse, things: tuple[Thing, ...]) -> Discourse:
    """What a condition asks about can be named afterwards, whether or not it exists now."""
    tree = discourse.tree
    for thing in things:
        if thing.path and thing.path not in tree:
            tree = tree.plus(thing.path, thing.kind)
    return replace(discourse, tree=tree)


def _calls(proposed: ProposedCall, discourse: Discourse) -> list[Call]:
    value, cited = piped_value(discourse), cited_values(proposed.citations, discourse)
    piped = {proposed.piped: value} if proposed.piped and value else {}
    return [
        Call(
            index=index,
            command=discourse.next_command,
            server=proposed.server,
            tool=proposed.tool,
            arguments={name: with_citations(value, cited) for name, value in arguments.items()} | piped,
            text=proposed.text,
        )
        for index, arguments in enumerate(proposed.each, discourse.next_index)
    ]


def _changes_a_near_match(filled: Filled) -> bool:
    traits = filled.entry.spec.traits
    changed = (filled.arguments[name] for name in (*traits.changes, *traits.removes) if name in filled.arguments)
    guesses = (
        thing for one in filled.arguments.values() for thing in one.things if thing.role in ("symbol", "owner", "text")
    )
    return any(thing.loose for thing in (*guesses, *(thing for meaning in changed for thing in meaning.things)))
