"""Each chain's owner and epoch, for replicas."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("chains", sa.Column("owner", sa.Text))
    op.add_column("chains", sa.Column("epoch", sa.Integer, nullable=False, server_default="0"))
    owned = sa.text("owner IS NOT NULL")
    op.create_index("chains_at_work", "chains", ["user"], sqlite_where=owned, postgresql_where=owned)
    op.create_index("chains_by_time", "chains", ["stopped_at"])
