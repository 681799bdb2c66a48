""" "No, quill", "spell that q u i l l", "the second one": put right some words that were taken as they were heard.

The new words take the place of those that they sound most like, in the Intent, which is then grounded again.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from typing import Any, Literal, NamedTuple

from rapidfuzz import fuzz

from voice.dialogue.edits import respelled, value_spans
from voice.dialogue.letters import from_letters, is_spelled_out, mending_data
from voice.dialogue.state import Mendable
from voice.language.grammar import Exhausted, Grammar
from voice.language.replies import render
from voice.language.spelling import looks_like_file, squash, words_of
from voice.nlu.grounding.discourse import Memory
from voice.nlu.grounding.index import Pronounce
from voice.nlu.grounding.numbers import number_in
from voice.nlu.guards.weighty import weighty_in
from voice.nlu.intent import Intent
from voice.nlu.sentence import Sentence

Kind = Literal["spelled", "explicit", "bare", "first", "second"]
_KINDS: tuple[Kind, ...] = ("first", "second", "spelled", "explicit", "bare")
_UNIT = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_MOST_WORDS, _MOST_EXTRA_UNITS = 60, 2
_LEAST_ALIKE: dict[Kind, int] = {"spelled": 40, "explicit": 45, "bare": 55}
"""Out of 100, by sound or by letters."""


@dataclass(frozen=True)
class Mended:
    intent: Intent
    memory: Memory
    """What "it" meant when the sentence was said."""
    heard: str
    meant: str
    is_name: bool
    spelled: bool


@dataclass(frozen=True)
class Unmended:
    """The words were meant to mend something, and can't."""

    speech: str


@dataclass(frozen=True)
class _Request:
    kind: Kind
    new: str = ""
    old: str = ""
    exact: bool = False
    """Its capitals count."""
    plain: bool = False
    """It can't be another command, nor talk."""


class _Run(NamedTuple):
    text: str
    is_unchecked: bool
    is_name: bool


def said(key: str, /, **values: Any) -> str:
    return render(mending_data()["replies"][key], **values)


@cache
def _grammar() -> Grammar[Kind]:
    grammar = Grammar[Kind]()
    for kind in _KINDS:
        for template in mending_data()["mend"][kind]:
            grammar.add(template, kind, mending_data()["rules"])
    return grammar


def mend(reply: Sentence, intent: Intent, mendable: Mendable, pronounce: Pronounce) -> Mended | Unmended | None:
    """None if the words are no mend, or are about something that exists."""
    for asked in _requests(reply, pronounce):
        if isinstance(asked, Unmended):
            return asked
        if asked.kind in ("first", "second"):
            if not mendable.hearings:
                return None
            meant = mendable.hearings[asked.kind == "second"]
            request = _Request("spelled", meant, mendable.hearings[mendable.taken], plain=True)
        else:
            request = _restated(asked, intent.transcript) or asked
        if request.plain and (found := _fitted(request, reply, intent, mendable, pronounce)):
            return found
    return None


def spelled_answer(reply: Sentence, pronounce: Pronounce) -> str | None:
    request = next(_requests(reply, pronounce), None)
    return request.new if isinstance(request, _Request) and request.kind == "spelled" else None


def _requests(reply: Sentence, pronounce: Pronounce) -> Iterator[_Request | Unmended]:
    """Each way to read the words, the plainest first."""
    matches = []
    with suppress(Exhausted):
        if 0 < len(reply) <= _MOST_WORDS:
            ends = (len(reply),)
            matches = list(_grammar().matches(reply.words, 0, ends, lambda _, at: range(at + 1, len(reply) + 1)))
    matches.sort(key=lambda one: (_KINDS.index(one.payload), sum(slot.end - slot.start for slot in one.slots)))
    for match in matches:
        slots = {slot.name: (slot.start, slot.end) for slot in match.slots}
        if "new" not in slots:
            yield _Request(match.payload)
            continue
        if "said" in slots and not _is_a_bare_word(reply, *slots["said"]):  # "Create a folder spelled k a t".
            continue
        text, old = reply.said(*slots["new"]), reply.said(*slots["old"]) if "old" in slots else ""
        if match.payload == "spelled" or is_spelled_out(text):
            if word := from_letters(text, reply.spoken, pronounce):
                yield _Request("spelled", word, old, exact=True, plain=True)
            elif "said" not in slots:
                yield Unmended(said("noLetters"))
        elif reply.is_quoted(*slots["new"]):
            yield _Request(match.payload, reply.tokens[slots["new"][0]].text, old, not reply.spoken, plain=True)
        else:
            new = reply.name(*slots["new"])
            yield _Request(match.payload, new, old, not reply.spoken, _is_a_value(reply, *slots["new"]))
    if not matches and is_spelled_out(reply.text) and (word := from_letters(reply.text, reply.spoken, pronounce)):
        yield _Request("spelled", word, exact=True, plain=True)


def _is_a_value(reply: Sentence, start: int, end: int) -> bool:
    words, lexicon = reply.words[start:end], reply.lexicon
    commands = words[0] in lexicon.verbs and len(words) > 1
    is_talk = words[0] in mending_data()["talk"] or not lexicon.narrowers.isdisjoint(words)
    return not (commands or is_talk or any(weighty_in(reply, start, end)))


def _is_a_bare_word(reply: Sentence, start: int, end: int) -> bool:
    return end - start <= _MOST_EXTRA_UNITS and (start > 0 or reply.words[start] not in reply.lexicon.verbs)


