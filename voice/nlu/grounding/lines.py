"""Read which lines are meant: by number, or as "that line" and "next one"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from chains.plan.references import Constant
from voice.language.lexicon import Lexicon, read_data
from voice.nlu import costs
from voice.nlu.grounding.discourse import Cursor, Discourse, Meaning, Thing
from voice.nlu.grounding.numbers import number_in
from voice.nlu.intent import refusal

STEPS = {"next_line": 1, "previous_line": -1}
"""What a phrase can imply, besides `that_line`."""
_A_SCREENFUL = 10
_RANGE = re.compile(r"(\d+) ?(?:[-–—]|to|through) ?(\d+)")


@cache
def code_words() -> Any:
    return read_data("code.yaml")


def numbered(words: Sequence[str], lexicon: Lexicon, spoken: bool) -> Meaning | None:
    """One number, a list or a range."""
    said = " ".join(word for word in words if word not in code_words()["lineLeads"])
    if ends := _RANGE.fullmatch(said):
        return Meaning((Thing(Constant(value=int(ends[1]))),), also={"until": int(ends[2])})
    whole = _number(said, lexicon, spoken)
    numbers = (
        [whole] if whole is not None else [_number(one, lexicon, spoken) for one in re.split(r" and |(?<=\d) ", said)]
    )
    return None if None in numbers else Meaning(tuple(Thing(Constant(value=one)) for one in numbers))


def extent(following: Sequence[str]) -> Meaning:
    """How many lines "the first" or "the top" is, by the words after it."""
    is_one = bool(following) and following[0] in code_words()["lineNouns"] and following[0] != "lines"
    return Meaning((Thing(Constant(value=1 if is_one else _A_SCREENFUL)),))


def points_at_a_line(words: Sequence[str]) -> bool:
    data = code_words()
    is_named = words[-1] in data["lineNouns"] and " ".join(words[:-1]) in data["pointers"]
    return is_named or " ".join(words) in data["linePronouns"]


def line_at(cursor: Cursor | None, heard: str, whole: bool = True) -> Meaning:
    """With `whole`, a place of several lines is all of them. Its file is the meaning's `place`."""
    known = cursor.known if cursor else None
    last = known.end_line if known else None
    # Lines that have been deleted end before they start.
    if cursor is None or (known and last is not None and last < known.line):
        return Meaning((Thing(Constant(value=1)),), costs.NOT_FOUND, 0, refusal("noLine", heard))
    also = {"until": last} if whole and known and last and last > known.line else {}
    return Meaning((Thing(cursor.line),), place=Meaning((cursor.file,)), also=also)


def line_after(cursor: Cursor | None, heard: str) -> Meaning:
    known = cursor.known if cursor else None
    if cursor is None or known is None or known.end_line == 0:
        return line_at(None, heard)
    return Meaning((Thing(Constant(value=(known.end_line or known.line) + 1)),), place=Meaning((cursor.file,)))


def neighbour(words: Sequence[str], cursor: Cursor | None, heard: str) -> Meaning | None:
    """ "The one after"."""
    step = code_words()["neighbours"].get(
        " ".join(word for word in words if word not in code_words()["besideNeighbours"])
    )
    if step is None:
        return None
    if step > 0:
        return line_after(cursor, heard)
    known = cursor.known if cursor else None
    if cursor is None or known is None or known.end_line == 0 or known.line == 1:
        return line_at(None, heard)
    return Meaning((Thing(Constant(value=known.line - 1)),), place=Meaning((cursor.file,)))


def line_beside(kind: str, discourse: Discourse) -> Meaning | None:
    """None if there is no list of places, so that the words may be about something else."""
    trail = discourse.trail
    if not trail.locations or discourse.locators:
        return None
    if location := trail.beside(STEPS[kind]):
        return line_at(Cursor.at(location), "", whole=False)
    return Meaning((Thing(Constant(value=1)),), 0, 0, refusal("noNextPlace" if STEPS[kind] > 0 else "noPreviousPlace"))


def _number(said: str, lexicon: Lexicon, spoken: bool) -> int | None:
    if spoken and said in code_words()["soundAlikes"]:
        return int(code_words()["soundAlikes"][said])
    *first, last = re.sub(r"(?<=\d)(st|nd|rd|th)$", "", said).replace("-", " ").split() or [""]
    words = [*first, code_words()["ordinals"].get(last) or re.sub("ieth$", "y", last).removesuffix("th")]
    number = None if words[0] in lexicon.amounts and not words[1:] else number_in(words, lexicon)
    if number is None and words[1:] and words[0].isalpha():  # "One twenty".
        hundreds, rest = number_in(words[:1], lexicon), number_in(words[1:], lexicon)
        number = hundreds * 100 + rest if hundreds and rest and 10 <= rest < 100 else None
    return int(number) if number is not None and number == int(number) else None
