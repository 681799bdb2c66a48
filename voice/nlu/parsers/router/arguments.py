"""From a guess to the arguments of its calls: with answers, defaults, shared values and several targets."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from chains.model import Json
from voice.nlu.parsers.router.choosing import Chooser, Guess
from voice.nlu.parsers.router.conversion import value_of
from voice.nlu.parsers.router.evidence import Witness
from voice.nlu.parsers.router.filling import Filler, Pick
from voice.nlu.parsers.router.mentions import Mention, joins
from voice.nlu.parsers.router.parameters import Parameter, empty_objects
from voice.nlu.parsers.router.profiles import Profile, Slot
from voice.nlu.parsers.router.request import Hearing
from voice.nlu.parsers.router.wordlists import requests
from voice.nlu.parsers.router.words import Text

_ALIKE, _WEAK = 0.4, 2.5


@dataclass(eq=False)
class Arguments:
    profile: Profile
    values: dict[Parameter, Any]
    used: int
    """A bit for each word that gave a value."""
    others: dict[Parameter, list[Any]] = field(default_factory=dict)
    """Further targets, each of which takes a call of its own."""
    items: dict[tuple[int, Parameter], Any] = field(default_factory=dict)
    """The fields of a list's items after the first."""
    piped: Parameter | None = None
    """It takes the text that the command before produced."""
    points_back: bool = False
    weak: set[Parameter] = field(default_factory=set)
    """Those whose words were taken for want of better."""

    @property
    def missing(self) -> list[Parameter]:
        given = {*self.values, self.piped}
        begun = {one.path[:size] for one in self.values for size in range(1, len(one.path))}
        needed = (one for one in self.profile.parameters if one.required or (one.integral and one.path[:-1] in begun))
        return [one for one in needed if one not in given]

    def calls(self) -> list[Json]:
        variants = [self.values]
        for parameter, values in self.others.items():
            variants = [old | {parameter: value} for old in variants for value in [old[parameter], *values]]
        return [self._nested({(0, one): value for one, value in each.items()} | self.items) for each in variants]

    def _nested(self, values: dict[tuple[int, Parameter], Any]) -> Json:
        arguments = empty_objects(self.profile.spec.input_schema)
        for (item, parameter), value in values.items():
            place = arguments
            for depth, name in enumerate(parameter.path[:-1], 1):
                if depth == parameter.row:
                    rows = place.setdefault(name, [])
                    rows += [{} for _ in range(len(rows), item + 1)]
                    place = rows[item]
                else:
                    place = place.setdefault(name, {})
            place[parameter.path[-1]] = value
        return arguments


def gather(chooser: Chooser, guess: Guess, profile: Profile, answers: dict[str, str], piping: bool) -> Arguments:
    """`piping` says that the command before produces text."""
    said = chooser.hearing.text.lowers[guess.start : guess.end]
    found = Arguments(profile, {}, 0, points_back=not requests().anaphors.isdisjoint(said))
    for slot in profile.slots:
        if slot.parameter.name in answers:
            value = _answered(answers[slot.parameter.name], slot, profile, chooser)
            found.values |= {} if value is None else {slot.parameter: value}
    if piping:
        _pipe(found, chooser.hearing.text, guess)
    filler, given = (
        chooser.filler(profile),
        [slot for slot in profile.slots if slot.parameter in (*found.values, found.piped)],
    )
    filling = filler.fill(guess.pieces[0].body, guess.end, found.used, given)[0] if given else guess.filling
    found.used |= filling.used
    for pick in filling.picks:
        parameter = pick.slot.parameter
        if pick.item:
            found.items[pick.item, parameter] = pick.value
            continue
        found.values[parameter] = pick.value
        found.weak |= {parameter} if pick.score < _WEAK and parameter.required else set()
        more = [] if parameter.row else list(_companions(pick, filler, guess, found))
        if more and parameter.many:
            everything = sorted([pick, *more], key=lambda one: one.mention.start)
            found.values[parameter] = list(dict.fromkeys(value for one in everything for value in one.value))
        elif more:
            found.values[parameter], *found.others[parameter] = (
                one.value for one in sorted([pick, *more], key=lambda one: one.mention.start)
            )
    for parameter in found.missing:
        if parameter.outer.get("default") is not None:
            found.values[parameter] = parameter.outer["default"]
    return found


def share(all_arguments: Sequence[Arguments]) -> None:
    """In "the weather in Oslo and the time there", a value that one command lacks is another's of the same name."""
    for at, own in enumerate(all_arguments):
        # A change is only made to what the words point back at.
        if own.profile.acts and not own.points_back:
            continue
        nearest_first = [*reversed(all_arguments[:at]), *(() if own.profile.acts else all_arguments[at + 1 :])]
        for parameter in [*own.missing, *(() if own.profile.acts else own.weak)]:
            sources = (
                (other, one)
                for other in nearest_first
                for one in other.values
                if _same(one, parameter) and one not in other.weak
            )
            other, source = next(sources, (own, None))
            if source and not ("passage" in parameter.sorts and own.profile.acts):
                own.values[parameter] = other.values[source]
                own.others |= {parameter: other.others[source]} if source in other.others else {}


