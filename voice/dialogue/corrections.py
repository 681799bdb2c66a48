""" "No, I meant dev.log": put the new words in the place of the value that they are most like, if they fit there.

The result is a guess, so it is always read back before it runs.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from rapidfuzz import fuzz

from chains.execution.chain import Chain
from chains.plan.catalog import Catalog
from chains.plan.nodes import Call
from voice.dialogue.edits import VALUES, with_value
from voice.language.grammar import Grammar
from voice.language.lexicon import read_data
from voice.language.spelling import looks_like_file
from voice.nlu.grounding.numbers import number_in
from voice.nlu.guards.weighty import weighty_in
from voice.nlu.intent import Command, Intent, Name, Pointer, Proposal, Span, Value, Words, edited, within
from voice.nlu.mapper import TurnReader
from voice.nlu.result import MultiCommandResult
from voice.nlu.sentence import Sentence

_LONGEST_REPLY, _MOST_TRIED = 30, 12
_SURELY_THE_SAME = 80


@dataclass(frozen=True)
class Correction:
    new: Span
    old: Span | None
    explicit: bool


@cache
def _data() -> Any:
    return read_data("corrections.yaml")


@cache
def _grammar() -> Grammar[bool]:
    data, grammar = _data(), Grammar[bool]()
    for kind in ("explicit", "bare"):
        for template in data[kind]:
            grammar.add(template, kind == "explicit", data["rules"])
    return grammar


def correction_in(reply: Sentence) -> Correction | None:
    if len(reply) > _LONGEST_REPLY:
        return None
    found = []
    for match in _grammar().matches(reply.words, 0, (len(reply),), lambda _, at: range(at + 1, len(reply) + 1)):
        said = {slot.name: reply.span(slot.start, slot.end) for slot in match.slots}
        is_negated = "old" in said and reply.words[said["new"].end - 1] in _data()["auxiliaries"]
        if not (is_negated or said["new"].said.casefold() in _data()["refusals"]):  # "No, not that one" names nothing.
            found.append(Correction(said["new"], said.get("old"), match.payload))
    return min(found, key=lambda one: (not one.explicit, len(one.new.said)), default=None)


def gives_a_value(correction: Correction, reply: Sentence) -> bool:
    """Not so "I mean only b.txt", "I mean don't", or another command."""
    new, lexicon = correction.new, reply.lexicon
    words = reply.words[new.start : new.end]
    commands = words[0] in lexicon.verbs and len(words) > 1
    return not (
        commands
        or any(weighty_in(reply, new.start, new.end))
        or (lexicon.narrowers | lexicon.speakers).intersection(words)
    )


def corrected(intent: Intent, chain: Chain, correction: Correction, reader: TurnReader) -> MultiCommandResult | None:
    """The rest of the chain with the new words in it, a question about them, or None if they fit nowhere."""
    catalog = reader.sentences.phrasebook.catalog
    if (rest := _unrun(intent, chain, catalog)) is None:
        return None
    intent, calls = rest
    asked = (
        {chain.plan.calls[call.index].text for call in chain.consent.pending.calls} if chain.consent.pending else set()
    )
    asking = None
    for other in (*_with_other_values(intent, correction, asked), *_with_other_arguments(intent, correction, reader)):
        result = reader.ground(replace(other, read_back=True))
        if result.plan and _fits(calls, list(result.plan.calls.values()), correction, catalog):
            return result
        if result.question and correction.explicit and not asking:
            asking = result
    return asking


def _unrun(intent: Intent, chain: Chain, catalog: Catalog) -> tuple[Intent, list[Call]] | None:
    """The steps, and the calls, that are still to come. Reads are simply made again."""
    calls = list(chain.plan.calls.values())
    steps = (step for step in chain.steps.values() if step.undo_status != "undone")
    done = [chain.plan.calls[step.index] for step in steps if not catalog[step.server, step.tool].traits.read_only]
    if not done:
        return intent, calls
    last, commands = max(call.command for call in done), [step for step in intent.steps if isinstance(step, Command)]
    # Under a condition, the rest would lose it.
    if len(commands) < len({call.command for call in calls}) or not (ahead := commands[last + 1 :]):
        return None
    shown = intent.transcript[max(intent.transcript.find(ahead[0].text), 0) :]
    return Intent(shown, tuple(ahead)), [call for call in calls if call.command > last]


def _with_other_values(intent: Intent, correction: Correction, asked: set[str]) -> Iterator[Intent]:
    """The likeliest first: a value that resembles the new words, in a command that the question named."""
    new, likeness = correction.new, dict[Span, float]()
    for command in within(intent, Command):
        values: list[Value] = [one for kind in VALUES for one in within(command.forms[:1], kind)]
        for value in values:
            said = (value.name if isinstance(value, Name) else value.span).said.casefold()
            alike = 30 * (looks_like_file(said) == looks_like_file(new.said)) + 10 * (command.text in asked)
            score = fuzz.ratio(said, (correction.old or new).said.casefold()) + (0 if correction.old else alike)
            # "It" follows what it points at.
            likeness[value.span] = score - 100 * isinstance(value, Pointer)
    for span in sorted(likeness, key=lambda one: -likeness[one])[:_MOST_TRIED]:
        if correction.old is None or likeness[span] >= _SURELY_THE_SAME:
            # "Back up app.log and delete app.log" must not be parted from its backup.
            other = intent
            for same in (one for one in likeness if one.said == span.said):
                other = with_value(other, same, Words(new, alone=True), new.said)
            yield other


def _with_other_arguments(intent: Intent, correction: Correction, reader: TurnReader) -> Iterator[Intent]:
    """For the router's commands, whose values are no longer words."""
    said = correction.new.said
    number = number_in(reader.sentences.words(correction.new), reader.sentences.lexicon)
    given = [
        (one, name, value)
        for proposal in within(intent, Proposal)
        for one in proposal.calls
        for name, value in one.each[0].items()
    ]
    fitting = [
        entry
        for entry in given
        if type(entry[2]) in ((int, float) if number is not None else (str,)) and not entry[0].each[1:]
    ]
    for call, name, old in sorted(
        fitting, key=lambda one: -fuzz.ratio(str(one[2]), (correction.old or correction.new).said)
    ):
        new = replace(
            call,
            each=(call.each[0] | {name: said if number is None else number},),
            text=call.text.replace(str(old), said),
        )
        other = edited(intent, lambda node, call=call, new=new: new if node is call else None)  # type: ignore[misc]
        yield replace(other, transcript=intent.transcript.replace(str(old), said))


def _fits(old: list[Call], new: list[Call], correction: Correction, catalog: Catalog) -> bool:
    """The same tools in the same order, with other arguments."""

    def shape(calls: list[Call]) -> list[tuple[str, str]]:
        acts = ((call.command, call.server, call.tool) for call in calls if not call.lookup)
        return [act[1:] for act in dict.fromkeys(acts)]

    before = [call.displayed() for call in old]
    changed = [call for call in new if call.displayed() not in before]
    after = [call.displayed() for call in new]
    if shape(old) != shape(new) or all(call in after for call in before):
        return False

    def names_a_target(call: Call) -> bool:
        traits = catalog[call.server, call.tool].traits
        arguments = call.displayed()["arguments"]
        others = [one["arguments"] for one in before if one["tool"] == call.tool]
        return any(all(arguments.get(n) != other.get(n) for other in others) for n in traits.changes + traits.removes)

    return correction.explicit or not changed or any(map(names_a_target, changed))
