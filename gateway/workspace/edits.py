"""Edits and their undoing. They are made in place, so unlike a rename they can be cut off half way.

The old and new bytes are made durable first, and a marker names the edit for as long as the file is being written.
Whoever finds a marker left behind compares the file with those bytes, and settles the edit as made or not made.
"""

from __future__ import annotations

import hashlib
import logging
import mmap
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from gateway.workspace import disk, inplace
from gateway.workspace.receipts import Addition, Receipt, Receipts
from gateway.workspace.sandbox import Refused, Sandbox

log = logging.getLogger("saychain.workspace")
_UNDO = ".undo"
_CONTEXT_BYTES = 4096


class Edits:
    def __init__(self, sandbox: Sandbox, receipts: Receipts, markers: Path) -> None:
        self._sandbox, self._receipts, self._markers = sandbox, receipts, markers
        markers.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Another process may share the home, and its marker isn't one that was left behind.
        self.lock = FileLock(markers / ".lock")

    def replace(self, receipt: Receipt, path: Path, rewrite: Callable[[Path], bytes]) -> None:
        vault, seen = self._receipts.vault(receipt), _writable(receipt, path)
        _keep(path, vault / "before")
        data = rewrite(vault / "before")
        disk.write(vault / "staged", data)
        shutil.copymode(path, vault / "staged")
        receipt.digest = disk.content_digest(vault / "staged")
        self._receipts.commit(receipt)
        with self._marked(receipt, undoing=False):
            inplace.rewrite(path, seen, 0, data)

    def append(self, receipt: Receipt, path: Path, gap: bytes, line: bytes) -> None:
        """`gap` ends the file's last line, if that is open."""
        seen, data = _writable(receipt, path), gap + line
        disk.write(self._receipts.vault(receipt) / "staged", data)
        receipt.addition = Addition(offset=seen.st_size, size=len(data), gap=len(gap), mtime_ns=seen.st_mtime_ns)
        receipt.digest = _digest(path, seen.st_size, data)
        self._receipts.commit(receipt)
        with self._marked(receipt, undoing=False):
            self._landed(receipt, path, inplace.append(path, data), data)

    def undo(self, receipt: Receipt, path: Path) -> None:
        vault, seen = self._receipts.vault(receipt), _writable(receipt, path)
        kept = vault / ("tail" if receipt.addition else "after")
        disk.remove(kept)  # From an undo that was cut off.
        if receipt.addition:
            disk.write(kept, inplace.read(path, receipt.addition.offset))
        else:
            _keep(path, kept)
        disk.sync(vault)
        offset, data = self._outcome(receipt, undoing=True)
        with self._marked(receipt, undoing=True):
            if not is_intact(receipt, path):
                raise inplace.Busy
            inplace.rewrite(path, seen, offset, data)

    def recover(self) -> None:
        """Settle this workspace's edits that were cut off."""
        if not any(marker.stem.isalnum() for marker in self._markers.iterdir()):
            return
        with self.lock:
            for marker in [marker for marker in self._markers.iterdir() if marker.stem.isalnum()]:
                receipt = self._receipts.find(marker.stem)
                try:
                    if receipt is None:
                        marker.unlink()
                    elif self._receipts.is_here(receipt):
                        self._settle(receipt, undoing=marker.suffix == _UNDO)
                except OSError as error:
                    log.error(
                        "An edit of %s was cut off, and can't be finished yet: %s", receipt and receipt.path, error
                    )

    def is_unsettled(self, receipt: Receipt) -> bool:
        return any(self._marker(receipt, undoing).exists() for undoing in (False, True))

    @contextmanager
    def _marked(self, receipt: Receipt, undoing: bool) -> Iterator[None]:
        with self.lock:
            try:
                disk.write(self._marker(receipt, undoing), b"")
                disk.sync(self._markers)
                yield
                self._close(receipt, undoing, "done")
            except inplace.Busy:
                self._close(receipt, undoing, "not begun")
                raise Refused(f"Something else is writing to {receipt.path}.") from None
            except OSError as error:
                try:
                    self._settle(receipt, undoing)
                except OSError:
                    raise Refused(
                        f"{error.strerror}, and {receipt.path} may be half written. I will finish it when I can."
                    ) from error
                raise

    def _settle(self, receipt: Receipt, undoing: bool) -> None:
        if self._receipts.in_effect(receipt) is (not undoing):  # Only the marker was left.
            self._clear(receipt, undoing)
            return
        try:
            path = self._sandbox.file(receipt.path)
        except Refused:
            self._close(receipt, undoing, "unknown")
            return
        if receipt.addition and not undoing:
            self._close(receipt, undoing, self._find_addition(receipt, receipt.addition, path))
            return
        offset, new = self._outcome(receipt, undoing)
        old = self._receipts.vault(receipt) / ("tail" if receipt.addition else "after" if undoing else "before")
        if not old.exists():  # It had been given up.
            self._clear(receipt, undoing)
            return
        progress = inplace.progress(inplace.read(path, offset), old.read_bytes(), new)
        if progress == "torn":
            inplace.finish(path, offset, new)
        self._close(receipt, undoing, "done" if progress == "torn" else progress)

    def _find_addition(self, receipt: Receipt, addition: Addition, path: Path) -> inplace.Progress:
        data, size = (self._receipts.vault(receipt) / "staged").read_bytes(), path.stat().st_size
        if size <= addition.offset:
            return "not begun" if size == addition.offset else "unknown"
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
            offset = whole.find(data, addition.offset)
        if offset < 0:
            start = inplace.read(path, addition.offset, len(data))
            if not data.startswith(start):
                return "not begun"
            offset = inplace.append(path, data[len(start) :]) - len(start)
        self._landed(receipt, path, offset, data)
        return "done"

    def _landed(self, receipt: Receipt, path: Path, offset: int, data: bytes) -> None:
        if receipt.addition and receipt.addition.offset != offset:  # Another program got in first.
            receipt.addition.offset, receipt.addition.mtime_ns = offset, None
            receipt.digest = _digest(path, offset, data)
            self._receipts.commit(receipt)

    def _outcome(self, receipt: Receipt, undoing: bool) -> tuple[int, bytes]:
        """An offset, and all that is to follow it."""
        vault, addition = self._receipts.vault(receipt), receipt.addition
        if addition is None:
            return 0, (vault / ("before" if undoing else "staged")).read_bytes()
        tail = (vault / "tail").read_bytes() if (vault / "tail").exists() else b""
        later = tail[addition.size :]
        # Without the gap, a line that was added since would run on from the one before ours.
        return addition.offset, later and tail[: addition.gap] + later

    def _close(self, receipt: Receipt, undoing: bool, progress: inplace.Progress) -> None:
        """One entry in the vault comes or goes, and that decides what the receipt says."""
        vault = self._receipts.vault(receipt)
        if progress == "unknown":
            (vault / "doubt").touch()
        elif progress == "done" and undoing:
            self._turn_back_time(receipt)
            if receipt.addition:
                (vault / "after").touch()
            else:
                (vault / "before").unlink()
        elif progress == "done":
            (vault / "staged").unlink()
        elif undoing and not receipt.addition:
            (vault / "after").unlink()
        disk.sync(vault)
        self._clear(receipt, undoing)

    def _clear(self, receipt: Receipt, undoing: bool) -> None:
        if self._receipts.in_effect(receipt) is not None:
            (self._receipts.vault(receipt) / "tail").unlink(missing_ok=True)
        self._marker(receipt, undoing).unlink(missing_ok=True)
        disk.sync(self._markers)

    def _turn_back_time(self, receipt: Receipt) -> None:
        """Only if the file is all as it was. The undo of an earlier move compares times."""
        path = self._sandbox.entry(receipt.path)
        if receipt.addition:
            size, mtime_ns = receipt.addition.offset, receipt.addition.mtime_ns
        else:
            before = (self._receipts.vault(receipt) / "before").stat()
            size, mtime_ns = before.st_size, before.st_mtime_ns
        if mtime_ns is not None and path.stat().st_size == size:
            inplace.set_time(path, mtime_ns)

    def _marker(self, receipt: Receipt, undoing: bool) -> Path:
        return self._markers / (receipt.id + _UNDO if undoing else receipt.id)


def is_intact(receipt: Receipt, path: Path) -> bool:
    """Whether the file still holds what the edit wrote. Anything may follow a line that was added."""
    if path.is_symlink() or not path.is_file():
        return False
    if receipt.addition is None:
        return disk.content_digest(path) == receipt.digest
    offset = receipt.addition.offset
    return _digest(path, offset, inplace.read(path, offset, receipt.addition.size)) == receipt.digest


def _digest(path: Path, offset: int, data: bytes) -> str:
    """Of added bytes and what leads up to them, so that the same bytes in a rewritten file aren't taken for them."""
    start = max(0, offset - _CONTEXT_BYTES)
    return hashlib.sha256(inplace.read(path, start, offset - start) + data).hexdigest()


def _writable(receipt: Receipt, path: Path) -> os.stat_result:
    if not os.access(path, os.W_OK):
        raise Refused(f"{receipt.path} is read-only.")
    return path.stat()


def _keep(path: Path, copy: Path) -> None:
    disk.copy(path, copy)
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(copy, path.stat().st_uid, path.stat().st_gid)
    shutil.copymode(path, copy)
