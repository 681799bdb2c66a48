"""WS /v1/voice: audio both ways, and the session's events."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

import anyio
from anyio.abc import TaskGroup
from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from chains.model import Json
from gateway.api.access import confirm_standing, identify
from gateway.api.errors import ApiError
from gateway.api.listening import HandsFree, PushToTalk, Spoken
from gateway.api.refusals import recorded
from gateway.api.requests import SessionId, check_text, new_session_id
from gateway.api.speaking import Speaker
from gateway.conversation.admission import TooOften
from gateway.conversation.core import Core
from gateway.conversation.decisions import Turn
from gateway.conversation.hub import Subscription
from gateway.conversation.outcomes import Outcome
from gateway.settings import describe
from security.permissions import Caller
from voice.speech.audio import AudioTooLong
from voice.speech.echo import EchoGuard

log = logging.getLogger("saychain.voice")
router = APIRouter()
_MOST_WAITING_TURNS = 8
_REVOKED, _TOO_SLOW = 1008, 1013


class _Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)
    session_id: SessionId | None = None


class Start(_Message):
    type: Literal["start"]
    mode: Literal["push", "handsfree"] = "push"


class Stop(_Message):
    type: Literal["stop", "discard"]


class Text(_Message):
    type: Literal["text"]
    text: str
    confirmation_id: str | None = None


class PlaybackDone(_Message):
    type: Literal["playback_done"]
    reply_id: str


class CatchUp(_Message):
    type: Literal["catch_up"]
    after: int


Message = Start | Stop | Text | PlaybackDone | CatchUp
_MESSAGES = TypeAdapter[Message](Annotated[Message, Field(discriminator="type")])


@router.websocket("/v1/voice")
async def voice(socket: WebSocket) -> None:
    core: Core = socket.app.state.core
    try:
        caller = await identify(socket, core, "voice")
        core.admission.spend(caller)
    except (ApiError, TooOften) as error:
        await socket.send_denial_response(
            (await recorded(core, getattr(socket.state, "caller", None), error)).response()
        )
        return
    await socket.accept()
    with core.conversation.hub.subscribe(caller.user, new_session_id()) as subscription:
        async with anyio.create_task_group() as tasks:
            await _Connection(socket, core, caller, subscription, tasks).serve()
            tasks.cancel_scope.cancel()


class _Connection:
    def __init__(
        self, socket: WebSocket, core: Core, caller: Caller, subscription: Subscription, tasks: TaskGroup
    ) -> None:
        self._socket, self._core, self._events, self._tasks = socket, core, subscription, tasks
        self._caller, self._user = caller, caller.user
        self._echo = EchoGuard(core.speech.options.headset)
        self._speaker = Speaker(core.speech, self._echo, self._send)
        self._sending = anyio.Lock()
        self._listening: PushToTalk | HandsFree | None = None
        self._vocabulary: str | None = None
        self._turns, self._waiting_turns = anyio.create_memory_object_stream[Callable[[], Awaitable[Outcome | None]]](
            _MOST_WAITING_TURNS
        )

    @property
    def _session_id(self) -> str:
        assert self._events.session_id is not None
        return self._events.session_id

    async def serve(self) -> None:
        for job in (self._speaker.run, self._forward_events, self._take_turns, self._close_if_revoked):
            self._tasks.start_soon(job)
        with self._turns:
            while (received := await self._socket.receive())["type"] == "websocket.receive":
                try:
                    if received.get("bytes") is not None:
                        await self._on_audio(received["bytes"])
                    else:
                        await self._on_message(_parse(received["text"]))
                except Exception as error:
                    await self._report(error)

    async def _on_message(self, message: Message) -> None:
        hub = self._core.conversation.hub
        hub.retune(self._user, self._events, message.session_id or self._session_id)
        limits, clock = self._core.settings.limits, self._core.conversation.clock
        match message:
            case Start(mode="push"):
                self._speaker.hush()
                self._listening, self._vocabulary = PushToTalk(limits.audio_seconds, clock()), None
                self._tasks.start_soon(self._prepare_vocabulary)
            case Start():
                self._speaker.unmute()
                self._listening, self._vocabulary = None, None
                self._core.speech.hearing.require()
                self._listening = HandsFree(self._core.speech.options.silence_seconds, limits.audio_seconds, self._echo)
            case Stop():
                listening, self._listening = self._listening, None
                self._speaker.unmute()
                if isinstance(listening, PushToTalk) and message.type == "stop":
                    self._queue_speech(listening.release(), hands_free=False)
            case Text():
                check_text(message.text, limits)
                turn = Turn(
                    self._caller, self._session_id, message.text, clock(), confirmation_id=message.confirmation_id
                )
                self._queue(partial(self._take, turn))
            case CatchUp():
                hub.replay(self._user, self._events, message.after)
            case PlaybackDone():
                self._echo.finished(message.reply_id)

    async def _on_audio(self, data: bytes) -> None:
        listening = self._listening
        if isinstance(listening, PushToTalk):
            listening.feed(data)
        elif listening:
            frames = await anyio.to_thread.run_sync(listening.hear, data)
            for utterance in listening.utterances(frames, self._core.conversation.clock()):
                self._queue_speech(utterance, hands_free=True)

    async def _prepare_vocabulary(self) -> None:
        """While the user speaks, so that it costs nothing after the release."""
        self._vocabulary = await self._core.vocabulary(self._user, self._session_id)

    def _queue_speech(self, spoken: Spoken | AudioTooLong, hands_free: bool) -> None:
        if isinstance(spoken, AudioTooLong):
            raise spoken
        self._queue(
            partial(self._take_spoken, spoken, self._session_id, None if hands_free else self._vocabulary, hands_free)
        )

    def _queue(self, turn: Callable[[], Awaitable[Outcome | None]]) -> None:
        try:
            self._turns.send_nowait(turn)
        except anyio.WouldBlock:
            raise ApiError(429, "busy", "Too many turns are waiting, so that one was dropped.") from None

    async def _take_turns(self) -> None:
        """In the order they were said. A chain runs on its own, so "cancel" doesn't wait behind it."""
        with self._waiting_turns:
            async for take in self._waiting_turns:
                try:
                    if outcome := await take():
                        self._tasks.start_soon(self._send_result, outcome)
                except Exception as error:
                    await self._report(error)

    async def _take_spoken(
        self, spoken: Spoken, session_id: str, vocabulary: str | None, hands_free: bool
    ) -> Outcome | None:
        heard = await self._core.hear(spoken.samples, vocabulary or await self._core.vocabulary(self._user, session_id))
        caller = self._caller.on("handsfree") if hands_free else self._caller
        turn = Turn(caller, session_id, heard.text, spoken.began_at, spoken=True, may_be_echo=spoken.may_be_echo)
        if heard.complaint:
            return None if hands_free else self._core.conversation.tell(turn, "not_understood", heard.complaint)
        return await self._take(turn)

    async def _take(self, turn: Turn) -> Outcome:
        await confirm_standing(turn.caller, self._core)
        if not self._core.is_cancel(turn.text):
            self._core.admission.spend(turn.caller)
        with anyio.CancelScope(shield=True):  # A closed socket must not cut an undo in half.
            outcome = await self._core.conversation.take(turn)
        return outcome

    async def _send_result(self, outcome: Outcome) -> None:
        answer = await outcome.answer()
        await self._events.drained()
        self._speaker.then_send({"type": "turn_result", **answer.to_json()})

    async def _forward_events(self) -> None:
        async for event in self._events:
            if event.type == "narration" and event.body["text"] and "replayed" not in event.body:
                self._speaker.say(event.body["text"])
            await self._send([event.body])
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(_TOO_SLOW, "Too many events were left unread.")

    async def _close_if_revoked(self) -> None:
        await self._core.admission.until_revoked(self._caller)
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(_REVOKED, "That token has been revoked.")

    async def _report(self, error: Exception) -> None:
        known = await recorded(self._core, self._caller, error)
        if known.status == 500:
            log.error("A voice turn failed", exc_info=error)
        await self._send([{"type": "error", **known.body}])

    async def _send(self, messages: list[Json | bytes]) -> None:
        async with self._sending:
            with suppress(WebSocketDisconnect, RuntimeError):  # `serve` learns of a closed socket, and ends it all.
                for message in messages:
                    await (
                        self._socket.send_bytes(message)
                        if isinstance(message, bytes)
                        else self._socket.send_json(message)
                    )


def _parse(text: str) -> Message:
    try:
        return _MESSAGES.validate_json(text)
    except ValidationError as error:
        raise ApiError(400, "invalid_message", describe(error)) from None
