"""How often the wake phrase wakes it, and how often other talk does, in three synthetic voices."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import onnxruntime
import yaml
from piper import PiperConfig, PiperVoice, SynthesisConfig

from gateway import settings
from gateway.audio.waking import DEFAULT_PHRASE, spot
from voice.speech.audio import SAMPLE_RATE, Samples, resampled
from voice.speech.models import voice_file, whisper_folder
from voice.speech.options import SpeechOptions
from voice.speech.recognizer import Recognizer
from voice.speech.synthesizer import pronounce

VOICES = ["en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high"]
SENTENCES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
CALLS = 20
_PACES, _PITCHES, _LOUDNESS, _DECIBELS_ABOVE_NOISE = (0.9, 1.3), (0.94, 1.06), (0.1, 0.8), (15, 40)


def clips(voice: str, texts: Sequence[str], seed: int = 3) -> Iterator[Samples]:
    """Each at its own pace, pitch and loudness, in its own noise."""
    onnxruntime.set_seed(seed)
    model, chance = voice_file(voice, SpeechOptions().cache), np.random.default_rng(seed)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
    piper = PiperVoice(config=config, session=onnxruntime.InferenceSession(str(model), options))
    for text in texts:
        chunks = piper.synthesize(text, SynthesisConfig(length_scale=chance.uniform(*_PACES)))
        speech = np.concatenate([chunk.audio_float_array for chunk in chunks]) * chance.uniform(*_LOUDNESS)
        speech = resampled(speech, round(config.sample_rate * chance.uniform(*_PITCHES) / 100) * 100)
        level = np.sqrt(np.mean(speech**2)) / 10 ** (chance.uniform(*_DECIBELS_ABOVE_NOISE) / 20)
        padded = np.pad(speech, (SAMPLE_RATE // 2, SAMPLE_RATE // 10))
        yield (padded + chance.normal(0, level, len(padded))).astype(np.float32)


def wakes(recognizer: Recognizer, clip: Samples, phrase: str = DEFAULT_PHRASE) -> bool:
    return spot(recognizer, clip, phrase, pronounce, nullcontext) is not None


def main() -> None:
    options = settings.load().speech
    recognizer = Recognizer(whisper_folder(options.model, options.cache, options.adapted), options)
    kinds = SENTENCES | {"calls": list(islice(cycle(SENTENCES["calls"]), CALLS))}
    print(f"\nWoken by, with {options.model} (goals: 19 calls in 20, and 1 in 100 of the rest)")
    print(f"{'':24}" + "".join(f"{kind:>20}" for kind in ("calls", "near misses", "ordinary talk")))
    mistakes = []
    for voice in VOICES:
        row = f"{voice:24}"
        for kind, texts in kinds.items():
            woken, seconds = 0, []
            for text, clip in zip(texts, clips(voice, texts), strict=True):
                began = time.perf_counter()
                woken += (woke := wakes(recognizer, clip))
                seconds.append(time.perf_counter() - began)
                if woke != (kind == "calls"):
                    mistakes.append(f"{voice} {'woke for' if woke else 'slept through'}: {text}")
            row += f"{woken:>5}/{len(texts)} {np.median(seconds) * 1000:>8.0f} ms"
        print(row)
    print(*mistakes, sep="\n")
