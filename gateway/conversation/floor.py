"""Who has the floor. While a user's words are still being heard, their chains change nothing: it may be "stop"."""

from __future__ import annotations

import anyio


class Floors:
    def __init__(self) -> None:
        self.held: dict[Floor, tuple[str, str, anyio.Event]] = {}

    async def until_free(self, user: str, session_id: str) -> None:
        """Only for those who are speaking now, or steady talk in the room would hold a chain up for good."""
        for given_up in [event for *owner, event in self.held.values() if owner == [user, session_id]]:
            await given_up.wait()


class Floor:
    """One microphone's claim."""

    def __init__(self, floors: Floors) -> None:
        self._floors = floors

    def take(self, user: str, session_id: str) -> None:
        self._floors.held.setdefault(self, (user, session_id, anyio.Event()))

    def give_up(self) -> None:
        if claim := self._floors.held.pop(self, None):
            claim[2].set()
