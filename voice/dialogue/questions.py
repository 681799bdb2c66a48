"""Take a reply as the answer to a question: it edits the Intent that was asked about."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from voice.dialogue.choices import numbered_option
from voice.dialogue.edits import with_answer, with_value
from voice.dialogue.letters import mending_data
from voice.language.replies import render
from voice.language.replies import reply as say
from voice.language.spelling import alias_keys, looks_like_file, squash, words_of, written
from voice.language.tokens import Utterance
from voice.nlu.guards.weighty import weighty_in
from voice.nlu.intent import (
    Chosen,
    Command,
    Dictated,
    Doubt,
    Intent,
    Name,
    Proposal,
    Span,
    Unparsed,
    Words,
    edited,
    within,
)
from voice.nlu.phrasebook import Idioms
from voice.nlu.result import MultiCommandResult, Question
from voice.nlu.sentence import Sentence, Sentences

_STOPS = ".,!?"


def read_back(result: MultiCommandResult) -> MultiCommandResult:
    """For words that may not be the ones that were said. It outlasts any question about them."""
    if result.intent is None:
        return result
    intent = replace(result.intent, read_back=True)
    question = result.question and result.question.model_copy(update={"intent": intent})
    return result.model_copy(update={"read_back": True, "intent": intent, "question": question})


def which_was_said(result: MultiCommandResult, rival: Intent, guessed: bool) -> MultiCommandResult:
    if result.intent is None:
        return result
    question = _between(result.intent, replace(rival, read_back=rival.read_back or guessed))
    if len(question.rivals) == 1 and guessed:  # The user is about to vouch for the whole sentence.
        question = _between(replace(result.intent, read_back=False), rival)
    asking = {"status": "needs_input", "plan": None, "speech": question.asked, "question": question, "amends": False}
    return result.model_copy(update=asking)


def with_runner_up(result: MultiCommandResult, other: str) -> MultiCommandResult:
    """It goes ahead, and says what else it may have heard."""
    options = _between(Intent(result.transcript, ()), Intent(other, ())).doubt.options
    if len(options) < 2:
        return result
    mention = render(mending_data()["replies"]["runnerUp"], options=options)
    return result.model_copy(update={"hearings": options, "warnings": (*result.warnings, mention)})


def _between(heard: Intent, rival: Intent) -> Question:
    """Which of two transcripts was said, by the words in which they differ. If they don't, whether it was said."""
    text = heard.transcript
    ones, others = list(re.finditer(r"\S+", text)), rival.transcript.split()
    keys = [squash(one[0]) for one in ones], list(map(squash, others))
    options: tuple[str, ...] = (text.rstrip(_STOPS),)
    around = "", ""
    if keys[0] != keys[1]:
        start = _shared(*keys)
        tail = _shared(*(words[start:][::-1] for words in keys))
        if min(map(len, keys)) == start + tail:  # One only adds words, so both need a neighbour.
            start, tail = (start - 1, tail) if start else (start, tail - 1)
        before = text[: ones[start].start()]
        own = text[len(before) : ones[len(ones) - tail - 1].end()].rstrip(_STOPS)
        options = own, " ".join(others[start : len(others) - tail]).rstrip(_STOPS)
        around = before, text[len(before + own) :]
    asked, doubt = say("whichHeard", options=options), Doubt("whichHeard", options=options)
    return Question(asked=asked, doubt=doubt, intent=heard, rivals=(heard, rival)[: len(options)], around=around)


def answered(question: Question, reply: Sentence) -> Intent | None:
    """None if the words answer nothing."""
    doubt, intent = question.doubt, question.intent
    if not len(reply):
        return None
    if doubt.dictated:
        whole = reply.tokens[0].text if reply.is_quoted(0, len(reply)) else reply.text.strip().removesuffix(".")
        return _with_words(intent, doubt, Dictated(reply.span(0, len(reply)), whole), f'"{whole}"')
    if (option := chosen(question, reply)) is not None:
        return _with_option(question, option, reply.span(0, len(reply)))
    if question.rivals or (doubt.options and (doubt.hint or doubt.reason == "unsure")):
        return None
    if evades(question, reply) and not (doubt.hint and _is_whole(reply.idioms.agreement, reply)):
        return None
    span, trimmed = value_in(reply)
    found = _with_words(intent, doubt, Words(span, alone=True), span.said)
    return found and replace(found, read_back=found.read_back or trimmed)


