"""WS /v1/voice: audio both ways, and the session's events."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial

import anyio
from anyio.abc import TaskGroup
from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic.alias_generators import to_camel

from chains.execution.ports import JournalFailed
from chains.model import Json
from gateway.admission import TooOften
from gateway.api.access import confirm_standing, identify
from gateway.api.errors import ApiError
from gateway.api.refusals import recorded
from gateway.api.requests import check_text, new_session_id
from gateway.api.sockets.outbox import Outbox
from gateway.api.sockets.tabs import Tab
from gateway.api.sockets.voice_messages import (
    CatchUp,
    Claim,
    Message,
    Ping,
    PlaybackDone,
    Prefer,
    Sleep,
    Start,
    Stop,
    Text,
    parse,
)
from gateway.audio.announcer import Announcer
from gateway.audio.capture import Capture
from gateway.audio.microphone import Spoken
from gateway.audio.speaker import Speaker
from gateway.audio.transcriber import WAKING, Scene, Transcriber
from gateway.audio.waking import DEFAULT_PHRASE, Waker
from gateway.conversation.outcomes import Outcome
from gateway.conversation.turn import Turn
from gateway.core import Core
from gateway.runs.hub import Subscription
from security.permissions import Caller
from voice.asr.endpointing import Order, order_in
from voice.language.lexicon import english
from voice.language.replies import reply
from voice.responses.verbosity import Line
from voice.speech.options import FASTEST, SLOWEST, Preferences

log = logging.getLogger("saychain.voice")
router = APIRouter()
_MOST_WAITING_TURNS = 8
_LAPSED, _TOO_SLOW = 1008, 1013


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
    with core.conversation.hub.subscribe(caller.user, new_session_id(), core.screen(caller).event) as subscription:
        async with anyio.create_task_group() as tasks:
            await _Connection(socket, core, caller, subscription, tasks).serve()
            tasks.cancel_scope.cancel()


class _Connection:
    def __init__(
        self, socket: WebSocket, core: Core, caller: Caller, subscription: Subscription, tasks: TaskGroup
    ) -> None:
        self._socket, self.core, self._events, self._tasks = socket, core, subscription, tasks
        self._caller, self.user = caller, caller.user
        # An agent or a viewer must not be able to silence the person's own microphone.
        self.seat = caller.user if caller.has_a_say else f"{caller.user} {caller.token}"
        preferences = core.speech.options.model_dump(include=set(Preferences.model_fields))
        self._outbox = Outbox(socket)
        self.speaker = Speaker(core.speech, Preferences(**preferences), self._outbox.send)
        self._capture = Capture(self, tasks)
        self._tab = Tab(self, self._capture, caller)
        self._announcer = Announcer(self, self._capture, caller, self._tab.claim)
        self._turns, self._waiting_turns = anyio.create_memory_object_stream[Callable[[], Awaitable[None]]](
            _MOST_WAITING_TURNS
        )

    @property
    def session_id(self) -> str:
        assert self._events.session_id is not None
        return self._events.session_id

    async def is_busy(self) -> bool:
        """On any replica. In doubt it is, so that the microphone stays awake for a "cancel"."""
        conversation = self.core.conversation
        if self._announcer.has_just_asked:
            return True
        try:
            return await conversation.runner.is_busy(conversation.sessions.blank(self.user, self.session_id))
        except JournalFailed:
            return True

    async def serve(self) -> None:
        for job in (self._outbox.run, self.speaker.run, self._forward_events, self._take_turns, self._close_if_lapsed):
            self._tasks.start_soon(job)
        self._tasks.start_soon(self._announcer.run)
        with self._turns, closing(self._capture):
            while (received := await self._socket.receive())["type"] == "websocket.receive":
                try:
                    if received.get("bytes") is None:
                        await self._on_message(parse(received["text"]))
                    else:
                        await self._capture.feed(received["bytes"])
                except Exception as error:  # A client that floods it with bad messages is made to read the errors.
                    await self._outbox.send([await self._error_of(error)])

    async def _on_message(self, message: Message) -> None:
        hub = self.core.conversation.hub
        hub.retune(self.user, self._events, message.session_id or self.session_id)
        self._capture.follow_session()
        match message:
            case Start() | Stop() | Sleep():
                self._work_microphone(message)
            case Text():
                check_text(message.text, self.core.settings.limits)
                now = self.core.conversation.clock()
                fields = message.model_dump(include={"confirmation_id", "unprompted"})
                turn = Turn(self._caller, self.session_id, message.text, now, **fields)
                self.queue(partial(self._take, turn))
            case Prefer():
                await self._choose(message.applied_to(self.speaker.preferences))
            case CatchUp():
                hub.replay(self.user, self._events, message.after)
            case Claim():
                self._tab.claim()
            case PlaybackDone():
                self.speaker.played(message.reply_id, message.dropped)
            case Ping():
                self.post({"type": "pong"})

    def _work_microphone(self, message: Start | Stop | Sleep) -> None:
        match message:
            case Start():
                self._capture.start(message.mode, message.standby)
                self._tasks.start_soon(self._keep_wakeable)
                if not message.standby:
                    self._tab.claim()
            case Stop():
                self._capture.stop(keep=message.type == "stop")
            case Sleep() if self._capture.is_hands_free:
                self._capture.set_asleep(message.type == "sleep")
            case Sleep():
                raise ApiError(409, "conflict", "Only hands-free listening sleeps and wakes.")

    async def _choose(self, chosen: Preferences) -> None:
        """A wake phrase that is refused doesn't take the other choices with it."""
        old = self.speaker.preferences.wake_phrase
        objection = await self._objection_to(chosen.wake_phrase) if chosen.wake_phrase != old else ""
        self._prefer(chosen.model_copy(update={"wake_phrase": old}) if objection else chosen)
        if objection:
            raise ApiError(400, "invalid_message", objection)

    async def _keep_wakeable(self) -> None:
        """A phrase from the settings, or from before the models were loaded, hasn't been tried yet."""
        phrase, objection = self.speaker.preferences.wake_phrase, ""
        try:
            objection = await self._objection_to(phrase) if self._capture.is_hands_free else ""
        except Exception as error:
            await self.report(error)
        if objection and phrase == self.speaker.preferences.wake_phrase:
            self._prefer(self.speaker.preferences.model_copy(update={"wake_phrase": DEFAULT_PHRASE}))
            self.miss(why := f"{objection} {reply('wakePhraseInstead', phrase=DEFAULT_PHRASE)}")
            self.speaker.say(Line(why))

    async def _objection_to(self, phrase: str) -> str:
        transcriber = Transcriber.of(self.core)
        scene = await transcriber.scene(self._caller, new_session_id())  # With no question open, which it might answer.
        return await Waker(self.core.speech, transcriber.pronounce).objection_to(phrase, scene)

    def _prefer(self, preferences: Preferences) -> None:
        self.speaker.preferences, self.speaker.echo.headset = preferences, preferences.headset
        self.post({"type": "preferences", **{to_camel(name): value for name, value in preferences}})

    async def scene(self) -> Scene:
        wake_phrase = self.speaker.preferences.wake_phrase
        return await Transcriber.of(self.core).scene(self._caller, self.session_id, wake_phrase=wake_phrase)

    async def overhear(self) -> None:
        await self.core.conversation.overhear(self.user, self.session_id)

    def miss(self, why: str) -> None:
        self.speaker.signal("missed")
        self.post({"type": "missed", "message": why})

    def queue(self, turn: Callable[[], Awaitable[None]]) -> None:
        try:
            self._turns.send_nowait(turn)
        except anyio.WouldBlock:
            raise ApiError(429, "busy", "Too many turns are waiting, so that one was dropped.") from None

    async def _take_turns(self) -> None:
        """In the order they were said. A chain runs on its own, so "cancel" doesn't wait behind it."""
        with self._waiting_turns:
            async for take in self._waiting_turns:
                self._announcer.turn_is_under_way = True
                try:
                    await take()
                except Exception as error:
                    await self.report(error)
                self._announcer.turn_is_under_way = False

    async def take_spoken(self, spoken: Spoken) -> None:
        heard, caller = spoken.heard, self._caller.on("handsfree") if spoken.hands_free else self._caller
        turn = Turn(
            caller,
            self.session_id,
            heard.text,
            spoken.began_at,
            spoken=True,
            over_speech=spoken.over_speech,
            rival=heard.rival,
            runner_up=heard.runner_up,
            read_back=heard.read_back or spoken.over_speech,
            reading=heard.sense.reading,
        )
        if heard.complaint:
            self._answer(self.core.conversation.tell(turn, "not_understood", heard.complaint))
        elif heard.sense.meaning == WAKING:
            self.speaker.signal("awake")
            self._answer(self.core.conversation.tell(turn, "completed"))
        else:
            await self._take(turn)

    def _obey(self, order: Order, turn: Turn) -> None:
        old = self.speaker.preferences
        self.speaker.give_way()
        if order.sleep and self._capture.is_hands_free:
            self._capture.set_asleep(True, aloud=True)
        elif order.verbosity or order.pace != 1:
            speed = min(max(round(old.speed * order.pace, 2), SLOWEST), FASTEST)
            self._prefer(old.model_copy(update={"verbosity": order.verbosity or old.verbosity, "speed": speed}))
            self.speaker.say(Line(reply("okay")))
        self._answer(self.core.conversation.tell(turn, "completed"))

    def _answer(self, outcome: Outcome) -> None:
        self._tasks.start_soon(self._send_result, outcome)

    async def _take(self, turn: Turn) -> None:
        await confirm_standing(turn.caller, self.core)
        if order := order_in(turn.text, english()):
            self._obey(order, turn)
            return
        if for_the_page := await self._tab.order_in(turn):
            self.post(for_the_page)
            self._answer(self.core.conversation.tell(turn, "completed"))
            return
        if not self.core.is_cancel(turn.text):
            self.core.admission.spend(turn.caller)
        with anyio.CancelScope(shield=True):  # A closed socket must not cut an undo in half.
            outcome = await self.core.conversation.take(turn)
        self._answer(outcome)

    async def _send_result(self, outcome: Outcome) -> None:
        answer = self.core.screen(self._caller).answer(await outcome.answer())
        await self._events.drained()
        self.speaker.then_send({"type": "turn_result", **answer.to_json()})

    async def _forward_events(self) -> None:
        async for event in self._events:
            if "replayed" not in event.body:
                self._tab.follow(event)
            await self._outbox.send([event.body])
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(_TOO_SLOW, "Too many events were left unread.")

    async def _close_if_lapsed(self) -> None:
        lapse = await self.core.admission.until_lapsed(self._caller)
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(_LAPSED, lapse)

    async def report(self, error: Exception) -> None:
        self.post(await self._error_of(error))

    async def _error_of(self, error: Exception) -> Json:
        known = await recorded(self.core, self._caller, error)
        if known.status == 500:
            log.error("A voice turn failed", exc_info=error)
        return {"type": "error", **known.body}

    def post(self, message: Json) -> None:
        self._outbox.post(message)
