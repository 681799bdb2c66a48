"""File operations that are durable, and never replace by accident.

Each names a fault point before and after it, as an audit event, where tests kill the process or fill the disk.
"""

from __future__ import annotations

import ctypes
import errno
import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_AT_FDCWD, _RENAME_NOREPLACE, _RENAME_EXCL = -100, 1, 4
_LIBC = None if sys.platform == "win32" else ctypes.CDLL(None, use_errno=True)


@contextmanager
def _fault_points(name: str) -> Iterator[None]:
    sys.audit("saychain.fault_point", f"before {name}")
    yield
    sys.audit("saychain.fault_point", f"after {name}")


@_fault_points("rename")
def rename_new(source: Path, target: Path) -> None:
    """Rename durably. Raises FileExistsError, atomically where the system can, if the target is taken."""
    old, new = os.fsencode(source), os.fsencode(target)
    if hasattr(_LIBC, "renameat2") and _LIBC:
        code = _LIBC.renameat2(_AT_FDCWD, old, _AT_FDCWD, new, _RENAME_NOREPLACE) and ctypes.get_errno()
    elif hasattr(_LIBC, "renamex_np") and _LIBC:
        code = _LIBC.renamex_np(old, new, _RENAME_EXCL) and ctypes.get_errno()
    else:
        code = errno.ENOSYS
    if code in (errno.ENOSYS, errno.EINVAL, errno.ENOTSUP):
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
        os.rename(source, target)
    elif code:
        raise OSError(code, os.strerror(code), str(target))
    sync(target.parent)
    if source.parent != target.parent:
        sync(source.parent)


@_fault_points("replace")
def rename_over(source: Path, target: Path) -> None:
    os.replace(source, target)
    sync(target.parent)


def can_rename_between(first: Path, second: Path) -> bool:
    """Two mounts of one device refuse renames too. Linux says so before it finds that the name is missing."""
    if first.stat().st_dev != second.stat().st_dev:
        return False
    absent = f".saychain-{os.urandom(8).hex()}"
    try:
        os.rename(first / absent, second / absent)
    except OSError as error:
        return error.errno != errno.EXDEV
    return True


@_fault_points("write")
def write(path: Path, data: bytes) -> None:
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def sync(path: Path) -> None:
    if sys.platform == "win32":  # It can't open a folder, nor flush a file that is open for reading.
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@_fault_points("copy")
def copy(source: Path, target: Path) -> None:
    """Copy a file, a link or a tree, with modes and times. Links are copied as links."""
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True)
    else:
        shutil.copy2(source, target, follow_symlinks=False)
    for path, info in _entries(target):
        if not stat.S_ISLNK(info.st_mode):
            sync(path)


def remove(path: Path) -> None:
    """For good, so only for what is in the trash."""
    if path.is_dir() and not path.is_symlink():
        for inner, info in _entries(path):
            if stat.S_ISDIR(info.st_mode) and info.st_mode & stat.S_IRWXU != stat.S_IRWXU:
                inner.chmod(stat.S_IRWXU)
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def size(top: Path) -> int:
    return sum(info.st_size for _, info in _entries(top))


def content_digest(top: Path) -> str:
    """Changes when any name, mode or byte below `top` does."""
    digest = hashlib.sha256()
    for path, info in _entries(top):
        digest.update(repr((str(path.relative_to(top)), info.st_mode)).encode())
        if stat.S_ISLNK(info.st_mode):
            digest.update(os.fsencode(os.readlink(path)))
        elif stat.S_ISREG(info.st_mode):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def quick_digest(top: Path) -> str:
    """Like `content_digest`, but from sizes and times, so that no file is read."""
    digest = hashlib.sha256()
    for path, info in _entries(top):
        state = (info.st_size, info.st_mtime_ns) if stat.S_ISREG(info.st_mode) else ()
        digest.update(repr((str(path.relative_to(top)), info.st_mode, state)).encode())
    return digest.hexdigest()


def _entries(top: Path) -> Iterator[tuple[Path, os.stat_result]]:
    pending = [top]
    while pending:
        path = pending.pop()
        info = path.lstat()
        yield path, info
        if stat.S_ISDIR(info.st_mode):
            pending += sorted(path.iterdir())
