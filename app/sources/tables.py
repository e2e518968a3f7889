"""The tables of calendars and mailboxes."""
