"""The settings page, with a module for each tab, and the watch on the settings file."""
