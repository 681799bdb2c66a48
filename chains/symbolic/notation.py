"""Write values and predicates as the symbolic language does. Text stays text, whatever signs it holds."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from chains.plan.conditions import AllOf, AnyOf, Judged, Not, Predicate, Succeeded
from chains.plan.references import (
    HIDDEN,
    Combined,
    Constant,
    Item,
    Output,
    PathIn,
    Secret,
    Value,
    Variable,
    WorkingDirectory,
)
from chains.symbolic.criteria import read_criteria
from chains.symbolic.frames import RESERVED, STEP
from chains.symbolic.parser import read_reference
from chains.symbolic.problems import Unreadable
from chains.symbolic.strings import escaped, quoted
from chains.symbolic.syntax import Test, Words

_PART = re.compile(r"[\w-]+")


def literal(value: Any, mark: str = '"') -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{quoted(name)}: {literal(one)}" for name, one in value.items()) + "}"
    return quoted(value, mark) if isinstance(value, str) else json.dumps(value).replace("e+", "e")


@dataclass(frozen=True)
class Notation:
    places: dict[int, int]
    """Each call's place in written order, by its index."""

    def value(self, value: Value) -> str:
        match value:
            case Constant():
                return literal(value.value)
            case PathIn(folder=WorkingDirectory()):
                return f'"{{{{cwd}}}}/{escaped(value.name)}"'
            case Combined(how="list"):
                return f"[{', '.join(map(self.value, value.parts))}]"
            case Combined(how="joined") if (text := self._interpolated(value)) is not None:
                return text
        return f"{{{{{self.expression(value)}}}}}"

    def expression(self, value: Value) -> str:
        """What stands between {{ and }}."""
        match value:
            case Constant():
                return quoted(value.value) if _is_text(value) else f"json({quoted(json.dumps(value.value))})"
            case Secret():
                return quoted(HIDDEN)
            case Output():
                return ".".join([self._step(value.index), *map(_part, value.path)])
            case Variable():
                plain = _PART.fullmatch(value.name) and value.name not in RESERVED and not STEP.fullmatch(value.name)
                return value.name if plain else f"variables.{_part(value.name)}"
            case Item():
                return "item"
            case WorkingDirectory():
                return "cwd"
            case PathIn():
                return f"path({self.expression(value.folder)}, {quoted(value.name)})"
            case Combined(how="text", parts=(Output(path=()) as output,)):
                return f"{self._step(output.index)}_result"
        return f"{value.how}({', '.join(map(self.expression, value.parts))})"

    def criteria(self, test: Predicate, subject: Value | None) -> str:
        """`subject` is what a criterion is about if it doesn't say."""
        if isinstance(test, AllOf):
            return ", ".join(self._criterion(operand, subject, listed=True) for operand in test.operands)
        return self._criterion(test, subject, listed=True)

    def _criterion(self, test: Predicate, subject: Value | None, listed: bool = False) -> str:
        match test:
            case Succeeded():
                return f"{self._step(test.index)} succeeded"
            case Not():
                return f"not {self._criterion(test.operand, subject)}"
            case AllOf() | AnyOf():
                joiner = " and " if isinstance(test, AllOf) else " or "
                return f"({joiner.join(self._criterion(operand, subject) for operand in test.operands)})"
            case Judged():
                if listed and test.subject == subject and _is_text(test.criterion) and _is_prose(test.wording):
                    return test.wording
                lead = "" if test.subject == subject else f"{self.reference(test.subject)} "
                return f"{lead}satisfies {self._operand(test.criterion, textual=True)}"
        if test.operator == "is":
            return f"{self.reference(test.left)} is empty"
        textual = test.operator in ("contains", "matches")
        implied = textual and subject is not None and test.left == Combined(how="text", parts=(subject,))
        lead = "" if implied else f"{self.reference(test.left)} "
        return f"{lead}{test.operator} {self._operand(test.right, textual)}"

    def _operand(self, value: Value, textual: bool) -> str:
        if textual and value == Constant(value=""):
            return self.reference(value)  # Written out, it is taken for a slip.
        if isinstance(value, Constant) and (_is_text(value) or (not textual and isinstance(value.value, int | float))):
            return literal(value.value, "'")
        return self.reference(value)

    def reference(self, value: Value) -> str:
        inner = self.expression(value)
        return f"{{{{json({quoted(json.dumps(value.value))})}}}}" if isinstance(value, Constant) else f"{{{{{inner}}}}}"

    def _interpolated(self, value: Combined) -> str | None:
        """None if it wouldn't be read back as the same parts."""
        texts = [_is_text(part) for part in value.parts]
        pieces = [
            escaped(p.value) if isinstance(p, Constant) and _is_text(p) else self.reference(p) for p in value.parts
        ]
        odd = any(
            not piece or piece.endswith("{") if is_text else '"' in piece
            for piece, is_text in zip(pieces, texts, strict=True)
        )
        run_on = any(one and other for one, other in pairwise(texts))
        is_path = len(pieces) == 2 and pieces[0] == "{{cwd}}" and pieces[1].startswith("/")
        return None if odd or run_on or is_path or len(pieces) < 2 else f'"{"".join(pieces)}"'

    def _step(self, index: int) -> str:
        return f"step{self.places[index] + 1}"


def _part(name: str) -> str:
    return name if _PART.fullmatch(name) else quoted(name)


def _is_text(value: Value) -> bool:
    return isinstance(value, Constant) and isinstance(value.value, str)


def _is_prose(text: str) -> bool:
    """Whether it reads back as one criterion, beside any others."""
    try:
        alone = read_criteria(text, 0, read_reference) == Test("satisfies", None, Words((text,), quoted=True))
    except Unreadable:
        return False
    return alone and re.fullmatch(r"(?!and\s)[\w %.<>-]+", text, re.IGNORECASE) is not None
