"""Whisper, tuned for short commands.

Whisper's encoder costs the same for two seconds of speech as for thirty. So only the speech is encoded, with a moment
after it. The decoder repeats itself unless it sees a long silence, so it is given one that was encoded beforehand. A
doubtful result is decoded again on a window that is all real, and then on the full one.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path

import numpy as np
import yaml
from ctranslate2 import StorageView
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from threadpoolctl import threadpool_limits

from voice.speech.audio import SAMPLE_RATE, Samples, Unintelligible
from voice.speech.models import ADAPTER_MARK
from voice.speech.options import SpeechOptions
from voice.speech.queue import Turn
from voice.speech.vad import FRAME, Span, VoiceActivity, parted_at_a_pause, speech_spans, voiced_seconds

FULL_WINDOW_SECONDS = 30
_MARGIN_SECONDS = 2  # Speech that runs to the window's edge is taken to go on.
_LEAST_SECONDS, _STATES_A_SECOND = 3, 50
_WORTH_A_TRY = 0.7
"""Past this share of the window, too little is saved to risk a second attempt."""
_PROMPT_TOKENS = 160
_MOST_TOKENS = 448
_TOKENS_A_SECOND, _SPARE_TOKENS = 8, 12
_LEAST_CLIPPED_SECONDS, _LEAST_CHARACTERS_A_SECOND, _LEAST_GAIN = 2.5, 11, 1.3
_SAID_FOR_A_DOT = 6
_BEAM, _IDLE_MARKS = 8, re.compile("[A-Z,?!]")


@dataclass(frozen=True)
class _Decoded:
    tokens: list[int]
    surprise: float
    """Minus the logarithm of their probability."""
    trusted: bool


@dataclass(frozen=True)
class Encoded:
    states: StorageView
    samples: Samples
    window_seconds: int
    """Of real encoding. Any states after those are borrowed."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE


@dataclass(frozen=True)
class _Piece:
    encoded: Encoded
    decoded: _Decoded


@dataclass(frozen=True)
class Recording:
    """What was said. The encoder's work is kept, so listening again costs only the decoder's."""

    text: str
    surprise: float
    _recognizer: Recognizer
    _pieces: list[Encoded]
    _turn: Turn

    @property
    def can_be_replayed(self) -> bool:
        return len(self._pieces) == 1

    def taking(self, turn: Turn) -> Recording:
        return replace(self, _turn=turn)

    def others(self, vocabulary: str) -> dict[str, float]:
        """The likeliest transcripts by a wider search, each with its surprise."""
        with self._turn():
            return self._recognizer.search(self._pieces[0], vocabulary)

    def surprises(self, text: str, vocabulary: str) -> list[float]:
        """How unlike the sound each character of the text is. Their sum is the text's surprise."""
        with self._turn():
            return self._recognizer.weigh(self._pieces[0], text, vocabulary)


