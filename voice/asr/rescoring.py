"""When a transcript makes a doubtful plan, listen again before asking.

Other transcripts come from a wider beam, from parting words, and from writing in likelier words that sound alike.
The constants here only steer that search. The shortlist's fitted weights say which transcript wins.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, takewhile
from typing import TypeVar

from voice.asr.biasing import Expectations
from voice.asr.candidates import data
from voice.asr.doubt import Ear, is_doubtful
from voice.asr.edits import likeliest_edits
from voice.asr.features import UNHEARD, Sense
from voice.asr.language_model import CLEAR_GAIN, WEIGHT
from voice.asr.prior import fitted, signs_of_sense
from voice.asr.repairs import confused, loses_words, parted, respelled, strays
from voice.asr.shortlist import Shortlist
from voice.asr.verdict import Hearing, verdict
from voice.asr.word_frequency import commonness
from voice.language.spelling import squash, words_of
from voice.language.tokens import Utterance
from voice.nlu.parsers.router.weights import Signs

Item = TypeVar("Item")
_FARTHEST = 12.0
"""A transcript that is made from others is dropped if it is this much less likely."""
_SURE_READING, _LEAST_TAGGED_WORDS = 0.8, 3
_WORTH_MENDING, _LEAST_GAIN = 2.5, 0.5
_MOST_MENDS, _MOST_WEIGHED = 3, 3
_MOST_SECONDS = 1.5
"""For making further transcripts. A long, garbled sentence takes a hundred times as long to read as a plain one."""
_FOR_PARTING = 1.0
"""The surprise that is put down for parting run-together words, which Whisper isn't asked about."""


