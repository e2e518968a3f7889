"""Searching and importing."""

CALLS = {
    "recall": "recall.search",
    "recall.each": "recall.search_each",
    "recall.state": "recall.state",
    "recall.catch_up": "recall.catch_up",
    "recall.download": "recall.download",
    "history.import": "recall.import_turns",
}
