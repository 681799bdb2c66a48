"""The corpus as a whole: which lines are taught, and which are set aside."""

from __future__ import annotations

import hashlib
import zlib
from pathlib import Path

from training.markup import Example, read

_HERE = Path(__file__).parent
_ONE_IN = 30
_WHOLLY_TAUGHT = "regressions.txt"


def split() -> tuple[list[Example], list[Example]]:
    """One line in thirty is set aside, by its own words, so that adding lines moves none from one side to the other."""
    taught, aside = list[Example](), list[Example]()
    for file in _files():
        for example in read(file):
            number = zlib.crc32(" ".join(clause.text for clause in example).encode())
            (taught if number % _ONE_IN or file.name == _WHOLLY_TAUGHT else aside).append(example)
    return taught, aside


def regressions() -> list[Example]:
    return read(_HERE / "corpus" / _WHOLLY_TAUGHT)


def digest() -> str:
    """Of all that decides what the weights have learned."""
    files = [*sorted(_HERE.glob("*.yaml")), *_files()]
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return hashlib.sha256("\n".join(line for line in lines if line and not line.startswith("#")).encode()).hexdigest()


def _files() -> list[Path]:
    return sorted((_HERE / "corpus").glob("*.txt"))
