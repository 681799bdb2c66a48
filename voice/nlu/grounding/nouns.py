"""Read a noun phrase: a name, a pronoun, a set to be looked up, or a list of those."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from posixpath import basename

from chains.plan.references import Constant
from voice.language.grammar import Match
from voice.language.lexicon import Reference
from voice.language.spelling import looks_like_file
from voice.nlu import costs
from voice.nlu.grounding.discourse import Discourse, Meaning, Thing
from voice.nlu.grounding.paths import Mention, PathFinder, Wanted
from voice.nlu.grounding.references import means_its_lines, member, referent
from voice.nlu.intent import Doubt, Kind, Name, Pointer, Span, Value, Words
from voice.nlu.sentence import Sentence

_MOST_WORDS, _MOST_BARRIERS = 24, 2
"""A longer noun phrase can only be a row of names, with at most a "called" and an "in"."""
_MOST_INNER_CUTS = 5
"""One entry of a list may hold "and" or a comma, but only a few."""
_OF_ANY_KIND = ("thing", "things", "member", "element", "read")

Groups = Callable[[Span, Discourse, Meaning | None], Iterable[Meaning]]
"""Reads some words as a pack's name for a set. The last argument is the folder to look in, if they name none."""


def cheapest(meanings: Iterable[Meaning | None]) -> Meaning | None:
    return min(filter(None, meanings), key=lambda meaning: meaning.cost, default=None)


