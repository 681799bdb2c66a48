"""Tokens, standing approvals and the audit trail."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Appends take turns, so that numbers are committed in order and a reader that goes on from one misses none.
_POSTGRESQL_GUARDS = """
CREATE FUNCTION guard_audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM pg_advisory_xact_lock(1396791620);
        RETURN NULL;
    ELSIF TG_OP = 'DELETE' THEN
        IF NOT EXISTS (SELECT FROM audit WHERE number < (SELECT max(number) FROM gone)) THEN
            RETURN NULL;
        END IF;
    END IF;
    RAISE EXCEPTION 'the audit trail is append-only';
END $$;
CREATE TRIGGER audit_is_only_appended_to BEFORE INSERT OR UPDATE OR TRUNCATE ON audit EXECUTE FUNCTION guard_audit();
CREATE TRIGGER audit_loses_only_its_oldest AFTER DELETE ON audit REFERENCING OLD TABLE AS gone
    EXECUTE FUNCTION guard_audit();
"""


def upgrade() -> None:
    op.create_table(
        "tokens",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("digest", sa.String, nullable=False, unique=True),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_table(
        "allowances",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("user", sa.String, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_table(
        "audit",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=True),
        sa.Column("stage", sa.String, unique=True),
        sa.Column("time", sa.Float, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("user", sa.String),
        sa.Column("session_id", sa.String),
        sa.Column("chain_id", sa.String, index=True),
        sa.Column("details", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute(_POSTGRESQL_GUARDS)
        return
    refuse = "BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END"
    op.execute(f"CREATE TRIGGER audit_is_not_edited BEFORE UPDATE ON audit {refuse}")
    op.execute(
        "CREATE TRIGGER audit_loses_only_its_oldest BEFORE DELETE ON audit "
        f"WHEN OLD.number > (SELECT min(number) FROM audit) {refuse}"
    )
