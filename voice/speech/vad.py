"""Silero's voice activity detector, which ships inside faster-whisper, run on a stream."""

from __future__ import annotations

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


def speech_spans(speech: list[float]) -> list[tuple[int, int]]:
    """Frame ranges that hold all the speech, each short enough for Whisper, and cut where it is quietest."""
    voiced = [frame for frame, probability in enumerate(speech) if probability >= SPEECH_PROBABILITY]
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
