"""Ground the slots that say where in the code, together: a symbol or "that line" also tells the file."""

from __future__ import annotations

import re
from dataclasses import replace

from chains.plan.references import Constant, display
from voice.language.replies import reply
from voice.language.spelling import words_of
from voice.nlu import costs
from voice.nlu.grounding import lines
from voice.nlu.grounding.discourse import Discourse, Meaning, Thing
from voice.nlu.grounding.identifiers import SYMBOLS, Sought, SymbolFinder, current_file, is_code_file
from voice.nlu.grounding.index import Pronounce
from voice.nlu.grounding.lines import code_words
from voice.nlu.intent import Argument, Chosen, Dictated, Doubt, Form, Missing, Span, Value, Words, refusal
from voice.nlu.phrasebook import Entry
from voice.nlu.sentence import Sentences

IN_CODE = ("owner", *SYMBOLS, "line", "that_line", "following_line", "extent", *lines.STEPS)
"""The types of slot, in the order that they are read."""
Read = dict[str, Meaning]
_STILL_IN_MIND = 2
"""Turns, after which an edit of a file that isn't named is read back."""


class CodeReader:
    """For one form."""

    def __init__(
        self, sentences: Sentences, pronounce: Pronounce, entry: Entry, span: Span, discourse: Discourse
    ) -> None:
        self._sentences, self._pronounce = sentences, pronounce
        self._entry, self._span, self._discourse = entry, span, discourse

    def read(self, form: Form, others: Read) -> tuple[Form, Read] | None:
        """`others` are its other slots. If the file must be asked for, the form gains that slot."""
        read, own = dict(others), [one for one in form.arguments if one.type in IN_CODE and one.name not in others]
        for argument in sorted(own, key=lambda one: IN_CODE.index(one.type)):
            if argument.name in read or (meaning := self._argument(argument, form, read)) is None:
                return None
            read[argument.name] = replace(meaning, values=argument.values)
        for name, kind in self._entry.phrase.implies.items():
            if kind in IN_CODE:
                if (meaning := self._implied(kind)) is None:
                    return None
                read[name] = meaning
        file = self._entry.wording.in_file
        if file is None or file in read:
            return form, read
        return self._with_file(file, form, read)

    def _argument(self, argument: Argument, form: Form, read: Read) -> Meaning | None:
        if argument.type in ("line", "that_line"):
            each = [self._line(value, argument) for value in argument.values]
            found = [one for one in each if one]
            if len(found) < len(each) or not (found[1:] or found[0].things[1:]):
                return each[0] if len(each) == 1 else None
            numbers = Constant(value=[display(thing.value) for one in found for thing in one.things])
            return None if any(one.also or one.place for one in found) else Meaning((Thing(numbers),))
        value = argument.values[0]
        if argument.type == "extent":
            return lines.extent(self._sentences.around(value.span).words[value.span.end :])
        finder = SymbolFinder(self._sentences.around(value.span), self._discourse, self._pronounce)
        if argument.values[1:] or not isinstance(value, Words | Chosen) or self._is_a_text(argument, form):
            return None
        if isinstance(value, Chosen):
            # The answer to "Which file?" comes to every form of the command.
            return None if value.path in self._discourse.tree else finder.chosen(value.path)
        meaning = finder.read(value.span, self._sought(argument, form, read))
        if meaning and argument.type == "owner":
            things = tuple(replace(thing, role="owner") for thing in meaning.things)
            return replace(meaning, things=things, also={}) if things else None
        limited = any(f" {words} " in f" {' '.join(self._words)} " for words in code_words()["limiting"])
        is_limited = (
            meaning and limited and not self._entry.spec.traits.read_only and self._entry.wording.in_file in read
        )
        return replace(meaning, also=meaning.also | {"file_only": True}) if meaning and is_limited else meaning

    @property
    def _words(self) -> list[str]:
        return self._sentences.words(self._span)

    def _sought(self, argument: Argument, form: Form, read: Read) -> Sought:
        owners = [read[one.name] for one in form.arguments if one.type == "owner" and one.name in read]
        files = [read.get(self._entry.wording.in_file or ""), *(one.place for one in owners)]
        within = next((one.things[0].path for one in files if one and one.things and not one.doubt), None)
        kind = "symbol" if argument.type == "owner" else argument.type
        owner = str(display(owners[0].things[0].value)) if owners and owners[0].things else ""
        spec = self._entry.spec
        return Sought(kind, within, owner, not spec.traits.read_only, "line" in spec.input_schema.get("properties", {}))

    def _is_a_text(self, argument: Argument, form: Form) -> bool:
        """ "Replace timeout with delay" and "change it to max_delay" are about the name, and not about its value."""
        if argument.type != "indexed_variable":
            return False
        said = argument.values[0].span
        texts = [value.span for one in form.arguments if one.type == "code" for value in one.values]
        taken = {at for span in (said, *texts) for at in range(span.start, span.end)}
        free = {word for at, word in enumerate(self._words, self._span.start) if at not in taken}
        is_a_name = any(one.said.isidentifier() and len(words_of(one.said)) > 1 for one in texts) and "set" not in free
        is_quoted = self._sentences.around(said).is_quoted(said.start, said.end)
        return is_a_name or is_quoted or not free.isdisjoint(code_words()["replacing"])

    def _line(self, value: Value, argument: Argument) -> Meaning | None:
        if not isinstance(value, Words):
            return None
        words, cursor = self._sentences.words(value.span), self._discourse.cursor
        if not lines.points_at_a_line(words):
            numbered = lines.numbered(words, self._sentences.lexicon, value.span.spoken)
            beside = lines.neighbour(words, cursor, value.span.said)
            return (beside or numbered) if argument.type == "line" else None
        is_a_pronoun = words[-1] not in ("line", "lines")
        if argument.type == "that_line" and is_a_pronoun and not (cursor and cursor.leads and not cursor.subject):
            return None
        # "That line" of a definition is the one with its name.
        whole = words[-1] != "line" and "until" in self._entry.spec.input_schema.get("properties", {})
        return lines.line_at(cursor, value.span.said, whole)

    def _implied(self, kind: str) -> Meaning | None:
        if kind in lines.STEPS:
            return lines.line_beside(kind, self._discourse)
        cursor = self._discourse.cursor
        if kind == "following_line":
            return lines.line_after(cursor, self._span.said)
        if not (cursor and cursor.leads) or not set(self._words).isdisjoint(code_words()["throughout"]):
            return None
        if kind in SYMBOLS:
            finder = SymbolFinder(self._sentences.around(self._span), self._discourse, self._pronounce)
            return finder.pointed(self._span, Sought(kind), None) if cursor.subject else None
        return lines.line_at(cursor, self._span.said)

    def _with_file(self, name: str, form: Form, read: Read) -> tuple[Form, Read] | None:
        located = [
            read[one] for one in {*self._entry.phrase.implies, *(one.name for one in form.arguments)} if one in read
        ]
        if place := next((one.place for one in located if one.place), None):
            return form, read | {name: place}
        if name not in self._entry.spec.input_schema.get("required", ()):
            return form, read
        changes, file = not self._entry.spec.traits.read_only, current_file(self._discourse)
        unknown = next((thing for one in located for thing in one.things if thing.role in ("symbol", "owner")), None)
        if file or any(one.doubt and not one.doubt.answerable for one in located):
            file = file or Thing(Constant(value=""))
            unsure = changes and (file.age > _STILL_IN_MIND or file.loose or unknown is not None)
            return form, read | {name: Meaning((replace(file, loose=unsure),), costs.GROUP)}
        missing = Missing(
            self._span, reply("whichFile", symbol=unknown and display(unknown.value)), wording="in {answer}"
        )
        doubt = Doubt("incomplete", ask=missing.ask, about=self._span)
        form = replace(form, arguments=(*form.arguments, Argument(name, "file", (missing,))))
        return form, {name: Meaning((), costs.QUESTION, 0, doubt, values=(missing,))} | read


