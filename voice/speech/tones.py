"""Short signals, which take less time than words and need no model."""

from __future__ import annotations

from functools import cache
from typing import Literal

import numpy as np

Tone = Literal["started", "step", "done", "failed", "missed", "asleep", "awake"]
TONE_RATE = 22_050
_NOTE_SECONDS, _LOUDNESS = 0.07, 0.2
_HERTZ: dict[Tone, tuple[int, ...]] = {
    "started": (880,),
    "step": (660,),
    "done": (660, 990),
    "failed": (330, 247, 247),
    "missed": (294,),
    "asleep": (784, 587, 392),
    "awake": (392, 587, 784),
}


@cache
def tone(name: Tone) -> bytes:
    """Mono PCM16."""
    times = np.arange(round(_NOTE_SECONDS * TONE_RATE)) / TONE_RATE
    notes = [np.sin(2 * np.pi * hertz * times) * np.hanning(len(times)) for hertz in _HERTZ[name]]
    return (np.concatenate(notes) * _LOUDNESS * 32767).astype("<i2").tobytes()
