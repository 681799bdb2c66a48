"""Find where a hands-free turn starts and ends. Its clock is the audio itself."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Generic, TypeVar

Frame = TypeVar("Frame")

_STARTS_ABOVE, _ENDS_BELOW = 0.5, 0.35
_PRE_ROLL_SECONDS = 0.5
_LEAST_SPEECH_SECONDS = 0.09


@dataclass(frozen=True)
class TurnStarted:
    pass


@dataclass(frozen=True)
class TurnEnded(Generic[Frame]):
    frames: list[Frame]


@dataclass(frozen=True)
class TurnTooLong:
    pass


class TurnDetector(Generic[Frame]):
    def __init__(self, frame_seconds: float, silence_seconds: float, most_seconds: float) -> None:
        self._patience = round(silence_seconds / frame_seconds)
        self._least = round(_LEAST_SPEECH_SECONDS / frame_seconds)
        self._most = round(most_seconds / frame_seconds)
        self._pre_roll: deque[Frame] = deque(maxlen=round(_PRE_ROLL_SECONDS / frame_seconds))
        self._turn: list[Frame] | None = None
        self._voiced = self._quiet = 0

    def feed(self, frame: Frame, speech: float) -> TurnStarted | TurnEnded[Frame] | TurnTooLong | None:
        if self._turn is None:
            self._pre_roll.append(frame)
            self._voiced = self._voiced + 1 if speech >= _STARTS_ABOVE else 0
            if self._voiced < self._least:
                return None
            self._turn, self._voiced, self._quiet = list(self._pre_roll), 0, 0
            self._pre_roll.clear()
            return TurnStarted()
        # Past the limit, wait for the end all the same: the rest must not be taken for a new command.
        if len(self._turn) <= self._most:
            self._turn.append(frame)
        self._quiet = self._quiet + 1 if speech < _ENDS_BELOW else 0
        if self._quiet < self._patience:
            return None
        turn, self._turn = self._turn, None
        return TurnTooLong() if len(turn) > self._most else TurnEnded(turn)
