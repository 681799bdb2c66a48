"""The signs that some words are a parameter's value. router_weights.yaml says how much each sign counts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from voice.language.spelling import looks_like_file
from voice.nlu.parsers.router.choices import choices, flags
from voice.nlu.parsers.router.conversion import cell_range
from voice.nlu.parsers.router.encoder import Matrix, Vector
from voice.nlu.parsers.router.mentions import Mention, cell_ranges, is_formula
from voice.nlu.parsers.router.parameters import Parameter, sample_key
from voice.nlu.parsers.router.profiles import Profile, Slot
from voice.nlu.parsers.router.request import LEFT, RIGHT, Features, Hearing, Table
from voice.nlu.parsers.router.wordlists import measures, requests
from voice.nlu.parsers.router.words import Text, name_words

_YEARS = range(1000, 2200)
_TIMELY = 0.6
_SHAPES = {
    "email": re.compile(r"\S+@\S+\.\w+|.+ at .+ dot \w+"),
    "link": re.compile(r"\w+://\S+|[\w.-]+\.[a-z]{2,}(/\S*)?|.+ dot \w+"),
    "code": re.compile(r"\S*[\d_#]\S*|\w+(-\w+)+|[A-Z]{1,6}"),
}
_OF_NAMES = ("valued", "opens", "closes", "mixed_case", "function_words", "holds_comma")
_NUMBER_SHAPES = ("in_date", "list", "list_length", "list_goes_on", "list_began", "cuts_known_name")


@dataclass(frozen=True)
class Evidence:
    group: str
    """Which of the sets of weights applies."""
    table: Table
    features: Features


class Witness:
    """Compares one request with one tool."""

    def __init__(self, hearing: Hearing, profile: Profile) -> None:
        self.hearing, self.profile = hearing, profile

    @cached_property
    def own(self) -> Vector:
        """For each word, how near it is to the tool's name and description."""
        return self.hearing.nearest(self.profile.own_words)

    @cached_property
    def of_parameters(self) -> Vector:
        return self.hearing.nearest(self.profile.parameter_words)

    @cached_property
    def subject(self) -> Matrix:
        return self.hearing.likeness(self.profile.subject)

    def about(self, slot: Slot) -> Evidence:
        hearing, parameter = self.hearing, slot.parameter
        if parameter.family == "number":
            table = hearing.table("number", parameter.many)
            signs = self._cues(table, slot) | _number_signs(table, parameter) if table.mentions else {}
            return Evidence("number", table, signs)
        if parameter.family == "string":
            group: Literal["passage", "string"] = "passage" if parameter.dictated else "string"
            table = hearing.table(group, parameter.many)
            return Evidence(group, table, self._cues(table, slot) | self._string_signs(table, slot))
        find = {"choice": choices, "flag": flags}.get(parameter.family)
        strengths = dict(find(hearing, slot)) if find else {}
        if not strengths:
            return Evidence("choice", hearing.empty_table, {})
        table = Table(hearing, list(strengths))
        verbs = {piece.body for piece in hearing.pieces if piece.asks and piece.opening == "order"}
        signs = self._cues(table, slot) | {
            "strength": np.array(list(strengths.values()), np.float32),
            "exact": np.array([strength >= 1 for strength in strengths.values()], np.float32),
            "words": np.log(table.ends - table.starts, dtype=np.float32),
            "tool_word": table.inside @ (self.own > 0.99),
            "is_verb": table.each(lambda one: one.start in verbs),
            "valued": 4 * table.inside @ hearing.valued,
            "is_default": table.each(lambda one: one.meaning == parameter.outer.get("default")),
            "after_number": table.each(lambda one: one.start - 1 in hearing.counted and "unit" in parameter.sorts),
            "is_number": table.each(lambda one: parameter.whole and one.start in hearing.counted),
            "others_word": table.inside @ (hearing.nearest(slot.other_names) > 0.99),
        }
        return Evidence("flag" if parameter.family == "flag" else "choice", table, signs)

    def _cues(self, table: Table, slot: Slot) -> Features:
        """What the words around it say."""
        hearing, known = self.hearing, requests()
        name, gist = hearing.nearest(slot.names, slot.name_weights), hearing.nearest(slot.gist, slot.gist_weights)
        linked = np.maximum(table.cued_by(known.links), table.left[:, 0] == table.starts - 1)
        return {
            "name_said": np.full(len(table.mentions), float(((name > 0.99) & (self.own < 0.99)).any()), np.float32),
            "bias": np.ones(len(table.mentions), np.float32),
            **{f"name_left{at}": name[table.left[:, at]] for at in range(LEFT)},
            **{f"name_right{at}": name[table.right[:, at]] for at in range(RIGHT)},
            "gist_left": gist[table.left[:, 0]],
            **{f"gist_right{at}": gist[table.right[:, at]] for at in range(RIGHT)},
            "name_linked": (name[table.left[:, 0]] > 0.55) * linked,
            "in_context": 6 * table.context @ slot.vector,
            "name_in_context": 6 * (table.context @ slot.names.vectors.T).max(axis=1, initial=0),
            "left_in_context": 6 * hearing.context[table.starts - 1] @ slot.vector,
            # "With Oslo as the destination".
            "named_after": 2 * np.maximum(name, gist)[table.right[:, 1]] * table.among(known.role_links)[table.ends],
            "role_cue": table.cued_by(slot.role_cues),
            "role_clash": table.cued_by(slot.other_cues),
            # In "change it from tea to coffee", tea is the old value.
            "replaced": table.cued_by(known.former) * ("change" in self.profile.classes and not slot.role_cues),
            "sort_cue": table.cued_by(slot.sort_cues),
            "label_left": table.among(slot.labels)[table.left[:, 0]] * linked,
            "others_name_left": (hearing.nearest(slot.other_names) > 0.99)[table.left[:, 0]] * linked,
            "described_cue": table.cued_by(slot.described_cues),
        }

    def _string_signs(self, table: Table, slot: Slot) -> Features:
        parameter, text, hearing = slot.parameter, table.text, self.hearing
        # A word with a capital is part of a name, even if the tool has it too.
        small = hearing.small
        name, own = hearing.nearest(slot.names), (self.own > 0.99) * small
        spoken_of = (self.of_parameters > 0.99) * small
        last, shape = table.ends - 1, table.shape
        sorts = [table.sorts[sort] for sort in parameter.sorts if sort in table.sorts]
        samples = parameter.sample_keys
        proper = bool(
            parameter.sorts & {"place", "country", "person", "organisation", "team", "league", "title", "event"}
        )
        measure = bool(parameter.sorts & {"unit", "currency"}) and parameter.required and "goal" not in parameter.roles
        shaped = parameter.sorts & {*_SHAPES, "path", "formula", "cells"}
        signs = {
            **shape,
            "meaning": table.vectors @ slot.vector,
            "name_first": ((name > 0.99) * small)[table.starts],
            "name_last": (name[last] > 0.99) * shape["two_words"] * (1 - shape["capitals"]),
            "name_last_capital": (name[last] > 0.99) * shape["capitals"],
            "after_amount": table.each(lambda one: one.start - 1 in hearing.counted) * measure,
            "bare_number": table.each(lambda one: one.quantity is not None)
            * (1 - shape["quoted"])
            * (not parameter.sorts & {"code", "time"}),
            "tool_words": table.inside @ own,
            "near_tool_words": table.inside @ (self.own * small),
            "name_alone": (table.inside @ (name > 0.99) > 0.99).astype(np.float32),
            "parameter_words": table.inside @ spoken_of,
            "tool_word_first": np.maximum(own, spoken_of)[table.starts] * shape["two_words"],
            "tool_word_left": own[table.left[:, 0]],
            "proper_capitals": (shape["capitals"] + shape["quoted"]) * proper,
            "sampled_comma": shape["holds_comma"] * parameter.wants_region,
            "label": table.inside @ table.among(self.profile.labels),
            "tool_name": (table.inside @ (np.maximum(self.own, self.of_parameters) > 0.99) > 0.99) * shape["capitals"],
            "other_tools_word": (hearing.tool_subjects * small * (self.own < 0.99))[last],
            "scalar_list_goes_on": shape["list_goes_on"] * (not parameter.many),
        }
        if "place" in parameter.sorts or parameter.wants_region:
            signs["city"], signs["city_in_region"] = table.cities
        if sorts:
            of_sort = np.max(sorts, axis=0)
            signs |= {"sort": of_sort - 0.45, "sort_lead": of_sort - table.likeliest_sort}
        else:
            signs["other_sort"] = np.maximum(table.likeliest_sort - 0.5, 0)
        if samples:
            signs["sample"] = table.each(lambda one: sample_key(text.value(one.start, one.end)) in samples)
            signs["near_sample"] = (table.vectors @ slot.samples.vectors.T).max(axis=1) - 0.4
        if shaped:
            fits = table.each(lambda one: any(_has_shape(sort, text, one) for sort in shaped))
            signs |= {"shaped": fits, "misshapen": 1 - fits, "shaped_words": fits * shape["two_words"]}
        if any("cells" in one.sorts for one in self.profile.parameters):
            ranges = [Mention(*span).mask for span in cell_ranges(text)]
            cuts = table.each(lambda one: any(0 != one.mask & whole != whole for whole in ranges))
            signs["cuts_range"] = cuts * (not (parameter.roles and "cells" in parameter.sorts))
            cells = table.each(lambda one: cell_range(text.value(one.start, one.end)) is not None)
            signs["unwanted_cells"] = cells * ("cells" not in parameter.sorts)
        if "time" in parameter.sorts:
            moment = table.each(lambda one: one.moment is not None)
            signs |= {"moment": moment, "no_moment": 1 - moment} | dict.fromkeys(
                ["in_date", "holds_number"], moment * 0
            )
            # A date that has been read needn't look like a name.
            signs |= {sign: shape[sign] * (1 - moment) for sign in _OF_NAMES}
            # "Now" and "this weekend" are no dates, but are plainly times.
            signs["no_moment"] *= table.sorts["time"] < _TIMELY
            signs["moment_length"] = moment * shape["length"]
        return signs


