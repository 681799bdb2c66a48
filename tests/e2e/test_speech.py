"""Whisper's fast path, turn detection and the model cache."""

import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import snapshot_download

from tests.support.server import wait_until
from tests.support.speech import OPTIONS, quiet, spoken
from voice.speech import models as store
from voice.speech.audio import Unintelligible
from voice.speech.queue import Abandoned, SpeechBusy, SpeechQueue, Urgency
from voice.speech.recognizer import Recognizer, loops, repeated_run, says_twice
from voice.speech.synthesizer import Synthesizer, breaths
from voice.speech.turns import Began, Segmenter, Stretch
from voice.speech.vad import speech_spans

SENTENCE = "Create a folder called reports."


@pytest.fixture(scope="module")
def recognizer(models):
    recognizer = Recognizer(models, OPTIONS)
    recognizer.warm_up()
    return recognizer


@pytest.fixture
def windows(recognizer, monkeypatch):
    """The seconds that the encoder is given, each time."""
    seen, encode = [], recognizer.whisper.encode
    monkeypatch.setattr(
        recognizer.whisper, "encode", lambda features: seen.append(features.shape[1] // 100) or encode(features)
    )
    return seen


def test_a_short_command_takes_one_short_window_and_silence_takes_none(recognizer, windows):
    assert recognizer.listen(quiet(5)).text == ""
    assert "folder called reports" in recognizer.listen(np.concatenate([quiet(20), spoken(SENTENCE)])).text.lower()
    assert len(windows) == 1 and windows[0] <= 5


@pytest.mark.parametrize("said", ["Undo that.", "List files."])
def test_a_few_words_are_heard_once_though_they_end_on_the_last_syllable(recognizer, said):
    clip = spoken(said)
    cut = clip[: np.flatnonzero(abs(clip) > 0.02)[-1]]
    assert recognizer.listen(cut, "I can list files or undo.").text.lower().rstrip(".") == said.lower().rstrip(".")


@pytest.mark.parametrize(
    ("text", "twice"),
    [("Undo that. Undo that.", True), ("Run the tests. Run the", True), ("Read a.txt. Read b.txt, please.", False)],
)
def test_starting_over_is_noticed(text, twice):
    assert says_twice(text) == twice


def test_the_prompt_brings_out_a_name(recognizer):
    clip = spoken("Open the kwilfeather folder.")
    assert "Kwillfether" not in recognizer.listen(clip).text
    assert "Kwillfether" in recognizer.listen(clip, "I can open things such as Kwillfether, notes.txt.").text


def test_a_barred_word_gives_way_to_the_next_likeliest_or_to_nothing(recognizer, monkeypatch):
    monkeypatch.setattr("voice.speech.recognizer._slurs", lambda: re.compile(r"(?i)\bgray\b"))
    recording = recognizer.listen(spoken("Create a folder called gray."))
    assert "folder called" in recording.text.lower()
    assert not any("gray" in text for text in [recording.text.lower(), *recording.others("")])
    monkeypatch.setattr("voice.speech.recognizer._slurs", lambda: re.compile(r"\w+"))
    with pytest.raises(Unintelligible):
        recognizer.listen(spoken(SENTENCE))


def test_a_loop_is_tried_again_on_the_full_window(recognizer, windows, monkeypatch):
    verdicts = iter([True, True, False])  # Whisper can't be made to loop at will.
    monkeypatch.setattr("voice.speech.recognizer.loops", lambda tokens: next(verdicts))
    assert "folder called reports" in recognizer.listen(spoken(SENTENCE), "reports").text.lower()
    assert windows[1:] == [10, 30]


def test_a_loop_that_stays_is_never_passed_on(recognizer, windows, monkeypatch):
    monkeypatch.setattr("voice.speech.recognizer.loops", lambda tokens: True)
    with pytest.raises(Unintelligible):
        recognizer.listen(spoken(SENTENCE), "reports")
    assert windows[1:] == [10, 30]


@pytest.mark.parametrize("fruit", [["carrots", "potatoes"], ["potatoes", "apples", "cherries", "oranges"]])
@pytest.mark.parametrize("pause", [0.05, 0.1, 0.4])
def test_a_sentence_that_is_like_the_one_before_is_not_left_out(recognizer, fruit, pause):
    sentences = (spoken(f"we will certainly need a large basket of {name},") for name in fruit)
    clip = np.concatenate([part for sentence in sentences for part in (sentence, quiet(pause))])
    text = recognizer.listen(
        clip, "notes.txt, list.txt, documents, create, delete, move, copy, folder, file, backup"
    ).text.lower()
    assert [name for name in fruit if name in text] == fruit


def test_speech_longer_than_whispers_window_is_all_there(recognizer):
    fruit = ["apples", "bananas", "cherries", "lemons", "oranges", "peaches", "potatoes"]
    clip = np.concatenate(
        [part for name in fruit for part in (spoken(f"Now I would like to buy some {name}."), quiet(3))]
    )
    assert len(clip) > 35 * 16000
    heard = recognizer.listen(clip).text.lower()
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


@pytest.mark.parametrize(
    ("tokens", "run"),
    [([1, 2, 3, 1, 2, 3, 1], [1, 2, 3]), ([1, 2, 3, 1, 2, 3], []), ([9, 1, 2, 1, 2, 1, 2], []), ([], [])],
)
def test_only_a_loop_from_the_start_gives_a_sentence(tokens, run):
    assert repeated_run(tokens) == run


def test_long_speech_is_cut_where_it_is_quiet():
    assert speech_spans([1.0] * 600 + [0.0] * 8 + [1.0] * 600) == [(0, 604), (604, 1224)]


def test_a_stretch_has_its_pre_roll_and_stretches_join_without_a_gap():
    segmenter = Segmenter(frame_seconds=0.05, most_seconds=1)
    speech = [0] * 20 + [1, 1, 0, 1] + [0] * 5 + [1] * 30 + [0] * 3
    events = list(filter(None, (segmenter.feed(frame, probability) for frame, probability in enumerate(speech))))
    assert [type(event) for event in events] == [Began, Stretch] * 2
    assert (events[1].frames, events[1].start, events[1].end) == (list(range(11, 26)), 1, pytest.approx(1.2))
    assert events[3].frames == list(range(26, 47))  # One frame past the limit, and no more.


def test_whisper_weighs_a_transcript_against_the_sound(recognizer):
    recording = recognizer.listen(spoken(SENTENCE))
    right, wrong = (sum(recording.surprises(text, "")) for text in (SENTENCE, "Delete a folder called reports."))
    others = recording.others("")
    assert (wrong > right + 8, min(others, key=others.get).rstrip(".")) == (True, SENTENCE.lower().rstrip("."))


def test_the_queue_serves_the_most_urgent_first_and_refuses_past_its_length():
    queue, served = SpeechQueue(most_jobs=2), []

    def work(job):
        with job.turn():
            served.append(job.urgency)

    with ExitStack() as stack:
        wanted = [Urgency.PREVIEW, Urgency.UPLOAD, Urgency.UPLOAD, Urgency.REPLY, Urgency.INTERRUPTION]
        jobs = [stack.enter_context(queue.admit(urgency)) for urgency in wanted]
        with pytest.raises(SpeechBusy):
            stack.enter_context(queue.admit(Urgency.UPLOAD))
        with ThreadPoolExecutor(len(jobs)) as pool, queue.turn(Urgency.UPLOAD):
            pool.map(work, jobs)
            wait_until(lambda: queue.waiting == len(jobs))
    assert served == [Urgency.INTERRUPTION, Urgency.REPLY, Urgency.UPLOAD, Urgency.UPLOAD, Urgency.PREVIEW]


def test_an_abandoned_job_leaves_the_queue_without_waiting_for_its_turn():
    queue = SpeechQueue(most_jobs=1)
    with ThreadPoolExecutor(1) as pool, queue.turn(Urgency.TURN):
        with queue.admit(Urgency.PREVIEW) as job:
            work = pool.submit(job.turn().__enter__)
            wait_until(lambda: queue.waiting == 1)
        assert (type(work.exception(timeout=20)), queue.waiting) == (Abandoned, 0)
        with queue.admit(Urgency.PREVIEW) as job:
            assert not job.abandoned


@pytest.mark.parametrize(
    ("phonemes", "lengths"),
    [
        ("", []),
        ("a" * 120, [120]),
        ("a" * 250, [120, 120, 10]),
        ("a" * 59 + "," + "aaaa " * 20, [60, 100]),
        ("a," + "aaaa " * 30, [117, 35]),  # A comma that early would leave a scrap.
    ],
)
def test_a_long_sentence_is_made_a_breath_at_a_time(phonemes, lengths):
    parts = ["".join(part) for part in breaths(list(phonemes))]
    assert (list(map(len, parts)), "".join(parts)) == (lengths, phonemes)


def test_a_phrase_is_made_once_for_each_speed(models):
    voice = Synthesizer(store.voice_file(OPTIONS.voice, OPTIONS.cache))
    slow, fast = (voice.speak("There is nothing to undo.", speed) for speed in (0.7, 1.6))
    assert (len(slow) > 1.3 * len(fast), voice.recall("There is nothing to undo.", 1.6), voice.recall("No.", 1)) == (
        True,
        fast,
        None,
    )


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
def die(source, tokenizer, out, adapter):
    (out / "model.bin").write_bytes(b"half")
    os.kill(os.getpid(), signal.SIGKILL)
models.convert = die
models.whisper_folder({str(checkpoint)!r}, pathlib.Path({str(tmp_path)!r}))
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120, check=False).returncode == -signal.SIGKILL
    converted = store.whisper_folder(str(checkpoint), tmp_path)
    assert "folder called report" in Recognizer(converted, OPTIONS).listen(spoken(SENTENCE)).text.lower()
    assert not list(tmp_path.glob("*.partial"))
    assert store.whisper_folder(str(converted), tmp_path) == converted
    assert "torch" not in sys.modules


