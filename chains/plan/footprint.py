"""Which paths a call reads and changes, to tell whether two calls can disturb each other."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from chains.model import Json
from chains.plan.catalog import ToolSpec

ANYWHERE = "."


def is_within(path: str, folder: str) -> bool:
    return folder in (ANYWHERE, path) or path.startswith(folder + "/")


@dataclass(frozen=True)
class Footprint:
    server: str
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    confined: bool = False

    def shared_path(self, other: Footprint) -> str | None:
        """A path that one of the two changes and the other uses."""
        if self.server != other.server:
            # Path names mean nothing across servers, but a call that may change anything may change theirs.
            return (
                ANYWHERE if ANYWHERE in self.writes + other.writes and not (self.confined or other.confined) else None
            )
        pairs = ((self.writes, other.reads + other.writes), (other.writes, self.reads))
        for written, used in pairs:
            for changed in written:
                for path in used:
                    if is_within(path, changed) or is_within(changed, path):
                        return max(path, changed, key=len)
        return None


def footprint(spec: ToolSpec, arguments: Json, pending: Iterable[str] = ()) -> Footprint:
    """`pending` names arguments whose values aren't known yet: they could be any path."""
    traits, later = spec.traits, set(pending)
    if traits.reads is None and not (traits.changes or traits.removes or traits.produces):
        return Footprint(spec.server, (ANYWHERE,), () if traits.read_only else (ANYWHERE,), traits.confined)

    def paths(names: Iterable[str]) -> list[str]:
        return [str(arguments.get(name, ANYWHERE)) for name in names]

    writes = paths(traits.changes + traits.removes)
    if product := traits.produces:
        unknown = later & {product.at, product.of, product.into, product.named, product.extension}
        writes.append(ANYWHERE if unknown else product.path(arguments) or ANYWHERE)
    return Footprint(spec.server, tuple(paths(traits.reads or ())), tuple(writes), traits.confined)


def outermost(paths: list[Any]) -> list[Any]:
    """Without those that lie inside another of them."""
    named = {path for path in paths if isinstance(path, str)}

    def is_inside(path: Any) -> bool:
        return isinstance(path, str) and any(str(folder) in named for folder in PurePosixPath(path).parents)

    return [path for path in paths if not is_inside(path)]
