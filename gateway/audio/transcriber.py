"""Turn speech into the sentence that fits both the sound and the conversation. It only ever plans."""

from __future__ import annotations

import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

from chains.execution.approval import ApprovalRequest
from chains.execution.chain import Chain
from gateway.conversation.service import Conversation
from gateway.conversation.turn import cues_of
from gateway.conversation.understanding import setting_of
from gateway.core import Core
from gateway.sessions import Session
from security.confirmation import is_approval
from security.permissions import Caller
from voice.asr.biasing import Expectations, files_spoken_of
from voice.asr.doubt import Ear, is_doubtful, is_unclear_yes
from voice.asr.endpointing import after_waking, continued, opens_with_qualifier, order_in
from voice.asr.features import Sense, sense_of_act, sense_of_reading
from voice.asr.rescoring import Rehearing
from voice.asr.verdict import Hearing
from voice.asr.waking import priming
from voice.dialogue.acts import Situation, classify
from voice.dialogue.page import PageOrder, page_order_in
from voice.dialogue.questions import affirms
from voice.dialogue.requests import request_in
from voice.dialogue.turns import Earlier, read_turn
from voice.dialogue.vocabulary import Vocabulary
from voice.language.replies import reply
from voice.language.tokens import Utterance
from voice.nlu.grounding.index import NameIndex, Pronounce
from voice.nlu.mapper import VoiceCommandMapper
from voice.speech.audio import SAMPLE_RATE, Samples, Unintelligible
from voice.speech.engine import SpeechEngine
from voice.speech.queue import Job, Urgency
from voice.speech.recognizer import Recording
from voice.speech.remote import Transcript

_INTERRUPTION_SECONDS = 2.5
WAKING = "the wake phrase alone"
_NOTHING = Sense("nothing", addressed=False)


@dataclass(frozen=True)
class Heard:
    text: str = ""
    complaint: str = ""
    """What to say when there is no text."""
    sense: Sense = _NOTHING
    rival: str = ""
    read_back: bool = False
    raw: str = ""
    """With the wake phrase, and all else that `text` leaves out."""
    excerpted: bool = False
    """`text` is a "cancel" from among other words."""
    again: Callable[[], Awaitable[Heard]] | None = None
    """A second hearing."""
    runner_up: str = ""


@dataclass(frozen=True)
class Scene:
    """Where a conversation stood when somebody spoke."""

    mapper: VoiceCommandMapper
    session: Session
    names: NameIndex
    waiting: Chain | None
    busy: bool
    tool_asks: bool
    now: float
    wake_phrase: str
    learned: Vocabulary
    caller: Caller
    file_words: tuple[str, ...] = ()
    """Those of the files that the sentence is likely about."""
    called: bool = False
    """The sound is known to open with the wake phrase."""

    @property
    def pending(self) -> ApprovalRequest | None:
        return self.waiting.consent.pending if self.waiting else None

    @cached_property
    def expected(self) -> Expectations:
        question = self._situation.state.question
        options = question.doubt.options if question else ()
        folder, memory = self.session.context.working_directory, self.session.dialogue.memory
        return Expectations(
            self.mapper,
            self.names,
            folder,
            is_approval,
            options,
            memory,
            self.learned,
            self.wake_phrase,
            self.file_words,
        )

    @property
    def prompt(self) -> str:
        return f"{self.expected.prompt} {priming(self.wake_phrase)}" if self.called else self.expected.prompt

    def heard(self, hearing: Hearing) -> Heard:
        text, sense = hearing.text, hearing.sense
        if (self.busy or self.pending) and sense.kind in ("nothing", "refusal"):
            clauses = (clause.strip() for clause in re.split(r"[.,;!?]+(?:\s|$)", text))
            if stop := next(
                (clause for clause in clauses if request_in(self.mapper.sentence(clause)) == "cancel"), None
            ):
                return Heard(stop, sense=self.sense(stop), raw=text, excerpted=True)
        rival = self._past_waking(hearing.rival) or hearing.rival
        runner_up = self._past_waking(hearing.runner_up) or hearing.runner_up
        return Heard(self._past_waking(text) or text, "", sense, rival, hearing.read_back, text, runner_up=runner_up)

    def rescored(self, ear: Ear, first: Sense, clock: Callable[[], float]) -> Heard:
        """`first` is the sense of the first transcript, which isn't read again."""

        def sense(text: str) -> Sense:
            return first if text == ear.text else self.sense(text)

        return self.heard(Rehearing(ear, sense, self.expected, clock).settled())

    def _past_waking(self, text: str) -> str | None:
        return after_waking(text, self.wake_phrase, self.mapper.pronounce, self.called) if self.wake_phrase else None

    def sense(self, text: str) -> Sense:
        rest = self._past_waking(text)
        if rest == "":
            return Sense("request", WAKING, may_go_on=True)
        words, idioms = rest or text, self.mapper.idioms
        sense, agrees = self._sense(words), is_approval(words) or affirms(Utterance(words, idioms.lexicon), idioms)
        # Whoever has tried to narrow what is waiting must hear that it failed, before they say "confirm".
        narrows = self.pending is not None and opens_with_qualifier(words, idioms.lexicon)
        addressed = sense.addressed or narrows or self.called or rest is not None
        return replace(sense, agrees=agrees or sense.agrees, addressed=addressed)

    @cached_property
    def _situation(self) -> Situation:
        consent_asked_at = self.pending.asked_at if self.pending else None
        tool_asked_at = self.now if self.tool_asks and not self.pending else None
        return Situation(self.session.dialogue.as_of(self.now), consent_asked_at, tool_asked_at, self.busy)

    def page_order(self, text: str) -> PageOrder | None:
        return page_order_in(self.mapper.sentence(text), self._situation)

    def _sense(self, text: str) -> Sense:
        said, state = self.mapper.sentence(text, True), self._situation.state
        act = classify(said, cues_of(text), self._situation, self.mapper.pronounce)
        if sense := sense_of_act(act, text, self._situation):
            return sense
        if order_in(text, said.lexicon) or page_order_in(said, self._situation):
            return Sense("request", text.casefold())
        intent = state.intent_of(self.waiting) if self.waiting else None
        waiting = Earlier(self.waiting, intent) if self.waiting and intent else None
        setting = setting_of(self.mapper, self.session, self.names, self.now, waiting)
        return sense_of_reading(read_turn(text, True, setting), bool(self.session.dialogue.last or waiting))


