"""The template search's short cuts change no reading."""

import random

import pytest

from chains.plan.references import Context
from tests.support.sentences import NAMES, TABLES
from voice.language.grammar import Grammar
from voice.nlu.grounding.discourse import Discourse, Memory
from voice.nlu.intent import Unparsed
from voice.nlu.parsers.templates.clauses import ClauseReader
from voice.nlu.parsers.templates.search import TemplateParser, best_reading

JOINTS = [" and ", ", ", " and then ", ". ", " ", " and also ", " please and "]


def test_plain_cuts_give_what_a_full_search_does(mapper):
    chance = random.Random(1)
    commands = [said for table in TABLES.values() for row in table for said in row.get("plans", ()) if len(said) < 40]
    opening = Discourse.opening(NAMES, Context(), Memory())
    for _ in range(60):
        text, slots = chance.choice(JOINTS).join(chance.sample(commands, 2)), mapper.reader(opening).slots
        sentence = slots.sentences.of(text, chance.random() < 0.3)
        found = TemplateParser().parse(Unparsed(sentence.span(0, len(sentence))), opening, slots)
        assert found == best_reading(sentence, ClauseReader(sentence, slots), opening).intent(text), text


@pytest.mark.parametrize(
    ("template", "fitting"),
    [
        ("a b c", {"a b c"}),
        (" [a] b  [c] ", {"b", "a b", "b c", "a b c"}),
        ("a b|c", {"a b", "c"}),
        ("a b;c", {"a b c", "c a b"}),
        ("(a b|c) <rule>", {"a b c", "c c"}),
        ("a[b] c", {"a c", "ab c"}),
    ],
)
def test_a_template_that_is_compiled_in_pieces_means_the_same(template, fitting):
    grammar = Grammar()
    grammar.add(template, None, {"rule": "c"})
    tried = ["a", "b", "c", "a b", "a c", "b c", "c c", "ab c", "abc", "a b c", "c a b", "a c b"]
    assert {said for said in tried if any(grammar.matches(said.split(), 0, {len(said.split())}))} == fitting
