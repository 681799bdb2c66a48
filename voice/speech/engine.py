"""Load the speech models in the background, and run them off the event loop."""

from __future__ import annotations

import logging
import math
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

import anyio

from voice.speech.options import SpeechOptions
from voice.speech.queue import Job, SpeechQueue, SpeechUnavailable, Urgency

if TYPE_CHECKING:
    from voice.speech.recognizer import Recognizer
    from voice.speech.remote import RemoteRecognizer
    from voice.speech.synthesizer import Synthesizer

log = logging.getLogger("saychain.speech")
Model = TypeVar("Model")
Result = TypeVar("Result")
State = Literal["loading", "ready", "failed", "off"]
_STAGES = {Urgency.REPLY: "synthesis", Urgency.PREVIEW: "partial_transcription"}


class _Slot(Generic[Model]):
    def __init__(self, enabled: bool) -> None:
        self.model: Model | None = None
        self.state: State = "loading" if enabled else "off"
        self.message = "The speech models are still loading." if enabled else "Speech is turned off in the settings."

    def load(self, make: Callable[[], Model]) -> None:
        from voice.speech.models import ModelUnavailable

        try:
            self.model, self.state, self.message = make(), "ready", ""
        except Exception as error:  # CTranslate2 and ONNX Runtime raise many kinds; none may stop typed commands.
            advice = f"Couldn't load a speech model: {error}. Check the [speech] settings."
            self.state, self.message = "failed", str(error) if isinstance(error, ModelUnavailable) else advice
            log.error("%s Typed commands still work.", self.message)

    @property
    def status(self) -> dict[str, str]:
        return {"state": self.state, "message": self.message}

    def require(self) -> Model:
        if self.model is None:
            raise SpeechUnavailable(f"{self.message} Typed commands still work.")
        return self.model


class SpeechEngine:
    def __init__(self, options: SpeechOptions, timed: Callable[[str, float], None] = lambda *_: None) -> None:
        """`timed` is told each job's stage and seconds, its wait included."""
        self.options, self._timed = options, timed
        self.hearing: _Slot[Recognizer | RemoteRecognizer] = _Slot(options.enabled)
        self.voice: _Slot[Synthesizer] = _Slot(options.enabled)
        self.wake_phrases: set[str] = set()
        """Those that these models have been shown to hear."""
        self.queue = SpeechQueue(options.queue_length)
        # The queue bounds its threads. One that waits there must not keep a more urgent one from starting.
        self._threads = anyio.CapacityLimiter(math.inf)

    def start(self, phrases: Sequence[str], for_replays: Callable[[], object]) -> None:
        """`phrases` are said often, so they are made ready. `for_replays` loads what listening again needs."""
        # A daemon, so that Ctrl-C doesn't wait for a download.
        if self.options.enabled:
            threading.Thread(target=self._load, args=(phrases, for_replays), name="speech-models", daemon=True).start()

    async def run(self, urgency: Urgency, work: Callable[[Job], Result]) -> Result:
        """In a worker thread. Raises SpeechBusy. If this is cancelled, the work ends at its next turn."""
        began = anyio.current_time()
        with self.queue.admit(urgency) as job:
            result = await anyio.to_thread.run_sync(work, job, abandon_on_cancel=True, limiter=self._threads)
        self._timed(_STAGES.get(urgency, "transcription"), anyio.current_time() - began)
        return result

    async def speak(self, text: str, speed: float) -> tuple[bytes, int]:
        """PCM16 and its sample rate."""
        synthesizer = self.voice.require()
        pcm = synthesizer.recall(text, speed) or await self.run(
            Urgency.REPLY, lambda job: synthesizer.speak(text, speed, job.turn)
        )
        return pcm, synthesizer.sample_rate

    def _load(self, phrases: Sequence[str], for_replays: Callable[[], object]) -> None:
        self.hearing.load(lambda: self._load_recognizer(for_replays))
        self.voice.load(lambda: self._load_synthesizer(phrases))
        if self.hearing.state == self.voice.state == "ready":
            log.info("Speech is ready.")

    # These import late, so that typed commands work while the libraries load.
    def _load_recognizer(self, for_replays: Callable[[], object]) -> Recognizer | RemoteRecognizer:
        if self.options.url:
            from voice.speech.remote import RemoteRecognizer

            return RemoteRecognizer(self.options)
        from voice.speech.models import whisper_folder
        from voice.speech.recognizer import Recognizer

        options = self.options
        recognizer = Recognizer(whisper_folder(options.model, options.cache, options.adapted), options)
        recognizer.warm_up()
        for_replays()
        return recognizer

    def _load_synthesizer(self, phrases: Sequence[str]) -> Synthesizer:
        from voice.speech.models import voice_file
        from voice.speech.synthesizer import Synthesizer

        synthesizer = Synthesizer(voice_file(self.options.voice, self.options.cache))
        for phrase in phrases:
            synthesizer.speak(phrase, self.options.speed, Job(self.queue, Urgency.PREVIEW).turn)
        return synthesizer