def test_the_adapter_is_merged_into_the_default_model_and_teaches_it_to_write_commands(models):
    plain = store.whisper_folder(OPTIONS.model, OPTIONS.cache, adapted=False)
    said = {
        "Hey Saychain, list the files.": "Hey Saychain, list the files.",
        "Append milk to shopping dot T X T.": "Append milk to shopping.txt.",
        "Rename main dot pie to app dot pie.": "Rename main.py to app.py.",
    }

    def surprise(folder):
        recognizer = Recognizer(folder, OPTIONS.model_copy(update={"threads": 1}))
        total = sum(sum(recognizer.skim(spoken(aloud)).surprises(text, "")) for aloud, text in said.items())
        return recognizer.is_adapted, total

    (is_adapted, with_it), (plain_is_adapted, without) = surprise(models), surprise(plain)
    assert (is_adapted, plain_is_adapted) == (True, False)
    assert with_it < without / 3


def test_a_new_adapter_isnt_served_from_an_old_conversion_and_no_other_model_gets_one(monkeypatch, tmp_path):
    before = store.whisper_name(OPTIONS.model, adapted=True)
    (tmp_path / "adapter").write_bytes(b"another")
    monkeypatch.setattr(store, "ADAPTER", tmp_path / "adapter")
    assert len({before, store.whisper_name(OPTIONS.model, adapted=True), OPTIONS.model}) == 3
    assert store.whisper_name("openai/whisper-tiny", adapted=True) == "openai/whisper-tiny"


def test_a_folder_that_is_no_whisper_model_is_named(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(store.ModelUnavailable, match="isn't a Whisper model"):
        store.whisper_folder(str(tmp_path), tmp_path / "cache")
