"""The loopback HTTP server of a running engine, and the way to call it."""
