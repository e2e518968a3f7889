"""The table of mood and the relationship."""
