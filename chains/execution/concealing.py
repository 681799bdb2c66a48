"""Take the secrets that a user has dictated, such as a password for a form, out of all of a chain that is kept."""

from __future__ import annotations

import re

from chains.execution.chain import Chain
from chains.execution.secrecy import texts_of
from chains.plan.catalog import Catalog
from chains.plan.nodes import Call, Node, Plan
from chains.plan.references import HIDDEN, Constant, Secret
from chains.plan.rewriting import map_calls
from chains.plan.templates import holds


def conceal(chain: Chain, catalog: Catalog) -> None:
    """Before it starts. Its calls that have a secret are then withheld, as those that read one are."""
    plan = chain.plan
    if any(catalog[call.server, call.tool].traits.secret_if for call in plan.calls.values()):
        plan = _rebuilt(plan, map_calls(plan.root, lambda call: _with_secrets(call, catalog)))
    if not plan.secrets:
        return
    chain.consent.secret_steps |= plan.secrets.keys()
    # Where one can't be found, the words spell it in some other way, so none of them are kept.
    spelled_out = all(any(_pattern(one).search(chain.transcript) for one in texts) for texts in _texts_by_call(plan))

    def without_words(call: Call) -> Call:
        text = _concealed(call.text, plan) if spelled_out else call.tool.replace("_", " ")
        return call.model_copy(update={"text": text})

    glosses = tuple(one for one in plan.glosses if spelled_out and _concealed(one[0], plan) == one[0])
    chain.plan = _rebuilt(plan, map_calls(plan.root, without_words)).model_copy(update={"glosses": glosses})
    chain.transcript = _concealed(chain.transcript, plan) if spelled_out else HIDDEN


def _concealed(words: str, plan: Plan) -> str:
    for text in sorted((one for texts in _texts_by_call(plan) for one in texts), key=len, reverse=True):
        words = _pattern(text).sub(HIDDEN, words)
    return words


def _with_secrets(call: Call, catalog: Catalog) -> Call:
    shown, arguments = call.displayed()["arguments"], dict(call.arguments)
    for name, test in catalog[call.server, call.tool].traits.secret_if.items():
        if isinstance(value := arguments.get(name), Constant) and holds(test, arguments=shown):
            arguments[name] = Secret(value=value.value)
    return call.model_copy(update={"arguments": arguments})


def _texts_by_call(plan: Plan) -> list[list[str]]:
    return [[text for text in texts_of(values) if text.strip()] for values in plan.secrets.values()]


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(text.strip())}(?!\w)", re.IGNORECASE)


def _rebuilt(plan: Plan, root: Node) -> Plan:
    """A copy would keep the old one's cached calls."""
    return Plan(root=root, on_failure=plan.on_failure, framework=plan.framework, glosses=plan.glosses)
