"""English to a schedule, and a schedule to its fire times. Pure functions."""
