"""Find the words that spell something in the workspace, so that the tagger can tell "read is overdue" from a remark."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from voice.language.lexicon import english
from voice.language.spelling import looks_like_file, squash
from voice.language.tokens import Utterance
from voice.nlu.grounding.index import NameIndex

_MOST_WORDS = 8


class Gazetteer(NamedTuple):
    """The names that exist, squashed."""

    files: Container[str] = ()
    folders: Container[str] = ()
    symbols: Container[str] = ()
    branches: Container[str] = ()


FEATURES = 2 * len(Gazetteer._fields)


@dataclass(frozen=True)
class _Paths:
    index: NameIndex
    kind: str

    def __contains__(self, key: object) -> bool:
        paths = (*self.index.by_name.get(str(key), ())[:20], *self.index.by_stem.get(str(key), ())[:1])
        return any(self.index.kinds[path] == self.kind for path in paths)


def gazetteer_of(index: NameIndex) -> Gazetteer:
    branches = set(map(squash, index.lists.get("branch", ())))
    return Gazetteer(_Paths(index, "file"), _Paths(index, "folder"), index.symbols.by_key, branches)


def features(said: Utterance, gazetteer: Gazetteer) -> list[list[int]]:
    """For each word, whether it begins a name of each kind, and then whether it goes on with one."""
    rows, kinds = [[0] * FEATURES for _ in said.words], len(gazetteer)
    for start, end, key in runs(said):
        for kind in (at for at, names in enumerate(gazetteer) if key in names):
            rows[start][kind] = 1
            for row in rows[start + 1 : end]:
                row[kinds + kind] = 1
    return rows


def runs(said: Utterance) -> Iterator[tuple[int, int, str]]:
    """Those that could be a name, with their keys.

    A written file name is left out: if it being there counted, a missing file could turn a command around.
    """
    lexicon = english()
    for start in range(len(said)):
        for end in range(start + 1, min(start + _MOST_WORDS, len(said)) + 1):
            last = said.tokens[end - 1]
            if last.quoted or looks_like_file(last.word) or said.words[start] in lexicon.spelling.symbols:
                break
            is_idle = end == start + 1 and (last.word in lexicon.articles or last.word in lexicon.barriers)
            if not is_idle and last.word not in lexicon.spelling.symbols:
                yield start, end, key_of(said.words[start:end])
            if last.mark:
                break


def key_of(words: Sequence[str]) -> str:
    spelling = english().spelling
    dotted = zip(["", *words], words, strict=False)
    written = (spelling.extensions.get(word, word) if before == "dot" else word for before, word in dotted)
    return squash("".join(word for word in written if word not in spelling.symbols))