@dataclass
class Transcriber:
    engine: SpeechEngine
    conversation: Conversation

    @staticmethod
    def of(core: Core) -> Transcriber:
        return Transcriber(core.speech, core.conversation)

    async def scene(
        self, caller: Caller, session_id: str, mapper: VoiceCommandMapper | None = None, wake_phrase: str = ""
    ) -> Scene:
        conversation, understanding = self.conversation, self.conversation.understanding
        session = await conversation.sessions.read(caller.user, session_id)
        waiting = await conversation.waiting_in(session)
        busy = await conversation.runner.is_busy(session)
        return Scene(
            mapper or await understanding.current(),
            session,
            await understanding.surveys.names(session.context.working_directory),
            waiting,
            busy,
            busy and await conversation.tool_asks(session),
            conversation.clock(),
            wake_phrase,
            await conversation.vocabularies.of(caller.user),
            caller,
        )

    @property
    def pronounce(self) -> Pronounce:
        return self.conversation.understanding.mapper.pronounce

    async def hear(self, samples: Samples, scene: Scene, live: bool) -> Heard:
        return await self.reconsider(await self.listen(samples, scene, live))

    async def listen(self, samples: Samples, scene: Scene, live: bool, before: str = "") -> Heard:
        """The first hearing. `before` is the text of the turn's earlier audio."""
        recognizer, urgency = self.engine.hearing.require(), _urgency(samples, live)

        def work(job: Job) -> Heard:
            try:
                recording = recognizer.listen(samples, scene.prompt, job.turn)
            except Unintelligible:
                return Heard(complaint=reply("unintelligible"))
            if not (text := continued(before, recording.text)):
                return Heard(complaint=reply("silence"))
            first = scene.sense(text)
            if scene.pending and not before and is_unclear_yes(recording, first) and recognizer.is_adapted:
                return Heard(complaint=reply("unclearYes"))
            heard = scene.heard(Hearing(text, first))
            if before or heard.excerpted or not is_doubtful(recording, heard.sense, scene.expected):
                return heard

            return replace(heard, again=partial(self._listen_again, recording, first, scene, urgency))

        return await self.engine.run(urgency, work)

    async def with_file_words(self, scene: Scene, text: str) -> Scene:
        """A transcript could tell what a file holds, so this is only for one who may read it."""
        understanding = self.conversation.understanding
        paths = files_spoken_of(text, scene.names, scene.session.dialogue.memory)
        words = await understanding.surveys.words_in(paths, understanding.settings.tools, scene.caller)
        return replace(scene, file_words=words)

    async def _listen_again(
        self, recording: Recording | Transcript, first: Sense, scene: Scene, urgency: Urgency
    ) -> Heard:
        fuller = await self.with_file_words(scene, recording.text)

        def work(job: Job) -> Heard:
            # By this thread's own work, so that a wait in the queue doesn't change what is heard.
            return fuller.rescored(recording.taking(job.turn), first, time.thread_time)

        return await self.engine.run(max(urgency, Urgency.TURN), work)

    async def reconsider(self, heard: Heard) -> Heard:
        return await heard.again() if heard.again else heard

    async def overhear(self, samples: Samples, urgency: Urgency) -> str:
        """Only the words, or none. Nothing is read, and nothing is kept."""
        recognizer = self.engine.hearing.require()
        try:
            return await self.engine.run(urgency, lambda job: recognizer.listen(samples, "", job.turn).text)
        except Unintelligible:
            return ""


def _urgency(samples: Samples, live: bool) -> Urgency:
    if len(samples) <= _INTERRUPTION_SECONDS * SAMPLE_RATE:
        return Urgency.INTERRUPTION
    return Urgency.TURN if live else Urgency.UPLOAD
