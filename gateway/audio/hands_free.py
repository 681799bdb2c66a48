"""Take turns from an open microphone. Each pause is heard at once, and the words say how long to wait for more."""

from __future__ import annotations

import math
from contextlib import ExitStack
from dataclasses import replace
from typing import Literal

import anyio

from gateway.audio.microphone import Listener, Spoken
from gateway.audio.open_microphone import OpenMicrophone, Said
from gateway.audio.open_turn import OpenTurn, is_own_voice
from gateway.audio.transcriber import Heard, Transcriber
from gateway.audio.waking import WAKING_SECONDS, Waker
from gateway.runs.answers import Answer
from gateway.runs.floor import Floor
from voice.asr.endpointing import after_waking, ends_with_negation, is_echo, pause_after
from voice.language.replies import reply
from voice.responses.verbosity import Line
from voice.speech.audio import SAMPLE_RATE, AudioTooLong, Samples
from voice.speech.queue import SpeechBusy, SpeechUnavailable, Urgency

State = Literal["asleep", "awake", "hearing", "thinking"]
_OPEN_SECONDS, _OPEN_SECONDS_OF_TALK = 18, 6
"""Past this, a turn's audio isn't heard again with what follows it."""
_PREVIEW_SECONDS = 2.5
_ECHOES_TO_LEARN = 2
_LONE_WORD_SECONDS = 2.5
_LONGEST_HOLD_SECONDS = 8
"""Steady talk in the room holds a change up for about this long."""