def with_dictation(read: Read, entry: Entry, form: Form, sentences: Sentences) -> Read:
    """Tell the tool that a text is to be written as code, or refuse one that only describes some."""
    file = read.get(entry.wording.in_file or next(iter(entry.spec.traits.changes), ""))
    is_code = file is not None and any(is_code_file(thing.path) for thing in file.things)
    for name, text in entry.wording.dictation.items():
        argument = next((one for one in form.arguments if one.name == text), None)
        if argument is None or not isinstance(value := argument.values[0], Words | Dictated):
            continue
        span = value.span
        if sentences.around(span).is_quoted(span.start, span.end) or not (is_code or argument.type.startswith("code")):
            continue
        if not isinstance(read[text].things[0].value, Constant) or read[text].things[0].lookup:
            continue
        is_as_heard = span.spoken and not (isinstance(value, Words) and value.casing)
        read = read | {name: Meaning((Thing(Constant(value="spoken" if is_as_heard else "typed")),))}
        follows_its_verb = span.start > 0 and sentences.around(span).words[span.start - 1] in sentences.lexicon.verbs
        if (argument.type == "code" or follows_its_verb) and isinstance(value, Words):
            read = _unless_described(read, text, span, is_code, sentences)
    return read


def _unless_described(read: Read, text: str, span: Span, is_code: bool, sentences: Sentences) -> Read:
    """In prose, words that open like a description may well be the text, so they are read back."""
    sentence, words = sentences.around(span), sentences.words(span)
    if re.match(code_words()["givenAnyway"], span.said.lower()):
        return read
    describes = words[0] in code_words()["describers"] and len(words) > 1
    if sentence.whole(sentence.idioms.vague_texts, span.start, span.end) or (describes and is_code):
        return read | {text: replace(read[text], doubt=refusal("describesCode", span.said))}
    return read | {text: replace(read[text], things=(replace(read[text].things[0], loose=describes, role="text"),))}
