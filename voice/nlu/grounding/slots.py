"""Ground a form's arguments, each by the reader for its slot's type."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise, product

from chains.plan.references import Constant, display
from voice.language.grammar import Match, Slot
from voice.language.lexicon import Reference
from voice.language.spelling import looks_like_file
from voice.nlu import costs
from voice.nlu.grounding import addresses, filters, lists, numbers, programs, texts, verbatim
from voice.nlu.grounding.builds import ready_to_build
from voice.nlu.grounding.casing import recased
from voice.nlu.grounding.code import IN_CODE, CodeReader, with_dictation
from voice.nlu.grounding.discourse import Discourse, Meaning, PendingRead, Thing
from voice.nlu.grounding.index import Pronounce
from voice.nlu.grounding.listed import implied_listed, is_listed, read_listed
from voice.nlu.grounding.nouns import NounReader, cheapest, inside, together
from voice.nlu.grounding.offered import list_of, read_offered
from voice.nlu.grounding.paths import Harm, Mention, PathFinder, Wanted
from voice.nlu.grounding.recall import recalled
from voice.nlu.grounding.references import means_its_lines, referent
from voice.nlu.intent import (
    Argument,
    Chosen,
    Dictated,
    Doubt,
    Form,
    Kind,
    Lookup,
    Missing,
    Name,
    Pointer,
    Result,
    Span,
    Value,
    Words,
    refusal,
)
from voice.nlu.phrasebook import Entry, Use
from voice.nlu.sentence import Sentence, Sentences

WANTED = {
    "file": Wanted("file"),
    "files": Wanted("file", many=True),
    "exact_file": Wanted("file", exact=True),
    "exact_item": Wanted(exact=True),
    "code_file": Wanted("file", defines=True),
    "folder": Wanted("folder"),
    "adverb": Wanted("folder"),
    "folders": Wanted("folder", many=True),
    "item": Wanted(),
    "items": Wanted(many=True),
    "set": Wanted(many=True),
    "file_or_new": Wanted("file", "either", many=True),
    "file_here_or_new": Wanted("file", "either", many=True, nearby=True),
    "new_file": Wanted("file", "new", many=True),
    "missing_file": Wanted("file", "new", many=True, implied=True),
    "new_folder": Wanted("folder", "new", many=True),
    "new_path": Wanted(exists="new"),
    "any_new_path": Wanted(exists="new", evident=False),
    "maybe": Wanted(exists="unknown", evident=False, nearby=True),
}
READERS = texts.READERS | numbers.READERS | filters.READERS | programs.READERS | verbatim.READERS | addresses.READERS
READERS |= lists.READERS | {"extension": filters.read_extension}
NEW_NAMES = ("new_name", "new_file_name", "loose_name")
SLOT_TYPES = {*WANTED, *READERS, *NEW_NAMES, *IN_CODE, "paths", "program"}
PLACES = ("folder", "folders", "adverb")
TEXTS = ("text", "bare_text", "query")
EXACTLY = "="
"""After this, a slot's type is the very words that it takes: an entry of a pack's list, given as an answer."""


@dataclass(frozen=True)
class Filled:
    """A form with all its arguments grounded."""

    entry: Entry
    form: Form
    """With its noun phrases taken apart."""
    arguments: dict[str, Meaning]
    cost: float
    confidence: float
    doubts: tuple[Doubt, ...]


def form_of(match: Match[Entry], sentence: Sentence) -> Form:
    entry = match.payload
    arguments = (Argument(one.name, one.type, (Words(sentence.span(one.start, one.end)),)) for one in match.slots)
    return Form(entry.spec.server, entry.spec.name, entry.phrase, tuple(arguments), match.settings)


class SlotReader:
    def __init__(self, sentences: Sentences, pronounce: Pronounce) -> None:
        self.sentences, self._pronounce = sentences, pronounce
        self._nouns_of, self._is_known = cache(self._new_nouns), cache(self._has_a_meaning)

    def may_fill(self, match: Match[Entry], sentence: Sentence, discourse: Discourse) -> bool:
        """A quick look, which rules out most matches: they take any word for a file type, or for a name in a list."""
        for kind, _, start, end in match.slots:
            if (kind in filters.TYPES or is_listed(kind)) and not self._is_known(kind, start, end, sentence, discourse):
                return False
        return True

    def _has_a_meaning(self, kind: str, start: int, end: int, sentence: Sentence, discourse: Discourse) -> bool:
        words = Words(sentence.span(start, end))
        return self._plain_words(words, Argument("", kind, (words,)), discourse, None) is not None

    def fill(self, form: Form, span: Span, discourse: Discourse, default: Thing | None = None) -> Filled | None:
        """`span` is the command's. `default` stands in for the working directory."""
        entry = self.sentences.phrasebook.entry(form.server, form.tool, form.phrase)
        if entry is None or entry.phrase.unless_listed in discourse.tree.snapshot.lists:
            return None
        if entry.phrase.follows and discourse.server != form.server:
            return None
        kept = recalled(form.phrase, discourse.kept, discourse.calls, self.sentences.phrasebook.catalog)
        if kept is None or (read := self._each(entry, form, span, discourse)) is None:
            return None
        in_code = CodeReader(self.sentences, self._pronounce, entry, span, discourse).read(form, read)
        if in_code is None or self._cuts_a_name(form, read, discourse):
            return None
        form, read = in_code
        if sum(any(isinstance(value, Missing) for value in one.values) for one in form.arguments) > 1:
            read = {
                one.name: read[one.name] for one in form.arguments
            } | read  # "Which file?" comes before "Where to?".
        form = replace(form, arguments=tuple(replace(one, values=read[one.name].values) for one in form.arguments))
        for name, kind in (pair for pair in entry.phrase.implies.items() if pair[1] not in IN_CODE):
            read[name] = _implied(kind, _wanted_by(entry, kind, name, read), discourse, span.said)
        read = with_dictation(read, entry, form, self.sentences)
        read |= {name: Meaning((Thing(value),)) for name, value in kept.items()}
        read = _with_what_goes_unsaid(read, entry, form, default or discourse.at(discourse.cwd, "folder"))
        doubts = tuple(meaning.doubt for meaning in read.values() if meaning.doubt)
        if any(doubt.reason == "incomplete" for doubt in doubts):
            # What is built from a missing value can't be shown yet.
            entry = replace(entry, phrase=entry.phrase.model_copy(update={"builds": {}}))
        elif entry.phrase.builds:
            if (ready := ready_to_build(entry, read)) is None:
                return None
            read = ready
        cost = entry.phrase.cost + sum(meaning.cost for meaning in read.values())
        confidence = min((meaning.confidence for meaning in read.values()), default=1)
        return Filled(entry, form, {name: one for name, one in read.items() if one.things}, cost, confidence, doubts)

    def _each(self, entry: Entry, form: Form, span: Span, discourse: Discourse) -> dict[str, Meaning] | None:
        """The slots that can be read one by one."""
        read: dict[str, Meaning] = {}
        # Folders first: in "move it there", "it" can't be the same thing as "there".
        for argument in sorted(form.arguments, key=lambda one: one.type not in PLACES):
            if argument.type in IN_CODE and not isinstance(argument.values[0], Missing):
                continue
            meaning = self._argument(argument, entry, span, discourse, read)
            if meaning is None or argument.name in read:
                return None
            read[argument.name] = meaning
        return read

    def _argument(
        self, argument: Argument, entry: Entry, span: Span, discourse: Discourse, read: dict[str, Meaning]
    ) -> Meaning | None:
        if list_of(argument.type) and not isinstance(argument.values[0], Missing):
            return read_offered(argument, entry, span, discourse, self.sentences, self._pronounce)
        return self.read(argument, discourse, span, _wanted_by(entry, argument.type, argument.name, read))

    def read(
        self, argument: Argument, discourse: Discourse, clause: Span | None = None, wanted: Wanted | None = None
    ) -> Meaning | None:
        wanted = Wanted(many=True) if argument.type == "paths" else wanted or WANTED.get(argument.type, Wanted())
        each = [self._value(value, argument, discourse, clause, wanted) for value in argument.values]
        meanings = [one for one in each if one]
        if len(meanings) < len(each):
            return None
        if argument.type in (*filters.READERS, *programs.NAMES) and meanings[1:]:
            return _as_one_list(together(meanings, None))
        meaning = meanings[0] if len(meanings) == 1 else together(meanings, None) if wanted.many else None
        if meaning and argument.type == "paths":
            paths = Constant(value=[thing.path for thing in meaning.things])
            return replace(meaning, things=(Thing(paths),), place=None) if all(paths.value) else None
        if meaning and wanted.defines and not _defines_something(meaning.things[0], discourse):
            return None
        lone = meaning and len(meaning.things) == 1 and not meaning.things[0].many
        return None if argument.type == "set" and lone else meaning

    def _value(
        self, value: Value, argument: Argument, discourse: Discourse, clause: Span | None, wanted: Wanted
    ) -> Meaning | None:
        self.sentences.budget.spend(10)
        match value:
            case Missing():
                doubt = Doubt("incomplete", ask=value.ask, dictated=value.dictated, about=value.span)
                return Meaning((), costs.QUESTION, 0, doubt, values=(value,))
            case Dictated() | Result() | Lookup(gives="content") if argument.type in WANTED:
                return None
            case Dictated():
                return Meaning((Thing(Constant(value=value.text)),), values=(value,))
            case Result():
                kept = None if discourse.content else cheapest(self._named("texts", value.span, discourse, None))
                found = kept if kept and not kept.doubt else texts.earlier_text(value.span, discourse)
                return replace(found, values=(value,))
            case Chosen():
                thing = discourse.at(value.path, discourse.tree.kind(value.path) or wanted.kind)
                return Meaning((thing,), values=(value,)) if wanted.kind in (None, thing.kind) else None
            case Words() if argument.type not in (*WANTED, "paths"):
                return self._plain_words(value, argument, discourse, clause)
            case Pointer():
                return self._nouns(value.span).pointer(value, wanted, discourse)
        return self._placed(value, wanted, discourse)

    def _placed(self, value: Words | Name | Lookup, wanted: Wanted, discourse: Discourse) -> Meaning | None:
        if (
            isinstance(value, Words)
            and (value.kind, wanted.kind) == ("folder", "file")
            and not looks_like_file(value.span.said)
        ):
            return None  # "The logs folder" isn't the log files.
        place = self.read(Argument("", "folder", (value.within,)), discourse) if value.within else None
        if value.within and not (place and place.things):
            return None
        if isinstance(value, Lookup):
            meaning = self._lookup(value, discourse, place)
            fits = value.gives == "content" or (
                meaning and wanted.many and wanted.kind in (None, meaning.things[0].kind)
            )
            return inside(meaning, place) if fits else None
        nouns = self._nouns(value.span)
        if isinstance(value, Name):
            return inside(nouns.name(value, wanted, discourse, place), place)
        return inside(nouns.words(value, wanted, discourse, place), place)

    def _plain_words(
        self, value: Words, argument: Argument, discourse: Discourse, clause: Span | None
    ) -> Meaning | None:
        span, sentence = value.span, self.sentences.around(value.span)
        slot = Slot(argument.type, argument.name, span.start, span.end)
        if slot.type in TEXTS and (text := self._text_to_look_up(slot, sentence, discourse)):
            return text
        if value.within:
            return None
        if slot.type.startswith(EXACTLY):
            meaning = Meaning(()) if " ".join(self.sentences.words(span)) == slot.type[1:] else None
        elif slot.type in NEW_NAMES:
            meaning = self._new_name(slot, sentence, discourse)
        elif slot.type == "program":
            meaning = programs.read_program(sentence, slot, discourse, self._pronounce)
        elif is_listed(slot.type):
            meaning = read_listed(sentence, slot, discourse, self._pronounce)
        else:
            clause_end = clause.end if clause and clause.text == span.text else span.end
            meaning = READERS[slot.type](sentence, slot, discourse, clause_end)
        if meaning and value.casing:
            written = recased(str(display(meaning.things[0].value)), value.casing, sentence.lexicon.spelling)
            meaning = None if written is None else replace(meaning, things=(Thing(Constant(value=written)),))
        return meaning and replace(meaning, values=(value,))

    def _nouns(self, span: Span) -> NounReader:
        return self._nouns_of(self.sentences.around(span))

    def _new_nouns(self, sentence: Sentence) -> NounReader:
        return NounReader(sentence, PathFinder(sentence, self._pronounce), lambda *where: self._named("groups", *where))

    def _cuts_a_name(self, form: Form, read: dict[str, Meaning], discourse: Discourse) -> bool:
        """ "Rename temp dot rb" lacks a new name. It doesn't rename "temp" to ".rb"."""
        for first, second in pairwise(form.arguments):
            left, right = first.values[0].span, second.values[-1].span
            adjacent = first.values[-1].span.end == second.values[0].span.start and left.text == right.text
            if adjacent and first.type in WANTED and second.type in (*WANTED, *NEW_NAMES):
                whole = self._nouns(left).read(left.start, right.end, WANTED["item"], discourse)
                if whole and not whole.doubt and (path := whole.things[0].path) and path in discourse.tree:
                    return whole.confidence >= read[first.name].confidence
        return False

    def _text_to_look_up(self, slot: Slot, sentence: Sentence, discourse: Discourse) -> Meaning | None:
        found = cheapest(self._named("texts", sentence.span(slot.start, slot.end), discourse, None))
        if found is None or not sentence.whole(sentence.idioms.content_references, slot.start, slot.end):
            return found
        # A text that this sentence has read comes before a file from the turn before. "Put that in" may be a move.
        lone = slot.type == "bare_text" and slot.end - slot.start == 1
        return None if found.doubt or lone or discourse.content is not None else found

    def _new_name(self, slot: Slot, sentence: Sentence, discourse: Discourse) -> Meaning | None:
        """A name that is passed on as it was said. A `loose_name` may be a path."""
        words, paths = (slot.start, slot.end), self._nouns_of(sentence).paths
        name, text = Mention(*words, words, bare=slot.end - slot.start > 1), sentence.name(*words)
        if slot.type == "new_file_name" and (" " in text or not looks_like_file(text)):
            return None
        if ("/" in text and slot.type != "loose_name") or not paths.is_plausible(name):
            return None
        return Meaning(
            (Thing(Constant(value=text)),), paths.new_name_cost(name) + paths.swallowing_cost(name, discourse)
        )

    def _named(self, use: Use, span: Span, discourse: Discourse, place: Meaning | None) -> Iterator[Meaning]:
        """The words, as each of the packs' names for what a read will find."""
        sentence, within = self.sentences.around(span), place.values[0] if place else None
        for match in sentence.whole(sentence.phrasebook.grammars[use], span.start, span.end):
            if not self.may_fill(match, sentence, discourse):
                continue
            value = Lookup(span, form_of(match, sentence), "things" if use == "groups" else "content", within)
            if meaning := self._lookup(value, discourse, place):
                yield meaning

    def _lookup(self, value: Lookup, discourse: Discourse, place: Meaning | None) -> Meaning | None:
        """Several places make several reads."""
        filled = self.fill(value.form, value.span, discourse, place.things[0] if place else discourse.browsed)
        if filled is None or any(thing.many for one in filled.arguments.values() for thing in one.things):
            return None
        found, yields = Thing(Constant(value=None)), filled.entry.wording.yields
        if value.gives == "things":
            found = replace(found, many=True, kind=group_kind(filled), group=self.group_name(filled.form))
        things = []
        for choice in product(*(meaning.things for meaning in filled.arguments.values())):
            arguments = {name: thing.value for name, thing in zip(filled.arguments, choice, strict=True)}
            read = PendingRead(filled.entry, arguments, getattr(yields, value.gives) or "", value.span.said)
            things.append(
                replace(found, lookup=read, loose=any(thing.loose for thing in choice if thing.role == "type"))
            )
        places = (filled.arguments.get(one.name) for one in filled.form.arguments if one.type in PLACES)
        doubt, values = next(iter(filled.doubts), None), (replace(value, form=filled.form),)
        return Meaning(
            tuple(things), costs.GROUP + filled.cost, filled.confidence, doubt, next(places, None), {}, values
        )

    def group_name(self, form: Form) -> str:
        """The type that the user named, such as "log", to be said back."""
        typed = [one for one in form.arguments if one.type in filters.TYPES and not one.name.startswith("except")]
        if not typed or len(typed[0].values) > 1:
            return ""
        span = typed[0].values[0].span
        return filters.type_name(self.sentences.around(span), span.start, span.end, typed[0].type)


