"""The one gateway to language models, with their prices and the ledger."""
