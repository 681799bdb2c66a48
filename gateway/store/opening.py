"""Open the database that the settings name."""

from __future__ import annotations

from importlib.util import find_spec

from gateway.settings import Settings
from gateway.store.database import Database, StoreError
from gateway.store.sqlite import SqliteDatabase


def open_store(settings: Settings) -> Database:
    """It is brought up to date. Raises StoreError."""
    if settings.database_url is None:
        settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        return SqliteDatabase(settings.database_file)
    if not (find_spec("psycopg") and find_spec("redis")):
        raise StoreError("PostgreSQL needs the team extra: install 'saychain[team]'.")
    from gateway.store.postgres import PostgresDatabase

    return PostgresDatabase(settings.database_url.get_secret_value(), settings.team.silence_seconds)
