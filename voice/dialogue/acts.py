"""Classify a turn as one dialogue act, from its words and where the conversation stands.

Only exact phrases decide it, so no model can approve, cancel or undo. All other words are a `Say`, for the parsers.
"""

from __future__ import annotations

from dataclasses import dataclass

from chains.symbolic.parser import is_symbolic, slashed_name
from voice.dialogue.agents import AgentAct, agent_act
from voice.dialogue.corrections import Correction, correction_in
from voice.dialogue.forms import is_a_yes
from voice.dialogue.help import Aside, aside_in
from voice.dialogue.mending import Mended, Unmended, mend
from voice.dialogue.questions import affirms, chosen
from voice.dialogue.requests import Deed, Undoing, deed_to_undo, request_in, undoing_in, wholes_in
from voice.dialogue.state import DialogueState
from voice.dialogue.vocabulary import WordRequest, word_request_in
from voice.dialogue.workflows import WorkflowRequest, workflow_request_in
from voice.language.lexicon import Request
from voice.nlu.grounding.index import Pronounce
from voice.nlu.sentence import Sentence


@dataclass(frozen=True)
class Cues:
    """What is known of a turn besides its words. The list of approvals is the security layer's."""

    approves: bool = False
    is_pass_phrase: bool = False
    """It is an approval that is more than a plain yes."""
    allows_always: bool = False
    names_a_confirmation: bool = False
    hands_free: bool = False
    may_be_echo: bool = False
    over_speech: bool = False
    has_rival: bool = False


@dataclass(frozen=True)
class Situation:
    state: DialogueState
    consent_asked_at: float | None = None
    tool_asked_at: float | None = None
    """When a working tool asked something, if this turn may answer it."""
    busy: bool = False

    @property
    def awaits_consent(self) -> bool:
        return self.consent_asked_at is not None

    @property
    def tool_asks(self) -> bool:
        """Whatever was asked last takes the answer."""
        return self.tool_asked_at is not None and self.tool_asked_at >= (self.consent_asked_at or 0)

    @property
    def asked_at(self) -> float | None:
        """None if no answer is owed."""
        state = self.state
        if self.tool_asks or self.awaits_consent:
            return self.tool_asked_at if self.tool_asks else self.consent_asked_at
        own = state.undo_offer or (state.asked if state.question else None)
        return own.asked_at if own else None


@dataclass(frozen=True)
class Say:
    """A command, an answer or a follow-up, in words or in symbols."""

    read_back: bool = False


@dataclass(frozen=True)
class Steer:
    request: Request
    exact: bool = True
    """Not so "no, not now", which only opens with a refusal."""


@dataclass(frozen=True)
class Approve:
    """The security layer judges whether the words are enough."""


@dataclass(frozen=True)
class AcceptUndo:
    pass


@dataclass(frozen=True)
class ApproveNothing:
    """A yes, with nothing asked."""

    always: bool


@dataclass(frozen=True)
class OverheardYes:
    """An open microphone has heard other talk since the question, so only the pass-phrase counts."""


@dataclass(frozen=True)
class AnswerTool:
    declines: bool = False
    agrees: bool = False
    """By the pass-phrase."""


@dataclass(frozen=True)
class Amend:
    correction: Correction


@dataclass(frozen=True)
class Mend:
    mended: Mended | Unmended
    otherwise: Act
    """If the sentence that it is about is no longer the last thing that happened."""


@dataclass(frozen=True)
class ManageWords:
    request: WordRequest


@dataclass(frozen=True)
class UndoDeed:
    deed: Deed


@dataclass(frozen=True)
class UndoMore:
    undoing: Undoing
    otherwise: Act | None
    """If not all of it can be done, nothing is undone. It is then this, or is refused."""


@dataclass(frozen=True)
class Refuse:
    """No parser is given the words, since it might take "undo" for a tool's verb."""


@dataclass(frozen=True)
class Explain:
    aside: Aside
    otherwise: Say


@dataclass(frozen=True)
class ManageWorkflow:
    request: WorkflowRequest
    otherwise: Say


@dataclass(frozen=True)
class Ignore:
    is_talk: bool = False


Consent = Approve | AcceptUndo | ApproveNothing | OverheardYes
Change = Amend | Mend | UndoDeed | UndoMore
Act = Say | Steer | Consent | Change | AnswerTool | Refuse | Explain | ManageWorkflow | ManageWords | Ignore | AgentAct


