"""When a transcript makes a doubtful plan, listen again before asking.

Other transcripts come from a wider beam, from recombining those, and from writing in likelier words that sound alike.
Whisper judges each one's sound, the language model its wording, and the conversation whether it makes sense. Costs are
in nats, as Whisper's surprise is.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, takewhile
from typing import TypeVar

from voice.asr.biasing import Expectations
from voice.asr.candidates import data
from voice.asr.doubt import CLEAR_READING, CLEAR_WORD, Ear, is_suspect, may_be_doubtful
from voice.asr.edits import likeliest_edits
from voice.asr.features import UNHEARD, Sense
from voice.asr.language_model import CLEAR_GAIN, WEIGHT
from voice.asr.prior import NOT_UNDERSTOOD, dangles, faults, has_a_space, has_odd_name, oddness, rarity
from voice.asr.repairs import confused, conventional, crossed, loses_words, parted, respelled, strays
from voice.asr.verdict import Hearing, choose
from voice.asr.word_frequency import commonness
from voice.language.spelling import squash, words_of
from voice.language.tokens import Utterance

Item = TypeVar("Item")
_STRETCH = 4.0
"""A change that rests on a transcript this much less likely than the first is read back."""
_FARTHEST = 12.0
"""A transcript that is made from others is dropped if it is this much less likely."""
_GARBLED_WORD, _SURE_READING, _LEAST_TAGGED_WORDS = 2.5, 0.8, 3
_WORTH_DOUBTING, _WORTH_MENDING, _LEAST_GAIN = 3.5, 2.5, 0.5
_MOST_MENDS, _MOST_WEIGHED = 3, 3
_MOST_SECONDS = 1.5
"""For making further transcripts. A long, garbled sentence takes a hundred times as long to read as a plain one."""
_PARTED, _CROSSED, _FIRST_AS_PART, _CROSSINGS = 2.3, 0.8, 1.0, 2
"""What recombined transcripts cost, beyond those that they were made from."""
_MOST_FOR_WORDING = 3.0
"""Anything may be dictated, however odd the language model finds it."""
_UNCONFIRMED = 1.5
"""What the first transcript costs, if the second hearing doesn't find it."""
_CLEAR_LEAD = 3.0
"""With this much, other words take the place of the first hearing's with no question."""
_MENDED, _RESPELLED, _TRUST = 2.0, 1.5, 0.22
"""Whisper overrates its own spelling. So a word that is written in costs one of the first two, how far it is from the
heard one, and only this share of what Whisper holds against it."""


