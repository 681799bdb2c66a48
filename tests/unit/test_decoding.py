"""What the tagger is told of the workspace, and how its readings are ordered."""

import numpy as np
import pytest

from voice.language.lexicon import english
from voice.language.tokens import Utterance
from voice.nlu.parsers.model.decoding import Decoder
from voice.nlu.parsers.model.gazetteer import Gazetteer, features

KNOWN = Gazetteer(files={"brewpy", "brew"}, folders={"tea"}, symbols={"iscold", "tea", "in"}, branches={"fixlid"})
LABELS = {"link": [""], "act": ["show", "delete"], "role": ["", "item", "in"]}


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("read is cold in tea", ". S s . DS"),
        ("is_cold of brew dot pie", "S . F f f"),
        ("read brew.py", ". ."),
        ('find "is cold"', ". ."),
        ("it is, cold", ". . ."),
        ("merge fix slash lid", ". B b b"),
    ],
)
def test_the_words_that_spell_a_name(text, flags):
    rows = features(Utterance(text, english()), KNOWN)
    assert " ".join("".join(np.compress(row, list("FDSBfdsb"))) or "." for row in rows) == flags


def test_readings_come_likeliest_first_and_keep_to_their_acts_roles():
    chances = {
        "opens": [[0.01, 0.99], [0.99, 0.01]],
        "link": [[1], [1]],
        "act": [[0.6, 0.4], [0.6, 0.4]],
        "begins": [[1, 0], [0, 1]],
        "role": [[1, 0, 0], [0.02, 0.28, 0.7]],
    }
    decoder = Decoder(LABELS, {"show": ["item", "in"], "delete": ["item"]})
    taggings = decoder.taggings({head: np.array(rows) for head, rows in chances.items()})
    found = [(round(chance, 2), clause.act, clause.marks[0].role) for chance, (clause,) in taggings]
    assert found == [(0.42, "show", "in"), (0.17, "show", "item"), (0.11, "delete", "item")]
