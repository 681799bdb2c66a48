"""Find the words that pick one of a parameter's listed values, or set a flag. Each comes with its strength."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from text_to_num import alpha2digit

from voice.language.spelling import squash
from voice.nlu.parsers.router.mentions import Mention
from voice.nlu.parsers.router.profiles import Slot
from voice.nlu.parsers.router.request import Hearing
from voice.nlu.parsers.router.wordlists import requests, stem
from voice.nlu.parsers.router.words import name_words

_SYNONYM, _NEGATION_REACH, _SHORT_FORM = 0.55, 4, 3


def choices(hearing: Hearing, slot: Slot) -> Iterator[tuple[Mention, float]]:
    """Each choice that is said: whole, by a word that only it has, or by a synonym."""
    text, labels = hearing.text, slot.parameter.labels
    spelled = {label: [stem(word) for word in name_words(label)] for label in labels}
    keys = {squash(_in_digits(label)): label for label in labels}
    keys |= {key: label for label in labels for key in (squash(label), "".join(spelled[label]))}
    stems = [stem(word.text.casefold()) for word in text.words]
    reach = max(map(len, spelled.values())) + 1
    counts = bool(hearing.numbers) or any("-" in word for word in text.lowers)  # As "twelve-ounce" does.
    numbered = counts and any(map(str.isdigit, "".join(labels)))
    whole = [
        Mention(start, end, meaning=labels[text.value(start, end) if text.value(start, end) in labels else keys[key]])
        for start in range(len(text))
        for end in range(start + 1, min(start + reach, len(text)) + 1)
        for key in _keys_of(text.value(start, end), stems[start:end], numbered) & keys.keys()
        if key and (text.words[start].content or end > start + 1 or len(key) > 1)
    ]
    whole = [one for one in whole if not any(o.mask != one.mask and o.mask & one.mask == one.mask for o in whole)]
    yield from ((one, 1.0) for one in whole)
    if slot.parameter.whole:  # A number that stands for something may be said as itself.
        allowed = slot.parameter.choices
        said = (one for one in hearing.numbers if not one.implied and not one.value % 1)
        yield from (
            (Mention(one.start, one.end, meaning=int(one.value)), 0.0)
            for one in said
            if one.value in allowed or not allowed
        )
    near = hearing.vectors @ slot.choices.T
    for at in (at for at, word in enumerate(text.words) if word.content and not any(o.mask >> at & 1 for o in whole)):
        word = text.lowers[at]
        holders = [label for label in labels if stems[at] in spelled[label]]
        shortened = [label for label in labels if len(label) >= _SHORT_FORM and word.startswith(label.lower())]
        if len(holders) == 1:
            # "Ounce" is no sign of "eight ounce" just after "twelve".
            own = spelled[holders[0]]
            if not (at and (place := own.index(stems[at])) and _differ(text.lowers[at - 1], own[place - 1])):
                yield Mention(at, at + 1, meaning=labels[holders[0]]), 0.8
        elif len(shortened) == 1 and hearing.unusual[at]:
            yield Mention(at, at + 1, meaning=labels[shortened[0]]), 0.8
        elif near[at].max() > _SYNONYM and not holders:
            nearest = list(labels)[near[at].argmax()]
            # In meaning, one number is as near as another.
            if set(re.findall(r"\d+", word)) <= _numbers_in(nearest) and not _differ(word, nearest):
                yield Mention(at, at + 1, meaning=labels[nearest]), float(near[at].max()) - 0.2


def flags(hearing: Hearing, slot: Slot) -> Iterator[tuple[Mention, float]]:
    text, known, parameter = hearing.text, requests(), slot.parameter
    likeness = hearing.likeness(slot.names)
    gist = hearing.nearest(slot.gist, slot.gist_weights)
    described = parameter.description.casefold()
    for at, word in enumerate(text.words):
        prefix, _, rest = word.lower.partition("-")
        if word.lower in known.switches and (parameter.required or word.lower in parameter.words):
            yield Mention(at, at + 1, meaning=known.switches[word.lower]), 1.0
        elif prefix == known.denying_prefix and stem(rest) in slot.names.stems:
            yield Mention(at, at + 1, meaning=False), 1.0
        elif max(likeness[at].max(initial=0), gist[at]) > _SYNONYM or squash(word.lower) in parameter.words:
            reach = range(max(at - _NEGATION_REACH, 0), at)
            denial = next((one for one in reach if text.lowers[one] in known.negations | known.omissions), None)
            # The flag may be the denial itself: "free entry" is described as "no entry fee".
            denied = denial is not None and " ".join(text.lowers[denial : at + 1]) not in described
            off = known.switches.get(text.lower(at + 1)) is False
            nearby = likeness[max(at - 2, 0) : at + 4].max(axis=0)
            strength = float(nearby @ slot.name_weights / max(len(nearby), 1) + likeness[at].max(initial=0)) / 2
            yield Mention(at if denial is None else denial, at + 1 + off, meaning=not (denied or off)), strength


@lru_cache(maxsize=10_000)
def _in_digits(words: str) -> str:
    return str(alpha2digit(re.sub("[_-]", " ", words), "en", 0))


def _numbers_in(words: str) -> set[str]:
    return set(re.findall(r"\d+", _in_digits(words)))


def _differ(said: str, choice: str) -> bool:
    """Whether both have a number, and not the same."""
    return bool(own := _numbers_in(choice)) and not _numbers_in(said) <= own


def _keys_of(said: str, stems: list[str], numbered: bool) -> set[str]:
    return {squash(said), squash("".join(stems)), *([squash(_in_digits(said))] if numbered else ())}
