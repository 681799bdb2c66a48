"""The wake phrase, with real Whisper and Piper. `make bench ARGS=waking` has hundreds of clips, in three voices."""

import pytest

from benchmarks.waking import wakes
from tests.e2e.test_hands_free import listening
from tests.support.speech import OPTIONS, of_type, send, spoken
from voice.speech.recognizer import Recognizer


@pytest.fixture(scope="module")
def recognizer(models):
    return Recognizer(models, OPTIONS.model_copy(update={"threads": 1}))


@pytest.mark.parametrize(
    ("text", "woken"),
    [
        ("Hey Saychain.", True),
        ("Okay, hey Saychain.", True),
        ("Hey, say Jane, are you coming?", False),
        ("Hey, say cheese!", False),
        ("Hey, how are you?", False),
    ],
)
def test_the_default_phrase_is_told_from_other_talk(recognizer, text, woken):
    assert wakes(recognizer, spoken(text)) is woken


def test_a_phrase_that_is_too_hard_to_hear_is_refused_and_the_old_one_still_works(server):
    with listening(server) as room:
        send(room.socket, type="preferences", wakePhrase="电脑你好", verbosity="tones")
        assert "too hard for me to hear" in room.until("error")["error"]["message"]
        assert (
            of_type(room.received, "preferences")[-1].items()
            >= {"wakePhrase": "hey Saychain", "verbosity": "tones"}.items()
        )
        assert room.turn("Hey Saychain, list the files.")["speech"] == "The workspace is empty."
