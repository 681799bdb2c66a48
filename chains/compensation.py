"""Undo a chain's steps, last first, from what each really did."""

from __future__ import annotations

from chains.catalog import Catalog, Recipe, ToolSpec, fill
from chains.chain import Chain, Step
from chains.dispatch import Dispatcher
from chains.events import Listener, StepEvent
from chains.footprint import Footprint, footprint
from chains.model import Json
from chains.ports import Authorizer, Denied, Journal, OutcomeUnknown

DEPENDS_ON_LEFT = "A later change that relies on it was left in place."


def inverse(spec: ToolSpec, arguments: Json, output: Json | None) -> Recipe | None:
    """The call that takes this one back. None if there is none, or the result shows that nothing changed."""
    recipe = spec.traits.undo
    if recipe is None:
        return None
    try:
        filled = {name: fill(value, arguments=arguments, result=output) for name, value in recipe.arguments.items()}
    except LookupError:
        return None
    return Recipe(tool=recipe.tool, arguments=filled)


def steps_to_undo(chain: Chain) -> list[Step]:
    return sorted((step for step in chain.steps.values() if step.undoable), key=lambda step: -step.position)


def written_by(step: Step, catalog: Catalog) -> Footprint:
    return Footprint(step.server, writes=footprint(catalog[step.server, step.tool], step.arguments).writes)


class Compensator:
    def __init__(self, catalog: Catalog, dispatcher: Dispatcher, journal: Journal, authorizer: Authorizer) -> None:
        self._catalog, self._dispatcher, self._journal, self._authorizer = catalog, dispatcher, journal, authorizer

    async def undo(self, chain: Chain, listener: Listener) -> list[Step]:
        """Returns the steps that it tried, each with its `undo_status`."""
        steps, kept = steps_to_undo(chain), list[Footprint]()
        for step in steps:
            touched = written_by(step, self._catalog)
            if any(touched.shared_path(other) for other in kept):
                step.undo_status, step.undo_note = "left", DEPENDS_ON_LEFT
            else:
                await self._undo_step(chain, step)
            await self._journal.save_step(chain, step)
            if step.undo_status == "undone":
                listener(StepEvent(chain, step, "undone"))
            else:
                kept.append(touched)
        return steps

    async def _undo_step(self, chain: Chain, step: Step) -> None:
        assert step.undo is not None
        spec, arguments = self._catalog[step.server, step.undo.tool], step.undo.arguments
        try:
            await self._authorizer.authorize_undo(chain.actor, step)
        except Denied as denial:
            step.undo_status, step.undo_note = "left", str(denial)
            return
        async with self._dispatcher.turn(spec):
            await self._journal.save_step(chain, step.model_copy(update={"undo_status": "sent"}))
            try:
                result = await self._dispatcher.send(spec, arguments)
            except OutcomeUnknown as lost:
                step.undo_status, step.undo_note = "unknown", str(lost)
            else:
                step.undo_status, step.undo_note = ("undone" if result.error is None else "left"), result.error
