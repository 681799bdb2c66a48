"""Say a line in one of several voices, in a room of its own."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig

from voice.speech.audio import SAMPLE_RATE, Samples, decode, resampled
from voice.speech.models import voice_file
from voice.speech.options import SpeechOptions

# The tests and benchmarks speak as en_US-john-medium and en_GB-cori-high, so those two must never be here.
PIPER = {"en_US-norman-medium": 0.32, "en_US-kristin-medium": 0.22, "en_US-ljspeech-medium": 0.16}
FLITE = {"awb": 0.1, "rms": 0.08, "slt": 0.07, "kal16": 0.05}
_PACES, _PITCHES, _LOUDNESS, _DECIBELS_ABOVE_NOISE = (0.8, 1.2), (0.88, 1.14), (0.1, 1), (10, 40)
_NOISY, _ECHOING, _MOST_QUIET_SECONDS, _MOST_SECONDS = 0.6, 0.2, 0.5, 60


class Voices:
    def __init__(self, seed: int) -> None:
        onnxruntime.set_seed(seed)
        self._chance = np.random.default_rng(seed)
        self._piper = {name: _loaded(voice_file(name, SpeechOptions().cache)) for name in PIPER}

    def say(self, text: str) -> Samples:
        chance, shares = self._chance, PIPER | FLITE
        name, pace = chance.choice(list(shares), p=list(shares.values())), chance.uniform(*_PACES)
        if piper := self._piper.get(name):
            manner = SynthesisConfig(length_scale=pace, noise_scale=chance.uniform(0.5, 0.9))
            speech = np.concatenate([chunk.audio_float_array for chunk in piper.synthesize(text, manner)])
            rate = piper.config.sample_rate
        else:
            line = ["flite", "-voice", name, "--setf", f"duration_stretch={pace}", "-t", text, "-o", "/dev/stdout"]
            speech = decode(subprocess.run(line, capture_output=True, check=True).stdout, _MOST_SECONDS)
            rate = SAMPLE_RATE
        return self._in_a_room(resampled(speech, round(rate * chance.uniform(*_PITCHES) / 100) * 100))

    def _in_a_room(self, speech: Samples) -> Samples:
        chance = self._chance
        sound: NDArray[np.floating] = np.pad(
            speech, (chance.random(2) ** 2 * _MOST_QUIET_SECONDS * SAMPLE_RATE).astype(int)
        )
        size = 1 << len(sound).bit_length()
        if chance.random() < _ECHOING:
            seconds = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
            echoes = chance.normal(0, chance.uniform(0.005, 0.04), len(seconds))
            echoes *= np.exp(-seconds / chance.uniform(0.02, 0.08))
            echoes[0] = 1
            sound = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(echoes, size))[: len(sound)]
        if chance.random() < _NOISY:
            spectrum = np.fft.rfft(chance.normal(0, 1, size))
            # From a hiss to a rumble.
            noise = np.fft.irfft(spectrum / (np.arange(len(spectrum)) + size / 200) ** chance.random())[: len(sound)]
            sound = sound + noise * sound.std() / noise.std() / 10 ** (chance.uniform(*_DECIBELS_ABOVE_NOISE) / 20)
        return np.asarray(sound * chance.uniform(*_LOUDNESS) / abs(sound).max(), np.float32)


def _loaded(model: Path) -> PiperVoice:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Each core records its own lines.
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
    return PiperVoice(config=config, session=onnxruntime.InferenceSession(str(model), options))