def classify(said: Sentence, cues: Cues, situation: Situation, pronounce: Pronounce) -> Act:
    request, asked_at = request_in(said), situation.asked_at
    if about_agent := agent_act(said, request, cues, situation):
        return about_agent
    if request in ("cancel", "repeat") and asked_at is None and not situation.busy:
        request = None if _is_about_what_is_kept(said, request, situation.state) else request
    after_talk = cues.hands_free and asked_at is not None and situation.state.talk_heard_at >= asked_at
    if after_talk and _is_a_doubtful_yes(said, cues, situation):
        return OverheardYes()
    if situation.tool_asks and request not in ("cancel", "sayAgain"):
        if cues.may_be_echo or cues.over_speech:
            return Ignore(is_talk=cues.hands_free)
        return AnswerTool(declines=request == "decline", agrees=after_talk and cues.is_pass_phrase)
    if is_symbolic(said.text) or slashed_name(said.text):  # `>>confirm` names a tool, and approves nothing.
        return Ignore() if cues.may_be_echo else Say()
    act = _undo_of_a_deed(said, cues, situation) or _reply(said, request, cues, situation)
    if act is None:
        # The user has vouched for the only option. Any other answer after other talk is read back.
        question = situation.state.question
        vouches = question is not None and len(question.doubt.options) == 1 and cues.is_pass_phrase
        read_back = after_talk and question is not None and not vouches
        act = _about_commands(said, Say(read_back), situation.state, pronounce)
    if not (request or cues.approves or cues.may_be_echo) and (mended := _mend(said, act, situation, pronounce)):
        return Mend(mended, act)
    return _with_an_undo(said, act, cues, situation) or act


def _with_an_undo(said: Sentence, act: Act, cues: Cues, situation: Situation) -> UndoMore | None:
    if cues.may_be_echo or cues.has_rival or situation.state.question or situation.busy:
        return None
    if undoing := undoing_in(said):
        return UndoMore(undoing, None if isinstance(act, Say) else act)
    # An open microphone hears "I meant" said to others.
    may_correct = isinstance(act, Say) and not (cues.hands_free or situation.awaits_consent)
    correction = correction_in(said) if may_correct else None
    return UndoMore(Undoing(1, said.text, implied=True), act) if correction and correction.explicit else None


def _mend(said: Sentence, act: Act, situation: Situation, pronounce: Pronounce) -> Mended | Unmended | None:
    state = situation.state
    if not (isinstance(act, Say | Amend | Steer) and state.mendable and (intent := state.intent_to_mend)):
        return None
    # "No, flag" names one of the two that were offered, but "no, kwil" is no yes.
    if state.question and state.question.rivals[1:] and chosen(state.question, said):
        return None
    return mend(said, intent, state.mendable, pronounce)


def _is_about_what_is_kept(said: Sentence, request: Request, state: DialogueState) -> bool:
    """ "Stop it" is a command just after a job was spoken of. So is "run it again", once the tests are out of date."""
    phrases = (entry.phrase for entry in wholes_in(said, said.phrasebook.grammars["phrases"]))
    return any(
        (kept := state.kept.get(recall.of)) and kept.serves(recall) and (request == "cancel" or kept.outdated)
        for phrase in phrases
        for recall in phrase.recalls.values()
    )


def _is_a_doubtful_yes(said: Sentence, cues: Cues, situation: Situation) -> bool:
    question, agrees = situation.state.question, cues.approves or is_a_yes(said.text) or affirms(said, said.idioms)
    if situation.tool_asks:
        return agrees and not cues.is_pass_phrase
    if question is None:
        return cues.approves and not cues.is_pass_phrase
    if len(question.doubt.options) == 1:
        return agrees and not (cues.is_pass_phrase and affirms(said, said.idioms))
    return False


def _undo_of_a_deed(said: Sentence, cues: Cues, situation: Situation) -> UndoDeed | None:
    deed = None if cues.may_be_echo or situation.state.is_dictating else deed_to_undo(said)
    return UndoDeed(deed) if deed else None


def _reply(said: Sentence, request: Request | None, cues: Cues, situation: Situation) -> Act | None:
    """A request, or a reply to one for consent."""
    state = situation.state
    if request in ("cancel", "decline"):
        return Steer(request)
    if situation.awaits_consent and not (request or cues.allows_always):
        if not cues.may_be_echo and (correction := correction_in(said)):
            return Amend(correction)
        if said.opens_with_refusal:
            return Steer("decline", exact=False)
    if cues.may_be_echo:
        return Ignore()
    if cues.approves and situation.awaits_consent:
        return Ignore() if cues.over_speech else Approve()
    # "Status" may be the name that was asked for.
    if request and (request in ("undo", "sayAgain") or not state.question):
        return Steer(request)
    return _unasked_yes(cues, state) if cues.approves and not state.question else None


def _unasked_yes(cues: Cues, state: DialogueState) -> Act:
    if state.undo_offer is None or cues.allows_always:
        return ApproveNothing(cues.allows_always)
    if cues.over_speech:
        return Ignore()
    return ApproveNothing(always=False) if cues.names_a_confirmation else AcceptUndo()


def _about_commands(said: Sentence, say: Say, state: DialogueState, pronounce: Pronounce) -> Act:
    if state.is_dictating:
        return say
    if about_words := word_request_in(said, pronounce):
        return ManageWords(about_words)
    if request := workflow_request_in(said.text, said.lexicon, said.spoken):
        return ManageWorkflow(request, say)
    aside = aside_in(said.text, said.lexicon)
    return Explain(aside, say) if aside else say
