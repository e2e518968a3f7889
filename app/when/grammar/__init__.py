"""Text to tokens, and tokens to phrases. Nothing here knows what time it is."""
