"""What a token may see of the commands that its user's other tokens gave."""

from __future__ import annotations

from dataclasses import dataclass

from chains.execution.approval import Actor
from chains.execution.chain import Chain
from chains.model import Frozen
from chains.plan.catalog import Catalog, Traits
from chains.plan.nodes import Call
from chains.plan.references import Constant
from security.permissions import Caller, ToolPolicy
from security.sensitive import is_secret_path

Tool = tuple[str, str]
_NO_SETTINGS = ToolPolicy()


class Origin(Frozen):
    """Where some words or results came from. It travels with an event, so that any replica can tell who may see it."""

    by: Actor
    tools: frozenset[Tool] = frozenset()
    """Those that have been called."""
    dictated: bool = False
    """Its words may be a secret's."""
    retold: bool = False
    """It may tell of any tool's result."""


@dataclass(frozen=True)
class Hidden:
    """What one caller isn't shown."""

    words: bool = False
    """The command, as it was given."""
    contents: bool = False
    """All that may hold something read or dictated: every result, speech, errors, and arguments other than paths."""
    tools: frozenset[Tool] = frozenset()
    """The results of these."""

    def __bool__(self) -> bool:
        return self.contents or bool(self.tools)


def origin_of(chain: Chain, catalog: Catalog) -> Origin:
    tools = frozenset((step.server, step.tool) for step in chain.steps.values() if step.attempts)
    dictated = any(_may_dictate(call, chain, catalog) for call in chain.plan.calls.values())
    return Origin(by=chain.started_by, tools=tools, dictated=dictated)


def words_of(caller: Caller) -> Origin:
    """Until they are a whole command, nobody can tell whether they will go into a secret's file."""
    return Origin(by=caller.actor, dictated=True)


def reply_to(caller: Caller) -> Origin:
    return Origin(by=caller.actor, dictated=True, retold=True)


def hidden_from(caller: Caller, origin: Origin, catalog: Catalog) -> Hidden:
    words = origin.dictated and not caller.may_steer(origin.by)
    barred = frozenset(tool for tool in origin.tools if not _NO_SETTINGS.permits(caller, catalog[tool]))
    retold = origin.retold and bool(caller.allow or caller.deny) and caller.token != origin.by.token_id
    return Hidden(words, words or retold or any(_gives_contents(catalog[tool].traits) for tool in barred), barred)


def texts_go_to(call: Call, traits: Traits) -> tuple[str, ...]:
    """The arguments that name the files which it puts its text into, or looks for it in."""
    return traits.changes + traits.reveals if call.arguments.keys() - traits.path_arguments else ()


def puts_text_to_a_secret(call: Call, catalog: Catalog) -> bool:
    """As far as the names of its files tell."""
    return any(is_secret_path(str(call.displayed()["arguments"][name])) for name in _text_targets(call, catalog))


def _text_targets(call: Call, catalog: Catalog) -> list[str]:
    return [name for name in texts_go_to(call, catalog[call.server, call.tool].traits) if name in call.arguments]


def _may_dictate(call: Call, chain: Chain, catalog: Catalog) -> bool:
    """A target that is worked out as the chain runs may be any file, until the chain has ended."""
    is_known = chain.ended or all(isinstance(call.arguments[name], Constant) for name in _text_targets(call, catalog))
    return call.index in chain.consent.secret_writes or puts_text_to_a_secret(call, catalog) or not is_known


def _gives_contents(traits: Traits) -> bool:
    """A plain change to a file gives only a receipt, so what is said of it tells no more than its command."""
    is_plain_change = bool(traits.changes or traits.removes or traits.produces)
    return not is_plain_change or traits.program or bool(traits.reveals)
