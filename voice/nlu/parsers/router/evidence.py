"""The signs that some words are a parameter's value. router_weights.yaml says how much each sign counts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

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
_NUMBER_SHAPES = ("in_date", "list", "list_length", "list_goes_on", "list_began", "after_colon", "cuts_known_name")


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
            table = hearing.number_list_table if parameter.many else hearing.number_table
            if not table.mentions:
                return Evidence("number", table, {})
            signs = self._cues(table, slot) | _number_signs(table, parameter)
            # In "two different projects", the number counts something else.
            counts = (table.right[:, 0] < len(hearing.text)) & (
                np.maximum(signs["name_right0"], signs["gist_right0"]) < 0.2
            )
            signs["counts_other"] = counts * table.each(lambda one: one.quantity and not one.quantity.unit)
            signs["word_counts_other"] = signs["counts_other"] * signs["in_words"]
            return Evidence("number", table, signs)
        if parameter.family == "string":
            dictated = "passage" in parameter.sorts and not parameter.many
            table = (
                hearing.passage_table if dictated else hearing.name_list_table if parameter.many else hearing.name_table
            )
            signs = self._cues(table, slot) | self._string_signs(table, slot)
            return Evidence("passage" if dictated else "string", table, signs)
        find = {"choice": choices, "flag": flags}.get(parameter.family)
        strengths = dict(find(hearing, slot)) if find else {}
        if not strengths:
            return Evidence("choice", hearing.empty_table, {})
        table = Table(hearing, list(strengths))
        signs = self._cues(table, slot) | {
            "strength": np.array(list(strengths.values()), np.float32),
            "exact": np.array([strength >= 1 for strength in strengths.values()], np.float32),
            "words": np.log(table.ends - table.starts, dtype=np.float32),
            "tool_word": table.inside @ (self.own > 0.99),
            "is_verb": np.isin(
                table.starts,
                [piece.body for piece in hearing.pieces if piece.joint != "none" and piece.opening == "order"],
            ).astype(np.float32),
            "is_default": table.each(lambda one: one.meaning == parameter.outer.get("default")),
            "after_number": table.each(lambda one: one.start - 1 in hearing.counted and "unit" in parameter.sorts),
            "is_number": table.each(lambda one: parameter.whole and one.start in hearing.counted),
            "others_word": table.inside @ (hearing.nearest(slot.other_names) > 0.99),
        }
        return Evidence("flag" if parameter.family == "flag" else "choice", table, signs)

    def _cues(self, table: Table, slot: Slot) -> Features:
        """What the words around it say."""
        hearing, known = self.hearing, requests()
        likeness = hearing.likeness(slot.names)
        name, gist = (
            (likeness * slot.name_weights).max(axis=1, initial=0),
            hearing.nearest(slot.gist, slot.gist_weights),
        )
        around = np.concatenate([table.left, table.right], axis=1)
        linked = np.maximum(table.cued_by(known.links), table.left[:, 0] == table.starts - 1)
        return {
            "name_said": np.full(len(table.mentions), float(((name > 0.99) & (self.own < 0.99)).any()), np.float32),
            "bias": np.ones(len(table.mentions), np.float32),
            **{f"name_left{at}": name[table.left[:, at]] for at in range(LEFT)},
            **{f"name_right{at}": name[table.right[:, at]] for at in range(RIGHT)},
            "gist_left": gist[table.left[:, 0]],
            "gist_far_left": gist[table.left[:, 1:]].max(axis=1),
            **{f"gist_right{at}": gist[table.right[:, at]] for at in range(RIGHT)},
            "name_linked": (name[table.left[:, 0]] > 0.55) * linked,
            "name_around": likeness[around].max(axis=1).mean(axis=1) if slot.names.words else name[table.starts],
            "context": hearing.vectors[around].sum(axis=1) @ slot.vector / 2,
            "role_cue": table.cued_by(slot.role_cues),
            "role_near": table.by_word(lambda word: word.lower in slot.role_cues)[np.maximum(table.starts - 2, -1)],
            "role_clash": table.cued_by(slot.other_cues),
            # In "change it from tea to coffee", tea is the old value.
            "replaced": table.cued_by(known.former) * ("change" in self.profile.classes and not slot.role_cues),
            "sort_cue": table.cued_by(slot.sort_cues),
            "label_left": table.by_word(lambda word: word.lower in slot.labels)[table.left[:, 0]] * linked,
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
        of_sort = np.max(sorts, axis=0) if sorts else None
        samples = parameter.sample_keys
        proper = bool(
            parameter.sorts & {"place", "country", "person", "organisation", "team", "league", "title", "event"}
        )
        placed = "place" in parameter.sorts or parameter.wants_region
        shaped = parameter.sorts & {*_SHAPES, "path", "formula", "cells"}
        signs = {
            **shape,
            "meaning": table.vectors @ slot.vector,
            "name_meaning": (table.vectors @ slot.names.vectors.T).max(axis=1, initial=0),
            "name_first": ((name > 0.99) * small)[table.starts],
            "name_last": (name[last] > 0.99) * shape["two_words"] * (1 - shape["capitals"]) * (1 - shape["known_name"]),
            "name_last_capital": (name[last] > 0.99) * shape["capitals"],
            "tool_words": table.inside @ own,
            "near_tool_words": table.inside @ (self.own * small),
            "name_alone": (table.inside @ (name > 0.99) > 0.99).astype(np.float32),
            "parameter_words": table.inside @ spoken_of,
            "tool_word_first": np.maximum(own, spoken_of)[table.starts] * shape["two_words"],
            "tool_word_last": np.maximum(own, spoken_of)[last] * shape["two_words"],
            "tool_word_before": np.maximum(own, spoken_of)[table.starts - 1] * shape["word_before"],
            "tool_word_after": np.maximum(own, spoken_of)[table.ends] * shape["word_after"],
            "tool_word_left": own[table.left[:, 0]],
            "proper_capitals": (shape["capitals"] + shape["quoted"]) * proper,
            "proper_small": shape["small"] * proper,
            "place_comma": shape["holds_comma"] * ("place" in parameter.sorts),
            "sampled_comma": shape["holds_comma"] * parameter.wants_region,
            "city": shape["known_city"] * placed,
            "city_in_region": shape["known_region"] * placed,
            "unwanted_city": shape["known_region"] * (not placed),
            "label": table.inside @ table.by_word(lambda word: word.lower in self.profile.labels),
            "tool_name": (table.inside @ (np.maximum(self.own, self.of_parameters) > 0.99) > 0.99) * shape["capitals"],
            "scalar_list_goes_on": shape["list_goes_on"] * (not parameter.many),
        }
        if of_sort is not None:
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
            signs |= {"moment": moment, "no_moment": 1 - moment, "in_date": moment * 0, "holds_number": moment * 0}
            # "Now" and "this weekend" are no dates, but are plainly times.
            signs["no_moment"] *= table.sorts["time"] < _TIMELY
            signs["moment_length"] = moment * shape["length"]
        foreign = hearing.tool_subjects * small * (self.own < 0.99)
        signs["other_tools_word"] = foreign[last]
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
    year, of_year = (
        each(not one.unit and one.value in _YEARS for one in numbers),
        bool({*[word for word in parameter.words if word.isalpha()][-1:]} & known.year_names) and "per" not in words,
    )
    return {
        **{name: table.shape[name] for name in _NUMBER_SHAPES},
        "dimension": fits,
        "same_unit": each(one.unit and one.unit == parameter.unit for one in numbers),
        "wrong_dimension": (measured - fits) * wanted,
        "unwanted_unit": measured * (not wanted),
        "no_unit": (1 - measured) * wanted,
        "year": year * of_year,
        "not_a_year": (1 - year) * of_year,
        "unwanted_year": year * (not of_year),
        "count": (1 - measured)
        * (1 - year)
        * bool({*words, *name_words(parameter.description)[:3]} & known.count_names),
        "ordinal": each(one.ordinal for one in numbers),
        "ordinal_word": each(one.ordinal and table.text.lowers[one.start].isalpha() for one in numbers),
        "implied": each(one.implied for one in numbers),
        "in_words": each(table.text.lowers[one.start].isalpha() for one in numbers),
        "odd_suffix": each(one.suffix and not one.unit for one in numbers),
        "in_name": table.by_word(lambda word: word.capital)[table.starts - 1],
        "fraction": each(one.value % 1 for one in numbers),
        "is_default": each(one.value == parameter.outer.get("default") for one in numbers),
    }
