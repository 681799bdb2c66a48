"""Choose among weighed transcripts, and decide whether the user must hear of a second one."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from text_to_num import alpha2digit

from voice.asr.features import Sense
from voice.asr.language_model import SPOKEN_MARK
from voice.language.spelling import squash

_WORTH_MENTIONING, _WORTH_ASKING, _WORTH_ASKING_IF_MENDABLE = 0.3, 0.5, 0.7
"""A rival's odds against the best. A wrong word costs one short turn to mend, so it is asked about less readily."""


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
    rival: str = ""
    runner_up: str = ""


def choose(costs: Mapping[str, float], sense: Callable[[str], Sense]) -> Choice:
    """Transcripts that would do the same pool their odds. Only a change is worth a word about another."""
    ranked = sorted(costs, key=costs.__getitem__)
    odds: defaultdict[str, float] = defaultdict(float)
    # Two that differ only in how they are written count once.
    for (meaning, _), text in {(sense(text).meaning, _as_said(text)): text for text in reversed(ranked)}.items():
        odds[meaning] += math.exp(costs[ranked[0]] - costs[text])
    best, *others = sorted(ranked, key=lambda text: -odds[sense(text).meaning])
    one = sense(best)
    differing = (text for text in others if sense(text).meaning != one.meaning and _as_said(text) != _as_said(best))
    second = next((text for text in differing if sense(text).kind == "command"), "")
    if not (second and one.changes):
        return Choice(best)
    other = sense(second)
    against = odds[other.meaning] / odds[one.meaning]
    mendable = one.shape == other.shape and not one.irreversible
    if against >= (_WORTH_ASKING_IF_MENDABLE if mendable else _WORTH_ASKING):
        return Choice(best, rival=second)
    return Choice(best, runner_up=second if mendable and against >= _WORTH_MENTIONING else "")


def _as_said(text: str) -> str:
    """Nobody can hear a difference between "timeout 3" and "time out three"."""
    return squash(alpha2digit(SPOKEN_MARK.sub(" ", text), "en", 0))
