"""One module for each protocol. Importing one loads its SDK."""
