"""Put tagged clauses in the order in which they run, each with all that it takes from its neighbours."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from voice.language.spelling import looks_like_file, squash
from voice.nlu.grounding.index import NameIndex
from voice.nlu.parsers.model.decoding import Mark, TaggedClause
from voice.nlu.parsers.model.frames import settings
from voice.nlu.parsers.model.marks import only_points, tidied
from voice.nlu.parsers.model.polarity import with_its_polarity
from voice.nlu.sentence import Sentence

CONDITIONS, JOINERS = ("if", "provided"), ("and", "or")
ASIDES = ("chat", "retracted", "topic")
_NOVELTY_REACH = 4


def arranged(clauses: Sequence[TaggedClause], sentence: Sentence, names: NameIndex) -> list[TaggedClause]:
    tests = (*CONDITIONS, *JOINERS)
    joined = _joined_up([tidied(one, sentence, names.symbols.by_key) for one in clauses], sentence)
    joined = _with_what_was_named(_without_echoes(_without_those_answered(joined, sentence), sentence), sentence)
    turned = (with_its_polarity(one, sentence) if one.link in tests else one for one in joined)
    single = [one for clause in turned for test in _each_test(clause, sentence) for one in _each_value(test, sentence)]
    whole = _with_what_was_left_out(single, sentence)
    return [
        one
        for clause in _in_running_order(whole, sentence)
        for one in _with_its_folder(clause, whole, sentence, names.by_name)
    ]


def _joined_up(clauses: Sequence[TaggedClause], sentence: Sentence) -> list[TaggedClause]:
    """In "delete the logs. Only the old ones", the second clause is more of the first."""
    joined = [clauses[0]]
    for clause in clauses[1:]:
        if clause.act == "narrow" and (last := joined[-1]).act not in ("other", "veto", *ASIDES):
            marks = last.marks + tuple(mark for mark in clause.marks if mark.role not in settings()["heads"])
            joined[-1] = replace(last, end=clause.end, marks=marks, confidence=min(last.confidence, clause.confidence))
        elif _is_idle(joined[-1], sentence):  # A lone "so" or "please" is no clause.
            joined[-1] = replace(clause, start=joined[-1].start)
        elif clause.end in sentence.closings(clause.start):
            joined[-1] = replace(joined[-1], end=clause.end)
        else:
            joined.append(clause)
    return joined


def _without_those_answered(clauses: list[TaggedClause], sentence: Sentence) -> list[TaggedClause]:
    kept = [clauses[0]]
    for clause, following in zip(clauses[1:], [*clauses[2:], None], strict=False):
        last, is_tested = kept[-1], following is not None and following.act in settings()["earlier"]
        is_bare = all(one.role == "failed" or only_points(one, sentence) for one in clause.marks)
        is_answered = last.act in settings()["answeredBy"].get(clause.act, ()) and not (last.link or clause.link)
        # With no pointer, a count is of the whole folder.
        if not (
            is_answered and is_bare and not is_tested and (clause.marks or clause.act not in settings()["filtering"])
        ):
            kept.append(clause)
        else:
            kept[-1] = replace(last, end=clause.end)
    return kept


def _without_echoes(clauses: list[TaggedClause], sentence: Sentence) -> list[TaggedClause]:
    """Two clauses with one act, and no "and" between, are one command. Or one is a remark that took on its act."""
    kept = [clauses[0]]
    for clause in clauses[1:]:
        last = kept[-1]
        marks = tuple(one for one in clause.marks if not (last.marked(one.role) and only_points(one, sentence)))
        roles = {mark.role for mark in marks}
        is_joined = clause.link or last.link or any(joint.separator for joint in sentence.joints(clause.start))
        is_joined = is_joined and not (clause.act in settings()["onlyOnce"] and not (clause.link or roles))
        if clause.act != last.act or clause.act in ("other", "veto", *ASIDES) or is_joined or last.marked(*roles):
            kept.append(clause)
        else:
            least = min(last.confidence, clause.confidence)
            kept[-1] = replace(last, end=clause.end, marks=last.marks + marks, confidence=least)
    return kept


def _with_what_was_named(clauses: list[TaggedClause], sentence: Sentence) -> list[TaggedClause]:
    """In "old-prices is merged, so delete that branch", the pointer is the name. Grounding does this for files."""
    pointing = settings()["pointing"]
    for at, (before, clause) in enumerate(pairwise(clauses), 1):
        pointers = (one for one in clause.marked(*pointing["roles"]) if only_points(one, sentence))
        pointer = next(pointers, None)
        named = before.marked("topic") or (before.marked(pointer.role) if pointer and pointer.role != "symbol" else [])
        if pointer and len(named) == 1 and not looks_like_file(sentence.name(named[0].start, named[0].end)):
            marks = tuple(replace(named[0], role=one.role) if one is pointer else one for one in clause.marks)
            clauses[at] = replace(clause, marks=marks)
    return clauses


def _is_idle(clause: TaggedClause, sentence: Sentence) -> bool:
    leads = sentence.past_leading(clause.start)
    return clause.end in {*leads, *(joint.end for at in leads for joint in sentence.joints(at) if joint.separator)}


def _each_test(clause: TaggedClause, sentence: Sentence) -> Iterator[TaggedClause]:
    """ "If a.txt and b.txt exist" is two conditions."""
    items = clause.marked("item")
    joiners = set(sentence.words[items[0].end : items[-1].start]).intersection(JOINERS) if items else set()
    if clause.link not in CONDITIONS or len(joiners) != 1 or clause.marked("not"):
        yield clause
        return
    for item in items:
        marks = tuple(mark for mark in clause.marks if mark.role != "item" or mark is item)
        yield replace(clause, marks=marks, link=clause.link if item is items[0] else min(joiners))


def _each_value(clause: TaggedClause, sentence: Sentence) -> Iterator[TaggedClause]:
    """ "Add a line with oil and one with salt" is two commands."""
    values = clause.marked(settings()["repeating"].get(clause.act, ""))
    if not values[1:] or clause.link or "and" not in sentence.words[values[-2].end : values[-1].start]:
        yield clause
        return
    for value in values:
        yield replace(clause, marks=tuple(one for one in clause.marks if one is value or one not in values))


def _with_what_was_left_out(clauses: list[TaggedClause], sentence: Sentence) -> list[TaggedClause]:
    telling = [at for at, one in enumerate(clauses) if one.act != "chat" and (one.marks or one.act != "retracted")]
    for earlier, at in pairwise(telling):
        before, clause = clauses[earlier], clauses[at]
        clauses[at] = replace(clause, marks=_with_marks_of(before, clause, sentence))
        if clause.act == settings()["newFolder"] and clause.link == "first" and before.act in settings()["placing"]:
            # "Move a.txt into a new folder called x".
            folders = tuple(replace(mark, role="to") for mark in clause.marked("item") if not before.marked("to"))
            clauses[earlier] = replace(before, marks=before.marks + folders)
    return clauses


def _with_marks_of(before: TaggedClause, clause: TaggedClause, sentence: Sentence) -> tuple[Mark, ...]:
    roles, topics = [mark.role for mark in clause.marks], before.marked("topic")
    if clause.act == before.act and clause.link in ("", "else") and roles == ["to"]:
        # "Copy a.txt to docs and to archive".
        return (*(one for one in before.marks if one.role != "to"), *clause.marks)
    if before.act == "retracted" and clause.act in settings()["placing"] and roles == ["item"] and len(topics) == 2:
        # "Move a.txt to docs, no, copy it".
        item = replace(topics[0], role="item") if only_points(clause.marks[0], sentence) else clause.marks[0]
        return item, replace(topics[1], role="to")
    if before.act == settings()["newFolder"] and clause.act in settings()["making"] and "in" not in roles:
        # "A folder called site, with subfolders css and js".
        folders = tuple(replace(mark, role="in") for mark in before.marked("item"))
        holds = sentence.words[clause.start] in settings()["holding"] and len(folders) == 1
        return clause.marks + folders if holds else clause.marks
    if clause.link == "provided" and clause.act == settings()["searching"] and "text" not in roles:
        # "Add milk to list.txt unless it is in there already".
        return (*before.marked("text", "item"), *clause.marked("not")) if before.marked("text") else clause.marks
    if before.link == "if" and before.act == settings()["searching"] and clause.act in settings()["reusing"]:
        return _with_what_was_sought(before, clause, sentence)
    return clause.marks


def _with_what_was_sought(search: TaggedClause, clause: TaggedClause, sentence: Sentence) -> tuple[Mark, ...]:
    """ "If a.txt says http, replace it with https", and "if Ada isn't in a.txt, add her"."""
    role = settings()["reusing"][clause.act]
    pointers = [one for one in clause.marked(role, "result", "item") if only_points(one, sentence)]
    if not pointers or len(search.marked("text")) != 1 or set(clause.marked(role)) - set(pointers):
        return clause.marks
    others = [one for one in clause.marks if one is not pointers[0]]
    file = [] if any(one.role == "item" for one in others) else search.marked("item")
    return (replace(search.marked("text")[0], role=role), *others, *file)


def _in_running_order(clauses: list[TaggedClause], sentence: Sentence) -> list[TaggedClause]:
    """What runs later may still be the first to name the thing that both act on."""
    ordered, telling = list(clauses), [one for one in clauses if one.act not in ASIDES]
    late_loop = telling[-1] if len(telling) > 1 and telling[-1].act == "each" else None
    for clause in (one for one in clauses if one.link in ("first", "later") or one is late_loop):
        at = ordered.index(clause)
        beside = range(at + 1, len(ordered)) if clause.link == "later" else range(at - 1, -1, -1)
        other = next((one for one in beside if ordered[one].act not in ASIDES), None)
        # In "before you delete a.txt, read b.txt and copy it", nothing shows how much is to come first.
        following = [one for one in ordered[(other or 0) + 1 :] if one.act not in ASIDES][:1]
        joints = [joint.separator for one in following for joint in sentence.joints(one.start) if joint.separator]
        unclear = clause.link == "later" and bool(following) and all(one.timing != "after" for one in joints)
        if other is None or unclear or ordered[other].link in (*CONDITIONS, *JOINERS, "else"):
            ordered[at] = replace(clause, confidence=0)
            continue
        first, second = min(at, other), max(at, other)
        marks = tuple(replace(mark, role="topic") for mark in ordered[first].marked("item") if clause is not late_loop)
        topic = [replace(ordered[first], act="topic", link="", marks=marks)] if marks else []
        ordered[first : second + 1] = [*topic, ordered[second], *ordered[first + 1 : second], ordered[first]]
    return ordered


def _with_its_folder(
    clause: TaggedClause, others: list[TaggedClause], sentence: Sentence, existing: Container[str]
) -> Iterator[TaggedClause]:
    """A destination that is said to be new is made first."""
    making = [
        sentence.name(one.start, one.end)
        for other in others
        if other.act == settings()["newFolder"]
        for one in other.marks
    ]
    for mark in clause.marked("to") if clause.act in settings()["placing"] else ():
        before, name = (
            sentence.words[max(mark.start - _NOVELTY_REACH, clause.start) : mark.start],
            sentence.name(mark.start, mark.end),
        )
        article = next((word for word in reversed(before) if word in ("a", "an", *sentence.lexicon.articles)), "")
        is_new = "new" in before or (article == "a" and squash(name) not in existing)
        named = any(
            sentence.whole(sentence.idioms.kind_nouns, at, at + 1)
            for at in range(mark.start - len(before), min(mark.end + 1, len(sentence)))
        )
        if is_new and named and article != "the" and name not in making:
            marks = (replace(mark, role="item"),)
            yield replace(clause, start=mark.start, end=mark.end, act=settings()["newFolder"], marks=marks)
            clause = replace(clause, link="")
    yield clause
