"""Open the database, bring it up to date, and run transactions off the event loop."""

from __future__ import annotations

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import anyio
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, OperationalError

from chains.ports import JournalFailed

Result = TypeVar("Result")


class StoreError(Exception):
    pass


class Database:
    def __init__(self, file: Path) -> None:
        self._engine = create_engine(URL.create("sqlite", database=str(file)))
        self._one_writer = anyio.CapacityLimiter(1)
        event.listen(self._engine, "connect", _configure_sqlite)
        try:
            self._connection = self._engine.connect()
            with self._transaction(flush=True) as connection:
                config = Config(attributes={"connection": connection})
                config.set_main_option("script_location", "migrations:")
                command.upgrade(config, "head")
        except CommandError as error:
            raise StoreError(f"{file} was written by a newer Saychain ({error}). Upgrade to open it.") from None
        except DatabaseError as error:
            raise StoreError(f"{file} can't be opened: {error.orig}.") from None

    async def transact(self, work: Callable[[Connection], Result], commits: str = "", flush: bool = True) -> Result:
        """Returns once the work is committed. `commits` names the fault points, where tests kill the process."""

        def run() -> Result:
            try:
                with self._transaction(flush) as connection:
                    result = work(connection)
                    if commits:
                        sys.audit("saychain.fault_point", f"before commit of {commits}")
            except (OperationalError, sqlite3.OperationalError, OSError) as error:
                raise JournalFailed(str(getattr(error, "orig", None) or error)) from error
            if commits:
                sys.audit("saychain.fault_point", f"after commit of {commits}")
            return result

        return await anyio.to_thread.run_sync(run, limiter=self._one_writer)

    def close(self) -> None:
        self._connection.close()
        self._engine.dispose()

    @contextmanager
    def _transaction(self, flush: bool) -> Iterator[Connection]:
        """FULL, because "sent" must survive a power cut, or a call could be made twice."""
        driver: Any = self._connection.connection.driver_connection
        with self._connection.begin():
            driver.execute(f"PRAGMA synchronous={'FULL' if flush else 'NORMAL'}")
            driver.execute("BEGIN")
            yield self._connection


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves, so that a migration is one transaction.
    for pragma in ("journal_mode=WAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
