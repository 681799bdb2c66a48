"""Whether a condition is turned into its opposite. Listed words decide, and the tagger only where it finds others."""

from __future__ import annotations

from dataclasses import replace

from voice.nlu.guards.weighty import weighty_in
from voice.nlu.parsers.model.decoding import Mark, TaggedClause
from voice.nlu.parsers.model.frames import settings
from voice.nlu.sentence import Sentence


def with_its_polarity(clause: TaggedClause, sentence: Sentence) -> TaggedClause:
    turning, plain = settings()["turning"], settings()["plain"].get(clause.act, ())
    valued = {at for mark in clause.marks if mark.role != "not" for at in range(mark.start, mark.end)}
    free = [at for at in range(clause.start, clause.end) if at not in valued]
    negations = {one.start for one in weighty_in(sentence, clause.start, clause.end) if one.kind == "negation"}
    listed = [
        at for at in free if at in negations or sentence.words[at] in (*turning["any"], *turning.get(clause.act, ()))
    ]
    if clause.act == "is_empty" and any(sentence.words[at] == "no" for at in listed):
        return clause  # "No files in it" is plain, and "no longer empty" isn't.

    def is_own(mark: Mark) -> bool:
        # The "is" of "isn't" turns nothing by itself.
        return mark.end not in negations and not any(
            at in listed or sentence.words[at] in plain for at in range(mark.start, mark.end)
        )

    kept = [mark for mark in clause.marks if mark.role != "not" or is_own(mark)]
    marks = sorted([*kept, *(Mark("not", at, at + 1) for at in listed)], key=lambda mark: mark.start)
    # Two turns cancel out, so if the tagger saw only one of them, the other may be no part of the condition.
    unseen = [at for at in listed if not any(one.start <= at < one.end for one in clause.marked("not"))]
    is_unclear = len(listed) > 1 and any(sentence.words[at] not in turning["any"] for at in unseen)
    return replace(clause, marks=tuple(marks), confidence=0 if is_unclear else clause.confidence)
