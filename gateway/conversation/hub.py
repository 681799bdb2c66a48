"""Carry events to a user's listeners. Publishing never waits: a listener that falls too far behind is dropped."""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import anyio

from chains.model import Json

_BULKY_FIELDS = (
    "intermediateResult",
    "partialResults",
    "finalResult",
    "step",
    "steps",
    "confirmation",
    "text",
    "currentCommand",
    "transcript",
    "speech",
)


@dataclass(frozen=True)
class Event:
    type: str
    session_id: str
    body: Json
    size: int


class Subscription:
    """Iterating ends when the listener has fallen too far behind."""

    def __init__(self, session_id: str | None, most_bytes: int) -> None:
        self.session_id = session_id
        self._unsent: deque[Event] = deque()
        self._room, self._arrived, self._taken = most_bytes, anyio.Event(), anyio.Event()

    def offer(self, event: Event) -> None:
        if self.session_id in (None, event.session_id) and self._room >= 0:
            self._room -= event.size
            self._unsent.append(event)
            if self._room < 0:
                self._unsent.clear()
            self._arrived.set()

    async def drained(self) -> None:
        """Wait until the listener has taken every event so far."""
        while self._unsent:
            await self._taken.wait()

    async def __aiter__(self) -> AsyncIterator[Event]:
        while self._room >= 0:
            if not self._unsent:
                self._arrived = anyio.Event()
                await self._arrived.wait()
                continue
            event = self._unsent.popleft()
            self._room += event.size
            self._taken.set()
            self._taken = anyio.Event()
            yield event


class EventHub:
    def __init__(self, event_bytes: int, unsent_bytes: int) -> None:
        self._event_bytes, self._unsent_bytes = event_bytes, unsent_bytes
        self._subscriptions: defaultdict[str, set[Subscription]] = defaultdict(set)

    @contextmanager
    def subscribe(self, user: str, session_id: str | None) -> Iterator[Subscription]:
        """With no session, it gets all of the user's events."""
        subscription = Subscription(session_id, self._unsent_bytes)
        self._subscriptions[user].add(subscription)
        try:
            yield subscription
        finally:
            self._subscriptions[user].discard(subscription)

    def publish(self, user: str, session_id: str, kind: str, fields: Json) -> None:
        body, size = self._fitted({"type": kind, "sessionId": session_id, **fields})
        event = Event(kind, session_id, body, size)
        for subscription in self._subscriptions[user]:
            subscription.offer(event)

    def _fitted(self, body: Json) -> tuple[Json, int]:
        """Nothing is ever cut in part: a field that is too big is left out whole, and named in `omitted`."""
        size = _size(body)
        for name in (
            sorted((name for name in _BULKY_FIELDS if name in body), key=lambda name: -_size(body[name]))
            if size > self._event_bytes
            else ()
        ):
            if size > self._event_bytes:
                body = body | {name: None, "omitted": [*body.get("omitted", ()), name]}
                size = _size(body)
        return body, size


def _size(value: Any) -> int:
    return len(json.dumps(value))
