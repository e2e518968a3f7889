"""Finding memories and past turns, by their words and by their meaning."""
