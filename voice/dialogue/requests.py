"""Whole utterances that steer the conversation, as "undo that" does. They are exact phrases: no model reads them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, TypeVar

from chains.execution.chain import Chain
from voice.language.grammar import Exhausted, Grammar
from voice.language.lexicon import Request, english, read_data
from voice.language.replies import reply
from voice.language.spelling import looks_like_file
from voice.nlu.guards.weighty import guard_words, weighty_in
from voice.nlu.phrasebook import Phrasebook
from voice.nlu.sentence import Sentence

_AFTER_A_REMARK = ("undo", "cancel", "decline")
_REGRETS = ("negation", "retraction")
_MOST_WORDS, _SHORTEST_REMARK = 40, 3
Payload = TypeVar("Payload")


class Undoing(NamedTuple):
    """ "Undo the last two things", or "undo that and list the files"."""

    times: int
    rest: str = ""
    implied: bool = False
    """The words are only a correction, of what has just run."""


class Deed(NamedTuple):
    """The "rename" of "undo the rename"."""

    noun: str
    acts: frozenset[str]
    """Those of the frames by which a pack's tools do it."""
    is_a_command: bool = False
    """A tool takes such a deed back too, whoever did it. The words are for that, unless it was our last change."""

    def share_of(self, chain: Chain, phrasebook: Phrasebook) -> float:
        """How much of what the chain changed is this deed, from 0 to 1."""
        own = {(entry.spec.server, entry.spec.name) for act in self.acts for entry in phrasebook.frames.get(act, ())}
        changed = [(step.server, step.tool) for step in chain.steps.values() if step.undoable or step.irreversible]
        return sum(tool in own for tool in changed) / max(len(changed), 1)


@cache
def _words() -> Any:
    return read_data("followups.yaml")["undo"]


@cache
def _deeds() -> Grammar[Deed]:
    data, grammar = _words(), Grammar[Deed]()
    for noun, deed in data["deeds"].items():
        rules = english().rules | {"named": deed["say"]}
        grammar.add(data["say"], Deed(noun, frozenset(deed["acts"]), deed.get("isACommand", False)), rules)
    return grammar


def whole_in(sentence: Sentence, grammar: Grammar[Payload]) -> Payload | None:
    """What the sentence says, if it is one of the grammar's phrases and no more than a courtesy besides."""
    return next(wholes_in(sentence, grammar), None)


def wholes_in(sentence: Sentence, grammar: Grammar[Payload]) -> Iterator[Payload]:
    with suppress(Exhausted):
        for start in sentence.first_starts if len(sentence) <= _MOST_WORDS else ():
            for match in sentence.matches(grammar, start):
                if len(sentence) in sentence.closings(match.end):
                    yield match.payload


def deed_to_undo(sentence: Sentence) -> Deed | None:
    return whole_in(sentence, _deeds())


def request_in(sentence: Sentence, start: int = 0) -> Request | None:
    if len(sentence) > _MOST_WORDS:
        return None
    with suppress(Exhausted):
        for at in sentence.past_leading(start) if start else sentence.first_starts:
            for match in sentence.matches(sentence.idioms.requests, at):
                if len(sentence) in sentence.closings(match.end):
                    return match.payload
        return None if start else _after_a_remark(sentence)
    return None


def undoing_in(sentence: Sentence) -> Undoing | None:
    """For an undo with more to it."""
    if len(sentence) > _MOST_WORDS or request_in(sentence):
        return None
    with suppress(Exhausted):
        for start in sentence.first_starts:
            for counted in sentence.matches(sentence.idioms.several_undone, start):
                if len(sentence) in sentence.closings(counted.end):
                    return Undoing(counted.settings["times"])
            undos = (match for match in sentence.matches(sentence.idioms.requests, start) if match.payload == "undo")
            for end in sorted({match.end for match in undos}, reverse=True):
                if (rest := _rest(sentence, end)) < len(sentence) and reply("undo") in sentence.words[start:end]:
                    # "Undo that, put it back" is one undo.
                    restates = request_in(sentence, rest) == "undo" and sentence.lexicon.further.isdisjoint(
                        sentence.words[rest:]
                    )
                    return Undoing(1, "" if restates else sentence.text[sentence.tokens[rest].start :])
    return None


def _after_a_remark(sentence: Sentence) -> Request | None:
    """ "I liked it better before, so undo that". The remark must name no file and no deed, and report nothing."""
    lexicon, names_a_thing = sentence.lexicon, False
    for end in range(1, len(sentence)):
        word = sentence.words[end - 1]
        if looks_like_file(word) or lexicon.verb_of(word, passive=True) not in (None, *_words()["noDeeds"]):
            return None
        names_a_thing = names_a_thing or word in lexicon.articles - lexicon.pronouns
        set_off = sentence.tokens[end - 1].mark or sentence.words[end] in lexicon.consequences
        matches = (one for at in sentence.past_leading(end) for one in sentence.matches(sentence.idioms.requests, at))
        for match in (one for one in matches if len(sentence) in sentence.closings(one.end)):
            # "The lid is off, put it back" is of the lid, but "undo" is only ever said to Saychain.
            says_undo = match.payload == "undo" and reply("undo") in sentence.words[end : match.end]
            # A lone "no" or "stop" ends many a sentence that isn't meant for Saychain.
            wanted = match.payload in _AFTER_A_REMARK and (
                match.payload == "undo" or sentence.words[match.end - 2] in lexicon.verbs
            )
            stands_apart = set_off or (says_undo and _may_end_a_remark(sentence, end))
            if wanted and stands_apart and (says_undo or not names_a_thing):
                is_plain = all(one.kind in _REGRETS for one in weighty_in(sentence, 0, end))
                return match.payload if is_plain else None
    return None


def _may_end_a_remark(sentence: Sentence, end: int) -> bool:
    """With no pause, the words before mustn't lead into the verb, as "don't", "can I" and "how to" do."""
    negations = (one for one in weighty_in(sentence, 0, end) if one.kind == "negation")
    leads_on = sentence.words[end - 1] in guard_words()["remarks"]["auxiliaries"] or end < _SHORTEST_REMARK
    return not leads_on and all(sentence.words[one.start] == "no" for one in negations)


def _rest(sentence: Sentence, end: int) -> int:
    starts = [joint.end for joint in sentence.joints(end) if joint.separator and not joint.separator.fallback]
    set_off = sentence.tokens[end - 1].mark or not sentence.lexicon.speakers.isdisjoint(sentence.words[end : end + 1])
    return min(starts, default=end if set_off else len(sentence))
