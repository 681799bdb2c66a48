"""What "if that fails" and "if it does" are about."""

from __future__ import annotations

from chains.conditions import Not, Predicate
from voice.language.discourse import Discourse, Frame
from voice.language.lexicon import Outcome
from voice.language.sentence import Sentence

_CONTRAST_REACH = 3


def negated(predicate: Predicate) -> Predicate:
    return predicate.operand if isinstance(predicate, Not) else Not(operand=predicate)


def predicate_of(outcome: Outcome, sentence: Sentence, start: int, discourse: Discourse) -> Predicate | None:
    """For the words of an outcome that begin at `start`."""
    if outcome.follows == "program" and not _ran_a_program(sentence, discourse):
        return None
    if outcome.follows == "check" and discourse.answer is None:
        return None
    frame = next((frame for frame in discourse.frames[-1:] if frame.kind == "then"), None)
    if frame and frame.condition and _is_other_side(outcome, frame, sentence, start, discourse):
        return negated(frame.condition)
    predicate = discourse.answer if outcome.about == "answer" and discourse.answer else discourse.success
    return negated(predicate) if predicate and outcome.negate else predicate


def _is_other_side(outcome: Outcome, frame: Frame, sentence: Sentence, start: int, discourse: Discourse) -> bool:
    """In "run x, if it fails create a, but if it works create b", the second "it" is x too."""
    if not frame.on_success:
        # In "if a.txt is missing create it, and if it isn't read it", nobody means the same side twice.
        return outcome.about == "answer" and outcome.negate and isinstance(frame.condition, Not)
    if isinstance(frame.condition, Not) == outcome.negate:
        return False
    contrasts = not sentence.lexicon.contrasts.isdisjoint(sentence.words[max(start - _CONTRAST_REACH, 0) : start])
    only_that_can_fail = _ran_a_program(sentence, frame.before) and not _ran_a_program(sentence, discourse)
    return contrasts or only_that_can_fail or (outcome.about == "answer" and discourse.answer is None)


def _ran_a_program(sentence: Sentence, discourse: Discourse) -> bool:
    catalog = sentence.phrasebook.catalog
    return any(catalog[call.server, call.tool].traits.program for call in discourse.calls[-1:])
