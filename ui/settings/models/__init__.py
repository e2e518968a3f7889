"""The Models tab of the settings page."""
