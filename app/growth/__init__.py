"""The diary, opinions, the slow change of character, and mood."""
