"""Tools about the trash, and about past changes."""

from __future__ import annotations

import os
import posixpath
import re
from typing import Annotated, Any

from pydantic import Field

from gateway.workspace.finding import SECONDS_A_DAY
from gateway.workspace.ledger import Ledger
from gateway.workspace.receipts import Image, Receipt, receipt_id
from gateway.workspace.sandbox import Refused, Sandbox, kind_of


class TrashViews:
    def __init__(self, sandbox: Sandbox, ledger: Ledger) -> None:
        self._sandbox, self._ledger = sandbox, ledger

    def list_trash(self) -> dict[str, Any]:
        """List what was deleted, overwritten or undone in this workspace, newest first."""
        items = [
            {
                "id": f"{receipt.id}-{image}",
                "path": receipt.path,
                "kind": kind_of(self._ledger.receipts.vault(receipt) / image),
                "reason": "undone" if image == "after" else "deleted" if receipt.action == "trashed" else "overwritten",
                "time": receipt.time,
            }
            for receipt, image in _kept(self._sandbox, self._ledger)
        ]
        return {"items": items, "count": len(items)}

    def find_change(self, call_id: str) -> dict[str, Any]:
        """Tell whether the call with this id made a change that still stands, and what would hinder undoing it."""
        with self._ledger.lock:  # If the call is still at work, wait for it.
            receipt = self._ledger.receipts.find(receipt_id(call_id))
            if receipt is None:
                self._ledger.given_up.append(receipt_id(call_id))
                return {"inEffect": False, "obstacle": "The trash no longer has a record of that change."}
            result = {"path": receipt.path, "source": receipt.source, "receipt": receipt.id}
            return {
                "inEffect": self._ledger.receipts.in_effect(receipt),
                "result": result,
                "obstacle": self._ledger.obstacle(receipt),
            }


class TrashChanges:
    def __init__(self, sandbox: Sandbox, ledger: Ledger) -> None:
        self._sandbox, self._ledger = sandbox, ledger

    def restore_file(
        self,
        item: Annotated[str, Field(description="An id from list_trash, or a name: then the newest of that name.")],
        destination: Annotated[str | None, Field(description="Where to put it, if not where it was.")] = None,
    ) -> dict[str, Any]:
        """Bring something back from the trash. Nothing is replaced."""
        with self._ledger.lock:
            kept = _kept(self._sandbox, self._ledger)
            found = [(r, image) for r, image in kept if item in (f"{r.id}-{image}", r.path)]
            found = found or [(r, image) for r, image in kept if _plain(item) in _names_of(r.path)]
            paths = list(dict.fromkeys(receipt.path for receipt, _ in found))
            if len(paths) != 1:
                raise Refused(
                    f"The trash has {' and '.join(paths[:4])}. Say which." if paths else f"{item} isn't in the trash."
                )
            receipt, image = found[0]
            target = self._sandbox.entry(destination or receipt.path)
            if os.path.lexists(target):
                raise Refused(f"{self._sandbox.name(target)} already exists. Restore it under another name.")
            self._sandbox.folder(self._sandbox.name(target.parent))
            made = self._ledger.move(self._ledger.receipts.vault(receipt) / image, target, (receipt.id, image))
        return {"path": self._sandbox.name(target), "kind": kind_of(target), "receipt": made}

    def undo_change(self, receipt: str) -> dict[str, Any]:
        """Take back the change that gave this receipt, unless its target has changed since."""
        undone = self._ledger.undo(receipt)
        return {"action": undone.action, "path": undone.source or undone.path}

    def prune_trash(self, kept_days: Annotated[float, Field(gt=0)]) -> dict[str, Any]:
        """Remove for good what has been in the trash longer than this, and report the bytes that are left."""
        with self._ledger.lock:
            return {"bytes": self._ledger.receipts.prune(kept_days * SECONDS_A_DAY)}


def _kept(sandbox: Sandbox, ledger: Ledger) -> list[tuple[Receipt, Image]]:
    kept: list[tuple[Receipt, Image]] = []
    for receipt in sorted(ledger.receipts, key=lambda receipt: -receipt.time):
        if receipt.workspace == str(sandbox.root) and receipt.action != "moved":
            image: Image = "before" if ledger.receipts.in_effect(receipt) else "after"
            if os.path.lexists(ledger.receipts.vault(receipt) / image):
                kept.append((receipt, image))
    return kept


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold() or name


def _names_of(path: str) -> set[str]:
    name = posixpath.basename(path)
    return {_plain(form) for form in (path, name, posixpath.splitext(name)[0])}
