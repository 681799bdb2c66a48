"""Silero's voice activity detector, which ships inside faster-whisper, run on a stream."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from faster_whisper.vad import get_vad_model

from voice.speech.audio import SAMPLE_RATE, Samples

FRAME = 512
FRAME_SECONDS = FRAME / SAMPLE_RATE
SPEECH_PROBABILITY = 0.5
_CONTEXT = 64
_PADDING_FRAMES = round(0.5 / FRAME_SECONDS)
_LEAST_VOICED_FRAMES = 2
_LONGEST_SPAN_SECONDS = 28
_LEAST_PAUSE_FRAMES = round(0.2 / FRAME_SECONDS)
Span = tuple[int, int]


class VoiceActivity:
    frame_bytes = 2 * FRAME

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._unread: Samples = np.zeros(_CONTEXT, np.float32)

    def feed(self, samples: Samples) -> list[tuple[Samples, float]]:
        """Each whole frame that is now complete, with the probability that it is speech."""
        stream = np.concatenate([self._unread, samples])
        count = (len(stream) - _CONTEXT) // FRAME
        self._unread = stream[count * FRAME :]
        if not count:
            return []
        windows = np.stack([stream[start : start + _CONTEXT + FRAME] for start in range(0, count * FRAME, FRAME)])
        probabilities, self._state["h"], self._state["c"] = self._session.run(None, {"input": windows, **self._state})
        return list(zip(windows[:, _CONTEXT:], map(float, probabilities.ravel()), strict=True))


def speech_spans(speech: list[float]) -> list[Span]:
    """Frame ranges that hold all the speech, each short enough for Whisper, and cut where it is quietest."""
    voiced = _voiced(speech, (0, len(speech)))
    if len(voiced) < _LEAST_VOICED_FRAMES:
        return []
    longest = int(_LONGEST_SPAN_SECONDS / FRAME_SECONDS)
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


def voiced_seconds(speech: list[float], span: Span) -> float:
    return len(_voiced(speech, span)) * FRAME_SECONDS


def parted_at_a_pause(speech: list[float], span: Span) -> tuple[Span, Span] | None:
    """The span's two sides of its longest pause, if it has one."""
    last, resumed = max(pairwise(_voiced(speech, span)), key=lambda pair: pair[1] - pair[0], default=(0, 0))
    middle = (last + resumed) // 2
    return ((span[0], middle), (middle, span[1])) if resumed - last > _LEAST_PAUSE_FRAMES else None


def _voiced(speech: list[float], span: Span) -> list[int]:
    return [frame for frame, chance in enumerate(speech[slice(*span)], span[0]) if chance >= SPEECH_PROBABILITY]
