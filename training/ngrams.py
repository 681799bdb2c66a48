"""Count the corpus's three-word runs for voice/asr/language_model.py, with Kneser-Ney smoothing."""

from __future__ import annotations

import gzip
import json
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from training.markup import Example, read
from voice.asr.language_model import END, NAME, START, TABLE, class_of, tokens_of

Run = tuple[str, ...]
_ROOT = Path(__file__).parent.parent
_MISHEARD = "heard.txt"
_NAMING = {"item", "to", "in", "as", "symbol", "branch", "named", "name", "topic", "old"}
_POINTING = 1100
"""A word of a name that is met this often is no name: "it", "the", "folder"."""
_DISCOUNT, _LEAST_COUNT = 0.8, 2
_LEAST_AS_PHRASE = {1: 13, 2: 21, 3: 32}


def sentences() -> list[list[str]]:
    files = (file for file in sorted((_ROOT / "training/corpus").glob("*.txt")) if file.name != _MISHEARD)
    marked = [list(_marked(example)) for file in files for example in read(file)]
    counts = Counter(token for one in marked for token, _ in one)

    def symbol(token: str, is_named: bool) -> str:
        is_name = counts[token] < (_POINTING if is_named else _LEAST_COUNT)
        return NAME if is_name and not token.startswith("<") else token

    return [[START, START, *(symbol(*pair) for pair in one), END] for one in marked]


def _marked(example: Example) -> Iterator[tuple[str, bool]]:
    for piece in (piece for clause in example for piece in clause.pieces):
        yield from ((class_of(token), piece.role in _NAMING) for token in tokens_of(piece.text))


def smoothed(triples: Counter[Run]) -> tuple[dict[Run, float], dict[Run, float]]:
    """Each run's probability after its first words, and the share that those words leave for a shorter run."""
    pairs = Counter(run[1:] for run in triples)
    singles = Counter(run[1:] for run in pairs)
    chances, left = {run: count / singles.total() for run, count in singles.items()}, dict[Run, float]()
    for counts, least in ((pairs, 1), (triples, _LEAST_COUNT)):
        kept = {run: count - _DISCOUNT for run, count in counts.items() if count >= least}
        totals, spent = Counter[Run](), dict[Run, float]()
        for run, count in counts.items():
            totals[run[:-1]] += count
        for run, share in kept.items():
            spent[run[:-1]] = spent.get(run[:-1], 0) + share
        left |= {start: 1 - share / totals[start] for start, share in spent.items()}
        chances |= {run: share / totals[run[:-1]] + left[run[:-1]] * chances[run[1:]] for run, share in kept.items()}
    return chances, left


def _runs(lines: list[list[str]], size: int) -> Counter[Run]:
    return Counter(tuple(line[at : at + size]) for line in lines for at in range(len(line) - size + 1))


def _as_costs(chances: dict[Run, float]) -> dict[str, float]:
    return {" ".join(run): round(-math.log(chance), 1) for run, chance in sorted(chances.items())}


def main() -> None:
    lines = sentences()
    costs, backoffs = map(_as_costs, smoothed(_runs(lines, 3)))
    phrases = {
        " ".join(run): count
        for size, least in _LEAST_AS_PHRASE.items()
        for run, count in sorted(_runs(lines, size).items())
        if count >= least and "".join(run).replace("'", "").isalpha()
    }
    table = json.dumps({"costs": costs, "backoffs": backoffs, "phrases": phrases}, separators=(",", ":"))
    (_ROOT / "voice/language" / TABLE).write_bytes(gzip.compress(table.encode(), mtime=0))
    print(f"{len(costs):,} runs and {len(phrases):,} phrases, from {len(lines):,} sentences")


if __name__ == "__main__":
    main()
