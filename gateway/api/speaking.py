"""Say a socket's sentences in order, and send each turn's result after the last of them."""

from __future__ import annotations

import logging
import math
import uuid
from collections.abc import Awaitable, Callable

import anyio

from chains.model import Json
from voice.speech.echo import EchoGuard
from voice.speech.engine import SpeechEngine

log = logging.getLogger("saychain.voice")
_FRAME_BYTES = 32 * 1024
_MOST_QUEUED = 20


class Speaker:
    def __init__(
        self, engine: SpeechEngine, echo: EchoGuard, send: Callable[[list[Json | bytes]], Awaitable[None]]
    ) -> None:
        self._engine, self._echo, self._send = engine, echo, send
        self._queue, self._queued = anyio.create_memory_object_stream[tuple[int, str] | Json](math.inf)
        self._generation = 0
        self._muted = False

    def say(self, text: str) -> None:
        if not self._muted and self._queue.statistics().current_buffer_used < _MOST_QUEUED:
            self._queue.send_nowait((self._generation, text))

    def then_send(self, message: Json) -> None:
        self._queue.send_nowait(message)

    def hush(self) -> None:
        """The user has the floor: drop what is unsaid, and say nothing until `unmute`."""
        self._generation, self._muted = self._generation + 1, True
        self._echo.cut_off()

    def unmute(self) -> None:
        self._muted = False

    async def run(self) -> None:
        with self._queue, self._queued:
            async for item in self._queued:
                if isinstance(item, dict):
                    await self._send([item])
                elif item[0] == self._generation and self._engine.voice.state == "ready":
                    await self._speak(*item)

    async def _speak(self, generation: int, text: str) -> None:
        try:
            pcm, rate = await self._engine.speak(text)
        except Exception:  # The text has been sent already, and the chain goes on.
            log.exception("A sentence couldn't be spoken")
            return
        if generation == self._generation:
            reply_id = uuid.uuid4().hex
            self._echo.started(reply_id)
            frames = [pcm[at : at + _FRAME_BYTES] for at in range(0, len(pcm), _FRAME_BYTES)]
            start = {"type": "speech_start", "replyId": reply_id, "text": text, "sampleRate": rate}
            await self._send([start, *frames, {"type": "speech_end", "replyId": reply_id}])
