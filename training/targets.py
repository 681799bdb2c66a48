"""An example as the tagger sees it: its words, and the right labels for each."""

from __future__ import annotations

from dataclasses import dataclass, replace

from training.markup import Example, labels
from voice.language.lexicon import english
from voice.language.tokens import Utterance
from voice.nlu.parsers.model.decoding import Mark, TaggedClause

Row = tuple[str, str, str, str, str]


def label_sets() -> dict[str, list[str]]:
    """One head each, in the order of the model's output."""
    return {
        "opens": ["", "clause"],
        "link": ["", *labels()["links"]],
        "act": list(labels()["acts"]),
        "begins": ["", "span"],
        "role": ["", *labels()["roles"]],
    }


@dataclass(frozen=True)
class Target:
    said: Utterance
    rows: list[Row]
    """For each word, in the order of `label_sets`."""

    @property
    def clauses(self) -> list[TaggedClause]:
        clauses: list[TaggedClause] = []
        for at, (opens, link, act, begins, role) in enumerate(self.rows):
            clause = TaggedClause(at, at, link, act, ()) if opens else clauses.pop()
            marks = list(clause.marks)
            if role:
                marks.append(Mark(role, at if begins else marks.pop().start, at + 1))
            clauses.append(replace(clause, end=at + 1, marks=tuple(marks)))
        return clauses


def target_of(example: Example) -> Target:
    text, owners = "", list[tuple[int, int]]()
    for number, clause in enumerate(example):
        for place, piece in enumerate(clause.pieces):
            text += piece.text
            owners += [(number, place)] * len(piece.text)
        text += " "
        owners.append(owners[-1] if owners else (0, 0))
    said, rows, last = Utterance(text, english()), list[Row](), (-1, -1)
    for token in said.tokens:
        covered = owners[token.start : token.end]
        if rows and said.tokens[len(rows) - 1].start == token.start:
            covered = covered[-1:]  # The "is" of "[item it]'s".
        number, place = next((one for one in covered if example[one[0]].pieces[one[1]].role), covered[0])
        clause, role = example[number], example[number].pieces[place].role
        begins = bool(role) and (number, place) != last
        rows.append(("clause" if number != last[0] else "", clause.link, clause.act, "span" if begins else "", role))
        last = number, place
    return Target(said, rows)