class Rehearing:
    def __init__(
        self, ear: Ear, sense: Callable[[str], Sense], expected: Expectations, clock: Callable[[], float]
    ) -> None:
        self._clock, self._deadline = clock, clock() + _MOST_SECONDS
        self._ear, self._sense, self._expected = ear, cache(sense), expected
        self._first = self._sense(ear.text)
        self._vocabulary = expected.prompt
        self._surprises = cache(lambda text: ear.surprises(text, ""))
        self._found = {ear.text: ear.surprise}
        self._eased: dict[str, float] = {}
        """For ranking, where a word was written in. Whether to read a change back still goes by `_found`."""
        self._rarity = cache(lambda text: rarity(self._sense(text), expected.name_words, expected.mishearings))
        weight = 0 if self._first.routed or self._first.by_alphabet else WEIGHT
        self._wording = cache(lambda text: weight * expected.language.cost(text))

    def settled(self) -> Hearing:
        if not self._is_doubtful():
            return Hearing(self._ear.text, self._first)
        self._vocabulary = self._expected.narrowed(self._ear.text, self._first)
        others = self._ear.others(self._vocabulary)
        floor = min(others.values(), default=0)
        # The first hearing is a witness of its own, since the second may write no capitals and no commas.
        self._found = {self._ear.text: 0}
        for text, surprise in sorted(others.items(), key=lambda pair: pair[1]):
            if text.rstrip(".") not in (one.rstrip(".") for one in self._found) and self._may_replace(text):
                self._found[text] = surprise - floor
        if others and squash(self._ear.text) not in map(squash, others):
            self._eased[self._ear.text] = _UNCONFIRMED
        self._recall()
        self._recombine()
        self._mend()
        self._respell()
        return self._verdict()

    def _is_doubtful(self) -> bool:
        ear, first = self._ear, self._first
        return may_be_doubtful(ear, first, self._expected) and (
            is_suspect(ear, first, self._expected, self._expected.extensions)
            or first.confidence < CLEAR_READING
            or self._rarity(ear.text) > _WORTH_DOUBTING
            or sum(self._unchecked_surprises(ear.text).values()) > CLEAR_WORD
        )

    def _unchecked_surprises(self, text: str, vocabulary: str = "") -> dict[str, float]:
        surprises = self._ear.surprises(text, vocabulary) if vocabulary else self._surprises(text)
        words, unchecked = re.finditer(r"[^\W_]+", text.lower()), self._sense(text).unchecked
        return {word[0]: sum(surprises[word.start() : word.end()]) for word in words if word[0] in unchecked}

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

    def _sound(self, text: str) -> float:
        return self._eased.get(text, self._found[text])

    def _cost(self, text: str) -> float:
        """The language model knows little of other talk, so it only says which command is the likelier."""
        sense, commands = self._sense(text), (one for one in self._found if self._sense(one).kind == "command")
        wording = 0.0
        if sense.kind in ("command", "question"):
            wording = max(self._wording(text) - min(map(self._wording, commands), default=math.inf), 0)
        return self._sound(text) + oddness(sense, self._rarity(text)) + min(wording, _MOST_FOR_WORDING)

    def _promise(self, text: str) -> float:
        """The least is the best to go on from."""
        return self._sound(text) + self._flaws(text) + self._rarity(text)

    def _flaws(self, text: str) -> float:
        """Where nothing is understood yet, a sentence with likelier words is the nearer to being so."""
        sense = self._sense(text)
        non_words = 0 if sense.kind == "command" else len(self._expected.non_words(text))
        return faults(sense) + non_words + self._wording(text)

    def _in_time(self, items: Iterable[Item]) -> Iterator[Item]:
        return takewhile(lambda _: self._clock() < self._deadline, items)

    def _offer(self, text: str, surprise: float, eased: float = math.inf) -> None:
        if text not in self._found and surprise < _FARTHEST and self._may_replace(text):
            self._found[text], self._eased[text] = max(surprise, 0), max(min(eased, surprise), 0)

    def _weigh(self, other: str, text: str, far: float) -> None:
        # With no prompt, which costs half as much and favours no name.
        worse = sum(self._surprises(other)) - sum(self._surprises(text))
        self._offer(other, self._found[text] + worse, self._sound(text) + min(worse, far + _TRUST * worse))

    def _recall(self) -> None:
        """Write in the user's own words, where they have been misheard in this way before."""
        for text in dict.fromkeys([self._ear.text, min(self._found, key=self._cost)]):
            for other, heard in self._expected.corrections(text, self._sense(text)):
                if commonness().is_familiar(heard):  # It may have been said this time.
                    self._weigh(other, text, 0)
                else:
                    self._offer(other, self._found[text])

    def _recombine(self) -> None:
        heard = dict(sorted({**self._found, self._ear.text: _FIRST_AS_PART}.items(), key=lambda pair: pair[1]))
        for text in [self._ear.text, next(iter(heard))]:
            for other in self._in_time(parted(text, self._expected.expects)):
                self._offer(other, heard[text] + _PARTED)
        for _ in range(_CROSSINGS):
            base = min(self._found, key=self._promise)
            for other, surprise in heard.items():
                for text in self._in_time(crossed(base, other)):
                    if _key(text) not in map(_key, self._found):
                        self._offer(text, self._found[base] + surprise + _CROSSED)

    def _mend(self) -> None:
        heard, tried = list(self._found), set()
        for _ in self._in_time(range(_MOST_MENDS)):
            best = min(self._found, key=self._cost)
            if self._sense(best).is_whole and faults(self._sense(best)) + self._rarity(best) < _WORTH_MENDING:
                return
            fresh = [one for one in self._found if _key(one) not in tried and self._sound(one) < NOT_UNDERSTOOD]
            if not fresh:
                return
            text = min(fresh, key=self._promise)
            tried.add(_key(text))
            for other, reach in self._better_than(text, heard):
                self._weigh(other, text, _MENDED + reach if self._is_vouched(other, text) else math.inf)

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
            return other not in self._found and not strays(other, heard, expected.pronounce)

        reaches = likeliest_edits(text, sense, self._surprises(text), expected, is_new)
        better: list[str] = []
        for other in filter(is_better, self._in_time(reaches)):
            better.append(other)
            if sum(self._sense(one).is_whole for one in better) == _MOST_WEIGHED:
                break
        better.sort(key=lambda other: not self._sense(other).is_whole)
        return [(other, reaches[other]) for other in better[:_MOST_WEIGHED]]

    def _respell(self) -> None:
        text = min(self._found, key=self._cost)
        sense = self._sense(text)
        named = {word for name in sense.new_names for word in words_of(name)}
        # Dictation may hold any real word, however rare.
        free = {word for word in sense.unchecked if word in named or not commonness().is_word(word)}
        free -= self._expected.name_words
        free |= {" ".join(pair) for name in sense.new_names for pair in pairwise(words_of(name.partition(".")[0]))}
        free |= {" ".join(pair) for one in sense.texts for pair in pairwise(one.lower().split())}
        if not (sense.kind == "command" and free):
            return
        known = self._expected.learned_words | self._expected.file_words
        likes = respelled(text, free, self._expected.extensions, known, self._expected.pronounce)

        def gain(other: str) -> float:
            return self._rarity(text) + self._wording(text) - self._rarity(other) - self._wording(other)

        ways = sorted(
            (apart - gain(other), apart, other)
            for other, apart in self._in_time(likes)
            if other not in self._found
            and self._expected.language.gain(text, other) > 0
            and self._sense(other).kind == "command"
            and gain(other) > _LEAST_GAIN
        )
        for cost, apart, other in ways[:_MOST_WEIGHED]:
            if cost < _LEAST_GAIN:
                self._weigh(other, text, _RESPELLED + apart)

    def _may_win(self, text: str) -> bool:
        """A far-fetched command is read back, but "undo that" would act at once."""
        sense = self._sense(text)
        return self._found[text] <= _STRETCH or sense.kind != "request" or sense.request in ("cancel", "decline")

    def _verdict(self) -> Hearing:
        each = {text: self._cost(text) for text in self._found if self._may_win(text)}
        best, rival, runner_up = choose(each, self._sense)
        sense, first = self._sense(best), self._first
        # A question or a refusal is about what was really heard.
        is_plainer = sense.kind == "command" and sense.texts == first.texts and first.guessed and not sense.guessed
        if (sense.meaning == first.meaning and not is_plainer) or sense.kind == first.kind == "nothing":
            best, sense = self._ear.text, first
        # The tagger's reading of other words than were heard is a guess on a guess.
        read_back = self._found[best] > (_STRETCH / 2 if sense.guessed else _STRETCH)
        written = conventional(best, sense, self._expected.learned_words)
        if self._overrules(sense) and self._cost(self._ear.text) - self._cost(best) < _CLEAR_LEAD:
            rival = self._ear.text
        elif written != best and self._sense(written).shape == sense.shape:
            best, runner_up = written, best
        elif sense.coined and not rival and self._is_garbled(best):
            rival = runner_up or best
        return Hearing(best, self._sense(best), rival, read_back, "" if rival else runner_up)

    def _overrules(self, sense: Sense) -> bool:
        """It would write other words, where the first hearing was a whole command with familiar ones."""
        first = self._first
        lost, gained = first.coined - sense.coined, sense.coined - first.coined
        sound = (
            first.is_whole and not (has_a_space(first) or dangles(first)) and all(map(commonness().is_familiar, lost))
        )
        return sound and bool(lost and gained - self._expected.name_words)

    def _is_garbled(self, text: str) -> bool:
        if has_odd_name(self._sense(text), self._expected.extensions) or dangles(self._sense(text)):
            return True
        words, coined = commonness(), self._sense(text).coined - self._expected.name_words
        if self._found[text] > _FARTHEST / 2 and coined.difference(words_of(self._ear.text)):
            return True  # A usual word, but far from the sound.
        unusual = {word for word in coined if not (word in words.developers or words.is_extension(word))}
        if any(word.isalpha() and word not in squash(self._ear.text) for word in unusual.intersection(words_of(text))):
            return True  # The two hearings differ, and nothing speaks for this one.
        doubts = self._unchecked_surprises(text, self._expected.prompt)
        # A second hearing has no capitals, and Whisper holds that against "thursday".
        first = doubts if text == self._ear.text else self._unchecked_surprises(self._ear.text, self._expected.prompt)
        return any(
            min(doubt, first.get(word, doubt)) + words.of_word(word) / 2 > _GARBLED_WORD
            for word, doubt in doubts.items()
            if word in unusual
        )


def _key(text: str) -> str:
    return UNHEARD.sub("", text.lower()).rstrip(".")
