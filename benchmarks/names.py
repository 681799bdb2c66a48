"""How long a sentence takes to plan in a workspace of 100,000 files, beside one of 100."""

from __future__ import annotations

import random
import statistics
import time
from pathlib import Path

from benchmarks.harness import Server, running_server

ROUNDS, FILES_A_FOLDER = 20, 20
_SIZES = (100, 100_000)
_WORDS = "order user cart price image cache table query token event route model view form page test util mail queue"


def main() -> None:
    print("\nPlanning by REST, median")
    figures = {}
    for size in _SIZES:
        with running_server(False) as server:
            _fill(server.workspace, size)
            figures[size] = _measure(server)
    small, large = (figures[size] for size in _SIZES)
    for name in small:
        print(
            f"{name:44}{large[name]:7.0f} ms for 100,000 files, "
            f"{small[name]:.0f} ms for 100: {large[name] / small[name]:.1f} times"
        )


def _fill(workspace: Path, size: int) -> None:
    chance, words = random.Random(0), _WORDS.split()
    for number in range(size // FILES_A_FOLDER):
        folder = workspace / "packages" / words[number % len(words)] / f"{chance.choice(words)}{number}"
        folder.mkdir(parents=True)
        for name in ["index", *(f"{'_'.join(chance.sample(words, 3))}{n}" for n in range(FILES_A_FOLDER - 1))]:
            (folder / f"{name}.ts").touch()


def _measure(server: Server) -> dict[str, float]:
    def planned(text: str, status: str) -> float:
        started = time.perf_counter()
        answer = server.http.post("/v1/plans", json={"text": text}).json()
        assert answer["status"] == status, answer["speech"]
        return (time.perf_counter() - started) * 1000

    def just_made(number: int) -> float:
        (server.workspace / "packages" / "order" / f"fresh{number}.md").touch()
        return planned(f"read fresh{number} dot md", "ready")

    three = "read notes.txt, back it up in Documents and then list src"
    return {
        "the first sentence": planned(three, "ready"),
        "three commands": statistics.median(planned(three, "ready") for _ in range(ROUNDS)),
        "a file that another program has just made": statistics.median(map(just_made, range(ROUNDS))),
        "a name that doesn't exist": statistics.median(
            planned(f"read zebra{n}.txt", "needs_input") for n in range(ROUNDS)
        ),
    }
