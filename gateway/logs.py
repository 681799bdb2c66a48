"""The log: secrets are hidden, and nobody's text can pass for a line of its own or steer the terminal."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable
from contextvars import ContextVar
from datetime import UTC, datetime

from security.redaction import Redactor

CHAIN_ID: ContextVar[str | None] = ContextVar("chain_id", default=None)
ACTIVITY = "saychain.activity"
"""The logger of each step and chain. A person at a terminal is spared it."""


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


class JsonFormatter(logging.Formatter):
    def __init__(self, redactor: Redactor) -> None:
        super().__init__()
        self._redactor = redactor

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._redactor.text(record.getMessage()),
            "chainId": CHAIN_ID.get(),
            "trace": self._redactor.text(self.formatException(record.exc_info)) if record.exc_info else None,
            **getattr(record, "details", {}),
        }
        return json.dumps({name: value for name, value in line.items() if value is not None})


def start_logging(redactor: Redactor, as_json: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(redactor) if as_json else SafeFormatter(redactor))
    logging.getLogger(ACTIVITY).setLevel(logging.INFO if as_json else logging.WARNING)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("saychain").setLevel(logging.INFO)
