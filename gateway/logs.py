"""The log: secrets are hidden, and nobody's text can pass for a line of its own or steer the terminal."""

from __future__ import annotations

import logging
from collections.abc import Iterable

from security.redaction import Redactor


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def aligned(rows: Iterable[Iterable[object]]) -> list[str]:
    """A table's lines. Cells are only ever text: nothing in one can start a line, or steer the terminal."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


class SafeFormatter(logging.Formatter):
    def __init__(self, redactor: Redactor) -> None:
        super().__init__()
        self._redactor = redactor

    def format(self, record: logging.LogRecord) -> str:
        trace = self._redactor.text(self.formatException(record.exc_info)) if record.exc_info else ""
        lines = [self._redactor.text(record.getMessage()), *(f"    {line}" for line in trace.splitlines())]
        return "\n".join(map(printable, lines))


def start_logging(redactor: Redactor) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(SafeFormatter(redactor))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("saychain").setLevel(logging.INFO)
