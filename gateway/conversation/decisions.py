"""What an utterance means, given where the conversation stands. No I/O: the state and the time go in."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from chains.approval import ApprovalRequest
from chains.catalog import Catalog
from gateway.conversation.policies import ChainPolicy
from security.confirmation import Verdict, is_approval, judge
from voice.language.lexicon import Request
from voice.language.mapper import VoiceCommandMapper


@dataclass(frozen=True)
class Turn:
    user: str
    session_id: str
    text: str
    began_at: float
    spoken: bool = False
    on_failure: ChainPolicy | None = None
    confirmation_id: str | None = None
    """The question that it means to answer, if the client says."""
    may_be_echo: bool = False
    """It was heard while Saychain's own voice may have been playing."""


class Decision(Enum):
    APPROVE = auto()
    APPROVE_ALL = auto()
    ASK_AGAIN = auto()
    ANOTHER_QUESTION = auto()
    EXPIRED = auto()
    NOTHING_TO_CONFIRM = auto()
    UNDERSTAND = auto()
    IGNORE = auto()


_BY_VERDICT = {
    Verdict.APPROVED: Decision.APPROVE,
    Verdict.APPROVED_ALL: Decision.APPROVE_ALL,
    Verdict.TOO_WEAK: Decision.ASK_AGAIN,
    Verdict.EXPIRED: Decision.EXPIRED,
}


def decide(
    turn: Turn, pending: ApprovalRequest | None, asked: bool, mapper: VoiceCommandMapper, catalog: Catalog, now: float
) -> Decision | Request:
    """`pending` is an open request for consent; `asked` says that a question about a command is open."""
    request = mapper.request(turn.text)
    if request in ("cancel", "decline"):
        return request
    if pending and not request and mapper.opens_with_refusal(turn.text):
        return "decline"
    if turn.may_be_echo:
        return Decision.IGNORE
    if pending and (verdict := judge(pending, turn.text, catalog, now)) is not Verdict.OTHER:
        # Nobody can agree to a question before it is asked.
        another = turn.began_at < pending.asked_at or turn.confirmation_id not in (None, pending.id)
        return Decision.ANOTHER_QUESTION if another else _BY_VERDICT[verdict]
    if request and (request == "undo" or not asked):  # "Status" may be the name that was asked for.
        return request
    return Decision.NOTHING_TO_CONFIRM if is_approval(turn.text) and not asked else Decision.UNDERSTAND
