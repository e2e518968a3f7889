"""The ledger of calls to a model."""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