class Rehearing:
    def __init__(
        self, ear: Ear, sense: Callable[[str], Sense], expected: Expectations, clock: Callable[[], float]
    ) -> None:
        self._clock, self._deadline = clock, clock() + _MOST_SECONDS
        self._ear, self._expected = ear, expected
        self.shortlist = Shortlist(ear.text, sense, expected, fitted())
        self._sense, self._rarity = self.shortlist.sense, self.shortlist.rarity
        self._first = self._sense(ear.text)
        self._surprises = cache(lambda text: ear.surprises(text, ""))

    def settled(self) -> Hearing:
        if not is_doubtful(self._ear, self._first, self._expected):
            return Hearing(self._ear.text, self._first)
        self.search()
        return verdict(self.shortlist, self._ear, self._expected)

    def search(self) -> None:
        first, shortlist = self._ear.text, self.shortlist
        others = self._ear.others(self._expected.narrowed(first, self._first))
        floor = min(others.values(), default=0)
        for text, surprise in sorted(others.items(), key=lambda pair: pair[1]):
            if text.rstrip(".") not in (one.rstrip(".") for one in shortlist) and self._may_replace(text):
                shortlist.add(text, surprise - floor, {"beam": surprise - floor})
        # The first hearing is a witness of its own, since the second may write no capitals and no commas.
        same = [surprise - floor for text, surprise in others.items() if squash(text) == squash(first)]
        shortlist.sounds[first] |= {"first_in_beam": min(same, default=0), "unconfirmed": bool(others and not same)}
        self._recall()
        self._part()
        self._mend()
        self._respell()

    def _may_replace(self, text: str) -> bool:
        """Never an approval, and never at the price of a "not", the wake phrase or the end of the sentence."""
        old, new = (Utterance(one, self._expected.lexicon).words for one in (self._ear.text, text))
        guarded = old[1:] if old[:1] == [data()["guardsNothingFirst"]] else old
        if not (Counter(guarded) - Counter(new)).keys().isdisjoint(data()["guardWords"]):
            return False
        called = self._expected.wake_words.intersection(old)
        if any(word not in squash(text) for word in called):
            return False
        if loses_words(old, new, self._expected.mishearings, self._expected.pronounce):
            return False
        sense = self._sense(text)
        # The tagger can pass over a word, so with it nearly any change to a plain command would make sense.
        if sense.confidence < 1 and self._first.kind == "command" and not self._first.guessed:
            return False
        # "Move memo.txt" lacks a place, but that doesn't make it "remove memo.txt".
        return not (sense.agrees or (sense.destroys and self._first.kind != "nothing" and not self._first.destroys))

    def _wording(self, text: str) -> float:
        return WEIGHT * self.shortlist.wording(text)

    def _faults(self, text: str) -> float:
        """Unlike its cost, this tells a sentence with one fault from a sentence with two."""
        sense = self._sense(text)
        doubt = self.shortlist.price({"tagger": signs_of_sense(sense).get("tagger", 0)})
        return sense.cost + doubt + 2 * sense.stray_words + (sense.kind == "nothing") * 3 + (sense.kind == "question")

    def _promise(self, text: str) -> float:
        """The least is the best to go on from."""
        return self.shortlist.price(self.shortlist.sounds[text]) + self._flaws(text) + self._rarity(text)

    def _flaws(self, text: str) -> float:
        """Where nothing is understood yet, a sentence with likelier words is the nearer to being so."""
        non_words = 0 if self._sense(text).kind == "command" else len(self._expected.non_words(text))
        return self._faults(text) + non_words + self._wording(text)

    def _in_time(self, items: Iterable[Item]) -> Iterator[Item]:
        return takewhile(lambda _: self._clock() < self._deadline, items)

    def _offer(self, other: str, text: str, worse: float, step: Signs) -> None:
        """`other` was made from `text` by this step."""
        shortlist = self.shortlist
        surprise, sound = shortlist.surprises[text] + worse, shortlist.sounds[text]
        if other not in shortlist and surprise < _FARTHEST and self._may_replace(other):
            shortlist.add(other, max(surprise, 0), sound | {name: sound.get(name, 0) + step[name] for name in step})

    def _weigh(self, other: str, text: str, step: Signs, sign: str = "written_in") -> None:
        # With no prompt, which costs half as much and favours no name.
        worse = sum(self._surprises(other)) - sum(self._surprises(text))
        self._offer(other, text, worse, step | {sign: max(worse, 0)})

    def _recall(self) -> None:
        """Write in the user's own words, where they have been misheard in this way before."""
        for text in dict.fromkeys([self._ear.text, self.shortlist.best]):
            for other, heard in self._expected.corrections(text, self._sense(text)):
                if commonness().is_familiar(heard):  # It may have been said this time.
                    self._weigh(other, text, {}, "recalled")
                else:
                    self._offer(other, text, 0, {})

    def _part(self) -> None:
        for text in list(self.shortlist)[:2]:
            for other in self._in_time(parted(text, self._expected.expects)):
                self._offer(other, text, _FOR_PARTING, {"parted": 1})

    def _mend(self) -> None:
        heard, tried = list(self.shortlist), set()
        for _ in self._in_time(range(_MOST_MENDS)):
            best = self.shortlist.best
            if self._sense(best).is_whole and self._faults(best) + self._rarity(best) < _WORTH_MENDING:
                return
            if not (fresh := [one for one in self.shortlist if _key(one) not in tried]):
                return
            text = min(fresh, key=self._promise)
            tried.add(_key(text))
            for other, reach in self._better_than(text, heard):
                sign = "written_in" if self._is_vouched(other, text) else "unvouched"
                self._weigh(other, text, {"mended": 1, "reach": reach}, sign)

    def _is_vouched(self, other: str, text: str) -> bool:
        """The tagger's word alone is no reason to doubt Whisper: "which fails" is no likelier than "which files"."""
        expected, new = self._expected, set(words_of(other)) - set(words_of(text))
        fewer_non_words = len(expected.non_words(other)) < len(expected.non_words(text))
        is_known = other in confused(text) or not new.isdisjoint(expected.name_words)
        is_likelier = expected.language.gain(text, other) >= CLEAR_GAIN
        return not self._sense(other).guessed or fewer_non_words or is_known or is_likelier

    def _better_than(self, text: str, heard: Sequence[str]) -> Sequence[tuple[str, float]]:
        """An expected word never becomes dictation or a new name: here those take only what was `heard`."""
        sense, expected = self._sense(text), self._expected
        words = {word for one in heard for word in words_of(one)} | expected.learned_words

        def flaws(one: str) -> float:
            return self._flaws(one) + self._rarity(one) * (sense.kind == "command")

        def is_better(other: str) -> bool:
            its, gain = self._sense(other), flaws(text) - flaws(other)
            # Any noise sounds like some command of one word, and the tagger has a reading for almost any two.
            is_loose = its.kind != "request" and len(other.split()) < (_LEAST_TAGGED_WORDS if its.guessed else 2)
            is_loose |= its.guessed and its.confidence < _SURE_READING
            if sense.kind == "command" and its.coined - sense.coined:
                gain -= self._wording(text) - self._wording(other)
            usual = (words_of(name) for name in its.new_names if name.lower() in commonness().usual_files)
            vouched = its.coined.difference(words, *usual) <= set(commonness().usual_extensions)
            vouched &= bool(its.routed) or its.sought <= words | expected.name_words
            return vouched and not is_loose and gain > _LEAST_GAIN and self._may_replace(other)

        def is_new(other: str) -> bool:
            return other not in self.shortlist and not strays(other, heard, expected.pronounce)

        reaches = likeliest_edits(text, sense, self._surprises(text), expected, is_new)
        better: list[str] = []
        for other in filter(is_better, self._in_time(reaches)):
            better.append(other)
            if sum(self._sense(one).is_whole for one in better) == _MOST_WEIGHED:
                break
        better.sort(key=lambda other: not self._sense(other).is_whole)
        return [(other, reaches[other]) for other in better[:_MOST_WEIGHED]]

    def _respell(self) -> None:
        text = self.shortlist.best
        sense = self._sense(text)
        named = {word for name in sense.new_names for word in words_of(name)}
        # Dictation may hold any real word, however rare.
        free = {word for word in sense.unchecked if word in named or not commonness().is_word(word)}
        free -= self._expected.name_words
        free |= {" ".join(pair) for name in sense.new_names for pair in pairwise(words_of(name.partition(".")[0]))}
        dictated = (pair for one in sense.texts for pair in pairwise(words_of(one)))
        free |= {" ".join(pair) for pair in dictated if not all(map(commonness().is_word, pair))}
        if not (sense.kind == "command" and free):
            return
        known = self._expected.learned_words | self._expected.file_words
        likes = respelled(text, free, self._expected.extensions, known, self._expected.pronounce)

        def gain(other: str) -> float:
            return self._rarity(text) + self._wording(text) - self._rarity(other) - self._wording(other)

        ways = sorted(
            (apart - gain(other), apart, other)
            for other, apart in self._in_time(likes)
            if other not in self.shortlist
            and self._expected.language.gain(text, other) > 0
            and self._sense(other).kind == "command"
            and gain(other) > _LEAST_GAIN
        )
        for cost, apart, other in ways[:_MOST_WEIGHED]:
            if cost < _LEAST_GAIN:
                self._weigh(other, text, {"respelled": 1, "reach": apart})


def _key(text: str) -> str:
    return UNHEARD.sub("", text.lower()).rstrip(".")
