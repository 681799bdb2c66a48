"""The default database: one file, and one writer."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Executable, Row, create_engine, event
from sqlalchemy.exc import DatabaseError, OperationalError

from chains.execution.ports import JournalFailed
from gateway.store.database import Database, Result, StoreError

_MOST_REWRITTEN_BYTES = 32 * 2**20


class SqliteDatabase(Database):
    def __init__(self, file: Path) -> None:
        super().__init__(str(file), at_once=1)
        self._engine = create_engine(URL.create("sqlite", database=str(file)))
        event.listen(self._engine, "connect", _configure)
        try:
            self._connection = self._engine.connect()
            with self._transaction(flush=True) as connection:
                migrated = self._migrate(connection)
            if migrated:  # Where SQLite didn't wipe what it freed, the file still holds what a migration took out.
                self._compact(always=True)
            self._reader = self._engine.connect()
        except DatabaseError as error:
            raise StoreError(f"{file} can't be opened: {error.orig}.") from None

    async def look_up(self, query: Executable, values: Mapping[str, Any]) -> Sequence[Row[Any]]:
        """At once: it takes less than going to a thread would, and a reader never waits for the writer's disk."""
        try:
            return self._reader.execute(query, values).all()
        except OperationalError as error:
            raise JournalFailed(str(error.orig)) from error

    def close(self) -> None:
        self._reader.close()
        self._connection.close()
        self._engine.dispose()

    def commit(self, work: Callable[[Connection], Result], flush: bool) -> Result:
        try:
            with self._transaction(flush) as connection:
                return work(connection)
        except (OperationalError, sqlite3.OperationalError, OSError) as error:
            raise JournalFailed(str(getattr(error, "orig", None) or error)) from error

    def _compact(self, always: bool = False) -> None:
        """Rewriting the file holds up everybody, so a large one only reuses its room. The log has old pages too."""
        driver: Any = self._connection.connection.driver_connection
        with suppress(sqlite3.OperationalError):  # Another process is using it, or the disk is full.
            pages, free, size = (
                driver.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
            )
            if always or pages - free <= min(free, _MOST_REWRITTEN_BYTES // size):
                driver.execute("PRAGMA synchronous=FULL")
                driver.execute("VACUUM")
            driver.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _transaction(self, flush: bool) -> Iterator[Connection]:
        driver: Any = self._connection.connection.driver_connection
        with self._connection.begin():
            driver.execute(f"PRAGMA synchronous={'FULL' if flush else 'NORMAL'}")
            driver.execute("BEGIN")
            yield self._connection


def _configure(connection: Any, _: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves, so that a migration is one transaction.
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
