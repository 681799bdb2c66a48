"""Make the lines that the voices read: the corpus with fresh names and texts, short turns, and calls."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import wordfreq
import yaml
from text_to_num import alpha2digit

from training.dataset import split
from training.markup import Clause, Example, Piece
from training.recipes import recipes
from voice.asr.word_frequency import commonness
from voice.dialogue.letters import mending_data

_SAYABLE = re.compile(r"[\w ,.?!'/-]+", re.ASCII)
_MOST_WORDS, _COMMONEST, _RAREST = 20, 200, 14_000
_FRESH_NAME, _FRESH_FILE, _FRESH_TEXT, _DEVELOPERS_WORD, _AS_LISTED = 0.6, 0.4, 0.35, 0.5, 0.8
_AFTER_A_FILLER = 0.1


@dataclass(frozen=True)
class Line:
    written: str
    said: str
    names: tuple[str, ...] = ()
    """Those that exist."""
    new_names: tuple[str, ...] = ()
    call: str = ""


@cache
def script() -> Any:
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())


class Writer:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._developers = sorted(commonness().developers)
        listed = wordfreq.top_n_list("en", _RAREST)[_COMMONEST:]
        self._words = [word for word in listed if re.fullmatch("[a-z]{3,}", word)]
        self._sibilants = [word for word in self._words if re.fullmatch("s[aet].{3,5}", word)]
        self._sources: dict[str, list[Example]] = {"naming": [], "commands": [], "talk": []}
        for example in filter(_is_sayable, split()[0]):
            self._sources[_source_of(example)].append(example)
        clauses = (clause for example in self._sources["talk"] for clause in example)
        self._remarks = [words for one in clauses if len(words := re.findall(r"[a-z']+", one.text.lower())) > 5]

    def lines(self) -> Iterator[Line]:
        shares, chance = script()["shares"], self._chance
        while True:
            (source,) = chance.choices(list(shares), list(shares.values()))
            if source == "turns":
                yield self._filled(chance.choice(script()["turns"]))
            elif source == "calls":
                yield self._calling()
            else:
                yield self._retold(chance.choice(self._sources[source]))

    def word(self) -> str:
        if self._chance.random() < _DEVELOPERS_WORD:
            return self._chance.choice(self._developers)
        return self._words[int(len(self._words) * self._chance.random() ** 2)]

    def file_name(self) -> str:
        return f"{self.word()}.{self._chance.choice(script()['extensions'])}"

    def call(self) -> str:
        return self._filled(self._chance.choice(script()["calls"])).written

    def _filled(self, form: str) -> Line:
        nato = {one[0]: one.partition("/")[0] for one in mending_data()["letters"]["alphabet"].split()}
        spelled = re.sub("[^a-z]", "", self.word())[:7]
        text = form.replace("{letters}", "-".join(spelled.upper()))
        text = text.replace("{alphabet}", " ".join(nato[letter] for letter in spelled))
        text = re.sub(r"\{(like|rhyme|near)\}", lambda slot: self._chance.choice(script()[slot[1]]), text)
        text = text.replace("{sibilant}", self._chance.choice(self._sibilants))
        text = re.sub(r"\{word\}", lambda _: self.word(), text)
        said = re.sub(r"(?<=[A-Z])-(?=[A-Z])", self._chance.choice([", ", " "]), text)
        return Line(text[0].upper() + text[1:], said)

    def _calling(self) -> Line:
        """A pause after "hey" is never written, or it would be what tells the wake phrase from other talk."""
        chance, call = self._chance, self.call()
        written, said = call, self.aloud(call.replace(" ", chance.choice([" ", ", "]), 1), exists=False)
        if chance.random() < _AFTER_A_FILLER:
            filler = chance.choice(script()["fillers"])
            written, said = f"{filler}, {_continuing(written)}", f"{filler}, {said}"
        if chance.random() < 1 / 2:
            return Line(f"{written}.", said + chance.choice(".!?"), call=call)
        rest = self._retold(min(chance.sample(self._sources[chance.choice(["commands", "talk"])], 4), key=_length))
        said += f"{chance.choice([',', '.', ''])} {rest.said}"
        return Line(f"{written}, {_continuing(rest.written)}", said, rest.names, rest.new_names, call)

    def _retold(self, example: Example) -> Line:
        written, said, fresh = "", "", dict[str, str]()
        names, new_names = list[str](), list[str]()
        for clause in example:
            for piece in clause.pieces:
                text = _tidy(piece.text)
                is_new = _is_new(clause, piece)
                is_name = (is_new or piece.role in script()["named"]) and not _points(text)
                if is_name:
                    text = fresh.setdefault(text, self._renamed(text, is_new))
                    if text not in new_names:
                        (new_names if is_new else names).append(text)
                elif _is_dictated(clause, piece) and self._chance.random() < _FRESH_TEXT:
                    text = self._dictation()
                elif piece.role in script()["counted"]:
                    text = alpha2digit(text, "en", 0)
                written, said = written + text, said + self.aloud(text, is_name and text not in new_names)
            written, said = f"{written} ", f"{said} "
        return Line(_as_sentence(written.strip()), _as_sentence(said.strip()), tuple(names), tuple(new_names))

    def _renamed(self, name: str, is_new: bool) -> str:
        if self._chance.random() > (_FRESH_NAME if is_new else _FRESH_FILE) or name.startswith("."):
            return name
        if "." in name:
            folder = f"{self.word()}/" if "/" in name else ""
            joined = "" if is_new or self._chance.random() < _AS_LISTED else self.word() + self._chance.choice("_-")
            return folder + joined + self.file_name()
        return self.word()

    def _dictation(self) -> str:
        if self._chance.random() < 1 / 2:
            return " ".join(self.word() for _ in range(self._chance.randint(1, 2)))
        words, length = self._chance.choice(self._remarks), self._chance.randint(2, 5)
        return " ".join(words[-length:])

    def aloud(self, text: str, exists: bool) -> str:
        """People leave out the marks between the words of a name that exists, and say those of a new one."""

        def mark(found: re.Match[str]) -> str:
            is_silent = found[0] in "_-" and exists and self._chance.random() < _AS_LISTED
            return " " if is_silent or (found[0] == "-" and "." not in text) else f" {script()['marks'][found[0]]} "

        def word(found: re.Match[str]) -> str:
            ways = script()["aloud"].get(found[0].lower())
            return str(self._chance.choice(ways)) if ways and self._chance.random() < _AS_LISTED else found[0]

        return re.sub(r"\w+", word, re.sub(r"[./_-](?=\w)", mark, text))


def _tidy(text: str) -> str:
    text = re.sub(r"(?<=\w) dot (\w+)", lambda end: f".{end[1]}" if commonness().is_extension(end[1]) else end[0], text)
    text = re.sub(r"(?<=\w) (slash|underscore) (?=\w)", lambda mark: "/" if mark[1] == "slash" else "_", text)
    return re.sub(r"\bi\b(?![.-]\w)", "I", re.sub("[;:](?= |$)", ",", text.replace('"', "")))


def _as_sentence(text: str) -> str:
    first = text.split()[0]
    stop = "" if text[-1] in ".?!" else "?" if first.lower() in script()["questions"] else "."
    return (text if re.search(r"[./_]\w", first) else text[0].upper() + text[1:]).rstrip(",") + stop


def _continuing(text: str) -> str:
    return text if re.match(r"I\b", text) else text[0].lower() + text[1:]


def _length(example: Example) -> int:
    return sum(len(clause.text) for clause in example)


def _is_sayable(example: Example) -> bool:
    text = _tidy(" ".join(clause.text for clause in example))
    fits = len(text.split()) <= _MOST_WORDS and not re.search(script()["misspelt"], re.sub(r"'\w\b", "", text))
    return fits and "  " not in text and bool(_SAYABLE.fullmatch(text))


def _source_of(example: Example) -> str:
    if all(clause.act in script()["talk"] for clause in example):
        return "talk"
    is_free = any(_is_new(clause, one) or _is_dictated(clause, one) for clause in example for one in clause.pieces)
    return "naming" if is_free else "commands"


def _is_new(clause: Clause, piece: Piece) -> bool:
    return piece.role == "as" or (clause.act in script()["making"] and piece.role in ("item", "branch"))


def _is_dictated(clause: Clause, piece: Piece) -> bool:
    return piece.role == "text" and clause.act in script()["dictating"]


def _points(text: str) -> bool:
    return not set(text.lower().split()).isdisjoint(recipes()["pointers"])
