"""Read a file that a person wrote, however their editor saved it."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from gateway.workspace.text import decode


class FileFault(Exception):
    """The message names the file, and the line if one is known."""

    def __init__(self, file: Path, line: int | None, message: str) -> None:
        super().__init__(f"{file}{f', line {line}' if line else ''}: {message}")


def read_text(file: Path) -> str:
    """With plain line ends. An old code page can't be told from another, so it is refused, and not guessed."""
    try:
        data = file.read_bytes()
    except FileNotFoundError:
        raise FileFault(file, None, "There is no such file.") from None
    except OSError as error:
        raise FileFault(file, None, f"{error.strerror}.") from None
    if b"\0" in data[:2] and not data.startswith(codecs.BOM_UTF32_BE):
        data = (codecs.BOM_UTF16_BE if data[0] == 0 else codecs.BOM_UTF16_LE) + data
    text = decode(data)
    if text is None or not text.encoding.startswith("utf"):
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1 if text else None
        raise FileFault(file, line, "It isn't saved as UTF-8 or UTF-16. Save it again as UTF-8.")
    return re.sub(r"\r\n?", "\n", text.content.lstrip("\ufeff"))


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
