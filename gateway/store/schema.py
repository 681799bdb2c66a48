"""The tables. Columns hold what is searched on; the rest of a record is its JSON. Change them with a migration."""

from __future__ import annotations

from sqlalchemy import Boolean, Column, Float, ForeignKey, Index, Integer, MetaData, String, Table, Text

metadata = MetaData()

sessions = Table(
    "sessions",
    metadata,
    Column("user", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("record", Text, nullable=False),
)

chains = Table(
    "chains",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=True),
    Column("id", String, nullable=False, unique=True),
    Column("user", String, nullable=False),
    Column("session_id", String, nullable=False),
    Column("status", String, nullable=False),
    Column("in_effect", Boolean, nullable=False),
    Column("left_over", Boolean, nullable=False),  # An undo had to leave some of it.
    Column("stopped_at", Float),
    Column("undone_at", Float),  # Only while it can be redone.
    Column("record", Text, nullable=False),
    Index("chains_by_session", "user", "session_id", "number"),
    Index("chains_by_status", "status"),
)

steps = Table(
    "steps",
    metadata,
    Column("chain_id", String, ForeignKey("chains.id", ondelete="CASCADE"), primary_key=True),
    Column("key", String, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("record", Text, nullable=False),
)

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("user", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("request_digest", String, nullable=False),
    Column("answer", Text),
    Column("created_at", Float, nullable=False, index=True),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", String, primary_key=True),
    Column("digest", String, nullable=False, unique=True),
    Column("record", Text, nullable=False),
)

allowances = Table(
    "allowances",
    metadata,
    Column("id", String, primary_key=True),
    Column("user", String, nullable=False),
    Column("record", Text, nullable=False),
)

# Triggers refuse an update, and the deletion of any row but the oldest.
audit = Table(
    "audit",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=True),
    Column("stage", String, unique=True),  # So that a chain that is saved twice at one stage is recorded once.
    Column("time", Float, nullable=False),
    Column("kind", String, nullable=False),
    Column("user", String),
    Column("session_id", String),
    Column("chain_id", String, index=True),
    Column("details", Text, nullable=False),
    sqlite_autoincrement=True,
)
