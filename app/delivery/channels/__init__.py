"""One file for each way of reaching the user that needs no Qt."""
