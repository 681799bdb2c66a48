"""Judge a reply to a request for consent. No I/O: a reply and the time go in, a verdict comes out."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum, auto
from functools import cache
from importlib.resources import files

import yaml

from chains.execution.approval import Actor, ApprovalRequest, ConfirmationMode, Consent, Grant
from chains.model import Frozen

_PLAIN_MODES = (ConfirmationMode.ONCE, ConfirmationMode.STEP_BY_STEP)


class _Approvals(Frozen):
    phrases: dict[ConfirmationMode, list[str]]
    deliberate: list[str]
    leads: list[str]
    deletion: list[str]
    everything: list[str]
    always: list[str]
    tool: list[str]
    reads: list[str]
    joiners: list[str]


class Verdict(Enum):
    APPROVED = auto()
    APPROVED_ALL = auto()
    ALWAYS = auto()
    TOO_WEAK = auto()
    """A yes, but not the words that this request needs."""
    EXPIRED = auto()
    OTHER = auto()


@cache
def _approvals() -> _Approvals:
    return _Approvals.model_validate(
        yaml.load(files("security").joinpath("approvals.yaml").read_bytes(), yaml.CSafeLoader)
    )


def pass_phrase(mode: ConfirmationMode) -> str:
    return _approvals().phrases[mode][0]


def is_approval(reply: str) -> bool:
    listed = _approvals()
    kinds = (*listed.phrases.values(), listed.deletion, listed.everything, listed.always, listed.tool)
    return any(_among(reply, phrases) for phrases in kinds)


def is_pass_phrase(reply: str) -> bool:
    """An approval that is more than a plain yes."""
    return is_approval(reply) and not set(_words(reply)).isdisjoint(_approvals().deliberate)


def holds_an_approval(text: str) -> bool:
    """For an agent's words, which mustn't give or ask for one. Accents, spaces and signs inside a word hide nothing."""
    listed = _approvals()
    plain = "".join(one for one in unicodedata.normalize("NFKD", text) if unicodedata.category(one) not in ("Mn", "Cf"))
    spellings = (r"[\W_]*".join(re.findall(r"\w", one)) for one in (*listed.deliberate, *listed.always, *listed.tool))
    return is_approval(plain) or bool(re.search(rf"(?<![a-z])({'|'.join(spellings)})(?![a-z])", plain.casefold()))


def is_always(reply: str) -> bool:
    return _among(reply, _approvals().always) or is_for_a_tool(reply)


def is_for_a_tool(reply: str) -> bool:
    return _among(reply, _approvals().tool)


def names_a_read(tool: str) -> bool:
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", tool.rpartition(".")[2])]
    return bool(words) and words[0] in _approvals().reads and set(words).isdisjoint(_approvals().joiners)


def judge(request: ApprovalRequest, reply: str, now: float) -> Verdict:
    if not is_approval(reply):
        return Verdict.OTHER
    if now > request.expires_at:
        return Verdict.EXPIRED
    if is_always(reply):
        return Verdict.ALWAYS
    listed = _approvals()
    if _among(reply, listed.phrases[request.mode]):
        return Verdict.APPROVED
    if request.mode in _PLAIN_MODES:
        if _among(reply, listed.everything):
            return Verdict.APPROVED_ALL
        deletes = any("destructive" in call.flags for call in request.calls)
        if deletes and _among(reply, listed.deletion):
            return Verdict.APPROVED
    return Verdict.TOO_WEAK


def grant(consent: Consent, everything: bool, now: float, by: Actor) -> None:
    """Turn the pending request into one use of each call that it named."""
    request = consent.pending
    assert request is not None
    consent.close("approvedAll" if everything else "approved", now, by)
    calls = request.calls + request.later if everything else request.calls
    for call in calls:
        consent.grants.pop(call.digest, None)
    for call in calls:
        consent.grants.setdefault(
            call.digest,
            Grant(version=call.version, undoable="irreversible" not in call.flags, read_back=call.read_back),
        ).uses += call.tries


def _words(text: str) -> list[str]:
    """Any sign but plain punctuation is a word of its own, so that "confirm ❌" is no approval."""
    return re.findall(r"[\w']+|[^\s.,;:!?…\"“”—–-]", text.casefold().replace("’", "'"))


def _among(reply: str, phrases: list[str]) -> bool:
    said, leads = _words(reply), _approvals().leads
    led = len(said) > 1 and said[0] in leads and said[1] not in leads
    return any(said == phrase or (led and said[1:] == phrase) for phrase in map(_words, phrases))
