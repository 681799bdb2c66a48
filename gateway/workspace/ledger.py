"""Every change to the workspace, made so that it can be taken back.

A change is prepared out of sight, its receipt and before-image are made durable, and then one rename makes it
happen. So a crash leaves it either done or not begun. Each change has a folder in the trash, holding:

    receipt.json   what the change was
    staged         new content, until it is renamed into place
    before         what was deleted or overwritten
    after          what an undo took away
"""

from __future__ import annotations

import hashlib
import os
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from gateway.workspace import disk
from gateway.workspace.sandbox import LOCAL_TRASH, Refused, Sandbox

CALL_ID: ContextVar[str | None] = ContextVar("call_id", default=None)
"""The caller's name for the current call. It decides the receipt's id, so a lost answer can be looked up."""


class Receipt(BaseModel):
    format: Literal[1] = 1
    id: str
    action: Literal["created", "replaced", "trashed", "moved"]
    workspace: str
    path: str
    source: str | None = None
    digest: str | None = None
    """Of `path`, just after the change."""
    vault: str | None = None
    """Where its files are kept, from the workspace root, when they can't be renamed into the trash."""
    time: float


def receipt_id(call_id: str) -> str:
    return hashlib.sha256(call_id.encode()).hexdigest()[:24]


class Ledger:
    def __init__(self, sandbox: Sandbox, trash: Path) -> None:
        self._sandbox, self._trash = sandbox, trash
        self.lock = threading.RLock()
        """Held through a change. Take it before reading what the change will be based on."""
        trash.mkdir(parents=True, exist_ok=True, mode=0o700)

    def create(self, path: Path, build: Callable[[Path], None]) -> str:
        """`build` makes the new thing at the path it is given. Missing folders above it appear with it."""
        with self.lock:
            top = self._topmost_missing(path)
            with self._change("created", top) as (receipt, vault):
                made = vault / "staged" / path.relative_to(top)
                made.parent.mkdir(parents=True, exist_ok=True)
                build(made)
                receipt.digest = disk.content_digest(vault / "staged")
                self._commit(receipt)
                disk.rename_new(vault / "staged", top)
        return receipt.id

    def replace(self, path: Path, rewrite: Callable[[Path], bytes]) -> str:
        """`rewrite` is given the file as it is, and returns what it should hold."""
        with self._change("replaced", path) as (receipt, vault):
            if not os.access(path, os.W_OK):
                raise Refused(f"{receipt.path} is read-only.")
            seen = disk.quick_digest(path)
            disk.copy(path, vault / "before")
            disk.write(vault / "staged", rewrite(vault / "before"))
            for image in ("before", "staged"):
                _take_identity(path, vault / image)
            receipt.digest = disk.content_digest(vault / "staged")
            self._commit(receipt)
            if disk.quick_digest(path) != seen:
                raise Refused(f"Something else is writing to {receipt.path}.")
            disk.rename_over(vault / "staged", path)
        return receipt.id

    def trash(self, path: Path) -> str:
        with self._change("trashed", path) as (receipt, vault):
            self._commit(receipt)
            disk.rename_new(path, vault / "before")
        return receipt.id

    def move(self, source: Path, target: Path) -> str:
        with self._change("moved", target) as (receipt, _):
            receipt.source, receipt.digest = self._sandbox.name(source), disk.quick_digest(source)
            self._commit(receipt)
            disk.rename_new(source, target)
        return receipt.id

    def undo(self, change: str) -> Receipt:
        """Safe to repeat. Raises Refused, and touches nothing, if later work would be lost."""
        with self.lock:
            receipt = self._load(change)
            path, vault = self._sandbox.entry(receipt.path), self._vault_of(receipt)
            match receipt.action:
                case "created" if not os.path.lexists(vault / "after"):
                    _require_unchanged(receipt, disk.content_digest, path)
                    disk.rename_new(path, vault / "after")
                case "replaced" if os.path.lexists(vault / "before"):
                    _require_unchanged(receipt, disk.content_digest, path)
                    disk.copy(path, vault / "after")
                    disk.rename_over(vault / "before", path)
                case "trashed" if os.path.lexists(vault / "before"):
                    self._put_back(vault / "before", path)
                case "moved":
                    assert receipt.source is not None
                    source = self._sandbox.entry(receipt.source)
                    if os.path.lexists(path) or not os.path.lexists(source):
                        _require_unchanged(receipt, disk.quick_digest, path)
                        self._put_back(path, source)
            return receipt

    def _put_back(self, kept: Path, path: Path) -> None:
        if os.path.lexists(path):
            raise Refused(f"Something new is at {self._sandbox.name(path)}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.rename_new(kept, path)

    def _topmost_missing(self, path: Path) -> Path:
        if os.path.lexists(path):
            raise Refused(f"{self._sandbox.name(path)} already exists.")
        while not os.path.lexists(path.parent):
            path = path.parent
        if not path.parent.is_dir():
            raise Refused(f"{self._sandbox.name(path.parent)} isn't a folder.")
        return path

    @contextmanager
    def _change(
        self, action: Literal["created", "replaced", "trashed", "moved"], path: Path
    ) -> Iterator[tuple[Receipt, Path]]:
        with self.lock:
            receipt = Receipt(
                id=receipt_id(CALL_ID.get() or secrets.token_hex(16)),
                action=action,
                workspace=str(self._sandbox.root),
                path=self._sandbox.name(path),
                vault=None if action == "moved" else self._local_vault(path.parent),
                time=time.time(),
            )
            folder, vault = self._trash / receipt.id, self._vault_of(receipt)
            if folder.exists():
                raise Refused("That call has been made before.")
            folder.mkdir()
            try:
                vault.mkdir(exist_ok=True)
                yield receipt, vault
            except BaseException:
                if not self._happened(receipt):
                    shutil.rmtree(vault, ignore_errors=True)
                    shutil.rmtree(folder, ignore_errors=True)
                raise

    def _happened(self, receipt: Receipt) -> bool:
        """Whether the change's one rename took place."""
        if not (self._trash / receipt.id / "receipt.json").exists():
            return False
        vault = self._vault_of(receipt)
        match receipt.action:
            case "trashed":
                return os.path.lexists(vault / "before")
            case "moved":
                return not os.path.lexists(self._sandbox.root / (receipt.source or ""))
            case _:
                return not os.path.lexists(vault / "staged")

    def _local_vault(self, folder: Path) -> str | None:
        if disk.can_rename_between(folder, self._trash):
            return None
        while folder != self._sandbox.root and disk.can_rename_between(folder, folder.parent):
            folder = folder.parent
        local = folder / LOCAL_TRASH
        if not local.exists():
            local.mkdir(mode=0o700)
            (local / ".gitignore").write_text("*\n")
        return self._sandbox.name(local)

    def _vault_of(self, receipt: Receipt) -> Path:
        return (Path(receipt.workspace, receipt.vault) if receipt.vault else self._trash) / receipt.id

    def _commit(self, receipt: Receipt) -> None:
        folder, vault = self._trash / receipt.id, self._vault_of(receipt)
        if vault != folder:
            disk.sync(vault)
            disk.sync(vault.parent)
        disk.write(folder / "receipt.tmp", receipt.model_dump_json().encode())
        disk.rename_over(folder / "receipt.tmp", folder / "receipt.json")
        disk.sync(self._trash)

    def _load(self, change: str) -> Receipt:
        file = self._trash / change / "receipt.json"
        if not change.isalnum() or not file.exists():
            raise Refused("The trash no longer has a record of that change.")
        receipt = Receipt.model_validate_json(file.read_bytes())
        if receipt.workspace != str(self._sandbox.root):
            raise Refused(f"That change was made in another workspace, {receipt.workspace}.")
        return receipt


def _require_unchanged(receipt: Receipt, digest: Callable[[Path], str], path: Path) -> None:
    if not os.path.lexists(path):
        raise Refused(f"{receipt.path} is no longer there.")
    if digest(path) != receipt.digest:
        raise Refused(f"{receipt.path} has changed since.")


def _take_identity(model: Path, path: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, model.stat().st_uid, model.stat().st_gid)
    shutil.copymode(model, path)
