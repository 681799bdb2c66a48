"""Scripted stand-ins for Whisper, Silero and a client, to try the logic around them at no cost."""

import json
import math
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import groupby

import anyio
import numpy as np

from gateway.api.sockets.voice import _Connection
from security.permissions import THE_OWNER
from tests.support.speech import of_type
from voice.speech.audio import SAMPLE_RATE
from voice.speech.vad import FRAME, VoiceActivity

_HUM, _FIRST_LEVEL = 1, 1000


@dataclass
class ScriptedEar:
    text: str
    beam: dict[str, float] = field(default_factory=dict)
    """What a wider search finds besides, each with its surprise."""
    unsure: dict[str, float] = field(default_factory=dict)
    """The surprise of some words."""
    unheard: float = 1
    """The surprise of each word that isn't in `text`."""
    can_be_replayed: bool = True

    @property
    def surprise(self):
        return sum(self.unsure.values())

    def taking(self, turn):
        return self

    def others(self, vocabulary):
        return {re.sub("[,?!]", "", self.text.lower()): 0, **self.beam}

    def surprises(self, text, vocabulary):
        surprises, heard = [0.0] * len(text), re.findall(r"\w+", self.text.lower())
        for word in re.finditer(r"\w+", text.lower()):
            surprises[word.start()] = self.unsure.get(word[0], self.unheard * (word[0] not in heard))
        return surprises


class Client:
    """One end of WS /v1/voice. Each thing that it says is a flat sound of its own loudness."""

    def __init__(self):
        self.received, self._script, self.faults, self.beam = [], [], [], {}
        self.is_adapted, self.unsure = True, {}
        self._out, self._unread = anyio.create_memory_object_stream(math.inf)
        self._arrived, self.reading = anyio.Event(), anyio.Event()

    def send(self, **message):
        self._out.send_nowait({"text": json.dumps(message)})

    def says(self, *parts):
        """Words take a second, and a number is seconds of silence."""
        for part in parts:
            if isinstance(part, str):
                self._script.append(part)
            level, seconds = (_FIRST_LEVEL + len(self._script) - 1, 1) if isinstance(part, str) else (_HUM, part)
            self._out.send_nowait({"bytes": np.full(int(seconds * SAMPLE_RATE), level, "<i2").tobytes()})

    async def until(self, kind, **fields):
        with anyio.fail_after(20):
            while not (found := [one for one in of_type(self.received, kind) if fields.items() <= one.items()]):
                self._arrived = anyio.Event()
                await self._arrived.wait()
        return found[0]

    def listen(self, samples, vocabulary, turn):
        if self.faults:
            raise self.faults.pop()
        levels = np.round(samples[::FRAME] * 32768).astype(int) - _FIRST_LEVEL
        words = (self._script[level] for level, _ in groupby(levels) if level >= 0)
        return ScriptedEar(" ".join(words), self.beam, self.unsure, can_be_replayed=bool(self.beam))

    async def receive(self):
        return {"type": "websocket.receive", **await self._unread.receive()}

    async def send_json(self, message):
        await self.reading.wait()
        self.received.append(message)
        self._arrived.set()

    send_bytes = send_json

    def close(self):
        self._out.close()
        self._unread.close()


def _by_loudness(_, samples):
    return [(frame, float(frame.max() * 32768 >= _FIRST_LEVEL)) for frame in samples.reshape(-1, FRAME)]


@asynccontextmanager
async def open_microphone(gateway, monkeypatch, session, reading=True, caller=THE_OWNER):
    core, client = gateway.core, Client()
    monkeypatch.setattr(VoiceActivity, "feed", _by_loudness)
    monkeypatch.setattr(core.speech.hearing, "model", client)
    if reading:
        client.reading.set()
    with core.conversation.hub.subscribe(THE_OWNER.user, session) as events:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_Connection(client, core, caller, events, tasks).serve)
            client.send(type="start", mode="handsfree")
            yield client
            tasks.cancel_scope.cancel()
    client.close()
