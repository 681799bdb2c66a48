"""The secrets that chains have read or been told. The journal leaves them out, so they are held here for a while."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field

from chains.execution.chain import Chain, Step
from chains.execution.verdicts import Handover
from chains.plan.nodes import Plan


@dataclass
class _Held:
    used_at: float = 0
    steps: dict[str, Step] = field(default_factory=dict)
    handover: Handover | None = None
    plan: Plan | None = None
    """If it has secrets of its own."""


class Withheld:
    def __init__(self) -> None:
        self._held: dict[str, _Held] = {}

    def keep_step(self, chain: Chain, step: Step) -> None:
        if step.withheld and not step.forgotten:
            held = self._held.setdefault(chain.id, _Held())
            held.steps[step.key], held.used_at = step.model_copy(), max(held.used_at, step.began_at or 0)

    def keep_chain(self, chain: Chain) -> None:
        if chain.plan.secrets and not chain.ended:
            self._held.setdefault(chain.id, _Held()).plan = chain.plan
        if held := self._held.get(chain.id):
            held.used_at = max(held.used_at, chain.stopped_at or 0)
            held.handover = chain.handover.model_copy() if chain.handover else None

    def restore(self, chain: Chain) -> None:
        """Only the secret parts: another replica may have changed the rest."""
        held = self._held.get(chain.id, _Held())
        chain.plan = held.plan or chain.plan
        for key, whole in held.steps.items():
            if (step := chain.steps.get(key)) and (step.began_at, step.status) == (whole.began_at, whole.status):
                step.arguments, step.output, step.blocks = whole.arguments, whole.output, whole.blocks
                step.forgotten = False
        if chain.handover and held.handover and chain.handover.number == held.handover.number:
            chain.handover.text, chain.handover.output = held.handover.text, held.handover.output

    def forget(self, used_before: float, but: Container[str]) -> None:
        self._held = {chain: held for chain, held in self._held.items() if held.used_at >= used_before or chain in but}
