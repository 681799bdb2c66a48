"""The database on PostgreSQL."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import anyio
import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, Executable, Row, create_engine
from sqlalchemy.exc import DBAPIError

from chains.execution.ports import JournalFailed
from gateway.store.database import Database, Result, StoreError

_CONNECTIONS = 6
_LEAST_VERSION = 140000
"""The first that can end a session which has gone quiet."""
_MIGRATING = 0x53415943
_DEFAULTS = {"application_name": "saychain", "connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 20_000}


class PostgresDatabase(Database):
    def __init__(self, url: str, silence_seconds: float) -> None:
        try:
            self._parameters: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url) | {"client_encoding": "utf8"}
        except psycopg.Error:  # Its message may quote the password.
            raise StoreError("database_url can't be read. Write any @, /, % or space in it as %40, %2F…") from None
        super().__init__(f"The PostgreSQL database {self._parameters.get('dbname', '')}".strip(), _CONNECTIONS)
        self.silence_ms = round(silence_seconds * 1000)
        self._engine = create_engine("postgresql+psycopg://", creator=self._pooled, pool_size=_CONNECTIONS)
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATING})")  # Replicas start together.
                self._migrate(connection)
        except DBAPIError as error:
            raise StoreError(f"{self.name} can't be opened: {reason(error)}.") from None

    def connect(self) -> psycopg.Connection[Any]:
        """One of the caller's own, outside any transaction."""
        connection = psycopg.connect(**self._parameters, autocommit=True)
        if connection.info.server_version < _LEAST_VERSION:
            connection.close()
            raise StoreError("Saychain needs PostgreSQL 14 or later.")
        return connection

    def close(self) -> None:
        self._engine.dispose()

    def _pooled(self) -> psycopg.Connection[Any]:
        connection = self.connect()
        # Otherwise a process that freezes in mid-transaction would keep its rows from the one that takes over.
        connection.execute(f"SET idle_in_transaction_session_timeout = {self.silence_ms}")
        return connection

    async def look_up(self, query: Executable, values: Mapping[str, Any]) -> Sequence[Row[Any]]:
        def rows(connection: Connection) -> Sequence[Row[Any]]:
            return connection.execute(query, values).all()

        return await anyio.to_thread.run_sync(self._run, rows, None, limiter=self._threads)

    def commit(self, work: Callable[[Connection], Result], flush: bool) -> Result:
        return self._run(work, "BEGIN" if flush else "BEGIN; SET LOCAL synchronous_commit = off")

    def _run(self, work: Callable[[Connection], Result], opening: str | None, may_retry: bool = True) -> Result:
        """We say BEGIN ourselves, since each message is a round trip, and one statement needs no transaction."""
        committing = False
        try:
            with self._engine.begin() as connection:
                if opening:
                    connection.exec_driver_sql(opening)
                result = work(connection)
                committing = True
        except (DBAPIError, OSError) as error:  # Whatever the server refuses: a right may be withdrawn, for one.
            # The pool's connections may be from before a restart. A commit that broke off may have landed, though.
            if may_retry and not committing and isinstance(error, DBAPIError) and error.connection_invalidated:
                return self._run(work, opening, may_retry=False)
            raise JournalFailed(reason(error)) from error
        return result


def reason(error: Exception) -> str:
    return str(getattr(error, "orig", None) or error).strip().partition("\n")[0].rstrip(".")
