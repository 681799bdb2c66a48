"""Follow a secret through a Plan, so that whatever is made from it is kept out of sight too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from chains.execution.chain import Chain, Step
from chains.model import Json
from chains.plan.catalog import ToolSpec
from chains.plan.nodes import Call, ForEach, Node, calls_in, inputs, walk
from chains.plan.references import HIDDEN, Item, Output, Secret, Value, display, sources

RESULT_GONE = "The large result that this needs is no longer kept. Give the command again."
NO_VARIABLE = "A secret can't be kept in the session. Pass it straight to the step that needs it."
_PIECE = re.compile(r"""[^\s=:,'"\\]{4,}""")


def is_secret(value: Value, chain: Chain, index: int) -> bool:
    """`index` is that of the call that uses the value, or of one beside it: it tells which loop an item is from."""
    return any(
        isinstance(one, Secret)
        or (isinstance(one, Output) and one.index in chain.consent.secret_steps)
        or (isinstance(one, Item) and _loops_over_a_secret(chain, index))
        for one in sources(value)
    )


def _loops_over_a_secret(chain: Chain, index: int) -> bool:
    loops = (node for node in walk(chain.plan.root) if isinstance(node, ForEach))
    around = (loop for loop in loops if any(call.index == index for call in calls_in(loop)))
    return any(not chain.consent.secret_steps.isdisjoint(_outputs_used(loop)) for loop in around)


def stand_ins(chain: Chain, index: int, spec: ToolSpec) -> Json:
    """For each argument that is made from a secret, the reference to show in its place. A target is always named."""
    if not chain.consent.secret_steps:
        return {}
    arguments, paths = chain.plan.calls[index].arguments, spec.traits.path_arguments
    return {
        name: display(value)
        for name, value in arguments.items()
        if name not in paths and is_secret(value, chain, index)
    }


def lacking(chain: Chain) -> Step | None:
    """A step whose secret or large result was lost, although the chain can't be walked without it."""
    lost = {step.index: step for step in chain.steps.values() if step.forgotten or "output" in step.truncated}
    waiting = (node for node in walk(chain.plan.root) if lost and not _is_done(node, chain))
    return next((lost[index] for node in waiting for index in _outputs_used(node) if index in lost), None)


def _is_done(node: Node, chain: Chain) -> bool:
    """A condition or a loop is worked out again each time."""
    step = chain.steps.get(str(node.index)) if isinstance(node, Call) else None
    return step is not None and step.status in ("completed", "skipped")


def _outputs_used(node: Node) -> list[int]:
    return [one.index for value in inputs(node) for one in sources(value) if isinstance(one, Output)]


def without(text: str, secret: Any) -> str:
    """A message may quote any part of the secret, escaped or not."""
    pieces = {piece for part in texts_of(secret) for piece in (part.strip(), *_PIECE.findall(part)) if piece in text}
    longest_first = sorted(filter(None, pieces), key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), HIDDEN, text) if longest_first else text


def texts_of(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_of(inner)
    elif isinstance(value, str):
        yield value
