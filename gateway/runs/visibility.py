"""What each of a user's tokens may see of a stored chain."""

from __future__ import annotations

from chains.execution.approval import ResolvedCall
from chains.execution.chain import Chain, Step
from chains.model import Json
from chains.plan.catalog import Catalog
from chains.plan.nodes import Call, Plan, in_sequence
from chains.plan.references import HIDDEN, Constant
from security.permissions import Caller
from security.visibility import hidden_from, origin_of


def asked_for(caller: Caller, chain: Chain) -> bool:
    """Only they are shown a secret that it read."""
    starter = chain.started_by
    return starter.token_id == caller.token and (starter.channel == "mcp") == (caller.channel == "mcp")


def seen_by(caller: Caller, chain: Chain, catalog: Catalog) -> Chain:
    """The chain itself, if nothing is hidden. Its tools and paths never are."""
    hidden = hidden_from(caller, origin_of(chain, catalog), catalog)
    if not hidden:
        return chain
    if not hidden.contents:
        barred = {key: one for key, one in chain.steps.items() if (one.server, one.tool) in hidden.tools}
        steps = {key: one.model_copy(update={"output": None, "blocks": ()}) for key, one in barred.items()}
        return chain.model_copy(update={"steps": chain.steps | steps})

    def paths_only(call: Call | Step | ResolvedCall, arguments: Json, mark: object = HIDDEN) -> Json:
        paths = catalog[call.server, call.tool].traits.path_arguments
        return {name: value if name in paths else mark for name, value in arguments.items()}

    def call(one: Call) -> Call:
        arguments = paths_only(one, one.arguments, Constant(value=HIDDEN))
        return one.model_copy(update={"arguments": arguments, "text": one.tool.replace("_", " ")})

    def step(one: Step) -> Step:
        blank = {"output": None, "blocks": (), "error": one.error and HIDDEN, "gate_error": one.gate_error and HIDDEN}
        return one.model_copy(update=blank | {"arguments": paths_only(one, one.arguments), "stand_ins": {}})

    def intents(asked: tuple[ResolvedCall, ...]) -> tuple[ResolvedCall, ...]:
        return tuple(
            one.model_copy(update={"arguments": paths_only(one, one.arguments), "read_back": None}) for one in asked
        )

    asked, failure = chain.consent.pending, chain.failure
    pending = asked and asked.model_copy(update={"calls": intents(asked.calls), "later": intents(asked.later)})
    changes: Json = {
        "speech": HIDDEN,
        "narration": HIDDEN,
        "last_word": "",
        "steps": {key: step(one) for key, one in chain.steps.items()},
        "consent": chain.consent.model_copy(update={"pending": pending}),
        "failure": failure and failure.model_copy(update={"message": HIDDEN}),
        "gates": {},
        "warnings": (),
    }
    if hidden.words:
        changes |= {"transcript": HIDDEN, "plan": Plan(root=in_sequence(list(map(call, chain.plan.calls.values()))))}
    return chain.model_copy(update=changes)
