"""Statements that several stores share."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Executable, Table, bindparam


def upsert(
    connection: Connection, table: Table, key: dict[str, Any], values: dict[str, Any], only_from: Any = ...
) -> None:
    """With `only_from`, a row that exists is changed only if that is still its `record`."""
    guard = {} if only_from is ... else {"expected": only_from}
    statement = _upsert_statement(connection.dialect.name, table, tuple(key), tuple(values), bool(guard))
    connection.execute(statement, key | values | guard)


@cache
def _upsert_statement(
    dialect: str, table: Table, key: tuple[str, ...], columns: tuple[str, ...], guarded: bool
) -> Executable:
    statement = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)  # The other is slow to import.
    upserting: Executable = statement.on_conflict_do_update(
        index_elements=key,
        set_={name: statement.excluded[name] for name in columns},
        where=table.c.record == bindparam("expected") if guarded else None,
    )
    return upserting