def _has_shape(sort: str, text: Text, one: Mention) -> bool:
    said = text.value(one.items[0].start, one.items[0].end)
    if sort == "formula":
        return is_formula(text, one.start, one.end)
    if sort == "cells":
        return cell_range(said) is not None
    if sort == "path":
        return (" " not in said and (looks_like_file(said) or "/" in said)) or " dot " in said or " slash " in said
    return _SHAPES[sort].fullmatch(said) is not None


def _number_signs(table: Table, parameter: Parameter) -> Features:
    known, words = measures(), {*parameter.words}
    numbers = [one.quantity for one in table.mentions if one.quantity]

    def each(values: Iterator[object]) -> Vector:
        return np.array([bool(value) for value in values], np.float32)

    measured, wanted = each(one.unit for one in numbers), bool(parameter.dimensions)
    fits = each(one.unit and one.unit.dimension in parameter.dimensions for one in numbers)
    year = each(not one.unit and one.value in _YEARS for one in numbers)
    of_year = (
        bool({*[word for word in parameter.words if word.isalpha()][-1:]} & known.year_names) and "per" not in words
    )
    of_count = bool({*words, *name_words(parameter.description)[:3]} & known.count_names)
    return {
        **{name: table.shape[name] for name in _NUMBER_SHAPES},
        "dimension": fits,
        "wrong_dimension": (measured - fits) * wanted,
        "unwanted_unit": measured * (not wanted),
        "valued": 4 * table.inside @ table.hearing.valued,
        "year": year * of_year,
        "not_a_year": (1 - year) * of_year,
        "unwanted_year": year * (not of_year),
        "count": (1 - measured) * (1 - year) * of_count,
        "ordinal": each(one.ordinal for one in numbers),
        "ordinal_word": each(one.ordinal and table.text.lowers[one.start].isalpha() for one in numbers),
        "implied": each(one.implied for one in numbers),
        "in_words": each(table.text.lowers[one.start].isalpha() for one in numbers),
        "odd_suffix": each(one.suffix and not one.unit for one in numbers),
        "in_name": table.by_word(lambda word: word.capital)[table.starts - 1],
        "is_default": each(one.value == parameter.outer.get("default") for one in numbers),
    }