class HandsFree:
    def __init__(self, listener: Listener) -> None:
        core = listener.core
        self._listener, self._speaker, self._transcriber = listener, listener.speaker, Transcriber.of(core)
        self._options, self._most_seconds = core.speech.options, core.settings.limits.audio_seconds
        self._microphone = OpenMicrophone(
            self._most_seconds, self._speaker.echo, core.conversation.clock, self._on_speech
        )
        self._waker = Waker(core.speech, self._transcriber.pronounce)
        self._asleep = self._overhearing = False
        self._shown: State | None = None
        self._last_command, self._held_since, self._echoes = 0.0, math.inf, 0
        self._scope, self._floor = anyio.CancelScope(), Floor(core.conversation.runner.floors)

    @property
    def is_idle(self) -> bool:
        return self._shown in ("awake", "asleep") and not self._microphone.has_speech

    @property
    def is_asleep(self) -> bool:
        return self._asleep

    async def feed(self, data: bytes) -> None:
        await self._microphone.feed(data)
        if self._microphone.has_speech:
            self._show("hearing")

    def close(self) -> None:
        """A sentence that had ended is still taken."""
        self._microphone.close()

    def abandon(self) -> None:
        self._scope.cancel()

    async def run(self) -> None:
        with self._scope, ExitStack() as leaving:
            leaving.callback(self._floor.give_up)
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._microphone.watch)
                while self._microphone.has_speech or not self._microphone.closed:
                    self._show("hearing" if self._microphone.has_speech else "awake")
                    try:
                        await self._listen_once()
                    except Exception as error:
                        await self._listener.report(error)
                    self._overhearing = False
                    self._carry_on()
                tasks.cancel_scope.cancel()

    def set_asleep(self, asleep: bool, aloud: bool = False) -> None:
        self._asleep, self._last_command = asleep, self._microphone.clock
        self._show("awake")
        if asleep:
            self._listener.post({"type": "partial_transcript", "text": ""})
        self._speaker.signal("asleep" if asleep else "awake")
        if aloud:
            self._speaker.say(Line(reply("asleep", phrase=self._phrase)))

    def _on_speech(self) -> None:
        if self._asleep or self._scope.cancel_called:
            return
        self._held_since = min(self._held_since, self._microphone.clock)
        self._floor.take(self._listener.user, self._listener.session_id)
        # Where the microphone hears the replies, every one of them would interrupt itself.
        if not self._overhearing and not (self._echoes >= _ECHOES_TO_LEARN and self._speaker.playing):
            self._speaker.pause()

    def _carry_on(self) -> None:
        """What has been heard so far stands in the way of nothing. What has begun since still may."""
        more = self._microphone.has_speech and not self._asleep
        if not more or self._microphone.clock > self._held_since + _LONGEST_HOLD_SECONDS:
            self._held_since = math.inf
            self._floor.give_up()
        if not more or self._overhearing:
            self._speaker.resume()
        if more:
            self._on_speech()

    def _show(self, state: State) -> None:
        shown: State = "asleep" if self._asleep else state
        if shown != self._shown and not (self._scope.cancel_called or self._microphone.closed):
            self._shown = shown
            self._listener.post({"type": "listening", "state": shown})

    def _show_words(self, text: str) -> None:
        if not self._asleep:
            self._listener.post({"type": "partial_transcript", "text": text})

    @property
    def _phrase(self) -> str:
        return self._speaker.preferences.wake_phrase

    def _pause(self, share: float = 1) -> float:
        return share * self._options.silence_seconds * self._speaker.preferences.patience

    async def _listen_once(self) -> None:
        spell = math.inf if self._asleep else self._options.sleep_after_seconds or math.inf
        said = await self._next(OpenTurn(), self._last_command + spell)
        if (said.start if said else self._microphone.clock) >= self._last_command + spell and not self._asleep:
            await self._doze_off()
        if said is None:
            return
        turn = OpenTurn()
        turn.add(said)
        try:
            if not self._asleep or await self._wakes(turn):
                await self._take(turn)
        finally:
            if turn.other_talk:
                with anyio.CancelScope(shield=True):  # The question outlasts this microphone.
                    await self._listener.overhear()

    async def _take(self, turn: OpenTurn) -> None:
        try:
            await self._hear_out(turn)
            await self._settle(turn)
        finally:
            self._show_words("")

    async def _doze_off(self) -> None:
        if await self._listener.is_busy():
            self._last_command = self._microphone.clock
        else:
            self.set_asleep(True)

    async def _next(self, turn: OpenTurn, until: float = math.inf) -> Said | None:
        """The next stretch. While a long one goes on, what there is of it is shown."""
        microphone = self._microphone
        while (said := await microphone.next(min(until, microphone.clock + _PREVIEW_SECONDS))) is None:
            if microphone.closed or microphone.clock >= until:
                return None
            samples = microphone.unfinished
            if samples is not None and not self._asleep and 1.5 < len(samples) / SAMPLE_RATE < _OPEN_SECONDS:
                return await self._next_with_preview(turn, samples, until)
        return said

    async def _next_with_preview(self, turn: OpenTurn, samples: Samples, until: float) -> Said | None:
        async def preview() -> None:
            try:
                words = await self._transcriber.overhear(samples, Urgency.PREVIEW)
            except (SpeechBusy, SpeechUnavailable):
                return
            self._show_words(f"{turn.heard.text} {words}".strip())

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(preview)
            said = await self._microphone.next(min(until, self._microphone.clock + _PREVIEW_SECONDS))
            tasks.cancel_scope.cancel()
        return said or await self._next(turn, until)

    async def _wakes(self, turn: OpenTurn) -> bool:
        """Whether a command may follow. Nothing else that it hears goes anywhere."""
        while turn.seconds < WAKING_SECONDS and await self._microphone.resumes(turn.stretches[-1], self._pause(0.5)):
            await self._add_next(turn)
        call = await self._waker.call_in(turn.samples, self._phrase, Urgency.TURN)
        if call is None:
            return False
        # The reply to "go to sleep" names the phrase.
        names_it = any(self._phrase.casefold() in sentence.casefold() for sentence in turn.over)
        if names_it or is_echo(call.words, turn.over, self._transcriber.pronounce):
            turn.other_talk = False
            return False
        self.set_asleep(False)
        turn.called, turn.other_talk = True, call.goes_on
        return call.goes_on

    async def _hear(self, turn: OpenTurn) -> Heard:
        """Awake too, the phrase may open a command, and be written as something else."""
        scene, transcriber = replace(await self._listener.scene(), called=bool(turn.called)), self._transcriber
        heard = await transcriber.listen(turn.samples, scene, live=True, before=turn.before)
        if turn.called is not None or heard.sense.is_whole or heard.text != heard.raw:
            return heard
        if after_waking(heard.raw, self._phrase, transcriber.pronounce, called=True) is None:
            return heard
        turn.called = await self._waker.call_in(turn.samples, self._phrase, Urgency.TURN) is not None
        return await self._hear(turn) if turn.called else heard

    async def _add_next(self, turn: OpenTurn) -> None:
        said = await self._next(turn)
        assert said is not None
        turn.add(said)

    async def _hear_out(self, turn: OpenTurn) -> None:
        """Until a pause is long enough for what has been said."""
        while True:
            try:
                if not await self._goes_on(turn):
                    return
                await self._add_next(turn)
            except Exception as error:  # The rest of the sentence must not be taken for a whole one.
                turn.torn = True
                await self._listener.report(error)

    async def _goes_on(self, turn: OpenTurn) -> bool:
        microphone, last = self._microphone, turn.stretches[-1]
        is_lost = turn.torn or turn.cancelled or turn.seconds > self._most_seconds
        if is_lost or (self._overhearing and turn.seconds > _OPEN_SECONDS_OF_TALK):
            await self._obey_any_cancel(turn, last, is_lost)
        if is_lost or turn.cancelled:
            del turn.stretches[:-1]
            self._carry_on()  # Nothing will come of this turn, and talk may never end.
            return await microphone.resumes(last, self._pause(2))
        seconds = len(turn.samples) / SAMPLE_RATE
        if microphone.has_resumed(last, self._pause(0.4)) and seconds < _OPEN_SECONDS_OF_TALK:
            return True
        turn.heard = await self._hear(turn)
        self._show_words(turn.heard.text)
        if not self._is_own_voice(turn):
            turn.heard = await self._reconsidered(turn, last)
        if self._is_own_voice(turn):
            return False
        sense = turn.heard.sense
        self._overhearing = not sense.addressed
        if self._overhearing:
            self._carry_on()
        pause = self._pause(pause_after(turn.heard.text, sense))
        # Words that have come late, but before anything was done, still belong to the sentence.
        grace = pause * (sense.kind == "command")
        if not (await microphone.resumes(last, pause) or microphone.has_resumed(last, pause + grace)):
            if microphone.stalled and microphone.clock < last.end + min(pause, self._options.silence_seconds):
                # Whoever switches it off after a whole sentence has probably finished.
                turn.torn, turn.heard = not (microphone.closed and sense.is_whole), replace(turn.heard, read_back=True)
            return False
        if turn.heard.text and seconds > (
            _OPEN_SECONDS_OF_TALK if self._overhearing and not sense.may_go_on else _OPEN_SECONDS
        ):
            turn.before, turn.stretches = turn.heard.raw, []
        return True

    async def _obey_any_cancel(self, turn: OpenTurn, last: Said, is_lost: bool) -> None:
        """Hear the last stretch alone, since the turn's end may be far off."""
        if self._asleep or last is turn.heard_alone:  # It failed the first time.
            return
        earlier, turn.heard_alone, turn.words_alone = turn.words_alone, last, ""
        scene, is_short = await self._listener.scene(), len(last.samples) <= _LONE_WORD_SECONDS * SAMPLE_RATE
        if not (scene.busy or scene.pending or (is_lost and is_short)):
            return
        heard = await self._transcriber.listen(last.samples, scene, live=True)
        turn.words_alone = heard.raw
        own_voice = is_own_voice(heard, last.over, self._transcriber.pronounce)
        if heard.sense.request == "cancel" and not (own_voice or ends_with_negation(earlier)):
            turn.cancelled = True
            self._speaker.give_way()
            await self._listener.take_spoken(Spoken(heard, last.began_at, True, bool(last.over)))

    async def _reconsidered(self, turn: OpenTurn, last: Said) -> Heard:
        """A second hearing, unless the user goes on first. What may be Saychain's own voice is never improved on."""
        heard, pause = turn.heard, self._pause(pause_after(turn.heard.text, turn.heard.sense))
        if heard.again is None or turn.over or self._microphone.has_resumed(last, pause):
            return heard

        async def unless_resumed() -> None:
            if await self._microphone.resumes(last, pause):
                tasks.cancel_scope.cancel()
            self._show("thinking")

        failure = None
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(unless_resumed)
            try:
                heard = await self._transcriber.reconsider(heard)
            except (SpeechBusy, SpeechUnavailable) as error:
                failure = error
            tasks.cancel_scope.cancel()
        if failure:
            raise failure
        # What first sounded like other talk may have been just that.
        return heard if turn.heard.sense.addressed else replace(heard, read_back=True)

    def _is_own_voice(self, turn: OpenTurn) -> bool:
        return is_own_voice(turn.heard, turn.over, self._transcriber.pronounce)

    async def _settle(self, turn: OpenTurn) -> None:
        heard = turn.heard
        if self._asleep or turn.cancelled:
            return
        if turn.torn:
            self._listener.miss(reply("cutOff"))
            return
        if heard.complaint == reply("unclearYes") and not turn.over:
            self._listener.miss(heard.complaint)
            self._speaker.say(Line(heard.complaint))
            return
        if turn.seconds > self._most_seconds:
            if self._overhearing:
                return
            self._speaker.say(Line(str(error := AudioTooLong(self._most_seconds))))
            raise error
        await self._pass_on(turn)

    async def _pass_on(self, turn: OpenTurn) -> None:
        """A whole turn: to the conversation if it was meant for Saychain, or else only to the screen."""
        heard, own_voice = turn.heard, self._is_own_voice(turn)
        self._echoes += own_voice
        is_noise = not heard.text and (bool(turn.over) or heard.complaint != reply("unintelligible"))
        turn.other_talk = not (heard.sense.addressed or own_voice or is_noise)
        if heard.text and heard.sense.addressed and not (own_voice or turn.is_too_soon):
            self._last_command = self._microphone.clock
            self._show("thinking")
            self._speaker.give_way()
            if turn.called and after_waking(heard.raw, self._phrase, self._transcriber.pronounce) is None:
                heard = replace(heard, read_back=True)  # Where the phrase ended was a guess.
            await self._listener.take_spoken(Spoken(heard, turn.began_at, True, bool(turn.over)))
        elif heard.text:
            if turn.is_too_soon and not own_voice:
                # A question is heard out. Any other reply makes way for a second try.
                if heard.sense.kind != "approval":
                    self._speaker.give_way()
                self._listener.miss(reply("saidOverReply", text=heard.text.rstrip(".!?")))
            ignored = Answer(
                session_id=self._listener.session_id, transcript=heard.text, status="not_understood", speech=""
            )
            self._listener.post({"type": "turn_result", **ignored.to_json()})