def _wanted_by(entry: Entry, kind: str, name: str, read: dict[str, Meaning]) -> Wanted:
    traits = entry.spec.traits
    taken = frozenset(thing.path for meaning in read.values() for thing in meaning.things if thing.path)
    harm: Harm = "destroys" if traits.destructive else "alters" if name in traits.changes else ""
    copies = traits.produces is not None and traits.produces.of == name and not traits.removes
    return _wanted(kind, taken, harm, traits.read_only, name in traits.removes, copies)


@lru_cache(maxsize=1024)
def _wanted(kind: str, taken: frozenset[str], harm: Harm, only_looks: bool, removes: bool, copies: bool) -> Wanted:
    """Every slot of every match asks for one."""
    base = WANTED.get(kind, Wanted())
    return replace(base, taken=taken, harm=harm, only_looks=only_looks, removes=removes, copies=copies)


def _with_what_goes_unsaid(read: dict[str, Meaning], entry: Entry, form: Form, here: Thing) -> dict[str, Meaning]:
    known = entry.spec.input_schema.get("properties", {})
    also = {name: value for meaning in read.values() for name, value in meaning.also.items()}
    also = {name: value for name, value in also.items() if name in known or entry.phrase.builds}
    values = also | entry.phrase.sets | form.settings
    given = {name: one if isinstance(one, Thing) else Thing(Constant(value=one)) for name, one in values.items()}
    unsaid = given | {name: here for name in entry.wording.here if name not in given}
    return read | {name: Meaning((thing,)) for name, thing in unsaid.items() if name not in read}


