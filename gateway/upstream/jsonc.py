"""JSON with comments and trailing commas, read one member at a time, so that a fault in one spares the others.

JSON5 libraries would read "C:\\Users" as "C:Users" without a word, and give no member's line.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT_OR_ODD_SPACE = re.compile(
    rf"{_STRING}|(//[^\n]*|/\*.*?\*/|[\u00a0\u2000-\u200b\u202f\u3000\ufeff])", re.DOTALL
)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[}}\]])")
_TOKEN = re.compile(rf"{_STRING}|[{{}}\[\]:,]|[^\s{{}}\[\]:,]+")
_HINTS = {"Invalid \\": " Write each backslash twice.", "Invalid control": " A quotation mark is missing."}


class Malformed(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


@dataclass(frozen=True)
class Node:
    """A value that hasn't been parsed yet, by where it stands in the text."""

    text: str
    start: int
    end: int
    key: str = ""
    key_at: int = 0

    def value(self) -> Any:
        """Raises Malformed."""
        try:
            return json.loads(self.text[self.start : self.end], parse_float=str, object_pairs_hook=self._without_twins)
        except json.JSONDecodeError as error:
            hint = next((hint for start, hint in _HINTS.items() if error.msg.startswith(start)), "")
            hint = " Use straight quotation marks." if error.doc[error.pos : error.pos + 1] in tuple("“”‘’'") else hint
            raise Malformed(f"{error.msg.removesuffix(' at')}.{hint}", self.start + error.pos) from None
        except RecursionError:
            raise Malformed("It is nested too deeply.", self.start) from None

    def members(self) -> Iterator[Node]:
        """Those of an object, up to any fault in its own structure. Then it raises Malformed."""
        tokens = _TOKEN.finditer(self.text, self.start, self.end)
        if (token := next(tokens, None)) is None or token[0] != "{":
            raise Malformed("An object, in braces, was expected.", self.start)
        for token in tokens:
            if token[0] == "}":
                if extra := next(tokens, None):
                    raise Malformed("There is text after the closing brace.", extra.start())
                return
            if token[0] != ",":
                yield self._member(token, tokens)
        raise Malformed("A closing brace is missing.", self.end)

    def find(self, *keys: str) -> Node | None:
        found = next((member for member in self.members() if member.key == keys[0]), None)
        return found.find(*keys[1:]) if found and keys[1:] else found

    def _member(self, name: re.Match[str], tokens: Iterator[re.Match[str]]) -> Node:
        key = Node(self.text, *name.span()).value() if name[0][0] in "\"“”‘’'" else None
        if not isinstance(key, str) or (colon := next(tokens, None)) is None or colon[0] != ":":
            raise Malformed("A name in double quotation marks, and a colon, were expected.", name.start())
        depth, start = 0, None
        for token in tokens:
            start = token.start() if start is None else start
            depth += (token[0] in "{[") - (token[0] in "}]")
            if depth <= 0:
                return Node(self.text, start, token.end(), key.strip(), name.start())
        return Node(self.text, colon.end(), self.end, key.strip(), name.start())

    def _without_twins(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table = {key.strip(): value for key, value in pairs}
        if len(table) < len(pairs):
            keys = [key.strip() for key, _ in pairs]
            raise Malformed(f"{next(key for key in keys if keys.count(key) > 1)} is there twice.", self.start)
        return table


def document(text: str) -> Node:
    """Comments and trailing commas become spaces, so that everything else keeps its place."""

    def blanked(match: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0]

    return Node(_TRAILING_COMMA.sub(blanked, _COMMENT_OR_ODD_SPACE.sub(blanked, text)), 0, len(text))
