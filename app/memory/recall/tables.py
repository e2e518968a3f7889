"""The indexes of memories and turns."""
