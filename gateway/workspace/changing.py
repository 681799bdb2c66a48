"""Tools that change the workspace. Each returns a receipt for `undo_change`, or null if there was nothing to do."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from gateway.workspace import disk
from gateway.workspace.ledger import Ledger
from gateway.workspace.sandbox import Refused, Sandbox, kind_of
from gateway.workspace.text import Text, decode

BACKUP_SUFFIX = ".backup"
Folder = Annotated[str | None, Field(description="An existing folder to put it in, under its own name.")]
Destination = Annotated[str | None, Field(description="Its whole new path, in place of `folder`.")]


class Changing:
    def __init__(self, sandbox: Sandbox, ledger: Ledger) -> None:
        self._sandbox, self._ledger = sandbox, ledger

    def create_directory(self, path: str) -> dict[str, Any]:
        """Create a folder, and any missing folders above it."""
        folder = self._sandbox.entry(path)
        return self._answer(folder, None if folder.is_dir() else self._ledger.create(folder, Path.mkdir))

    def write_file(self, path: str, content: str = "", overwrite: bool = False) -> dict[str, Any]:
        """Create a text file. An existing file is replaced only with `overwrite`."""
        target, data = self._sandbox.content(path), content.encode()
        if overwrite and target.exists():
            return self._answer(target, self._ledger.replace(self._sandbox.file(path), lambda _: data), replaced=True)
        return self._answer(target, self._ledger.create(target, lambda new: disk.write(new, data)), replaced=False)

    def append_file(self, path: str, content: str) -> dict[str, Any]:
        """Add a line to the end of a text file, creating the file if need be."""

        def extended(text: Text) -> str:
            gap = "" if not text.content or text.content.endswith(("\n", "\r")) else "\n"
            return text.content + text.in_its_style(gap + content.removesuffix("\n") + "\n")

        with self._ledger.lock:
            if not self._sandbox.content(path).exists():
                return self.write_file(path, extended(Text("", "utf-8")))
            return self._edit(path, extended)

    def replace_text(self, path: str, old: Annotated[str, Field(min_length=1)], new: str) -> dict[str, Any]:
        """Replace each occurrence of some text in a file, but not inside a longer word.

        Letter case is ignored when the text isn't there as written.
        """
        count = 0

        def replaced(text: Text) -> str:
            nonlocal count
            before, after = (r"(?<![^\W_])" * old[0].isalnum(), r"(?![^\W_])" * old[-1].isalnum())
            pattern = before + re.escape(text.in_its_style(old)) + after
            for flags in (re.NOFLAG, re.IGNORECASE):
                content, count = re.subn(pattern, lambda _: text.in_its_style(new), text.content, flags=flags)
                if count:
                    return content
            raise Refused(f"{path} doesn't contain {old}.")

        return self._edit(path, replaced) | {"count": count}

    def copy_file(self, source: str, folder: Folder = None, destination: Destination = None) -> dict[str, Any]:
        """Copy a file or a folder. Nothing is replaced."""
        original = self._sandbox.movable(source)
        target = self._target(original, folder, destination)
        receipt = None if target == original else self._ledger.create(target, lambda new: disk.copy(original, new))
        return self._answer(target, receipt, source=self._sandbox.name(original))

    def backup_file(self, source: str, folder: Folder = None) -> dict[str, Any]:
        """Copy a file or a folder to NAME.backup. If that is taken, the new one is NAME.backup.2, and so on."""
        original = self._sandbox.movable(source)
        first = (self._sandbox.folder(folder) if folder else original.parent) / (original.name + BACKUP_SUFFIX)
        with self._ledger.lock:
            target, number = first, 1
            while os.path.lexists(target):
                number += 1
                target = first.with_name(f"{first.name}.{number}")
            return self.copy_file(source, destination=str(target))

    def move_file(self, source: str, folder: Folder = None, destination: Destination = None) -> dict[str, Any]:
        """Move a file or a folder. Nothing is replaced."""
        original = self._sandbox.movable(source)
        target = self._target(original, folder, destination)
        self._sandbox.folder(self._sandbox.name(target.parent))
        if target != original and os.path.lexists(target):
            raise Refused(f"{self._sandbox.name(target)} already exists.")
        receipt = None if target == original else self._ledger.move(original, target)
        return self._answer(target, receipt, source=self._sandbox.name(original))

    def rename_file(self, source: str, name: str) -> dict[str, Any]:
        """Give a file or a folder a new name, where it is. Nothing is replaced."""
        if name in ("", ".", "..") or "/" in name or os.sep in name:
            raise Refused(f"{name or 'Nothing'} isn't a name for a file. To put it somewhere else, move it.")
        return self.move_file(source, destination=str(self._sandbox.movable(source).parent / name))

    def delete_file(self, path: str) -> dict[str, Any]:
        """Move a file or a folder to the trash."""
        entry = self._sandbox.movable(path)
        kind = kind_of(entry)
        return self._answer(entry, self._ledger.trash(entry)) | {"kind": kind}

    def _edit(self, path: str, edit: Callable[[Text], str]) -> dict[str, Any]:
        def rewrite(current: Path) -> bytes:
            text = decode(current.read_bytes())
            if text is None:
                raise Refused(f"{path} isn't a text file.")
            try:
                return text.encode(edit(text))
            except UnicodeEncodeError:
                raise Refused(f"{path} is saved as {text.encoding}, which can't hold that text.") from None

        file = self._sandbox.file(path)
        return self._answer(file, self._ledger.replace(file, rewrite))

    def _target(self, original: Path, folder: str | None, destination: str | None) -> Path:
        if folder is not None and destination is None:
            target = self._sandbox.entry(str(self._sandbox.folder(folder) / original.name))
        elif destination is not None and folder is None:
            target = self._sandbox.entry(destination)
        else:
            raise Refused("Give either a folder or a destination.")
        if original in target.parents:
            raise Refused(f"{self._sandbox.name(original)} can't go inside itself.")
        return target

    def _answer(self, path: Path, receipt: str | None, **more: Any) -> dict[str, Any]:
        return {"path": self._sandbox.name(path), "kind": kind_of(path), "receipt": receipt, **more}
