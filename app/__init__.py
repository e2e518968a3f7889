"""Everything that Kith does, with no window."""

VERSION = "0.1.0"
