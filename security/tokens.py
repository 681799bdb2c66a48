"""The owner's token, and the cookie that the page holds in its place."""

from __future__ import annotations

import hmac
import secrets

OWNER = "owner"


def new_token() -> str:
    return secrets.token_urlsafe(32)


class Tokens:
    def __init__(self, owner_token: str) -> None:
        self._token = owner_token.encode()

    def user_of_token(self, token: str) -> str | None:
        return OWNER if hmac.compare_digest(token.encode(errors="replace"), self._token) else None

    def cookie_for(self, user: str) -> str:
        """Browsers send a cookie to every port of a host, so it must not be the token itself."""
        return f"{user}.{hmac.new(self._token, f'cookie:{user}'.encode(), 'sha256').hexdigest()}"

    def user_of_cookie(self, cookie: str) -> str | None:
        return OWNER if hmac.compare_digest(cookie.encode(errors="replace"), self.cookie_for(OWNER).encode()) else None
