"""The heartbeat's small windows."""
