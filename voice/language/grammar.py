"""Match hassil templates against words.

hassil parses the templates, but its matcher takes one whole sentence with untyped wildcards. Splitting by meaning
needs every match that starts at a word, with slots that know where they can end. So the parsed templates are compiled
into one automaton. Each template, rule and word-level move is worked out the first time that a sentence reaches it.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations
from typing import Generic, NamedTuple, TypeVar

from hassil import expression as syntax

from chains.model import Json
from voice.language.templates import Lists, Rules, Terms, leaves, parsed, rule_text, split_opening

Payload = TypeVar("Payload")
SlotEnds = Callable[[str, int], Sequence[int]]
"""Given a slot's type and where it starts, the places where it could end."""
Skips = Callable[[int], Sequence[int]]
"""From a word, the places that can be reached by passing over words."""
_SKIPPED = ""
"""The type of the slot that stands for such words while a match is being made."""
_STEPS_TO_START = 3


class Slot(NamedTuple):
    type: str
    name: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Match(Generic[Payload]):
    payload: Payload
    end: int
    slots: tuple[Slot, ...]
    settings: Json
    """What the list entries that were said stand for."""
    skipped: tuple[Slot, ...] = ()
    """The runs of words within it that were passed over."""
    cost: float = 0


class Exhausted(Exception):
    """The utterance has too many readings to try."""


@dataclass
class Budget:
    steps: int = 300_000

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted


class _Edge(NamedTuple):
    kind: str  # "text", "space", "slot", "setting", "accept", or "" for none.
    data: tuple[str, str] | str | int
    target: int


_Settings = tuple[int, ...]
_Step = tuple[int, int, tuple[Slot, ...], _Settings]
"""A state, the word that it has reached, and what it has gathered."""


@dataclass
class _Moves:
    words: defaultdict[str, list[tuple[int, _Settings]]] = field(default_factory=lambda: defaultdict(list))
    slots: list[tuple[str, str, int, _Settings]] = field(default_factory=list)
    accepts: list[tuple[int, _Settings]] = field(default_factory=list)