def answered_with(question: Question, value: Span) -> Intent | None:
    """For the words that the tagger has picked out of a reply."""
    found = _with_words(question.intent, question.doubt, Words(value, alone=True), value.said)
    return found and replace(found, read_back=True)


def heard_otherwise(question: Question, reply: Sentence, sentences: Sentences) -> Intent | None:
    """Words that are neither of two hearings may be a third, for the value in which those differ."""
    intent, (own, *others), start = question.intent, question.doubt.options, len(question.around[0])
    spans = [one.name for one in within(intent, Name)] + [one.span for one in within(intent, Words)]
    holding = (one for one in spans if one.text == intent.transcript and one.at[0] <= start <= one.at[1] - len(own))
    if not (others and len(reply)) or (old := min(holding, key=lambda one: len(one.said), default=None)) is None:
        return None
    value = sentences.of(old.said.replace(own, value_in(reply)[0].said, 1), reply.spoken)
    whole = next((one.span for one in within(intent, Name) if one.name == old), old)
    return replace(with_value(intent, whole, Words(value.span(0, len(value)), alone=True), value.text), read_back=True)


def qualifier_in(reply: Sentence) -> str | None:
    """The words after a pause that limit an answer, as in "the first, but only the old ones"."""
    for start, end in _stretches(reply)[1:]:
        limits = reply.has_qualifier(start - 1, end) or not reply.lexicon.narrowers.isdisjoint(reply.words[start:end])
        if limits or any(one.kind not in ("retraction", "report") for one in weighty_in(reply, start, end)):
            return reply.said(start, len(reply))
    return None


def evades(question: Question, reply: Sentence) -> bool:
    """ "Pardon?" is no answer, and no new command either."""
    about_newness = question.doubt.reason == "twin" and _is_whole(reply.idioms.existing_or_new, reply)
    return about_newness or _is_whole(reply.idioms.evasions, reply)


def affirms(reply: Utterance, idioms: Idioms) -> bool:
    return _is_whole(idioms.affirmations, reply)


def chosen(question: Question, reply: Sentence) -> str | None:
    options, idioms = question.doubt.options, reply.idioms
    if len(options) == 1 and affirms(reply, idioms):
        return options[0]
    numbered = numbered_option(question, reply)
    if numbered and numbered.is_explicit:
        return numbered.option
    newness = idioms.existing_or_new.matches(reply.words, 0, (len(reply),)) if question.doubt.reason == "twin" else ()
    for match in newness:
        meant = options[-1:] if match.payload else options[:-1]
        return None if meant[1:] else meant[0]
    if not options or question.doubt.reason == "unsure":
        return None
    picks = {_picked(question, reply, start, end) for start, end in _stretches(reply)} - {None}
    named = _picked(question, reply, 0, len(reply)) or (picks.pop() if len(picks) == 1 else None)
    return named or (numbered.option if numbered else None)


def value_in(reply: Sentence) -> tuple[Span, bool]:
    """The words that give the value, and whether others that may have mattered were left out."""
    stretches = _stretches(reply)
    naming = [(start, end) for start, end in stretches if any(map(looks_like_file, reply.words[start:end]))]
    # "A.txt, b.txt" is a list, and all of it is the value.
    start, end = naming[0] if len(naming) == 1 else (stretches[0][0], stretches[-1][1])
    trimmed = len(naming) == 1 and len(stretches) > 1
    start = max(match.end for match in reply.idioms.answer_lead.matches(reply.words, start) if match.end < end)
    return reply.span(start, end), trimmed


