"""The authorizer that every call passes. It lets nothing risky go without an approval of that exact call."""

from __future__ import annotations

import secrets
from collections.abc import Awaitable, Callable

from chains.approval import ApprovalRequest, ConfirmationMode, Consent, Intent
from chains.catalog import Catalog, RiskLevel
from chains.chain import Chain
from chains.ports import Forecast
from security.confirmation import pass_phrase
from security.risk import assess

Versions = Callable[[str, tuple[str, ...]], Awaitable[str | None]]
"""Given a server and some of its things, a text that changes whenever one of them does."""


class Gatekeeper:
    def __init__(self, catalog: Catalog, versions: Versions, approval_seconds: float, clock: Callable[[], float]):
        self._catalog, self._versions, self._approval_seconds, self._clock = catalog, versions, approval_seconds, clock

    async def authorize(self, chain: Chain, call: Intent, forecast: Forecast | None) -> ApprovalRequest | None:
        # Whatever allowed a step covers its undo.
        if forecast is None:
            return None
        consent = chain.consent
        if self._catalog[call.server, call.tool].traits.read_only and call.risk is RiskLevel.LOW:
            return None
        if consent.assessed and not _needs_approval(call, consent):
            return None
        # From here on it is the chain's first change, which waits for any question, or a risky call.
        granted = consent.grants.pop(call.digest, None)
        if granted and (granted.version is None or granted.version == await self._version(call)):
            granted.uses -= 1
            if granted.uses:
                consent.grants[call.digest] = granted
            return None
        if granted:
            consent.grants.clear()  # The other targets may have changed too: ask about all that is left.
        return await self._request(consent, call, await forecast(), stale=granted is not None)

    async def _request(
        self, consent: Consent, call: Intent, upcoming: list[Intent], stale: bool
    ) -> ApprovalRequest | None:
        if not any(other.resolved and other.digest == call.digest for other in upcoming):
            upcoming = [call, *(other for other in upcoming if other.index != call.index)]
        if not consent.assessed:
            factors = assess(upcoming, self._catalog).risk_factors
            consent.assessed, consent.mediums_need_approval = True, "multipleChanges" in factors
        unapproved = [c for c in upcoming if _needs_approval(c, consent) and c.digest not in consent.grants]
        askable = [other for other in unapproved if other.resolved]
        if not askable:
            return None
        mode = assess(unapproved, self._catalog).confirmation_mode
        if mode is ConfirmationMode.NONE:
            mode = ConfirmationMode.ONCE
        later: list[Intent] = []
        if mode is ConfirmationMode.STEP_BY_STEP:
            # Each question covers one high-risk command, and any lesser changes with it.
            high = [other.command for other in askable if other.risk is RiskLevel.HIGH]
            first = call.command if call.risk is RiskLevel.HIGH else next(iter(high), None)
            later = [other for other in askable if other.risk is RiskLevel.HIGH and other.command != first]
            askable = [other for other in askable if other.risk is not RiskLevel.HIGH or other.command == first]
        return ApprovalRequest(
            id=secrets.token_hex(8),
            mode=mode,
            phrase=pass_phrase(mode),
            calls=await self._with_versions(askable),
            later=await self._with_versions(later),
            asked_at=self._clock(),
            expires_at=self._clock() + self._approval_seconds,
            stale=stale,
        )

    async def _with_versions(self, calls: list[Intent]) -> tuple[Intent, ...]:
        return tuple([call.model_copy(update={"version": await self._version(call)}) for call in calls])

    async def _version(self, call: Intent) -> str | None:
        return await self._versions(call.server, call.targets) if call.targets else None


def _needs_approval(call: Intent, consent: Consent) -> bool:
    least = RiskLevel.MEDIUM if consent.mediums_need_approval else RiskLevel.HIGH
    return call.risk.rank >= least.rank