def fold_repeats(all_arguments: Sequence[Arguments]) -> list[Arguments]:
    """A look-up that is asked for again, with no new target, only adds to the first. Returns the repeats."""
    repeats: list[Arguments] = []
    for at, own in enumerate(all_arguments):
        firm = {one: value for one, value in own.values.items() if one not in own.weak}
        # After a change, the same look-up may have another answer.
        since_a_change = takewhile(lambda one: not one.profile.acts, reversed(all_arguments[:at]))
        for earlier in since_a_change if not (own.profile.acts or own.others or own.items) else ():
            agrees = all(earlier.values.get(one, value) == value or one in earlier.weak for one, value in firm.items())
            if earlier.profile is own.profile and earlier not in repeats and agrees and own.profile.parameters:
                earlier.values |= firm
                earlier.weak -= firm.keys()
                repeats.append(own)
                break
    return repeats


def _same(one: Parameter, other: Parameter) -> bool:
    traits = [(each.words, each.family, each.many, each.whole, each.choices, each.unit) for each in (one, other)]
    # One tool's "id" or "name" isn't another's.
    return traits[0] == traits[1] and (one is other or not set(one.words) <= requests().vague_names)


def _answered(answer: str, slot: Slot, profile: Profile, chooser: Chooser) -> Any:
    parameter, text = slot.parameter, Text(answer)
    if parameter.family == "string" and "passage" in parameter.sorts and not parameter.many:
        return answer
    if not len(text):
        return None
    hearing = Hearing(text, chooser.hearing.index, chooser.hearing.now)
    options = Filler(Witness(hearing, profile), chooser.weights).options(slot, 0, len(text), -math.inf)
    widest = max(
        options, key=lambda pick: (len(pick.mention.members), pick.mention.end - pick.mention.start), default=None
    )
    if parameter.family == "string" and not parameter.time_format and not (widest and widest.mention.members):
        return value_of(Mention(0, len(text)), parameter, hearing)
    return widest.value if widest else None


def _pipe(found: Arguments, text: Text, guess: Guess) -> None:
    takers = [one for one in found.missing if "passage" in one.sorts and len(one.path) == 1 and not one.many]
    for at in range(guess.pieces[0].body + 1, guess.end) if takers else ():
        end = text.past("outputs", at)
        if (
            end > at
            and text.words[at - 1].lower not in requests().dictation_cues
            and (end == guess.end or text.lowers[end] in requests().prepositions)
            and at <= guess.pieces[0].body + 2
        ):
            found.piped, found.used = takers[-1], Mention(at, end).mask
            return


def _companions(pick: Pick, filler: Filler, guess: Guess, found: Arguments) -> Iterator[Pick]:
    """Other values for the same parameter: the London of "in Paris and London". Marks their words as used."""
    parameter, hearing = pick.slot.parameter, filler.witness.hearing
    options = (
        list(filler.options(pick.slot, guess.start, guess.end, -math.inf))
        if _in_a_list(pick, hearing.text) or parameter.many
        else []
    )
    if parameter.many:
        for other in options if parameter.family == "choice" else ():
            if (
                other.score > 0
                and (filler.evidence[pick.slot].features["strength"][other.row] > 0.7)
                and not other.mention.mask & found.used
            ):
                found.used |= other.mention.mask
                yield other
        return
    row, text = [pick], hearing.text
    while following := next(
        (one for one in options if _follows(row[-1], one, hearing) and not one.mention.mask & found.used), None
    ):
        row.append(following)
    while earlier := next(
        (one for one in options if _follows(one, row[0], hearing) and not one.mention.mask & found.used), None
    ):
        row.insert(0, earlier)
    # Without an "and", "Lyon, France" is one place.
    while row[1:] and not requests().adders & set(text.lowers[row[-2].mention.end : row[-1].mention.start]):
        row.pop()
    for other in (one for one in row if one is not pick and pick in row):
        found.used |= other.mention.mask
        yield other


def _in_a_list(pick: Pick, text: Text) -> bool:
    end = pick.mention.end
    return text.words[end - 1].mark == "," or bool(
        {text.lower(end), text.lower(pick.mention.start - 1)} & requests().adders
    )


def _follows(last: Pick, other: Pick, hearing: Hearing) -> bool:
    text, one, two = hearing.text, last.mention, other.mention
    if not joins(text, one.end, two.start) or last.slot.parameter.family == "flag" or other.value == last.value:
        return False
    if last.slot.parameter.family != "string":
        return not (one.quantity and two.quantity) or (
            one.quantity.unit in (None, two.quantity.unit)
            and not (
                text.lower(two.end)
                and text.words[two.end].content
                and not text.words[two.end - 1].mark
                and not two.quantity.unit
            )
        )
    first, second = text.words[one.start], text.words[two.start]
    if (first.quoted and second.quoted) or (first.capital and second.capital):
        return True
    alike = float(hearing.vectors[one.end - 1] @ hearing.vectors[two.end - 1]) > _ALIKE
    return alike and last.slot.parameter.required and first.capital == second.capital
