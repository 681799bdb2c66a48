"""Turn a caller's path into a real one, and keep it inside the workspace."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

LOCAL_TRASH = ".saychain-trash"
Kind = Literal["file", "folder"]


class Refused(Exception):
    """A request that can't be honoured. The message is for the user, and nothing has changed."""


@dataclass(frozen=True)
class Bounds:
    output_bytes: int = 16 * 2**20
    walk_entries: int = 500_000
    walk_seconds: float = 30


class Sandbox:
    def __init__(self, root: Path, protected: Iterable[Path] = (), bounds: Bounds | None = None) -> None:
        self.root = root.resolve()
        self.bounds = bounds or Bounds()
        # A protected folder that holds the whole workspace would leave nothing to work on.
        self._protected = [path.resolve() for path in protected if not self.root.is_relative_to(path.resolve())]
        self._protected_names = {str(path) for path in self._protected}

    def entry(self, path: str) -> Path:
        """The entry itself: a link is not followed. It need not exist."""
        if "\0" in path:
            raise Refused("A name can't hold a null character.")
        spelled = Path(os.path.normpath(self.root / path))
        return self.root if spelled == self.root else self._checked(_real(spelled.parent) / spelled.name, path)

    def content(self, path: str) -> Path:
        """What the path leads to, following links as long as they end inside the workspace."""
        return self._checked(_real(self.entry(path)), path)

    def file(self, path: str) -> Path:
        found = self.content(path)
        if not found.is_file():
            raise Refused(f"{path} isn't a file." if found.exists() else f"{path} doesn't exist.")
        return found

    def folder(self, path: str) -> Path:
        found = self.content(path)
        if not found.is_dir():
            raise Refused(f"{path} isn't a folder." if found.exists() else f"There is no folder called {path}.")
        return found

    def movable(self, path: str) -> Path:
        """An existing entry that may be moved, copied or deleted as a whole."""
        found = self.entry(path)
        if not os.path.lexists(found):
            raise Refused(f"{path} doesn't exist.")
        if found == self.root:
            raise Refused("The workspace itself can't be moved, copied or deleted.")
        if any(protected.is_relative_to(found) for protected in self._protected):
            raise Refused(f"{path} holds Saychain's own data.")
        return found

    def hides(self, entry: os.DirEntry[str]) -> bool:
        return entry.name == LOCAL_TRASH or entry.path in self._protected_names

    def name(self, path: Path | str) -> str:
        """The path as callers know it: from the root, with forward slashes."""
        relative = os.fspath(path)[len(os.fspath(self.root)) :].lstrip(os.sep).replace(os.sep, "/")
        return printable(relative) or "."

    def _checked(self, real: Path, spelled: str) -> Path:
        if not real.is_relative_to(self.root):
            raise Refused(f"{spelled} is outside the workspace.")
        if LOCAL_TRASH in real.relative_to(self.root).parts or any(map(real.is_relative_to, self._protected)):
            raise Refused(f"{spelled} is Saychain's own data.")
        return real


def printable(name: str) -> str:
    """A file name need not be valid Unicode, but JSON must be."""
    return name if name.isascii() else name.encode(errors="replace").decode()


def kind_of(path: Path) -> Kind:
    return "folder" if path.is_dir() else "file"


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
