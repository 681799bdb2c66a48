"""Rewrite a sentence whose words are not in the order of its meaning: a correction, "before you…", a late "except".

The rewritten sentence is then read like any other. Where there are two ways to take the words, it is not rewritten.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from chains.plan import calls_in
from voice.language.grammar import Slot
from voice.language.lexicon import Revision
from voice.language.parts import Do
from voice.language.rephrasings import Rephrasing
from voice.language.replies import reply
from voice.language.sentence import Sentence
from voice.language.slots import PLACES, WANTED
from voice.language.spelling import looks_like_file
from voice.language.splitter import Reading
from voice.language.values import number_in

_MOST_WORDS = 120
_PRONOUN_REACH = 4


@dataclass(frozen=True)
class _Command:
    start: int
    end: int
    slots: Sequence[Slot] = ()
    """As a phrase read them, if one did."""
    several: bool = False


def takes_back(sentence: Sentence) -> bool:
    """Whether it has words such as "no wait", which are hardly ever part of a dictation."""
    return len(sentence) <= _MOST_WORDS and any(mark == "correction" for _, _, mark in _marks(sentence))


def may_take_back(sentence: Sentence) -> bool:
    """Whether it has a "sorry", or a "no" between pauses. In a dictation, that may or may not correct it."""
    tokens, marks = sentence.tokens, _marks(sentence) if len(sentence) <= _MOST_WORDS else ()
    return any(
        (mark in ("hedge", "slip") and tokens[at - 1].mark == tokens[end - 1].mark == ",")
        or (mark == "slip" and _is_slip(sentence, at, end))
        for at, end, mark in marks
        if at > 0 and end < len(tokens)
    )


def _is_slip(sentence: Sentence, at: int, end: int) -> bool:
    """Not so in "add say sorry to Sam", nor where a command or its text only starts."""
    words, apologies = sentence.words, sentence.lexicon.apologies
    opens = at in sentence.command_openings or at - 1 in sentence.command_openings
    alone = words[end] in sentence.lexicon.barriers and words[end] not in words[:at]
    return not (opens or alone or words[at - 1] in apologies["before"] or words[end] in apologies["after"])


def _marks(sentence: Sentence) -> Iterator[tuple[int, int, Revision]]:
    for at in range(len(sentence)):
        if match := max(sentence.matches(sentence.idioms.revisions, at), key=lambda match: match.end, default=None):
            yield at, match.end, match.payload


class Reviser:
    def __init__(self, sentence: Sentence, read: Callable[[str], Reading]) -> None:
        self._sentence, self._read = sentence, read
        self._words, self._lexicon = sentence.words, sentence.lexicon

    def revised(self) -> Rephrasing | None:
        """With its first revision carried out."""
        size = len(self._sentence)
        for at, end, mark in _marks(self._sentence) if size <= _MOST_WORDS else ():
            text, guessed = None, False
            if mark in ("correction", "hedge", "slip") and at > 0 and end < size:
                text = self._corrected(at, end, mark)
                guessed = mark != "correction" and not (self._sentence.tokens[at - 1].mark or self._is_verb(end))
            elif mark == "recant" and at > 0 and end < size:
                text, guessed = self._recanted(at, end), True
            elif mark in ("before", "after", "having") and end < size:
                text = self._ordered(at, end, mark)
            elif mark in ("butFirst", "but") and at > 0 and end < size:
                text = self._brought_forward(at, end, mark == "but")
            elif mark == "except" and at > 0 and end < size:
                text = self._excepted(at)
            if text or mark == "correction":
                return Rephrasing(text, guessed) if text else None
        return None

    def _said(self, start: int, end: int) -> str:
        return self._sentence.said(start, end) if start < end else ""

    def _with(self, start: int, end: int, *parts: str) -> str:
        """The sentence, with these parts in place of those words."""
        return " ".join(filter(None, [self._said(0, start), *parts, self._said(end, len(self._sentence))]))

    def _is_verb(self, at: int) -> bool:
        return at < len(self._words) and self._words[at] in self._lexicon.verbs

    def _command_before(self, end: int) -> _Command | None:
        reading = self._read(self._said(0, end))
        last = reading.last
        if last and last.kind == "command" and not any(doubt.reason == "unknown" for doubt in reading.doubts):
            several = sum(len(calls_in(part.node)) for part in last.parts if isinstance(part, Do)) > 1
            return _Command(last.start, end, last.slots, several)
        starts = [
            at for _, past in self._sentence.separator_spans if past < end for at in self._sentence.past_leading(past)
        ]
        start = max(
            (at for at in [*self._sentence.past_leading(0), *starts] if at < end and self._is_verb(at)), default=0
        )
        idioms = self._sentence.idioms
        controlled = any(
            m.payload in ("if", "unless") for at in range(start, end) for m in idioms.control.matches(self._words, at)
        )
        return None if controlled else _Command(start, end)

    def _command_end(self, start: int) -> int:
        """The next separator that a verb follows."""
        sentence = self._sentence
        spans = (span for span in sentence.separator_spans if span[0] > start)
        return next((at for at, past in spans if any(map(self._is_verb, sentence.past_leading(past)))), len(sentence))

    def _resolved(self, start: int, end: int, about: _Command) -> str | None:
        """The words, with "it" and "there" written out as the other command's, since that will no longer come first."""
        known = self._lexicon.stand_ins
        named = [slot for slot in about.slots if slot.type in WANTED]
        things = [slot for slot in named if slot.type not in PLACES] or named[:1]
        places = [slot for slot in named if slot.type in PLACES]
        parts, pointed = [], False
        for at in range(start, end):
            word = self._words[at]
            agrees = len(things) == 1 and (word in known.plural) == about.several
            if word in known.things and agrees and at - start < _PRONOUN_REACH + (self._words[at - 1] == "of"):
                parts.append(self._said(things[0].start, things[0].end))
            elif word in known.places and len(places) == 1:
                parts.append(reply("toPlace", place=self._said(places[0].start, places[0].end)))
            elif word in known.things | known.places | known.others:
                return None
            elif at == start or self._sentence.tokens[at].start != self._sentence.tokens[at - 1].start:
                parts.append(self._said(at, at + 1) + self._sentence.tokens[at].mark * (at < end - 1))
            pointed |= word in known.things
        return " ".join(parts) if pointed or not self._points_back(about) else None

    def _points_back(self, command: _Command) -> bool:
        return bool(self._lexicon.stand_ins.things.intersection(self._words[command.start : command.end]))

    def _corrected(self, at: int, resume: int, mark: Revision) -> str | None:
        command, certain = self._command_before(at), mark == "correction"
        if command is None:
            return None
        start = max(self._sentence.past_leading(resume))
        start, end = resume if start == len(self._words) else start, self._command_end(start)
        if self._is_verb(start) and end > start + 1:
            # "Delete a and read b, no wait, delete c" may take back either.
            if self._words[start] != self._words[command.start] and self._words[start] in self._words[: command.start]:
                return None
            restates = self._words[start] == self._words[command.start] or self._has_stand_in(start, end)
            if not certain and (not restates or any(at == past for _, past in self._sentence.separator_spans)):
                return None
            return self._restated(command, start, end)
        if self._is_no_value(resume, end):
            return None
        marked = certain or self._sentence.tokens[at - 1].mark or self._plainly_corrects(at, resume, end, mark)
        span = self._replaced(command, resume, end) if marked else None
        if span is None:
            return None
        first, last, fragment_end = span
        return self._with(first, fragment_end, self._said(resume, fragment_end), self._said(last, at))

    def _restated(self, command: _Command, start: int, end: int) -> str | None:
        again = self._resolved(start, end, command) if self._has_stand_in(start, end) else self._said(start, end)
        if not again:
            return None
        # "Copy a.txt to docs, no wait, move it" keeps its place.
        places = [self._said(slot.start, slot.end) for slot in command.slots[1:] if slot.type in PLACES]
        if len(places) == 1 and [doubt.reason for doubt in self._read(again).doubts] == ["incomplete"]:
            stop = next(at for at in range(start + 1, end + 1) if end in self._sentence.closings(at))
            placed = f"{self._resolved(start, stop, command)} {reply('toPlace', place=places[0])}"
            again = again if self._read(placed).doubts else placed
        return self._with(command.start, end, again)

    def _recanted(self, at: int, resume: int) -> str | None:
        """Only one command for one: "never mind" may drop them all, and "don't just" may ask for more."""
        sentence, command = self._sentence, self._command_before(at)
        start = max(sentence.past_leading(resume))
        if command is None or command.start not in sentence.past_leading(0) or not self._is_verb(start):
            return None
        goes_on = self._command_end(start) < len(sentence) or any(token.mark for token in sentence.tokens[start:-1])
        return None if goes_on else self._restated(command, start, len(sentence))

    def _plainly_corrects(self, at: int, start: int, end: int, mark: Revision) -> bool:
        """With no pause, "no" must come before a name, or before "to" said again: not so in "no older than a week"."""
        if mark == "slip":
            return _is_slip(self._sentence, at, start)
        if self._words[start] in self._lexicon.remarks_after_no:
            return False
        echoes = self._words[start] in self._lexicon.barriers and self._words[start] in self._words[:at]
        one_for_one = end == start + 1 and (self._words[at - 2] in self._lexicon.barriers or self._is_there(start, end))
        return echoes or one_for_one or self._shape(start, start + 1) == "file"

    def _is_there(self, start: int, end: int) -> bool:
        return not self._read(reply("probeThings", name=self._said(start, end))).doubts

    def _is_no_value(self, start: int, end: int) -> bool:
        """ "No wait, stop" and "no wait, just a.txt" give nothing to put in another word's place."""
        sentence = self._sentence
        steers = any(sentence.matches(sentence.idioms.requests, start))
        return steers or end in sentence.closings(start) or self._words[start] in self._lexicon.narrowers

    def _has_stand_in(self, start: int, end: int) -> bool:
        known = self._lexicon.stand_ins
        return bool((known.things | known.places | known.others).intersection(self._words[start:end]))

    def _replaced(self, command: _Command, start: int, end: int) -> tuple[int, int, int] | None:
        """Which of the command's words a fragment stands in for, and where the fragment ends."""
        words, inside = self._words, range(command.start + 1, command.end)
        joining = self._lexicon.barriers | self._lexicon.determiners
        fresh = next((at for at in range(start + 1, end) if words[at] in self._lexicon.barriers), end)
        # "To docs, no, to archive": it starts as the words that it replaces did.
        if words[start] in joining and (same := [at for at in inside if words[at] == words[start]]):
            last = next(
                (at for at in range(same[-1] + 2, command.end) if words[at] in self._lexicon.barriers), command.end
            )
            if len(same) == 1 and self._barriers(same[0], command.end) == self._barriers(start, end):
                return same[0], command.end, end
            return (same[-1], last, end) if len(same) == 1 and (last == command.end or fresh == end) else None
        runs = list(self._runs(inside, joining))
        shape = self._shape(start, fresh)
        if shape == "number":
            counts = [at for at in inside if self._shape(at, at + 1) == "number"]
            if not counts or counts[-1] - counts[0] >= len(counts):
                return None
            with_unit = number_in(self._sentence, words[start:fresh]) is None
            return counts[0], min(counts[-1] + 1 + with_unit, command.end), end
        alike = [run for run in runs if self._shape(*run) == shape] or (runs if len(runs) == 1 else [])
        if not alike or (shape == "plain" and alike[-1] != runs[-1]) or (alike[-1] != runs[-1] and fresh < end):
            return None
        first, last = alike[-1]
        if self._lexicon.dictation_cues.intersection(words[command.start : command.end]):
            return None
        if shape == "file" and len(alike) > 1 and self._exists(start, fresh):
            return None  # It could stand in for either name.
        # With nothing to mark where a run of plain words starts, only one of the same length is sure.
        marked = shape == "file" or words[first - 1] in joining or first == command.start + 1 == last - 1
        return (first, last, end) if marked or last - first == fresh - start else None

    def _barriers(self, start: int, end: int) -> list[str]:
        return [word for word in self._words[start:end] if word in self._lexicon.barriers]

    def _exists(self, start: int, end: int) -> bool:
        return not self._read(reply("probe", name=self._said(start, end))).doubts

    def _runs(self, inside: range, joining: frozenset[str]) -> Iterator[tuple[int, int]]:
        start = None
        for at in [*inside, None]:
            if at is not None and self._words[at] not in joining:
                start = at if start is None else start
            elif start is not None:
                yield start, inside.stop if at is None else at
                start = None

    def _shape(self, start: int, end: int) -> str:
        if looks_like_file(self._sentence.name(start, end)):
            return "file"
        word = self._words[start]
        return (
            "number"
            if word not in self._lexicon.articles_as_one and number_in(self._sentence, [word]) is not None
            else "plain"
        )

    def _ordered(self, at: int, start: int, mark: Revision) -> str | None:
        verb, sentence = self._lexicon.verb_of(self._words[start], passive=mark == "having"), self._sentence
        if verb is None:
            return None
        opens = at in sentence.past_leading(0) or any(
            at in sentence.past_leading(past) for _, past in sentence.separator_spans
        )
        plain = sentence.reworded(self._with(at, start + 1, verb))
        other = Reviser(plain, self._read)
        if not opens:  # "A before you B", or "A after you B".
            if mark == "before":
                return other._with(at, at, reply("andThen"))
            return other._swapped(other._command_before(at), at, other._command_end(at))
        commas = [cut for cut in range(at + 2, len(plain)) if plain.tokens[cut - 1].mark == ","]
        for cut in [*commas, *range(at + 2, len(plain))]:
            second = max(plain.past_leading(cut))
            if (
                other._is_verb(second)
                and self._words[start + cut - at - 1] not in self._lexicon.barriers - self._lexicon.stand_ins.things
            ):
                if mark != "before":
                    return other._with(cut, cut, reply("andThen"))
                return other._swapped(other._command_before(cut), second, other._command_end(second))
        return None

    def _swapped(self, command: _Command | None, start: int, end: int) -> str | None:
        """With these words moved in front of the command."""
        separators = self._sentence.matches(self._sentence.idioms.separators, end)
        following = max(separators, key=lambda match: match.end, default=None)
        if following and following.payload.timing != "after" and self._words[end - 1] not in self._lexicon.firsts:
            return None  # In "before you A, B and C", nothing says whether C comes before A too.
        end -= self._words[end - 1] in self._lexicon.firsts
        earlier = self._resolved(start, end, command) if command else None
        if command is None or not earlier:
            return None
        rest = end + (end < len(self._words) and self._words[end] in self._lexicon.firsts)
        return self._with(command.start, rest, earlier, reply("andThen"), self._said(command.start, command.end))

    def _brought_forward(self, at: int, start: int, needs_first: bool) -> str | None:
        """ "But first back it up", and "but back it up first"."""
        start, end = max(self._sentence.past_leading(start)), self._command_end(start)
        end = next(
            (
                cut
                for cut in range(start + 1, end)
                if end in self._sentence.closings(cut) and self._words[cut] not in self._lexicon.firsts
            ),
            end,
        )
        if not self._is_verb(start) or (needs_first and self._words[end - 1] not in self._lexicon.firsts):
            return None
        return self._swapped(self._command_before(at), start, end)

    def _excepted(self, at: int) -> str | None:
        """ "Move the logs to archive except app.log": the exception belongs with the set."""
        command, end = self._command_before(at), self._command_end(at)
        sets = [slot for slot in command.slots if slot.type in WANTED and slot.type not in PLACES] if command else []
        if len(sets) != 1 or sets[0].end == at:
            return None
        return self._with(sets[0].end, end, self._said(at, end), self._said(sets[0].end, at))
