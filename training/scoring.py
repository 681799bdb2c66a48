"""Score the tagger on the lines that were set aside: `python -m training.scoring`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from training.dataset import split
from training.markup import Example
from training.targets import target_of
from training.workspaces import workspace_for
from voice.nlu.parsers.model.decoding import IDLE_ROLES, TaggedClause
from voice.nlu.parsers.model.frames import settings
from voice.nlu.parsers.model.tagger import Tagger, shipped_tagger

_LOOKS = {"show", "read_all", "find", "count", "search", "size", "age", "lines", "exists", "is_empty", "goto"}
_NEVER_RUN = {"veto", "other"}


@dataclass(frozen=True)
class Scores:
    lines: int
    right: float
    """The same commands, links and values as the labels have, or a refusal where they have one."""
    sure_and_wrong: float
    asked_needlessly: float
    """Of the right readings of commands that only look."""


def scores(tagger: Tagger, examples: Sequence[Example]) -> Scores:
    right = sure_and_wrong = looks = asked = 0
    chance = Random(0)
    for target in map(target_of, examples):
        tagged = tagger.taggings(target.said, workspace_for(target, chance))[0].clauses
        found, wanted = _meaning(tagged), _meaning(target.clauses)
        sure = min((one.confidence for one in tagged if one.act != "chat"), default=1) >= settings()["sure"]
        right += found == wanted
        sure_and_wrong += sure and found is not None and found != wanted
        if found and found == wanted and all(act in _LOOKS for _, act, _ in found):
            looks, asked = looks + 1, asked + any(one.confidence < _least_to_look(one) for one in tagged)
    return Scores(len(examples), right / len(examples), sure_and_wrong / len(examples), asked / looks)


def _least_to_look(clause: TaggedClause) -> float:
    needed = (
        "leastForARemark" if clause.act == "chat" else "sure" if clause.act in settings()["filtering"] else "sureToLook"
    )
    return float(settings()[needed])


def _meaning(clauses: Sequence[TaggedClause]) -> list[tuple[str, str, set[tuple[str, int]]]] | None:
    """None if nothing would run."""
    if any(one.act in _NEVER_RUN or one.marked("cant") for one in clauses):
        return None
    commands = [one for one in clauses if one.act not in ("chat", "retracted")]
    return [(one.link, one.act, _roles(one)) for one in commands] or None


def _roles(clause: TaggedClause) -> set[tuple[str, int]]:
    marks = (mark for mark in clause.marks if mark.role not in (*IDLE_ROLES, "oops"))
    return {(mark.role, at) for mark in marks for at in range(mark.start, mark.end)}


if __name__ == "__main__":
    print(scores(shipped_tagger(), split()[1]))
