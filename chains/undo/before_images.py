"""Undo for a server that keeps no receipts: read before a change, build its inverse, and compare before using it."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from chains.execution.dispatch import Dispatcher
from chains.model import Json
from chains.plan.catalog import Catalog, Recipe, ToolSpec
from chains.plan.templates import NoValue, fill, holds, sources_of, texts_in

UNSEEN_TARGET = "I can't see what that would act on."
"""A call whose risk is low only by its preview must not go unasked when that fails."""


@dataclass(frozen=True)
class Before:
    undoable: bool
    read: Json | None = None


@dataclass(frozen=True)
class Previewed:
    read_back: str | None = None
    """What the user should hear before the call is made."""
    denied_with: tuple[str, ...] = ()


class NoInverse(Exception):
    """The call changed something, but its pack's recipe doesn't fit what it gave."""


def inverse(spec: ToolSpec, arguments: Json, output: Json | None, before: Json | None = None) -> Recipe | None:
    """The calls that take this one back. None if there are none, or nothing changed. Raises NoInverse."""
    sources = {"arguments": spec.traits.defaults | arguments, "result": output, "before": before}
    try:
        calls = [
            Recipe(tool=recipe.tool, arguments=fill(recipe.arguments, **sources))
            for recipe in (spec.traits.undo.calls if spec.traits.undo else ())
            if recipe.when is None or fill(recipe.when, **sources)
        ]
    except NoValue:
        return None
    except LookupError as error:
        raise NoInverse(str(error)) from None
    return calls[0].model_copy(update={"then": tuple(calls[1:])}) if calls else None


def _can_be_built(spec: ToolSpec, **known: Any) -> bool:
    """As far as can be told without the result."""
    for recipe in spec.traits.undo.calls if spec.traits.undo else ():
        try:
            if recipe.when is None or "result" in sources_of(recipe.when) or fill(recipe.when, **known):
                fill([text for text in texts_in(recipe.arguments) if "result" not in sources_of(text)], **known)
        except NoValue:
            continue
        except LookupError:
            return False
    return not spec.irreversible


class Images:
    def __init__(self, catalog: Catalog, dispatcher: Dispatcher) -> None:
        self._catalog, self._dispatcher = catalog, dispatcher

    async def before(self, spec: ToolSpec, arguments: Json) -> Before:
        traits, sources = spec.traits, {"arguments": spec.traits.defaults | arguments}
        if traits.before is None:
            return Before(not spec.irreversible)
        answered, read = await self._read(spec, traits.before, sources)
        fits = read is not None if traits.undoable is None else holds(traits.undoable, before=read, **sources)
        return Before(answered and fits and _can_be_built(spec, before=read, **sources), read)

    async def state(self, spec: ToolSpec, arguments: Json, output: Json | None = None) -> str | None:
        """A digest of what the call changes, as it is now. None if the pack doesn't say how to look, or that fails."""
        watch, sources = spec.traits.unchanged, {"arguments": spec.traits.defaults | arguments, "result": output}
        recipe = watch or spec.traits.before
        if recipe is None:
            return None
        answered, now = await self._read(spec, recipe, sources)
        try:
            seen = fill(watch.part, now=now, **sources) if watch and watch.part else now
        except LookupError:
            return None
        return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest() if answered else None

    async def preview(self, spec: ToolSpec, arguments: Json) -> Previewed:
        preview, sources = spec.traits.preview, {"arguments": spec.traits.defaults | arguments}
        if preview is None:
            return Previewed()
        _, result = await self._read(spec, preview, sources)
        alike = tuple(tool for tool, test in preview.denied_with.items() if holds(test, result=result, **sources))
        try:
            words = str(fill(preview.read_back, result=result, **sources) or "")
        except LookupError:
            # With a result, the fault is the template's, and it may have had a warning to give.
            words = UNSEEN_TARGET if spec.traits.low_risk_if or result is not None else ""
        return Previewed(" ".join(words.split()) or None, alike)

    async def _read(self, spec: ToolSpec, recipe: Recipe, sources: Json) -> tuple[bool, Json | None]:
        """Whether the server answered, and the output if that was no error: "no such file" is an answer too."""
        try:
            arguments = fill(recipe.arguments, **sources)
        except LookupError:
            return False, None
        result = await self._dispatcher.send(self._catalog[spec.server, recipe.tool].for_call(arguments), arguments)
        return result.answered, result.output if result.error is None else None
