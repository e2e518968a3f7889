"""The Accounts tab of the settings page."""
