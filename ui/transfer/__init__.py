"""Moving in from another assistant."""
