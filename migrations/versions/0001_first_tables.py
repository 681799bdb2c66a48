"""Sessions, chains, steps and idempotency keys."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("user", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_table(
        "chains",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        sa.Column("user", sa.String, nullable=False),
        sa.Column("session_id", sa.String, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("in_effect", sa.Boolean, nullable=False),
        sa.Column("left_over", sa.Boolean, nullable=False),
        sa.Column("stopped_at", sa.Float),
        sa.Column("undone_at", sa.Float),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_index("chains_by_session", "chains", ["user", "session_id", "number"])
    op.create_index("chains_by_status", "chains", ["status"])
    op.create_table(
        "steps",
        sa.Column("chain_id", sa.String, sa.ForeignKey("chains.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
    )
    op.create_table(
        "idempotency_keys",
        sa.Column("user", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("request_digest", sa.String, nullable=False),
        sa.Column("answer", sa.Text),
        sa.Column("created_at", sa.Float, nullable=False, index=True),
    )
