"""A sample home, lived in by a scripted user on the virtual clock."""
