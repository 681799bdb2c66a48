"""What becomes of a command that the trained parser isn't sure of."""

from __future__ import annotations

from collections.abc import Iterator

from chains.plan.references import constants
from voice.language.replies import render_if_it_fits, reply
from voice.language.spelling import words_of
from voice.nlu.compiler.walk import Compiled
from voice.nlu.intent import Command, Doubt, within
from voice.nlu.sentence import Sentences


def doubts_of_confidence(compiled: Compiled, sentences: Sentences) -> Iterator[Doubt]:
    """A change is read back anyway. Nothing reads back a command that only looks, so that is asked about."""
    catalog, calls = sentences.phrasebook.catalog, compiled.plan.calls.values() if compiled.plan else ()
    specs = (catalog[call.server, call.tool].for_call(constants(call.arguments)) for call in calls)
    if compiled.doubts or not all(spec.traits.read_only for spec in specs):
        return
    for command in (one for one in within(compiled.intent, Command) if one.unsure):
        number = next((number for number, one in compiled.commands.items() if one.span == command.span), None)
        call = next((call for call in reversed([*calls]) if call.command == number), next(iter(calls)))
        wording = sentences.phrasebook.wordings.get((call.server, call.tool))
        given = constants(call.arguments)
        if action := wording and render_if_it_fits(wording.asks, arguments=given, said=command.text):
            ask = reply("shallI", action=action)
        else:
            values = [(" ".join(words_of(name)), value) for name, value in given.items()]
            ask = reply("isThisIt", tool=" ".join(words_of(call.tool)), values=values, left_out=())
        yield Doubt("unsure", command.text, (call.tool,), ask=ask, about=command.span)
