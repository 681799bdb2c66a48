"""Who holds a token or a cookie, and whether they are asking too often."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import anyio

from chains.ports import JournalFailed
from gateway.settings import Limits
from gateway.store.tokens import TokenStore
from security.permissions import OWNER, THE_OWNER, Caller
from security.rates import RateLimiter
from security.tokens import OwnerKey

_RECHECK_SECONDS = 1


class TooOften(Exception):
    def __init__(self, limits: Limits, wait_seconds: float) -> None:
        super().__init__(f"That is past the limit of {limits.requests_per_second:g} requests a second.")
        self.wait_seconds = wait_seconds


class Admission:
    """Tokens are looked up afresh each time, since `saychain token` changes them from another process."""

    def __init__(self, key: OwnerKey, tokens: TokenStore, limits: Limits, clock: Callable[[], float]) -> None:
        self.key, self.tokens, self._limits, self._clock = key, tokens, limits, clock
        self._rates = RateLimiter(limits.requests_per_second, limits.request_burst)

    async def by_secret(self, secret: str) -> Caller | None:
        if self.key.is_token(secret):
            return THE_OWNER
        token = await self.tokens.by_secret(secret)
        return token.caller if token else None

    async def by_cookie(self, cookie: str) -> Caller | None:
        token_id = self.key.token_id_of(cookie)
        return await self.by_id(token_id) if token_id else None

    async def by_id(self, token_id: str) -> Caller | None:
        if token_id == OWNER:
            return THE_OWNER
        token = await self.tokens.by_id(token_id)
        return token.caller if token else None

    async def until_revoked(self, caller: Caller) -> None:
        """For a connection that stays open."""
        while True:
            await (anyio.sleep_forever() if caller.token == OWNER else anyio.sleep(_RECHECK_SECONDS))
            with suppress(JournalFailed):
                if await self.by_id(caller.token) is None:
                    return

    def spend(self, caller: Caller) -> None:
        """Count a request against its user. Raises TooOften."""
        if wait := self._rates.spend(caller.user, self._clock()):
            raise TooOften(self._limits, wait)