class NounReader:
    def __init__(self, sentence: Sentence, paths: PathFinder, groups: Groups) -> None:
        self._sentence, self.paths, self._groups = sentence, paths, groups
        # Many templates try the same words, so each reading is worked out once.
        self.read, self._one = cache(self._read), cache(self._read_one)

    def words(self, value: Words, wanted: Wanted, discourse: Discourse, place: Meaning | None) -> Meaning | None:
        span = value.span
        if not value.alone:
            return self.read(span.start, span.end, wanted, discourse)
        kind = value.kind or (wanted.kind if wanted.exists == "new" else None)
        name = Name(span, span, kind, value.within, bare=wanted.exists != "new", extension=value.extension)
        as_a_name = None if self._points(span.start, span.end) else self.name(name, wanted, discourse, place)
        if as_a_name and not as_a_name.doubt and (value.kind or value.extension):
            return as_a_name
        if place:
            return cheapest([as_a_name, self._read_one(span.start, span.end, wanted, discourse, place)])
        return cheapest([as_a_name, self.read(span.start, span.end, wanted, discourse)])

    def name(self, value: Name, wanted: Wanted, discourse: Discourse, place: Meaning | None) -> Meaning | None:
        start, end, kind = value.name.start, value.name.end, value.kind
        if value.alike and wanted.exists == "new":
            named_a_file = looks_like_file(self._sentence.name(start, end))
            kind = None if named_a_file else next((thing.kind for thing in discourse.things), None)
        phrase, folder = (value.span.start, value.span.end), place.things[0] if place else None
        mention = Mention(start, end, phrase, kind, value.bare, folder, value.noun_follows, value.extension)
        return _of(value, self.paths.read(mention, wanted, discourse))

    def pointer(self, value: Pointer, wanted: Wanted, discourse: Discourse) -> Meaning | None:
        reference = value.reference
        if reference.to == "place" and wanted.kind == "file" and _has_a_file_in_hand(discourse):
            reference = Reference(say="", to="thing")  # "Change 3 to 4 in there".
        kind: Kind | None = value.kind or (wanted.kind if reference.to in _OF_ANY_KIND else "folder")
        if wanted.exact or (wanted.kind and kind != wanted.kind) or (reference.to == "things" and not wanted.many):
            return None
        if reference.to == "member":
            thing = member(value.position, value.kind, discourse)
            thing = thing if thing and wanted.kind in (None, thing.kind) else None
        else:
            thing = _pointed_at(reference, kind, wanted, discourse)
        creatable = thing and reference.to == "thing" and thing.kind == wanted.kind and thing.role != "made"
        if (wanted.exists == "new" and not creatable) or (reference.to == "element" and thing is None):
            return None
        heard = value.span.said
        if thing is None:
            return _of(
                value, Meaning((Thing(Constant(value=""), kind=kind),), costs.QUESTION, 0, Doubt("whatIs", heard))
            )
        if thing.rival and thing.path and not reference.role:
            # A copy that was given its own name is plainly the one to edit, but not plainly the one to delete.
            twins = basename(thing.rival) == basename(thing.path)
            if wanted.copies and twins:  # Either has the same contents, and a backup belongs beside the original.
                return _of(value, Meaning((discourse.at(thing.rival, thing.kind),)))
            if wanted.harm == "destroys" or (wanted.harm and twins):
                doubt = Doubt("which", heard, (thing.rival, thing.path), discourse.cwd)
                return _of(value, Meaning((thing,), costs.QUESTION, 0, doubt))
        # A folder that is really called "project" or "root" comes first.
        cost = costs.GROUP if reference.to == "root" or reference.role else 0
        return _of(value, Meaning(thing.members or (thing,), cost))

    def _read(self, start: int, end: int, wanted: Wanted, discourse: Discourse) -> Meaning | None:
        lists = self._lists(start, end, wanted, discourse) if wanted.many else iter(())
        first = next(lists, None)
        # A file's whole name and a comma can only be an entry of a list, so a long one is read in one pass.
        plainly = looks_like_file(self._sentence.words[start]) and self._sentence.tokens[start].mark == ","
        if plainly and first and not first.doubt and first.confidence == 1:
            return first
        return cheapest([self._one(start, end, wanted, discourse), first, *lists])

    def _lists(self, start: int, end: int, wanted: Wanted, discourse: Discourse) -> Iterator[Meaning]:
        for cut, resume in islice(self._list_cuts(start, end), _MOST_INNER_CUTS):
            first = self._one(start, cut, wanted, discourse)
            rest = self.read(resume, end, wanted, discourse) if first else None
            if first is None or rest is None:
                continue
            # In "the logs in src and docs", docs is a second place to look, never a second target.
            if first.place and not rest.place and rest.things[0].kind == "folder" and not rest.things[0].many:
                continue
            if rest.place and not first.place:  # "a.txt and b.txt in docs"
                shared = self._read_one(start, cut, wanted, discourse, rest.place)
                first = shared if shared and not shared.doubt else first
            both = together([first, rest], rest.place)
            # By ear, "the logs and docs" is more often "the logs in docs".
            misheard = self._sentence.spoken and first.things[-1].lookup and rest.things[0].kind == "folder"
            yield replace(both, cost=both.cost + costs.MISHEARD_LIST) if misheard and end - cut == 2 else both

    def _list_cuts(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Where one entry could end, and where the next would start."""
        sentence = self._sentence
        for cut in range(start + 1, end):
            before, resume = sentence.tokens[cut - 1], cut + (sentence.words[cut] == "and")
            if sentence.has_exception(cut - 1, cut):
                return  # In "the logs except a and b", b is a second exception, never a second target.
            separate = resume > cut or before.mark == "," or before.quoted or looks_like_file(before.word)
            # In "delete a.txt there", the place is no second target.
            says_where = sentence.words[cut] in sentence.lexicon.place_adverbs
            # In "a.txt, er, b.txt", b.txt may take the place of a.txt.
            falters = sentence.hesitates_before(cut) and "and" not in sentence.words[cut:end]
            if (
                separate
                and not (says_where or falters)
                and resume < end
                and sentence.hidden_command(cut - 1, end) != resume
            ):
                yield cut, resume

    def _points(self, start: int, end: int) -> bool:
        """Whether the words can be nothing but a pronoun."""
        sentence = self._sentence
        plainly = sentence.words[end - 1] in sentence.lexicon.barriers or end - start == 1
        return plainly and bool(sentence.whole(sentence.idioms.references, start, end))

    def _read_one(
        self, start: int, end: int, wanted: Wanted, discourse: Discourse, place: Meaning | None = None
    ) -> Meaning | None:
        sentence = self._sentence
        barriers = sum(word in sentence.lexicon.barriers for word in sentence.words[start:end])
        if end - start > _MOST_WORDS and barriers > _MOST_BARRIERS:
            return None
        sentence.budget.spend(10)
        span = sentence.span(start, end)
        pointers = (
            Pointer(span, match.payload, match.settings.get("kind"), match.settings.get("position", 0))
            for match in sentence.whole(sentence.idioms.references, start, end)
        )
        pointed = cheapest(self.pointer(one, wanted, discourse) for one in pointers)
        if self._points(start, end):
            return pointed
        names = sentence.whole(sentence.idioms.names, start, end)
        groups = self._groups(span, discourse, place) if wanted.many and wanted.exists != "new" else ()
        return cheapest(
            [
                pointed,
                *(self._named(match, span, wanted, discourse, place) for match in names),
                *(group for group in groups if wanted.kind in (None, group.things[0].kind)),
            ]
        )

    def _named(
        self, match: Match[None], span: Span, wanted: Wanted, discourse: Discourse, place: Meaning | None
    ) -> Meaning | None:
        slots = {slot.name: slot for slot in match.slots}
        within = slots.get("within")
        container = self.read(within.start, within.end, Wanted("folder"), discourse) if within else None
        if len(slots) < len(match.slots) or (within and not container):
            return None
        place = container or place
        slot, kind = slots.get("name") or slots["names"], match.settings.get("kind")
        if kind and self._sentence.words[slot.start : slot.end] == ["a"] and slot.start == span.start:
            return None  # "A file" isn't a.txt.
        name = Name(
            span,
            self._sentence.span(slot.start, slot.end),
            kind,
            place.values[0] if place else None,
            bare=slot.type == "bare_name",
            noun_follows=kind is not None and slot.end < (within.start - 1 if within else match.end),
            extension=match.settings.get("extension", ""),
            alike=match.settings.get("alike", False),
        )
        if slot.name == "name":
            meaning = self.name(name, wanted, discourse, place)
        else:
            parts = [self.name(part, wanted, discourse, place) for part in self._each_name(name)] if wanted.many else []
            meaning = together(list(filter(None, parts)), None) if len(parts) > 1 and all(parts) else None
        return inside(meaning, container)

    def _each_name(self, names: Name) -> list[Name]:
        """After a plural noun, every word is a name, unless symbols join it to the next or commas group them."""
        sentence, start, end = self._sentence, names.name.start, names.name.end
        symbols, tokens = sentence.lexicon.spelling.symbols, sentence.tokens
        if sentence.hidden_command(start, end) or sentence.words[end - 1] == "and":
            return []
        # Among files, only a word that runs on into the next can be a verb: "a.txt and minify app.js".
        joined = (past for at, past in sentence.separator_spans if start < at < past < end and not tokens[past].mark)
        if any(map(looks_like_file, sentence.name(start, end).split())) and (
            sentence.runs_into_a_command(start, end)
            if names.kind == "folder"
            else any(sentence.may_be_command(at, end) for at in joined)
        ):
            return []
        by_commas = not sentence.spoken and any(token.mark == "," for token in tokens[start : end - 1])
        runs: list[tuple[int, int]] = []
        for at in (at for at in range(start, end) if tokens[at].word != "and"):
            adjacent = bool(runs) and runs[-1][1] == at and not tokens[at - 1].mark
            glued = adjacent and (by_commas or tokens[at].word in symbols or tokens[at - 1].word in symbols)
            runs.append((runs.pop()[0] if glued else at, at + 1))
        # "Folders a, b and c": a lone letter is a name, not an article.
        spans = (sentence.span(*run) for run in runs)
        return [replace(names, span=span, name=span, bare=len(span.said) > 1) for span in spans]


def _has_a_file_in_hand(discourse: Discourse) -> bool:
    """Just after some lines were read, "there" is those."""
    cursor = discourse.cursor
    return not cursor.leads if cursor else any(one.kind == "file" for one in discourse.things[:1])


def _pointed_at(reference: Reference, kind: Kind | None, wanted: Wanted, discourse: Discourse) -> Thing | None:
    thing = referent(reference, kind, discourse, wanted.taken)
    if thing and thing.path and wanted.exists == "must" and _is_only_supposed(thing, discourse):
        thing = referent(reference, kind, discourse, wanted.taken | {thing.path}) or thing
    return None if thing and wanted.removes and not reference.far and means_its_lines(thing, discourse) else thing


def _is_only_supposed(thing: Thing, discourse: Discourse) -> bool:
    """In "if there is a folder x move a.txt there, else move it to y", "it" isn't the folder that is missing."""
    is_other_side = any(scope.kind == "otherwise" for scope in discourse.scopes)
    return is_other_side and thing.role != "made" and thing.path not in discourse.tree.snapshot.kinds


def _of(value: Value, meaning: Meaning | None) -> Meaning | None:
    """With the value that it is the meaning of, which is what an answer would replace."""
    if meaning is None:
        return None
    return replace(meaning, values=(value,), doubt=meaning.doubt and replace(meaning.doubt, about=value.span))


def inside(meaning: Meaning | None, container: Meaning | None) -> Meaning | None:
    if meaning is None or container is None:
        return meaning
    cost, confidence = meaning.cost + container.cost, min(meaning.confidence, container.confidence)
    return replace(meaning, cost=cost, confidence=confidence, doubt=container.doubt or meaning.doubt, place=container)


def together(meanings: Sequence[Meaning], place: Meaning | None) -> Meaning:
    things: list[Thing] = []
    for meaning in meanings:
        known = {thing.path for thing in things}
        things += [thing for thing in meaning.things if thing.path not in known or thing not in things]
    sound = sum(meaning.cost for meaning in meanings if not meaning.doubt) + costs.LIST_ITEM
    return Meaning(
        tuple(things),
        min(sound, costs.LONG_LIST) + sum(meaning.cost for meaning in meanings if meaning.doubt),
        min(meaning.confidence for meaning in meanings),
        next((meaning.doubt for meaning in meanings if meaning.doubt), None),
        place,
        values=tuple(value for meaning in meanings for value in meaning.values),
    )
