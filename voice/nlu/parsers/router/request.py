"""One request, with all that can be worked out about it before any tool is considered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, cached_property

import numpy as np

from voice.nlu.parsers.router import mentions
from voice.nlu.parsers.router.cities import located
from voice.nlu.parsers.router.datetimes import moments
from voice.nlu.parsers.router.encoder import Matrix, Vector, unit
from voice.nlu.parsers.router.mentions import Mention
from voice.nlu.parsers.router.places import known_names
from voice.nlu.parsers.router.profiles import Bag, ToolIndex, sort_vectors
from voice.nlu.parsers.router.quantities import quantities
from voice.nlu.parsers.router.segments import pieces
from voice.nlu.parsers.router.wordlists import requests, stem
from voice.nlu.parsers.router.words import Text, Word

Features = dict[str, Vector]
"""By name, a value for each candidate."""
_UNRELATED = 0.35
"""The cosine of two words that have nothing to do with each other."""
LEFT, RIGHT = 3, 2
_STREET_WORDS = 4


class Hearing:
    def __init__(self, text: Text, index: ToolIndex, now: datetime) -> None:
        self.text, self.index, self.now = text, index, now
        self.numbers = quantities(text)
        self.moments = moments(text, self.numbers, now)
        self.pieces = pieces(text, index.verbs)
        suffixes = {one.start: one.suffix for one in self.numbers if one.suffix}
        # A number's place holds what is written onto it. One more place stands for "no word".
        said = [suffixes.get(at) or _meaningful(word) for at, word in enumerate(text.words)] + [""]
        self.vectors = index.encoder.vectors(said) * np.array([[bool(word)] for word in said], np.float32)
        self._stems = np.array([stem(word) for word in said])
        self.counted = {at for one in self.numbers if not one.implied for at in range(one.start, one.end)}
        self.unusual = np.array([bool(word) and index.encoder.is_unusual(word) for word in said], np.float32)
        self.small = np.array([*(not word.capital for word in text.words), False], np.float32)
        self.tool_subjects = np.array([*(word.stem in index.subjects for word in text.words), False], np.float32)
        self.likeness = cache(self._likeness)

    def _likeness(self, bag: Bag) -> Matrix:
        """From 0 to 1, for each word of the request and each of the bag."""
        near = np.maximum(self.vectors @ bag.vectors.T - _UNRELATED, 0) / (1 - _UNRELATED)
        alike: Matrix = np.maximum(near, self._stems[:, None] == bag.stem_array)
        return alike

    def nearest(self, bag: Bag, weights: Vector | float = 1) -> Vector:
        best: Vector = (self.likeness(bag) * weights).max(axis=1, initial=0)
        return best

    @cached_property
    def known_names(self) -> set[tuple[int, int]]:
        """Names of several words that are known as a whole, such as "south africa"."""
        lowers = self.text.lowers
        spans = ((start, start + size) for start in range(len(lowers)) for size in (2, 3, 4))
        known = {
            (start, end) for start, end in spans if end <= len(lowers) and " ".join(lowers[start:end]) in known_names()
        }
        return known | set(mentions.formulas(self.text))

    @cached_property
    def _names(self) -> list[Mention]:
        return mentions.names(self.text, self.numbers, self.moments)

    @cached_property
    def _numbers(self) -> list[Mention]:
        return [Mention(one.start, one.end, one) for one in self.numbers]

    @cached_property
    def empty_table(self) -> Table:
        return Table(self, [])

    @cached_property
    def number_table(self) -> Table:
        return Table(self, self._numbers)

    @cached_property
    def number_list_table(self) -> Table:
        return Table(self, [*self._numbers, *mentions.number_lists(self.text, self._numbers)])

    @cached_property
    def name_table(self) -> Table:
        return Table(self, self._names)

    @cached_property
    def name_list_table(self) -> Table:
        return Table(self, [*self._names, *mentions.name_lists(self.text)])

    @cached_property
    def passage_table(self) -> Table:
        spans = {(one.start, one.end): one for one in [*mentions.passages(self.text, self.pieces), *self._names]}
        return Table(self, list(spans.values()))


def _meaningful(word: Word) -> str:
    return word.text.casefold() if word.content and any(map(str.isalpha, word.text)) else ""


class Table:
    """Candidates for a value, laid out so that a parameter can weigh them all at once."""

    def __init__(self, hearing: Hearing, candidates: Sequence[Mention]) -> None:
        self.hearing, self.text, self.mentions = hearing, hearing.text, candidates
        self.starts = np.array([one.start for one in candidates], int)
        self.ends = np.array([one.end for one in candidates], int)
        places = np.arange(len(self.text) + 1)
        self._covers = ((self.starts[:, None] <= places) & (places < self.ends[:, None])).astype(np.float32)
        content = self._covers * np.array([*(word.content for word in self.text.words), False])
        self.inside = content / np.maximum(content.sum(axis=1, keepdims=True), 1)
        """Multiplied by a value for each word, it gives the mean over each candidate's words."""
        self.vectors = unit(self.inside @ hearing.vectors)
        lefts = {start: self._left_of(start) for start in set(self.starts.tolist())}
        rights = {end: self._right_of(end) for end in set(self.ends.tolist())}
        self.left = np.array([lefts[one.start] for one in candidates], int).reshape(-1, LEFT)
        self.right = np.array([self._suffixed(one, rights[one.end]) for one in candidates], int).reshape(-1, RIGHT)
        self._cues = [self._cue(start) for start in range(len(self.text))]
        self._cued: dict[frozenset[str], Vector] = {}

    def each(self, measure: Callable[[Mention], object]) -> Vector:
        return np.array([measure(one) or 0 for one in self.mentions], np.float32)

    def cued_by(self, words: frozenset[str]) -> Vector:
        if words not in self._cued:
            self._cued[words] = np.array([cue in words for cue in self._cues], np.float32)[self.starts]
        return self._cued[words]

    def by_word(self, test: Callable[[Word], object]) -> Vector:
        """Indexed by -1 or by the length, it gives 0."""
        return np.array([*(bool(test(word)) for word in self.text.words), False], np.float32)

    def count(self, marks: Vector) -> Vector:
        return self._covers @ marks

    @cached_property
    def sorts(self) -> dict[str, Vector]:
        names, centres = sort_vectors(self.hearing.index.encoder)
        return dict(zip(names, centres @ self.vectors.T, strict=True))

    @cached_property
    def likeliest_sort(self) -> Vector:
        best: Vector = np.max(list(self.sorts.values()), axis=0)
        return best

    def _cue(self, start: int) -> str:
        at = start - 1 - (self.text.lower(start - 1) in requests().articles)
        return self.text.lower(at)

    def _left_of(self, start: int) -> list[int]:
        """The telling words before it, nearest first. One beyond a comma or an "and" can only come last."""
        words, none = self.text.words, len(self.text)
        found: list[int] = []
        for at in range(start - 1, max(start - 9, -1), -1):
            if words[at].ends_sentence or at in self.hearing.counted or len(found) >= LEFT:
                break
            if "," in words[at].mark or words[at].lower in requests().list_joiners:
                found += [none] * (LEFT - 1 - len(found))
            if words[at].content:
                found.append(at)
        return [*found, *[none] * LEFT][:LEFT]

    def _right_of(self, end: int) -> list[int]:
        """The word that touches it, and the next telling one."""
        words, found = self.text.words, [len(self.text)] * RIGHT
        for at in range(end, min(end + 4, len(words))):
            if words[at - 1].mark or at in self.hearing.counted or words[at].lower in requests().list_joiners:
                break
            if words[at].content:
                found[at > end] = at
                if at > end:
                    break
        return found

    @staticmethod
    def _suffixed(one: Mention, right: list[int]) -> list[int]:
        return [one.start, min(right)] if one.quantity and one.quantity.suffix else right

    @cached_property
    def shape(self) -> Features:
        """How much each candidate looks like a value, whatever it would be the value of."""
        text, known, starts, ends = self.text, requests(), self.starts, self.ends
        size, last = (ends - starts).astype(np.float32), ends - 1
        capital, content = self.by_word(lambda word: word.capital), self.by_word(lambda word: word.content)
        marked, quoted = self.by_word(lambda word: word.mark), self.by_word(lambda word: word.quoted)
        digits = self.by_word(lambda word: any(map(str.isdigit, word.text)))
        joiner = self.by_word(lambda word: word.lower in known.list_joiners)
        linking = self.by_word(lambda word: word.lower in known.name_links - known.prepositions - known.list_joiners)
        verbs = np.zeros(len(text) + 1, np.float32)
        verbs[[piece.body for piece in self.hearing.pieces if piece.requests and piece.joint != "none"]] = 1
        timed = np.zeros(len(text) + 1, np.float32)
        timed[[at for one in self.hearing.moments for at in range(one.start, one.end)]] = 1
        within_name = np.zeros(len(text) + 1, np.float32)
        within_name[[at for start, end in self.hearing.known_names for at in range(start + 1, end)]] = 1
        open_left, open_right = 1 - marked[starts - 1], 1 - marked[last]
        capitals, commas = self.inside @ capital, self.count(marked) - marked[last]
        listed = self.each(lambda one: bool(one.members))
        beyond, earlier = np.minimum(ends + 1, len(text)), np.maximum(starts - 2, -1)
        possessive, comma = self.by_word(lambda word: word.lower == "'s"), self.by_word(lambda word: word.mark == ",")
        digits_before = np.array([digits[max(at - _STREET_WORDS, 0) : at].any() for at in range(len(text))])
        dictating = self.by_word(lambda word: word.lower in known.dictation_cues)
        naming = dictating * self.by_word(lambda word: word.lower not in known.anaphors)
        cities = [
            located(text.value(one.start, one.end)) if one.end - one.start < 6 else ([], False) for one in self.mentions
        ]
        return {
            "known_city": np.array([bool(found) for found, _ in cities], np.float32),
            "known_region": np.array([with_region for _, with_region in cities], np.float32),
            "literal": self.by_word(lambda word: word.literal and not word.quoted)[starts] * (size == 1),
            "holds_literal": np.minimum(self.count(self.by_word(lambda word: word.literal)), 1)
            * (size > 1)
            * (1 - listed),
            "holds_quote": np.minimum(self.count(quoted), 1) * (size > 1) * (1 - listed),
            "two_words": (size > 1) * (1 - listed),
            "length": np.log(size) * (1 - listed),
            "quoted": quoted[starts] * quoted[last],
            "capitals": (capitals > 0.99).astype(np.float32),
            "mixed_case": ((capitals > 0) & (capitals < 0.99)).astype(np.float32),
            "small": (capitals == 0) * (1 - quoted[starts]) * (1 - digits[starts]) * text.cased,
            "cuts_capitals": capital[starts] * capital[starts - 1] * open_left
            + capital[last] * capital[ends] * open_right,
            "cuts_linked_name": capital[last] * open_right * linking[ends] * capital[beyond]
            + capital[starts] * linking[starts - 1] * capital[earlier] * (1 - marked[earlier]),
            "known_name": self.each(lambda one: (one.start, one.end) in self.hearing.known_names)
            * (1 - capital[ends] * open_right),
            # "At Luigi's" names a place, and "Luigi's order" a person.
            "cuts_possessive": capital[last] * possessive[ends] * (1 - content[beyond] * (1 - marked[ends])),
            "holds_possessive": possessive[last] * content[ends] * open_right,
            "cuts_address": capital[starts] * capital[starts - 1] * comma[starts - 1] * digits_before[starts],
            "rest_after_colon": self.by_word(lambda word: word.mark == ":")[starts - 1] * (ends == len(text)),
            "after_relative": self.by_word(lambda word: word.lower in known.relatives)[starts - 1],
            "cuts_known_name": np.maximum(within_name[starts], within_name[ends]),
            "holds_cue": np.minimum(self.count(naming) - naming[starts], 1),
            "opens_with_cue": dictating[starts],
            "after_dictation_cue": dictating[starts - 1],
            "leaves_article": self.by_word(lambda word: word.lower in known.articles)[starts - 1] * dictating[earlier],
            "word_before": content[starts - 1] * open_left * (1 - verbs[starts - 1]),
            "word_after": content[ends] * open_right,
            "after_verb": verbs[starts - 1],
            "after_article": self.by_word(lambda word: word.lower in known.articles)[starts - 1],
            "after_pointer": self.by_word(lambda word: word.lower in known.pointers)[starts - 1] * (size == 1),
            "leaves_word_before": content[starts - 1]
            * open_left
            * (1 - verbs[starts - 1])
            * self.hearing.unusual[starts - 1],
            "leaves_word_after": content[ends] * open_right * self.hearing.unusual[ends],
            "unusual": self.inside @ self.hearing.unusual,
            "after_colon": self.by_word(lambda word: set(word.mark) & set(":=["))[starts - 1],
            "after_naming": self.cued_by(known.sorts["title"].cues),
            "opens_weakly": 1 - content[starts],
            "ends_weakly": 1 - content[last],
            "ends_all": (ends == len(text)).astype(np.float32),
            "function_words": np.minimum(size - self.count(content), 3) * (1 - listed),
            "holds_and": np.minimum(self.count(joiner), 1) * (1 - listed),
            "holds_comma": np.minimum(commas, 2) * (1 - listed),
            "holds_verb": self.count(verbs),
            "fillers": self.inside @ self.by_word(lambda word: word.lower in known.fillers and not word.capital),
            "inflected": self.by_word(lambda word: word.lower.endswith(known.inflections[:-1]))[starts]
            * (1 - capital[starts]),
            "holds_number": np.minimum(self.count(digits), 1),
            "in_date": np.minimum(self.count(timed), 1),
            "list": listed,
            "list_length": self.each(lambda one: min(len(one.members), 4)) / 4,
            "list_goes_on": np.maximum(joiner[ends], comma[last]),
            "list_began": np.maximum(joiner[starts - 1], comma[starts - 1]),
        }
