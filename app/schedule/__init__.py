"""Tasks, and the one runner that fires them."""
