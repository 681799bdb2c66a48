"""Read and write the corpus's markup, which labels.yaml describes. `python -m training.markup FILE…` checks files."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_ANYWHERE = {"not", "oops", "cant"}
_UNMARKED = {"veto", "other", "undo"}
_CLAUSE = re.compile(r"(?:(\w+) )?(\w+): (.+)")
_SPAN = re.compile(r"(?<!\\)\[(\w+) (.+?)(?<!\\)\]")


@dataclass(frozen=True)
class Piece:
    """A run of text with one role, or with none."""

    text: str
    role: str = ""


@dataclass(frozen=True)
class Clause:
    act: str
    pieces: tuple[Piece, ...]
    link: str = ""

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def roles(self) -> set[str]:
        return {piece.role for piece in self.pieces} - {""}


Example = tuple[Clause, ...]


@cache
def labels() -> Any:
    return yaml.safe_load(Path(__file__).with_name("labels.yaml").read_text(encoding="utf-8"))


def parse(line: str) -> Example:
    """Raises ValueError."""
    return tuple(map(_clause, line.strip().split(" | ")))


def read(path: Path) -> list[Example]:
    """Raises ValueError, naming every line that is wrong."""
    examples, faults = [], []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            try:
                examples.append(parse(line))
            except ValueError as fault:
                faults.append(f"{path.name}:{number}: {fault}: {line}")
    if faults:
        raise ValueError("\n".join(faults))
    return examples


def _clause(text: str) -> Clause:
    if not (match := _CLAUSE.fullmatch(text)):
        raise ValueError("a clause has no act")
    link, act, body = match[1] or "", match[2], match[3]
    if act not in labels()["acts"] or (link and link not in labels()["links"]):
        raise ValueError(f"{link} {act} is no label".strip())
    parts = _SPAN.split(body)
    roles = ["", *(role for marked in parts[1::3] for role in (marked, ""))]
    texts = [part for at, part in enumerate(parts) if at % 3 != 1]
    if any(re.search(r"(?<!\\)[\[\]]", one) for one in texts):
        raise ValueError("a bracket is unmatched or nested")
    if re.search(r"\w\[\w+ |(?<!\\)\]\w", body):
        raise ValueError("a mark cuts a word")
    pieces = (Piece(re.sub(r"\\([\[\]|])", r"\1", one), role) for one, role in zip(texts, roles, strict=True) if one)
    clause = Clause(act, tuple(pieces), link)
    if extra := clause.roles - roles_of(act):
        raise ValueError(f"{act} takes no {', '.join(sorted(extra))}")
    return clause


def roles_of(act: str) -> set[str]:
    entry = labels()["acts"][act]
    own = {*entry.get("roles", ()), *(labels()["set"] if entry.get("set") else ())}
    return set() if act in _UNMARKED else own | _ANYWHERE


if __name__ == "__main__":
    for name in sys.argv[1:]:
        try:
            print(name, len(read(Path(name))), "lines")
        except ValueError as error:
            print(error)
