"""The Tools tab of the settings page."""
