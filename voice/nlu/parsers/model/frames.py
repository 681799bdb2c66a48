"""Fit a tagged clause to the packs' frames for its act. A frame fits only if it has a use for every marked word."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from voice.language.lexicon import Reference, read_data
from voice.nlu.grounding.casing import parted
from voice.nlu.grounding.paths import Wanted
from voice.nlu.grounding.slots import WANTED
from voice.nlu.intent import Argument, Form, Kind, Lookup, Missing, Pointer, Result, Span, Value, Words
from voice.nlu.parsers.model.decoding import Mark, TaggedClause
from voice.nlu.phrasebook import Entry, Frame, slot_of
from voice.nlu.sentence import Sentence

Roles = dict[str, tuple[Value, ...]]
_NAMES = ("item", "to", "as", "source")


@cache
def settings() -> Any:
    return read_data("model.yaml")


@dataclass(frozen=True)
class _Clause:
    span: Span
    roles: Roles
    negated: bool
    """It has a "not" that belongs to no filter."""


class FrameFitter:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._frames = sentence, sentence.phrasebook.frames

    def forms(self, tagged: TaggedClause, condition: bool = False, element: Value | None = None) -> tuple[Form, ...]:
        """A loop's `element` is what it acts on, or else where, if its words don't say."""
        clause = self._clause(tagged, condition)
        if element:
            named = "item" in clause.roles or not clause.roles.keys().isdisjoint([*settings()["heads"], "type"])
            clause = replace(clause, roles={"in" if named else "item": (element,)} | clause.roles)
        uses = ("any", "condition") if condition else ("any",)
        usable = (one for one in self._frames.get(tagged.act, ()) if _frame(one).use in uses)
        entries = sorted(usable, key=lambda one: one.phrase.cost > 0)
        forms = (self._form(entry, clause) for entry in entries if entry.phrase.test or not condition)
        return tuple(filter(None, forms))

    def targets(self, tagged: TaggedClause) -> tuple[Value, ...]:
        """The files or folders that a clause names, or the set that it describes."""
        clause = self._clause(tagged, False)
        roles = self._with_set(clause.span, self._placed(clause.roles, tagged.start, ()), ("item",))
        return roles["item"] if roles and roles.keys() == {"item"} and not clause.negated else ()

    def filters(self, tagged: TaggedClause) -> Lookup | None:
        clause = self._clause(tagged, False)
        return None if clause.negated else self._lookup(clause.span, clause.roles, "set")

    def words(self, mark: Mark) -> Words:
        span = self._sentence.span(mark.start, mark.end)
        return Words(span, alone=True, kind=self._kind_beside(mark) if mark.role in (*_NAMES, "topic") else None)

    def _clause(self, tagged: TaggedClause, condition: bool) -> _Clause:
        roles, negations, filters = defaultdict[str, list[Value]](list), 0, settings()["filters"]
        marks = [mark for mark in tagged.marks if mark.role != "oops"]
        words = self._sentence.words[tagged.start : tagged.end]
        for before, mark in zip([None, *marks], marks, strict=False):
            # In "if there are no log files", the "no" is the condition's.
            flips = before and before.role == "not" and mark.role in filters and (roles or not condition)
            flips = flips and not (mark.role in ("larger", "smaller") and "item" in roles)
            negations += (mark.role == "not") - bool(flips)
            # "Not changed in over a year" is older, and "not older than a year" isn't.
            flips = flips and not (mark.role == "older" and set(settings()["againstAge"]).isdisjoint(words))
            role = (
                "since"
                if mark.role == "newer" and self._sentence.words[mark.end - 1] in settings()["days"]
                else mark.role
            )
            if role != "not":
                roles[f"not {role}" if flips else role].append(self.words(mark))
        if (cased := settings()["cased"].get(tagged.act, "text")) in roles:
            casings = roles.pop("casing", [])
            roles[cased] = [self._with_casing(one, casings, tagged.act) for one in roles[cased]]
        if "files" in roles and "folders" in roles:
            roles["things"] = [*roles.pop("files"), *roles.pop("folders")]
        if "functions" in roles and "classes" in roles:
            del roles["functions"], roles["classes"]
        nouns = [one for role in (*settings()["heads"], "type") for one in roles.get(role, ())]
        ranks = [one for role in settings()["ranks"] for one in roles.get(role, ())]
        if ranks and "number" not in roles and not (nouns and nouns[0].span.said.endswith("s")):
            roles["one"] = ranks  # "The biggest file", as against "the biggest files".
        span = self._sentence.span(tagged.start, tagged.end)
        return _Clause(span, {role: tuple(values) for role, values in roles.items()}, negations % 2 == 1)

    def _with_casing(self, value: Value, casings: list[Value], act: str) -> Value:
        span, sentence = value.span, self._sentence
        assert isinstance(value, Words)
        if casings:
            return replace(value, casing=" ".join(one.span.said for one in casings))
        text, casing = parted(span.said)
        end = sum(token.start < span.at[0] + len(text) for token in sentence.tokens)
        return (
            replace(value, span=sentence.span(span.start, end), casing=casing)
            if casing and act in settings()["cased"]
            else value
        )

    def _kind_beside(self, mark: Mark) -> Kind | None:
        """Of "the docs folder", "the folder docs" or "a folder called docs"."""
        sentence = self._sentence
        before = mark.start - 1 - (sentence.words[mark.start - 1] in settings()["namers"])
        places = [before] if sentence.tokens[mark.end - 1].mark else [mark.end, before]
        nouns = (sentence.whole(sentence.idioms.kind_nouns, at, at + 1) for at in places if 0 <= at < len(sentence))
        return next((match.settings["kind"] for matches in nouns for match in matches), None)

    def _form(self, entry: Entry, clause: _Clause) -> Form | None:
        frame = _frame(entry)
        known = frame.takes.keys() | frame.may.keys() | frame.cues.keys()
        roles: Roles | None = self._placed(self._renamed(clause.roles, frame, known), clause.span.start, known)
        if roles is not None and WANTED.get(slot_of(frame.takes.get("item", ""))[0], Wanted()).many:
            roles = self._with_set(clause.span, roles, known)
        if roles is None or not roles.keys() <= known or (clause.negated and not frame.test):
            return None
        if not (frame.takes.keys() <= roles.keys() | frame.asks.keys()):
            return None
        missing = {role: (Missing(clause.span, ask, role in ("text", "old")),) for role, ask in frame.asks.items()}
        slots = ((role, *slot_of(slot)) for role, slot in (frame.takes | frame.may).items() if slot)
        given = {role: missing[role] for role in frame.takes.keys() - roles.keys()} | roles
        arguments = tuple(Argument(name, kind, given[role]) for role, kind, name in slots if role in given)
        cued = {name: value for role, sets in frame.cues.items() if role in roles for name, value in sets.items()}
        if clause.negated and frame.test:
            frame = frame.model_copy(update={"test": frame.test.model_copy(update={"negate": not frame.test.negate})})
        return Form(entry.spec.server, entry.spec.name, frame, arguments, cued)

    def _renamed(self, said: Roles, frame: Frame, known: set[str]) -> Roles:
        """Several roles are other ways to give a text, a folder or a name."""
        roles = dict(said)
        if "text" not in roles and (results := roles.pop("result", None)):
            roles["text"] = tuple(Result(one.span) for one in results)
        if "root" in roles and "root" not in known:
            role = "to" if "to" in known and "to" not in roles else "in"
            roles.setdefault(role, (Pointer(roles.pop("root")[0].span, Reference(say="", to="root")),))
        is_a_name = "item" in roles and not any(map(self._points, roles["item"]))
        if is_a_name and "named" in known and "item" not in known and frame.use == "any" and not frame.test:
            roles["named"] = roles.get("named", ()) + roles.pop("item")  # "Find the deploy script".
        if frame.test and "item" in roles and [one.span.said.casefold() for one in roles.get("in", ())] == ["there"]:
            del roles["in"]  # "Unless it is already there".
        if frame.inside and "item" in roles and not self._points(roles["item"][0]):
            roles |= {"in": roles["item"], "things": roles.pop("item")}
        makes = "item" in frame.takes and slot_of(frame.takes["item"])[0] == "new_file"
        if makes and len(roles.get("type", ())) == 1 and (extension := self._extension(roles["type"][0].span)):
            named = (replace(one, extension=extension) for one in roles.get("item", ()) if isinstance(one, Words))
            del roles["type"]
            roles["item"] = tuple(named) or (
                Missing(said["type"][0].span, frame.asks.get("item", ""), extension=extension),
            )
        return roles

    def _points(self, value: Value) -> bool:
        return bool(self._sentence.whole(self._sentence.idioms.references, value.span.start, value.span.end))

    def _extension(self, span: Span) -> str:
        said = self._sentence.name(span.start, span.end).lower().lstrip("*.")
        return f".{next(iter(self._sentence.lexicon.file_types.get(said, [said])))}" if said.isalnum() else ""

    def _placed(self, said: Roles, start: int, known: set[str] | tuple[()]) -> Roles:
        """A folder that the frame has no slot for holds the name before it, or else the clause's items."""
        roles = dict(said)
        if "as" in roles and "to" not in known and len(roles.get("to", ())) == 1:
            roles["as"] = tuple(_within(one, roles["to"][0]) for one in roles["as"])
            del roles["to"]
        for place in said.get("in", ()) if "in" not in known or ("item" in known and "item" in roles) else ():
            named = [(one.span.start, role) for role in _NAMES for one in roles.get(role, ())]
            earlier = max((one for one in named if one[0] < place.span.start), default=(start, "item"))
            role = earlier[1] if earlier[1] in roles else "item"
            unknown = {name: values for name, values in roles.items() if name not in known}
            if role in roles and not (role == "item" and _describes_a_set(unknown)):
                holds = len(said["in"]) == 1 or all(one.span.start != earlier[0] for one in roles[role])
                roles[role] = tuple(
                    _within(one, place) if holds or one.span.start == earlier[0] else one for one in roles[role]
                )
                roles["in"] = tuple(one for one in roles["in"] if one is not place)
        if "text" not in roles and len(sources := roles.get("source", ())) == 1:
            text = self._lookup(sources[0].span, {"item": sources}, "text")
            roles |= {"text": (text,), "source": ()} if text else {}
        return {role: values for role, values in roles.items() if values}

    def _with_set(self, span: Span, roles: Roles, known: set[str] | tuple[str]) -> Roles | None:
        """With the roles that describe a set made into an item."""
        own = {*settings()["heads"], *settings()["filters"], "in", "one"}
        described = {role: values for role, values in roles.items() if role.removeprefix("not ") in own}
        rest = {role: values for role, values in roles.items() if role not in described}
        if described.keys() <= set(known):
            return roles
        if "item" in roles and not _describes_a_set(roles):
            return rest if "in" not in described else None
        spans = [one.span for values in described.values() for one in values if one.span.text == span.text]
        whole = self._sentence.span(min(one.start for one in spans), max(one.end for one in spans))
        found = self._lookup(whole, described, "set") if _picks_out(described) else None
        # "Those that are older than a week" is no list of two.
        if found is None or not all(self._are_joined(one.span, whole) for one in roles.get("item", ())[-1:]):
            return None
        return rest | {"item": (*roles.get("item", ()), found)}

    def _are_joined(self, name: Span, other: Span) -> bool:
        between = self._sentence.words[min(name.end, other.end) : max(name.start, other.start)]
        return "and" in between and self._sentence.lexicon.barriers.isdisjoint(between)

    def _lookup(self, span: Span, roles: Roles, use: str) -> Lookup | None:
        entries = (one for row in self._frames.values() for one in row if _frame(one).use == use)
        if not roles.keys().isdisjoint(settings()["ranks"]) and roles.keys().isdisjoint(["number", "one"]):
            roles = roles | {"number": (Missing(span, settings()["howMany"]),)}
        form = next(filter(None, (self._form(entry, _Clause(span, roles, False)) for entry in entries)), None)
        return Lookup(span, form, "things" if use == "set" else "content") if form else None


def _frame(entry: Entry) -> Frame:
    assert isinstance(entry.phrase, Frame)
    return entry.phrase


def _describes_a_set(roles: Roles) -> bool:
    return any(role.removeprefix("not ") in settings()["filters"] for role in roles)


def _picks_out(roles: Roles) -> bool:
    """A place or an exception alone doesn't say which files."""
    return any(role not in ("in", "except", "deep", "flat") and not role.startswith("not ") for role in roles)


def _within(value: Value, place: Value) -> Value:
    return replace(value, within=place) if isinstance(value, Words | Missing) else value
