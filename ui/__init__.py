"""The tray, the windows and what joins them to the desktop."""
