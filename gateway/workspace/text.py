"""Text files as people save them. An edit keeps the file's encoding, byte-order mark and line endings."""

from __future__ import annotations

import codecs
from dataclasses import dataclass

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


@dataclass(frozen=True)
class Text:
    content: str
    encoding: str
    mark: bytes = b""

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.content else "\r" if "\r" in self.content and "\n" not in self.content else "\n"

    def in_its_style(self, addition: str) -> str:
        return addition.replace("\r\n", "\n").replace("\n", self.newline)

    def encode(self, content: str) -> bytes:
        return self.mark + content.encode(self.encoding)


def decode(data: bytes) -> Text | None:
    """None if the data isn't text."""
    guesses = [(mark, encoding) for mark, encoding in _MARKS if data.startswith(mark)]
    if not guesses and b"\0" not in data:
        guesses = [(b"", "utf-8"), (b"", "cp1252"), (b"", "latin-1")]
    for mark, encoding in guesses:
        try:
            return Text(data[len(mark) :].decode(encoding), encoding, mark)
        except UnicodeDecodeError:
            continue
    return None
