"""Choose among weighed transcripts, and ask if the chosen one may well be wrong and would change something."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from text_to_num import alpha2digit

from voice.asr.biasing import Expectations
from voice.asr.doubt import Ear
from voice.asr.features import Sense
from voice.asr.language_model import SPOKEN_MARK
from voice.asr.prior import chance, dangles, has_odd_name, is_unfinished, signs_of_sense
from voice.asr.repairs import conventional
from voice.asr.shortlist import Shortlist
from voice.asr.word_frequency import commonness
from voice.language.spelling import squash, words_of
from voice.nlu.parsers.router.weights import Signs

_SURE_ENOUGH = 0.8
"""The chance that a change is as it was said. With less, a question costs the user less than the mistakes would."""
_WORTH_MENTIONING, _WORTH_OFFERING = 0.3, 0.1
"""A rival's odds against the best: to be named when the change goes ahead, and in a question."""
_STRETCH = 4.0
"""A change that rests on a transcript this much less likely than the first is read back."""
_AS_LIKELY = 1.0
_LEAST_ODDS, _MOST_ODDS = 0.003, 2


@dataclass(frozen=True)
class Hearing:
    text: str
    sense: Sense
    rival: str = ""
    """Another sentence that was about as likely, and would change something else. Or `text`, if that is in doubt."""
    read_back: bool = False
    runner_up: str = ""
    """A less likely sentence, with another new name or text."""


class Choice(NamedTuple):
    best: str
    second: str
    """The likeliest command that would do something else, if there is one."""
    against: float
    """Its odds against the best."""
    all_against: float


def verdict(shortlist: Shortlist, ear: Ear, expected: Expectations) -> Hearing:
    choice = choose(shortlist, ear.text)
    best, sense, rival, runner_up = choice.best, shortlist.sense(choice.best), "", ""
    # The tagger's reading of other words than were heard is a guess on a guess.
    read_back = shortlist.surprises[best] > (_STRETCH / 2 if sense.guessed else _STRETCH)
    sureness = chance(signs_of_choice(choice, shortlist, ear), shortlist.weights["choice"])
    if sense.changes and (sureness < _SURE_ENOUGH or _is_garbled(best, sense, expected)):
        rival = choice.second if choice.against >= _WORTH_OFFERING else best
    elif sense.changes and choice.against >= _WORTH_MENTIONING:
        is_mendable = sense.shape == shortlist.sense(choice.second).shape and not sense.irreversible
        rival, runner_up = ("", choice.second) if is_mendable else (choice.second, "")
    written = conventional(best, sense, expected.learned_words)
    if written != best and shortlist.sense(written).shape == sense.shape:
        best, runner_up, rival = written, best, written if rival == best else rival
    return Hearing(best, shortlist.sense(best), rival, read_back, "" if rival else runner_up)


def choose(shortlist: Shortlist, first: str) -> Choice:
    """Transcripts that would do the same pool their odds."""
    sense = shortlist.sense
    costs = {text: shortlist.cost(text) for text in shortlist if _may_win(shortlist, text, first)}
    ranked = sorted(costs, key=costs.__getitem__)
    odds: defaultdict[str, float] = defaultdict(float)
    # Two that differ only in how they are written count once.
    for (meaning, _), text in {(sense(text).meaning, as_said(text)): text for text in reversed(ranked)}.items():
        odds[meaning] += math.exp(costs[ranked[0]] - costs[text])
    best, *others = sorted(ranked, key=lambda text: -odds[sense(text).meaning])
    one, heard = sense(best), sense(first)
    rivals = {
        text: odds[other.meaning] / odds[one.meaning]
        for text in others
        if (other := sense(text)).kind == "command" and other.meaning != one.meaning and as_said(text) != as_said(best)
    }
    second, all_against = next(iter(rivals), ""), sum({sense(text).meaning: rivals[text] for text in rivals}.values())
    # A question or a refusal is about what was really heard.
    is_plainer = one.kind == "command" and one.texts == heard.texts and heard.guessed and not one.guessed
    if (one.meaning == heard.meaning and not is_plainer) or one.kind == heard.kind == "nothing":
        best = first
    return Choice(best, second, rivals.get(second, 0), all_against)


def signs_of_choice(choice: Choice, shortlist: Shortlist, ear: Ear) -> Signs:
    """Of whether it is what was said."""
    return signs_of_sense(shortlist.sense(choice.best)) | {
        "change": 1,
        "rivals": math.log(max(choice.all_against, _LEAST_ODDS) / _LEAST_ODDS),
        "close_rivals": min(choice.all_against, _MOST_ODDS),
        "sentence": math.log1p(ear.surprise),
        "stretch": shortlist.surprises[choice.best],
        "unconfirmed": shortlist.sounds[choice.best].get("unconfirmed", 0),
    }


def _is_garbled(text: str, sense: Sense, expected: Expectations) -> bool:
    """However sure Whisper is. It can't know how a word is spelled that isn't in any list."""
    new = (sense.coined - expected.name_words).intersection(words_of(text))
    return bool(new) and (
        has_odd_name(sense, expected.extensions) or dangles(sense) or any(map(commonness().is_made_up, new))
    )


def _may_win(shortlist: Shortlist, text: str, first: str) -> bool:
    sense, surprise = shortlist.sense(text), shortlist.surprises[text]
    if sense.changes and is_unfinished(shortlist.sense(first)):  # "Add a line" is one slip from adding "the line".
        return surprise <= _AS_LIKELY
    # A far-fetched command is read back, but "undo that" would act at once.
    return surprise <= _STRETCH or sense.kind != "request" or sense.request in ("cancel", "decline")


def as_said(text: str) -> str:
    """Nobody can hear a difference between "timeout 3" and "time out three"."""
    return squash(alpha2digit(SPOKEN_MARK.sub(" ", text).replace('"', " "), "en", 0))
