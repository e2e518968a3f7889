"""A list of any length, in groups. Only the rows near the visible ones are ever loaded."""
