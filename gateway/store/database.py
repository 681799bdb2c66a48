"""What SQLite and PostgreSQL share: migrations, and transactions that run off the event loop."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from typing import Any, TypeVar

import anyio
from sqlalchemy import Connection, Executable, Row, inspect

Result = TypeVar("Result")


class StoreError(Exception):
    pass


class Database(ABC):
    def __init__(self, name: str, at_once: int) -> None:
        self.name, self._threads = name, anyio.CapacityLimiter(at_once)

    async def transact(self, work: Callable[[Connection], Result], commits: str = "", flush: bool = True) -> Result:
        """Returns once the work is committed. `commits` names the fault points, where tests kill the process."""

        def marked(connection: Connection) -> Result:
            result = work(connection)
            if commits:
                sys.audit("saychain.fault_point", f"before commit of {commits}")
            return result

        def run() -> Result:
            result = self.commit(marked, flush)
            if commits:
                sys.audit("saychain.fault_point", f"after commit of {commits}")
            return result

        return await anyio.to_thread.run_sync(run, limiter=self._threads)

    @abstractmethod
    async def look_up(self, query: Executable, values: Mapping[str, Any]) -> Sequence[Row[Any]]:
        """For a few small rows, by their key. Raises JournalFailed."""

    async def compact(self) -> None:
        """After a deletion."""
        await anyio.to_thread.run_sync(self._compact, limiter=self._threads)

    def _compact(self) -> None:  # noqa: B027
        """A database server sees to that itself."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def commit(self, work: Callable[[Connection], Result], flush: bool) -> Result:
        """Raises JournalFailed. With `flush`, the commit survives a power cut, or a call could be made twice."""

    def _migrate(self, connection: Connection) -> bool:
        """Whether it had to."""
        if _is_up_to_date(connection):
            return False
        from alembic import command  # It takes longer to import than all the rest of opening does.
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "migrations:")
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise StoreError(f"{self.name} was written by a newer Saychain ({error}). Upgrade to open it.") from None
        return True


def _is_up_to_date(connection: Connection) -> bool:
    """Each revision's file begins with its number."""
    numbers = [file.name[:4] for file in files("migrations").joinpath("versions").iterdir() if file.name[0].isdigit()]
    if not inspect(connection).has_table("alembic_version"):
        return False
    return bool(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == max(numbers))
