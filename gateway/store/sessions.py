"""Sessions in the database, as JSON."""

from __future__ import annotations

from sqlalchemy import select

from gateway.store.database import Database
from gateway.store.rows import upsert
from gateway.store.schema import sessions


class SessionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, user: str, session_id: str) -> str | None:
        query = select(sessions.c.record).where(sessions.c.user == user, sessions.c.id == session_id)
        record: str | None = await self._database.transact(lambda connection: connection.scalar(query))
        return record

    async def save(self, user: str, session_id: str, record: str) -> None:
        key = {"user": user, "id": session_id}
        await self._database.transact(
            lambda connection: upsert(connection, sessions, key, {"record": record}), "session"
        )
