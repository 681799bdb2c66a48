"""Whisper and Piper each use every core, so they take turns. The most urgent work goes first."""

from __future__ import annotations

import heapq
import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from enum import IntEnum

Turn = Callable[[], AbstractContextManager[None]]
"""Entered around each run of a model."""


class Urgency(IntEnum):
    INTERRUPTION = 0
    """A few words, which may be "abort"."""
    TURN = 1
    REPLY = 2
    UPLOAD = 3
    """A long recording, whose sender isn't waiting in a conversation."""
    PREVIEW = 4
    """A partial transcript."""


class SpeechUnavailable(Exception):
    pass


class SpeechBusy(Exception):
    def __init__(self) -> None:
        super().__init__("Too much speech is waiting to be processed. Try again in a moment, or type the command.")


class Abandoned(Exception):
    """Nobody wants the job's result any more."""


@dataclass(eq=False)
class Job:
    queue: SpeechQueue
    urgency: Urgency
    abandoned: bool = False

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A job asks anew for every run, so a long one holds nothing up for long."""
        with self.queue.turn(self.urgency, lambda: self.abandoned):
            yield


class SpeechQueue:
    def __init__(self, most_jobs: int) -> None:
        self._most, self._jobs = most_jobs, set[Job]()
        self._changed, self._busy = threading.Condition(), False
        self._waiting: list[tuple[Urgency, int]] = []
        self._numbers = itertools.count()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @contextmanager
    def admit(self, urgency: Urgency) -> Iterator[Job]:
        """Raises SpeechBusy. Less urgent work doesn't count against a job, so it can't shut out an interruption."""
        with self._changed:
            if sum(other.urgency <= urgency for other in self._jobs) >= self._most:
                raise SpeechBusy
            self._jobs.add(job := Job(self, urgency))
        try:
            yield job
        finally:
            with self._changed:
                job.abandoned = True
                self._jobs.remove(job)
                self._changed.notify_all()

    @contextmanager
    def turn(self, urgency: Urgency, abandoned: Callable[[], bool] = lambda: False) -> Iterator[None]:
        """Raises Abandoned as soon as it is: the bound no longer counts that job, so its thread must not linger."""
        with self._changed:
            heapq.heappush(self._waiting, place := (urgency, next(self._numbers)))
            self._changed.wait_for(lambda: abandoned() or (not self._busy and self._waiting[0] == place))
            if abandoned():
                self._waiting.remove(place)
                heapq.heapify(self._waiting)
                self._changed.notify_all()
                raise Abandoned
            heapq.heappop(self._waiting)
            self._busy = True
        try:
            yield
        finally:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
