"""Whisper's fast path, turn detection and the model cache."""

import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import snapshot_download

from tests.support.speech import OPTIONS, quiet, spoken
from voice.speech import models as store
from voice.speech.audio import Unintelligible
from voice.speech.recognizer import Recognizer, loops, speech_spans
from voice.speech.turns import TurnDetector, TurnEnded, TurnStarted, TurnTooLong

SENTENCE = "Create a folder called reports."


@pytest.fixture(scope="module")
def recognizer(models):
    return Recognizer(models, OPTIONS)


@pytest.fixture
def windows(recognizer, monkeypatch):
    """The seconds that the encoder is given, each time."""
    seen, encode = [], recognizer.whisper.encode
    monkeypatch.setattr(
        recognizer.whisper, "encode", lambda features: seen.append(features.shape[1] // 100) or encode(features)
    )
    return seen


def test_a_short_command_takes_one_short_window_and_silence_takes_none(recognizer, windows):
    assert recognizer.transcribe(quiet(5)) == ""
    assert "folder called reports" in recognizer.transcribe(np.concatenate([quiet(20), spoken(SENTENCE)])).lower()
    assert windows == [10]


def test_the_prompt_brings_out_a_name(recognizer):
    clip = spoken("Open the kwilfeather folder.")
    assert "Kwillfether" not in recognizer.transcribe(clip)
    assert "Kwillfether" in recognizer.transcribe(clip, "I can open things such as Kwillfether, notes.txt.")


def test_a_loop_is_tried_again_on_the_full_window(recognizer, windows, monkeypatch):
    verdicts = iter([True, False])  # Whisper can't be made to loop at will.
    monkeypatch.setattr("voice.speech.recognizer.loops", lambda tokens: next(verdicts))
    assert "folder called reports" in recognizer.transcribe(spoken(SENTENCE), "reports").lower()
    assert windows == [10, 30]


def test_a_loop_that_stays_is_never_passed_on(recognizer, windows, monkeypatch):
    monkeypatch.setattr("voice.speech.recognizer.loops", lambda tokens: True)
    with pytest.raises(Unintelligible):
        recognizer.transcribe(spoken(SENTENCE), "reports")
    assert windows == [10, 30, 30]


def test_speech_longer_than_whispers_window_is_all_there(recognizer):
    fruit = ["apples", "bananas", "cherries", "lemons", "oranges", "peaches", "potatoes"]
    clip = np.concatenate(
        [part for name in fruit for part in (spoken(f"Now I would like to buy some {name}."), quiet(3))]
    )
    assert len(clip) > 35 * 16000
    heard = recognizer.transcribe(clip).lower()
    assert [name for name in fruit if name in heard] == fruit


@pytest.mark.parametrize(
    ("tokens", "looping"),
    [
        ([1, 2, 3], False),
        ([1, 1, 1], False),
        ([1] * 6, True),
        ([9, *[1, 2] * 4], True),
        ([1, 2, 3, 4, 5, 6] * 2, False),
        ([1, 2, 3, 4, 5, 6] * 3, True),
    ],
)
def test_what_counts_as_a_loop(tokens, looping):
    assert loops(tokens) == looping


def test_long_speech_is_cut_where_it_is_quiet():
    assert speech_spans([1.0] * 600 + [0.0] * 8 + [1.0] * 600) == [(0, 604), (604, 1224)]


def test_a_turn_has_its_pre_roll_and_survives_a_short_pause():
    detector = TurnDetector(frame_seconds=0.1, silence_seconds=0.3, most_seconds=2)
    speech = [0] * 10 + [1, 1, 0, 0, 1] + [0] * 5 + [1] * 30 + [0] * 3
    events = list(filter(None, (detector.feed(frame, probability) for frame, probability in enumerate(speech))))
    assert events == [TurnStarted(), TurnEnded(list(range(6, 18))), TurnStarted(), TurnTooLong()]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """A local Whisper checkpoint in half precision, with no tokenizer of its own, as fine-tuned ones often are."""
    source, folder = (
        snapshot_download("openai/whisper-tiny", allow_patterns=["config.json", "model.safetensors"]),
        tmp_path_factory.mktemp("tiny"),
    )
    shutil.copy(f"{source}/config.json", folder)
    weights = safetensors.numpy.load_file(f"{source}/model.safetensors")
    safetensors.numpy.save_file(
        {name: value.astype(np.float16) for name, value in weights.items()}, folder / "model.safetensors"
    )
    return folder


def test_a_killed_conversion_leaves_no_broken_cache(checkpoint, tmp_path):
    script = f"""
import os, pathlib, signal
from voice.speech import models
def die(source, tokenizer, out):
    (out / "model.bin").write_bytes(b"half")
    os.kill(os.getpid(), signal.SIGKILL)
models.convert = die
models.whisper_folder({str(checkpoint)!r}, pathlib.Path({str(tmp_path)!r}))
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120, check=False).returncode == -signal.SIGKILL
    converted = store.whisper_folder(str(checkpoint), tmp_path)
    assert "folder called report" in Recognizer(converted, OPTIONS).transcribe(spoken(SENTENCE)).lower()
    assert not list(tmp_path.glob("*.partial"))
    assert store.whisper_folder(str(converted), tmp_path) == converted
    assert "torch" not in sys.modules


def test_a_folder_that_is_no_whisper_model_is_named(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(store.ModelUnavailable, match="isn't a Whisper model"):
        store.whisper_folder(str(tmp_path), tmp_path / "cache")
