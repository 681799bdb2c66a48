"""Listen for the wake phrase, and try out a new one before anybody depends on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gateway.audio.transcriber import Scene
from voice.asr.endpointing import after_waking, ends_with_negation
from voice.asr.waking import is_too_short, may_open_with, priming, words_after
from voice.language.replies import reply
from voice.language.spelling import squash
from voice.nlu.grounding.index import Pronounce
from voice.speech.audio import SAMPLE_RATE, Samples, Unintelligible, from_pcm16, resampled
from voice.speech.engine import SpeechEngine
from voice.speech.options import Preferences
from voice.speech.queue import Job, Turn, Urgency

if TYPE_CHECKING:
    from voice.speech.recognizer import Recognizer
    from voice.speech.remote import RemoteRecognizer

WAKING_SECONDS = 4
"""Only this much of what is said is compared with the phrase."""
DEFAULT_PHRASE = Preferences().wake_phrase
_TRIAL_SPEEDS, _TRIALS_TO_PASS = (1, 0.85, 1.15), 2


@dataclass(frozen=True)
class Call:
    """Speech that opens with the wake phrase."""

    words: str
    """As Whisper writes them."""
    goes_on: bool


def spot(
    recognizer: Recognizer | RemoteRecognizer, samples: Samples, phrase: str, pronounce: Pronounce, turn: Turn
) -> Call | None:
    from voice.speech.recognizer import Recognizer  # It is slow to import.

    samples = samples[: WAKING_SECONDS * SAMPLE_RATE]
    if not isinstance(recognizer, Recognizer):  # An endpoint gives only words.
        try:
            words = recognizer.listen(samples, priming(phrase), turn).text
        except Unintelligible:
            return None
        rest = after_waking(words, phrase, pronounce)
    elif may_open_with(recognizer.skim(samples, turn), phrase):
        recording = recognizer.study(samples, turn)
        is_taught = recognizer.is_adapted and squash(phrase) == squash(DEFAULT_PHRASE)
        words, rest = recording.text, words_after(recording, phrase, pronounce, is_taught)
    else:
        return None
    return None if rest is None else Call(words, goes_on=bool(rest))


@dataclass
class Waker:
    engine: SpeechEngine
    pronounce: Pronounce

    async def call_in(self, samples: Samples, phrase: str, urgency: Urgency) -> Call | None:
        recognizer = self.engine.hearing.require()

        def work(job: Job) -> Call | None:
            return spot(recognizer, samples, phrase, self.pronounce, job.turn)

        return await self.engine.run(urgency, work)

    async def objection_to(self, phrase: str, scene: Scene) -> str:
        """Why it can't be the wake phrase, if it can't. It is only tried aloud once speech is ready."""
        if phrase.casefold() == DEFAULT_PHRASE.casefold():
            return ""
        if is_too_short(phrase, self.pronounce):
            why = "short"
        elif _is_meaningful(phrase, scene):
            why = "meaningful"
        elif self.engine.hearing.state == self.engine.voice.state == "ready" and not await self._is_heard(phrase):
            why = "unclear"
        else:
            return ""
        return reply("badWakePhrase", phrase=phrase, why=why)

    async def _is_heard(self, phrase: str) -> bool:
        """When Saychain's own voice says it."""
        if phrase in self.engine.wake_phrases:
            return True
        passed = 0
        for speed in _TRIAL_SPEEDS:
            pcm, rate = await self.engine.speak(f"{phrase.rstrip('.,!?')}.", speed)
            silence = bytes(rate // 2 * 2)
            samples = resampled(from_pcm16(silence + pcm + silence), rate)
            passed += await self.call_in(samples, phrase, Urgency.TURN) is not None
            if passed == _TRIALS_TO_PASS:
                self.engine.wake_phrases.add(phrase)
                return True
        return False


def _is_meaningful(phrase: str, scene: Scene) -> bool:
    """The phrase is cut from the start of any sentence, so what it means would be lost."""
    sense = scene.sense(phrase)
    return sense.agrees or sense.is_whole or ends_with_negation(phrase)
