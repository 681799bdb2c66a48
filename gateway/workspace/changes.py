"""Tools that change the workspace. Each returns a receipt for `undo_change`, or null if there was nothing to do."""

from __future__ import annotations

import os
import posixpath
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from gateway.workspace import disk, formats
from gateway.workspace.apart import LARGE_BYTES, apart
from gateway.workspace.code.dictation import Dictation, Given
from gateway.workspace.code.editing import How
from gateway.workspace.code.source import Source
from gateway.workspace.inplace import version
from gateway.workspace.ledger import Ledger
from gateway.workspace.replacing import check_encoding, encoded, previewed, rewritten
from gateway.workspace.sandbox import Refused, Sandbox, kind_of
from gateway.workspace.text import Text, sample

BACKUP_SUFFIX = ".backup"
Old = Annotated[str, Field(min_length=1)]
Folder = Annotated[str | None, Field(description="An existing folder to put it in, under its own name.")]
Destination = Annotated[str | None, Field(description="Its whole new path, in place of `folder`.")]


class Previews:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def preview_replacement(self, path: str, old: Old, new: str, given: How = "exact") -> dict[str, Any]:
        """Tell what replace_text would do, and change nothing."""
        file = self._sandbox.file(path)
        info = file.stat()
        if info.st_size <= LARGE_BYTES:
            return previewed(file, path, old, new, given)
        return _large_preview((*version(info), info.st_ctime_ns), file, path, old, new, given)


@lru_cache(maxsize=8)
def _large_preview(state: tuple[int, ...], file: Path, name: str, old: str, new: str, given: Given) -> dict[str, Any]:
    """A call is weighed several times before it is made. `state` changes when the file does."""
    return apart(previewed, file, name, old, new, given)


