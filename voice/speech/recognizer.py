"""Whisper, tuned for short commands.

Whisper's encoder costs the same for two seconds of speech as for thirty. A shorter window is several times faster,
but can make the decoder repeat itself, so a doubtful result is decoded again on the full window.
"""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from threadpoolctl import threadpool_limits

from voice.speech.audio import SAMPLE_RATE, Samples, Unintelligible
from voice.speech.options import SpeechOptions
from voice.speech.vad import FRAME, FRAME_SECONDS, SPEECH_PROBABILITY, VoiceActivity

FULL_WINDOW_SECONDS = 30
_MARGIN_SECONDS = 2  # Speech that runs to the window's edge is taken to go on.
_PADDING_FRAMES = round(0.5 / FRAME_SECONDS)
_LEAST_VOICED_FRAMES = 3
_PROMPT_TOKENS = 120
_MOST_TOKENS = 448
_TOKENS_A_SECOND, _SPARE_TOKENS = 8, 12
_LEAST_LOG_PROBABILITY = -1.0


@dataclass(frozen=True)
class _Decoded:
    tokens: list[int]
    trusted: bool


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
        self._window = options.window_seconds
        multilingual = self.whisper.model.is_multilingual
        self._tokenizer = Tokenizer(self.whisper.hf_tokenizer, multilingual, task="transcribe", language="en")
        self._suppressed = list(get_suppressed_tokens(self._tokenizer, [-1]))

    def warm_up(self) -> None:
        VoiceActivity().feed(np.zeros(FRAME, np.float32))
        self._decode(np.zeros(SAMPLE_RATE, np.float32), self._window, [])

    def transcribe(self, samples: Samples, vocabulary: str = "") -> str:
        """The words said; empty if nobody spoke. Raises Unintelligible."""
        prompt = self._tokenizer.encode(f" {vocabulary}")[:_PROMPT_TOKENS] if vocabulary else []
        speech = [probability for _, probability in VoiceActivity().feed(samples)]
        pieces = (samples[start * FRAME : end * FRAME] for start, end in speech_spans(speech))
        return " ".join(self._transcribe_piece(piece, prompt) for piece in pieces).strip()

    def _transcribe_piece(self, samples: Samples, prompt: list[int]) -> str:
        attempts = [(FULL_WINDOW_SECONDS, prompt)]
        short = max(self._window, math.ceil(len(samples) / SAMPLE_RATE) + _MARGIN_SECONDS)
        if short < FULL_WINDOW_SECONDS:
            attempts.insert(0, (short, prompt))
        if prompt:  # A prompt can cause a loop at any window.
            attempts.append((FULL_WINDOW_SECONDS, []))
        for window, hint in attempts:
            decoded = self._decode(samples, window, hint)
            if decoded.trusted:
                return str(self._tokenizer.decode(decoded.tokens)).strip()
        raise Unintelligible

    def _decode(self, samples: Samples, window_seconds: int, hint: list[int]) -> _Decoded:
        prompt = self.whisper.get_prompt(self._tokenizer, hint, without_timestamps=True)
        # CTranslate2 decodes at most half of `max_length`, and counts the prompt in it.
        budget = min(_SPARE_TOKENS + int(len(samples) / SAMPLE_RATE * _TOKENS_A_SECOND), _MOST_TOKENS // 2)
        result = self.whisper.model.generate(
            self.whisper.encode(self._features(samples, window_seconds)),
            [prompt],
            beam_size=1,
            max_length=min(max(len(prompt) + budget, 2 * budget), _MOST_TOKENS),
            return_scores=True,
            suppress_tokens=self._suppressed,
        )[0]
        tokens = result.sequences_ids[0]
        sound = 0 < len(tokens) < budget - 1 and not loops(tokens)
        return _Decoded(tokens, sound and result.scores[0] >= _LEAST_LOG_PROBABILITY)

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


def speech_spans(speech: list[float]) -> list[tuple[int, int]]:
    """Frame ranges that hold all the speech, each short enough for Whisper, and cut where it is quietest."""
    voiced = [frame for frame, probability in enumerate(speech) if probability >= SPEECH_PROBABILITY]
    if len(voiced) < _LEAST_VOICED_FRAMES:
        return []
    longest = int((FULL_WINDOW_SECONDS - _MARGIN_SECONDS) / FRAME_SECONDS)
    spans, floor = [], 0
    while voiced:
        start = max(floor, voiced[0] - _PADDING_FRAMES)
        floor = voiced[-1] + 1 + _PADDING_FRAMES
        if floor - start > longest:
            floor = min(range(start + longest // 2, start + longest), key=lambda cut: sum(speech[cut - 4 : cut + 4]))
        last = max(frame for frame in voiced if frame < floor)
        spans.append((start, min(floor, last + 1 + _PADDING_FRAMES)))
        voiced = [frame for frame in voiced if frame >= floor]
    return spans


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
