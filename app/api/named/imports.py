"""Moving in from another assistant."""

CALLS = {"import": "imports.run"}
