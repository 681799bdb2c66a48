"""Collect a socket's audio into utterances: between a key's press and release, or between pauses."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from voice.speech.audio import SAMPLE_RATE, AudioTooLong, Samples, from_pcm16
from voice.speech.echo import EchoGuard
from voice.speech.turns import TurnDetector, TurnEnded, TurnStarted, TurnTooLong


@dataclass(frozen=True)
class Spoken:
    samples: Samples
    began_at: float
    may_be_echo: bool = False


class PushToTalk:
    def __init__(self, most_seconds: float, began_at: float) -> None:
        self._pcm, self._most_seconds, self._began_at = bytearray(), most_seconds, began_at

    def feed(self, data: bytes) -> None:
        if not self._too_long:
            self._pcm += data

    def release(self) -> Spoken | AudioTooLong:
        return (
            AudioTooLong(self._most_seconds) if self._too_long else Spoken(from_pcm16(bytes(self._pcm)), self._began_at)
        )

    @property
    def _too_long(self) -> bool:
        return len(self._pcm) > self._most_seconds * SAMPLE_RATE * 2


class HandsFree:
    def __init__(self, silence_seconds: float, most_seconds: float, echo: EchoGuard) -> None:
        from voice.speech.vad import FRAME_SECONDS, VoiceActivity  # It loads faster-whisper, which is slow to import.

        self._frame_seconds, self._most_seconds, self._echo = FRAME_SECONDS, most_seconds, echo
        self._activity = VoiceActivity()
        self._turns = TurnDetector[Samples](FRAME_SECONDS, silence_seconds, most_seconds)
        self._odd_byte, self._began_at, self._overlapped = b"", 0.0, False

    def hear(self, data: bytes) -> list[tuple[Samples, float]]:
        """The blocking half of the work."""
        data, self._odd_byte = self._odd_byte + data, b""
        if len(data) % 2:
            self._odd_byte = data[-1:]
        return self._activity.feed(from_pcm16(data))

    def utterances(self, frames: list[tuple[Samples, float]], now: float) -> list[Spoken | AudioTooLong]:
        found: list[Spoken | AudioTooLong] = []
        for frame, speech in frames:
            self._echo.advance(self._frame_seconds)
            event = self._turns.feed(frame, speech)
            if isinstance(event, TurnStarted):
                self._began_at, self._overlapped = now, False
            self._overlapped |= self._echo.audible
            if isinstance(event, TurnEnded):
                found.append(Spoken(np.concatenate(event.frames), self._began_at, self._overlapped))
            elif isinstance(event, TurnTooLong):
                found.append(AudioTooLong(self._most_seconds))
        return found
