"""The tables of the diary, opinions and the growth log."""
