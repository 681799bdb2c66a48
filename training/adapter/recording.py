"""Record lines, and keep the encoder's states for each. The encoder isn't trained, so it need only run once."""

from __future__ import annotations

import pickle
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from training.adapter.script import Line, Writer
from training.adapter.voices import Voices
from voice.speech.audio import SAMPLE_RATE
from voice.speech.models import whisper_folder
from voice.speech.options import SpeechOptions
from voice.speech.recognizer import FULL_WINDOW_SECONDS, Recognizer

REEL = 250
_MOST_SECONDS, _SECOND_HEARINGS, _ON_THE_FULL_WINDOW, _CALLS_ON_THE_FULL_WINDOW = 8, 0.2, 0.01, 0.15


@dataclass(frozen=True)
class Clip:
    line: Line
    states: NDArray[np.float16]


def record(file: Path, seed: int) -> Path:
    """One reel of clips, each on one of the windows that the recognizer would show Whisper."""
    if file.exists():
        return file
    options, chance = SpeechOptions(threads=1), Random(seed)
    recognizer = Recognizer(whisper_folder(options.model, options.cache, adapted=False), options)
    voices, clips = Voices(seed), []
    for line in islice(Writer(chance).lines(), REEL):
        samples = voices.say(line.said)
        if (seconds := len(samples) / SAMPLE_RATE) > _MOST_SECONDS:
            continue
        window = recognizer.windows(seconds)[0] if chance.random() > _SECOND_HEARINGS else options.window_seconds
        if chance.random() < (_CALLS_ON_THE_FULL_WINDOW if line.call else _ON_THE_FULL_WINDOW):
            window = FULL_WINDOW_SECONDS
        clips.append(Clip(line, np.array(recognizer.encode(samples, window).states)[0].astype(np.float16)))
    file.write_bytes(pickle.dumps(clips))
    return file
