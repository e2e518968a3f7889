"""People, their handles and relationships."""
