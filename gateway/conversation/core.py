"""Everything that the API needs, in one place."""

from __future__ import annotations

from dataclasses import dataclass

from gateway.conversation.admission import Admission
from gateway.conversation.auditor import Auditor
from gateway.conversation.service import Conversation
from gateway.conversation.upkeep import Upkeep
from gateway.settings import Settings
from gateway.store.idempotency import IdempotencyStore
from gateway.upstream.roster import Roster
from gateway.upstream.servers import Servers
from security.weighing import Scales
from voice.language.mapper import VoiceCommandMapper
from voice.language.replies import reply
from voice.speech.audio import Samples, Unintelligible
from voice.speech.engine import SpeechEngine


@dataclass(frozen=True)
class Heard:
    text: str = ""
    complaint: str = ""
    """What to say when there is no text."""


@dataclass(frozen=True)
class Core:
    settings: Settings
    admission: Admission
    auditor: Auditor
    scales: Scales
    servers: Servers
    roster: Roster
    conversation: Conversation
    speech: SpeechEngine
    idempotency: IdempotencyStore
    upkeep: Upkeep

    def is_cancel(self, text: str) -> bool:
        return self.conversation.understanding.mapper.request(text) in ("cancel", "decline")

    async def vocabulary(self, user: str, session_id: str, mapper: VoiceCommandMapper | None = None) -> str:
        session = await self.conversation.sessions.read(user, session_id)
        return await self.conversation.understanding.vocabulary(session, mapper)

    async def hear(self, samples: Samples, vocabulary: str) -> Heard:
        try:
            text = await self.speech.transcribe(samples, vocabulary)
        except Unintelligible:
            return Heard(complaint=reply("unintelligible"))
        return Heard(text) if text else Heard(complaint=reply("silence"))
