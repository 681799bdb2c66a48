"""What is wrong with a command, where, and what to try."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from rapidfuzz import fuzz

from chains.model import Frozen

_LONGEST_QUOTE, _MOST_NAMES, _LEAST_LIKENESS, _MOST_PROBLEMS = 80, 12, 65, 100


@cache
def words() -> dict[str, Any]:
    found: dict[str, Any] = yaml.load(files(__package__).joinpath("words.yaml").read_bytes(), yaml.CSafeLoader)
    return found


def fault(key: str, /, **values: Any) -> str:
    return str(words()["faults"][key]).format(**values)


def warning(key: str, /, **values: Any) -> str:
    return str(words()["warnings"][key]).format(**values)


def brief(text: str) -> str:
    flat = " ".join(text[: _LONGEST_QUOTE * 2].split())
    return flat if len(flat) <= _LONGEST_QUOTE else f"{flat[:_LONGEST_QUOTE]}…"


def listed(names: Iterable[str]) -> str:
    found = list(names)
    more = "…" if len(found) > _MOST_NAMES else ""
    return ", ".join(found[:_MOST_NAMES]) + more or fault("nothing")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Empty if nothing is near."""
    wanted = name[:_LONGEST_QUOTE].casefold()

    def likeness(other: str) -> float:
        """One that holds the whole of it, as `tidy_up` holds `tidy`, is near too."""
        return max(fuzz.ratio(wanted, other), _LEAST_LIKENESS * (len(wanted) > 2 and wanted in other))

    scores = sorted(((likeness(one.casefold()), one) for one in known), key=lambda pair: -pair[0])
    near = [(score, one) for score, one in scores[:3] if score >= _LEAST_LIKENESS]
    best = [one for score, one in near if score >= near[0][0] - 3]
    return fault("didYouMean", names=fault("or").join(best)) if best else ""


class Problem(Frozen):
    message: str
    position: int | None = None
    """Counted in the command's characters, from 0."""
    suggestion: str = ""

    def said(self, text: str) -> str:
        message = f"{self.message} {self.suggestion}".strip()
        if self.position is None:
            return message
        before = text[: self.position]
        line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
        return fault("atLine" if "\n" in text.strip() else "at", line=line, column=column, message=message)


class Unreadable(Exception):
    def __init__(self, message: str, position: int | None = None, suggestion: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(message=message, position=position, suggestion=suggestion)


class Report:
    """Gathers every problem of one command. One inside a workflow is placed where the command calls that."""

    def __init__(self) -> None:
        self.problems: dict[Problem, None] = {}
        self.warnings: dict[str, None] = {}
        self.unset: set[Problem] = set()
        """Those that a value for a variable would put right."""

    def add(self, problem: Problem, inside: tuple[str, int] | None = None) -> Problem:
        """Raises Unreadable once there are more than anyone would read."""
        if len(self.problems) >= _MOST_PROBLEMS:
            raise Unreadable(fault("enough"))
        if inside:
            message = fault("inside", workflow=inside[0], message=problem.message)
            problem = problem.model_copy(update={"message": message, "position": inside[1]})
        self.problems[problem] = None
        return problem
