"""Whether a negation, a report or a delay is a part of some talk, and has no hold on the command beside it."""

from __future__ import annotations

from voice.nlu.guards.weighty import Weighty, guard_words
from voice.nlu.intent import Command, Span
from voice.nlu.sentence import Sentence

_A_CLAUSE = 3
"""The fewest words that say something by themselves."""


def binding_in(
    remark: Span, weighty: list[Weighty], before: list[Command], of_a_set: bool, sentence: Sentence
) -> Weighty | None:
    """The first of a remark's weighty words that may be about a command. `of_a_set`: one `before` is on a set."""
    words = sentence.words[remark.start : remark.end]
    limits = [at for at, word in enumerate(words, remark.start) if word in guard_words()["remarks"]["narrowing"]]
    if before and limits and (of_a_set or not _is_a_statement(remark, sentence)):
        return Weighty("exception", limits[0], remark.end)
    openings = sorted({remark.start, *(joint.end for joint in sentence.joints(remark.start))})
    orders = [at for at in openings if at < remark.end and sentence.words[at] in _remarks("sparing")]
    if of_a_set and orders:  # "Delete a.txt and b.txt, and keep the newer".
        return Weighty("exception", orders[0], remark.end)
    return next((word for word in weighty if not _stays_in(remark, word, bool(before), sentence)), None)


def is_set_apart(word: Weighty, command: Command, sentence: Sentence) -> bool:
    """In "we don't use import os, take it out", a value comes between such a word and a verb that it can't reach."""
    if command.unsure or word.kind not in ("negation", "report") or _forbids(word, command.span, sentence):
        return False
    values = [cue.span for cue in command.cues if cue.span != command.span]
    pauses = (at + 1 for at in range(word.end - 1, command.span.end) if sentence.tokens[at].mark)
    resumes = min([*pauses, *(one.end for one in values if one.start >= word.end)], default=command.span.end)
    return word.start > command.span.start and any(
        _gives_an_order(at, sentence) for at in range(resumes, command.span.end)
    )


def _gives_an_order(at: int, sentence: Sentence) -> bool:
    """Not so the verb of "I don't want a.txt to go", or of "Sam says a.txt should go"."""
    *_, modal, lead = "", "", *sentence.words[:at]
    is_asked = lead == "you" and modal in _remarks("asking")
    return sentence.words[at] in sentence.lexicon.verbs and (is_asked or lead not in _remarks("auxiliaries"))


def _stays_in(remark: Span, word: Weighty, follows: bool, sentence: Sentence) -> bool:
    before, after = sentence.words[remark.start : word.start], sentence.words[word.end : remark.end]
    edges = [sentence.words[remark.start], *sentence.words[remark.end - 1 : remark.end + 1]]
    # "Long flight tomorrow, so copy the PDFs".
    is_a_reason = not (follows or sentence.lexicon.consequences.isdisjoint(edges)) and len(before + after) > 1
    match word.kind:
        case "negation" if word.start == 0 and sentence.tokens[word.end - 1].mark:
            return True  # "No, that's the old one".
        case "negation":
            says_more = is_a_reason or _has_a_topic(after, sentence) or _is_a_statement(remark, sentence)
            return says_more and not _forbids(word, remark, sentence)
        case "report":  # What is reported must be in the remark, or else it is the command.
            is_whole = len(after) >= _A_CLAUSE or _has_a_topic(after, sentence) or any("'" in one for one in after)
            leads_on = not set(sentence.words[remark.end - 1 : remark.end]).isdisjoint(_remarks("auxiliaries"))
            return is_a_reason or (is_whole and not leads_on) or (not after and len(before) > _A_CLAUSE)
        case "condition" | "retraction":
            return not follows and (is_a_reason or _is_a_statement(remark, sentence)) and bool(after)
    return is_a_reason or _is_a_statement(remark, sentence)


def _remarks(kind: str) -> list[str]:
    return list(guard_words()["remarks"][kind])


def _is_a_statement(remark: Span, sentence: Sentence) -> bool:
    words = sentence.words[remark.start : remark.end]
    has_subject = any(word in _remarks("subjects") or word.endswith("'s") for word in words)
    return has_subject and len(words) >= _A_CLAUSE + (not _has_a_topic(words[:2], sentence))


def _has_a_topic(words: list[str], sentence: Sentence) -> bool:
    """Whether any is more than grammar, or a command's verb."""
    lexicon = sentence.lexicon
    empty = {
        *lexicon.barriers,
        *lexicon.determiners,
        *_remarks("subjects"),
        *_remarks("auxiliaries"),
        *_remarks("vague"),
    }
    return any(word.isalpha() and word not in empty and not lexicon.verb_of(word) for word in words)


def _forbids(negation: Weighty, span: Span, sentence: Sentence) -> bool:
    """ "Don't touch it" does. "Don't laugh" and "I don't care" don't."""
    starts = {span.start, *(joint.end for joint in sentence.joints(span.start))}
    is_an_order = any(" ".join(sentence.words[at : negation.end]) in _remarks("forbidding") for at in starts)
    following = sentence.words[negation.end : span.end]
    verb = next((word for word in following if word not in _remarks("vague")), "")
    return is_an_order and not (verb in _remarks("sayings") or _has_a_topic([verb], sentence))
