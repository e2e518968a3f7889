"""What every part stands on: errors, the home, the clock, settings, the database, events and the journal."""
