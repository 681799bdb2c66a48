"""Read a template's slots. Noun phrases are the hard part: a name, a pronoun, a list, or a set to be looked up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from chains.references import Constant, Value
from voice.language import costs
from voice.language.discourse import Discourse, Doubt, Lookup, Meaning, Thing
from voice.language.grammar import Match, Slot
from voice.language.lexicon import Reference
from voice.language.names import Kind, Pronounce
from voice.language.naming import Name, Naming, Wanted
from voice.language.phrasebook import Entry, Use
from voice.language.pronouns import IT, referent
from voice.language.sentence import Sentence
from voice.language.spelling import looks_like_file
from voice.language.values import READERS

WANTED = {
    "file": Wanted("file", many=True),
    "folder": Wanted("folder"),
    "adverb": Wanted("folder"),
    "folders": Wanted("folder", many=True),
    "item": Wanted(),
    "items": Wanted(many=True),
    "set": Wanted(many=True),
    "file_or_new": Wanted("file", "either", many=True),
    "file_here_or_new": Wanted("file", "either", many=True, nearby=True),
    "new_file": Wanted("file", "new", many=True),
    "new_folder": Wanted("folder", "new", many=True),
    "new_path": Wanted(exists="new"),
    "any_new_path": Wanted(exists="new", evident=False),
    "maybe": Wanted(exists="unknown", evident=False, nearby=True),
}
SLOT_TYPES = {*WANTED, *READERS, "new_name"}
Taken = frozenset[str | None]


@dataclass(frozen=True)
class Filled:
    """A template with all its slots read."""

    arguments: dict[str, Meaning]
    cost: float
    confidence: float
    doubts: tuple[Doubt, ...]


def cheapest(meanings: Iterable[Meaning | None]) -> Meaning | None:
    return min(filter(None, meanings), key=lambda meaning: meaning.cost, default=None)


class SlotReader:
    def __init__(self, sentence: Sentence, pronounce: Pronounce) -> None:
        self._sentence, self._naming = sentence, Naming(sentence, pronounce)
        self._known: dict[tuple[int, int, Wanted, Discourse, Taken, bool], Meaning | None] = {}

    def fill(
        self, match: Match[Entry], start: int, discourse: Discourse, default: Thing | None = None
    ) -> Filled | None:
        """`default` stands in for the working directory."""
        entry, read = match.payload, dict[str, Meaning]()
        careful = entry.spec.traits.destructive
        # Folders first: in "move it there", "it" can't be the same thing as "there".
        for slot in sorted(match.slots, key=lambda slot: slot.type not in ("folder", "adverb")):
            taken = frozenset(thing.path for meaning in read.values() for thing in meaning.things)
            meaning = self.read(slot, discourse, match.end, taken, careful)
            if meaning is None or slot.name in read:
                return None
            read[slot.name] = meaning
        for name, kind in entry.phrase.implies.items():
            taken = frozenset(thing.path for meaning in read.values() for thing in meaning.things)
            read[name] = self._implied(kind, discourse, taken, start, match.end)
        for name, value in (entry.phrase.sets | match.settings).items():
            read.setdefault(name, Meaning((Thing(Constant(value=value)),)))
        for name in entry.wording.here:
            read.setdefault(name, Meaning((default or discourse.at(discourse.cwd, "folder"),)))
        return Filled(
            read,
            entry.phrase.cost + sum(meaning.cost for meaning in read.values()),
            min((meaning.confidence for meaning in read.values()), default=1),
            tuple(meaning.doubt for meaning in read.values() if meaning.doubt),
        )

    def read(
        self, slot: Slot, discourse: Discourse, clause_end: int, taken: Taken = frozenset(), careful: bool = False
    ) -> Meaning | None:
        self._sentence.budget.spend(10)
        if slot.type == "new_name":
            return self._new_name(slot)
        if slot.type in READERS:
            looked_up = (
                cheapest(self._looked_up("texts", slot.start, slot.end, discourse)) if slot.type == "text" else None
            )
            return looked_up or READERS[slot.type](self._sentence, slot, discourse, clause_end)
        meaning = self._nouns(slot.start, slot.end, WANTED[slot.type], discourse, taken, careful)
        if slot.type == "set" and meaning and len(meaning.things) == 1 and not meaning.things[0].many:
            return None
        return meaning

    def _new_name(self, slot: Slot) -> Meaning | None:
        name, text = Name(slot.start, slot.end, (slot.start, slot.end)), self._sentence.name(slot.start, slot.end)
        vague = slot.end - slot.start > 1 and self._sentence.words[slot.start] in self._sentence.lexicon.articles_as_one
        if "/" in text or (vague and " " in text) or not self._naming.is_plausible(name):
            return None
        return Meaning((Thing(Constant(value=text)),), self._naming.new_name_cost(name))

    def _implied(self, kind: str, discourse: Discourse, taken: Taken, start: int, end: int) -> Meaning:
        wanted = WANTED["folder" if kind == "parent" else kind]
        latest = next((thing for thing in discourse.things if thing.path not in taken - {None}), None)
        reference = Reference(say="", to="things") if latest and latest.many and wanted.many else IT
        if kind == "parent":
            reference = Reference(say="", to="parent")
        if thing := referent(reference, wanted.kind, discourse, taken):
            return Meaning(thing.members or (thing,), costs.GROUP)
        doubt = Doubt("noReferent", self._sentence.said(start, end), (0, 0), answerable=False)
        return Meaning((Thing(Constant(value="")),), costs.NOT_FOUND, 0, doubt)

    def _nouns(
        self, start: int, end: int, wanted: Wanted, discourse: Discourse, taken: Taken, careful: bool
    ) -> Meaning | None:
        key = (start, end, wanted, discourse, taken, careful)
        if key not in self._known:
            single = self._noun(start, end, wanted, discourse, taken, careful)
            lists = self._lists(start, end, wanted, discourse, taken, careful) if wanted.many else ()
            self._known[key] = cheapest([single, *lists])
        return self._known[key]

    def _lists(
        self, start: int, end: int, wanted: Wanted, discourse: Discourse, taken: Taken, careful: bool
    ) -> Iterator[Meaning]:
        tokens = self._sentence.tokens
        for cut in range(start + 1, end):
            joined = tokens[cut].word == "and"
            before = tokens[cut - 1]
            if (
                not (joined or before.mark == "," or before.quoted or looks_like_file(before.word))
                or cut + joined == end
            ):
                continue
            if self._sentence.words[cut + joined] in self._sentence.lexicon.verbs and self._sentence.hidden_command(
                start, end
            ):
                continue
            first = self._noun(start, cut, wanted, discourse, taken, careful)
            rest = first and self._nouns(cut + joined, end, wanted, discourse, taken, careful)
            if first and rest:
                if rest.place and not first.place:  # "a.txt and b.txt in docs"
                    shared = self._noun(start, cut, wanted, discourse, taken, careful, rest.place)
                    first = shared if shared and not shared.doubt else first
                yield _together([first, rest], rest.place)

    def _noun(
        self,
        start: int,
        end: int,
        wanted: Wanted,
        discourse: Discourse,
        taken: Taken,
        careful: bool,
        place: Thing | None = None,
    ) -> Meaning | None:
        sentence = self._sentence
        sentence.budget.spend(10)
        references = sentence.whole(sentence.idioms.references, start, end)
        pointed = cheapest(self._pointed_at(match, start, wanted, discourse, taken, careful) for match in references)
        if references and (sentence.words[end - 1] in sentence.lexicon.barriers or end - start == 1):
            return pointed
        named = [
            self._named(match, start, wanted, discourse, place)
            for match in sentence.whole(sentence.idioms.names, start, end)
        ]
        groups: Iterable[Meaning] = ()
        if wanted.many and wanted.exists in ("must", "either"):
            groups = (
                m
                for m in self._looked_up("groups", start, end, discourse, place)
                if wanted.kind in (None, m.things[0].kind)
            )
        return cheapest([pointed, *named, *groups])

    def _pointed_at(
        self, match: Match[Reference], start: int, wanted: Wanted, discourse: Discourse, taken: Taken, careful: bool
    ) -> Meaning | None:
        reference, said = match.payload, match.settings.get("kind")
        kind: Kind | None = said or ("folder" if reference.to not in ("thing", "things") else wanted.kind)
        if (wanted.kind and kind != wanted.kind) or (reference.to == "things" and not wanted.many):
            return None
        thing = referent(reference, kind, discourse, taken)
        if wanted.exists == "new" and (
            thing is None or thing.many or thing.kind != wanted.kind or reference.to != "thing"
        ):
            return None
        heard, span = self._sentence.said(start, match.end), self._sentence.offsets(start, match.end)
        if thing is None:
            return Meaning((Thing(Constant(value=""), kind=kind),), costs.QUESTION, 0, Doubt("whatIs", heard, span))
        if careful and thing.rival and thing.path and not reference.role:
            doubt = Doubt("which", heard, span, (thing.rival, thing.path), discourse.cwd)
            return Meaning((thing,), costs.QUESTION, 0, doubt)
        # A folder that is really called "project" or "root" comes first.
        return Meaning(thing.members or (thing,), costs.GROUP if reference.to == "root" or reference.role else 0)

    def _named(
        self, match: Match[None], start: int, wanted: Wanted, discourse: Discourse, place: Thing | None
    ) -> Meaning | None:
        slots = {slot.name: slot for slot in match.slots}
        if len(slots) < len(match.slots):
            return None
        container = None
        if within := slots.get("within"):
            container = self._nouns(within.start, within.end, WANTED["folder"], discourse, frozenset(), False)
            if container is None:
                return None
            place = container.things[0]
        slot, kind = slots.get("name") or slots["names"], match.settings.get("kind")
        name = Name(slot.start, slot.end, (start, match.end), kind, slot.type == "bare_name", place)
        if slot.name == "name":
            meaning = self._naming.read(name, wanted, discourse)
        else:
            parts = [self._naming.read(part, wanted, discourse) for part in self._each_name(name)]
            complete = wanted.many and len(parts) > 1 and all(parts)
            meaning = _together(list(filter(None, parts)), None) if complete else None
        if meaning and container:
            confidence = min(meaning.confidence, container.confidence)
            return Meaning(
                meaning.things, meaning.cost + container.cost, confidence, container.doubt or meaning.doubt, place
            )
        return meaning

    def _each_name(self, names: Name) -> list[Name]:
        """After a plural noun, every word is a name, unless symbols join it to the next or commas group them."""
        sentence, start, end = self._sentence, names.start, names.end
        symbols, tokens = sentence.lexicon.spelling.symbols, sentence.tokens
        if sentence.hidden_command(start, end) or sentence.words[end - 1] == "and":
            return []
        by_commas = not sentence.spoken and any(token.mark == "," for token in tokens[start : end - 1])
        spans: list[list[int]] = []
        for at in range(start, end):
            if tokens[at].word == "and":
                continue
            adjacent = bool(spans) and spans[-1][1] == at and not tokens[at - 1].mark
            if adjacent and (by_commas or tokens[at].word in symbols or tokens[at - 1].word in symbols):
                spans[-1][1] = at + 1
            else:
                spans.append([at, at + 1])
        return [
            replace(
                names, start=first, end=last, phrase=(first, last), bare=last - first > 1 or len(tokens[first].text) > 1
            )
            for first, last in spans
        ]

    def _looked_up(
        self, use: Use, start: int, end: int, discourse: Discourse, place: Thing | None = None
    ) -> Iterator[Meaning]:
        sentence = self._sentence
        for match in sentence.whole(sentence.phrasebook.grammars[use], start, end):
            filled, entry = self.fill(match, start, discourse, place or discourse.browsed), match.payload
            if filled is None or any(len(m.things) > 1 or m.things[0].many for m in filled.arguments.values()):
                continue
            arguments: dict[str, Value] = {name: meaning.things[0].value for name, meaning in filled.arguments.items()}
            field = entry.wording.yields.things if use == "groups" else entry.wording.yields.content
            lookup = Lookup(entry, arguments, field or "", sentence.said(start, end))
            thing = Thing(Constant(value=None), many=use == "groups", lookup=lookup)
            if use == "groups":
                thing = replace(thing, kind=group_kind(match), group=group_name(sentence, match))
            folders = [filled.arguments[slot.name].things[0] for slot in match.slots if slot.type == "folder"]
            doubt = next(iter(filled.doubts), None)
            yield Meaning((thing,), costs.GROUP + filled.cost, filled.confidence, doubt, next(iter(folders), None))


def group_kind(match: Match[Entry]) -> Kind | None:
    yields = match.payload.wording.yields
    kind = (match.payload.phrase.sets | match.settings).get(yields.kind_from or "", yields.kind)
    return "folder" if kind == "folder" else "file" if kind == "file" else None


def group_name(sentence: Sentence, match: Match[Entry]) -> str:
    """The type that the user named, such as "log", to be said back."""
    typed = next((slot for slot in match.slots if slot.type in ("file_type", "plural_type")), None)
    if typed is None:
        return ""
    said = sentence.name(typed.start, typed.end).lstrip("*.")
    return said.removesuffix("s").removesuffix("'") if typed.type == "plural_type" else said


def _together(meanings: list[Meaning], place: Thing | None) -> Meaning:
    things = [thing for meaning in meanings for thing in meaning.things]
    return Meaning(
        tuple(thing for at, thing in enumerate(things) if thing not in things[:at]),
        sum(meaning.cost for meaning in meanings) + costs.LIST_ITEM,
        min(meaning.confidence for meaning in meanings),
        next((meaning.doubt for meaning in meanings if meaning.doubt), None),
        place,
    )
