"""Mood and the relationship: state that moves with each interaction, apart from the identity."""
