"""Read a sentence with the tagger: choose a tagging, judge how sure it is, and make an Intent of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from math import log

from voice.language.spelling import looks_like_file, squash, words_of
from voice.nlu import costs
from voice.nlu.grounding.discourse import Discourse
from voice.nlu.grounding.slots import SlotReader
from voice.nlu.intent import (
    Intent,
    Refused,
    Unparsed,
    refusal,
)
from voice.nlu.parsers.model.arranging import ASIDES, CONDITIONS, JOINERS, arranged
from voice.nlu.parsers.model.decoding import TaggedClause
from voice.nlu.parsers.model.frames import settings
from voice.nlu.parsers.model.gazetteer import gazetteer_of
from voice.nlu.parsers.model.joining import Joiner
from voice.nlu.parsers.model.ranking import chosen
from voice.nlu.parsers.model.tagger import Tagger
from voice.nlu.parsers.parts import folded
from voice.nlu.sentence import Sentence


@dataclass(frozen=True)
class ModelParser:
    tagger: Callable[[], Tagger]
    """It is loaded for the first sentence that needs it."""

    def parse(self, words: Unparsed, discourse: Discourse, slots: SlotReader) -> Intent | None:
        sentence = slots.sentences.apart(words.span)
        taggings = [] if words.hints else self.tagger().taggings(sentence, gazetteer_of(discourse.tree.snapshot))
        if not taggings:
            return None

        def join(clauses: list[TaggedClause]) -> Intent | None:
            return self._intent([replace(one, confidence=1) for one in clauses], sentence, discourse, slots)

        clauses, chance = chosen(taggings, join, discourse, slots)
        intent = self._intent([_raised(one, chance) for one in clauses], sentence, discourse, slots)
        # However well it fits the workspace, a change is read back unless the words alone made the tagger sure.
        is_a_guess = any(one.confidence < settings()["sure"] for one in clauses)
        return intent and replace(intent, read_back=intent.read_back or is_a_guess)

    def _intent(
        self, clauses: list[TaggedClause], sentence: Sentence, discourse: Discourse, slots: SlotReader
    ) -> Intent | None:
        # The router cuts its own requests better, unless their order or a condition is to be kept.
        if all(one.act == "chat" or (one.act == "other" and one.link not in ("first", "later")) for one in clauses):
            return None
        if _is_cut_off(clauses[-1], sentence):
            return Intent(sentence.text, (Refused(refusal("clipped")),))
        first = min(one.start for one in clauses if one.act != "chat")
        clauses = [
            replace(one, confidence=self._confidence(one, one.start > first, sentence, discourse)) for one in clauses
        ]
        least = min(one.confidence for one in clauses if one.act != "chat")
        steps = folded(Joiner(sentence, slots, discourse).parts(arranged(clauses, sentence, discourse.tree.snapshot)))
        corrected = any(one.marked("oops", "topic") for one in clauses)
        joints = (joint.said for one in clauses[1:] for joint in sentence.joints(one.start) if joint.separator)
        cost = costs.TAGGED - log(max(least, settings()["least"])) + costs.CLAUSE * len(clauses)
        # One unfamiliar word isn't worth a question about a read, but a change is read back for it.
        kept = (one for one in clauses if one.confidence >= settings()["least"] or one.act in ASIDES)
        unsure = any(one.confidence < settings()["sure"] or self._strange(one, sentence) for one in kept)
        return Intent(sentence.text, steps, corrected or unsure, max(joints, key=len, default=""), cost)

    def _strange(self, clause: TaggedClause, sentence: Sentence) -> list[str]:
        """The tagger is surest of "no role" for words unlike any that it has seen, which may well be a qualifier."""
        if clause.act in ("other", "veto", "policy", *ASIDES):
            return []
        marked = {at for mark in clause.marks for at in range(mark.start, mark.end)}
        free = (sentence.words[at] for at in range(clause.start, clause.end) if at not in marked)
        return [word for word in free if not self.tagger().knows(word)]

    def _confidence(
        self, clause: TaggedClause, follows_a_command: bool, sentence: Sentence, discourse: Discourse
    ) -> float:
        strange = self._strange(clause, sentence)
        if any(
            not word or looks_like_file(word) or squash(word) in discourse.tree.snapshot.by_name for word in strange
        ):
            return 0  # A name or a quotation that has no part in the command.
        # A question names the calls and not their condition, so it couldn't show that one was misread.
        if _lists_across_its_verb(clause, sentence) or (strange and clause.link in (*CONDITIONS, *JOINERS)):
            return 0
        if _is_a_fragment(clause, sentence):
            return 0
        near = set(words_of(" ".join(sentence.words[clause.start if follows_a_command else 0 : clause.end])))
        if _lacks_its_word(clause, near, sentence):
            return 0
        confidence = float(clause.confidence * settings()["unfamiliar"] ** len(strange))
        must_ask = (strange and confidence < settings()["sureWithUnfamiliar"]) or _text_may_go_on(clause, sentence)
        return min(confidence, settings()["least"]) if must_ask else confidence


def _is_cut_off(last: TaggedClause, sentence: Sentence) -> bool:
    """Not so "the line after that", "I've slept since then" or a typed "make one, then"."""
    closed = last.marks[-1].end if last.marks and last.marks[-1].role not in ("text", "line") else 0
    for start in (start for start, end in sentence.separator_spans if end == len(sentence) and start >= closed):
        words = sentence.words[start:]
        may_close = words in settings()["closing"] and (last.act == "chat" or not sentence.spoken)
        if not (may_close or set(words).isdisjoint(settings()["conjunctions"])):
            return True
    return False


def _raised(clause: TaggedClause, chance: float) -> TaggedClause:
    """That a deletion could be run is no sign that it was meant, and a command with no value can always be run."""
    stays = not clause.marks or clause.act in settings()["destroying"] or clause.link in (*CONDITIONS, *JOINERS)
    return clause if stays else replace(clause, confidence=max(clause.confidence, chance))


def _lacks_its_word(clause: TaggedClause, near: set[str], sentence: Sentence) -> bool:
    needed, barred = settings()["needsAWord"].get(clause.act), settings()["barredWords"].get(clause.act, ())
    verbs = sentence.words[clause.start : min((mark.start for mark in clause.marks), default=clause.end)]
    return (needed is not None and near.isdisjoint(needed)) or not set(verbs).isdisjoint(barred)


def _lists_across_its_verb(clause: TaggedClause, sentence: Sentence) -> bool:
    """In "a.txt, delete b.txt", the first name is left over from something else."""
    gaps = (sentence.words[one.end : other.start] for one, other in pairwise(clause.marked("item")))
    verbs, conjunctions = sentence.lexicon.verbs, set(settings()["conjunctions"])
    return any(not verbs.isdisjoint(words) and conjunctions.isdisjoint(words) for words in gaps)


def _is_a_fragment(clause: TaggedClause, sentence: Sentence) -> bool:
    """ "To docs" is the end of a command, or the answer to a question that has gone."""
    is_alone = (clause.start, clause.end) == (0, len(sentence)) and clause.act not in ("narrow", "same", *ASIDES)
    if not is_alone or len(clause.marks) != 1 or clause.marks[0].end < clause.end:
        return False
    before = sentence.words[: clause.marks[0].start]
    return bool(before) and before[0] in sentence.lexicon.barriers and set(before[1:]) <= sentence.lexicon.articles


def _text_may_go_on(clause: TaggedClause, sentence: Sentence) -> bool:
    """In "change tea to milk for now", nothing shows where the text ends."""
    last = clause.marks[-1] if clause.marks and clause.act in settings()["dictating"] else None
    if last is None or last.role != "text" or last.end == clause.end:
        return False
    token = sentence.tokens[last.end - 1]
    return not (token.mark or token.quoted)
