"""Mailboxes: the headers of recent mail."""
