"""Conversations, memories, and finding them again."""
