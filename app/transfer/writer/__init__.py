"""From an `Arrival` to one transaction, and the files that belong to it."""