class Changing:
    def __init__(self, sandbox: Sandbox, ledger: Ledger) -> None:
        self._sandbox, self._ledger = sandbox, ledger

    def create_directory(self, path: str) -> dict[str, Any]:
        """Create a folder, and any missing folders above it."""
        folder = self._sandbox.entry(path)
        return self._answer(folder, None if folder.is_dir() else self._ledger.create(folder, Path.mkdir))

    def write_file(self, path: str, content: str = "", overwrite: bool = False) -> dict[str, Any]:
        """Create a text file. An existing file is replaced only with `overwrite`, and keeps its encoding."""

        def in_its_encoding(current: Path) -> bytes:
            text = sample(current) or Text("")
            check_encoding(current, path, content)
            styled = text.in_its_style(content) if "\n" in text.content or "\r" in text.content else content
            return text.mark + encoded(text, styled.removeprefix("\ufeff") if text.mark else styled, path)

        target = self._sandbox.content(path)
        if content:
            formats.check_takes_text(target)
        if overwrite and target.exists():
            return self._answer(target, self._ledger.replace(self._sandbox.file(path), in_its_encoding), replaced=True)
        data = Text("").encode(content)
        return self._answer(target, self._ledger.create(target, lambda new: disk.write(new, data)), replaced=False)

    def append_file(self, path: str, content: str, given: How = "exact") -> dict[str, Any]:
        """Add a line to the end of a text file, creating the file if need be."""
        if given != "exact":
            content = "\n".join(Dictation(self._style_of(path), given).lines(content))
        line = content.removesuffix("\n").removesuffix("\r") + "\n"
        with self._ledger.lock:
            self._ledger.recover()
            if not self._sandbox.content(path).exists():
                return self.write_file(path, Text("").in_its_style(line))
            file = self._sandbox.file(path)
            formats.check_takes_text(file)
            text = sample(file)
            if text is None:
                raise Refused(f"{path} isn't a text file.")
            check_encoding(file, path, content)
            gap = "" if not text.content or text.content.endswith(("\n", "\r")) else text.newline
            receipt = self._ledger.append(file, text.encode(gap), encoded(text, text.in_its_style(line), path))
        return self._answer(file, receipt)

    def replace_text(self, path: str, old: Old, new: str, given: How = "exact") -> dict[str, Any]:
        """Replace each occurrence of some text in a file, but not inside a longer word.

        Letter case is ignored when the text isn't there as written, and the new text then takes the file's.
        """
        count = 0

        def rewrite(current: Path) -> bytes:
            nonlocal count
            data, count = apart(rewritten, current, path, old, new, given)
            return data

        file = self._sandbox.file(path)
        formats.check_takes_text(file)
        return self._answer(file, self._ledger.replace(file, rewrite)) | {"count": count}

    def copy_file(self, source: str, folder: Folder = None, destination: Destination = None) -> dict[str, Any]:
        """Copy a file or a folder. The copy of a link holds what the link leads to. Nothing is replaced."""
        original = self._sandbox.movable(source)
        target, name = self._target(original, folder, destination), self._sandbox.name(original)
        if target == original:
            return self._answer(target, None, source=name)
        real = self._sandbox.content(source)
        if not os.path.exists(real):
            raise Refused(f"{source} is a link that leads nowhere.")
        if self._sandbox.movable(self._sandbox.name(real)) in target.parents:
            raise Refused(f"{name} can't go inside itself.")
        formats.check_new_name(real, name, target)
        with self._ledger.lock, self._ledger.marks.following(real, target):
            receipt = self._ledger.create(target, lambda new: disk.copy(real, new, target))
        return self._answer(target, receipt, source=name)

    def backup_file(self, source: str, folder: Folder = None) -> dict[str, Any]:
        """Copy a file or a folder to NAME.backup. If that is taken, the new one is NAME.backup.2, and so on."""
        original = self._sandbox.movable(source)
        first = (self._sandbox.folder(folder) if folder else original.parent) / (original.name + BACKUP_SUFFIX)
        with self._ledger.lock:
            target, number = first, 1
            while os.path.lexists(target):
                number += 1
                target = first.with_name(f"{first.name}.{number}")
            return self.copy_file(source, destination=self._sandbox.name(target))

    def move_file(self, source: str, folder: Folder = None, destination: Destination = None) -> dict[str, Any]:
        """Move a file or a folder. Nothing is replaced."""
        original = self._sandbox.movable(source)
        target = self._target(original, folder, destination)
        self._sandbox.folder(self._sandbox.name(target.parent))
        stays = str(target) == str(original)  # On Windows, paths that differ in case are equal.
        if not stays and os.path.lexists(target) and not disk.is_same_entry(original, target):
            raise Refused(f"{self._sandbox.name(target)} already exists.")
        formats.check_new_name(original, self._sandbox.name(original), target)
        receipt = None if stays else self._ledger.move(original, target)
        return self._answer(target, receipt, source=self._sandbox.name(original))

    def rename_file(self, source: str, name: str = "", extension: str = "") -> dict[str, Any]:
        """Give a file or a folder a new name or a new extension, where it is. Nothing is replaced."""
        if extension and not name:
            name = f"{posixpath.splitext(self._sandbox.movable(source).name)[0]}.{extension.removeprefix('.')}"
        if name in ("", ".", "..") or "/" in name or os.sep in name:
            raise Refused(f"{name or 'Nothing'} isn't a name for a file. To put it somewhere else, move it.")
        folder = self._sandbox.name(self._sandbox.movable(source).parent)
        return self.move_file(source, destination=posixpath.join(folder, name))

    def delete_file(self, path: str) -> dict[str, Any]:
        """Move a file or a folder to the trash."""
        entry = self._sandbox.movable(path)
        kind = kind_of(entry)
        return self._answer(entry, self._ledger.trash(entry)) | {"kind": kind}

    def _style_of(self, path: str) -> Source:
        """What tells how a dictated line is written there. Of a large file, its start and its end will do."""
        if not self._sandbox.content(path).exists():
            return Source(path, Text(""))
        file = self._sandbox.file(path)
        if file.stat().st_size <= LARGE_BYTES:
            return Source.open(self._sandbox, path)
        return Source(self._sandbox.name(file), sample(file) or Text(""))

    def _target(self, original: Path, folder: str | None, destination: str | None) -> Path:
        if folder is not None and destination is None:
            target = self._sandbox.entry(self._sandbox.name(self._sandbox.folder(folder) / original.name))
        elif destination is not None and folder is None:
            target = self._sandbox.entry(destination)
        else:
            raise Refused("Give either a folder or a destination.")
        if original in target.parents:
            raise Refused(f"{self._sandbox.name(original)} can't go inside itself.")
        return target

    def _answer(self, path: Path, receipt: str | None, **more: Any) -> dict[str, Any]:
        return {"path": self._sandbox.name(path), "kind": kind_of(path), "receipt": receipt, **more}
