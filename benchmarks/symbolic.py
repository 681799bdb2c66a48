"""How long symbolic text takes to parse, and to become a validated Plan."""

from __future__ import annotations

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import anyio
import numpy as np

from chains.symbolic.compiler import Compiler
from chains.symbolic.parser import parse
from gateway.assembly import open_core
from gateway.settings import Settings

_ROUNDS = 500
_EXAMPLES = Path(__file__).parent.parent / "examples"
_COMMANDS = {
    "one call": '>>read_file path="notes.txt"',
    "three steps, a framework and a gate": (
        '@ReACT >>read_file path="notes.txt" --> analyze focus="risks" --> summarize = "names an owner, count < 10"'
    ),
    "parallel, then a condition": (
        '>>read_file "a.txt" + list_directory src --> summarize ? "contains urgent" : write_file "todo.txt" : analyze'
    ),
    "a workflow of three calls": ">>tidy_logs logs",
}


async def _compiler() -> Compiler:
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(_EXAMPLES / "workflows", Path(home, "workflows"))
        async with open_core(Settings(home=Path(home), workspace=_EXAMPLES / "demo-workspace")) as core:
            return (await core.conversation.understanding.scripts("owner")).compiler


def _timed(work: Callable[[str], object], text: str) -> str:
    times = []
    for _ in range(_ROUNDS):
        began = time.perf_counter()
        work(text)
        times.append((time.perf_counter() - began) * 1000)
    median, slow = np.percentile(times, [50, 95])
    return f"{median:.2f} ms ({slow:.2f})"


def main() -> None:
    compiler = anyio.run(_compiler)
    print("Symbolic text: the median, and the 95th percentile. Nothing is cached between rounds.")
    for label, text in _COMMANDS.items():
        assert not compiler.compile(text).problems
        print(f"  {label}: parse {_timed(parse, text)}, to a validated Plan {_timed(compiler.compile, text)}")
