"""Which commands a workflow may follow, lead to, or share a chain with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from chains.symbolic.names import Namespace, folded
from chains.symbolic.problems import Problem, fault, listed
from chains.symbolic.syntax import Choice, Inlined, Invocation, Series, Stage, Wrapped
from chains.workflows.definition import Workflow


@dataclass(frozen=True)
class _Command:
    name: str
    server: str = ""
    workflow: Workflow | None = None

    def is_among(self, names: Iterable[str]) -> bool:
        return any(one == "*" or folded(one) in (folded(self.name), folded(self.server + self.name)) for one in names)


def conflicts(used: list[tuple[Workflow, int]], called: list[str]) -> Iterator[tuple[str, int]]:
    present, seen = {folded(name) for name in called}, set[frozenset[str]]()
    for workflow, at in used:
        for other in workflow.conflicts:
            pair = frozenset(map(folded, (workflow.name, other)))
            if folded(other) in present and len(pair) == 2 and pair not in seen:
                seen.add(pair)
                yield fault("conflict", one=workflow.name, other=other), at


def refusals(whole: Stage, names: Namespace) -> list[Problem]:
    links = _Links(names)
    links.follow(whole, [], (), None)
    return links.problems


class _Links:
    """A command is chained to by the step before it, and by the workflow that holds it."""

    def __init__(self, names: Namespace) -> None:
        self._names, self.problems = names, list[Problem]()

    def follow(
        self, stage: Stage, before: list[_Command], callers: tuple[_Command, ...], at: int | None
    ) -> list[_Command]:
        """Returns the commands that the stage may end with."""
        match stage:
            case Invocation():
                spec = self._names.get(stage.name)
                command = _Command(spec.name, spec.server) if spec else _Command(stage.name)
                self._check(command, before, callers, stage.at if at is None else at)
                return [command]
            case Inlined():
                command, at = (
                    _Command(stage.workflow.name, "workflow", stage.workflow),
                    stage.call.at if at is None else at,
                )
                if not stage.required:
                    self._check(command, before, callers, at)
                self.follow(stage.body, [], (*callers, command), at)
                return before if stage.required else [command]
            case Series(joint="then"):
                for step in stage.steps:
                    before = self.follow(step, before, callers, at)
                return before
            case Series():
                return _distinct(last for step in stage.steps for last in self.follow(step, before, callers, at))
            case Choice():
                sides = [
                    self.follow(side, before, callers, at) if side else before for side in (stage.then, stage.otherwise)
                ]
                return _distinct(last for side in sides for last in side)
        return before if isinstance(stage, Wrapped) and stage.required else self.follow(stage.body, before, callers, at)

    def _check(self, target: _Command, before: list[_Command], callers: tuple[_Command, ...], at: int) -> None:
        def refuse(why: str, source: _Command, names: Iterable[str] = ()) -> None:
            message = fault(why, source=source.name, target=target.name, names=listed(names))
            self.problems.append(Problem(message=message, position=at))

        holder = list(callers[-1:])
        # The tools in a workflow's own steps are its business. What its directives name, it chains to.
        chaining = [c for c in holder if c.workflow and (target.workflow or target.is_among(c.workflow.chained or ()))]
        for source in (*before, *chaining):
            allowed = source.workflow.can_chain_to if source.workflow else None
            if allowed is not None and not target.is_among(allowed):
                refuse("cannotChain", source, allowed)
        if target.workflow is None:
            return
        for source in (*before, *callers):
            if source.is_among(target.workflow.deny_from):
                refuse("denied", source)
        allowed = target.workflow.allow_from
        if allowed is not None and not any(source.is_among(allowed) for source in holder):
            for source in before or holder:
                if not source.is_among(allowed):
                    refuse("notAllowed", source, allowed)


def _distinct(commands: Iterable[_Command]) -> list[_Command]:
    return list({(one.server, one.name): one for one in commands}.values())
