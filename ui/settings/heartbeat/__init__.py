"""The Heartbeat tab of the settings page."""
