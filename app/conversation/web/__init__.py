"""Reading pages and searching the web."""
