"""From another assistant's files to an `Arrival`. Nothing here writes, or knows the database."""