def _stretches(reply: Sentence) -> list[tuple[int, int]]:
    """Its parts between pauses, but for such as "okay" and "thanks". With no pause, "first draft" keeps its words."""
    cuts = [0, *(at + 1 for at, token in enumerate(reply.tokens[:-1]) if token.mark), len(reply)]
    telling = [
        (start, end) for start, end in pairwise(cuts) if end not in (*reply.past_leading(start), *reply.closings(start))
    ]
    return telling or [(0, len(reply))]


def _picked(question: Question, reply: Sentence, start: int, end: int) -> str | None:
    options, lexicon = question.doubt.options, reply.lexicon
    telling = [token for token in reply.tokens[start:end] if token.word not in lexicon.answers.padding]
    # Whisper writes "the April one" as "the April 1".
    if reply.spoken and telling[1:] and telling[-1].word == "1" and not any("1" in one for one in options):
        telling.pop()
    if not telling:
        return None
    said = written(telling, lexicon.spelling, reply.spoken)
    keys = set(alias_keys(said, lexicon.spelling))
    typed = [path for path in options if not reply.spoken and said in (path, posixpath.basename(path))]
    exact = typed or [path for path in options if keys & {squash(path), squash(posixpath.basename(path))}]
    # An option that is a whole sentence holds words such as "a", and a cough can be written as one.
    idle = bool(question.rivals) and set(words_of(said)) <= lexicon.barriers | lexicon.determiners
    fitting = exact or [
        path
        for path in (() if idle else options)
        if all(set(alias_keys(word, lexicon.spelling)) & set(words_of(path)) for word in words_of(said))
    ]
    if len(fitting) == 1:
        return fitting[0]
    place = lexicon.answers.ordinals.get(said.lower())
    return options[place] if place is not None and place < len(options) else None


def _with_option(question: Question, option: str, span: Span) -> Intent | None:
    doubt, intent = question.doubt, question.intent
    if question.rivals:
        return question.rivals[doubt.options.index(option)]
    if doubt.reason == "unsure":
        return edited(intent, lambda node: replace(node, unsure=False) if _is_about(node, doubt) else None)
    if doubt.hint:
        return _with_hint(intent, doubt, option)
    return with_value(intent, doubt.about, Chosen(span, option), option) if doubt.about else None


def _with_words(intent: Intent, doubt: Doubt, value: Words | Dictated, shown: str) -> Intent | None:
    if doubt.hint:
        quoted = isinstance(value, Words) and value.span.end - value.span.start == 1
        return _with_hint(
            intent, doubt, value.text if isinstance(value, Dictated) else shown.strip('"') if quoted else shown
        )
    if doubt.about is None:
        return None
    if doubt.reason == "incomplete":
        return with_answer(intent, doubt.about, doubt.ask, value, shown)
    return with_value(intent, doubt.about, value, shown)


def _with_hint(intent: Intent, doubt: Doubt, value: str) -> Intent:
    assert doubt.hint
    hint = replace(doubt.hint, value=value)

    def told(node: Any) -> Any:
        if isinstance(node, Proposal) and node.span == doubt.about:
            return Unparsed(node.span, node.timing, (*node.hints, hint))
        return (
            replace(node, forms=tuple(one for one in node.forms if one.server == value))
            if _is_about(node, doubt)
            else None
        )

    shown = f"{intent.transcript.rstrip(_STOPS)}, {value}" if hint.kind == "value" else intent.transcript
    return replace(edited(intent, told), transcript=shown)


def _is_about(node: Any, doubt: Doubt) -> bool:
    return isinstance(node, Command) and node.span == doubt.about


def _is_whole(grammar: Any, reply: Utterance) -> bool:
    return any(grammar.matches(reply.words, 0, (len(reply),)))


def _shared(one: list[str], other: list[str]) -> int:
    """How many words both start with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, pair in pairs if pair[0] != pair[1]), min(len(one), len(other)))
