"""Copy one database's records to another, for a move from SQLite to PostgreSQL."""

from __future__ import annotations

from sqlalchemy import Connection, func, insert, select

from gateway.store.database import StoreError
from gateway.store.schema import audit, chains, metadata

_ROWS_AT_A_TIME = 100


def copy_records(source: Connection, target: Connection) -> dict[str, int]:
    """Returns each table's count. It is all one transaction, so a failure leaves the target empty."""
    target.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    if any(target.scalar(select(func.count()).select_from(table)) for table in metadata.sorted_tables):
        raise StoreError("The PostgreSQL database already has records, so nothing was copied. Name an empty one.")
    counts = dict.fromkeys(metadata.tables, 0)
    for table in metadata.sorted_tables:
        for rows in source.execute(select(table)).mappings().partitions(_ROWS_AT_A_TIME):
            target.execute(insert(table), list(map(dict, rows)))
            counts[table.name] += len(rows)
    for table in (chains, audit):
        target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "number"), func.max(table.c.number))))
    return counts
