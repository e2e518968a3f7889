"""Moving data out and back in."""
