"""Tell whether the microphone could be hearing Saychain's own voice. Its clock is the microphone's audio."""

from __future__ import annotations

MARGIN_SECONDS = 0.3
"""For the room's echo, and for sound that was still on its way to the speaker."""


class EchoGuard:
    def __init__(self, headset: bool = False) -> None:
        self._headset = headset
        self._playing: set[str] = set()
        self._margin_left = 0.0

    @property
    def audible(self) -> bool:
        return bool(self._playing) or self._margin_left > 0

    def started(self, reply_id: str) -> None:
        if not self._headset:
            self._playing.add(reply_id)

    def finished(self, reply_id: str) -> None:
        if reply_id in self._playing:
            self._playing.remove(reply_id)
            self._margin_left = MARGIN_SECONDS

    def cut_off(self) -> None:
        self._playing.clear()

    def advance(self, seconds: float) -> None:
        self._margin_left = max(0.0, self._margin_left - seconds)
