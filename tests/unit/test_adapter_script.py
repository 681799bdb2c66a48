"""The lines on which Whisper is adapted."""

import re
from itertools import islice
from random import Random

import pytest

from benchmarks.waking import VOICES
from training.adapter.prompts import Prompter
from training.adapter.script import Writer
from training.adapter.voices import PIPER
from voice.speech.options import SpeechOptions


@pytest.fixture(scope="module")
def lines():
    return list(islice(Writer(Random(0)).lines(), 300))


def test_the_marks_in_a_name_are_written_and_never_left_for_the_voice_to_read(lines):
    assert sum(".txt" in line.written for line in lines) > 20
    assert [line.said for line in lines if re.search(r"\w[./_]\w", line.said)] == []


def test_a_prompt_in_lower_case_is_followed_by_a_text_with_no_capitals_or_commas(lines):
    prompter = Prompter(Random(0))
    lower = [text for prompt, text in map(prompter.lesson, lines) if prompt.islower()]
    assert len(lower) > 30
    assert [text for text in lower if re.search("[A-Z,?!]", text)] == []


def test_the_voices_that_measure_it_dont_teach_it():
    assert set(VOICES) & set(PIPER) == {SpeechOptions().voice}
