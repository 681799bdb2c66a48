"""Tidy one clause's marks: what the tagger took in that is no part of a value, or took apart that is one."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace

from voice.nlu.grounding.casing import parted
from voice.nlu.grounding.numbers import number_in
from voice.nlu.guards.dictation import is_cued
from voice.nlu.parsers.model.decoding import Mark, TaggedClause
from voice.nlu.parsers.model.frames import settings
from voice.nlu.parsers.model.gazetteer import key_of
from voice.nlu.sentence import Sentence

_ONE_PLACE = (["in"], ["item"])


def tidied(clause: TaggedClause, sentence: Sentence, symbols: Container[str]) -> TaggedClause:
    for step in (_with_its_verb, _with_its_casing, _with_whole_names, _with_its_object, _with_its_kind):
        clause = step(clause, sentence)
    clause = replace(clause, marks=tuple(one for mark in clause.marks for one in _each_name(mark, sentence)))
    kept = (mark for mark in clause.marks if not _is_no_value(mark, clause, sentence))
    whole = (_with_whole_symbol(mark, clause, sentence, symbols) for mark in kept)
    bare = (_without_article(mark, clause, sentence) for mark in whole)
    return replace(clause, marks=tuple(_with_its_description(mark, clause, sentence) for mark in bare))


def only_points(mark: Mark, sentence: Sentence) -> bool:
    first, *rest = sentence.words[mark.start : mark.end]
    return first in settings()["pointing"]["words"] and set(rest) <= set(settings()["pointing"]["nouns"])


def _with_its_verb(clause: TaggedClause, sentence: Sentence) -> TaggedClause:
    emptying = settings()["emptying"]
    marks = [mark for mark in clause.marks if mark.role != emptying["role"]]
    verb = next((one for one in sentence.words[clause.start : clause.end] if one in sentence.lexicon.verbs), "")
    if clause.act not in emptying["acts"] or verb != emptying["verb"] or [one.role for one in marks] not in _ONE_PLACE:
        return clause
    # The tagger's doubt was between two acts that come to the same.
    confidence = clause.confidence and max(clause.confidence, settings()["least"])
    return replace(clause, act=emptying["means"], marks=(replace(marks[0], role="item"),), confidence=confidence)


def _with_its_casing(clause: TaggedClause, sentence: Sentence) -> TaggedClause:
    """ "In snake case" is no qualifier that can't be honoured."""
    own = clause.marked("cant", "casing")
    if not own or parted(f"a {sentence.said(own[0].start, own[-1].end)}")[0] != "a":
        return clause
    others = (mark for mark in clause.marks if mark not in own)
    return replace(clause, marks=(*others, Mark("casing", own[0].start, own[-1].end)))


def _with_its_kind(clause: TaggedClause, sentence: Sentence) -> TaggedClause:
    """With no noun beside it, "the invoice" is one thing, and "the invoices" a kind of file."""
    first, *others = [mark for mark in clause.marks if mark.role not in ("in", "to", "up", "root")] or [Mark("", 0, 0)]
    if first.role != "part" or others or sentence.words[first.start - 1] not in sentence.lexicon.determiners:
        return clause
    named = replace(first, role="type" if sentence.words[first.end - 1].endswith("s") else "item")
    return replace(clause, marks=tuple(named if mark is first else mark for mark in clause.marks))


def _with_whole_names(clause: TaggedClause, sentence: Sentence) -> TaggedClause:
    marks: list[Mark] = []
    for mark in clause.marks:
        abuts = marks and (marks[-1].role, marks[-1].end) == (mark.role, mark.start)
        is_apart = sentence.tokens[mark.start - 1].mark or "" in sentence.words[mark.start - 1 : mark.start + 1]
        follows_a_lead = sentence.words[mark.start - 1] in (*sentence.lexicon.articles, *settings()["leads"])
        is_contracted = sentence.tokens[mark.start - 1].start == sentence.tokens[mark.start].start
        is_a_number = mark.role in ("at", "until") and sentence.words[mark.start - 1].endswith("ty")  # "Twenty nine".
        if (
            abuts
            and (mark.role in settings()["unlisted"] or is_a_number or follows_a_lead or is_contracted)
            and not is_apart
        ):
            marks[-1] = replace(marks[-1], end=mark.end)
        else:
            marks.append(mark)
    return replace(clause, marks=tuple(marks))


