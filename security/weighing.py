"""Raise a call's risk by what its targets really are: a secret, a config, a large tree, or beyond undo."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import Protocol

from chains.execution.approval import Flag, ResolvedCall
from chains.model import Frozen
from chains.plan.catalog import Catalog, RiskLevel, ToolSpec, highest
from chains.plan.references import join_path
from chains.undo.before_images import Images, Previewed
from security.sensitive import is_secret_path, is_wiring_folder, is_wiring_path


class Measure(Frozen):
    files: int | None = None
    """How many files the folders among some paths hold. None if there is no folder."""
    real: tuple[str, ...] = ()
    """Where the paths lead, through any links."""


class Surveyor(Protocol):
    async def measure(self, server: str, paths: list[str]) -> Measure: ...

    async def secrets_among(self, paths: list[str]) -> list[str]:
        """Those that the workspace server knows to lead to a secret, under whatever name."""

    async def mark_secrets(self, paths: list[str]) -> bool:
        """Have it count these as secrets from now on. False if it couldn't."""


_WORD = re.compile(r""""([^"]+)"|'([^']+)'|([^\s"'=@<>|;&]+)""")
_MOST_WORDS = 200


class Scales:
    def __init__(
        self, catalog: Catalog, images: Images, surveyor: Surveyor, tree_files: int, own_files: Iterable[str]
    ) -> None:
        """`own_files` are the names of Saychain's configs, and of the folders that hold them."""
        self.images, self._own_files = images, {name.casefold() for name in own_files}
        self._catalog, self._surveyor, self._tree_files = catalog, surveyor, tree_files

    async def weigh(self, call: ResolvedCall) -> ResolvedCall:
        spec = self._catalog[call.server, call.tool]
        flags: set[Flag] = set()
        removed = _paths(call, spec.traits.removes)
        measure = await self._surveyor.measure(call.server, removed) if removed else Measure()
        files = measure.files
        if files:
            flags.add("tree")
        if await self._exposes_a_secret(call, spec):
            flags.add("secret")
        if any(map(_holds_wiring, [*removed, *measure.real])) or await self._rewires(call, spec):
            flags.add("wiring")
        if spec.traits.before and not (call.resolved and (await self.images.before(spec, call.arguments)).undoable):
            flags.add("irreversible")
        # A preview reads its target, which for a secret has yet to be approved.
        may_preview = call.resolved and "secret" not in flags
        seen = await self.images.preview(spec, call.arguments) if may_preview else Previewed()
        if seen.read_back or seen.denied_with:
            call = call.model_copy(update={"read_back": seen.read_back, "denied_with": seen.denied_with})
        weighty = bool(flags - {"tree"} or seen.read_back) or (files or 0) > self._tree_files
        least = RiskLevel.HIGH if weighty and not spec.risk_is_lowered else RiskLevel.LOW
        return call.model_copy(
            update={"risk": highest([call.risk, least]), "flags": call.flags | flags, "files": files}
        )

    async def writes_to_a_secret(self, call: ResolvedCall) -> bool:
        """Then the text that it is given is one."""
        traits = self._catalog[call.server, call.tool].traits
        has_text = bool(call.arguments.keys() - traits.path_arguments)
        return has_text and await self._any_secret(_paths(call, traits.changes + traits.reveals))

    async def near_secrets(self, calls: list[ResolvedCall]) -> set[int]:
        """Those, by index, whose target is a secret. If one is copied or moved, any target may be by its turn."""
        targets, sources = dict[int, list[str]](), list[str]()
        for call in calls:
            traits = self._catalog[call.server, call.tool].traits
            targets[call.index] = _paths(call, traits.changes + traits.reveals)
            sources += _paths(call, (traits.produces.of,)) if traits.produces and traits.produces.of else []
        paths = [*sources, *(path for some in targets.values() for path in some)]
        secrets = {*filter(is_secret_path, paths), *(await self._surveyor.secrets_among(paths) if paths else ())}
        return {index for index, some in targets.items() if not secrets.isdisjoint([*some, *sources])}

    async def mark_written(self, call: ResolvedCall) -> bool:
        """What it writes holds a secret. False if that couldn't be noted."""
        written = _written(call, self._catalog[call.server, call.tool])
        return not written or await self._surveyor.mark_secrets(written)

    async def _rewires(self, call: ResolvedCall, spec: ToolSpec) -> bool:
        written = _written(call, spec)
        real = (await self._surveyor.measure(call.server, written)).real if written else ()
        # A server that says where paths lead is our own, which keeps out of the home. Another's could lead anywhere.
        names = (part.casefold() for path in ([] if real else written) for part in _telling_parts(path))
        may_be_a_tree = spec.traits.produces is not None and spec.traits.produces.kind is None
        is_wiring = _holds_wiring if may_be_a_tree else is_wiring_path
        return any(map(is_wiring, [*written, *real])) or not self._own_files.isdisjoint(names)

    async def _exposes_a_secret(self, call: ResolvedCall, spec: ToolSpec) -> bool:
        product = spec.traits.produces
        sources = _paths(call, (product.of,)) if product and product.of else []
        # The copy of a link holds what the link leads to.
        sources += (await self._surveyor.measure(call.server, sources)).real if sources else ()
        if product and any(map(is_secret_path, sources)):
            # Under a plain name, other programs won't know it for one: git may no longer ignore it.
            return not is_secret_path(product.path(call.arguments) or "")
        if spec.traits.program and spec.traits.program_line:
            return await self._names_a_secret(call, spec.traits.program_line)
        paths = _paths(call, spec.traits.reveals)
        # As in git's REVISION:PATH.
        return await self._any_secret([*paths, *(path.rpartition(":")[2] for path in paths if ":" in path)])

    async def _names_a_secret(self, call: ResolvedCall, line: str) -> bool:
        """A bare word such as "token" only counts if there is such a file."""
        words = list(map("".join, _WORD.findall(str(call.arguments.get(line, "")))))[:_MOST_WORDS]
        if any(is_secret_path(word) for word in words if word.startswith((".", "/", "~"))):
            return True
        folders = [".", *(str(value) for name, value in call.arguments.items() if name != line)]
        return bool(await self._surveyor.secrets_among([join_path(one, word) for one in folders for word in words]))

    async def _any_secret(self, paths: list[str]) -> bool:
        return any(map(is_secret_path, paths)) or bool(paths and await self._surveyor.secrets_among(paths))


def _holds_wiring(path: str) -> bool:
    return is_wiring_path(path) or is_wiring_folder(path)


def _written(call: ResolvedCall, spec: ToolSpec) -> list[str]:
    made = spec.traits.produces.path(call.arguments) if spec.traits.produces else None
    return list(dict.fromkeys([*_paths(call, spec.traits.changes), *filter(None, [made])]))


def _telling_parts(path: str) -> list[str]:
    """Its name, and "packs" or "workflows" if it is in such a folder."""
    *folders, name = posixpath.normpath(path.replace("\\", "/")).split("/")
    return [name, *(folder for folder in folders[-1:] if folder in ("packs", "workflows"))]


def _paths(call: ResolvedCall, arguments: tuple[str, ...]) -> list[str]:
    values = (call.arguments[name] for name in arguments if name in call.arguments)
    return [str(path) for value in values for path in (value if isinstance(value, list) else [value])]
