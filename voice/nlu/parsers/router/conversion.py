"""From the words that were chosen for a parameter to the value that its schema wants."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Any

from voice.language.lexicon import english
from voice.language.spelling import squash, written
from voice.language.tokens import Utterance
from voice.nlu.parsers.router import places as facts
from voice.nlu.parsers.router.cities import states, with_region
from voice.nlu.parsers.router.datetimes import Moment
from voice.nlu.parsers.router.mentions import Mention
from voice.nlu.parsers.router.parameters import CELLS, ISO, Parameter, sample_key
from voice.nlu.parsers.router.quantities import Quantity
from voice.nlu.parsers.router.request import Hearing
from voice.nlu.parsers.router.wordlists import requests, stem


def value_of(mention: Mention, parameter: Parameter, hearing: Hearing) -> Any:
    """None if the words can't be such a value."""
    values = [_one(item, parameter, hearing) for item in mention.items]
    return None if None in values else values if parameter.many else values[0]


def _one(mention: Mention, parameter: Parameter, hearing: Hearing) -> Any:
    if mention.meaning is not None:
        return parameter.listed_as(mention.meaning) if parameter.family == "flag" else mention.meaning
    if parameter.family == "number":
        return _number(mention.quantity, parameter) if mention.quantity else None
    said = hearing.text.value(mention.start, mention.end)
    if said.count("(") != said.count(")") and mention.end - mention.start > 1:
        return None
    if parameter.time_format:
        form, moment = parameter.time_format, mention.moment
        # Of "Friday at noon", the time alone would be today's.
        inner = any(one.start < mention.start and mention.end <= one.end and one.day for one in hearing.moments)
        if moment is None or (inner and not moment.day and (form == ISO or "%d" in form)):
            return None
        return _formatted(moment, form, hearing.now)
    if hearing.text.words[mention.start].quoted and "passage" in parameter.sorts:
        return said
    if mention.moment and "date" in parameter.words and mention.moment.day and not parameter.samples:
        return mention.moment.day.isoformat() if not mention.moment.clock else said
    return _string(said, parameter)


def _number(quantity: Quantity, parameter: Parameter) -> Any:
    value, schema = quantity.in_unit(parameter.unit), parameter.schema
    if quantity.unit and quantity.unit.dimension == "share" and parameter.takes_fraction:
        value = round(value / 100, 12)
    if parameter.whole and value % 1:
        return None
    if not schema.get("minimum", value) <= value <= schema.get("maximum", value):
        return None
    return parameter.listed_as(int(value) if value % 1 == 0 and abs(value) < 2**63 else value)


def _formatted(moment: Moment, form: str, now: datetime) -> str | None:
    needs_clock, needs_day = "%H" in form, "%d" in form
    if (moment.unsure and (needs_clock or form == ISO)) or (needs_clock and not moment.clock):
        return None
    if needs_day and not moment.day and not needs_clock:
        return None
    then = datetime.combine(moment.day or now.date(), moment.clock or datetime.min.time(), now.tzinfo)
    return then.isoformat(timespec="seconds") if form == ISO else then.strftime(form)


def cell_range(said: str) -> str | None:
    """ "a1 to b3" is A1:B3."""
    joined = re.sub(rf" (?:{'|'.join(requests().range_links)}) |-", ":", said)
    sheet, mark, cells = joined.rpartition("!")
    return sheet + mark + cells.upper() if CELLS.fullmatch(joined) else None


def _string(said: str, parameter: Parameter) -> str | None:
    sorts, coded = parameter.sorts, parameter.coded
    if "zone" in sorts and (parameter.mentions(["IANA"]) or any("/" in one for one in parameter.samples)):
        return facts.zones().get(squash(said))
    if "cells" in sorts and (cells := cell_range(said)):
        # Each end of the range may have a parameter of its own.
        ranged = parameter.mentions([requests().cell_range]) or any(":" in one for one in parameter.samples)
        return None if ":" in cells and (parameter.roles or not ranged) else cells
    if parameter.wants_region:
        return with_region(said, parameter.samples, abroad=parameter.mentions(["country"]))
    if parameter.samples and (sample := parameter.sample_keys.get(sample_key(said))):
        return sample
    if "currency" in sorts and (coded or all(len(one) == 3 for one in parameter.samples)):
        return facts.currencies().get(stem(squash(said)), said)
    if "language" in sorts and (coded or any(len(one) == 2 for one in parameter.samples)):
        return facts.codes("languages").get(squash(said), said)
    if "country" in sorts and (coded or any(len(one) == 2 for one in parameter.samples)):
        if "state" in parameter.words and squash(said) in states():
            return states()[squash(said)]
        return facts.codes("territories").get(squash(said), said)
    if sorts & {"path", "link", "email"} and " " in said:
        lexicon = english()
        return (
            written(
                Utterance(said.replace(" at ", "@") if "email" in sorts else said, lexicon).tokens,
                lexicon.spelling,
                False,
            )
            or None
        )
    return said
