"""Mood and the relationship."""

CALLS = {"mood": "moods.keeping.standing", "mood.reset": "moods.keeping.reset"}
