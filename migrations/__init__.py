"""Alembic revisions. The server applies them as it starts."""