class Recognizer:
    def __init__(self, folder: Path, options: SpeechOptions) -> None:
        # After the spectrogram, NumPy's idle threads would spin on the cores that the encoder needs.
        threadpool_limits(1, "blas")
        device, _, index = options.device.partition(":")
        self.whisper = WhisperModel(
            str(folder),
            device=device,
            device_index=int(index or 0),
            compute_type=options.compute_type,
            cpu_threads=options.threads or min(4, _usable_cores()),
        )
        self._window, self.is_adapted = options.window_seconds, (folder / ADAPTER_MARK).exists()
        multilingual = self.whisper.model.is_multilingual
        self._tokenizer = Tokenizer(self.whisper.hf_tokenizer, multilingual, task="transcribe", language="en")
        self._suppressed = list(get_suppressed_tokens(self._tokenizer, [-1]))
        tokens = self.whisper.hf_tokenizer.get_vocab().items()
        self._marks = [number for token, number in tokens if number < self._tokenizer.eot and _IDLE_MARKS.search(token)]

    @cached_property
    def _silence(self) -> Samples:
        """The encoder's states for a window in which a sound soon stops."""
        sound = np.random.default_rng(0).normal(0, 0.1, SAMPLE_RATE).astype(np.float32)
        return np.array(self.whisper.encode(self._features(np.pad(sound, (0, SAMPLE_RATE // 2)), self._window)))

    def warm_up(self) -> None:
        VoiceActivity().feed(np.zeros(FRAME, np.float32))
        self._decode(self.encode(np.zeros(SAMPLE_RATE, np.float32), self.windows(1)[0]), [])

    def listen(self, samples: Samples, vocabulary: str = "", turn: Turn = nullcontext) -> Recording:
        """Its text is empty if nobody spoke. Raises Unintelligible."""
        speech = [probability for _, probability in VoiceActivity().feed(samples)]

        def hear(span: Span) -> _Piece:
            return self._listen_to_piece(samples[span[0] * FRAME : span[1] * FRAME], self._hint(vocabulary), turn)

        heard = [piece for span in speech_spans(speech) for piece in self._unclipped(hear(span), span, speech, hear)]
        encoded = [piece.encoded for piece in heard]
        return Recording(self._joined(heard), sum(piece.decoded.surprise for piece in heard), self, encoded, turn)

    def skim(self, samples: Samples, turn: Turn = nullcontext) -> Recording:
        """A few seconds, only for weighing a text against. Its own text is empty."""
        with turn():
            return Recording("", 0, self, [self.encode(samples, self._window)], turn)

    def study(self, samples: Samples, turn: Turn = nullcontext) -> Recording:
        """The same on the full window, with what Whisper writes unprompted, however doubtful."""
        with turn():
            encoded = self.encode(samples, FULL_WINDOW_SECONDS)
        with turn():
            (decoded,) = self._decode(encoded, [])
        return Recording(self._text(decoded.tokens), decoded.surprise, self, [encoded], turn)

    def search(self, encoded: Encoded, vocabulary: str) -> dict[str, float]:
        if encoded.window_seconds < self._window:
            encoded = self.encode(encoded.samples, self.windows(encoded.seconds)[1])
        # Otherwise most of the beam would go to one sentence, with its capitals and commas in several places.
        found = self._decode(encoded, self._hint(vocabulary.lower()), _BEAM, self._marks)
        return {
            self._text(one.tokens): one.surprise for one in reversed(found) if one.trusted and not self._slurs_in(one)
        }

    def weigh(self, encoded: Encoded, text: str, vocabulary: str) -> list[float]:
        written = self.whisper.hf_tokenizer.encode(f" {text}", add_special_tokens=False)
        prompt = self.whisper.get_prompt(self._tokenizer, self._hint(vocabulary))
        frames = round(min(encoded.seconds, 1) * self.whisper.frames_per_second)  # For timings, which aren't used.
        (aligned,) = self.whisper.model.align(encoded.states, prompt, [written.ids], frames)
        surprises = [0.0] * len(text)
        for (_, end), probability in zip(written.offsets, aligned.text_token_probs, strict=True):
            surprises[max(end - 2, 0)] -= math.log(max(probability, 1e-12))
        return surprises

    def _hint(self, vocabulary: str) -> list[int]:
        return list(self._tokenizer.encode(f" {vocabulary}")[-_PROMPT_TOKENS:]) if vocabulary else []

    def _text(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens)).strip()

    def _slurs_in(self, decoded: _Decoded) -> list[int]:
        """The tokens that they start with, in either case."""
        words = (word.lower() for word in _slurs().findall(self._text(decoded.tokens)))
        return [self._tokenizer.encode(f" {form}")[0] for word in words for form in (word, word.capitalize())]

    def _joined(self, pieces: Sequence[_Piece]) -> str:
        return " ".join(self._text(piece.decoded.tokens) for piece in pieces)

    def _unclipped(
        self, whole: _Piece, span: Span, speech: list[float], hear: Callable[[Span], _Piece]
    ) -> list[_Piece]:
        """Whisper may leave out a sentence that is like the one before. Too few words for the speech give that away."""
        seconds, length = voiced_seconds(speech, span), _length_as_said(self._joined([whole]))
        sparse = seconds >= _LEAST_CLIPPED_SECONDS and length < seconds * _LEAST_CHARACTERS_A_SECOND
        if not sparse or not (halves := parted_at_a_pause(speech, span)):
            return [whole]
        try:
            pieces = [hear(half) for half in halves]
        except Unintelligible:
            return [whole]
        if _length_as_said(self._joined(pieces)) < length * _LEAST_GAIN:  # A slow speaker.
            return [whole]
        return [
            one
            for piece, half in zip(pieces, halves, strict=True)
            for one in self._unclipped(piece, half, speech, hear)
        ]

    def _listen_to_piece(self, samples: Samples, prompt: list[int], turn: Turn) -> _Piece:
        attempts = [(window, prompt) for window in self.windows(len(samples) / SAMPLE_RATE)]
        if prompt:  # A prompt can cause a loop at any window.
            attempts.append((FULL_WINDOW_SECONDS, []))
        encoded = None
        for window, hint in attempts:
            if encoded is None or encoded.window_seconds != window:
                with turn():
                    encoded = self.encode(samples, window)
            with turn():
                (decoded,) = self._decode(encoded, hint)
                if barred := self._slurs_in(decoded):
                    (decoded,) = self._decode(encoded, hint, 1, barred)
            if window < self._window and not decoded.trusted:
                decoded = self._said_once(decoded)
            stutters = window < self._window and says_twice(self._text(decoded.tokens))
            if decoded.trusted and not (stutters or self._slurs_in(decoded)):
                return _Piece(encoded, decoded)
        raise Unintelligible

    def _said_once(self, decoded: _Decoded) -> _Decoded:
        """Borrowed silence may not stop the decoder, which then goes round a whole sentence until it is cut off."""
        once = repeated_run(decoded.tokens)
        if not self._text(once).endswith((".", "?")) or decoded.surprise > len(once):
            return decoded
        return _Decoded(once, decoded.surprise, trusted=True)

    def windows(self, seconds: float) -> list[int]:
        """The quickest first. On a GPU, the encoder is no cost worth saving."""
        usual = min(max(self._window, math.ceil(seconds) + _MARGIN_SECONDS), FULL_WINDOW_SECONDS)
        least = max(_LEAST_SECONDS, int(seconds) + _MARGIN_SECONDS)
        is_quicker = least <= self._window * _WORTH_A_TRY and self.whisper.model.device == "cpu"
        return list(dict.fromkeys([least if is_quicker else usual, usual, FULL_WINDOW_SECONDS]))

    def encode(self, samples: Samples, window_seconds: int) -> Encoded:
        states = self.whisper.encode(self._features(samples, window_seconds))
        if window_seconds < self._window:
            rest = self._silence[:, window_seconds * _STATES_A_SECOND :]
            states = StorageView.from_array(np.concatenate([np.array(states), rest], axis=1))
        return Encoded(states, samples, window_seconds)

    def _decode(self, encoded: Encoded, hint: list[int], beam: int = 1, barred: Sequence[int] = ()) -> list[_Decoded]:
        prompt = self.whisper.get_prompt(self._tokenizer, hint, without_timestamps=True)
        # CTranslate2 decodes at most half of `max_length`, and counts the prompt in it.
        budget = min(_SPARE_TOKENS + int(encoded.seconds * _TOKENS_A_SECOND), _MOST_TOKENS // 2)
        result = self.whisper.model.generate(
            encoded.states,
            [prompt],
            beam_size=beam,
            num_hypotheses=beam,
            length_penalty=0,
            max_length=min(max(len(prompt) + budget, 2 * budget), _MOST_TOKENS),
            return_scores=True,
            suppress_tokens=[*self._suppressed, *barred],
        )[0]
        return [
            _Decoded(tokens, -score, 0 < len(tokens) < budget - 1 and not loops(tokens) and -score <= len(tokens) + 1)
            for tokens, score in zip(result.sequences_ids, result.scores, strict=True)
        ]

    def _features(self, samples: Samples, window_seconds: int) -> Samples:
        """The spectrogram of the speech, then of silence up to the window's end."""
        extractor = self.whisper.feature_extractor
        features = extractor(samples, padding=2 * extractor.n_fft)
        frames = window_seconds * self.whisper.frames_per_second
        padded: Samples = np.pad(features[:, :frames], ((0, 0), (0, max(0, frames - features.shape[1]))), mode="edge")
        return padded


def loops(tokens: list[int]) -> bool:
    """Whether a run of tokens repeats, back to back, more than people repeat themselves."""
    for period in range(1, len(tokens) // 2 + 1):
        repeats = 6 if period == 1 else 4 if period == 2 else 3
        streak = 0
        for token, earlier in zip(tokens[period:], tokens, strict=False):
            streak = streak + 1 if token == earlier else 0
            if streak >= period * (repeats - 1):
                return True
    return False


def repeated_run(tokens: list[int]) -> list[int]:
    """The shortest run that makes up all the tokens, more than twice over. Empty if there is none."""
    periods = range(1, (len(tokens) + 1) // 2)
    return next((tokens[:period] for period in periods if tokens[period:] == tokens[:-period]), [])


def says_twice(text: str) -> bool:
    """Whether it starts over after a stop, as in "Undo that. Undo that." """
    first, *others = (re.findall(r"\w+", sentence.lower()) for sentence in re.split(r"[.!?,](?:\s|$)", text))
    return any(words and (words[:2] == first[:2] or words == first[-len(words) :]) for words in others)


def _length_as_said(text: str) -> int:
    """The dot of a file's name is a word, and the letters after it are often said one by one."""
    return len(text) + _SAID_FOR_A_DOT * len(re.findall(r"\.\w", text))


@cache
def _slurs() -> re.Pattern[str]:
    listed = yaml.safe_load(files("voice.speech").joinpath("slurs.yaml").read_bytes())
    return re.compile(rf"\b(?:{'|'.join(listed)})\b", re.IGNORECASE)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
