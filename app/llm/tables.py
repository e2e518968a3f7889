"""The tables of `llm`."""
