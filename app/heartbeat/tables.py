"""The tables of the heartbeat."""
