"""Beats, the facts that were announced, and current work."""

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    pass
