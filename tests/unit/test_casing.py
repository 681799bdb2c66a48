import pytest

from voice.language.lexicon import english
from voice.nlu.grounding.casing import parted, recased


@pytest.mark.parametrize(
    ("text", "casing", "written"),
    [
        ("north rim", "with a capital r", "north Rim"),
        ("javascript", "with capital J and capital S", "JavaScript"),
        ("rome", "with a capital", "Rome"),
        ("todo", "all caps please", "TODO"),
        ("Acme", "no capital letters", "acme"),
        ("bed label", "in camel case", "bedLabel"),
        ("rome", "with a capital z", None),
        ("rome", "in italics", None),
    ],
)
def test_a_text_gets_the_capitals_that_were_asked_for(text, casing, written):
    assert recased(text, casing, english().spelling) == written


@pytest.mark.parametrize(
    ("said", "text"), [("oslo, in capitals", "oslo"), ("a city with a capital", "a city with a capital")]
)
def test_only_plain_words_about_capitals_are_cut_off_a_text(said, text):
    assert parted(said)[0] == text
