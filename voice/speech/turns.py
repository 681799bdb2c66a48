"""Cut a stream into stretches of speech, at even the shortest pause. Its clock is the audio itself."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Generic, TypeVar

Frame = TypeVar("Frame")

_STARTS_ABOVE, _ENDS_BELOW, _MURMUR = 0.5, 0.35, 0.25
_PRE_ROLL_SECONDS, _LEAST_SPEECH_SECONDS, _LEAST_PAUSE_SECONDS = 0.5, 0.06, 0.1


@dataclass(frozen=True)
class Began:
    pass


@dataclass(frozen=True)
class Stretch(Generic[Frame]):
    frames: list[Frame]
    """With what came just before, so that stretches joined end to end lose only the middle of a long pause."""
    start: float
    end: float
    """Of the speech in it."""


class Segmenter(Generic[Frame]):
    def __init__(self, frame_seconds: float, most_seconds: float) -> None:
        self._frame_seconds, self._most = frame_seconds, round(most_seconds / frame_seconds)
        self._least, self._pause = (
            max(1, round(s / frame_seconds)) for s in (_LEAST_SPEECH_SECONDS, _LEAST_PAUSE_SECONDS)
        )
        self._pre_roll: deque[Frame] = deque(maxlen=round(_PRE_ROLL_SECONDS / frame_seconds))
        self._frames: list[Frame] = []
        self._count = self._voiced = self._quiet = 0
        self.speaking_since: float | None = None
        self.silent = True
        """There hasn't been so much as a murmur since the last stretch."""

    @property
    def clock(self) -> float:
        return self._count * self._frame_seconds

    def feed(self, frame: Frame, speech: float) -> Began | Stretch[Frame] | None:
        self._count += 1
        self.silent &= speech < _MURMUR
        if self.speaking_since is None:
            self._pre_roll.append(frame)
            self._voiced = self._voiced + 1 if speech >= _STARTS_ABOVE else 0
            if self._voiced < self._least:
                return None
            self.speaking_since = self.clock - self._voiced * self._frame_seconds
            self._frames, self._voiced, self._quiet = list(self._pre_roll), 0, 0
            self._pre_roll.clear()
            return Began()
        # Past the limit, wait for the end all the same: the rest must not be taken for a new command.
        if len(self._frames) <= self._most:
            self._frames.append(frame)
        self._quiet = self._quiet + 1 if speech < _ENDS_BELOW else 0
        return self.cut() if self._quiet >= self._pause else None

    def cut(self) -> Stretch[Frame] | None:
        """End the open stretch now, if there is one."""
        if self.speaking_since is None:
            return None
        start, self.speaking_since, self.silent = self.speaking_since, None, True
        frames, self._frames = self._frames, []
        return Stretch(frames, start, self.clock - self._quiet * self._frame_seconds)

    @property
    def so_far(self) -> list[Frame]:
        return self._frames
