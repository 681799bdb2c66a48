"""Multiply the corpus: swap values, compose actions with filters and clauses with each other, and add slips."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from wordfreq import top_n_list

from training.markup import Clause, Example, Piece, labels, parse
from training.recipes import recipes
from training.searches import search
from voice.language.lexicon import english
from voice.language.spelling import looks_like_file

_RECIPES = recipes()
_MORE = 0.35
"""New examples in an epoch, for each that it has of the corpus."""
_PATHS = {"item", "in", "to", "as", "source", "except", "topic"}
_FREE = {"text", "old", "named", "starts", "ends", "part", "line", "branch", "name", "anchor", "element", "having"}
_IDENTIFIERS, _LINES = {"symbol", "owner", "test"}, {"at", "until"}
_POINTING = {*_PATHS, *_IDENTIFIERS, *_LINES, "branch"}
_ALIKE = {
    "older": "age",
    "larger": "size",
    "smaller": "size",
    "starts": "part",
    "ends": "part",
    "old": "text",
    "having": "part",
}
_POOLED = {*_FREE, *_ALIKE, "type", "service", "place", "table", "anycase", "url", "key"}
_CORRECTED = {"item", "to", "as", "at", "symbol", "branch", "type"}
_OF_CODE = {"extend", "erase", "insert", "set_line", "assign", "comment", "uncomment", "delete_lines"}
_NO_COMMANDS = {
    "each",
    "same",
    "value",
    "undo",
    "narrow",
    "policy",
    "chat",
    "retracted",
    "veto",
    "other",
    "worked",
    "so",
    "printed",
}


class Augmenter:
    def __init__(self, examples: Sequence[Example], chance: Random) -> None:
        self._chance = chance
        clauses = [clause for example in examples for clause in example]
        self._plain = [one for one in examples if all(not c.link and c.act not in _NO_COMMANDS for c in one)]
        self._chats = [one for one in clauses if one.act == "chat" and not one.roles and len(one.text.split()) > 2]
        self._others = [one for one in examples if len(one) == 1 and one[0].act == "other" and not one[0].link]
        self._conditions = [one[0] for one in examples if one[0].link == "if"]
        self._guards = [one for one in clauses if one.link == "provided"]
        self._sets = [one[0] for one in self._plain if len(one) == 1 and _is_of_a_set(one[0])]
        self._searches = [one for one in self._sets if one.act == "find" and _opens_with_verb(one)]
        commands = (one for one in self._plain if len(one) == 1 and _opens_with_verb(one[0]))
        self._placings = [
            one for one in commands if one[0].act in _RECIPES["instead"] and one[0].roles == {"item", "to"}
        ]
        self._words = [word for word in top_n_list("en", 20_000)[300:] if word.isalpha() and len(word) > 2]
        self._values = defaultdict[str, list[str]](list)
        for clause, piece in ((one, piece) for one in clauses for piece in one.pieces if piece.role in _POOLED):
            self._values[_pool(clause, piece)].append(piece.text)
        self._misheard = [(meant, heard) for heard, words in _RECIPES["mishearings"].items() for meant in words]

    def epoch(self, examples: Sequence[Example]) -> list[Example]:
        """These examples and then some new ones, each in a new guise."""
        ways: dict[Callable[[], Example], int] = {
            self._sequence: 4,
            self._with_chat: 5,
            self._conditional: 2,
            self._filtered_action: 2,
            lambda: search(self._chance): 4,
            self._vetoed: 2,
            self._corrected: 1,
            self._retracted: 1,
        }
        made = [way() for way in self._chance.choices(list(ways), list(ways.values()), k=round(len(examples) * _MORE))]
        return [self._with_slips(self._with_values(one)) for one in (*examples, *made)]

    def _sequence(self) -> Example:
        example: Example = ()
        for _ in range(self._chance.choice([2, 2, 2, 3, 3, 4])):
            more = self._chance.choice(self._others if self._sometimes(0.15) else self._plain)
            example = self._joined(example, more, "also" if self._sometimes(0.1) else "") if example else more
        return example

    def _with_chat(self) -> Example:
        chat, command = self._chance.choice(self._chats), self._chance.choice(self._plain)
        first, second = ((chat,), command) if self._sometimes(0.6) else (command, (chat,))
        ends_in_a_value = first[-1].pieces[-1].role in _FREE
        return (*self._stopped(first, self._chance.choice([",", ".", "," if ends_in_a_value else ""])), *second)

    def _corrected(self) -> Example:
        """A value is taken back: at once, or at the end if that leaves no doubt which it was."""
        (command,) = self._stopped(self._command(), "")
        pieces, corrector = command.pieces, self._chance.choice(_RECIPES["correctors"])
        places = [at for at, piece in enumerate(pieces) if piece.role in _CORRECTED]
        if not places or "oops" in command.roles:
            return (command,)
        at = self._chance.choice(places)
        wrong = self._value_like(command, pieces[at])
        if wrong == pieces[at].text:
            return (command,)
        is_a_file = [looks_like_file(pieces[one].text) for one in places]
        if at == len(pieces) - 1 or is_a_file.count(is_a_file[places.index(at)]) > 1 or self._sometimes(0.5):
            said = (*pieces[:at], Piece(f"{wrong}, {corrector}", "oops"), Piece(" "), *pieces[at:])
        else:
            ending = (Piece(", "), Piece(corrector, "oops"), Piece(" "), pieces[at])
            said = (*pieces[:at], Piece(wrong, "oops"), *pieces[at + 1 :], *ending)
        return (replace(command, pieces=said),)

    def _retracted(self) -> Example:
        """A whole command is taken back, for another: often a move for a copy, or a copy for a move."""
        (command,) = self._stopped(self._chance.choice(self._placings) if self._sometimes(0.6) else self._command(), "")
        pieces = (Piece(one.text, "topic" if one.role in ("item", "to") else "") for one in command.pieces)
        retracted = Clause("retracted", (*pieces, Piece(f", {self._chance.choice(_RECIPES['retractors'])}")))
        instead = _RECIPES["instead"].get(command.act) if command.roles == {"item", "to"} else None
        return (retracted, *(parse(self._chance.choice(instead)) if instead else self._command()))

    def _conditional(self) -> Example:
        command = self._command()
        if self._sometimes(0.3):
            return (*self._stopped(command, ""), self._chance.choice(self._guards))
        condition = self._stopped((self._chance.choice(self._conditions),), self._chance.choice(["", ","]))
        example = (*condition, *command)
        return self._joined(example, self._command(), "else") if self._sometimes(0.4) else example

    def _filtered_action(self) -> Example:
        """The verb of one clause with the set of another, so that no action is only seen with a few filters."""
        action, search = self._chance.choice(self._sets), self._chance.choice(self._searches)
        if not _opens_with_verb(action):
            return (action,)
        goal = next((at for at, piece in enumerate(action.pieces) if piece.role in ("to", "up")), None)
        if goal and (goal + 2 < len(action.pieces) or len(action.pieces[goal - 1].text.split()) > 2):
            return (action,)
        (filters,) = self._stopped((replace(search, pieces=search.pieces[1:]),), "")
        return (
            replace(action, pieces=(action.pieces[0], *filters.pieces, *(action.pieces[goal - 1 :] if goal else ()))),
        )

    def _vetoed(self) -> Example:
        (command,) = self._stopped(self._command(), "")
        side = self._chance.choice(["before", "before", "after"])
        if side == "after" and command.pieces[-1].role in ("text", "line", "old"):
            side = "before"
        words = self._chance.choice(_RECIPES["vetoes"][side])
        veto = Clause("veto", (Piece(f"{words} {command.text}" if side == "before" else f"{command.text} {words}"),))
        return self._joined(self._chance.choice(self._plain), (veto,), "") if self._sometimes(0.2) else (veto,)

    def _command(self) -> Example:
        """One clause that opens with its verb."""
        while True:
            example = self._chance.choice(self._plain)
            if len(example) == 1 and _opens_with_verb(example[0]):
                return example

    def _joined(self, first: Example, second: Example, link: str) -> Example:
        joiner, stop = self._chance.choice(_RECIPES["joiners"][link]), self._chance.choice(_RECIPES["stops"])
        if not joiner and first[-1].pieces[-1].role in _FREE:
            stop = "."
        opening = replace(second[0], link=link, pieces=(Piece(f"{joiner} ".lstrip()), *second[0].pieces))
        return (*self._stopped(first, stop), opening, *second[1:])

    def _stopped(self, example: Example, stop: str) -> Example:
        *rest, last = example[-1].pieces
        ending = (last,) if last.role else (Piece(last.text.rstrip(".,!?; ")),)
        pieces = (*rest, *(one for one in (*ending, Piece(stop)) if one.text))
        return (*example[:-1], replace(example[-1], pieces=pieces or example[-1].pieces))

    def _with_values(self, example: Example) -> Example:
        if self._sometimes(0.25):
            return example
        swapped: dict[str, str] = {}

        def value(clause: Clause, piece: Piece) -> Piece:
            if piece.text not in swapped:
                swapped[piece.text] = self._value_like(clause, piece) if self._sometimes(0.7) else piece.text
            return replace(piece, text=swapped[piece.text])

        return tuple(replace(c, pieces=tuple(value(c, p) if p.role else p for p in c.pieces)) for c in example)

    def _value_like(self, clause: Clause, piece: Piece) -> str:
        words = piece.text.casefold().split()
        if piece.role in _POINTING and not set(words).isdisjoint(_RECIPES["pointers"]):
            return piece.text
        if piece.text.casefold() in _RECIPES["kept"] or (piece.role, clause.act) == ("as", "retype"):
            return piece.text
        if piece.role in _IDENTIFIERS or (piece.role, clause.act) == ("as", "rename_symbol"):
            return self._identifier(piece.role)
        if piece.role in _LINES:
            return self._line_number() if words[-1].isdigit() or words[-1] in _RECIPES["units"] else piece.text
        if piece.role in _PATHS:
            return self._file_name() if looks_like_file(words[-1]) or "dot" in words else self._bare_name()
        if piece.role not in _POOLED or (piece.role == "type" and piece.text.endswith("s")):
            return piece.text
        if piece.role in _FREE - {"line"} and self._sometimes(0.25 if clause.act in _OF_CODE else 0.35):
            return " ".join(self._chance.choices(self._words, k=min(len(words), 3)))
        other = self._chance.choice(self._values[_pool(clause, piece)] or [piece.text])
        return piece.text if piece.role == "type" and other.endswith("s") else other

    def _identifier(self, role: str) -> str:
        """Programmers name things with the very words of commands: "find user", "is empty", "delete old rows"."""
        size = self._chance.choice([2, 3, 3, 4, 5] if role == "test" else [1, 2, 2, 2, 3])
        words = self._chance.choices(self._words, k=size)
        if size > 1 and role != "owner" and self._sometimes(0.4):
            words[0] = "test" if role == "test" else self._chance.choice(_RECIPES["prefixes"])
        if size > 2 and self._sometimes(0.4):
            words[-2] = self._chance.choice(_RECIPES["infixes"])
        return self._chance.choice([" ", " ", " ", "_", "_", ""]).join(words)

    def _line_number(self) -> str:
        if self._sometimes(0.55):
            return str(round(self._chance.lognormvariate(3, 1.2)) + 1)
        tens, unit = self._chance.choice(_RECIPES["tens"]), self._chance.choice(_RECIPES["units"][:9])
        return str(
            self._chance.choice([self._chance.choice(_RECIPES["units"]), tens, f"{tens} {unit}", f"{tens}-{unit}"])
        )

    def _bare_name(self) -> str:
        if self._sometimes(0.35):
            return str(self._chance.choice(_RECIPES["names"]))
        size, joiner = self._chance.choice([1, 1, 1, 1, 2]), self._chance.choice([" ", " ", "_", "-"])
        return joiner.join(self._chance.choices(self._words, k=size))

    def _file_name(self) -> str:
        name, extension = self._bare_name(), self._chance.choice(_RECIPES["extensions"])
        if self._sometimes(0.75):
            return f"{name}.{extension}" if self._sometimes(0.15) else f"{name.replace(' ', '_')}.{extension}"
        return f"{name.replace('_', ' underscore ').replace('/', ' slash ')} dot {extension}"

    def _with_slips(self, example: Example) -> Example:
        if self._sometimes(0.15) and _opens_with_verb(first := example[0]):
            opening = Piece(f"{self._chance.choice(_RECIPES['openings'])} ")
            example = (replace(first, pieces=(opening, *first.pieces)), *example[1:])
        if self._sometimes(0.08) and example[-1].pieces[-1].role not in _FREE:
            example = self._stopped(example, f", {self._chance.choice(_RECIPES['closings'])}")
        elif self._sometimes(0.2):
            example = self._stopped(example, ".")
        unpunctuated, careless = self._sometimes(0.25), self._sometimes(0.25)

        def slipped(piece: Piece) -> Piece:
            text = re.sub(r"[.,;:!?]+(?=\s|$)", "", piece.text) if unpunctuated else piece.text
            if careless and piece.role in ("", "files", "folders"):
                text = re.sub(r"(?<!\S)[A-Za-z]+(?!\S)", lambda word: self._slip(word[0], bool(piece.role)), text)
            return replace(piece, text=text)

        return tuple(replace(clause, pieces=tuple(map(slipped, clause.pieces))) for clause in example)

    def _slip(self, word: str, marked: bool) -> str:
        if len(word) > 3 and self._sometimes(0.07):
            at = self._chance.randrange(1, len(word) - 1)
            swapped, doubled = word[at + 1] + word[at], word[at] * 2 + word[at + 1]
            return word[:at] + self._chance.choice([swapped, word[at + 1], doubled]) + word[at + 2 :]
        if marked:
            return word
        if word in _RECIPES["droppable"] and self._sometimes(0.3):
            return ""
        if word in _RECIPES["confusions"] and self._sometimes(0.1):
            return str(self._chance.choice(_RECIPES["confusions"][word]))
        if (heard := [heard for meant, heard in self._misheard if meant == word]) and self._sometimes(0.25):
            return str(self._chance.choice(heard))
        return f"{self._chance.choice(_RECIPES['fillers'])} {word}" if self._sometimes(0.04) else word

    def _sometimes(self, share: float) -> bool:
        return self._chance.random() < share


def _pool(clause: Clause, piece: Piece) -> str:
    """Values are swapped within their pool. Code stays with code, and a constant's value is short."""
    pool = _ALIKE.get(piece.role, piece.role)
    if pool == "text" and clause.act == "assign":
        return "value"
    return "code" if pool == "text" and (clause.act in _OF_CODE or clause.roles & {"at", "symbol"}) else pool


def _is_of_a_set(clause: Clause) -> bool:
    roles = clause.roles
    return bool(labels()["acts"][clause.act].get("set") and roles & {"files", "folders", "things", "type"}) and not (
        roles & {"item", "text", "old", "oops", "as"}
    )


def _opens_with_verb(clause: Clause) -> bool:
    first = clause.pieces[0]
    return not (first.role or clause.link) and first.text.casefold().partition(" ")[0] in english().verbs
