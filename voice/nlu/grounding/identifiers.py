"""Decide which symbol some words mean."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from chains.plan.footprint import is_within
from chains.plan.references import Constant
from voice.language.lexicon import Reference, read_data
from voice.language.spelling import alias_keys, looks_like_file, squash, words_of
from voice.nlu import costs
from voice.nlu.grounding.discourse import Cursor, Discourse, Meaning, Thing
from voice.nlu.grounding.index import Pronounce
from voice.nlu.grounding.lines import code_words, line_at
from voice.nlu.grounding.references import referent
from voice.nlu.grounding.symbols import Definition
from voice.nlu.intent import Doubt, Span, refusal
from voice.nlu.sentence import Sentence

SYMBOLS = ("symbol", "variable", "any_symbol", "indexed_symbol", "indexed_variable")
_MOST_WORDS, _MOST_OPTIONS = 7, 4
_MISHEARD, _NEAR_COST, _UNKNOWN = 84, 0.7, 0.4


@dataclass(frozen=True)
class Sought:
    type: str
    """`any_symbol` needs no one definition. An `indexed_` one must have a definition, and be nothing else."""
    within: str | None = None
    """The file or folder that was named."""
    owner: str = ""
    changes: bool = False
    or_line: bool = False
    """The tool takes a line too, so "it" may be one."""

    @property
    def must_be_known(self) -> bool:
        return self.type.startswith("indexed_")

    @property
    def is_variable(self) -> bool:
        return self.type.endswith("variable")

    def allows(self, one: Definition) -> bool:
        is_there = self.within is None or is_within(one.path, self.within)
        is_owned = not self.owner or squash(one.owner) == squash(self.owner.rpartition(".")[2])
        return (
            is_there
            and is_owned
            and (not one.is_block if self.is_variable else one.kind != "setting" or self.type == "any_symbol")
        )


class SymbolFinder:
    def __init__(self, sentence: Sentence, discourse: Discourse, pronounce: Pronounce) -> None:
        self._sentence, self._discourse, self._pronounce = sentence, discourse, pronounce
        self._table = discourse.tree.snapshot.symbols

    def read(self, span: Span, sought: Sought) -> Meaning | None:
        """Its `place` is the file that defines it, if that is known."""
        sentence, data = self._sentence, code_words()
        words = sentence.words[span.start : span.end]
        if " ".join(words) in data["pronouns"] or (
            words[-1] in data["nouns"] and " ".join(words[:-1]) in data["pointers"]
        ):
            return self.pointed(span, sought, data["nouns"].get(words[-1]))
        if " ".join(words) in data["thatTest"]:
            return self._test_in_hand(span, sought)
        if listed := self._by_position(span, sought):
            return listed
        if len(words) > _MOST_WORDS:
            return None
        beside = (sentence.words[at] for at in (span.start - 1, span.end) if 0 <= at < len(sentence))
        kinds = next((data["nouns"][word] for word in (*beside, words[0], words[-1]) if word in data["nouns"]), None)
        if kinds and " ".join(sentence.words[max(span.start - 1, 0) : span.end]) in data["positions"]:
            return None
        if not kinds and len(words) == 1 and words[0] in data["questionWords"]:
            return None
        readings = list(self._readings(span, sought))
        if sought.must_be_known and not (
            (kinds and not sought.is_variable) or self._is_plainly_a_symbol(span, readings[0][0], sought)
        ):
            return None
        for name, narrowed in readings:
            if found := self._spelled(name, narrowed.allows):
                is_spelled_out = "_" in name or not (sentence.spoken or name.islower())
                exact = [one for one in found if one.name == name and is_spelled_out]
                return self._among(
                    exact or [one for one in found if kinds and one.kind in kinds] or found, span, narrowed
                )
        return self._unspelled(span, *readings[-1]) if self._is_plausible(span, readings[-1][0]) else None

    def chosen(self, label: str) -> Meaning | None:
        """An option of the question that `read` raised."""
        path = label.partition(" in ")[2]
        found = next((one for one in self._table.by_file.get(path, ()) if one.label == label), None)
        return self._meaning(found) if found else _passed_on(label)

    def _readings(self, span: Span, sought: Sought) -> Iterator[tuple[str, Sought]]:
        """All the words, then those that are more than padding, then an owner and its member."""
        data, tokens = code_words(), self._sentence.tokens[span.start : span.end]
        words = [re.sub(r"\(\)$|['’]s$", "", token.text) for token in tokens]
        yield " ".join(words), sought
        words = [word for word in words if word.lower() not in data["padding"]] or words
        yield " ".join(words), sought
        words = words[words[0].lower() in data["nouns"] and len(words) > 1 :]
        words = words[: -1 if words[-1].lower() in data["nouns"] and words[1:] else None]
        said = re.sub(r"(?i) dot |::", ".", " ".join(words))
        yield said, sought
        for name in data["synonyms"].get(said.lower(), ()):
            yield name, sought
        owner, _, member = said.rpartition(".")
        if owner and member and not sought.owner:
            owns = any(squash(one.owner) == squash(owner) for one in self._table.by_key.get(squash(member), ()))
            yield member, replace(sought, owner=owner if owns else "")

    def _spelled(self, name: str, allows: Callable[[Definition], bool]) -> list[Definition]:
        keys = dict.fromkeys([squash(name), *alias_keys(name, self._sentence.lexicon.spelling)])
        return next(filter(None, ([*filter(allows, self._table.by_key.get(key, ()))] for key in keys)), [])

    def _unspelled(self, span: Span, name: str, sought: Sought) -> Meaning | None:
        """It may be a local, which only the server can find. So a guess needs more to go on."""
        spoken = self._sentence.spoken
        if sought.is_variable and self._spelled(name, replace(sought, type="symbol").allows):
            return None  # It is a function or a class.
        close, score = self._table.similar(name, sought.allows, self._pronounce)
        is_lone = len({squash(one.name) for one in close}) == 1
        # Inside a function, the name may well be a local's, and then a near one is the wrong one.
        if (
            close
            and is_lone
            and not (sought.owner and sought.is_variable)
            and (score == 100 or (spoken and score >= _MISHEARD))
        ):
            meaning = self._among(close, span, sought)
            things = tuple(replace(thing, loose=True) for thing in meaning.things)
            return replace(meaning, things=things, cost=meaning.cost + _NEAR_COST)
        if sought.must_be_known:
            # In a language with no grammar, or inside a function.
            is_constant = sought.is_variable and not spoken and re.fullmatch(r"[A-Z][A-Z\d]*(_[A-Z\d]+)+", name)
            return _passed_on(name, 0) if is_constant and is_code_file(sought.within) else None
        has_no_code = self._table.complete and not any(
            rows and is_code_file(at) for at, rows in self._table.by_file.items()
        )
        if has_no_code and not sought.within and name.replace(" ", "").isalpha() and name[1:].islower():
            return None  # "The definition of irony".
        may_be_local = (
            sought.owner or (sought.within and sought.changes) or (sought.type == "any_symbol" and not spoken)
        )
        if close and not may_be_local and self._table.complete and (score >= _MISHEARD or not sought.changes):
            return _asking("didYouMean", span, close)
        return _passed_on(name)

    def _among(self, found: Sequence[Definition], span: Span, sought: Sought) -> Meaning:
        found = list({one.label: one for one in found}.values())
        found = [one for one in found if not one.path.endswith(tuple(code_words()["stubs"]))] or found
        if sought.type == "any_symbol":
            names = {one.name for one in found}
            name = names.pop() if len(names) == 1 else " ".join(words_of(found[0].name))
            return Meaning(
                (Thing(Constant(value=name), role="symbol"),), also={"owner": sought.owner} if sought.owner else {}
            )
        file = current_file(self._discourse)
        found = [one for one in found if file and one.path == file.path] or found
        if not sought.changes:
            found = [one for one in found if one.is_block] or found
        # Any config may have a "name" or a "version".
        is_a_guess = found[0].kind == "setting" and not (sought.within or (file and file.path == found[0].path))
        return _asking("which", span, found) if found[1:] else self._meaning(found[0], is_a_guess)

    def _meaning(self, found: Definition, loose: bool = False) -> Meaning:
        thing, file = (
            Thing(Constant(value=found.name), role="symbol", loose=loose),
            self._discourse.at(found.path, "file"),
        )
        return Meaning((thing,), place=Meaning((file,)), also={"owner": found.owner} if found.owner else {})

    def pointed(self, span: Span, sought: Sought, kinds: list[str] | None) -> Meaning | None:
        cursor = self._discourse.cursor
        found = (
            self._referent(cursor, span, sought, kinds)
            if cursor and (kinds or cursor.leads or not sought.must_be_known)
            else None
        )
        if found or (sought.must_be_known and not kinds):
            return found
        return Meaning((Thing(Constant(value="")),), costs.NOT_FOUND, 0, refusal("noSymbol", span.said))

    def _by_position(self, span: Span, sought: Sought) -> Meaning | None:
        """ "The last one" of an outline. Its reply groups them by kind, so this is too unsure for a change."""
        places, matches = (
            self._discourse.trail.locations,
            self._sentence.whole(self._sentence.idioms.references, span.start, span.end),
        )
        position = next((one.settings["position"] for one in matches if one.payload.to == "member"), None)
        if position is None or sought.changes or not -len(places) <= position < len(places):
            return None
        place = places[position]
        found = [one for one in self._table.around(place.path, place.line) if one.line == place.line]
        return self._meaning(found[0]) if found else None

    def _test_in_hand(self, span: Span, sought: Sought) -> Meaning | None:
        known = self._discourse.cursor and self._discourse.cursor.known
        around = self._table.around(known.path, known.line) if known else []
        test = next((one for one in around if one.name.lower().startswith("test") and one.kind != "class"), None)
        return self._among([test], span, sought) if test else None

    def _referent(self, cursor: Cursor, span: Span, sought: Sought, kinds: list[str] | None) -> Meaning | None:
        known = cursor.known
        around = self._table.around(known.path, known.line) if known else []
        # After "who calls it", "that function" is the caller.
        held = next((one for one in around if kinds and one.kind in kinds), None)
        if held is None and cursor.subject:
            return self._subject(cursor, around, span, sought)
        if held is None and not kinds and known and sought.or_line:
            line = line_at(cursor, span.said, whole=not sought.is_variable)
            is_usable = not line.doubt and (sought.is_variable or not sought.must_be_known)
            return replace(line, things=(), also={"line": known.line, **line.also}) if is_usable else None
        if held is None and not kinds and known:
            held = next((one for one in around if one.line == known.line or not sought.changes), None)
        if held is None or (sought.is_variable and held.is_block):
            return None
        return self._among([held], span, sought)

    def _subject(self, cursor: Cursor, around: list[Definition], span: Span, sought: Sought) -> Meaning | None:
        """The symbol that was named last. If it has been renamed since, it is still where it was."""
        named = self._spelled(cursor.subject.rpartition(".")[2], replace(sought, type="any_symbol").allows)
        known = cursor.known
        here = [one for one in around if one in named or (not named and known and one.line == known.line)]
        found = here[:1] or named
        if sought.is_variable and any(one.is_block for one in found):
            return None
        if found:
            return self._among(found, span, sought)
        also = {"line": known.line} if known and sought.is_variable else {}
        return replace(
            _passed_on(cursor.subject, 0),
            place=None if sought.type == "any_symbol" else Meaning((cursor.file,)),
            also=also,
        )

    def _is_plainly_a_symbol(self, span: Span, name: str, sought: Sought) -> bool:
        """With no noun, a name is a file's first. One plain word isn't enough to change code by."""
        sentence, tree = self._sentence, self._discourse.tree
        if sought.is_variable:  # "Set the variable target to staging" is the session's.
            return sought.within is not None or sentence.words[span.start] != code_words()["sessionNoun"]
        beside = (at for at in (span.start - 1, span.end) if 0 <= at < len(sentence))
        said = sentence.name(span.start, span.end)
        is_a_file = any(sentence.whole(sentence.idioms.kind_nouns, at, at + 1) for at in beside) or (
            any(tree.spelled(said, sentence.lexicon.spelling)) or said.rpartition(".")[2] in tree.snapshot.extensions
        )
        return not is_a_file and not (sought.changes and len(words_of(name)) < 2)

    def _is_plausible(self, span: Span, name: str) -> bool:
        sentence, words = self._sentence, name.lower().split()
        lexicon = sentence.lexicon
        whole = sentence.name(span.start, span.end)
        is_a_file = looks_like_file(whole) and whole.rpartition(".")[2] in self._discourse.tree.snapshot.extensions
        runs_on = sentence.next_separator(span.start) < span.end or {"in", "inside", "of"} & set(words[1:])
        describes = words[1:] and words[0] in (*lexicon.articles, *code_words()["questionWords"])
        return (
            any(map(str.isalpha, name[:3]))
            and not (is_a_file or runs_on or describes)
            and not re.search(r"[^\w\s.$#-]", name)
        )


def is_code_file(path: str | None) -> bool:
    extension = (path or "").rpartition(".")[2]
    return extension in (*_program_files(), *code_words()["settingFiles"])


def current_file(discourse: Discourse) -> Thing | None:
    """The one that is meant when none is named."""
    return referent(Reference(say="", to="thing", far=True), "file", discourse, ())


def _passed_on(name: str, cost: float = costs.NEW_NAME) -> Meaning:
    """With a `cost`, nothing shows that there is such a name."""
    thing = Thing(Constant(value=name), role="symbol")
    return Meaning((thing,), cost + costs.NEW_NAME_WORD * name.count(" "), _UNKNOWN) if cost else Meaning((thing,))


def _asking(reason: str, span: Span, found: Sequence[Definition]) -> Meaning:
    doubt = Doubt(reason, span.said, tuple(dict.fromkeys(one.label for one in found))[:_MOST_OPTIONS], about=span)
    file = Thing(Constant(value=found[0].path), found[0].path, "file")
    return Meaning((Thing(Constant(value=span.said)),), costs.QUESTION, 0, doubt, Meaning((file,)))


@cache
def _program_files() -> list[str]:
    return list(read_data("dictation.yaml")["programFiles"])
