"""Workflows that use the same resource take turns."""

from __future__ import annotations

from collections.abc import Iterable

import anyio


class Queues:
    """A holder takes all that it needs at once, so two can never wait for each other. First come, first served."""

    def __init__(self) -> None:
        self._line: list[tuple[frozenset[str], anyio.Event]] = []

    def join(self, resources: Iterable[str]) -> anyio.Event:
        """The event is set when its turn comes. Give it to `leave`, whether or not it has."""
        self._line.append((frozenset(name.casefold() for name in resources), turn := anyio.Event()))
        self._call_next()
        return turn

    def leave(self, turn: anyio.Event) -> None:
        self._line = [place for place in self._line if place[1] is not turn]
        self._call_next()

    def _call_next(self) -> None:
        ahead: set[str] = set()
        for resources, turn in self._line:
            if ahead.isdisjoint(resources):
                turn.set()
            ahead |= resources
