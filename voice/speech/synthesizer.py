"""Piper, and the phonemes of its espeak, by which names are compared."""

from __future__ import annotations

import json
import re
import threading
from collections import OrderedDict
from contextlib import nullcontext
from functools import cache, lru_cache
from pathlib import Path

import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.phonemize_espeak import EspeakPhonemizer

from voice.speech.queue import Turn

_REMEMBERED_BYTES = 16 * 2**20
_ESPEAK = threading.Lock()  # espeak has one global state, and both users of it are here.


class Synthesizer:
    def __init__(self, model: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Idle threads that spin would take the cores from Whisper and from the chain.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._voice = PiperVoice(
            config=PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes())),
            session=onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"]),
        )
        self.sample_rate = self._voice.config.sample_rate
        self._recent: OrderedDict[tuple[str, float], bytes] = OrderedDict()
        self._remembering = threading.Lock()

    def recall(self, text: str, speed: float) -> bytes | None:
        with self._remembering:
            if (text, speed) in self._recent:
                self._recent.move_to_end((text, speed))
            return self._recent.get((text, speed))

    def speak(self, text: str, speed: float = 1, turn: Turn = nullcontext) -> bytes:
        """Mono PCM16 at `sample_rate`."""
        # Piper reads [[ ]] as raw phonemes, and the text may come from a file.
        with _ESPEAK:
            sentences = self._voice.phonemize(text.replace("[", " ").replace("]", " "))
        pcm, pace = bytearray(), SynthesisConfig(length_scale=self._voice.config.length_scale / speed)
        for phonemes in filter(None, sentences):
            with turn():
                audio = self._voice.phoneme_ids_to_audio(self._voice.phonemes_to_ids(phonemes), pace)
            assert not isinstance(audio, tuple)
            pcm += (audio * (0.9 * 32767 / max(float(abs(audio).max()), 0.05))).astype("<i2").tobytes()
        with self._remembering:
            self._recent[text, speed] = bytes(pcm)
            while sum(map(len, self._recent.values())) > _REMEMBERED_BYTES:
                self._recent.popitem(last=False)
        return bytes(pcm)


@cache
def _phonemizer() -> EspeakPhonemizer:
    return EspeakPhonemizer()


@lru_cache(maxsize=20_000)
def pronounce(words: str) -> str:
    """How the words sound, without stress or spaces. It needs no model."""
    with _ESPEAK:
        sentences = _phonemizer().phonemize("en-us", words)
    return re.sub(r"[ˈˌː\s.,;:!?]", "", "".join(phoneme for sentence in sentences for phoneme in sentence))