def _restated(request: _Request, transcript: str) -> _Request | None:
    """ "No, I said make a folder called quill" is the same sentence, but for one place."""
    old, new = (_UNIT.findall(text) for text in (transcript, request.new))
    matcher = SequenceMatcher(None, list(map(str.lower, old)), list(map(str.lower, new)), autojunk=False)
    changes = [one for one in matcher.get_opcodes() if one[0] != "equal"]
    if (
        request.old
        or request.kind == "spelled"
        or len(changes) != 1
        or changes[0][0] != "replace"
        or matcher.ratio() <= 0.5
    ):
        return None
    _, start, end, its_start, its_end = changes[0]
    if its_start == 0:  # Another verb is another command.
        return None
    return replace(request, new=" ".join(new[its_start:its_end]), old=" ".join(old[start:end]), plain=True)


def _fitted(
    request: _Request, reply: Sentence, intent: Intent, mendable: Mendable, pronounce: Pronounce
) -> Mended | Unmended | None:
    runs, new = list(dict.fromkeys(_runs(intent, mendable, request.old or request.new, reply))), request.new
    scores = {run: _likenesses(run.text, request.old or new, pronounce) for run in runs}
    numbers = [run for run in runs if run.is_unchecked and _is_a_number(run.text, reply)]
    if len(numbers) == 1 and not request.old and _is_a_number(new, reply):  # It can only be for that.
        scores[numbers[0]] = 100, 100
    # On a tie, something that exists may be meant, and that is no mishearing.
    alike = (run for run in runs if max(scores[run]) >= _LEAST_ALIKE[request.kind])
    best = max(alike, key=lambda run: (sum(scores[run]), not run.is_unchecked), default=None)
    if best is None:
        best = _only_value(runs, mendable) if request.kind == "spelled" and not request.old else None
    if best is None or not best.is_unchecked:
        return Unmended(said("whichWord", words=new)) if request.kind == "spelled" else None
    if best.text == new or (best.text.lower() == new and (reply.spoken or best.is_name)):
        return Unmended(said("same" if reply.spoken and request.kind != "spelled" else "already", words=new))
    keeps_capital = best.text.istitle() and not best.is_name and new.islower() and reply.spoken
    written = new.capitalize() if keeps_capital else new
    edited = respelled(intent, best.text, written, reply.lexicon, exact=request.exact and not new.islower())
    spelled = request.kind == "spelled"
    return Mended(edited, mendable.memory, best.text.lower(), new, best.is_name, spelled)


def _runs(intent: Intent, mendable: Mendable, new: str, reply: Sentence) -> Iterator[_Run]:
    """The runs of words, within the sentence's values, that the new words could replace."""
    spelling = reply.lexicon.spelling
    in_names, in_texts = (
        {word for one in values for word in words_of(one)} for values in (mendable.names, mendable.texts)
    )
    most, has_type = len(_UNIT.findall(new)) + _MOST_EXTRA_UNITS, looks_like_file(new)
    for text in dict.fromkeys(span.said for span in value_spans(intent)):
        units = list(_UNIT.finditer(text))
        for at, first in enumerate(units):
            is_type = text[: first.start()].lower().endswith((".", " dot ")) or first[0].lower() == "dot"
            for end, last in enumerate(units[at : at + most], at):
                run = text[first.start() - (is_type and text[first.start() - 1] == ".") : last.end()]
                # An extension is only traded for an extension, and a whole name for a whole name.
                if (is_type, bool(re.search(r"(?i)\.\w|\bdot \w", run))) != (new.startswith("."), has_type):
                    continue
                if _cuts_a_number(units, at, end, new, reply):
                    continue
                words = {word for word in words_of(run) if word not in spelling.symbols}
                words = {word if word in in_names else spelling.extensions.get(word, word) for word in words}
                if words:
                    yield _Run(run, words <= in_names or words <= in_texts, words <= in_names)


def _cuts_a_number(units: list[re.Match[str]], first: int, last: int, new: str, reply: Sentence) -> bool:
    """ "Thirty four" takes the place of all of "thirty six"."""
    edges = (units[at : at + 2] for at in (first - 1, last) if 0 <= at < len(units) - 1)
    inside = (pair for pair in edges if pair[0].string[pair[0].end() : pair[1].start()] in (" ", "-"))
    return _is_a_number(new, reply) and any(all(_is_a_number(one[0], reply) for one in pair) for pair in inside)


def _is_a_number(words: str, reply: Sentence) -> bool:
    return number_in(words.lower().split(), reply.lexicon) is not None


def _only_value(runs: list[_Run], mendable: Mendable) -> _Run | None:
    """Letters that sound like nothing in the sentence can only be for its one new name, or its one word of text."""
    values = [*mendable.names, *mendable.texts]
    if len(values) > 1 or (mendable.texts and " " in values[0]):
        return None
    return max((run for run in runs if run.is_unchecked), key=lambda run: len(run.text), default=None)


def _likenesses(one: str, other: str, pronounce: Pronounce) -> tuple[float, float]:
    """By sound and by letters. An extension alone can only be meant for another, and a shared one says nothing."""
    if other.startswith("."):
        return _LEAST_ALIKE["bare"], _LEAST_ALIKE["bare"]
    if looks_like_file(one) and looks_like_file(other):
        one, other = (text.rpartition(".")[0] for text in (one, other))
    sounds = (pronounce(" ".join(words_of(text))) for text in (one, other))
    return fuzz.ratio(*sounds), fuzz.ratio(squash(one), squash(other))
