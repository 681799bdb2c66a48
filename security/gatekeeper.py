"""The authorizer that every call passes. It lets nothing risky go without an approval of that exact call."""

from __future__ import annotations

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from chains.execution.approval import Actor, ApprovalRequest, ConfirmationMode, ConfirmationResult, Grant, ResolvedCall
from chains.execution.chain import Chain, Step
from chains.execution.ports import Denied, Forecast
from chains.execution.secrecy import stand_ins
from chains.plan.catalog import Catalog, RiskLevel, ToolSpec, Traits, highest
from chains.plan.nodes import Group, walk
from chains.workflows.definition import WORKFLOWS, identifier
from security.allowances import agents_allowance, allowance_for, sole_allowance
from security.confirmation import pass_phrase
from security.permissions import Caller, ToolPolicy
from security.risk import assess, intents_of
from security.visibility import texts_go_to
from security.weighing import Scales

Versions = Callable[[str, tuple[str, ...]], Awaitable[str | None]]
"""Given a server and some of its things, a text that changes whenever one of them does."""
STOPPED = 'The user has told the agent to stop. Change nothing more until they say "let the agent go on".'


@dataclass(frozen=True)
class Gatekeeper:
    catalog: Catalog
    policy: ToolPolicy
    scales: Scales
    versions: Versions
    callers: Callable[[str], Awaitable[Caller | None]]
    """Who holds the token with this id, if it hasn't been revoked."""
    is_allowed: Callable[[str], Awaitable[bool]]
    """Whether there is an allowance with this id."""
    has_stopped_agents: Callable[[str], Awaitable[bool]]
    """Whether this user has said "stop the agent", and that still holds."""
    approval_seconds: float
    clock: Callable[[], float]

    async def foresee_secrets(self, chain: Chain) -> None:
        calls = chain.plan.calls.values()
        with_text = {call.index for call in calls if texts_go_to(call, self.catalog[call.server, call.tool].traits)}
        if with_text and not chain.steps:
            chain.consent.secret_writes |= with_text & await self.scales.near_secrets(
                intents_of(chain.plan, self.catalog)
            )

    async def admit(self, chain: Chain) -> None:
        await self._permit(chain, {(call.server, call.tool) for call in chain.plan.calls.values()})
        # A workflow has only the rights of its calls, but it can be denied by name.
        for name in {node.name for node in walk(chain.plan.root) if isinstance(node, Group) and node.name}:
            named = ToolSpec(server=WORKFLOWS, name=identifier(name), traits=Traits(read_only=True))
            self.policy.check(await self._caller(chain.started_by), named, as_undo=True)

    async def is_harmless(self, chain: Chain, read: ResolvedCall) -> bool:
        try:
            await self._permit(chain, {(read.server, read.tool)})
        except Denied:
            return False
        return (await self.scales.weigh(read)).risk is RiskLevel.LOW

    async def authorize_undo(self, actor: Actor, step: Step) -> None:
        caller = await self._caller(actor)
        self.policy.check(caller, self.catalog[step.server, step.tool])
        for recipe in step.undo.calls if step.undo else ():
            self.policy.check(caller, self.catalog[step.server, recipe.tool], as_undo=True)

    async def authorize(self, chain: Chain, call: ResolvedCall, forecast: Forecast) -> ApprovalRequest | None:
        await self._permit(chain, {(call.server, call.tool)})
        consent, call = chain.consent, await self.scales.weigh(call)
        await self._permit_effects(chain, call)
        consent.flags, consent.worst = consent.flags | call.flags, highest([consent.worst, call.risk])
        spec = self.catalog[call.server, call.tool]
        if chain.started_by.is_agent and not self._is_plain_read(call) and await self.has_stopped_agents(chain.user):
            raise Denied(STOPPED)
        shows_a_secret = "secret" in call.flags and bool(spec.traits.reveals or spec.traits.program)
        has_a_secret = shows_a_secret or bool(stand_ins(chain, call.index, spec))
        if has_a_secret:
            consent.secret_steps.add(call.index)
        if await self.scales.writes_to_a_secret(call):
            consent.secret_writes.add(call.index)
        request = await self._question(chain, call, forecast)
        if request is None and has_a_secret and not await self.scales.mark_written(call):
            raise Denied("I couldn't note that the file will hold a secret, so I didn't write it.")
        return request

    async def _question(self, chain: Chain, call: ResolvedCall, forecast: Forecast) -> ApprovalRequest | None:
        consent = chain.consent
        if "irreversible" in call.flags and self.catalog[call.server, call.tool].traits.before:
            consent.past_undoing.add(call.digest)
        if self._is_plain_read(call):
            return None
        standing = await self._is_always_allowed(chain, call)
        if not consent.assessed or (self._needs_approval(call, chain) and not standing):
            # It is the chain's first change, which waits for any question, or a risky call.
            granted = consent.grants.pop(call.digest, None)
            if granted and await self._is_as_approved(call, granted):
                granted.uses -= 1
                if granted.uses:
                    consent.grants[call.digest] = granted
                return None
            if granted:
                consent.grants.clear()  # The other targets may have changed too: ask about all that is left.
            if request := await self._request(chain, call, await forecast(), stale=granted is not None):
                return request
        if standing:
            none = ConfirmationMode.NONE
            consent.results.append(
                ConfirmationResult(id=None, mode=none, outcome="alwaysAllowed", time=self.clock(), steps=(call.index,))
            )
        return None

    async def _request(
        self, chain: Chain, call: ResolvedCall, foreseen: list[ResolvedCall], stale: bool
    ) -> ApprovalRequest | None:
        consent = chain.consent
        upcoming = [other if other.digest == call.digest else await self.scales.weigh(other) for other in foreseen]
        if not any(other.resolved and other.digest == call.digest for other in upcoming):
            upcoming = [call, *(other for other in upcoming if other.index != call.index)]
        # Whatever the forecast made of it, this call is asked about as it has just been found.
        found = {"risk": call.risk, "flags": call.flags, "files": call.files, "read_back": call.read_back}
        upcoming = [other.model_copy(update=found) if other.digest == call.digest else other for other in upcoming]
        if not consent.assessed:
            factors = assess(upcoming, self.catalog).risk_factors
            consent.assessed = True
            consent.mediums_need_approval |= "multipleChanges" in factors
            # Otherwise the question would name only some of the files that a command changes.
            consent.mediums_need_approval |= any(other.read_back for other in upcoming)
        unapproved = [
            other
            for other in upcoming
            if self._needs_approval(other, chain)
            and other.digest not in consent.grants
            and not await self._is_always_allowed(chain, other)
        ]
        askable = [other for other in unapproved if other.resolved]
        if not askable:
            return None
        for other in askable:
            if not other.conditional:  # Nobody should be asked about what will then be refused.
                await self._permit_effects(chain, other)
        mode = assess(unapproved, self.catalog).confirmation_mode
        if mode is ConfirmationMode.NONE:
            mode = ConfirmationMode.ONCE
        later: list[ResolvedCall] = []
        if mode is ConfirmationMode.STEP_BY_STEP:
            # Each question covers one high-risk command, and any lesser changes with it.
            high = [other.command for other in askable if other.risk is RiskLevel.HIGH]
            first = call.command if call.command in high else next(iter(high), None)
            later = [other for other in askable if other.risk is RiskLevel.HIGH and other.command != first]
            askable = [other for other in askable if other.risk is not RiskLevel.HIGH or other.command == first]
        # "Always" must not be a short way past the longer phrases.
        plain = mode in (ConfirmationMode.ONCE, ConfirmationMode.STEP_BY_STEP) and await self._is_a_persons(chain)
        plain &= not any(stand_ins(chain, one.index, self.catalog[one.server, one.tool]) for one in askable)
        allowance = sole_allowance(chain, askable, self.catalog) if plain else None
        return ApprovalRequest(
            id=secrets.token_hex(8),
            mode=mode,
            phrase=pass_phrase(mode),
            calls=await self._as_asked(chain, askable),
            later=await self._as_asked(chain, later),
            asked_at=self.clock(),
            expires_at=self.clock() + self.approval_seconds,
            stale=stale,
            can_always_allow=allowance is not None,
        )

    async def _permit(self, chain: Chain, tools: set[tuple[str, str]]) -> None:
        """Approving or resuming a chain lends it no rights, so whoever started it counts too."""
        for actor in {chain.started_by, chain.actor}:
            caller = await self._caller(actor)
            for tool in sorted(tools):
                self.policy.check(caller, self.catalog[tool])

    async def _permit_effects(self, chain: Chain, call: ResolvedCall) -> None:
        """A commit that runs a hook runs a program, say. An allow list needn't name the tool for that."""
        for tool in call.denied_with:
            for actor in {chain.started_by, chain.actor}:
                caller = await self._caller(actor)
                try:
                    self.policy.check(caller, self.catalog[call.server, tool], as_undo=True)
                except Denied as denial:
                    raise Denied(f"{call.read_back or ''} {denial}".strip()) from None

    async def _caller(self, actor: Actor) -> Caller:
        caller = await self.callers(actor.token_id)
        if caller is None:
            raise Denied("The token that asked for this has been revoked.")
        return caller.on(actor.channel)

    async def _is_a_persons(self, chain: Chain) -> bool:
        return (await self._caller(chain.started_by)).speaks_for_user

    async def _is_always_allowed(self, chain: Chain, call: ResolvedCall) -> bool:
        """The user's own never cover an agent: it could edit the Makefile, and then run `make test`."""
        is_agent = chain.started_by.is_agent
        find = agents_allowance if is_agent else allowance_for
        allowance = None if chain.consent.ask_anyway else find(chain, call, self.catalog)
        if allowance is None or not (is_agent or await self._is_a_persons(chain)):
            return False
        return await self.is_allowed(allowance.id)

    def _is_plain_read(self, call: ResolvedCall) -> bool:
        spec = self.catalog[call.server, call.tool].for_call(call.arguments)
        return spec.traits.read_only and call.risk is RiskLevel.LOW

    def _needs_approval(self, call: ResolvedCall, chain: Chain) -> bool:
        if chain.consent.ask_anyway:
            return not self._is_plain_read(call)
        return call.risk.rank >= (RiskLevel.MEDIUM if chain.consent.mediums_need_approval else RiskLevel.HIGH).rank

    async def _is_as_approved(self, call: ResolvedCall, granted: Grant) -> bool:
        if granted.undoable and "irreversible" in call.flags:
            return False
        if call.read_back not in (None, granted.read_back):  # An earlier step has brought in a hook, say.
            return False
        return granted.version is None or granted.version == await self._version(call)

    async def _as_asked(self, chain: Chain, calls: list[ResolvedCall]) -> tuple[ResolvedCall, ...]:
        """With the state of their targets, and with no secret: a question is stored, shown and said."""
        seen = [call.model_copy(update={"version": await self._version(call)}) for call in calls]
        return tuple(one.showing(stand_ins(chain, one.index, self.catalog[one.server, one.tool])) for one in seen)

    async def _version(self, call: ResolvedCall) -> str | None:
        if not call.targets:
            return None
        spec = self.catalog[call.server, call.tool]
        return await self.versions(call.server, call.targets) or await self.scales.images.state(spec, call.arguments)
