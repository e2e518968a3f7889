"""Everything that Kith does, with no window."""
