"""A token bucket for each key. The time is passed in."""

from __future__ import annotations

from collections.abc import Hashable


class RateLimiter:
    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second, self._burst = per_second, burst
        self._buckets: dict[Hashable, tuple[float, float]] = {}

    def spend(self, key: Hashable, now: float) -> float:
        """0 if the request may go, and otherwise the seconds until one may."""
        left, then = self._buckets.get(key, (self._burst, now))
        left = min(self._burst, left + max(0.0, now - then) * self._per_second)
        self._buckets[key] = (left - 1 if left >= 1 else left), now
        return 0 if left >= 1 else (1 - left) / self._per_second