def _defines_something(file: Thing, discourse: Discourse) -> bool:
    return any(one.is_block for one in discourse.tree.snapshot.symbols.by_file.get(file.path or "", ()))


def _as_one_list(meaning: Meaning) -> Meaning:
    entries: Sequence[object] = [entry for thing in meaning.things for entry in display(thing.value)]
    return replace(meaning, things=(Thing(Constant(value=entries)),))


def group_kind(filled: Filled) -> Kind | None:
    yields = filled.entry.wording.yields
    kind = (filled.form.phrase.sets | filled.form.settings).get(yields.kind_from or "", yields.kind)
    return "folder" if kind == "folder" else "file" if kind == "file" else None


def _implied(kind: str, wanted: Wanted, discourse: Discourse, heard: str) -> Meaning:
    if is_listed(kind):
        return implied_listed(kind, discourse, heard)
    homes = {posixpath.dirname(path) for path in wanted.taken}
    if kind == "parent" and len(homes) == 1 and (home := homes.pop()):  # "Move docs/a.txt up" is from where it is.
        return Meaning((discourse.at(posixpath.dirname(home) or ".", "folder"),), costs.GROUP)
    latest = next((thing for thing in discourse.things if thing.path not in wanted.taken), None)
    several = latest is not None and latest.many and wanted.many
    reference = Reference(say="", to="parent" if kind == "parent" else "things" if several else "thing")
    thing = referent(reference, wanted.kind, discourse, wanted.taken)
    if thing and wanted.removes and means_its_lines(thing, discourse):
        thing = None
    if thing and (kind != "just_read" or (thing.read and thing is latest)):
        return Meaning(thing.members or (thing,), costs.GROUP)
    return Meaning((Thing(Constant(value="")),), costs.NOT_FOUND, 0, refusal("noReferent", heard))