def _each_name(mark: Mark, sentence: Sentence) -> list[Mark]:
    """ "Folders called hired and declined" are two."""
    words, before = sentence.words[mark.start : mark.end], mark.start - 1
    before -= sentence.words[before] in settings()["namers"]
    nouns = sentence.whole(sentence.idioms.kind_nouns, before, before + 1) if before >= 0 else []
    if mark.role != "item" or words[1:-1].count("and") != 1 or not (nouns and sentence.words[before].endswith("s")):
        return [mark]
    joiner = mark.start + words.index("and", 1)
    return [replace(mark, end=joiner), replace(mark, start=joiner + 1)]


def _with_its_object(clause: TaggedClause, sentence: Sentence) -> TaggedClause:
    """ "Take it back out" must not unstage everything, nor "print it" list the folder."""
    words = sentence.words[clause.start : clause.end]
    has_an_object = clause.act in settings()["sweeping"] or (clause.act == settings()["anyTalk"] and words[-1] == "it")
    if clause.marks or not has_an_object or "it" not in words or "all" in words:
        return clause
    at = clause.start + words.index("it")
    return replace(clause, marks=(Mark("item", at, at + 1),))


def _with_whole_symbol(mark: Mark, clause: TaggedClause, sentence: Sentence, symbols: Container[str]) -> Mark:
    """If the words beside it make a longer name that exists, that one is meant. Its plural may not have been heard."""
    if mark.role != "symbol":
        return mark
    first = max((one.end for one in clause.marks if one.end <= mark.start), default=clause.start)
    last = min((one.start for one in clause.marks if one.start > mark.start), default=clause.end)
    longer = [
        *((mark.start, end) for end in range(last, mark.end, -1) if not sentence.tokens[mark.end - 1].mark),
        *((start, mark.end) for start in [mark.start - 1] if start >= first and _may_open_a_name(start, sentence)),
    ]
    for start, end in longer:
        key = key_of(sentence.words[start:end])
        if all(sentence.words[start:end]) and (key in symbols or f"{key}s" in symbols):
            return replace(mark, start=start, end=end)
    return mark


def _may_open_a_name(at: int, sentence: Sentence) -> bool:
    """The "read" of "read config" is the command's, though there may be a read_config."""
    return not (sentence.tokens[at].mark or sentence.words[at] in sentence.lexicon.verbs | sentence.lexicon.barriers)


def _is_no_value(mark: Mark, clause: TaggedClause, sentence: Sentence) -> bool:
    """The "one" of "make one" and "if there is one", and the "it" of "the backup, move it"."""
    words, items = sentence.words[mark.start : mark.end], clause.marked("item")
    if mark.role != "item" or words[1:] or words[0] not in settings()["resuming"]:
        return False
    if words == ["one"]:
        is_made = clause.act in settings()["making"] and sentence.words[mark.start - 1] in sentence.lexicon.verbs
        return is_made or (bool(clause.link) and "there" in sentence.words[clause.start : mark.start])
    earlier = items[: items.index(mark)]
    return bool(earlier) and sentence.words[mark.start - 1] not in sentence.lexicon.list_joiners


def _without_article(mark: Mark, clause: TaggedClause, sentence: Sentence) -> Mark:
    """ "Swap the ten for an eight", and "which files mention the plumber"."""
    first, *rest = sentence.words[mark.start : mark.end]
    if (
        mark.role not in ("text", "old", "having")
        or first not in ("a", "an", "the")
        or not rest
        or is_cued(sentence, mark.start)
    ):
        return mark
    is_sought = (clause.act == settings()["searching"] or mark.role == "having") and len(rest) == 1
    whole, number = (number_in(words, sentence.lexicon) for words in ([first, *rest], rest))
    is_a_number = number is not None and (whole is None or rest[0] not in settings()["multiples"])
    return replace(mark, start=mark.start + 1) if is_sought or is_a_number else mark


def _with_its_description(mark: Mark, clause: TaggedClause, sentence: Sentence) -> Mark:
    """In "add a check for empty pots", the last words are no text by themselves. The guards must see them all."""
    start, words = mark.start - 2 - (sentence.words[mark.start] != "for"), sentence.words
    if mark.role != "text" or clause.act not in settings()["adding"] or start < clause.start:
        return mark
    describes = words[start] in ("a", "an") and words[start + 2] == "for" and words[start + 1] != "line"
    is_free = all(one.end <= start or one.start >= mark.start for one in clause.marks)
    return replace(mark, start=start) if describes and is_free else mark