class Grammar(Generic[Payload]):
    def __init__(self) -> None:
        self._edges: list[list[_Edge]] = [[]]
        self._moves: dict[int, _Moves] = {}
        self._payloads: list[Payload] = []
        self._settings: list[Json] = []
        self._templates: list[tuple[str, Terms]] = []
        self._deferred: dict[int, tuple[str | syntax.Expression, Terms, int, int]] = {}
        self._growing = threading.Lock()

    def add(self, template: str, payload: Payload, rules: Rules | None = None, lists: Lists | None = None) -> None:
        """It isn't read yet, so check a user's with `slots_in` first."""
        self._templates.append((template, terms := Terms(rules or {}, lists or {})))
        self._link(self._defer(self._link(0), template, terms, 0), "accept", len(self._payloads))
        self._payloads.append(payload)
        self._moves.clear()

    @cached_property
    def words(self) -> set[str]:
        seen = set[tuple[str, int, int, int]]()
        parts = (part for template, terms in self._templates for part in leaves(template, terms, 0, seen))
        texts = (part.text for part in parts if isinstance(part, syntax.TextChunk))
        return {word for text in texts for word in text.casefold().split(" ")}

    def starts_with(self, word: str) -> bool:
        return word in self._moves_from(0).words

    def matches(
        self,
        words: Sequence[str],
        start: int,
        ends: Container[int] | None = None,
        slot_ends: SlotEnds | None = None,
        budget: Budget | None = None,
        implied: Sequence[str] = (),
        skips: Skips | None = None,
    ) -> Iterator[Match[Payload]]:
        """Every match from `start` to one of `ends`. `implied` words are read first, as though they had been said.

        With `skips`, words can be passed over between the parts of a template.
        """
        budget = budget or Budget()
        budget.spend(_STEPS_TO_START)
        first = self._moves_from(0)
        if not (implied or first.slots or first.accepts or (start < len(words) and words[start] in first.words)):
            return
        pending: list[_Step] = [(at, start, (), old) for at, old in self._after(implied)]
        seen, reaches = set(pending), dict[tuple[str, int], Sequence[int]]()
        while pending:
            state, position, slots, settings = pending.pop()
            moves = self._moves.get(state) or self._moves_from(state)
            has_skipped = skips is not None and bool(slots) and slots[-1].type == _SKIPPED and slots[-1].end == position
            if moves.accepts and (ends is None or position in ends) and not has_skipped:
                for payload, more in moves.accepts:
                    merged = {name: value for one in settings + more for name, value in self._settings[one].items()}
                    match = Match(self._payloads[payload], position, slots, merged)
                    yield _without_skips(match) if skips else match
            if position == len(words):
                continue
            ways = moves.words.get(words[position])
            steps = [(to, position + 1, slots, settings + more) for to, more in ways] if ways else []
            for kind, name, to, more in moves.slots if slot_ends else ():
                assert slot_ends
                if (kind, position) not in reaches:
                    reaches[kind, position] = slot_ends(kind, position)
                budget.spend(len(reach := reaches[kind, position]))
                for end in self._ways_on(to, words, reach, ends, skips):
                    steps.append((to, end, (*slots, Slot(kind, name, position, end)), settings + more))
            if skips and position > start and not has_skipped:
                budget.spend(len(past := skips(position)))
                steps += [(state, end, (*slots, Slot(_SKIPPED, "", position, end)), settings) for end in past]
            _add_unseen(steps, pending, seen)

    def _after(self, words: Sequence[str]) -> list[tuple[int, _Settings]]:
        states: list[tuple[int, _Settings]] = [(0, ())]
        for word in words:
            states = [(to, old + new) for at, old in states for to, new in self._moves_from(at).words.get(word, ())]
        return states

    def _ways_on(
        self, state: int, words: Sequence[str], reach: Sequence[int], ends: Container[int] | None, skips: Skips | None
    ) -> list[int]:
        """The places in `reach` from which a match could end, or go on."""
        moves, length = self._moves_from(state), len(words)
        accepts, slots, following = moves.accepts, moves.slots, moves.words
        return [
            at
            for at in reach
            if (at < length and (slots or words[at] in following))
            or (accepts and (ends is None or at in ends))
            or (skips and any(past < length and words[past] in following for past in skips(at)))
        ]

    def _link(self, state: int, kind: str = "", data: tuple[str, str] | str | int = "") -> int:
        self._edges.append([])
        self._edges[state].append(_Edge(kind, data, len(self._edges) - 1))
        return len(self._edges) - 1

    def _join(self, ends: Iterable[int]) -> int:
        first, *others = ends
        joined = self._link(first)
        for end in others:
            self._edges[end].append(_Edge("", "", joined))
        return joined

    def _defer(self, state: int, part: str | syntax.Expression, terms: Terms, depth: int) -> int:
        """Returns the state that the template, or the part of one, will lead to."""
        self._edges.append([])
        self._deferred[state] = part, terms, depth, len(self._edges) - 1
        return len(self._edges) - 1

    def _edges_from(self, state: int) -> list[_Edge]:
        if state in self._deferred:
            part, terms, depth, end = self._deferred[state]
            self._edges[self._compile_start(part, state, terms, depth)].append(_Edge("", "", end))
            del self._deferred[state]
        return self._edges[state]

    def _compile_start(self, part: str | syntax.Expression, state: int, terms: Terms, depth: int) -> int:
        """The rest of it waits, since most sentences leave most templates at the first word."""
        if not isinstance(part, str):
            return self._compile(part, state, terms, depth)
        opening, rest = split_opening(part)
        opened = self._compile(parsed(opening), state, terms, depth)
        return self._defer(self._link(opened, "space"), rest, terms, depth) if rest else opened

    def _compile(self, part: syntax.Expression, state: int, terms: Terms, depth: int) -> int:
        def chain(items: Iterable[syntax.Expression], at: int) -> int:
            for item in items:
                at = self._compile(item, at, terms, depth)
            return at

        match part:
            case syntax.TextChunk():
                return self._spell(part.text, state)
            case syntax.Alternative():
                return self._join([chain([item], self._link(state)) for item in part.items])
            case syntax.Permutation():
                return self._join([chain(order, self._link(state)) for order in permutations(part.items)])
            case syntax.Group(items=[first, *others]) if others:
                return self._defer(self._link(chain([first], state)), syntax.Sequence(others), terms, depth)
            case syntax.Group():
                return chain(part.items, state)
            case syntax.ListReference() if part.list_name in terms.lists:
                entries = terms.lists[part.list_name].items()
                return self._join([self._defer(self._set(state, v), say, terms, depth) for say, v in entries])
            case syntax.ListReference():
                return self._link(state, "slot", (part.list_name, part.slot_name))
        return self._defer(self._link(state), rule_text(part, terms, depth), terms, depth + 1)

    def _spell(self, text: str, state: int) -> int:
        for number, piece in enumerate(text.casefold().split(" ")):
            state = self._link(self._link(state, "space") if number else state, "text", piece)
        return state

    def _set(self, state: int, values: Json) -> int:
        self._settings.append(values)
        return self._link(self._link(state), "setting", len(self._settings) - 1)

    def _moves_from(self, origin: int) -> _Moves:
        if origin not in self._moves:
            with self._growing:
                self._moves[origin] = self._find_moves(origin)
        return self._moves[origin]

    def _find_moves(self, origin: int) -> _Moves:
        moves = _Moves()
        pending: list[tuple[int, str, _Settings]] = [(origin, "", ())]
        seen = set(pending)
        while pending:
            state, word, settings = pending.pop()
            for kind, data, target in self._edges_from(state):
                step = None
                if kind in ("", "text"):
                    step = (target, f"{word}{data}", settings)
                elif word:  # Anything else ends the word, which may have been spelled in pieces: folder[s].
                    moves.words[word].append((state, settings))
                elif isinstance(data, tuple):
                    moves.slots.append((*data, target, settings))
                elif kind == "accept":
                    moves.accepts.append((int(data), settings))
                else:
                    step = (target, "", (*settings, int(data)) if kind == "setting" else settings)
                if step and step not in seen:
                    seen.add(step)
                    pending.append(step)
        return moves


def _add_unseen(steps: list[_Step], pending: list[_Step], seen: set[_Step]) -> None:
    for step in steps:
        if step not in seen:
            seen.add(step)
            pending.append(step)


def _without_skips(match: Match[Payload]) -> Match[Payload]:
    skipped = tuple(slot for slot in match.slots if slot.type == _SKIPPED)
    return replace(match, slots=tuple(slot for slot in match.slots if slot.type != _SKIPPED), skipped=skipped)
