"""Carry events to a user's listeners. Publishing never waits: a listener that falls too far behind is dropped."""

from __future__ import annotations

import json
import sys
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import anyio

from chains.excerpts import exceeds
from chains.model import Json
from chains.plan.references import HIDDEN
from security.permissions import Caller
from security.redaction import Redactor
from security.visibility import Origin, words_of
from voice.responses.verbosity import Line

_ENVELOPE = {"type", "seq", "sessionId", "chainId", "omitted"}
_REPLAY_BYTES = 2 * 2**20
_MISSED = "events_missed"


@dataclass(frozen=True)
class Event:
    type: str
    session_id: str
    body: Json
    size: int
    origin: Origin | None = None
    """With none, it is for every token of the user."""


View = Callable[[Event], Event]
"""Gives an event as one listener may see it."""


@dataclass
class _Log:
    last: int
    events: deque[Event] = field(default_factory=deque)
    bytes: int = 0


class Subscription:
    """Iterating ends when the listener has fallen too far behind."""

    def __init__(self, session_id: str | None, most_bytes: int, since: int, view: View | None = None) -> None:
        self.session_id, self._view = session_id, view
        self.since = since
        """The last event before it began to listen to this session."""
        self.overflowed = anyio.Event()
        self._unsent: deque[Event] = deque()
        self._room, self._arrived, self._taken = most_bytes, anyio.Event(), anyio.Event()

    def offer(self, event: Event) -> None:
        if self.session_id in (None, event.session_id) and self._room >= 0:
            self._room -= event.size
            self._unsent.append(event)
            if self._room < 0:
                self._unsent.clear()
                self.overflowed.set()
            self._arrived.set()

    def tell_of_a_gap(self) -> None:
        if not (self._unsent and self._unsent[-1].type == _MISSED):
            self.offer(Event(_MISSED, self.session_id or "", {"type": _MISSED, "sessionId": self.session_id}, 0))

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
            yield self._view(event) if self._view else event


class EventHub:
    def __init__(self, event_bytes: int, unsent_bytes: int, first_number: int, redactor: Redactor) -> None:
        self.redactor = redactor
        self._event_bytes, self._unsent_bytes = event_bytes, unsent_bytes
        self._subscriptions: defaultdict[str, set[Subscription]] = defaultdict(set)
        self._logs: defaultdict[str, _Log] = defaultdict(lambda: _Log(first_number))
        self.outlet: Callable[[str, Event], None] = lambda user, event: None
        """It is given every event that arises here."""

    @contextmanager
    def subscribe(self, user: str, session_id: str | None, view: View | None = None) -> Iterator[Subscription]:
        """With no session, it gets all of the user's events."""
        subscription = Subscription(session_id, self._unsent_bytes, self._logs[user].last, view)
        self._subscriptions[user].add(subscription)
        try:
            yield subscription
        finally:
            self._subscriptions[user].discard(subscription)

    def retune(self, user: str, subscription: Subscription, session_id: str) -> None:
        if session_id != subscription.session_id:
            subscription.session_id, subscription.since = session_id, self._logs[user].last

    def replay(self, user: str, subscription: Subscription, after: int) -> None:
        """Give a listener the events since the one numbered `after`, or word that some are gone."""
        log = self._logs[user]
        if not log.last - len(log.events) <= after <= log.last:
            subscription.tell_of_a_gap()
        for event in log.events:
            if after < event.body["seq"] <= subscription.since:
                subscription.offer(replace(event, body=event.body | {"replayed": True}))

    def heard(self, caller: Caller, session_id: str, text: str) -> None:
        self.publish(caller.user, session_id, "transcript", {"text": text, "transcript": text}, words_of(caller))

    def narrate(
        self,
        user: str,
        session_id: str,
        chain_id: str | None,
        sentence: str | Line,
        origin: Origin | None = None,
        turn_status: str | None = None,
    ) -> str:
        """Every sentence that is said passes here. Returns it as it was said: with secrets hidden."""
        text, kind = Line(sentence) if isinstance(sentence, str) else sentence
        said = self.redactor.text(text)
        fields = {"chainId": chain_id, "text": said, "kind": kind, "turnStatus": turn_status}
        self.publish(user, session_id, "narration", fields, origin)
        return said

    def last_said(self, user: str, session_id: str, view: View) -> list[Line]:
        """The reply to the last turn that had one."""
        lines: list[Line] = []
        for event in (view(event) for event in reversed(self._logs[user].events) if event.session_id == session_id):
            if event.type == "transcript" and lines:
                break
            if event.type == "narration" and event.body["text"]:
                # Whoever asks to hear it again wants all of it, whatever the verbosity.
                lines.append(Line(event.body["text"], "notice" if event.body["kind"] == "notice" else "requested"))
        return lines[::-1]

    def publish(self, user: str, session_id: str, kind: str, fields: Json, origin: Origin | None = None) -> None:
        self.outlet(user, self.accept(user, {"type": kind, "seq": 0, "sessionId": session_id, **fields}, origin))

    def forget(self, user: str, session_id: str, chain_ids: Collection[str]) -> None:
        """Replay nothing of these chains. The log has no holes, so all that came before them goes too."""
        log = self._logs[user]
        own = (event for event in log.events if event.session_id == session_id)
        last = max((event.body["seq"] for event in own if event.body.get("chainId") in chain_ids), default=0)
        while log.events and log.events[0].body["seq"] <= last:
            log.bytes -= log.events.popleft().size

    def lose_track(self) -> None:
        """Some of another replica's events may never arrive."""
        for user, log in self._logs.items():
            log.last, log.events, log.bytes = log.last + 1, deque(), 0
            for subscription in self._subscriptions[user]:
                subscription.tell_of_a_gap()

    def accept(self, user: str, body: Json, origin: Origin | None = None) -> Event:
        """Number an event, and give it to the listeners here."""
        log = self._logs[user]
        log.last += 1
        event = Event(body["type"], body["sessionId"], *self._fitted(body | {"seq": log.last}), origin)
        if body.get("concealed"):
            _hide_words_before(log, event)
        log.events.append(event)
        log.bytes += event.size
        while log.bytes > min(_REPLAY_BYTES, self._unsent_bytes // 2):
            log.bytes -= log.events.popleft().size
        for subscription in self._subscriptions[user]:
            subscription.offer(event)
        return event

    def _fitted(self, body: Json) -> tuple[Json, int]:
        """Nothing is ever cut in part: a field that is too big is left out whole, and named in `omitted`."""
        while (size := self._size(body)) > self._event_bytes:
            biggest = max(body.keys() - _ENVELOPE, key=lambda name: self._size(body[name]), default=None)
            if biggest is None or body[biggest] is None:
                break
            body = body | {biggest: None, "omitted": [*body.get("omitted", ()), biggest]}
        return body, size

    def _size(self, value: Any) -> int:
        """One that can't fit isn't written out to learn by how much."""
        return sys.maxsize if exceeds(value, 4 * self._event_bytes) else len(json.dumps(value))


def _hide_words_before(log: _Log, started: Event) -> None:
    """The turns that led to a chain were published before anybody knew that they held a secret."""
    words = started.body["transcript"]
    for at in reversed(range(len(log.events))):
        event = log.events[at]
        if event.session_id != started.session_id:
            continue
        if event.type == "chain_started":
            return
        if event.type == "transcript":
            log.events[at] = replace(event, body=event.body | {"text": words, "transcript": words})
            words = HIDDEN
