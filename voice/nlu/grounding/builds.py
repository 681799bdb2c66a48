"""Make a call's arguments from a phrase's slots, for a tool that wants lists, tables or another notation."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from chains.plan.references import Constant, Value, constants, display
from chains.plan.templates import fill
from voice.nlu.grounding.clock import clock_time, local_zone, time_zone
from voice.nlu.grounding.discourse import Meaning, Thing
from voice.nlu.phrasebook import Entry

FUNCTIONS = {"time_zone": time_zone, "local_zone": local_zone, "clock_time": clock_time}


def ready_to_build(entry: Entry, read: dict[str, Meaning]) -> dict[str, Meaning] | None:
    """Every value must be known now: a set that a later read finds can't be built on."""
    things = [thing for meaning in read.values() for thing in meaning.things]
    if any(thing.many or thing.lookup or not isinstance(thing.value, Constant) for thing in things):
        return None
    if (name := entry.phrase.gathers) and name in read:
        together = Constant(value=[display(thing.value) for thing in read[name].things])
        read = read | {name: replace(read[name], things=(Thing(together, members=read[name].things),))}
    try:
        for choice in product(*(meaning.things for meaning in read.values())):
            built(entry, {name: thing.value for name, thing in zip(read, choice, strict=True)})
    except LookupError:
        return None
    return read


def built(entry: Entry, arguments: dict[str, Value]) -> dict[str, Value]:
    """Raises LookupError. A slot that isn't an argument only serves to build one."""
    if not entry.phrase.builds:
        return arguments
    made = fill(entry.phrase.builds, slots=constants(arguments), **entry.given, **FUNCTIONS)
    known = entry.spec.input_schema.get("properties", {})
    kept = {name: value for name, value in arguments.items() if name in known}
    return kept | {name: Constant(value=value) for name, value in made.items()}
