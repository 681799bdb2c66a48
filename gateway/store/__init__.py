"""The database: the journal, sessions and idempotency keys."""
