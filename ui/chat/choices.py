"""What a window sends along with a sentence."""

TO_THE_MODEL = {"reader": "model"}
"""Whatever it reads like. The planner, which names the key, loads too late for quick-ask to import."""
